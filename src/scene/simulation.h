// What a scene asks to have simulated. Places and directions are in the object's space; the sizes of
// particles and the thickness of cloth and hair are in world units; times are in seconds.
#ifndef SCENE_SIMULATION_H
#define SCENE_SIMULATION_H

#include "base/vector.h"
#include "scene/track.h"

enum {
    SIMULATION_MAX_POINTS = 4 * 1000 * 1000, // particles and points of cloth and hair, in a whole scene
    SIMULATION_MAX_FLUID = 1000 * 1000,      // particles of one liquid or gas
    SIMULATION_MAX_COUNT = 1024,
    SIMULATION_MAX_COLLIDERS = 256,
    SIMULATION_MAX_SECONDS = 3600,
    SIMULATION_MAX_STEPS_PER_SECOND = 24000,
    RAGDOLL_MAX_JOINTS = 512,
    LIFE_CURVE_MAX_VALUES = 16,
};

// Points times steps, for all simulations to reach one frame from the start.
#define SIMULATION_MAX_WORK 2e10

// What all simulations share.
typedef struct physics_settings {
    vec3 gravity, wind;
    float turbulence; // the typical speed of eddies in the air
    float eddy_size;
    int steps_per_second; // 0: what each simulation needs
} physics_settings;

// The solid, fitted to an instance's bounds, that simulations cannot enter.
typedef enum collider_kind {
    COLLIDER_NONE,
    COLLIDER_PLANE,
    COLLIDER_SPHERE,
    COLLIDER_CAPSULE,
    COLLIDER_BOX,
} collider_kind;

// Values at even intervals from a particle's birth to its death. A number is in x.
typedef struct life_curve {
    int count;
    vec3 values[LIFE_CURVE_MAX_VALUES];
} life_curve;

// An emitter of billboards, which fly freely or behave as a gas.
typedef struct particle_settings {
    int count;  // born together at `start`
    float rate; // born each second after that
    float start, duration;
    vec3 region; // the sides of a box in which they are born
    float radius;
    vec3 direction;
    float speed, spread;
    float life;
    float variation; // 0 to 1: how much speed, size and life differ
    float spin;      // degrees a second, at most
    float weight, drag, bounce;
    life_curve size, color, opacity;

    float reach, expansion, buoyancy, cooling; // a gas's
} particle_settings;

typedef struct liquid_settings {
    vec3 size, position; // of the block that it starts as; `position` is the middle of its base
    vec3 velocity;
    vec2 tank; // the distances between walls along X and Z, on a floor at y = 0; zero: none
    float spacing;
    float viscosity;
} liquid_settings;

typedef enum cloth_pin {
    PIN_TOP_LEFT,
    PIN_TOP_RIGHT,
    PIN_BOTTOM_LEFT,
    PIN_BOTTOM_RIGHT,
    PIN_TOP,
    PIN_BOTTOM,
    PIN_LEFT,
    PIN_RIGHT,
} cloth_pin;

// A rectangle in XY that faces +Z.
typedef struct cloth_settings {
    vec2 size;
    int segments;  // along its longer side
    unsigned pins; // bit n: cloth_pin n
    float stiffness, drag, thickness;
} cloth_settings;

// Strands that stand on a ball around the origin, or on a patch of XZ.
typedef struct hair_settings {
    int count, segments;
    float radius, cover; // `cover` is in degrees from +Y
    vec2 patch;          // zero: on the ball
    float length, variation;
    float stiffness, drag, thickness;
} hair_settings;

typedef struct ragdoll_settings {
    float weight; // 0: the clips' pose; 1: the doll's
    track_set tracks;
    float start;
    vec3 velocity; // added at the start, in world space
    float limit;   // degrees, for joints that have no limits of their own
    float damping;
    const uint32_t *pins; // nodes that keep to the clips
    size_t pin_count;
    uint32_t joint_count;
    float size; // the longest side of its skins, in the model's space
} ragdoll_settings;

typedef enum simulation_kind {
    SIMULATION_PARTICLES,
    SIMULATION_GAS,
    SIMULATION_LIQUID,
    SIMULATION_CLOTH,
    SIMULATION_HAIR,
    SIMULATION_RAGDOLL,
} simulation_kind;

typedef struct simulation {
    simulation_kind kind;
    const char *place; // "FILE:LINE:COLUMN: ", to open messages with
    int seed;
    float friction; // against colliders
    union {
        particle_settings particles; // and a gas
        liquid_settings liquid;
        cloth_settings cloth;
        hair_settings hair;
        ragdoll_settings ragdoll;
    };
} simulation;

// One copy of a simulated object.
typedef struct simulated_copy {
    const simulation *settings;
    uint32_t instance; // its stand-in, or a ragdoll's first part
    uint32_t number;   // among the object's copies
} simulated_copy;

struct physics {
    physics_settings settings;
    const simulated_copy *simulated;
    const uint32_t *colliders; // the numbers of instances
    size_t simulated_count, collider_count;
};

#endif
