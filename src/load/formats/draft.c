#include "load/formats/draft.h"

#include "base/bulk.h"
#include "base/confine.h"
#include "mesh/cloud.h"
#include "mesh/cluster.h"
#include "mesh/triangulate.h"
#include "mesh/vertex.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *array_maker_make(array_maker *maker, size_t count, size_t size) {
    void *items = count > 0 ? arena_allocate(maker->memory, count, size, maker->error) : NULL;
    maker->failed |= count > 0 && !items;
    return items;
}

void draft_free(model_draft *draft) {
    arena_free(&draft->scratch);
    ARRAY_FREE(draft->parts);
    ARRAY_FREE(draft->lights);
    ARRAY_FREE(draft->cameras);
    ARRAY_FREE(draft->warnings);
    ARRAY_FREE(draft->sources);
    ARRAY_FREE(draft->wanted_maps);
}

bool draft_warn(model_draft *draft, warning_kind kind, const char *format, ...) {
    // Past the limit, each kind still gets one line, or allowing the first kind would let the rest pass
    // unseen.
    for (size_t i = MODEL_MAX_WARNINGS; i < draft->warnings.count; i++) {
        if (draft->warnings.items[i].kind == kind) {
            return true;
        }
    }
    tsr_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    error_prefix(&warning, "%s: ", draft->path);
    // That is no fault of the model's, and drawing it without a part would make the picture depend on luck.
    if (strstr(warning.message, "out of memory")) {
        return FAIL(draft->error, "%s: out of memory", draft->path);
    }
    for (size_t i = 0; i < draft->warnings.count; i++) {
        if (strcmp(draft->warnings.items[i].message, warning.message) == 0) {
            return true;
        }
    }
    if (draft->warnings.count >= MODEL_MAX_WARNINGS) {
        error_set(&warning, "%s: warnings after the first %d are not shown", draft->path, MODEL_MAX_WARNINGS);
    }
    const model_warning kept = {kind, arena_format(draft->memory, draft->error, "%s", warning.message)};
    return kept.message && ARRAY_PUSH(draft->warnings, kept, draft->error);
}

bool draft_add_source(model_draft *draft, const char *path) {
    const model_source source = {arena_format(draft->memory, draft->error, "%s", path),
                                 confine_stamp(draft->context, path)};
    return source.path && ARRAY_PUSH(draft->sources, source, draft->error);
}

bool draft_read_file(model_draft *draft, const char *path, file_contents *contents) {
    return draft_add_source(draft, path) &&
           confine_read(draft->context, &draft->scratch, path, contents, draft->error);
}

bool draft_choose_origin(model_draft *draft, const raw_mesh *raw) {
    const bulk most = bulk_of(raw->positions, raw->position_count);
    const bool is_far = is_far_from_origin(most.center, 4 * most.radius);
    draft->space.origin = dvec3_from(is_far ? most.center : vec3_splat(0));
    return is_far;
}

bool draft_check_count(model_draft *draft, size_t count) {
    return count <= MESH_MAX_TRIANGLES ||
           FAIL(draft->error, "%s: has %zu triangles or vertices in one mesh, more than the limit of %d",
                draft->path, count, MESH_MAX_TRIANGLES);
}

bool draft_add_part(model_draft *draft, const mesh *shape, const material *surface, affine model_from_mesh) {
    if (draft->parts.count == MODEL_MAX_PARTS) {
        return FAIL(draft->error, "%s: has more parts than the limit of %d", draft->path, MODEL_MAX_PARTS);
    }
    const model_part part = {shape, surface, model_from_mesh, surface ? surface->name : NULL};
    return shape->primitive_count == 0 || ARRAY_PUSH(draft->parts, part, draft->error);
}

condition_options draft_conditioning(const model_draft *draft, const material *materials, size_t count) {
    condition_options options = {draft->options.normals, draft->options.crease_angle, draft->options.tangents,
                                 0};
    for (size_t i = 0; i < count; i++) {
        const material_map *relief = material_tangent_map(&materials[i]);
        if (relief) {
            options.tangents = true;
            options.tangent_uv_set = relief->uv_set;
        }
    }
    return options;
}

static void free_diagonals(void *faces) {
    lookup_free(&((polygons *)faces)->diagonals);
}

static bool note_polygons(model_draft *draft, raw_mesh *raw, int uv_set) {
    if (!draft->faces) {
        draft->faces = ARENA_NEW(draft->memory, polygons, 1, draft->error);
        if (!draft->faces || !arena_defer(draft->memory, free_diagonals, draft->faces, draft->error)) {
            return false;
        }
    }
    return polygons_triangulate(draft->context, raw, uv_set, draft->faces, draft->error);
}

bool draft_add_faces(model_draft *draft, raw_mesh *raw, const material *materials) {
    if (raw->face_count == 0) {
        return true;
    }
    const uint32_t count = raw->material_count;
    const condition_options options = draft_conditioning(draft, materials, count);
    const bool is_ready =
        !draft->options.polygons || !raw->face_starts || note_polygons(draft, raw, options.tangent_uv_set);
    const mesh *meshes =
        is_ready ? mesh_condition(draft->context, draft->memory, raw, options, draft->error) : NULL;
    if (!meshes) {
        return FAIL_WITHIN(draft->error, "%s: ", draft->path);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!draft_add_part(draft, &meshes[i], &materials[i], affine_identity())) {
            return false;
        }
    }
    return true;
}

typedef struct loose_job {
    const mesh *shape;
    mesh source;
    const uint32_t *vertices;
    atomic_bool lacks_a_normal;
} loose_job;

static void fill_loose(void *data, size_t first, size_t end) {
    loose_job *job = data;
    const mesh *shape = job->shape;
    for (size_t i = first; i < end; i++) {
        shape->indices[i] = (uint32_t)i;
    }
    if (shape->positions != job->source.positions) {
        mesh_gather_vertices(shape, first, &job->source,
                             (job->vertices ? job->vertices : shape->indices) + first, end - first);
    }
    for (size_t i = first; shape->normals && i < end; i++) {
        shape->normals[i] = vec3_normalize(shape->normals[i]);
        if (vec3_dot(shape->normals[i], shape->normals[i]) == 0) {
            atomic_store(&job->lacks_a_normal, true);
            return;
        }
    }
}

static void share_streams(mesh *shape, const mesh *source, vertex_layout layout) {
    shape->positions = source->positions;
    shape->normals = layout.normals ? source->normals : NULL;
    shape->colors = source->colors;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        shape->uvs[set] = layout.uvs[set] ? source->uvs[set] : NULL;
    }
}

static mesh *make_loose(const model_draft *draft, const raw_mesh *raw, mesh_topology topology,
                        const uint32_t *vertices, uint32_t count, bool shares_streams) {
    mesh *shape = ARENA_NEW(draft->memory, mesh, 1, draft->error);
    uint32_t *indices = ARENA_NEW(draft->memory, uint32_t, count, draft->error);
    if (!shape || !indices) {
        return NULL;
    }
    *shape = (mesh){topology, count, topology == MESH_LINES ? count / 2 : count, .indices = indices};
    loose_job job = {shape, raw_as_mesh(raw), vertices, false};
    vertex_layout layout = mesh_layout(&job.source);
    layout.tangents = false;
    layout.normals &= !raw->corner_normals && raw->normal_count == raw->position_count;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        layout.uvs[set] &= !raw->corner_uvs && raw->uv_count == raw->position_count;
    }
    if (shares_streams) {
        share_streams(shape, &job.source, layout);
    } else if (!mesh_allocate_vertices(draft->memory, shape, layout, draft->error)) {
        return NULL;
    }
    pool_run_ranges(draft->context->workers, count, 1 << 14, fill_loose, &job);
    // Points and lines are lit only if every vertex has a normal.
    shape->normals = job.lacks_a_normal ? NULL : shape->normals;
    const bool done =
        mesh_bound(draft->context, draft->memory, shape, draft->error) &&
        (topology != MESH_POINTS || cloud_cluster(draft->context, draft->memory, shape, draft->error));
    return done ? shape : NULL;
}

mesh *draft_loose_mesh(const model_draft *draft, const raw_mesh *raw, mesh_topology topology,
                       const uint32_t *vertices, uint32_t count) {
    return make_loose(draft, raw, topology, vertices, count, false);
}

bool draft_add_cloud(model_draft *draft, raw_mesh *raw, const material *surface) {
    if (raw->position_count == 0) {
        return true;
    }
    arena_take(draft->memory, &raw->memory);
    const mesh *shape = make_loose(draft, raw, MESH_POINTS, NULL, raw->position_count, true);
    return shape && draft_add_part(draft, shape, surface, affine_identity());
}

bool draft_add_loose(model_draft *draft, const raw_mesh *raw, mesh_topology topology,
                     const uint32_t *vertices, uint32_t count, const material *surface) {
    if (count == 0) {
        return true;
    }
    const mesh *shape = draft_loose_mesh(draft, raw, topology, vertices, count);
    return shape && draft_add_part(draft, shape, surface, affine_identity());
}

material *draft_plain_material(model_draft *draft, bool has_vertex_colors) {
    material *plain = ARENA_NEW(draft->memory, material, 1, draft->error);
    if (plain) {
        *plain = material_default();
        plain->color = has_vertex_colors ? vec3_splat(1) : plain->color;
    }
    return plain;
}

material *draft_matte_material(model_draft *draft, bool has_vertex_colors) {
    material *matte = draft_plain_material(draft, has_vertex_colors);
    if (matte) {
        matte->color = has_vertex_colors ? matte->color : vec3_splat(0.6F);
        matte->roughness = 1;
    }
    return matte;
}
