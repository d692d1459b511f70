#include "mesh/triangulate.h"

#include "mesh/ear_clipping.h"
#include "mesh/grouping.h"

enum { FACES_PER_TASK = 2048, CORNER_STREAMS = 3, FACE_STREAMS = 2 };

// Diagonals that differ by less than this share are equal, so that rounding does not choose between them.
#define DIAGONAL_TIE 1e-3F

// An array of the raw mesh, and what will replace it.
typedef struct stream {
    uint32_t **polygons;
    uint32_t *triangles;
} stream;

typedef struct triangulation {
    const raw_mesh *raw;
    int uv_set;
    uint32_t *task_starts;
    atomic_bool has_polygons;
    stream by_corner[CORNER_STREAMS], by_face[FACE_STREAMS];
} triangulation;

static vec3 corner_position(const raw_mesh *raw, uint32_t corner) {
    return raw->positions[raw->corners[corner]];
}

// Drops the axis that the polygon faces most, keeping its front counter-clockwise.
static void flatten(const raw_mesh *raw, uint32_t first, uint32_t count, vec2 *outline) {
    const vec3 a = corner_position(raw, first);
    double area[3] = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        const vec3 b = corner_position(raw, first + i - 1);
        const vec3 c = corner_position(raw, first + i);
        area[0] += turn_of((vec2){a.y, a.z}, (vec2){b.y, b.z}, (vec2){c.y, c.z});
        area[1] += turn_of((vec2){a.z, a.x}, (vec2){b.z, b.x}, (vec2){c.z, c.x});
        area[2] += turn_of((vec2){a.x, a.y}, (vec2){b.x, b.y}, (vec2){c.x, c.y});
    }
    int axis = fabs(area[1]) > fabs(area[0]);
    axis = fabs(area[2]) > fabs(area[axis]) ? 2 : axis;
    const int across = (axis + (area[axis] < 0 ? 2 : 1)) % 3;
    for (uint32_t i = 0; i < count; i++) {
        const vec3 point = corner_position(raw, first + i);
        outline[i] = (vec2){vec3_component(point, across), vec3_component(point, 3 - axis - across)};
    }
}

static float uv_distance_squared(const triangulation *work, uint32_t from, uint32_t to) {
    const vec2 a = raw_corner_uv(work->raw, work->uv_set, from);
    const vec2 b = raw_corner_uv(work->raw, work->uv_set, to);
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static float corner_distance(const raw_mesh *raw, uint32_t from, uint32_t to) {
    return vec3_length(vec3_subtract(corner_position(raw, from), corner_position(raw, to)));
}

// Whether to cut from corner 1 to 3 rather than from 0 to 2.
static bool cuts_odd_diagonal(const triangulation *work, uint32_t first, const vec2 quad[4]) {
    const bool even_inside = turn_of(quad[0], quad[1], quad[2]) > 0 && turn_of(quad[0], quad[2], quad[3]) > 0;
    const bool odd_inside = turn_of(quad[0], quad[1], quad[3]) > 0 && turn_of(quad[1], quad[2], quad[3]) > 0;
    if (even_inside != odd_inside) {
        return odd_inside;
    }
    const float even = uv_distance_squared(work, first, first + 2);
    const float odd = uv_distance_squared(work, first + 1, first + 3);
    if (even != odd) {
        return odd < even;
    }
    return corner_distance(work->raw, first + 1, first + 3) <
           corner_distance(work->raw, first, first + 2) * (1 - DIAGONAL_TIE);
}

// `order` holds `count` triangles as corners counted from the face's first.
static void put_triangles(const triangulation *work, size_t face, const uint32_t *order, uint32_t count,
                          size_t place) {
    const uint32_t first = work->raw->face_starts[face];
    for (const stream *each = work->by_corner; each < work->by_corner + CORNER_STREAMS; each++) {
        for (size_t i = 0; each->triangles && i < 3 * (size_t)count; i++) {
            each->triangles[3 * place + i] = (*each->polygons)[first + order[i]];
        }
    }
    for (const stream *each = work->by_face; each < work->by_face + FACE_STREAMS; each++) {
        for (size_t i = 0; each->triangles && i < count; i++) {
            each->triangles[place + i] = (*each->polygons)[face];
        }
    }
}

static bool split_face(const triangulation *work, size_t face, uint32_t count, size_t place,
                       tsr_error *error) {
    static const uint32_t quad_orders[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}};
    const uint32_t first = work->raw->face_starts[face];
    if (count <= 4) {
        vec2 quad[4];
        if (count == 4) {
            flatten(work->raw, first, 4, quad);
        }
        put_triangles(work, face, quad_orders[count == 4 && cuts_odd_diagonal(work, first, quad)], count - 2,
                      place);
        return true;
    }
    arena scratch = {0};
    vec2 *outline = ARENA_NEW(&scratch, vec2, count, error);
    uint32_t *order = ARENA_NEW(&scratch, uint32_t, 3 * (size_t)count, error);
    bool ok = outline && order;
    if (ok) {
        flatten(work->raw, first, count, outline);
        ok = clip_ears(outline, count, order, error);
        put_triangles(work, face, order, count - 2, place);
    }
    arena_free(&scratch);
    return ok;
}

static bool split_faces(void *job, size_t task, int worker, tsr_error *error) {
    (void)worker;
    const triangulation *work = job;
    size_t place = work->task_starts[task];
    for (size_t face = task * FACES_PER_TASK;
         face < (task + 1) * FACES_PER_TASK && face < work->raw->face_count; face++) {
        const uint32_t count = work->raw->face_starts[face + 1] - work->raw->face_starts[face];
        if (count >= 3) {
            if (!split_face(work, face, count, place, error)) {
                return false;
            }
            place += count - 2;
        }
    }
    return true;
}

static void count_triangles(void *job, size_t first, size_t end) {
    triangulation *work = job;
    const uint32_t *starts = work->raw->face_starts;
    uint32_t total = 0;
    bool regular = true;
    for (size_t face = first; face < end; face++) {
        const uint32_t count = starts[face + 1] - starts[face];
        total += count >= 3 ? count - 2 : 0;
        regular &= count == 3 && starts[face] == 3 * face;
    }
    work->task_starts[first / FACES_PER_TASK] = total;
    if (!regular) {
        work->has_polygons = true;
    }
}

static bool allocate_streams(raw_mesh *raw, stream *streams, int count, size_t length, tsr_error *error) {
    for (stream *each = streams; each < streams + count; each++) {
        if (*each->polygons && !(each->triangles = ARENA_NEW(&raw->memory, uint32_t, length, error))) {
            return false;
        }
    }
    return true;
}

static void replace_streams(raw_mesh *raw, const stream *streams, int count) {
    for (const stream *each = streams; each < streams + count; each++) {
        arena_release(&raw->memory, *each->polygons);
        *each->polygons = each->triangles;
    }
}

static bool check_count(uint64_t triangles, tsr_error *error) {
    return triangles <= MESH_MAX_TRIANGLES || FAIL(error, "%llu triangles are more than the limit of %d",
                                                   (unsigned long long)triangles, MESH_MAX_TRIANGLES);
}

static bool split_polygons(const tsr_context *context, raw_mesh *raw, int uv_set, tsr_error *error) {
    const size_t task_count = ((size_t)raw->face_count + FACES_PER_TASK - 1) / FACES_PER_TASK;
    triangulation work = {
        .raw = raw,
        .uv_set = uv_set,
        .task_starts = ARENA_NEW(&raw->memory, uint32_t, task_count, error),
        .by_corner = {{&raw->corners, NULL}, {&raw->corner_normals, NULL}, {&raw->corner_uvs, NULL}},
        .by_face = {{&raw->face_materials, NULL}, {&raw->face_smoothing, NULL}},
    };
    if (!work.task_starts) {
        return false;
    }
    pool_run_ranges(context->workers, raw->face_count, FACES_PER_TASK, count_triangles, &work);
    const uint64_t count = counts_to_starts(work.task_starts, task_count);
    if (work.has_polygons) {
        if (!check_count(count, error) ||
            !allocate_streams(raw, work.by_corner, CORNER_STREAMS, 3 * count, error) ||
            !allocate_streams(raw, work.by_face, FACE_STREAMS, count, error) ||
            !pool_try(context->workers, task_count, split_faces, &work, error)) {
            return false;
        }
        replace_streams(raw, work.by_corner, CORNER_STREAMS);
        replace_streams(raw, work.by_face, FACE_STREAMS);
    }
    arena_release(&raw->memory, raw->face_starts);
    raw->face_starts = NULL;
    raw->face_count = (uint32_t)count;
    return true;
}

bool triangulate(const tsr_context *context, raw_mesh *raw, int uv_set, tsr_error *error) {
    if ((raw->face_starts && !split_polygons(context, raw, uv_set, error)) ||
        !check_count(raw->face_count, error)) {
        return false;
    }
    raw->corner_count = 3 * raw->face_count;
    return true;
}
