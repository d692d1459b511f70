// Choosing what each light's shadow maps cover, and how finely.
//
// A section's turn and scale come from the light and the camera alone, and the points in view only choose
// which of its tiles are drawn. So no object, however large or far, moves or coarsens another's texels.
#ifndef SHADE_SHADOW_FIT_H
#define SHADE_SHADOW_FIT_H

#include "shade/shadow/survey.h"
#include "trace/world_bvh.h"

typedef struct shadow_fitter {
    const shadow_request *request;
    survey seen;
    const world_bvh *casters;
    isa isa;
} shadow_fitter;

// `fineness` is 1 for the resolution that the picture calls for, and less to save texels. Offsets are not
// set.
shadow_sections shadow_fit(const shadow_fitter *fitter, const light *source, float fineness);

// Whether anything further than `distance` from the point hides part of the sun.
KERNEL_DECLARE(bool, sun_is_blocked_beyond, const world_bvh *casters, const light *sun, vec3 point,
               float distance);

#endif
