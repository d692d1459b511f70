// Macklin and Müller, "Position Based Fluids" (2013): particles move freely, and are then nudged until none
// is more crowded than at rest. It departs from the paper in that a collider counts as the liquid that would
// fill it, without which particles pack against walls and the liquid loses volume.
//
// The state is in reaches, and in reaches a step.
#include "anim/simulation/liquid_surface.h"
#include "anim/simulation/neighbours.h"
#include "anim/simulation/solver.h"

enum { ITERATIONS = 2, TANK_SIDES = 5, PARTICLES_A_TASK = 4096 };

#define SPACING (1 / LIQUID_REACH)
#define PARTICLE_VOLUME (SPACING * SPACING * SPACING)

// Takes a push to the slope of the density, which is 1 at rest.
#define SLOPE_PER_PUSH (45 / PI_F * PARTICLE_VOLUME)

// Added to the squared slopes, which come to 1.5 at rest. All particles are nudged at once, and overshoot
// without it.
#define SOFTENING 1.0F

// How much the liquid at the bottom may be squeezed, and how far below 1 a density still pulls.
#define SQUEEZE 0.03
#define COHESION 0.004F

#define MAX_NUDGE 0.25F

// The least distance from a particle to a solid.
#define CLEARANCE (0.3F * SPACING)

typedef struct liquid_state {
    size_t count;
    float reach;
    vec3 *places, *previous, *velocities;
    vec3 *aims;        // where each particle would be if nothing nudged it
    vec3 *wall_pushes; // what the colliders' share of the density adds to its slope
    neighbourhood near;
    collider solids[TANK_SIDES + SIMULATION_MAX_COLLIDERS];
    size_t solid_count;
    const simulation_step *now; // during a step
} liquid_state;

// The particles along each side of the block, and the spacing at which they have exactly its volume.
typedef struct grid_fill {
    double counts[3];
    float spacing;
} grid_fill;

static grid_fill grid_fill_of(const simulation_step *first) {
    const liquid_settings *liquid = &first->settings->liquid;
    const vec3 size = vec3_multiply(liquid->size, affine_axis_lengths(first->space_from_object));
    grid_fill block;
    double cell = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double side = vec3_component(size, axis);
        block.counts[axis] = rintf(max_float((float)side / liquid->spacing, 1));
        cell *= side / block.counts[axis];
    }
    block.spacing = (float)portable_pow(cell, 1.0 / 3);
    return block;
}

static box liquid_block(const liquid_settings *liquid) {
    const vec3 low = vec3_subtract(liquid->position, vec3_multiply(liquid->size, (vec3){0.5F, 0, 0.5F}));
    return (box){low, vec3_add(low, liquid->size)};
}

static box liquid_outline(const simulation *settings, const physics_settings *physics) {
    (void)physics;
    const vec3 corner = {settings->liquid.tank.x / 2, 0, settings->liquid.tank.y / 2};
    const box block = liquid_block(&settings->liquid);
    return corner.x > 0 ? box_union(block, (box){vec3_scale(corner, -1), corner}) : block;
}

// In a column at rest, each iteration makes up for a step's fall with a slope of density, which sets how
// squeezed the bottom is. And no particle may cross more than a reach in a step.
static simulation_needs liquid_needs(const simulation_step *first) {
    const grid_fill block = grid_fill_of(first);
    const liquid_settings *liquid = &first->settings->liquid;
    const double reach = (double)(LIQUID_REACH * block.spacing);
    const double gravity = vec3_length(first->physics->gravity);
    const double depth = box_size(affine_box(first->space_from_object, liquid_block(liquid))).y;
    const double firm = sqrt((1.5 + (double)SOFTENING) * gravity * depth / (ITERATIONS * SQUEEZE));
    const double fast = vec3_length(affine_direction(first->space_from_object, liquid->velocity));
    return (simulation_needs){block.counts[0] * block.counts[1] * block.counts[2],
                              (firm > 2 * fast ? firm : 2 * fast) / reach, 0};
}

static bool is_in_solid(const liquid_state *liquid, vec3 place) {
    bool inside = false;
    for (size_t i = 0; i < liquid->solid_count; i++) {
        contact touch;
        inside = inside || collider_touches(&liquid->solids[i], place, CLEARANCE, &touch);
    }
    return inside;
}

// The block leaves out what lies in colliders. A little disorder keeps columns of particles from balancing on
// each other.
static void fill_block(const simulation_step *first, const grid_fill *block, liquid_state *liquid) {
    const liquid_settings *settings = &first->settings->liquid;
    const vec3 velocity = vec3_scale(affine_direction(first->space_from_object, settings->velocity),
                                     first->step / liquid->reach);
    const size_t count = (size_t)liquid_needs(first).points;
    for (size_t i = 0; i < count; i++) {
        float shares[3];
        for (size_t axis = 0, rest = i; axis < 3; rest /= (size_t)block->counts[axis++]) {
            const float within = 0.45F + 0.1F * random_share(first, i, (int)axis);
            shares[axis] =
                ((float)(rest % (size_t)block->counts[axis]) + within) / (float)block->counts[axis];
        }
        const vec3 local = vec3_add(liquid_block(settings).low,
                                    vec3_multiply(settings->size, (vec3){shares[0], shares[1], shares[2]}));
        const vec3 place = vec3_scale(affine_point(first->space_from_object, local), 1 / liquid->reach);
        liquid->places[liquid->count] = liquid->previous[liquid->count] = place;
        liquid->velocities[liquid->count] = velocity;
        liquid->count += !is_in_solid(liquid, place);
    }
}

static collider tank_side(vec2 tank, affine space_from_object, int side) {
    static const vec3 inward[TANK_SIDES] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const vec3 point = vec3_multiply(inward[side], (vec3){-tank.x / 2, 0, -tank.y / 2});
    return collider_plane(affine_point(space_from_object, point),
                          affine_direction(affine_for_normals(space_from_object), inward[side]),
                          side == 0 ? space_from_object.x : space_from_object.y);
}

static void gather_solids(const simulation_step *now, liquid_state *liquid) {
    const vec2 tank = now->settings->liquid.tank;
    liquid->solid_count = 0;
    for (int side = 0; tank.x > 0 && side < TANK_SIDES; side++) {
        collider *wall = &liquid->solids[liquid->solid_count++];
        *wall = tank_side(tank, now->space_from_object, side);
        wall->earlier = tank_side(tank, now->earlier_from_object, side).frame;
    }
    for (size_t i = 0; i < now->collider_count; i++) {
        liquid->solids[liquid->solid_count++] = now->colliders[i];
    }
    const float scale = 1 / liquid->reach;
    for (collider *solid = liquid->solids; solid != END_OF(liquid->solids, liquid->solid_count); solid++) {
        solid->frame.origin = vec3_scale(solid->frame.origin, scale);
        solid->earlier.origin = vec3_scale(solid->earlier.origin, scale);
        solid->half_size = vec3_scale(solid->half_size, scale);
        solid->radius *= scale;
    }
}

static void *start_liquid(const simulation_step *first, arena *memory, tsr_error *error) {
    liquid_state *liquid = ARENA_NEW(memory, liquid_state, 1, error);
    const size_t count = (size_t)liquid_needs(first).points;
    vec3 *vectors = ARENA_NEW(memory, vec3, 5 * count, error);
    if (!liquid || !vectors || !neighbours_allocate(memory, count, &liquid->near, error)) {
        return NULL;
    }
    const grid_fill block = grid_fill_of(first);
    liquid->reach = LIQUID_REACH * block.spacing;
    liquid->places = vectors;
    liquid->previous = vectors + count;
    liquid->velocities = vectors + 2 * count;
    liquid->aims = vectors + 3 * count;
    liquid->wall_pushes = vectors + 4 * count;
    gather_solids(first, liquid);
    fill_block(first, &block, liquid);
    if (liquid->count == 0) {
        error_set(error, "this liquid starts wholly inside colliders; move it, or raise its 'position'");
        return NULL;
    }
    return liquid;
}

static void fall(void *job, size_t first, size_t end) {
    const liquid_state *liquid = job;
    const simulation_step *now = liquid->now;
    const vec3 pull = vec3_scale(now->physics->gravity, now->step * now->step / liquid->reach);
    for (size_t i = first; i < end; i++) {
        liquid->velocities[i] = vec3_add(liquid->velocities[i], pull);
        liquid->aims[i] = vec3_add(liquid->places[i], liquid->velocities[i]);
    }
}

static void take_new_order(void *job, size_t first, size_t end) {
    const liquid_state *liquid = job;
    for (size_t i = first; i < end; i++) {
        liquid->previous[i] = liquid->places[liquid->near.source[i]];
    }
}

static void find_pressure(void *job, size_t index, const neighbour_sum *sum) {
    const liquid_state *liquid = job;
    vec3 *wall_push = &liquid->wall_pushes[index];
    const float density =
        sum->weight * (PARTICLE_VOLUME / WEIGHT_INTEGRAL) +
        liquid_share_of_solids(liquid->solids, liquid->solid_count, liquid->near.places[index], wall_push);
    const vec3 slope = vec3_add_scaled(*wall_push, sum->vector, SLOPE_PER_PUSH);
    const float squares = vec3_dot(slope, slope) + SLOPE_PER_PUSH * SLOPE_PER_PUSH * sum->square;
    neighbour_press(&liquid->near, index, max_float(density - 1, -COHESION) / (squares + SOFTENING));
}

static void nudge(void *job, size_t index, const neighbour_sum *sum) {
    const liquid_state *liquid = job;
    const float pressure = max_float(liquid->near.pressed[index].w, 0);
    const vec3 change =
        vec3_add_scaled(vec3_scale(sum->vector, SLOPE_PER_PUSH), liquid->wall_pushes[index], 2 * pressure);
    const float length = sqrtf(vec3_dot(change, change));
    vec3 *place = &liquid->near.places[index];
    *place = vec3_add_scaled(*place, change, length > MAX_NUDGE ? MAX_NUDGE / length : 1);
    // Radii differ, or particles that are driven into one corner would end at one point and never part.
    const float radius = CLEARANCE * (1 + 0.03F * (float)(index % 8));
    *place = colliders_push_out(liquid->solids, liquid->solid_count, *place, liquid->previous[index], radius,
                                liquid->now->settings->friction, FLT_MAX);
}

static void find_velocities(void *job, size_t first, size_t end) {
    const liquid_state *liquid = job;
    for (size_t i = first; i < end; i++) {
        const uint32_t source = liquid->near.source[i];
        liquid->places[i] = liquid->near.places[i];
        liquid->near.velocities[i] =
            vec3_add(liquid->velocities[source], vec3_subtract(liquid->places[i], liquid->aims[source]));
    }
}

// A viscosity of 1 takes on the neighbours' velocity 240 times a second.
static void mix_velocity(void *job, size_t index, const neighbour_sum *sum) {
    const liquid_state *liquid = job;
    const float share = min_float(240 * liquid->now->settings->liquid.viscosity * liquid->now->step, 1);
    liquid->velocities[index] = vec3_lerp(liquid->near.velocities[index], sum->vector, share);
}

static bool step_liquid(const simulation_step *now, void *state, tsr_error *error) {
    liquid_state *liquid = state;
    const tsr_context *context = now->context;
    liquid->now = now;
    gather_solids(now, liquid);
    pool_run_ranges(context->workers, liquid->count, PARTICLES_A_TASK, fall, liquid);
    if (!neighbours_find(context, liquid->aims, liquid->count, &liquid->near, error)) {
        return false;
    }
    pool_run_ranges(context->workers, liquid->count, PARTICLES_A_TASK, take_new_order, liquid);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        neighbours_sum(context, &liquid->near, SUM_CROWDING, find_pressure, liquid);
        neighbours_sum(context, &liquid->near, SUM_PRESSURES, nudge, liquid);
    }
    pool_run_ranges(context->workers, liquid->count, PARTICLES_A_TASK, find_velocities, liquid);
    neighbours_sum(context, &liquid->near, SUM_VELOCITIES, mix_velocity, liquid);
    return true;
}

static bool draw_liquid(const simulation_step *now, const void *state, float share, arena *memory,
                        mesh *shape, tsr_error *error) {
    const liquid_state *liquid = state;
    vec3 *places = ARENA_NEW(memory, vec3, liquid->count, error);
    if (!places) {
        return false;
    }
    for (size_t i = 0; i < liquid->count; i++) {
        places[i] = vec3_lerp(liquid->places[i], liquid->previous[i], 1 - share);
    }
    const liquid_body body = {
        places,         liquid->count,       liquid->reach,
        liquid->solids, liquid->solid_count, now->settings->liquid.tank.x > 0 ? TANK_SIDES : 0};
    return liquid_surface(now->context, &body, memory, shape, error);
}

const solver liquid_solver = {.noun = "liquid",
                              .cure = "raise its 'spacing', or make it shallower or slower",
                              .outline = liquid_outline,
                              .needs = liquid_needs,
                              .start = start_liquid,
                              .step = step_liquid,
                              .draw = draw_liquid};
