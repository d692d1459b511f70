// A shape is a few sheets: rectangles, or profiles turned about the Y axis. Seen from outside, u runs to the
// right and v down on every one.
#include "mesh/shapes.h"

#include "mesh/cluster.h"

enum { MAX_SHEETS = 3, ROWS_PER_TASK = 16 };

// A point of a profile, whose circle about the axis is one row of vertices.
typedef struct ring {
    float radius, y;
    float outward, upward; // the normal
} ring;

typedef struct sheet {
    ring *rings; // rows + 1, from v = 0 to v = 1
    int rows;
    float cap_radius; // a flat cap has its image laid on it whole; 0 for the rest
    uint32_t first_vertex, first_triangle;
} sheet;

typedef struct lathe {
    mesh *shape;
    int segments;
    const vec2 *directions; // x and z for each half segment; the last is the first, bit for bit
    const sheet *current;
} lathe;

static bool allocate_streams(arena *memory, mesh *shape, tsr_error *error) {
    shape->indices = ARENA_NEW(memory, uint32_t, 3 * (size_t)shape->primitive_count, error);
    shape->positions = ARENA_NEW(memory, vec3, shape->vertex_count, error);
    shape->normals = ARENA_NEW(memory, vec3, shape->vertex_count, error);
    shape->uvs[0] = ARENA_NEW(memory, vec2, shape->vertex_count, error);
    shape->tangents = ARENA_NEW(memory, vec4, shape->vertex_count, error);
    return shape->indices && shape->positions && shape->normals && shape->uvs[0] && shape->tangents;
}

static void set_vertex(mesh *shape, uint32_t vertex, vec3 position, vec3 normal, vec2 uv, vec3 tangent) {
    shape->positions[vertex] = vec3_add(position, vec3_splat(0)); // -0 becomes 0
    shape->normals[vertex] = normal;
    shape->uvs[0][vertex] = uv;
    shape->tangents[vertex] = (vec4){tangent.x, tangent.y, tangent.z, 1};
}

static uint32_t *put_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c) {
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return indices + 3;
}

// A plane is the top of a box with no height.
static bool build_rectangles(arena *memory, mesh *shape, uint32_t count, vec3 size, tsr_error *error) {
    static const struct {
        vec3 normal, right;
    } sides[] = {{{0, 1, 0}, {1, 0, 0}},   {{0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {1, 0, 0}},
                 {{0, 0, -1}, {-1, 0, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 0, 1}}};
    shape->vertex_count = 4 * count;
    shape->primitive_count = 2 * count;
    if (!allocate_streams(memory, shape, error)) {
        return false;
    }
    uint32_t *indices = shape->indices;
    for (uint32_t side = 0; side < count; side++) {
        const vec3 normal = sides[side].normal;
        const vec3 right = sides[side].right;
        const uint32_t first = 4 * side;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const vec2 uv = {(float)(corner & 1), (float)(corner >> 1)};
            const vec3 across = vec3_add_scaled(vec3_scale(normal, 0.5F), right, uv.x - 0.5F);
            const vec3 place = vec3_add_scaled(across, vec3_cross(right, normal), uv.y - 0.5F);
            set_vertex(shape, first + corner, vec3_multiply(place, size), normal, uv, right);
        }
        indices = put_triangle(indices, first, first + 2, first + 3);
        indices = put_triangle(indices, first, first + 3, first + 1);
    }
    return true;
}

static bool on_axis(const sheet *profile, int row) {
    return (row == 0 || row == profile->rows) && profile->rings[row].radius == 0;
}

// On the axis each segment has a vertex of its own, midway between its sides in u.
static void turn_ring(const lathe *work, int row) {
    const sheet *profile = work->current;
    const ring at = profile->rings[row];
    const uint32_t first = profile->first_vertex + (uint32_t)(row * (work->segments + 1));
    for (int column = 0; column <= work->segments; column++) {
        const int step = min_int(2 * column + on_axis(profile, row), 2 * work->segments);
        const vec2 out = work->directions[step];
        const vec3 position = {out.x * at.radius, at.y, out.y * at.radius};
        const vec3 normal = {out.x * at.outward, at.upward, out.y * at.outward};
        vec2 uv = {(float)step / (float)(2 * work->segments), (float)row / (float)profile->rows};
        vec3 tangent = {out.y, 0, -out.x};
        if (profile->cap_radius > 0) {
            const float reach = 0.5F * at.radius / profile->cap_radius;
            uv = (vec2){0.5F + reach * out.x, 0.5F + reach * out.y * at.upward};
            tangent = (vec3){1, 0, 0};
        }
        set_vertex(work->shape, first + (uint32_t)column, position, normal, uv, tangent);
    }
}

static uint32_t triangles_above(const sheet *profile, int row, int segments) {
    const int missing = (row > 0 && on_axis(profile, 0)) + (row > 0 && on_axis(profile, row));
    return (uint32_t)((2 * row - missing) * segments);
}

static void join_rings(const lathe *work, int row) {
    const sheet *profile = work->current;
    const size_t first = profile->first_triangle + triangles_above(profile, row, work->segments);
    uint32_t *indices = &work->shape->indices[3 * first];
    for (int column = 0; column < work->segments; column++) {
        const uint32_t top = profile->first_vertex + (uint32_t)(row * (work->segments + 1) + column);
        const uint32_t bottom = top + (uint32_t)work->segments + 1;
        if (on_axis(profile, row + 1)) {
            indices = put_triangle(indices, top, bottom, top + 1);
            continue;
        }
        indices = put_triangle(indices, top, bottom, bottom + 1);
        if (!on_axis(profile, row)) {
            indices = put_triangle(indices, top, bottom + 1, top + 1);
        }
    }
}

static void turn_rows(void *job, size_t first, size_t end) {
    const lathe *work = job;
    for (int row = (int)first; row < (int)end; row++) {
        turn_ring(work, row);
        if (row < work->current->rows) {
            join_rings(work, row);
        }
    }
}

// An arc of a circle, from `start` degrees past the top, outwards and down.
static sheet arc_sheet(ring *rings, int rows, float center, float radius, double start, double sweep) {
    for (int row = 0; row <= rows; row++) {
        const double angle = start + sweep * row / rows;
        const float outward = (float)sin_degrees(angle);
        const float upward = (float)cos_degrees(angle);
        rings[row] = (ring){center + radius * outward, radius * upward, outward, upward};
    }
    return (sheet){.rings = rings, .rows = rows};
}

static sheet line_sheet(ring *rings, vec2 from, vec2 to) {
    const vec3 normal = vec3_normalize_or((vec3){from.y - to.y, to.x - from.x, 0}, (vec3){1, 0, 0});
    rings[0] = (ring){from.x, from.y, normal.x, normal.y};
    rings[1] = (ring){to.x, to.y, normal.x, normal.y};
    return (sheet){.rings = rings, .rows = 1, .cap_radius = from.y == to.y ? from.x + to.x : 0};
}

// Half a sphere at each end of a cylinder.
static sheet capsule_sheet(ring *rings, int end_rows, float radius, float height) {
    arc_sheet(rings, end_rows, 0, radius, 0, 90);
    arc_sheet(rings + end_rows + 1, end_rows, 0, radius, 90, 90);
    for (int row = 0; row <= 2 * end_rows + 1; row++) {
        rings[row].y += (row <= end_rows ? 1.0F : -1.0F) * (height / 2 - radius);
    }
    return (sheet){.rings = rings, .rows = 2 * end_rows + 1};
}

// `rings` has room for 2 * MAX_SHEETS + segments. Returns the number of sheets.
static int draw_profile(const shape_options *options, ring *rings, sheet sheets[MAX_SHEETS]) {
    const int rows = (options->segments + 1) / 2;
    const float radius = options->radius;
    const float top = options->height / 2;
    if (options->kind == SHAPE_CAPSULE && top > radius) {
        sheets[0] = capsule_sheet(rings, (rows + 1) / 2, radius, options->height);
        return 1;
    }
    if (options->kind == SHAPE_SPHERE || options->kind == SHAPE_CAPSULE) {
        sheets[0] = arc_sheet(rings, rows, 0, radius, 0, 180);
        return 1;
    }
    if (options->kind == SHAPE_TORUS) {
        sheets[0] = arc_sheet(rings, max_int(rows, 3), radius, options->tube_radius, -90, 360);
        return 1;
    }
    const vec2 rim = {options->kind == SHAPE_CONE ? 0 : radius, top};
    sheets[0] = line_sheet(rings, rim, (vec2){radius, -top});
    sheets[1] = line_sheet(rings + 2, (vec2){radius, -top}, (vec2){0, -top});
    sheets[2] = line_sheet(rings + 4, (vec2){0, top}, rim);
    return options->kind == SHAPE_CONE ? 2 : 3;
}

// The seam is at the back, so that the middle of the image faces +Z.
static void fill_directions(vec2 *directions, int segments) {
    for (int step = 0; step <= 2 * segments; step++) {
        const double angle = 180.0 * step / segments - 180;
        directions[step] = (vec2){(float)sin_degrees(angle), (float)cos_degrees(angle)};
    }
}

static bool build_round(const tsr_context *context, arena *memory, mesh *shape, const shape_options *options,
                        tsr_error *error) {
    const int segments = options->segments;
    if (segments < SHAPE_MIN_SEGMENTS || segments > SHAPE_MAX_SEGMENTS) {
        return FAIL(error, "a shape has %d to %d segments, not %d", SHAPE_MIN_SEGMENTS, SHAPE_MAX_SEGMENTS,
                    segments);
    }
    arena scratch = {0};
    ring *rings = ARENA_NEW(&scratch, ring, (size_t)segments + 2 * MAX_SHEETS, error);
    vec2 *directions = ARENA_NEW(&scratch, vec2, 2 * (size_t)segments + 1, error);
    sheet sheets[MAX_SHEETS];
    const int count = rings ? draw_profile(options, rings, sheets) : 0;
    for (int index = 0; index < count; index++) {
        sheets[index].first_vertex = shape->vertex_count;
        sheets[index].first_triangle = shape->primitive_count;
        shape->vertex_count += (uint32_t)((sheets[index].rows + 1) * (segments + 1));
        shape->primitive_count += triangles_above(&sheets[index], sheets[index].rows, segments);
    }
    const bool ok = rings && directions && allocate_streams(memory, shape, error);
    if (ok) {
        fill_directions(directions, segments);
        for (int index = 0; index < count; index++) {
            lathe work = {shape, segments, directions, &sheets[index]};
            pool_run_ranges(context->workers, (size_t)sheets[index].rows + 1, ROWS_PER_TASK, turn_rows,
                            &work);
        }
    }
    arena_free(&scratch);
    return ok;
}

static bool build(const tsr_context *context, arena *memory, mesh *shape, const shape_options *options,
                  tsr_error *error) {
    switch (options->kind) {
    case SHAPE_PLANE:
        return build_rectangles(memory, shape, 1, (vec3){options->size.x, 0, options->size.z}, error);
    case SHAPE_BOX:
        return build_rectangles(memory, shape, 6, options->size, error);
    default:
        return build_round(context, memory, shape, options, error);
    }
}

const mesh *shape_create(const tsr_context *context, arena *memory, const shape_options *options,
                         tsr_error *error) {
    mesh *shape = ARENA_NEW(memory, mesh, 1, error);
    if (!shape || !build(context, memory, shape, options, error)) {
        return NULL;
    }
    if (options->flat) {
        shape->normals = NULL;
    }
    return mesh_cluster(context, memory, shape, error) ? shape : NULL;
}
