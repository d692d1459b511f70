// Trilinear and anisotropic texture filtering.
#ifndef SHADE_SAMPLER_SIMD_H
#define SHADE_SAMPLER_SIMD_H

#include "shade/surface.simd.h"

// A pixel's footprint in a texture, covered by a row of trilinear taps.
typedef struct footprint {
    wide_vec2 center;
    wide_vec2 length; // of the row, in texture coordinates
    wide_float taps;
    wide_int level;        // the finer of the two
    wide_float next_share; // of the coarser
} footprint;

WIDE_INLINE wide_vec2 map_direction(const material_map *map, wide_vec2 step) {
    const uv_transform *transform = &map->transform;
    return (wide_vec2){step.x * transform->u_axis.x + step.y * transform->v_axis.x,
                       step.x * transform->u_axis.y + step.y * transform->v_axis.y};
}

// `uv` is the mesh's, before the map's transform.
footprint KERNEL(map_footprint)(const material_map *map, const varying2 *uv, int anisotropy);

// A scalar texture gives its value in all three components.
wide_vec3 KERNEL(sample_map)(const material_map *map, const varying2 *uv, int anisotropy);

#endif
