// From afar, a triangle with alpha is drawn as an opaque one, shrunk to the area that its alpha leaves.
#ifndef AO_ALPHA_COVER_SIMD_H
#define AO_ALPHA_COVER_SIMD_H

#include "ao/occluders.h"
#include "base/wide_vector.h"

// Shrinks the triangles of these lanes. `covers` are the instance's, and any number of workers may share
// them.
void KERNEL(shrink_to_covers)(const instance *placed, alpha_cover *covers, const uint32_t *triangles,
                              uint32_t lanes, wide_vec3 corners[3]);

#endif
