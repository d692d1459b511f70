#include "support/meshes.h"

#include "base/hash.h"
#include "mesh/junctions.h"
#include "mesh/vertex.h"

#include <stdlib.h>

const mesh *test_shape(fixture *test, shape_kind kind, int segments) {
    const shape_options options = {.kind = kind,
                                   .size = {2, 2, 2},
                                   .radius = 1,
                                   .height = 2,
                                   .tube_radius = 0.25F,
                                   .segments = segments};
    const mesh *shape = shape_create(test->context, &test->memory, &options, &test->error);
    assert_ok(shape, test->error);
    return shape;
}

raw_mesh test_terrain(fixture *test, uint32_t cells, float (*height)(float x, float z)) {
    const uint32_t side = cells + 1;
    raw_mesh raw = {.position_count = side * side,
                    .face_count = 2 * cells * cells,
                    .corner_count = 6 * cells * cells,
                    .material_count = 1};
    raw.positions = ARENA_NEW(&test->memory, vec3, raw.position_count, &test->error);
    raw.uvs[0] = ARENA_NEW(&test->memory, vec2, raw.position_count, &test->error);
    raw.corners = ARENA_NEW(&test->memory, uint32_t, raw.corner_count, &test->error);
    assert_ok(raw.positions && raw.uvs[0] && raw.corners, test->error);
    const uint32_t steps[6] = {0, side, side + 1, 0, side + 1, 1};
    uint32_t *corner = raw.corners;
    for (uint32_t vertex = 0; vertex < raw.position_count; vertex++) {
        const uint32_t row = vertex / side;
        const vec2 uv = {(float)(vertex % side) / (float)cells, (float)row / (float)cells};
        raw.uvs[0][vertex] = uv;
        raw.positions[vertex] = (vec3){uv.x, height ? height(uv.x, uv.y) : 0, uv.y};
        for (int i = 0; i < 6 && row < cells && vertex % side < cells; i++) {
            *corner++ = vertex + steps[i];
        }
    }
    return raw;
}

const mesh *test_condition(fixture *test, raw_mesh raw, condition_options options) {
    const mesh *parts = mesh_condition(test->context, &test->memory, &raw, options, &test->error);
    assert_ok(parts, test->error);
    for (uint32_t part = 0; part < raw.material_count; part++) {
        assert_mesh_sound(&parts[part]);
    }
    return parts;
}

vec3 corner_position(const mesh *shape, size_t corner) {
    return shape->positions[shape->indices[corner]];
}

vec3 triangle_area_vector(const mesh *shape, size_t triangle) {
    const vec3 a = corner_position(shape, 3 * triangle);
    return vec3_scale(vec3_cross(vec3_subtract(corner_position(shape, 3 * triangle + 1), a),
                                 vec3_subtract(corner_position(shape, 3 * triangle + 2), a)),
                      0.5F);
}

double mesh_area(const mesh *shape) {
    double area = 0;
    for (size_t triangle = 0; triangle < shape->primitive_count; triangle++) {
        area += (double)vec3_length(triangle_area_vector(shape, triangle));
    }
    return area;
}

double mesh_volume(const mesh *shape) {
    double volume = 0;
    for (size_t triangle = 0; triangle < shape->primitive_count; triangle++) {
        volume +=
            (double)vec3_dot(triangle_area_vector(shape, triangle), corner_position(shape, 3 * triangle)) / 3;
    }
    return volume;
}

typedef struct edge_record {
    uint64_t key;
    float signed_length;
} edge_record;

static int compare_edges(const void *first, const void *second) {
    const edge_record *a = first;
    const edge_record *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static uint64_t position_hash(vec3 position) {
    const vec3 no_negative_zero = vec3_add(position, vec3_splat(0));
    return hash_bytes(0, &no_negative_zero, sizeof no_negative_zero);
}

double open_edge_length(fixture *test, const mesh *shape) {
    const uint32_t count = 3 * shape->primitive_count;
    edge_record *edges = ARENA_NEW(&test->memory, edge_record, count, &test->error);
    assert_ok(edges, test->error);
    for (uint32_t corner = 0; corner < count; corner++) {
        const vec3 from = corner_position(shape, corner);
        const vec3 to = corner_position(shape, next_corner(corner));
        const uint64_t ends[2] = {position_hash(from), position_hash(to)};
        const float length = vec3_length(vec3_subtract(to, from));
        edges[corner] = (edge_record){ends[0] + ends[1], ends[0] < ends[1] ? length : -length};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    double total = 0;
    double balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        balance += (double)edges[i].signed_length;
        if (i + 1 == count || edges[i + 1].key != edges[i].key) {
            total += fabs(balance);
            balance = 0;
        }
    }
    return total;
}

uint64_t mesh_fingerprint(const mesh *shape) {
    uint64_t hash = hash_bytes(0, shape->indices, shape->primitive_count * sizeof(uint32_t[3]));
    for (uint32_t index = 0; index < shape->vertex_count; index++) {
        const mesh_vertex vertex = mesh_get_vertex(shape, index);
        hash = hash_bytes(hash, &vertex, sizeof vertex);
    }
    return hash;
}

static bool is_bounded(const mesh *shape, uint32_t triangle) {
    const mesh_patch *patch = &shape->patches[triangle / PATCH_TRIANGLES];
    const uint32_t slot = triangle / CLUSTER_TRIANGLES % PATCH_CLUSTERS;
    bool inside = true;
    for (int i = 0; i < 9; i++) {
        const int axis = i % 3;
        const float value = vec3_component(corner_position(shape, 3 * triangle + (uint32_t)i / 3), axis);
        inside &= value >= patch->low[axis][slot] && value <= patch->high[axis][slot] &&
                  value >= vec3_component(shape->bounds.low, axis) &&
                  value <= vec3_component(shape->bounds.high, axis);
    }
    const vec3 axis = {patch->cone_axis[0][slot], patch->cone_axis[1][slot], patch->cone_axis[2][slot]};
    const vec3 normal = vec3_normalize(triangle_area_vector(shape, triangle));
    return inside &&
           (patch->cone_sine[slot] == 2 ||
            (vec3_dot(axis, normal) > 0 && vec3_length(vec3_cross(axis, normal)) <= patch->cone_sine[slot]));
}

void assert_mesh_sound(const mesh *shape) {
    for (uint32_t corner = 0; corner < 3 * shape->primitive_count; corner++) {
        assert_true(shape->indices[corner] < shape->vertex_count);
    }
    for (uint32_t triangle = 0; triangle < shape->primitive_count; triangle++) {
        assert_true(is_bounded(shape, triangle));
    }
    for (uint32_t index = 0; index < shape->vertex_count; index++) {
        const mesh_vertex vertex = mesh_get_vertex(shape, index);
        assert_true(vec3_is_finite(vertex.position));
        assert_near(vec3_length(vertex.normal), shape->normals != NULL, 1e-5);
        assert_near(vec3_length((vec3){vertex.tangent.x, vertex.tangent.y, vertex.tangent.z}),
                    shape->tangents != NULL, 1e-5);
        assert_near(fabsf(vertex.tangent.w), shape->tangents != NULL, 0);
    }
}
