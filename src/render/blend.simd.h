// Blended surfaces. Every fragment in front of the opaque ones is kept, and each pixel's are laid on from
// back to front, so the result does not depend on the order of objects or triangles.
#ifndef RENDER_BLEND_SIMD_H
#define RENDER_BLEND_SIMD_H

#include "render/shade_tile.simd.h"

// After the opaque surfaces are shaded.
bool KERNEL(blend_surfaces)(const tile_context *work, tsr_error *error);

#endif
