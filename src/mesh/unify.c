#include "mesh/unify.h"

#include "base/hash.h"
#include "mesh/normals.h"
#include "mesh/tangents.h"
#include "mesh/triangulate.h"

#include <string.h>

enum { POINTS_PER_TASK = 4096, VERTICES_PER_CLAIM = 256 };

typedef struct unifier {
    const raw_mesh *raw;
    const vertex_recipe *recipe;
    junctions joined;
    smoothing rule;
    mesh *draft;
    _Atomic uint32_t claimed;
} unifier;

// The vertex numbers that one task has claimed and not yet used.
typedef struct vertex_claim {
    uint32_t next, end;
} vertex_claim;

static uint32_t add_vertex(unifier *work, vertex_claim *claim, const mesh_vertex *vertex) {
    if (claim->next == claim->end) {
        claim->next = atomic_fetch_add(&work->claimed, VERTICES_PER_CLAIM);
        claim->end = claim->next + VERTICES_PER_CLAIM;
    }
    mesh_set_vertex(work->draft, claim->next, vertex);
    return claim->next++;
}

static inline void read_corner(const raw_mesh *raw, uint32_t corner, fan_corner *read) {
    const uint32_t index = raw->corners[corner];
    read->vertex.position = raw->positions[index];
    read->vertex.normal = raw_corner_normal(raw, corner);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        read->vertex.uvs[set] = raw_corner_uv(raw, set, corner);
    }
    read->vertex.tangent = raw->tangents ? raw->tangents[index] : (vec4){0, 0, 0, 0};
    read->vertex.color = raw->colors ? raw->colors[index] : (vec4){0, 0, 0, 0};
    read->vertex.source = raw->sources ? raw->sources[index] : 0;
    read->material = raw->face_materials ? raw->face_materials[corner / 3] : 0;
}

static inline bool all_agree(const fan *around, const uint32_t *values, uint32_t corners_per_value) {
    uint32_t difference = 0;
    for (uint32_t place = 1; values && place < around->count; place++) {
        difference |= values[around->members[place] / corners_per_value] ^
                      values[around->members[0] / corners_per_value];
    }
    return difference == 0;
}

// The short way, for the many points whose corners all name the same things.
static bool read_common_vertex(const unifier *work, const fan *around) {
    const raw_mesh *raw = work->raw;
    const bool follows_position = raw->colors || raw->tangents || raw->sources ||
                                  (raw->normals && !raw->corner_normals) ||
                                  ((raw->uvs[0] || raw->uvs[1]) && !raw->corner_uvs);
    if (work->recipe->make_tangents || (follows_position && !all_agree(around, raw->corners, 1)) ||
        !all_agree(around, raw->corner_uvs, 1) || !all_agree(around, raw->corner_normals, 1) ||
        !all_agree(around, raw->face_materials, 3)) {
        return false;
    }
    read_corner(raw, around->members[0], around->corners);
    vec3 *normal = &around->corners[0].vertex.normal;
    return !work->recipe->make_normals || vec3_dot(*normal, *normal) > 0 ||
           fan_common_normal(&work->rule, around, normal);
}

static void read_fan(const unifier *work, fan *around) {
    for (uint32_t place = 0; place < around->count; place++) {
        read_corner(work->raw, around->members[place], &around->corners[place]);
    }
    if (work->recipe->make_normals) {
        vec3 common;
        if (!work->raw->normals && fan_common_normal(&work->rule, around, &common)) {
            for (uint32_t place = 0; place < around->count; place++) {
                around->corners[place].vertex.normal = common;
            }
        } else {
            fan_make_normals(&work->rule, &work->joined, around);
        }
    }
    if (work->recipe->make_tangents) {
        fan_make_tangents(work->raw, &work->joined, work->recipe->options.tangent_uv_set, around);
    }
}

static bool same_vertex(const fan_corner *a, const fan_corner *b, const void *user) {
    (void)user;
    const void *bits[2] = {&a->vertex, &b->vertex};
    return a->material == b->material && memcmp(bits[0], bits[1], sizeof a->vertex) == 0;
}

static void group_equal_corners(fan *around) {
    const fan_corner *corners = around->corners;
    uint64_t key = 0;
    for (uint32_t place = 0; place < around->count; place++) {
        if (place == 0 || !same_vertex(&corners[place], &corners[place - 1], NULL)) {
            key = hash_bytes(corners[place].material, &corners[place].vertex, sizeof(mesh_vertex));
        }
        fan_add_tie(around, place, key);
    }
    fan_group(around, same_vertex, NULL);
}

static void unify_fan(unifier *work, vertex_claim *claim, fan *around) {
    uint32_t *indices = work->draft->indices;
    if (read_common_vertex(work, around)) {
        const uint32_t vertex = add_vertex(work, claim, &around->corners[0].vertex);
        for (uint32_t place = 0; place < around->count; place++) {
            indices[around->members[place]] = vertex;
        }
        return;
    }
    read_fan(work, around);
    group_equal_corners(around);
    for (uint32_t place = 0; place < around->count; place++) {
        const fan_corner *corner = &around->corners[place];
        indices[around->members[place]] = corner->group == place ? add_vertex(work, claim, &corner->vertex)
                                                                 : indices[around->members[corner->group]];
    }
}

static bool unify_points(void *job, size_t task, int worker, tsr_error *error) {
    (void)worker;
    unifier *work = job;
    const grouping *lists = &work->joined.corners;
    const size_t first = task * POINTS_PER_TASK;
    const size_t end = first + POINTS_PER_TASK < work->raw->position_count ? first + POINTS_PER_TASK
                                                                           : work->raw->position_count;
    size_t largest = 0;
    for (size_t point = first; point < end; point++) {
        const uint32_t count = lists->starts[point + 1] - lists->starts[point];
        largest = count > largest ? count : largest;
    }
    arena scratch = {0};
    fan around = {.corners = ARENA_NEW(&scratch, fan_corner, largest, error),
                  .ties = ARENA_NEW(&scratch, fan_tie, 2 * largest, error)};
    const bool ok = around.corners && around.ties;
    vertex_claim claim = {0, 0};
    for (size_t point = first; ok && point < end; point++) {
        around.members = lists->members + lists->starts[point];
        around.count = lists->starts[point + 1] - lists->starts[point];
        if (around.count > 0) {
            unify_fan(work, &claim, &around);
        }
    }
    arena_free(&scratch);
    return ok;
}

static bool prepare_normals(const tsr_context *context, arena *scratch, unifier *work, tsr_error *error) {
    const condition_options options = work->recipe->options;
    return (options.normals == NORMALS_FLAT ||
            junctions_close_gaps(context, scratch, work->raw->positions, work->recipe->weld_tolerance,
                                 &work->joined, error)) &&
           smoothing_prepare(context, scratch, work->raw, options, &work->rule, error);
}

bool unify_vertices(const tsr_context *context, arena *memory, const raw_mesh *raw,
                    const vertex_recipe *recipe, mesh *draft, tsr_error *error) {
    const uint32_t task_count = (raw->position_count + POINTS_PER_TASK - 1) / POINTS_PER_TASK;
    unifier work = {
        .raw = raw,
        .recipe = recipe,
        .joined = {.indices = raw->corners,
                   .corner_count = raw->corner_count,
                   .vertex_count = raw->position_count},
        .draft = draft,
    };
    // Room for the worst case costs only addresses: pages that no vertex reaches are never touched.
    *draft = (mesh){.primitive_count = raw->face_count,
                    .vertex_count = raw->corner_count + task_count * VERTICES_PER_CLAIM};
    arena scratch = {0};
    const bool ok = junctions_find(context, &scratch, raw->positions, &work.joined, error) &&
                    (!recipe->make_normals || prepare_normals(context, &scratch, &work, error)) &&
                    (draft->indices = ARENA_NEW(memory, uint32_t, raw->corner_count, error)) &&
                    mesh_allocate_vertices(memory, draft, recipe->layout, error) &&
                    pool_try(context->workers, task_count, unify_points, &work, error);
    draft->vertex_count = work.claimed;
    arena_free(&scratch);
    return ok;
}
