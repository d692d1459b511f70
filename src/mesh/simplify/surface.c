#include "mesh/simplify/surface.h"

#include "mesh/pack.h"

#include <string.h>

enum { GRAIN = 4096 };

// How much more it costs to move an outline sideways than a surface off its plane.
#define OUTLINE_WEIGHT 4.0F

typedef struct setup {
    collapsible_mesh *shape;
    junctions joined;
    _Atomic uint32_t triangle_count;
} setup;

typedef struct extraction {
    const collapsible_mesh *shape;
    uint32_t *chunk_starts, *indices;
} extraction;

static void copy_triangles(void *job, size_t first, size_t end) {
    setup *work = job;
    uint32_t count = 0;
    for (uint32_t corner = 3 * (uint32_t)first; corner < 3 * end; corner += 3) {
        const uint32_t points[3] = {junctions_point(&work->joined, corner),
                                    junctions_point(&work->joined, corner + 1),
                                    junctions_point(&work->joined, corner + 2)};
        const bool proper = points[0] != points[1] && points[1] != points[2] && points[2] != points[0];
        for (uint32_t i = 0; i < 3; i++) {
            work->shape->corners[corner + i] =
                (surface_corner){proper ? points[i] : NOWHERE, work->joined.indices[corner + i], NOWHERE};
        }
        count += proper;
    }
    work->triangle_count += count;
}

static bool same_values(const void *stream, size_t size, uint32_t a, uint32_t b) {
    return !stream || memcmp((const char *)stream + a * size, (const char *)stream + b * size, size) == 0;
}

static bool same_chart(const mesh *original, uint32_t a, uint32_t b) {
    return a == b || (same_values(original->uvs[0], sizeof(vec2), a, b) &&
                      same_values(original->uvs[1], sizeof(vec2), a, b) &&
                      same_values(original->colors, sizeof(vec4), a, b));
}

static void link_corners(const setup *work, uint32_t point) {
    const collapsible_mesh *shape = work->shape;
    const mesh *original = shape->original;
    const uint32_t *members = work->joined.corners.members + work->joined.corners.starts[point];
    const uint32_t count = work->joined.corners.starts[point + 1] - work->joined.corners.starts[point];
    surface_point *at = &shape->points[point];
    *at =
        (surface_point){.position = original->positions[point], .first_corner = NOWHERE, .moved_to = NOWHERE};
    for (uint32_t i = 0; i < count; i++) {
        surface_corner *corner = &shape->corners[members[i]];
        uint32_t chart = corner->vertex;
        for (uint32_t j = 0; j < i && j < MAX_RING; j++) {
            if (same_chart(original, corner->vertex, original->indices[members[j]])) {
                chart = shape->charts[original->indices[members[j]]];
                break;
            }
        }
        shape->charts[corner->vertex] = chart;
        const uint32_t first = original->indices[members[0]];
        at->locked |= (shape->options.lock_uv_seams && chart != first) ||
                      (shape->options.lock_hard_edges &&
                       !same_values(original->normals, sizeof(vec3), corner->vertex, first));
        if (corner->point != NOWHERE) {
            corner->sibling = at->first_corner;
            at->first_corner = members[i];
        }
    }
}

static void link_points(void *job, size_t first, size_t end) {
    for (size_t point = first; point < end; point++) {
        link_corners(job, (uint32_t)point);
    }
}

bool surface_ring(const collapsible_mesh *shape, uint32_t point, ring *around) {
    int count = 0;
    for (uint32_t *link = &shape->points[point].first_corner; *link != NOWHERE;) {
        surface_corner *corner = &shape->corners[*link];
        if (corner->point == NOWHERE) {
            *link = corner->sibling;
            continue;
        }
        if (count == MAX_RING) {
            around->count = 0;
            return false;
        }
        around->corners[count] = *link;
        around->next[count] = shape->corners[next_corner(*link)].point;
        around->previous[count++] = shape->corners[previous_corner(*link)].point;
        link = &corner->sibling;
    }
    around->count = count;
    return true;
}

static uint32_t chart_at(const collapsible_mesh *shape, uint32_t corner) {
    return shape->charts[shape->corners[corner].vertex];
}

// Borders and seams add planes that stand upright on them. `ends` and `returns` are the ring's next and
// previous points, either way round.
static void hold_outlines(const collapsible_mesh *shape, uint32_t point, const ring *around,
                          const uint32_t *ends, const uint32_t *returns) {
    for (int i = 0; i < around->count; i++) {
        int twin = 0;
        while (twin < around->count && returns[twin] != ends[i]) {
            twin++;
        }
        const bool border = twin == around->count;
        shape->points[point].locked |= border && shape->options.lock_borders;
        if (border || chart_at(shape, around->corners[i]) != chart_at(shape, around->corners[twin])) {
            const vec3 edge = surface_offset(shape, point, ends[i]);
            const vec3 normal = vec3_normalize(vec3_cross(edge, surface_offset(shape, point, returns[i])));
            quadric_add_plane(&shape->quadrics[point], vec3_normalize(vec3_cross(edge, normal)),
                              OUTLINE_WEIGHT * vec3_dot(edge, edge));
        }
    }
}

static void weigh_point(const collapsible_mesh *shape, uint32_t point) {
    surface_point *at = &shape->points[point];
    ring around;
    at->locked |= !surface_ring(shape, point, &around);
    shape->quadrics[point] = (quadric){0};
    for (int i = 0; i < around.count; i++) {
        const vec3 cross = vec3_cross(surface_offset(shape, point, around.next[i]),
                                      surface_offset(shape, point, around.previous[i]));
        const float area = vec3_length(cross);
        quadric_add_plane(&shape->quadrics[point], vec3_scale(cross, 1 / (area + FLT_MIN)), area);
    }
    hold_outlines(shape, point, &around, around.next, around.previous);
    hold_outlines(shape, point, &around, around.previous, around.next);
    at->cost = NO_COLLAPSE;
    for (int i = 0; i < around.count; i++) {
        at->cost = min_float(collapse_cost(shape, point, around.next[i]), at->cost);
        at->cost = min_float(collapse_cost(shape, point, around.previous[i]), at->cost);
    }
}

static void weigh_points(void *job, size_t first, size_t end) {
    for (size_t point = first; point < end; point++) {
        weigh_point(job, (uint32_t)point);
    }
}

bool surface_create(const tsr_context *context, arena *memory, const mesh *original, simplify_options options,
                    float mean_error, collapsible_mesh *shape, tsr_error *error) {
    const uint32_t count = original->vertex_count;
    *shape = (collapsible_mesh){
        .original = original,
        .options = options,
        .turn_cosine = (float)cos_degrees((double)options.max_turn),
        .per_size = 1 / (vec3_largest(box_size(original->bounds)) + FLT_MIN),
        .points = ARENA_NEW(memory, surface_point, count, error),
        .quadrics = ARENA_NEW(memory, quadric, count, error),
        .charts = ARENA_NEW(memory, uint32_t, count, error),
        .corners = ARENA_NEW(memory, surface_corner, 3 * (size_t)original->primitive_count, error),
    };
    shape->cost_limit = (mean_error * shape->per_size) * (mean_error * shape->per_size);
    setup work = {.shape = shape,
                  .joined = {.indices = original->indices,
                             .corner_count = 3 * original->primitive_count,
                             .vertex_count = count}};
    arena scratch = {0};
    const bool ok = shape->points && shape->quadrics && shape->charts && shape->corners &&
                    junctions_find(context, &scratch, original->positions, &work.joined, error);
    if (ok) {
        pool_run_ranges(context->workers, original->primitive_count, GRAIN, copy_triangles, &work);
        pool_run_ranges(context->workers, count, GRAIN, link_points, &work);
        pool_run_ranges(context->workers, count, GRAIN, weigh_points, shape);
        shape->triangle_count = work.triangle_count;
    }
    arena_free(&scratch);
    return ok;
}

static void count_corners(void *job, size_t first, size_t end) {
    const extraction *work = job;
    uint32_t count = 0;
    for (size_t corner = first; corner < end; corner++) {
        count += work->shape->corners[corner].point != NOWHERE;
    }
    work->chunk_starts[first / GRAIN] = count;
}

static void copy_corners(void *job, size_t first, size_t end) {
    const extraction *work = job;
    uint32_t *indices = work->indices + work->chunk_starts[first / GRAIN];
    for (size_t corner = first; corner < end; corner++) {
        if (work->shape->corners[corner].point != NOWHERE) {
            *indices++ = work->shape->corners[corner].vertex;
        }
    }
}

const mesh *surface_to_mesh(const tsr_context *context, arena *memory, const collapsible_mesh *shape,
                            tsr_error *error) {
    const size_t corner_count = 3 * (size_t)shape->original->primitive_count;
    const size_t chunk_count = corner_count / GRAIN + 1;
    arena scratch = {0};
    extraction work = {shape, ARENA_NEW(&scratch, uint32_t, chunk_count, error),
                       ARENA_NEW(&scratch, uint32_t, 3 * (size_t)shape->triangle_count, error)};
    mesh *packed = ARENA_NEW(memory, mesh, 1, error);
    bool ok = work.chunk_starts && work.indices && packed;
    if (ok) {
        pool_run_ranges(context->workers, corner_count, GRAIN, count_corners, &work);
        counts_to_starts(work.chunk_starts, chunk_count);
        pool_run_ranges(context->workers, corner_count, GRAIN, copy_corners, &work);
        mesh draft = *shape->original;
        draft.indices = work.indices;
        draft.primitive_count = shape->triangle_count;
        ok = mesh_pack(context, memory, &draft, packed, error);
    }
    arena_free(&scratch);
    return ok ? packed : NULL;
}
