// Each particle adds its weight, divided by its own density, to a field that is then about 1 both within the
// liquid and at a lone drop. The surface is a level of that field, meshed as a surface net (Gibson, 1998): a
// vertex in each cell that it crosses, and a quad across each edge that it cuts.
//
// Only the bricks of cells that particles reach are visited. Bricks overlap by a cell, and compute what they
// share from the same numbers in the same order, so that their meshes meet exactly.
#include "anim/simulation/liquid_surface.h"

#include "anim/simulation/neighbours.h"

#include <string.h>

enum {
    CELLS_PER_REACH = 4,
    BRICK_CELLS = 24,
    BRICK_SAMPLES = BRICK_CELLS + 2,
    BRICK_VOLUME = BRICK_SAMPLES * BRICK_SAMPLES * BRICK_SAMPLES,
    BRICK_BITS = 21, // of each coordinate in a key
};

#define LEVEL 0.5F

// In cells. Beyond it, floats cannot place a particle within its cell.
#define FARTHEST 0x1p22F

// A particle that reaches into a brick.
typedef struct visit {
    uint64_t brick;
    uint32_t particle;
} visit;

typedef struct brick {
    const visit *visits;
    size_t visit_count;
    ARRAY(vec3) positions, normals;
    ARRAY(uint32_t) indices;
} brick;

typedef struct brick_scratch {
    vec4 field[BRICK_VOLUME];        // the way down its slope, and in w its value
    uint32_t vertices[BRICK_VOLUME]; // of the cell that has each sample as its low corner
} brick_scratch;

typedef struct meshing {
    const liquid_body *body;
    neighbourhood near;
    ARRAY(visit) visits;
    ARRAY(brick) bricks;
    brick_scratch *scratch; // one for each worker
} meshing;

static const int strides[3] = {1, BRICK_SAMPLES, BRICK_SAMPLES *BRICK_SAMPLES};

// The share of a particle's weight that lies beyond a plane at this distance; `slope` is how fast that grows
// as it comes nearer.
static float share_beyond(float distance, float *slope) {
    const float z = clamp_float(distance, 0, 1);
    const float z2 = z * z;
    const float rest = (1 - z2) * (1 - z2);
    *slope = 315.0F / 256 * rest * rest;
    return 0.5F - 315.0F / 256 * z * (1 + z2 * (-4.0F / 3 + z2 * (6.0F / 5 + z2 * (-4.0F / 7 + z2 / 9))));
}

// Each solid fills its share of what the others leave, but one that faces the way an earlier one does is the
// same wall again, such as the floor under a tank.
float liquid_share_of_solids(const collider *solids, size_t count, vec3 place, vec3 *push) {
    float filled = 0;
    vec3 away = {0};
    *push = away;
    for (const collider *solid = solids; solid != END_OF(solids, count); solid++) {
        contact touch;
        if (collider_touches(solid, place, 1, &touch)) {
            float slope = 0;
            const float share = share_beyond(touch.distance, &slope);
            const float fresh = (1 - filled) * (1 - clamp_float(vec3_dot(away, touch.normal), 0, 1));
            *push = vec3_add_scaled(*push, touch.normal, fresh * slope);
            away = vec3_add(away, touch.normal);
            filled += fresh * share;
        }
    }
    return filled;
}

// Keeps each particle's place in cells, and in w its share of the field.
static void weigh(void *job, size_t index, const neighbour_sum *sum) {
    const meshing *work = job;
    vec3 push;
    const float open = 1 - liquid_share_of_solids(work->body->solids, work->body->solid_count,
                                                  work->near.places[index], &push);
    const vec3 place = vec3_scale(work->near.places[index], CELLS_PER_REACH);
    work->near.pressed[index] = (vec4){place.x, place.y, place.z, open / sum->weight};
}

// Brick numbers are offset to be positive.
static uint64_t brick_at(float cell) {
    return (uint64_t)(floor_to_int(cell) + (BRICK_CELLS << (BRICK_BITS - 1))) / BRICK_CELLS;
}

static int first_cell(uint64_t key, int axis) {
    const int number = (int)(key >> (axis * BRICK_BITS) & ((1U << BRICK_BITS) - 1));
    return (number - (1 << (BRICK_BITS - 1))) * BRICK_CELLS;
}

static bool add_visits(meshing *work, uint32_t particle, tsr_error *error) {
    const vec4 point = work->near.pressed[particle];
    const float place[3] = {point.x, point.y, point.z};
    uint64_t low[3];
    uint64_t high[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabsf(place[axis]) < FARTHEST)) {
            return FAIL(error,
                        "the liquid has strayed more than %.0f spacings; hold it with a 'tank' or a collider",
                        (double)(FARTHEST / CELLS_PER_REACH * LIQUID_REACH));
        }
        low[axis] = brick_at(place[axis] - (CELLS_PER_REACH + 1));
        high[axis] = brick_at(place[axis] + CELLS_PER_REACH);
    }
    bool done = true;
    for (uint64_t z = low[2]; z <= high[2]; z++) {
        for (uint64_t y = low[1]; y <= high[1]; y++) {
            for (uint64_t x = low[0]; done && x <= high[0]; x++) {
                const visit entry = {(z << BRICK_BITS | y) << BRICK_BITS | x, particle};
                done = ARRAY_PUSH(work->visits, entry, error);
            }
        }
    }
    return done;
}

static int by_brick(const void *first, const void *second) {
    const visit *a = first;
    const visit *b = second;
    return a->brick != b->brick ? (a->brick < b->brick ? -1 : 1)
                                : (a->particle > b->particle) - (a->particle < b->particle);
}

static bool find_bricks(meshing *work, tsr_error *error) {
    for (uint32_t particle = 0; particle < work->near.count; particle++) {
        if (!add_visits(work, particle, error)) {
            return false;
        }
    }
    const visit *visits = work->visits.items;
    if (!visits) {
        return true;
    }
    qsort(work->visits.items, work->visits.count, sizeof *visits, by_brick);
    for (size_t first = 0, end = 0; first < work->visits.count; first = end) {
        while (end < work->visits.count && visits[end].brick == visits[first].brick) {
            end++;
        }
        if (!ARRAY_PUSH(work->bricks, ((brick){.visits = &visits[first], .visit_count = end - first}),
                        error)) {
            return false;
        }
    }
    return true;
}

static void splat(vec4 point, const int origin[3], vec4 *field) {
    const float place[3] = {point.x, point.y, point.z};
    int low[3];
    int high[3];
    float apart[3][BRICK_SAMPLES];
    for (int axis = 0; axis < 3; axis++) {
        const int cell = floor_to_int(place[axis]) - origin[axis];
        low[axis] = max_int(cell - CELLS_PER_REACH + 1, 0);
        high[axis] = min_int(cell + CELLS_PER_REACH, BRICK_SAMPLES - 1);
        for (int at = low[axis]; at <= high[axis]; at++) {
            apart[axis][at] = ((float)(origin[axis] + at) - place[axis]) / CELLS_PER_REACH;
        }
    }
    for (int z = low[2]; z <= high[2]; z++) {
        for (int y = low[1]; y <= high[1]; y++) {
            const float room = 1 - apart[2][z] * apart[2][z] - apart[1][y] * apart[1][y];
            vec4 *row = field + z * strides[2] + y * strides[1];
            for (int x = low[0]; room > 0 && x <= high[0]; x++) {
                const float near = max_float(room - apart[0][x] * apart[0][x], 0);
                const float slope = point.w * near * near;
                row[x] = (vec4){row[x].x + slope * apart[0][x], row[x].y + slope * apart[1][y],
                                row[x].z + slope * apart[2][z], row[x].w + slope * near};
            }
        }
    }
}

// The mean of the points where the surface cuts the cell's edges; false if it cuts none.
static bool find_crossing(const vec4 *low_corner, vec3 *within, vec3 *normal) {
    const vec4 *corners[8];
    unsigned inside = 0;
    for (int i = 0; i < 8; i++) {
        corners[i] = low_corner + (i & 1) + (i >> 1 & 1) * strides[1] + (i >> 2) * strides[2];
        inside |= (unsigned)(corners[i]->w > LEVEL) << i;
    }
    if (inside == 0 || inside == UINT8_MAX) {
        return false;
    }
    const box cell = {.high = vec3_splat(1)};
    float cuts = 0;
    *within = *normal = vec3_splat(0);
    for (int edge = 0; edge < 24; edge++) {
        const int from = edge / 3;
        const int to = from | 1 << edge % 3;
        if ((inside >> from ^ inside >> to) & 1) {
            const vec4 a = *corners[from];
            const vec4 b = *corners[to];
            const float share = (LEVEL - a.w) / (b.w - a.w);
            *within = vec3_add(*within, vec3_lerp(box_corner(cell, from), box_corner(cell, to), share));
            *normal = vec3_add(*normal, vec3_lerp((vec3){a.x, a.y, a.z}, (vec3){b.x, b.y, b.z}, share));
            cuts++;
        }
    }
    *within = vec3_scale(*within, 1 / cuts);
    *normal = vec3_normalize_or(*normal, (vec3){0, 1, 0});
    return true;
}

// Divides the field by the share of space that liquid can fill, so that it does not thin out beside solids
// and the surface meets them squarely.
static void fill_up_to_solids(const liquid_body *body, const int origin[3], vec4 *field) {
    for (int at = 0; at < BRICK_VOLUME; at++) {
        const vec4 sample = field[at];
        if (sample.w == 0) {
            continue;
        }
        const int cell[3] = {origin[0] + at % BRICK_SAMPLES, origin[1] + at / strides[1] % BRICK_SAMPLES,
                             origin[2] + at / strides[2]};
        const vec3 place =
            vec3_scale((vec3){(float)cell[0], (float)cell[1], (float)cell[2]}, 1.0F / CELLS_PER_REACH);
        vec3 push;
        const float gain = 1 / (1 - liquid_share_of_solids(body->solids, body->solid_count, place, &push));
        const vec3 slope = vec3_add_scaled((vec3){sample.x, sample.y, sample.z}, push, sample.w * gain / 6);
        field[at] = (vec4){slope.x * gain, slope.y * gain, slope.z * gain, sample.w * gain};
    }
}

// The surface stops a hair short of a solid, which may be glass.
static void trim_to_solids(const liquid_body *body, vec3 *place, vec3 *normal) {
    const float gap = 0.004F;
    for (size_t i = 0; i < body->solid_count; i++) {
        contact touch;
        if (collider_touches(&body->solids[i], *place, gap, &touch)) {
            *place = vec3_add_scaled(*place, touch.normal, gap - touch.distance);
            const bool is_side_wall = i > 0 && i < body->wall_count;
            *normal = is_side_wall && touch.distance < -0.1F ? vec3_scale(touch.normal, -1) : *normal;
        }
    }
}

// The three edges that leave the cell's low corner, each with the cells around it, which came earlier.
static bool add_quads(brick *part, const brick_scratch *scratch, int at, tsr_error *error) {
    const bool inside = scratch->field[at].w > LEVEL;
    for (int axis = 0; axis < 3; axis++) {
        if (inside == (scratch->field[at + strides[axis]].w > LEVEL)) {
            continue;
        }
        if (!ARRAY_RESERVE(part->indices, part->indices.count + 6, error)) {
            return false;
        }
        const int first = strides[(axis + (inside ? 1 : 2)) % 3];
        const int second = strides[(axis + (inside ? 2 : 1)) % 3];
        const uint32_t *vertices = scratch->vertices + at;
        put_quad(part->indices.items + part->indices.count, vertices[0], vertices[-first],
                 vertices[-first - second], vertices[-second]);
        part->indices.count += 6;
    }
    return true;
}

static bool mesh_brick(void *job, size_t index, int worker, tsr_error *error) {
    const meshing *work = job;
    brick *part = &work->bricks.items[index];
    brick_scratch *scratch = &work->scratch[worker];
    const uint64_t key = part->visits->brick;
    const int origin[3] = {first_cell(key, 0), first_cell(key, 1), first_cell(key, 2)};
    memset(scratch->field, 0, sizeof scratch->field);
    for (size_t i = 0; i < part->visit_count; i++) {
        splat(work->near.pressed[part->visits[i].particle], origin, scratch->field);
    }
    fill_up_to_solids(work->body, origin, scratch->field);
    for (int row = 0; row < (BRICK_CELLS + 1) * (BRICK_CELLS + 1); row++) {
        const int y = row % (BRICK_CELLS + 1);
        const int z = row / (BRICK_CELLS + 1);
        for (int x = 0, at = y * strides[1] + z * strides[2]; x <= BRICK_CELLS; x++, at++) {
            vec3 place;
            vec3 normal;
            if (!find_crossing(&scratch->field[at], &place, &normal)) {
                continue;
            }
            const vec3 corner = {(float)(origin[0] + x), (float)(origin[1] + y), (float)(origin[2] + z)};
            place = vec3_scale(vec3_add(corner, place), 1.0F / CELLS_PER_REACH);
            trim_to_solids(work->body, &place, &normal);
            scratch->vertices[at] = (uint32_t)part->positions.count;
            if (!ARRAY_PUSH(part->positions, vec3_scale(place, work->body->reach), error) ||
                !ARRAY_PUSH(part->normals, normal, error) ||
                (x > 0 && y > 0 && z > 0 && !add_quads(part, scratch, at, error))) {
                return false;
            }
        }
    }
    return true;
}

static bool join_bricks(const meshing *work, arena *memory, mesh *shape, tsr_error *error) {
    const brick *end = END_OF(work->bricks.items, work->bricks.count);
    size_t vertices = 0;
    size_t corners = 0;
    for (const brick *part = work->bricks.items; part < end; part++) {
        vertices += part->positions.count;
        corners += part->indices.count;
    }
    if (!allocate_triangles(memory, vertices, corners / 3, shape, error)) {
        return false;
    }
    vertices = corners = 0;
    for (const brick *part = work->bricks.items; part < end; part++) {
        for (size_t i = 0; i < part->indices.count; i++) {
            shape->indices[corners++] = (uint32_t)vertices + part->indices.items[i];
        }
        for (size_t i = 0; i < part->positions.count; i++, vertices++) {
            shape->positions[vertices] = part->positions.items[i];
            shape->normals[vertices] = part->normals.items[i];
        }
    }
    return true;
}

bool liquid_surface(const tsr_context *context, const liquid_body *body, arena *memory, mesh *shape,
                    tsr_error *error) {
    arena scratch = {0};
    meshing work = {.body = body,
                    .scratch =
                        ARENA_NEW(&scratch, brick_scratch, (size_t)pool_threads(context->workers), error)};
    bool done = work.scratch && neighbours_allocate(&scratch, body->count, &work.near, error) &&
                neighbours_find(context, body->places, body->count, &work.near, error);
    if (done) {
        neighbours_sum(context, &work.near, SUM_CROWDING, weigh, &work);
        done = find_bricks(&work, error) &&
               pool_try(context->workers, work.bricks.count, mesh_brick, &work, error) &&
               join_bricks(&work, memory, shape, error);
    }
    for (size_t i = 0; i < work.bricks.count; i++) {
        ARRAY_FREE(work.bricks.items[i].positions);
        ARRAY_FREE(work.bricks.items[i].normals);
        ARRAY_FREE(work.bricks.items[i].indices);
    }
    ARRAY_FREE(work.bricks);
    ARRAY_FREE(work.visits);
    arena_free(&scratch);
    return done;
}
