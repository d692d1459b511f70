// Displacement: cutting a mesh's triangles until they follow a height map, without cracks.
//
// There are two stages. The coarse mesh depends on the scene alone, and is for AO and traced shadows. Each
// frame can refine exactly that mesh for its camera. Both are in the object's space, and keep the base mesh's
// normals, tangents and UVs, so that the shader applies the normal map as it would on the base.
#ifndef MESH_DISPLACE_H
#define MESH_DISPLACE_H

#include "base/affine.h"
#include "mesh/height_field.h"
#include "mesh/mesh.h"

enum { DISPLACE_MAX_TRIANGLES = 32 * 1000 * 1000 };

typedef struct displace_options {
    affine world_from_object;
    const height_field *heights;
    int uv_set;                  // the base mesh must have it
    vec2 u_axis, v_axis, offset; // heights are read at u * u_axis + v * v_axis + offset
    float height_scale;          // world units from white, on the surface, down to black
    float tolerance;             // of the coarse mesh, in world units
    uint32_t max_triangles;      // in either stage; more are refused before their memory is taken
} displace_options;

// A camera, in world space.
typedef struct displace_view {
    vec3 position;
    vec3 forward, up; // unit and at right angles
    bool orthographic;
    float pixel_size;  // in world units; for a perspective camera, one unit in front of it
    int width, height; // in pixels
    float tolerance;   // in pixels
} displace_view;

typedef struct displaced_mesh {
    mesh shape;
    uint32_t *parents; // refined meshes only: for each triangle, the coarse one that it was cut from
    const struct displacement *source;
} displaced_mesh;

// The coarse mesh. `base`, which is made of triangles, and the height field must outlive it.
const displaced_mesh *mesh_displace(const tsr_context *context, arena *memory, const mesh *base,
                                    const displace_options *options, tsr_error *error);

// All of the coarse mesh, cut further where the view needs it.
const displaced_mesh *mesh_displace_for_view(const tsr_context *context, arena *memory,
                                             const displaced_mesh *coarse, const displace_view *view,
                                             tsr_error *error);

#endif
