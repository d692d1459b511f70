// Trilinear and anisotropic texture filtering, in three steps: measure a pixel's footprint, plan the bilinear
// look-ups that cover it, and read them. A material's maps are often alike, and then share the first two.
#ifndef SHADE_SAMPLER_SIMD_H
#define SHADE_SAMPLER_SIMD_H

#include "scene/image_settings.h"
#include "shade/surface.simd.h"
#include "shade/texel.simd.h"

// A pixel's footprint in a texture, covered by a row of trilinear taps.
typedef struct footprint {
    wide_vec2 length; // of the row, in texture coordinates
    wide_float taps;
    wide_int level;        // the finer of the two
    wide_float next_share; // of the coarser
    wide_mask nearest;     // the lanes that take one texel of a level, in place of four
} footprint;

WIDE_INLINE wide_vec2 map_direction(const material_map *map, wide_vec2 step) {
    const uv_transform *transform = &map->transform;
    return (wide_vec2){step.x * transform->u_axis.x + step.y * transform->v_axis.x,
                       step.x * transform->u_axis.y + step.y * transform->v_axis.y};
}

WIDE_INLINE wide_vec2 map_place(const material_map *map, wide_vec2 uv) {
    const wide_vec2 moved = map_direction(map, uv);
    return (wide_vec2){moved.x + map->transform.offset.x, moved.y + map->transform.offset.y};
}

typedef struct look_up_plan {
    int count;
    texel_square squares[2 * MAX_ANISOTROPY];
    wide_float weights[2 * MAX_ANISOTROPY]; // a lane's add up to 1
} look_up_plan;

// Whether one footprint and one plan serve both maps.
static inline bool maps_are_alike(const material_map *a, const material_map *b) {
    const texture *first = a->texture;
    const texture *second = b->texture;
    return a->uv_set == b->uv_set && vec2_equal(a->transform.u_axis, b->transform.u_axis) &&
           vec2_equal(a->transform.v_axis, b->transform.v_axis) &&
           vec2_equal(a->transform.offset, b->transform.offset) && first->width == second->width &&
           first->height == second->height && first->level_count == second->level_count &&
           first->options.nearest == second->options.nearest &&
           first->options.minification == second->options.minification &&
           first->options.nearest_level == second->options.nearest_level &&
           first->options.wrap_u == second->options.wrap_u && first->options.wrap_v == second->options.wrap_v;
}

// `uv` is the mesh's, before the map's transform.
void KERNEL(measure_footprint)(footprint *area, const material_map *map, const varying2 *uv, int anisotropy);
void KERNEL(plan_look_ups)(look_up_plan *plan, const material_map *map, const footprint *area,
                           const wide_vec2 *uv);

// A scalar texture gives its value in all three components.
wide_vec3 KERNEL(read_texture)(const texture *image, const look_up_plan *plan);

#endif
