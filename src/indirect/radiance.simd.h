// The light that leaves points of a surface towards whoever sees them, be it a pixel or a ray: all but what
// must be traced on from there.
#ifndef INDIRECT_RADIANCE_SIMD_H
#define INDIRECT_RADIANCE_SIMD_H

#include "indirect/scope.h"
#include "shade/bsdf.simd.h"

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

// How points come to be seen.
typedef struct sighting {
    int count;       // the lanes in use, from the first; the others repeat one of them
    int anisotropy;  // of texture filtering
    wide_float eta;  // as in bsdf_options
    wide_float blur; // no lobe is smoother than this, or a ray from a rough one would sparkle with highlights
} sighting;

void KERNEL(shade_points)(const shading_scope *scope, const surface *point, const sighting *how,
                          shaded_points *result);

#endif
