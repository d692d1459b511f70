// Tangents as MikkTSpace makes them (Mikkelsen 2008), which is what normal maps are baked against.
#ifndef MESH_TANGENTS_H
#define MESH_TANGENTS_H

#include "mesh/condition.h"
#include "mesh/fan.h"

// The corners' positions, normals and UVs must be set.
void fan_make_tangents(const raw_mesh *raw, const junctions *joined, int uv_set, fan *around);

// Adds each triangle's share of a tangent to the sums of its three vertices.
void mesh_sum_tangents(const mesh *shape, int uv_set, vec3 *sums);

#endif
