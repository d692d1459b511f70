// How much of a light reaches points past the scene's casters, by shadow maps and by rays.
#ifndef SHADE_SHADOW_RECEIVE_SIMD_H
#define SHADE_SHADOW_RECEIVE_SIMD_H

#include "shade/lighting.h"
#include "shade/surface.simd.h"

// From 0 to 1, in the given lanes.
wide_float KERNEL(shadow_receive)(const frame_lighting *lighting, const prepared_light *lamp,
                                  const surface *point, const wide_vec3 *to_light, wide_mask lanes);

// The plane that stands for a surface when it is tested for shadow.
typedef struct shadow_receiver {
    const surface *point;
    wide_vec3 position, normal;
} shadow_receiver;

// What a light's maps say, and how far they can be trusted. A lane is in at most one of the masks.
typedef struct map_verdict {
    wide_float light;
    wide_mask unmapped;  // they say nothing
    wide_mask undecided; // an edge that is sharper than their texels passes by
    wide_mask
        doubtful;    // one ray, to `check` on the light's disc, should find it blocked just if `light` is 0
    wide_vec3 check; // from the disc's middle, in radii
} map_verdict;

void KERNEL(shadow_from_maps)(const frame_lighting *lighting, const prepared_light *lamp,
                              const shadow_receiver *plane, wide_mask lanes, map_verdict *verdict);

// Traces from each sample that the point stands for. A light with a size gets at least `least` rays, and if
// those differ, `most`.
wide_float KERNEL(shadow_from_rays)(const frame_lighting *lighting, const prepared_light *lamp,
                                    const shadow_receiver *plane, wide_mask lanes, wide_int least, int most);

// The doubtful lanes whose verdict the ray refutes.
wide_mask KERNEL(shadow_refuted)(const frame_lighting *lighting, const prepared_light *lamp,
                                 const shadow_receiver *plane, const map_verdict *verdict);

// Points that fill the unit disc evenly, turned differently in each pixel: Vogel's spiral.
typedef struct spiral {
    wide_vec2 direction;
    int index, count;
} spiral;

WIDE_INLINE spiral spiral_start(wide_int seed, int count) {
    // Jimenez's interleaved gradient noise: neighbours get far-apart turns, so the eye averages them well.
    const wide_float ramp = wide_from_int(seed & (TSR_MAX_IMAGE_SIDE - 1)) * 0.06711056F +
                            wide_from_int((wide_int)((wide_uint)seed / TSR_MAX_IMAGE_SIDE)) * 0.00583715F;
    const wide_float noise = (ramp - wide_from_int(wide_floor_int(ramp))) * 52.9829189F;
    const wide_float tangent = 2.0F * (noise - wide_from_int(wide_floor_int(noise))) - 1.0F;

    // The tangent of a quarter of the turn.
    const wide_float per_length = 1.0F / (1.0F + tangent * tangent);
    const wide_vec2 half = {(1.0F - tangent * tangent) * per_length, 2.0F * tangent * per_length};
    return (spiral){{half.x * half.x - half.y * half.y, 2.0F * half.x * half.y}, 0, count};
}

WIDE_INLINE wide_vec2 spiral_next(spiral *points) {
    const vec2 golden_turn = {-0.73736888F, 0.67549029F};
    const wide_vec2 at = points->direction;
    const float radius = sqrtf(((float)points->index++ + 0.5F) / (float)points->count);
    points->direction =
        (wide_vec2){at.x * golden_turn.x - at.y * golden_turn.y, at.x * golden_turn.y + at.y * golden_turn.x};
    return (wide_vec2){at.x * radius, at.y * radius};
}

#endif
