// From a primitive's accessors to a mesh. Small primitives take a thread each, and a large one the whole
// pool.
#include "load/formats/gltf/reader.h"

enum { LARGE_ELEMENT_COUNT = 1 << 18, GRAIN = 1 << 15 };

typedef struct vertex_job {
    const gltf_geometry *geometry;
    raw_mesh *raw;
} vertex_job;

typedef struct index_job {
    const gltf_accessor *accessor; // with no elements, the indices count up from 0
    size_t count;
    uint32_t *indices;
    uint32_t (*ranges)[2]; // each task's least and greatest
    uint32_t least;
} index_job;

typedef struct build_job {
    const model_draft *draft;
    gltf_geometry *geometries;
} build_job;

static void read_index_range(void *data, size_t first, size_t end) {
    const index_job *job = data;
    uint32_t *indices = job->indices;
    if (job->accessor->count > 0) {
        gltf_accessor_integers(job->accessor, first, end - first, indices + first);
    }
    uint32_t least = UINT32_MAX;
    uint32_t greatest = 0;
    for (size_t i = first; i < end; i++) {
        indices[i] = job->accessor->count > 0 ? indices[i] : (uint32_t)i;
        least = indices[i] < least ? indices[i] : least;
        greatest = indices[i] > greatest ? indices[i] : greatest;
    }
    job->ranges[first / GRAIN][0] = least;
    job->ranges[first / GRAIN][1] = greatest;
}

static void rebase_range(void *data, size_t first, size_t end) {
    const index_job *job = data;
    for (size_t i = first; i < end; i++) {
        job->indices[i] -= job->least;
    }
}

// Primitives often share one long list of vertices, so the corners count from the least vertex that they use.
static bool read_indices(const model_draft *draft, gltf_geometry *geometry, raw_mesh *raw) {
    index_job job = {&geometry->indices, gltf_element_count(geometry), .least = UINT32_MAX};
    const size_t tasks = (job.count + GRAIN - 1) / GRAIN;
    job.indices = ARENA_NEW(&raw->memory, uint32_t, job.count, draft->error);
    job.ranges = arena_allocate(&raw->memory, tasks, sizeof *job.ranges, draft->error);
    if (!job.indices || !job.ranges) {
        return false;
    }
    pool_run_ranges(draft->context->workers, job.count, GRAIN, read_index_range, &job);
    uint32_t greatest = 0;
    for (size_t i = 0; i < tasks; i++) {
        job.least = job.ranges[i][0] < job.least ? job.ranges[i][0] : job.least;
        greatest = job.ranges[i][1] > greatest ? job.ranges[i][1] : greatest;
    }
    const size_t vertices = geometry->attributes[GLTF_POSITION].count;
    if (greatest >= vertices) {
        return FAIL(draft->error, "%s: %s: index %u is out of range: there are %zu vertices", draft->path,
                    geometry->source.place, greatest, vertices);
    }
    pool_run_ranges(draft->context->workers, job.least > 0 ? job.count : 0, GRAIN, rebase_range, &job);
    geometry->first_vertex = job.least;
    geometry->vertex_count = raw->position_count = raw->normal_count = raw->uv_count =
        greatest - job.least + 1;
    raw->corners = job.indices;
    raw->corner_count = (uint32_t)job.count;
    return true;
}

// Where in a strip, loop or fan of `count` elements a corner of the plain list comes from.
static uint32_t source_of(gltf_mode mode, uint32_t corner, uint32_t count) {
    const uint32_t triangle = corner / 3;
    const uint32_t turn = corner % 3;
    switch (mode) {
    case GLTF_TRIANGLE_STRIP:
        return triangle + (triangle % 2 == 1 && turn > 0 ? 3 - turn : turn);
    case GLTF_TRIANGLE_FAN:
        return turn == 2 ? 0 : triangle + turn + 1;
    default:
        return (corner / 2 + corner % 2) % count;
    }
}

static uint32_t listed_corner_count(gltf_mode mode, uint32_t count) {
    switch (mode) {
    case GLTF_POINTS:
        return count;
    case GLTF_LINES:
        return count - count % 2;
    case GLTF_LINE_LOOP:
        return count < 2 ? 0 : 2 * count;
    case GLTF_LINE_STRIP:
        return 2 * (count - 1);
    case GLTF_TRIANGLES:
        return count - count % 3;
    default:
        return count < 3 ? 0 : 3 * (count - 2);
    }
}

// Leaves a plain list of points, lines or triangles.
static bool unroll(gltf_mode mode, raw_mesh *raw, tsr_error *error) {
    const uint32_t *given = raw->corners;
    const uint32_t count = raw->corner_count;
    raw->corner_count = listed_corner_count(mode, count);
    if (mode == GLTF_POINTS || mode == GLTF_LINES || mode == GLTF_TRIANGLES) {
        return true;
    }
    raw->corners = ARENA_NEW(&raw->memory, uint32_t, raw->corner_count, error);
    for (uint32_t corner = 0; raw->corners && corner < raw->corner_count; corner++) {
        raw->corners[corner] = given[source_of(mode, corner, count)];
    }
    return raw->corners != NULL;
}

static bool read_vertex_range(void *data, size_t task, int worker, tsr_error *error) {
    (void)worker;
    const vertex_job *job = data;
    const raw_mesh *raw = job->raw;
    const struct {
        void *values;
        int width;
    } streams[GLTF_ATTRIBUTE_COUNT] = {
        [GLTF_POSITION] = {raw->positions, 3}, [GLTF_NORMAL] = {raw->normals, 3},
        [GLTF_TANGENT] = {raw->tangents, 4},   [GLTF_COLOR] = {raw->colors, 4},
        [GLTF_UV] = {raw->uvs[0], 2},          [GLTF_UV + 1] = {raw->uvs[1], 2},
    };
    const size_t first = task * GRAIN;
    const size_t count = raw->position_count - first < GRAIN ? raw->position_count - first : GRAIN;
    for (size_t i = 0; raw->colors && i < count; i++) {
        raw->colors[first + i].w = 1;
    }
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        if (streams[i].values &&
            !gltf_accessor_floats(&job->geometry->attributes[i], job->geometry->first_vertex + first, count,
                                  (float *)streams[i].values + first * (size_t)streams[i].width,
                                  streams[i].width, error)) {
            return false;
        }
    }
    return true;
}

static bool read_vertices(const model_draft *draft, const gltf_geometry *geometry, raw_mesh *raw) {
    const gltf_accessor *attributes = geometry->attributes;
    const size_t count = raw->position_count;
    array_maker maker = {&raw->memory, draft->error, false};
    raw->positions = MAKE_ARRAY(&maker, vec3, count);
    raw->normals = MAKE_ARRAY(&maker, vec3, attributes[GLTF_NORMAL].count ? count : 0);
    raw->tangents = MAKE_ARRAY(&maker, vec4, attributes[GLTF_TANGENT].count ? count : 0);
    raw->colors = MAKE_ARRAY(&maker, vec4, attributes[GLTF_COLOR].count ? count : 0);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        raw->uvs[set] = MAKE_ARRAY(&maker, vec2, attributes[GLTF_UV + set].count ? count : 0);
    }
    const gltf_object *primitive = &geometry->source;
    const bool deforms = gltf_has(primitive, "targets") ||
                         json_object_get(json_object_get(primitive->json, "attributes"), "JOINTS_0");
    raw->sources = MAKE_ARRAY(&maker, uint32_t, deforms ? count : 0);
    for (uint32_t i = 0; raw->sources && i < count; i++) {
        raw->sources[i] = i;
    }
    vertex_job job = {geometry, raw};
    return (!maker.failed && pool_try(draft->context->workers, (count + GRAIN - 1) / GRAIN, read_vertex_range,
                                      &job, draft->error)) ||
           FAIL_WITHIN(draft->error, "%s: ", draft->path);
}

static bool build(const model_draft *draft, gltf_geometry *geometry, raw_mesh *raw) {
    if (!read_indices(draft, geometry, raw) || !unroll(geometry->mode, raw, draft->error) ||
        !read_vertices(draft, geometry, raw)) {
        return false;
    }
    if (raw->corner_count == 0) {
        return true;
    }
    const mesh *shape;
    if (geometry->mode >= GLTF_TRIANGLES) {
        raw->face_count = raw->corner_count / 3;
        shape = mesh_condition(draft->context, draft->memory, raw, geometry->options, draft->error);
    } else {
        shape = draft_loose_mesh(draft, raw, geometry->mode == GLTF_POINTS ? MESH_POINTS : MESH_LINES,
                                 raw->corners, raw->corner_count);
    }
    geometry->shape = shape && shape->primitive_count > 0 ? shape : NULL;
    return shape || FAIL_WITHIN(draft->error, "%s: %s: ", draft->path, geometry->source.place);
}

// Each task has an error of its own, and only reads the rest of the draft.
static bool build_alone(const model_draft *shared, gltf_geometry *geometry, tsr_error *error) {
    const model_draft draft = {shared->context, shared->path, .error = error, .memory = shared->memory};
    raw_mesh raw = {.material_count = 1};
    const bool done = geometry->attributes[GLTF_POSITION].count == 0 || build(&draft, geometry, &raw);
    arena_free(&raw.memory);
    return done;
}

static bool is_large(const gltf_geometry *geometry) {
    return gltf_element_count(geometry) >= LARGE_ELEMENT_COUNT;
}

static bool build_if_small(void *data, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const build_job *job = data;
    return is_large(&job->geometries[index]) || build_alone(job->draft, &job->geometries[index], error);
}

bool gltf_build_geometries(const model_draft *draft, gltf_geometry *geometries, size_t count) {
    build_job job = {draft, geometries};
    bool done = pool_try(draft->context->workers, count, build_if_small, &job, draft->error);
    for (size_t i = 0; done && i < count; i++) {
        done = !is_large(&geometries[i]) || build_alone(draft, &geometries[i], draft->error);
    }
    return done;
}
