// Shading fragments: the one function behind deferred, forward and blended surfaces.
#ifndef RENDER_FRAGMENT_SIMD_H
#define RENDER_FRAGMENT_SIMD_H

#include "base/wide_vector.h"
#include "render/tile.h"
#include "shade/surface.simd.h"

// Pixels of one drawable. The lanes from `count` on repeat an earlier one.
typedef struct fragments {
    const drawable *object; // one of the frame's
    int count;
    wide_int triangle, coverage;
    wide_vec2 place; // in pixels from the view's top left corner
    pixel_samples samples;
} fragments;

// The colour is multiplied by alpha already; the other channels are not.
void KERNEL(shade_fragments)(const frame_job *job, int worker, const light_list *lights,
                             const fragments *batch, wide_float channels[SHADED_CHANNELS]);

#endif
