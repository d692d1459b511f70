// Points of equal mass joined by links, some pinned to their object: what cloth and hair are made of.
//
// Follows Macklin and others, "Small Steps in Physics Simulation" (2019): many short steps that each satisfy
// every link once. Tethers are from Kim, Chentanez and Müller, "Long Range Attachments" (2012).
#ifndef ANIM_SIMULATION_CONSTRAINTS_H
#define ANIM_SIMULATION_CONSTRAINTS_H

#include "anim/simulation/solver.h"

// A point is in at most 14 links, and a link has at most 3 points.
enum { MAX_CONSTRAINT_BATCHES = 64 };

#define NO_POINT UINT32_MAX

// Holds two points at a distance, or a third midway between them.
typedef struct constraint {
    uint32_t ends[2], middle; // `middle` may be NO_POINT
    float length;
    float softness; // 0 is rigid
} constraint;

typedef struct constrained_point {
    vec3 previous, velocity;
    vec3 aim;     // where it would be if nothing held it
    vec3 rest;    // in the object's space
    vec3 air;     // the air's velocity there
    vec3 facing;  // the way in which air pushes it; zero: every way
    uint32_t pin; // the one that it cannot leave by more than `tether`; NO_POINT if there is none
    float tether;
} constrained_point;

typedef struct constraint_set {
    size_t count, link_count;
    vec3 *places;
    float *freedom; // 1, or 0 for a pinned point
    constrained_point *points;
    constraint *links;
    size_t batch_starts[MAX_CONSTRAINT_BATCHES + 1]; // the links of a batch share no point
    float drag, radius;
} constraint_set;

// The fewest steps a second that keep a hanging chain of this many links within 1% of its length.
double constraints_steps_per_second(const simulation_step *first, float drag, double links,
                                    double link_length);

// The softness of links of this length, in something that sags by an eighth when `overhang` of it sticks out
// level under the Earth's gravity.
float constraints_bending_softness(const simulation_step *first, double overhang, double link_length);

constraint_set *constraints_create(arena *memory, size_t count, size_t max_links, tsr_error *error);
void constraints_set_point(constraint_set *net, const simulation_step *first, uint32_t point, vec3 rest,
                           bool pinned);

// These take lengths from where the points are now.
void constraints_tether(constraint_set *net, uint32_t point, uint32_t pin);
void constraints_join(constraint_set *net, uint32_t from, uint32_t to, float softness);
void constraints_stiffen(constraint_set *net, uint32_t from, uint32_t middle, uint32_t to, float softness);

// After the last link.
bool constraints_finish(constraint_set *net, tsr_error *error);

// Whether this step looks at the air again, and so at each point's `facing`.
bool constraints_feels_air(const simulation_step *now);

void constraints_step(const simulation_step *now, constraint_set *net);

// Where a point is at `share` of the last step.
static inline vec3 constraints_place(const constraint_set *net, size_t point, float share) {
    return vec3_lerp(net->places[point], net->points[point].previous, 1 - share);
}

#endif
