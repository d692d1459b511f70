// One vertex with everything that it can carry, for code that treats all of a mesh's streams alike.
#ifndef MESH_VERTEX_H
#define MESH_VERTEX_H

#include "base/context.h"
#include "mesh/mesh.h"

// Zero where the mesh has no such stream. It has no padding, so it can be compared and hashed as bytes.
typedef struct mesh_vertex {
    vec3 position, normal;
    vec2 uvs[MESH_UV_SETS];
    vec4 tangent, color;
    uint32_t source;
} mesh_vertex;

// Which streams there are besides positions.
typedef struct vertex_layout {
    bool normals, uvs[MESH_UV_SETS], tangents, colors, sources;
} vertex_layout;

vertex_layout mesh_layout(const mesh *shape);

// Gives `shape` new streams of its `vertex_count`.
bool mesh_allocate_vertices(arena *memory, mesh *shape, vertex_layout layout, tsr_error *error);

// Copies the `count` listed vertices into the streams that `to` has, from its vertex `first` on.
void mesh_gather_vertices(const mesh *to, size_t first, const mesh *from, const uint32_t *list, size_t count);

static inline mesh_vertex mesh_get_vertex(const mesh *shape, size_t index) {
    mesh_vertex vertex = {.position = shape->positions[index]};
    if (shape->normals) {
        vertex.normal = shape->normals[index];
    }
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (shape->uvs[set]) {
            vertex.uvs[set] = shape->uvs[set][index];
        }
    }
    if (shape->tangents) {
        vertex.tangent = shape->tangents[index];
    }
    if (shape->colors) {
        vertex.color = shape->colors[index];
    }
    if (shape->sources) {
        vertex.source = shape->sources[index];
    }
    return vertex;
}

static inline void mesh_set_vertex(const mesh *shape, size_t index, const mesh_vertex *vertex) {
    shape->positions[index] = vertex->position;
    if (shape->normals) {
        shape->normals[index] = vertex->normal;
    }
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (shape->uvs[set]) {
            shape->uvs[set][index] = vertex->uvs[set];
        }
    }
    if (shape->tangents) {
        shape->tangents[index] = vertex->tangent;
    }
    if (shape->colors) {
        shape->colors[index] = vertex->color;
    }
    if (shape->sources) {
        shape->sources[index] = vertex->source;
    }
}

#endif
