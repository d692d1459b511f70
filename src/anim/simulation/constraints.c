#include "anim/simulation/constraints.h"

enum { POINTS_A_TASK = 2048, LINKS_A_TASK = 4096, STEPS_PER_BREATH = 4, MIN_STEPS_PER_SECOND = 240 };

#define EARTH_GRAVITY 9.81
#define MAX_STRETCH 0.01
#define ESCAPE_SPEED 1.0F

// The share of the drag that acts along a surface.
#define SKIN_DRAG 0.1F

typedef struct stepping {
    const simulation_step *now;
    const constraint_set *net;
    const constraint *batch;
} stepping;

// In one step the top link must make up for the fall of all that hang from it.
double constraints_steps_per_second(const simulation_step *first, float drag, double links,
                                    double link_length) {
    const physics_settings *physics = first->physics;
    const float air = vec3_length(physics->wind) + physics->turbulence;
    const double load =
        (double)vec3_length(physics->gravity) + (double)(SKIN_DRAG * drag * air) * (double)(1 + air);
    const double needed = sqrt(load * links / (MAX_STRETCH * link_length));
    return needed > MIN_STEPS_PER_SECOND ? needed : MIN_STEPS_PER_SECOND;
}

// A beam of rigidity B for its mass sags by g L^4 / 8B, and a middle point that is off by d bends it by 2d /
// l^2.
float constraints_bending_softness(const simulation_step *first, double overhang, double link_length) {
    const double rigidity = EARTH_GRAVITY * overhang * overhang * overhang;
    const double time = (double)first->step / (link_length * link_length);
    return (float)(1 / (4 * rigidity * time * time + 1e-30));
}

constraint_set *constraints_create(arena *memory, size_t count, size_t max_links, tsr_error *error) {
    const constraint_set net = {.count = count,
                                .places = ARENA_NEW(memory, vec3, count, error),
                                .freedom = ARENA_NEW(memory, float, count, error),
                                .points = ARENA_NEW(memory, constrained_point, count, error),
                                .links = ARENA_NEW(memory, constraint, max_links, error)};
    return net.places && net.freedom && net.points && net.links
               ? arena_copy(memory, &net, 1, sizeof net, error)
               : NULL;
}

void constraints_set_point(constraint_set *net, const simulation_step *first, uint32_t point, vec3 rest,
                           bool pinned) {
    net->places[point] = affine_point(first->space_from_object, rest);
    net->freedom[point] = pinned ? 0 : 1;
    net->points[point] = (constrained_point){.previous = net->places[point], .rest = rest, .pin = NO_POINT};
}

static float distance_between(const constraint_set *net, uint32_t from, uint32_t to) {
    return vec3_length(vec3_subtract(net->places[from], net->places[to]));
}

// Keeps the nearest.
void constraints_tether(constraint_set *net, uint32_t point, uint32_t pin) {
    constrained_point *own = &net->points[point];
    const float distance = distance_between(net, point, pin);
    if (own->pin == NO_POINT || distance < own->tether) {
        own->pin = pin;
        own->tether = distance;
    }
}

void constraints_join(constraint_set *net, uint32_t from, uint32_t to, float softness) {
    if (net->freedom[from] + net->freedom[to] > 0) {
        net->links[net->link_count++] =
            (constraint){{from, to}, NO_POINT, distance_between(net, from, to), softness};
    }
}

void constraints_stiffen(constraint_set *net, uint32_t from, uint32_t middle, uint32_t to, float softness) {
    if (net->freedom[from] + net->freedom[middle] + net->freedom[to] > 0) {
        net->links[net->link_count++] = (constraint){{from, to}, middle, 0, softness};
    }
}

// Each link goes in the first batch that has none of its points. Batches run from the last to the first, so
// that the links that were made first have the last word.
bool constraints_finish(constraint_set *net, tsr_error *error) {
    arena scratch = {0};
    uint64_t *batches_at = ARENA_NEW(&scratch, uint64_t, net->count, error);
    uint8_t *chosen = ARENA_NEW(&scratch, uint8_t, net->link_count, error);
    const constraint *links = arena_copy(&scratch, net->links, net->link_count, sizeof *links, error);
    const bool done = batches_at && chosen && links;
    for (size_t i = 0; done && i < net->link_count; i++) {
        const uint32_t *ends = links[i].ends;
        const uint32_t third = links[i].middle == NO_POINT ? ends[0] : links[i].middle;
        chosen[i] =
            (uint8_t)__builtin_ctzll(~(batches_at[ends[0]] | batches_at[ends[1]] | batches_at[third]));
        batches_at[ends[0]] |= 1ULL << chosen[i];
        batches_at[ends[1]] |= 1ULL << chosen[i];
        batches_at[third] |= 1ULL << chosen[i];
        net->batch_starts[chosen[i]]++;
    }
    for (int batch = 1; batch <= MAX_CONSTRAINT_BATCHES; batch++) {
        net->batch_starts[batch] += net->batch_starts[batch - 1];
    }
    for (size_t i = net->link_count; done && i-- > 0;) {
        net->links[--net->batch_starts[chosen[i]]] = links[i];
    }
    arena_free(&scratch);
    return done;
}

bool constraints_feels_air(const simulation_step *now) {
    return now->number % STEPS_PER_BREATH == 1;
}

// Drag grows with the square of the speed. It is taken implicitly, so it never overshoots the wind.
static vec3 accelerated(const simulation_step *now, const constrained_point *point, float drag) {
    const vec3 breeze = vec3_subtract(point->air, point->velocity);
    const float strength = drag * now->step * (1 + sqrtf(vec3_dot(breeze, breeze)));
    const float share = strength / (1 + strength);
    const vec3 fallen = vec3_add_scaled(point->velocity, now->physics->gravity, now->step);
    const vec3 relative = vec3_subtract(point->air, fallen);
    if (vec3_dot(point->facing, point->facing) == 0) {
        return vec3_add_scaled(fallen, relative, share);
    }
    return vec3_add_scaled(vec3_add_scaled(fallen, relative, SKIN_DRAG * share), point->facing,
                           (1 - SKIN_DRAG) * share * vec3_dot(relative, point->facing));
}

static void move_freely(void *job, size_t first, size_t end) {
    const stepping *work = job;
    const simulation_step *now = work->now;
    const constraint_set *net = work->net;
    for (size_t i = first; i < end; i++) {
        constrained_point *point = &net->points[i];
        point->previous = net->places[i];
        if (net->freedom[i] == 0) {
            net->places[i] = affine_point(now->space_from_object, point->rest);
            continue;
        }
        if (constraints_feels_air(now)) {
            point->air = air_velocity(now, net->places[i]);
        }
        point->velocity = accelerated(now, point, net->drag);
        net->places[i] = point->aim = vec3_add_scaled(net->places[i], point->velocity, now->step);
    }
}

static void satisfy_links(void *job, size_t first, size_t end) {
    const stepping *work = job;
    vec3 *places = work->net->places;
    const float *freedom = work->net->freedom;
    for (const constraint *link = work->batch + first; link < work->batch + end; link++) {
        const uint32_t a = link->ends[0];
        const uint32_t b = link->ends[1];
        if (link->middle == NO_POINT) {
            const vec3 apart = vec3_subtract(places[b], places[a]);
            const float length = sqrtf(vec3_dot(apart, apart));
            const float excess =
                (length - link->length) / (length * (freedom[a] + freedom[b] + link->softness) + 1e-20F);
            places[a] = vec3_add_scaled(places[a], apart, excess * freedom[a]);
            places[b] = vec3_add_scaled(places[b], apart, -excess * freedom[b]);
        } else {
            const uint32_t middle = link->middle;
            const vec3 off = vec3_subtract(places[middle], vec3_lerp(places[a], places[b], 0.5F));
            const float share = 1 / (freedom[middle] + (freedom[a] + freedom[b]) / 4 + link->softness);
            places[middle] = vec3_add_scaled(places[middle], off, -share * freedom[middle]);
            places[a] = vec3_add_scaled(places[a], off, share * freedom[a] / 2);
            places[b] = vec3_add_scaled(places[b], off, share * freedom[b] / 2);
        }
    }
}

// Velocity takes what held the point back, not the difference of two rounded places, so slow motion survives.
static void settle(void *job, size_t first, size_t end) {
    const stepping *work = job;
    const simulation_step *now = work->now;
    const constraint_set *net = work->net;
    for (size_t i = first; i < end; i++) {
        constrained_point *point = &net->points[i];
        if (net->freedom[i] == 0) {
            continue;
        }
        vec3 place = net->places[i];
        if (point->pin != NO_POINT) {
            const vec3 away = vec3_subtract(place, net->places[point->pin]);
            const float square = vec3_dot(away, away);
            if (square > point->tether * point->tether) {
                place = vec3_add_scaled(place, away, point->tether / sqrtf(square) - 1);
            }
        }
        net->places[i] = colliders_push_out(now->colliders, now->collider_count, place, point->previous,
                                            net->radius, now->settings->friction, ESCAPE_SPEED * now->step);
        point->velocity =
            vec3_add_scaled(point->velocity, vec3_subtract(net->places[i], point->aim), 1 / now->step);
    }
}

void constraints_step(const simulation_step *now, constraint_set *net) {
    pool *workers = now->context->workers;
    stepping work = {now, net, NULL};
    pool_run_ranges(workers, net->count, POINTS_A_TASK, move_freely, &work);
    for (int batch = MAX_CONSTRAINT_BATCHES; batch-- > 0;) {
        const size_t count = net->batch_starts[batch + 1] - net->batch_starts[batch];
        if (count > 0) {
            work.batch = net->links + net->batch_starts[batch];
            pool_run_ranges(workers, count, LINKS_A_TASK, satisfy_links, &work);
        }
    }
    pool_run_ranges(workers, net->count, POINTS_A_TASK, settle, &work);
}
