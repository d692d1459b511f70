// A height map with a pyramid of how far it is from a plane, at every place and scale. It depends on the
// texture alone, so all that is displaced by one texture can share it.
#ifndef MESH_HEIGHT_FIELD_H
#define MESH_HEIGHT_FIELD_H

#include "image/texture.h"

// Finer detail than this, across the image, does not steer the tessellation.
enum { HEIGHT_FIELD_MAX_SIDE = 2048 };

typedef struct height_field height_field;

// As shares of the way from black to white.
typedef struct unevenness {
    float bend; // from a straight line
    float rise; // from level
} unevenness;

// `heights` must outlive the result.
const height_field *height_field_create(const tsr_context *context, arena *memory, const texture *heights,
                                        tsr_error *error);

// 0 at white and 1 at black.
float height_field_depth(const height_field *field, vec2 uv);

// The square of the distance, in the pyramid's finest steps, which are about a texel.
float height_field_span(const height_field *field, vec2 from, vec2 to);

// Around a line, to about half its length on each side. The same in both directions, bit for bit, and zero
// for a line of a step or less.
unevenness height_field_unevenness(const height_field *field, vec2 from, vec2 to);

#endif
