// A height map seen as depth below a surface that stays flat: parallax, self-shadowing and cavities.
//
// Depth runs from 0 at white, on the surface, to 1 at black, `height_scale` world units below it. Directions
// become texture steps through the triangle's own UV gradients, so scale, shear and mirroring need no care.
#ifndef SHADE_RELIEF_SIMD_H
#define SHADE_RELIEF_SIMD_H

#include "shade/surface.simd.h"
#include "shade/texel.simd.h"

typedef struct relief {
    const material *material;
    const material_map *map;
    wide_vec3 normal;
    uv_gradients gradients; // of the mesh's UVs
    texture_level level;    // the one that is marched through
    wide_vec2 at;           // the point that is seen, as a place in that level
    wide_float depth;       // of that point
} relief;

// Finds the point that is seen, by the material's mode in this level of its height map, and moves `uv` there.
void KERNEL(relief_find)(relief *field, const surface *point, wide_int level, wide_vec2 *uv);

// The normal that the heights themselves have there.
wide_vec3 KERNEL(relief_normal)(const relief *field);

// The share of a light's rays that get past the heights.
wide_float KERNEL(relief_light)(const relief *field, const wide_vec3 *to_light, wide_mask lanes);

// The share of ambient light that the heights leave open.
wide_float KERNEL(relief_openness)(const relief *field);

#endif
