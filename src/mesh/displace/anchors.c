// Where the base mesh has several vertices at a point, they must sink in one direction and by one depth.
#include "mesh/displace/facet.h"
#include "mesh/normals.h"

enum { GRAIN = 2048 };

// At a sharp point, the faces would need a far longer descent than the height scale to sink by it.
#define MAX_MITRE 2.0F

typedef struct anchor_job {
    const displacement *source;
    affine object_from_world, world_from_normal;
} anchor_job;

vec2 displacement_uv(const displacement *source, uint32_t corner) {
    const displace_options *options = &source->options;
    const vec2 uv = source->base->uvs[options->uv_set][source->base->indices[corner]];
    return (vec2){uv.x * options->u_axis.x + uv.y * options->v_axis.x + options->offset.x,
                  uv.x * options->u_axis.y + uv.y * options->v_axis.y + options->offset.y};
}

// The corner's normal in the world, weighted by its angle there.
static vec3 weighted_normal(const anchor_job *work, uint32_t corner) {
    const mesh *base = work->source->base;
    const affine world_from_object = work->source->options.world_from_object;
    const vec3 at = base->positions[base->indices[corner]];
    const vec3 next = vec3_subtract(base->positions[base->indices[next_corner(corner)]], at);
    const vec3 previous = vec3_subtract(base->positions[base->indices[previous_corner(corner)]], at);
    const vec3 normal =
        base->normals ? base->normals[base->indices[corner]] : vec3_normalize(vec3_cross(next, previous));
    const vec3 a = vec3_normalize(affine_direction(world_from_object, next));
    const vec3 b = vec3_normalize(affine_direction(world_from_object, previous));
    return vec3_scale(vec3_normalize(affine_direction(work->world_from_normal, normal)),
                      corner_angle(vec3_length(vec3_cross(a, b)), vec3_dot(a, b)) + 1e-4F);
}

// Mitred: along the mean normal, and far enough for the faces to sink by the height scale on average.
static vec3 find_descent(const anchor_job *work, const uint32_t *corners, uint32_t count) {
    vec3 sum = vec3_splat(0);
    float weight = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vec3 normal = weighted_normal(work, corners[i]);
        sum = vec3_add(sum, normal);
        weight += vec3_length(normal);
    }
    const float mitre = min_float(weight / vec3_length(sum), MAX_MITRE);
    const vec3 descent = vec3_scale(vec3_normalize(sum), -mitre * work->source->options.height_scale);
    return affine_direction(work->object_from_world, descent);
}

static anchor find_anchor(const anchor_job *work, const uint32_t *corners, uint32_t count) {
    const displacement *source = work->source;
    anchor found = {.descent = find_descent(work, corners, count)};
    const vec2 first = displacement_uv(source, corners[0]);
    float least = height_field_depth(source->options.heights, first);
    float most = least;
    for (uint32_t i = 1; i < count; i++) {
        const vec2 uv = displacement_uv(source, corners[i]);
        if (!vec2_equal(uv, first)) {
            const float depth = height_field_depth(source->options.heights, uv);
            least = min_float(least, depth);
            most = max_float(most, depth);
            found.on_seam = true;
        }
    }
    found.depth = (least + most) / 2;
    found.mismatch = (most - least) / 2;
    return found;
}

static void find_anchors(void *job, size_t first, size_t end) {
    const anchor_job *work = job;
    const grouping *lists = &work->source->joined.corners;
    for (size_t point = first; point < end; point++) {
        const uint32_t count = lists->starts[point + 1] - lists->starts[point];
        if (count > 0) {
            work->source->anchors[point] = find_anchor(work, lists->members + lists->starts[point], count);
        }
    }
}

bool displacement_anchor(const tsr_context *context, arena *memory, displacement *source, tsr_error *error) {
    const mesh *base = source->base;
    source->joined = (junctions){.indices = base->indices,
                                 .corner_count = 3 * base->primitive_count,
                                 .vertex_count = base->vertex_count};
    source->anchors = ARENA_NEW(memory, anchor, base->vertex_count, error);
    if (!source->anchors || !junctions_find(context, memory, base->positions, &source->joined, error)) {
        return false;
    }
    const affine world_from_object = source->options.world_from_object;
    anchor_job work = {source, affine_inverse(world_from_object), affine_for_normals(world_from_object)};
    pool_run_ranges(context->workers, base->vertex_count, GRAIN, find_anchors, &work);
    return true;
}

facet_corner base_corner(const displacement *source, uint32_t corner) {
    const uint32_t point = junctions_point(&source->joined, corner);
    const anchor *at = &source->anchors[point];
    return (facet_corner){.position = source->base->positions[point],
                          .descent = at->descent,
                          .uv = displacement_uv(source, corner),
                          .weights = {corner % 3 == 1, corner % 3 == 2},
                          .depth = at->depth,
                          .mismatch = at->mismatch};
}

// Every triangle on an edge takes the first and the last of them as its two sides.
static void find_sides(const displacement *source, const uint32_t ends[2], facet_edge *edge) {
    const junctions *joined = &source->joined;
    const uint32_t *starts = joined->corners.starts;
    const int near = starts[ends[1] + 1] - starts[ends[1]] < starts[ends[0] + 1] - starts[ends[0]];
    bool found = false;
    for (uint32_t i = starts[ends[near]]; i < starts[ends[near] + 1]; i++) {
        const uint32_t corner = joined->corners.members[i];
        const bool ahead = junctions_point(joined, next_corner(corner)) == ends[!near];
        const uint32_t other = ahead ? next_corner(corner) : previous_corner(corner);
        if (junctions_point(joined, other) != ends[!near]) {
            continue;
        }
        const vec2 uvs[2] = {displacement_uv(source, near ? other : corner),
                             displacement_uv(source, near ? corner : other)};
        for (int side = found; side < 2; side++) {
            edge->sides[side][0] = uvs[0];
            edge->sides[side][1] = uvs[1];
        }
        edge->seam |= !vec2_equal(uvs[0], edge->sides[0][0]) || !vec2_equal(uvs[1], edge->sides[0][1]);
        found = true;
    }
}

facet_edge base_edge(const displacement *source, uint32_t corner) {
    const uint32_t next = next_corner(corner);
    const uint32_t ends[2] = {junctions_point(&source->joined, corner),
                              junctions_point(&source->joined, next)};
    facet_edge edge = {.span = height_field_span(source->options.heights, displacement_uv(source, corner),
                                                 displacement_uv(source, next))};
    if (source->anchors[ends[0]].on_seam || source->anchors[ends[1]].on_seam) {
        find_sides(source, ends, &edge);
    }
    return edge;
}
