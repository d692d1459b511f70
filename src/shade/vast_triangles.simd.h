// Barycentric weights are floats, so on a triangle that is many thousands of pixels across, such as a floor
// that runs to the horizon, they miss the point by a pixel or more. There the line of sight is met with the
// triangle's plane instead, which errs only in proportion to the distance from the eye.
#ifndef SHADE_VAST_TRIANGLES_SIMD_H
#define SHADE_VAST_TRIANGLES_SIMD_H

#include "shade/surface.simd.h"

// Corrects the position and depth of complete points from surface_at_pixels, where they need it.
void KERNEL(surface_refine)(surface *point, const view *eye, const wide_vec2 *place);

#endif
