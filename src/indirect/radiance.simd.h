// The light that leaves points of a surface towards whoever sees them, be it a pixel or a ray: all but what
// must be traced on from there.
#ifndef INDIRECT_RADIANCE_SIMD_H
#define INDIRECT_RADIANCE_SIMD_H

#include "indirect/bounce.h"
#include "shade/bsdf.simd.h"
#include "shade/lighting.h"

typedef struct shading_scope {
    const render_settings *settings;
    const frame_lighting *lighting;
    const light_list *lights; // those that may reach the points; NULL: the radiance is not wanted
    ao_solver *ao;            // NULL: none
    bounce_field *bounce;     // NULL: none
    int worker;
} shading_scope;

typedef struct shaded_points {
    material_inputs inputs;
    wide_vec3 radiance;
    wide_float alpha;
    wide_float open; // ambient occlusion

    // What is left for rays. Nothing below is set unless `needs_rays`.
    bool needs_rays;
    bsdf model;
    lobe_albedos albedos;
    wide_mask traces_reflection; // `radiance` lacks the light from all around in these lanes' specular lobes
} shaded_points;

// The first `count` lanes are in use, and the others repeat one of them. `eta` is as in bsdf_options.
void KERNEL(shade_points)(const shading_scope *scope, const surface *point, int count, wide_float eta,
                          shaded_points *result);

#endif
