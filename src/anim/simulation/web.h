// Points of equal mass joined by links, some pinned to their object: what cloth and hair are made of.
//
// Follows Macklin and others, "Small Steps in Physics Simulation" (2019): many short steps that each satisfy
// every link once. Tethers are from Kim, Chentanez and Müller, "Long Range Attachments" (2012).
#ifndef ANIM_SIMULATION_WEB_H
#define ANIM_SIMULATION_WEB_H

#include "anim/simulation/solver.h"

// A point is in at most 14 links, and a link has at most 3 points.
enum { WEB_MAX_BATCHES = 64 };

#define NO_POINT UINT32_MAX

// Holds two points at a distance, or a third midway between them.
typedef struct web_link {
    uint32_t ends[2], middle; // `middle` may be NO_POINT
    float length;
    float softness; // 0 is rigid
} web_link;

typedef struct web_point {
    vec3 previous, velocity;
    vec3 aim;     // where it would be if nothing held it
    vec3 rest;    // in the object's space
    vec3 air;     // the air's velocity there
    vec3 facing;  // the way in which air pushes it; zero: every way
    uint32_t pin; // the one that it cannot leave by more than `tether`; NO_POINT if there is none
    float tether;
} web_point;

typedef struct web {
    size_t count, link_count;
    vec3 *places;
    float *freedom; // 1, or 0 for a pinned point
    web_point *points;
    web_link *links;
    size_t batch_starts[WEB_MAX_BATCHES + 1]; // the links of a batch share no point
    float drag, radius;
} web;

// The fewest steps a second that keep a hanging chain of this many links within 1% of its length.
double web_steps_per_second(const moment *first, float drag, double links, double link_length);

// The softness of links of this length, in something that sags by an eighth when `overhang` of it sticks out
// level under the Earth's gravity.
float web_bending_softness(const moment *first, double overhang, double link_length);

web *web_create(arena *memory, size_t count, size_t max_links, tsr_error *error);
void web_set_point(web *net, const moment *first, uint32_t point, vec3 rest, bool pinned);

// These take lengths from where the points are now.
void web_tether(web *net, uint32_t point, uint32_t pin);
void web_join(web *net, uint32_t from, uint32_t to, float softness);
void web_stiffen(web *net, uint32_t from, uint32_t middle, uint32_t to, float softness);

// After the last link.
bool web_finish(web *net, tsr_error *error);

// Whether this step looks at the air again, and so at each point's `facing`.
bool web_feels_air(const moment *now);

void web_step(const moment *now, web *net);

// Where a point is at `share` of the last step.
static inline vec3 web_place(const web *net, size_t point, float share) {
    return vec3_lerp(net->places[point], net->points[point].previous, 1 - share);
}

#endif
