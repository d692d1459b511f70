// Where the surfaces are that the camera sees: a point for each square of a few pixels. Shadow maps are
// fitted to these, so nothing that is out of sight can move a texel.
#ifndef SHADE_SHADOW_SURVEY_H
#define SHADE_SHADOW_SURVEY_H

#include "shade/shadow/atlas.h"

typedef struct seen_point {
    vec3 position;
    float pixel_size;
} seen_point;

typedef struct survey {
    const seen_point *points;
    size_t count;
    int step; // pixels from one point to the next
} survey;

bool survey_take(const tsr_context *context, arena *memory, const shadow_request *request, survey *seen,
                 tsr_error *error);

#endif
