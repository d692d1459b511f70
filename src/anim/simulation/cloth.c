// A grid of points, row by row from the top left. Its threads do not stretch, but it shears and bends.
#include "anim/simulation/constraints.h"

enum { ROWS_A_TASK = 64 };

// A diagonal's softness, at the fewest steps a second that the threads need.
#define SHEAR_SOFTNESS 60.0

typedef struct weave {
    uint32_t columns, rows; // of points
} weave;

typedef struct facing_job {
    weave grid;
    const constraint_set *net;
} facing_job;

static weave weave_of(const cloth_settings *cloth) {
    const float per_length = (float)cloth->segments / max_float(cloth->size.x, cloth->size.y);
    return (weave){(uint32_t)max_float(rintf(cloth->size.x * per_length), 1) + 1,
                   (uint32_t)max_float(rintf(cloth->size.y * per_length), 1) + 1};
}

// Of one thread's link along a row, and along a column, in the world.
static vec2 link_lengths(const simulation_step *first, weave grid) {
    const vec3 scale = affine_axis_lengths(first->space_from_object);
    const vec2 size = first->settings->cloth.size;
    return (vec2){size.x * scale.x / (float)(grid.columns - 1), size.y * scale.y / (float)(grid.rows - 1)};
}

static box cloth_outline(const simulation *settings, const physics_settings *physics) {
    (void)physics;
    const vec3 corner = {settings->cloth.size.x / 2, settings->cloth.size.y / 2, 0};
    return (box){vec3_scale(corner, -1), corner};
}

static simulation_needs cloth_needs(const simulation_step *first) {
    const cloth_settings *cloth = &first->settings->cloth;
    const weave grid = weave_of(cloth);
    const vec2 lengths = link_lengths(first, grid);
    return (simulation_needs){
        (double)grid.columns * grid.rows,
        constraints_steps_per_second(first, cloth->drag, cloth->segments, min_float(lengths.x, lengths.y)),
        0};
}

static bool is_pinned(unsigned pins, weave grid, uint32_t column, uint32_t row) {
    const unsigned left = column == 0;
    const unsigned right = column + 1 == grid.columns;
    const unsigned top = row == 0;
    const unsigned bottom = row + 1 == grid.rows;
    return pins & ((top & left) << PIN_TOP_LEFT | (top & right) << PIN_TOP_RIGHT |
                   (bottom & left) << PIN_BOTTOM_LEFT | (bottom & right) << PIN_BOTTOM_RIGHT |
                   top << PIN_TOP | bottom << PIN_BOTTOM | left << PIN_LEFT | right << PIN_RIGHT);
}

// A perfectly flat sheet could never buckle, so it starts with the faintest crumple.
static void lay_out(const simulation_step *first, weave grid, constraint_set *net) {
    const cloth_settings *cloth = &first->settings->cloth;
    const float crumple = 0.002F * max_float(cloth->size.x, cloth->size.y) / (float)cloth->segments;
    for (uint32_t i = 0; i < net->count; i++) {
        const uint32_t column = i % grid.columns;
        const uint32_t row = i / grid.columns;
        const bool pinned = is_pinned(cloth->pins, grid, column, row);
        const vec3 rest = {((float)column / (float)(grid.columns - 1) - 0.5F) * cloth->size.x,
                           (0.5F - (float)row / (float)(grid.rows - 1)) * cloth->size.y,
                           pinned ? 0 : crumple * (random_share(first, i, 0) - 0.5F)};
        constraints_set_point(net, first, i, rest, pinned);
    }
}

// A point's nearest pin is at a corner, or at an end of its own row or column.
static void tether(weave grid, constraint_set *net, uint32_t point) {
    const uint32_t columns[3] = {0, point % grid.columns, grid.columns - 1};
    const uint32_t rows[3] = {0, point / grid.columns, grid.rows - 1};
    for (int i = 0; i < 9; i++) {
        const uint32_t other = rows[i / 3] * grid.columns + columns[i % 3];
        if (net->freedom[other] == 0) {
            constraints_tether(net, point, other);
        }
    }
}

static void add_threads(weave grid, constraint_set *net) {
    for (uint32_t i = 0; i < net->count; i++) {
        if ((i + 1) % grid.columns != 0) {
            constraints_join(net, i, i + 1, 0);
        }
        if (i + grid.columns < net->count) {
            constraints_join(net, i, i + grid.columns, 0);
        }
        tether(grid, net, i);
    }
}

static void add_stiffness(const simulation_step *first, weave grid, constraint_set *net) {
    const vec2 lengths = link_lengths(first, grid);
    const double overhang =
        (double)(first->settings->cloth.stiffness *
                 max_float(lengths.x * (float)(grid.columns - 1), lengths.y * (float)(grid.rows - 1)));
    const float along_rows = constraints_bending_softness(first, overhang, lengths.x);
    const float along_columns = constraints_bending_softness(first, overhang, lengths.y);
    const double haste = cloth_needs(first).steps_per_second * (double)first->step;
    const float shear = (float)(SHEAR_SOFTNESS / (haste * haste));
    for (uint32_t i = 0; i < net->count; i++) {
        const uint32_t column = i % grid.columns;
        if (column + 1 < grid.columns && i + grid.columns < net->count) {
            constraints_join(net, i, i + grid.columns + 1, shear);
            constraints_join(net, i + 1, i + grid.columns, shear);
        }
        if (column + 2 < grid.columns) {
            constraints_stiffen(net, i, i + 1, i + 2, along_rows);
        }
        if (i + 2 * grid.columns < net->count) {
            constraints_stiffen(net, i, i + grid.columns, i + 2 * grid.columns, along_columns);
        }
    }
}

static void *start_cloth(const simulation_step *first, arena *memory, tsr_error *error) {
    const cloth_settings *cloth = &first->settings->cloth;
    const weave grid = weave_of(cloth);
    const size_t count = (size_t)grid.columns * grid.rows;
    constraint_set *net = constraints_create(memory, count, 6 * count, error);
    if (!net) {
        return NULL;
    }
    net->drag = cloth->drag;
    net->radius = cloth->thickness;
    lay_out(first, grid, net);
    add_threads(grid, net);
    add_stiffness(first, grid, net);
    return constraints_finish(net, error) ? net : NULL;
}

// The unit normal at a point, and the direction of its row.
static vec3 normal_at(weave grid, const vec3 *places, uint32_t column, uint32_t row, vec3 *along_row) {
    const vec3 *at = &places[row * grid.columns + column];
    const ptrdiff_t down = grid.columns;
    *along_row = vec3_subtract(at[column + 1 < grid.columns], at[column > 0 ? -1 : 0]);
    const vec3 up = vec3_subtract(at[row > 0 ? -down : 0], at[row + 1 < grid.rows ? down : 0]);
    return vec3_normalize_or(vec3_cross(*along_row, up), (vec3){0, 0, 1});
}

static void face_rows(void *job, size_t first, size_t end) {
    const facing_job *work = job;
    for (uint32_t row = (uint32_t)first; row < end; row++) {
        for (uint32_t column = 0; column < work->grid.columns; column++) {
            vec3 along_row;
            work->net->points[row * work->grid.columns + column].facing =
                normal_at(work->grid, work->net->places, column, row, &along_row);
        }
    }
}

static bool step_cloth(const simulation_step *now, void *state, tsr_error *error) {
    (void)error;
    if (constraints_feels_air(now)) {
        facing_job work = {weave_of(&now->settings->cloth), state};
        pool_run_ranges(now->context->workers, work.grid.rows, ROWS_A_TASK, face_rows, &work);
    }
    constraints_step(now, state);
    return true;
}

static bool draw_cloth(const simulation_step *now, const void *state, float share, arena *memory, mesh *shape,
                       tsr_error *error) {
    const constraint_set *net = state;
    const weave grid = weave_of(&now->settings->cloth);
    if (!allocate_triangles(memory, net->count, 2 * (size_t)(grid.columns - 1) * (grid.rows - 1), shape,
                            error)) {
        return false;
    }
    shape->uvs[0] = ARENA_NEW(memory, vec2, net->count, error);
    shape->tangents = ARENA_NEW(memory, vec4, net->count, error);
    if (!shape->uvs[0] || !shape->tangents) {
        return false;
    }
    for (size_t i = 0; i < net->count; i++) {
        shape->positions[i] = constraints_place(net, i, share);
    }
    uint32_t *indices = shape->indices;
    for (uint32_t i = 0; i < net->count; i++) {
        const uint32_t column = i % grid.columns;
        const uint32_t row = i / grid.columns;
        vec3 tangent;
        shape->normals[i] = normal_at(grid, shape->positions, column, row, &tangent);
        tangent = vec3_normalize_or(tangent, vec3_perpendicular(shape->normals[i]));
        shape->tangents[i] = (vec4){tangent.x, tangent.y, tangent.z, 1};
        shape->uvs[0][i] =
            (vec2){(float)column / (float)(grid.columns - 1), (float)row / (float)(grid.rows - 1)};
        if (column + 1 < grid.columns && row + 1 < grid.rows) {
            indices = put_quad(indices, i, i + grid.columns, i + grid.columns + 1, i + 1);
        }
    }
    return true;
}

const solver cloth_solver = {.noun = "cloth",
                             .cure = "give it fewer 'segments', or less wind or gravity",
                             .outline = cloth_outline,
                             .needs = cloth_needs,
                             .start = start_cloth,
                             .step = step_cloth,
                             .draw = draw_cloth};
