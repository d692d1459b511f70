#include "mesh/vertex.h"

vertex_layout mesh_layout(const mesh *shape) {
    vertex_layout layout = {.normals = shape->normals,
                            .tangents = shape->tangents,
                            .colors = shape->colors,
                            .sources = shape->sources};
    for (int set = 0; set < MESH_UV_SETS; set++) {
        layout.uvs[set] = shape->uvs[set];
    }
    return layout;
}

bool mesh_allocate_vertices(arena *memory, mesh *shape, vertex_layout layout, tsr_error *error) {
    const uint32_t count = shape->vertex_count;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (layout.uvs[set] && !(shape->uvs[set] = ARENA_NEW(memory, vec2, count, error))) {
            return false;
        }
    }
    return (shape->positions = ARENA_NEW(memory, vec3, count, error)) &&
           (!layout.normals || (shape->normals = ARENA_NEW(memory, vec3, count, error))) &&
           (!layout.tangents || (shape->tangents = ARENA_NEW(memory, vec4, count, error))) &&
           (!layout.colors || (shape->colors = ARENA_NEW(memory, vec4, count, error))) &&
           (!layout.sources || (shape->sources = ARENA_NEW(memory, uint32_t, count, error)));
}
