// Rigid bodies that are moved straight to where constraints want them, after Müller and others, "Detailed
// Rigid Body Simulation with Extended Position Based Dynamics" (2020). A body resists turning equally about
// all axes.
#ifndef ANIM_SIMULATION_BODY_H
#define ANIM_SIMULATION_BODY_H

#include "anim/simulation/solver.h"
#include "base/quaternion.h"

enum { BODY_MAX_BALLS = 12 };

typedef struct body_pose {
    vec3 center;
    quaternion turn;
} body_pose;

typedef struct body {
    body_pose now, previous;
    vec3 aim; // where its centre would be if nothing held it
    vec3 velocity, spin;
    float per_mass, per_inertia; // both 0 for one that nothing can move
    collider shape;              // a rounded box, as of body_place_shape
    float reach;                 // from its centre to its furthest point
    vec3 balls[BODY_MAX_BALLS];  // of the shape's radius; they fill it, and are what touches other solids
    int ball_count;
} body;

static inline vec3 pose_point(body_pose pose, vec3 local) {
    return vec3_add(pose.center, quaternion_rotate(pose.turn, local));
}

static inline vec3 pose_local_point(body_pose pose, vec3 point) {
    return quaternion_rotate(quaternion_inverse(pose.turn), vec3_subtract(point, pose.center));
}

// Along its axis and as long as its angle, the short way round; and back.
vec3 rotation_vector(quaternion turn);
quaternion rotation_from_vector(vec3 radians);

// Fills a box as roundly as it can, with a density of 1 over `unit` cubed.
void body_give_shape(body *part, vec3 half_size, float unit);

void body_fly(body *part, vec3 gravity, float step);
void body_place_shape(body *part);

// Moves the point `at` of `first` by `change` relative to the same point of `second`, which may be NULL.
void bodies_push(body *first, body *second, vec3 at, vec3 change);

// Likewise turns it, by a rotation vector.
void bodies_twist(body *first, body *second, vec3 change);

// Keeps its balls out of a solid, which is the shape of `other` if that is not NULL. One that starts inside
// leaves by `escape` a step.
void body_collide(body *part, body *other, const collider *solid, float friction, float escape);

bool body_touches(const body *part, const body *other);

// Takes its velocity and spin from the step that has ended.
void body_settle(body *part, float step);

#endif
