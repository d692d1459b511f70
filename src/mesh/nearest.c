#include "mesh/nearest.h"

typedef struct search {
    const mesh *shape;
    const bvh *tree;
    vec3 point;
    float scale; // distances are in mesh sizes, which keeps their fourth powers in range
    float best;  // squared
    uint32_t triangle;
} search;

static float segment_distance_squared(vec3 a, vec3 b) {
    const vec3 along = vec3_subtract(b, a);
    const vec3 closest =
        vec3_add_scaled(a, along, clamp_float(-vec3_dot(a, along) / vec3_dot(along, along), 0, 1));
    return vec3_dot(closest, closest);
}

// The nearest place is on an edge that the origin is outside of, if there is one.
float triangle_distance_squared(vec3 a, vec3 b, vec3 c) {
    const vec3 corners[4] = {a, b, c, a};
    const vec3 normal = vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
    float least = FLT_MAX;
    for (int i = 0; i < 3; i++) {
        if (vec3_dot(vec3_cross(corners[i], vec3_subtract(corners[i + 1], corners[i])), normal) <= 0) {
            least = min_float(segment_distance_squared(corners[i], corners[i + 1]), least);
        }
    }
    if (least < FLT_MAX) {
        return least;
    }
    const float height = vec3_dot(a, normal) / vec3_length(normal);
    return height * height;
}

static vec3 corner_offset(const search *work, size_t corner) {
    return vec3_scale(vec3_subtract(work->shape->positions[work->shape->indices[corner]], work->point),
                      work->scale);
}

static void search_leaf(search *work, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        const size_t triangle = work->tree->order[i];
        const float distance = triangle_distance_squared(corner_offset(work, 3 * triangle),
                                                         corner_offset(work, 3 * triangle + 1),
                                                         corner_offset(work, 3 * triangle + 2));
        if (distance < work->best) {
            work->best = distance;
            work->triangle = (uint32_t)triangle;
        }
    }
}

static void search_node(search *work, const bvh_node *node) {
    float distances[BVH_WIDTH] = {0};
    for (int axis = 0; axis < 3; axis++) {
        const float at = vec3_component(work->point, axis);
        for (int slot = 0; slot < BVH_WIDTH; slot++) {
            const float gap =
                (min_float(max_float(at, node->low[axis][slot]), node->high[axis][slot]) - at) * work->scale;
            distances[slot] += gap * gap;
        }
    }
    for (int visit = 0; visit < node->child_count; visit++) {
        int slot = 0;
        for (int other = 1; other < node->child_count; other++) {
            slot = distances[other] < distances[slot] ? other : slot;
        }
        if (distances[slot] >= work->best) {
            return;
        }
        distances[slot] = FLT_MAX;
        if (node->child[slot]) {
            search_node(work, &work->tree->nodes[node->child[slot]]);
        } else {
            search_leaf(work, node->first[slot], node->count[slot]);
        }
    }
}

uint32_t mesh_nearest_triangle(const mesh *shape, const bvh *tree, vec3 point) {
    search work = {shape, tree, point, 1 / (vec3_largest(box_size(shape->bounds)) + FLT_MIN), FLT_MAX, 0};
    search_node(&work, tree->nodes);
    return work.triangle;
}
