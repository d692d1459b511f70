// Next-event estimation, with multiple importance sampling against the BSDF. A vertex takes one sample of the
// sky, one from the light tree, and one of each of the first few suns.
#ifndef RENDER_PATH_NEXT_EVENT_SIMD_H
#define RENDER_PATH_NEXT_EVENT_SIMD_H

#include "render/path/vertex.simd.h"

void KERNEL(sample_lights)(const path_vertex *vertex, wide_mask lanes);

// The BSDF's half, for lamps. They are no part of the geometry, so a direction that points at one gets a
// shadow ray of its own.
void KERNEL(meet_lamps)(const path_vertex *vertex, const bsdf_sample *sample, wide_mask lanes);

// Ends paths on a `shadow_only` surface, with the light that a white one would get there.
void KERNEL(catch_shadows)(const path_vertex *vertex, wide_mask lanes);

#endif
