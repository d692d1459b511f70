// Models written in a test. Conditioning reorders vertices and triangles, so they are found by place.
#ifndef SUPPORT_MODELS_H
#define SUPPORT_MODELS_H

#include "load/model.h"
#include "mesh/vertex.h"
#include "support/testing.h"

// Loads with default options, or fails the test.
const model *fixture_model(fixture *test, const char *path);

// The message with which loading fails; the test fails if it does not, or if the message lacks the file's
// name.
const char *fixture_model_error(fixture *test, const char *path);

// With " for each ', so that JSON is easy to write in C.
char *double_quoted(fixture *test, const char *text);

// A PNG of 2 by 2 texels, row by row from the top, as 0xRRGGBBAA.
const char *fixture_write_png(fixture *test, const char *name, const uint32_t texels[4]);
#define TEXELS(...) ((const uint32_t[4]){__VA_ARGS__})

// The first vertex at `position`; the test fails if there is none.
mesh_vertex vertex_at(const mesh *shape, vec3 position);

// The sum of the triangles' areas as vectors along their fronts, and as plain numbers.
vec3 front_area(const mesh *shape);
float total_area(const mesh *shape);

// What a map shows at a mesh's UV.
vec3 map_at(const material_map *map, vec2 uv);

#define VEC3(x, y, z) ((vec3){x, y, z})
#define assert_uv(actual, u, v) assert_vec3_near(VEC3((actual).x, (actual).y, 0), VEC3(u, v, 0), 1e-5)
#define assert_rgb(actual, r, g, b)                                                                          \
    assert_vec3_near(VEC3((actual).x, (actual).y, (actual).z), VEC3(r, g, b), 2e-3)

// The linear value of the sRGB code 128.
#define LINEAR_128 0.21586F

#endif
