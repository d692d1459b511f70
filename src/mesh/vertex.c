#include "mesh/vertex.h"

#include <string.h>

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

static inline void gather(void *to, size_t first, const void *from, const uint32_t *list, size_t count,
                          size_t size) {
    for (size_t i = 0; to && i < count; i++) {
        memcpy((char *)to + (first + i) * size, (const char *)from + list[i] * size, size);
    }
}

void mesh_gather_vertices(const mesh *to, size_t first, const mesh *from, const uint32_t *list,
                          size_t count) {
    gather(to->positions, first, from->positions, list, count, sizeof(vec3));
    gather(to->normals, first, from->normals, list, count, sizeof(vec3));
    for (int set = 0; set < MESH_UV_SETS; set++) {
        gather(to->uvs[set], first, from->uvs[set], list, count, sizeof(vec2));
    }
    gather(to->tangents, first, from->tangents, list, count, sizeof(vec4));
    gather(to->colors, first, from->colors, list, count, sizeof(vec4));
    gather(to->sources, first, from->sources, list, count, sizeof(uint32_t));
}
