// Vertex colours as OBJ, OFF, PLY and STL files hold them: in sRGB.
#ifndef LOAD_FORMATS_VERTEX_COLORS_H
#define LOAD_FORMATS_VERTEX_COLORS_H

#include "mesh/condition.h"

// Makes them linear. They run from 0 to 1, or to 255 if any is above 2, and so does alpha.
void vertex_colors_decode(const tsr_context *context, vec4 *colors, size_t count);

// Whether alpha asks for blending. If it is zero throughout it was never meant as opacity, and becomes 1.
bool vertex_colors_settle_alpha(vec4 *colors, size_t count);

// Colours follow positions, so each corner gets a position of its own; welding finds the neighbours again.
bool vertex_colors_from_faces(raw_mesh *raw, const vec4 *face_colors, tsr_error *error);

#endif
