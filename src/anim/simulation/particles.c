// Emitters. Particle n's time of birth and its random numbers follow from n alone. A gas is the same, with
// forces between its particles.
#include "anim/simulation/gas.h"

enum { PARTICLES_A_TASK = 2048, STEPS_PER_SECOND = 120 };

enum { RANDOM_BOX, RANDOM_BALL = 3, RANDOM_AIM = 6, RANDOM_SPEED = 8, RANDOM_LIFE, RANDOM_SIZE, RANDOM_TURN };

typedef struct emitter_state {
    particle *particles; // oldest first
    size_t count;
    uint64_t born; // so far
    gas_forces gas;
} emitter_state;

// Under drag and a steady force, a flight has a closed form. These take the acceleration at its start to the
// changes in velocity and in place.
typedef struct flight {
    float seconds, to_velocity, to_place;
} flight;

typedef struct flying {
    const simulation_step *now;
    emitter_state *state;
    size_t first_newborn;
    flight whole_step;
} flying;

static flight flight_for(double seconds, double drag) {
    const double slowing = drag * seconds;
    const double second = slowing < 1e-3 ? 0.5 - slowing / 6 + slowing * slowing / 24
                                         : (slowing - 1 + portable_exp(-slowing)) / (slowing * slowing);
    return (flight){(float)seconds, (float)(seconds * (1 - slowing * second)),
                    (float)(seconds * seconds * second)};
}

static vec3 curve_at(const life_curve *curve, float share) {
    const float place = clamp_float(share, 0, 1) * (float)(curve->count - 1);
    const int index = (int)place;
    return vec3_lerp(curve->values[index], curve->values[min_int(index + 1, curve->count - 1)],
                     place - (float)index);
}

static uint64_t born_by(const particle_settings *emitter, double time) {
    const double running = time - (double)emitter->start;
    const double flowing = running < (double)emitter->duration ? running : (double)emitter->duration;
    return running < 0 ? 0 : (uint64_t)emitter->count + (uint64_t)(flowing * (double)emitter->rate);
}

// From 1 - variation to 1.
static float varied(const simulation_step *now, uint64_t number, int which) {
    return 1 - now->settings->particles.variation * random_share(now, number, which);
}

static vec3 birthplace(const simulation_step *now, uint64_t number) {
    const particle_settings *emitter = &now->settings->particles;
    const vec3 in_box = {random_share(now, number, RANDOM_BOX) - 0.5F,
                         random_share(now, number, RANDOM_BOX + 1) - 0.5F,
                         random_share(now, number, RANDOM_BOX + 2) - 0.5F};
    const vec3 outward = direction_in_cone(180, random_share(now, number, RANDOM_BALL),
                                           random_share(now, number, RANDOM_BALL + 1));
    const float depth = (float)portable_pow(random_share(now, number, RANDOM_BALL + 2), 1.0 / 3);
    return vec3_add_scaled(vec3_multiply(in_box, emitter->region), outward, emitter->radius * depth);
}

static affine aim_of(const particle_settings *emitter) {
    const vec3 across = vec3_perpendicular(emitter->direction);
    return (affine){.x = across, .y = emitter->direction, .z = vec3_cross(across, emitter->direction)};
}

static particle newborn(const simulation_step *now, uint64_t number) {
    const particle_settings *emitter = &now->settings->particles;
    const uint64_t burst = (uint64_t)emitter->count;
    const double birth =
        (double)emitter->start + (number < burst ? 0 : (double)(number - burst + 1) / (double)emitter->rate);
    const vec3 local = birthplace(now, number);
    const vec3 place =
        vec3_lerp(affine_point(now->space_from_object, local), affine_point(now->earlier_from_object, local),
                  (float)(now->time - birth) / now->step);
    const vec3 aimed = affine_direction(
        aim_of(emitter), direction_in_cone(emitter->spread, random_share(now, number, RANDOM_AIM),
                                           random_share(now, number, RANDOM_AIM + 1)));
    return (particle){.place = place,
                      .velocity = vec3_scale(affine_direction(now->space_from_object, aimed),
                                             emitter->speed * varied(now, number, RANDOM_SPEED)),
                      .life = emitter->life * varied(now, number, RANDOM_LIFE),
                      .birth = birth,
                      .number = number};
}

static void rebound(const simulation_step *now, particle *one) {
    const particle_settings *emitter = &now->settings->particles;
    const float radius = emitter->size.values[0].x / 2;
    for (const collider *solid = now->colliders; solid != END_OF(now->colliders, now->collider_count);
         solid++) {
        contact touch;
        if (collider_touches(solid, one->place, radius, &touch)) {
            const vec3 relative =
                vec3_add_scaled(one->velocity, collider_motion(solid, one->place), -1 / now->step);
            const float kick = (1 + emitter->bounce) * max_float(-vec3_dot(relative, touch.normal), 0);
            one->place = vec3_add_scaled(one->place, touch.normal, radius - touch.distance);
            one->velocity = vec3_add(vec3_add_scaled(one->velocity, touch.normal, kick),
                                     contact_friction(touch, relative, now->settings->friction * kick));
        }
    }
}

static void fly(const simulation_step *now, particle *one, flight path) {
    const particle_settings *emitter = &now->settings->particles;
    const float heat = 1 / (1 + emitter->cooling * (float)(now->time - one->birth));
    vec3 acceleration = vec3_scale(now->physics->gravity, emitter->weight - emitter->buoyancy * heat);
    if (emitter->drag > 0) {
        acceleration = vec3_add_scaled(
            acceleration, vec3_subtract(air_velocity(now, one->place), one->velocity), emitter->drag);
    }
    one->previous = one->place;
    one->place = vec3_add(
        one->place, vec3_add_scaled(vec3_scale(one->velocity, path.seconds), acceleration, path.to_place));
    one->velocity = vec3_add_scaled(one->velocity, acceleration, path.to_velocity);
    rebound(now, one);
}

static void fly_range(void *job, size_t first, size_t end) {
    const flying *work = job;
    const simulation_step *now = work->now;
    for (size_t i = first; i < end; i++) {
        particle *one = &work->state->particles[i];
        if (i < work->first_newborn) {
            fly(now, one, work->whole_step);
        } else {
            *one = newborn(now, work->state->born + (i - work->first_newborn));
            fly(now, one, flight_for(now->time - one->birth, now->settings->particles.drag));
        }
    }
}

// Those that die during a step stay until the next, for the frames that fall within it.
static bool step_particles(const simulation_step *now, void *state, tsr_error *error) {
    (void)error;
    emitter_state *swarm = state;
    const particle_settings *emitter = &now->settings->particles;
    size_t living = 0;
    for (size_t i = 0; i < swarm->count; i++) {
        swarm->particles[living] = swarm->particles[i];
        living += swarm->particles[i].birth + (double)(swarm->particles[i].life + now->step) > now->time;
    }
    const uint64_t born = born_by(emitter, now->time);
    swarm->count = living + (size_t)(born - swarm->born);
    pool_run_ranges(now->context->workers, swarm->count, PARTICLES_A_TASK, fly_range,
                    &(flying){now, swarm, living, flight_for(now->step, emitter->drag)});
    swarm->born = born;
    return true;
}

static simulation_needs particle_needs(const simulation_step *first) {
    const particle_settings *emitter = &first->settings->particles;
    // A particle outstays its life by at most a step, and rounding by less than another.
    const double stay = (double)emitter->life * (1 + 1e-6) + 2.0 / STEPS_PER_SECOND;
    const double flowing = stay < (double)emitter->duration ? stay : (double)emitter->duration;
    return (simulation_needs){emitter->count + floor(flowing * (double)emitter->rate) + (emitter->rate > 0),
                              STEPS_PER_SECOND, stay};
}

static void *start_particles(const simulation_step *first, arena *memory, tsr_error *error) {
    const size_t capacity = (size_t)particle_needs(first).points;
    emitter_state *swarm = ARENA_NEW(memory, emitter_state, 1, error);
    if (!swarm) {
        return NULL;
    }
    swarm->particles = ARENA_NEW(memory, particle, capacity, error);
    swarm->born = first->number > 0 ? born_by(&first->settings->particles, first->time) : 0;
    const bool done =
        swarm->particles &&
        (first->settings->kind != SIMULATION_GAS || gas_allocate(memory, capacity, &swarm->gas, error)) &&
        step_particles(first, swarm, error);
    return done ? swarm : NULL;
}

static billboard billboard_of(const simulation_step *now, const particle *one, float age, float before_end) {
    const particle_settings *emitter = &now->settings->particles;
    const float last_flight = min_float(now->step, (float)(now->time - one->birth));
    const float lived = age / one->life;
    const float turn = emitter->spin == 0 ? 0 : 360 * random_share(now, one->number, RANDOM_TURN);
    const float spin = emitter->spin * (2 * random_share(now, one->number, RANDOM_TURN + 1) - 1);
    return (billboard){.place =
                           vec3_lerp(one->place, one->previous, clamp_float(before_end / last_flight, 0, 1)),
                       .width = curve_at(&emitter->size, lived).x * varied(now, one->number, RANDOM_SIZE),
                       .turn = turn + spin * age,
                       .color = curve_at(&emitter->color, lived),
                       .opacity = curve_at(&emitter->opacity, lived).x};
}

static void scatter_particles(const simulation_step *now, const void *state, float share,
                              billboard_cloud *cloud) {
    const emitter_state *swarm = state;
    const float before_end = (1 - share) * now->step;
    for (const particle *one = swarm->particles; one != END_OF(swarm->particles, swarm->count); one++) {
        const float age = (float)(now->time - one->birth) - before_end;
        if (age >= 0 && age < one->life) {
            cloud->items[cloud->count++] = billboard_of(now, one, age, before_end);
        }
    }
}

// Follows the rim and the middle of the spray, while that could still be above where it began.
static box particle_outline(const simulation *settings, const physics_settings *physics) {
    enum { AROUND = 8, RINGS = 3, STOPS = 8 };
    const particle_settings *emitter = &settings->particles;
    const float lift = emitter->buoyancy / (1 + emitter->cooling * emitter->life / 2);
    const vec3 pull = vec3_scale(physics->gravity, emitter->weight - lift);
    const float airborne =
        emitter->weight > 0 ? max_float(2 * emitter->speed / vec3_length(pull), 0.5F) : FLT_MAX;
    const float seconds = min_float(airborne, emitter->life);
    box bounds = {0};
    for (int stop = 1; stop <= STOPS; stop++) {
        const flight path = flight_for((double)(seconds * (float)stop / STOPS), emitter->drag);
        for (int ray = 0; ray < AROUND * RINGS; ray++) {
            const vec3 aim = direction_in_cone(emitter->spread, (float)(ray % RINGS) / (RINGS - 1),
                                               (float)ray / (AROUND * RINGS));
            const vec3 velocity = vec3_scale(affine_direction(aim_of(emitter), aim), emitter->speed);
            const vec3 acceleration =
                vec3_add_scaled(pull, vec3_subtract(physics->wind, velocity), emitter->drag);
            bounds = box_include(
                bounds, vec3_add_scaled(vec3_scale(velocity, path.seconds), acceleration, path.to_place));
        }
    }
    const float rim =
        emitter->radius + curve_at(&emitter->size, 0.5F).x / 2 + emitter->expansion * seconds / 2;
    const vec3 margin = vec3_add(vec3_scale(emitter->region, 0.5F), vec3_splat(rim));
    return (box){vec3_subtract(bounds.low, margin), vec3_add(bounds.high, margin)};
}

const solver particle_solver = {.noun = "emitter",
                                .cure = "",
                                .outline = particle_outline,
                                .needs = particle_needs,
                                .start = start_particles,
                                .step = step_particles,
                                .scatter = scatter_particles};

static simulation_needs gas_needs(const simulation_step *first) {
    const double needed = gas_steps_per_second(&first->settings->particles);
    return (simulation_needs){particle_needs(first).points,
                              needed > STEPS_PER_SECOND ? needed : STEPS_PER_SECOND, 0};
}

static bool step_gas(const simulation_step *now, void *state, tsr_error *error) {
    emitter_state *swarm = state;
    return gas_push_apart(now, &swarm->gas, swarm->particles, swarm->count, error) &&
           step_particles(now, swarm, error);
}

const solver gas_solver = {.noun = "gas",
                           .cure = "lower its 'expansion' or raise its 'reach'",
                           .outline = particle_outline,
                           .needs = gas_needs,
                           .start = start_particles,
                           .step = step_gas,
                           .scatter = scatter_particles};
