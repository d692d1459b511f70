// What one point sees: far clusters as discs and near triangles as they are, drawn into a visibility mask.
//
// After Bunnell (GPU Gems 2, chapter 14) for the discs. Where he sums form factors, which counts hidden
// layers twice, this clears a bit for each direction that is blocked, and skips any node whose directions are
// all blocked already.
#ifndef AO_GATHER_H
#define AO_GATHER_H

#include "ao/half_spaces.h"
#include "ao/occluders.h"
#include "ao/presets.h"

// The nearest surface in each direction. Every array has room for a whole mask's bits.
typedef struct sightings {
    float *distance;               // FLT_MAX where there is none
    uint32_t *instance, *triangle; // for a disc, one of its triangles
} sightings;

typedef struct gather_request {
    const occluder_tree *occluders;
    const half_spaces *table;
    float disc_angle;
    float reach;      // FLT_MAX when unlimited
    affine frame;     // as from frame_around
    vec3 face_normal; //
    uint32_t seed;    // for blended surfaces
    bool with_bend;
    sightings *nearest; // NULL unless they are wanted, which is slower
} gather_request;

// In world space.
typedef struct gather_result {
    float open;
    float clearance; // the distance to the nearest occluder above the horizon
    vec3 gradient;   // of `open`, as the normal tilts
    vec3 bend;       // what the blocked directions take from the mean one, if it is wanted
} gather_result;

// A length about the size of the scene. In this unit, products of lengths stay within range. It is a power of
// two, so it changes no rounding.
static inline float world_unit(const world *posed) {
    return power_of_two_above(max_float(vec3_largest(box_size(posed->bounds)), 0x1p-60F));
}

KERNEL_DECLARE(gather_result, gather_occlusion, const gather_request *request);

#endif
