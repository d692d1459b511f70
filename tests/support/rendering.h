// Rendering a scene written in a test, and reading its pixels.
#ifndef SUPPORT_RENDERING_H
#define SUPPORT_RENDERING_H

#include "support/testing.h"
#include "tessera/render.h"

// Settings for a parallel view straight down on x and z from -1 to 1, with +X to the right and +Z down the
// picture.
#define LOOKING_DOWN(side)                                                                                   \
    "image: {width: " #side ", height: " #side ", samples: 1}\n"                                             \
    "camera: {projection: orthographic, height: 2, position: [0, 9, 0], target: [0, 0, 0], up: [0, 0, "      \
    "-1]}\n"                                                                                                 \
    "ao: {method: none}\n"

// Every layer as floats. Overrides are "KEY=VALUE", separated by semicolons. The fixture owns the
// frame.
const tsr_frame *fixture_render(fixture *test, const char *yaml, const char *overrides);

// The same in 8 bits.
const tsr_frame *fixture_render_bytes(fixture *test, const char *yaml, const char *overrides);

// Bytes come as 0 to 255.
float frame_value(const tsr_frame *frame, tsr_layer layer, int x, int y, int channel);
vec3 frame_vec3(const tsr_frame *frame, tsr_layer layer, int x, int y);

// Of all its layers.
uint64_t frame_hash(const tsr_frame *frame);

const char *fixture_format(fixture *test, const char *format, ...) PRINTF_LIKE(2);

// Writes a float image whose texel at (u, v) is paint(u, v).
void fixture_write_texture(fixture *test, const char *name, int side, vec3 (*paint)(float u, float v));

#endif
