#include "support/mesh_distance.h"

#include "mesh/bvh.h"

typedef struct search {
    const mesh *surface;
    bvh tree;
    const vec3 *points;
    float *distances;
} search;

static float edge_distance(vec3 point, vec3 from, vec3 to) {
    const vec3 along = vec3_subtract(to, from);
    const float share = vec3_dot(vec3_subtract(point, from), along) / vec3_dot(along, along);
    return vec3_length(vec3_subtract(point, vec3_lerp(from, to, clamp_float(share, 0, 1))));
}

static float face_distance(const mesh *surface, size_t triangle, vec3 point) {
    const uint32_t *indices = &surface->indices[3 * triangle];
    const vec3 first = surface->positions[indices[0]];
    const vec3 normal = vec3_normalize(vec3_cross(vec3_subtract(surface->positions[indices[1]], first),
                                                  vec3_subtract(surface->positions[indices[2]], first)));
    float to_edges = FLT_MAX;
    bool above = true;
    for (int i = 0; i < 3; i++) {
        const vec3 from = surface->positions[indices[i]];
        const vec3 to = surface->positions[indices[(i + 1) % 3]];
        above &= vec3_dot(vec3_cross(normal, vec3_subtract(to, from)), vec3_subtract(point, from)) > 0;
        to_edges = min_float(edge_distance(point, from, to), to_edges);
    }
    return above ? fabsf(vec3_dot(vec3_subtract(point, first), normal)) : to_edges;
}

static float box_distance(box bounds, vec3 point) {
    return vec3_length(vec3_subtract(point, vec3_min(vec3_max(point, bounds.low), bounds.high)));
}

static float nearest_below(const search *work, const bvh_node *node, vec3 point, float best) {
    float distances[BVH_WIDTH] = {0};
    for (int slot = 0; slot < node->child_count; slot++) {
        distances[slot] = box_distance(bvh_child_bounds(node, slot), point);
    }
    for (;;) {
        int slot = 0;
        for (int other = 1; other < node->child_count; other++) {
            slot = distances[other] < distances[slot] ? other : slot;
        }
        if (distances[slot] >= best) {
            return best;
        }
        distances[slot] = FLT_MAX;
        if (node->child[slot]) {
            best = nearest_below(work, &work->tree.nodes[node->child[slot]], point, best);
        }
        for (uint32_t i = 0; !node->child[slot] && i < node->count[slot]; i++) {
            best =
                min_float(face_distance(work->surface, work->tree.order[node->first[slot] + i], point), best);
        }
    }
}

static void measure_points(void *job, size_t first, size_t end) {
    const search *work = job;
    for (size_t i = first; i < end; i++) {
        work->distances[i] = nearest_below(work, work->tree.nodes, work->points[i], FLT_MAX);
    }
}

bool measure_distance(const tsr_context *context, const vec3 *points, size_t count, const mesh *surface,
                      mesh_distance *distance, tsr_error *error) {
    arena scratch = {0};
    search work = {
        .surface = surface, .points = points, .distances = ARENA_NEW(&scratch, float, count, error)};
    const bool ok =
        work.distances && bvh_build_for_mesh(context->workers, &scratch, surface, &work.tree, error);
    *distance = (mesh_distance){0, 0};
    if (ok) {
        pool_run_ranges(context->workers, count, 1024, measure_points, &work);
        for (size_t i = 0; i < count; i++) {
            distance->largest = fmax(distance->largest, (double)work.distances[i]);
            distance->mean += (double)work.distances[i] / (double)count;
        }
    }
    arena_free(&scratch);
    return ok;
}
