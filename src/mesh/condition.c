#include "mesh/condition.h"

#include "mesh/cluster.h"
#include "mesh/grouping.h"
#include "mesh/pack.h"
#include "mesh/plain.h"
#include "mesh/triangulate.h"
#include "mesh/unify.h"

#include <string.h>

enum { GRAIN = 16384 };

// A share of the longest side of the mesh's bounds.
#define WELD_TOLERANCE 1e-5

typedef struct normal_check {
    const raw_mesh *raw;
    atomic_bool incomplete;
} normal_check;

typedef struct material_sort {
    const uint32_t *from, *order;
    uint32_t *to;
} material_sort;

static void normalize_normals(void *job, size_t first, size_t end) {
    const raw_mesh *raw = job;
    for (size_t i = first; i < end; i++) {
        raw->normals[i] = vec3_normalize(raw->normals[i]);
    }
}

static void normalize_tangents(void *job, size_t first, size_t end) {
    const raw_mesh *raw = job;
    for (size_t i = first; i < end; i++) {
        const vec4 given = raw->tangents[i];
        vec3 unit = vec3_normalize((vec3){given.x, given.y, given.z});
        if (vec3_dot(unit, unit) == 0) {
            const vec3 up = {0, 1, 0};
            unit = vec3_perpendicular(raw->corner_normals ? up : vec3_normalize_or(raw->normals[i], up));
        }
        raw->tangents[i] = (vec4){unit.x, unit.y, unit.z, given.w < 0 ? -1.0F : 1.0F};
    }
}

static void check_normals(void *job, size_t first, size_t end) {
    normal_check *check = job;
    const raw_mesh *raw = check->raw;
    const uint32_t *indices = raw->corner_normals ? raw->corner_normals : raw->corners;
    for (size_t corner = first; corner < end; corner++) {
        const uint32_t index = indices[corner];
        if (index == RAW_NONE || vec3_dot(raw->normals[index], raw->normals[index]) == 0) {
            check->incomplete = true;
            return;
        }
    }
}

// Drops the normals and tangents that are not wanted, and makes the rest unit. True if every corner has a
// normal.
static bool review_normals(const tsr_context *context, raw_mesh *raw, normal_mode mode) {
    normal_check check = {.raw = raw, .incomplete = !raw->normals || mode != NORMALS_AUTO};
    if (check.incomplete) {
        raw->normals = NULL;
        raw->corner_normals = NULL;
    } else {
        const uint32_t count = raw->corner_normals ? raw->normal_count : raw->position_count;
        pool_run_ranges(context->workers, count, GRAIN, normalize_normals, raw);
        pool_run_ranges(context->workers, raw->corner_count, GRAIN, check_normals, &check);
    }
    if (check.incomplete) {
        raw->tangents = NULL;
    } else if (raw->tangents) {
        pool_run_ranges(context->workers, raw->position_count, GRAIN, normalize_tangents, raw);
    }
    return !check.incomplete;
}

// Flat triangles need normals only to carry tangents.
static vertex_recipe choose_recipe(const tsr_context *context, const raw_mesh *raw, condition_options options,
                                   bool has_normals) {
    vertex_recipe recipe = {.options = options};
    recipe.make_tangents = options.tangents && raw->uvs[options.tangent_uv_set] && !raw->tangents;
    recipe.make_normals = !has_normals && (options.normals != NORMALS_FLAT || recipe.make_tangents);
    recipe.layout.normals = has_normals || recipe.make_normals;
    recipe.layout.tangents = raw->tangents || recipe.make_tangents;
    recipe.layout.colors = raw->colors;
    recipe.layout.sources = raw->sources;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        recipe.layout.uvs[set] = raw->uvs[set];
    }
    if (recipe.make_normals) {
        const box bounds = bounds_of_points(context, raw->positions, raw->position_count);
        recipe.weld_tolerance = WELD_TOLERANCE * (double)vec3_largest(box_size(bounds));
    }
    return recipe;
}

static void copy_triangles(void *job, size_t first, size_t end) {
    const material_sort *sort = job;
    for (size_t i = first; i < end; i++) {
        memcpy(&sort->to[3 * i], &sort->from[3 * (size_t)sort->order[i]], sizeof(uint32_t[3]));
    }
}

// Returns where each material's triangles start.
static const uint32_t *sort_by_material(const tsr_context *context, arena *scratch, const raw_mesh *raw,
                                        mesh *draft, tsr_error *error) {
    if (!raw->face_materials) {
        uint32_t *starts = ARENA_NEW(scratch, uint32_t, raw->material_count + (size_t)1, error);
        for (uint32_t material = 0; starts && material < raw->material_count; material++) {
            starts[material + 1] = raw->face_count;
        }
        return starts;
    }
    const keyed_items faces = {
        .keys = raw->face_materials, .count = raw->face_count, .key_count = raw->material_count};
    grouping by_material;
    uint32_t *sorted = ARENA_NEW(scratch, uint32_t, raw->corner_count, error);
    if (!sorted || !grouping_create(context, scratch, faces, &by_material, error)) {
        return NULL;
    }
    material_sort sort = {draft->indices, by_material.members, sorted};
    pool_run_ranges(context->workers, raw->face_count, GRAIN, copy_triangles, &sort);
    arena_release(scratch, by_material.members);
    arena_release(scratch, draft->indices);
    draft->indices = sorted;
    return by_material.starts;
}

// With fewer positions than triangles, most of them must be shared.
static bool lacks_only_normals(const raw_mesh *raw, const vertex_recipe *recipe) {
    return recipe->make_normals && !recipe->make_tangents && !raw->normals && !raw->corner_uvs &&
           !raw->face_smoothing && !raw->sources && raw->material_count == 1 &&
           raw->position_count < raw->face_count;
}

static bool condition(const tsr_context *context, arena *memory, arena *scratch, raw_mesh *raw,
                      condition_options options, mesh *parts, tsr_error *error) {
    if (raw->material_count == 1) {
        arena_release(&raw->memory, raw->face_materials);
        raw->face_materials = NULL;
    }
    if (!triangulate(context, raw, options.tangent_uv_set, error)) {
        return false;
    }
    const vertex_recipe recipe =
        choose_recipe(context, raw, options, review_normals(context, raw, options.normals));
    mesh draft = raw_as_mesh(raw);
    if (lacks_only_normals(raw, &recipe)) {
        return mesh_order_triangles(context, &draft, error) &&
               unify_plain_vertices(context, scratch, raw, &recipe, &draft, error) &&
               mesh_pack_ordered(context, memory, &draft, parts, error);
    }
    const bool indexed = !recipe.make_normals && !recipe.make_tangents && !raw->corner_normals &&
                         !raw->corner_uvs && !raw->face_materials;
    if (!indexed && !unify_vertices(context, scratch, raw, &recipe, &draft, error)) {
        return false;
    }
    const uint32_t *starts = sort_by_material(context, scratch, raw, &draft, error);
    if (!indexed) {
        arena_free(&raw->memory);
    }
    return starts && mesh_pack_parts(context, memory, &draft, starts, raw->material_count, parts, error);
}

mesh *mesh_condition(const tsr_context *context, arena *memory, raw_mesh *raw, condition_options options,
                     tsr_error *error) {
    arena scratch = {0};
    mesh *parts = ARENA_NEW(memory, mesh, raw->material_count, error);
    const bool ok = parts && condition(context, memory, &scratch, raw, options, parts, error);
    arena_free(&scratch);
    arena_free(&raw->memory);
    return ok ? parts : NULL;
}
