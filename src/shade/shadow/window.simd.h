// Most points are far from any shadow's edge. Reading all the texels around a vector of them, row by row,
// proves that in a fraction of the time that its taps would take.
#ifndef SHADE_SHADOW_WINDOW_SIMD_H
#define SHADE_SHADOW_WINDOW_SIMD_H

#include "shade/shadow/map_point.simd.h"

typedef enum window_verdict {
    WINDOW_UNKNOWN,
    WINDOW_LIT,  // no texel is above a point's plane, or in doubt
    WINDOW_DARK, // all are above the points and their planes, and none has a penumbra that reaches further
} window_verdict;

// For the texels within `reach` of the points in these lanes, and the 3 by 3 around each.
window_verdict KERNEL(shadow_window)(const map_point *at, const prepared_light *lamp, wide_float reach,
                                     wide_mask lanes);

#endif
