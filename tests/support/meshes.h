// Making meshes for tests, and checking what every mesh promises.
#ifndef SUPPORT_MESHES_H
#define SUPPORT_MESHES_H

#include "mesh/condition.h"
#include "mesh/shapes.h"
#include "support/testing.h"

// Of size 2 by 2 by 2; the torus has radii 1 and 0.25.
const mesh *test_shape(fixture *test, shape_kind kind, int segments);

// A height field over the unit square in XZ, facing up, with u = x and v = z. Its arrays are in the fixture's
// memory.
raw_mesh test_terrain(fixture *test, uint32_t cells, float (*height)(float x, float z));

// The raw mesh's arrays may be anywhere writable.
const mesh *test_condition(fixture *test, raw_mesh raw, condition_options options);

vec3 corner_position(const mesh *shape, size_t corner);

// Its length is the triangle's area.
vec3 triangle_area_vector(const mesh *shape, size_t triangle);

double mesh_area(const mesh *shape);
double mesh_volume(const mesh *shape);

// Of the edges that no other runs back along, between the very same positions.
double open_edge_length(fixture *test, const mesh *shape);

uint64_t mesh_fingerprint(const mesh *shape);

// Indices in range, finite numbers, unit normals and tangents, and bounds and cones that hold their
// triangles.
void assert_mesh_sound(const mesh *shape);

#endif
