// Sampling lights, and meeting them with a ray. Each `pdf` is by solid angle, and leaves out the light's
// choice.
//
// A point or a spot with a size is a sphere, and a directional light a disc in the sky. Either gives a
// surface that faces it the same irradiance as it would without a size.
#ifndef SHADE_SAMPLING_EMITTERS_SIMD_H
#define SHADE_SAMPLING_EMITTERS_SIMD_H

#include "shade/albedo_tables.h"
#include "shade/sampling/light_sample.simd.h"
#include "shade/sampling/light_tree.simd.h"

void KERNEL(sun_sample)(const sun *source, const wide_vec2 *u, light_sample *sample);

// These return the lanes whose `wi` meets the light. There the sample's weight is the radiance itself.
wide_mask KERNEL(sun_meet)(const sun *source, const wide_vec3 *wi, light_sample *sample);
wide_mask KERNEL(lamp_meet)(const light_tree *tree, int32_t lamp, const wide_vec3 *position,
                            const wide_vec3 *wi, light_sample *sample);

// What evaluating an emissive material takes. Without tables, a clear coat does not dim it.
typedef struct emitter_scope {
    const light_tree *tree;
    const world *world;
    const albedo_tables *tables;
} emitter_scope;

// Chooses an emitter too, which the weight and the pdf include. `choice` counts only in a large tree.
void KERNEL(emitters_sample)(const emitter_scope *scope, const lit_point *point, const wide_vec2 *u,
                             wide_float choice, light_sample *sample);

// The pdf with which that would find these points of one instance, which are `offset` away.
wide_float KERNEL(emitters_pdf)(const light_tree *tree, const lit_point *point, uint32_t instance_index,
                                wide_int triangle, const wide_vec3 *offset);

// In a larger tree, too few bits of a random number would be left over to place a point with.
enum { SMALL_LIGHT_TREE = 64 };

#endif
