// What every kind of simulation is given, and what it provides.
//
// A simulation runs in a space of its own: the world's, moved so that its object starts at the origin, where
// floats are finest.
#ifndef ANIM_SIMULATION_SOLVER_H
#define ANIM_SIMULATION_SOLVER_H

#include "anim/simulation/collider.h"
#include "base/context.h"
#include "mesh/mesh.h"
#include "scene/billboard.h"
#include "tessera/scene.h"

// The world around a simulation at the end of one step. Step 0 ends at time 0.
typedef struct simulation_step {
    const tsr_context *context;
    const tsr_scene *scene;
    const struct actor *player; // a ragdoll's
    const simulation *settings;
    const physics_settings *physics;
    uint64_t seed; // differs between the copies of one object
    uint64_t number;
    double time;
    float step;  // in seconds
    vec3 origin; // of the space, in the world
    affine space_from_object, earlier_from_object;
    const collider *colliders;
    size_t collider_count;
} simulation_step;

typedef struct simulation_needs {
    double points;           // the most that it has at once
    double steps_per_second; // the fewest at which it is stable and holds its shape
    double memory;           // seconds after which nothing is left of an earlier state; 0: never
} simulation_needs;

typedef struct solver {
    const char *noun; // in messages: "liquid"
    const char *cure; // what makes it need fewer steps
    // Roughly where it will be, in the object's space, for framing the camera.
    box (*outline)(const simulation *settings, const physics_settings *physics);
    simulation_needs (*needs)(const simulation_step *first);
    // A state in `memory`. It starts at step 0, unless the simulation has a limited memory.
    void *(*start)(const simulation_step *first, arena *memory, tsr_error *error);
    bool (*step)(const simulation_step *now, void *state, tsr_error *error);
    // It has one of these, which show the time at `share` of the last step. A mesh needs no clusters or
    // bounds.
    bool (*draw)(const simulation_step *now, const void *state, float share, arena *memory, mesh *shape,
                 tsr_error *error);
    void (*scatter)(const simulation_step *now, const void *state, float share, billboard_cloud *cloud);
    void (*pose)(const simulation_step *now, void *state, float share, affine *world_from_node);
} solver;

extern const solver particle_solver, gas_solver, liquid_solver, cloth_solver, hair_solver, ragdoll_solver;

// The wind with its eddies, at a place in the simulation's space.
vec3 air_velocity(const simulation_step *now, vec3 place);

// Random number `which` of one particle or strand, in [0, 1).
float random_share(const simulation_step *now, uint64_t item, int which);

// A unit vector within `degrees` of +Y; even shares give evenly spread directions.
vec3 direction_in_cone(float degrees, float outward_share, float around_share);

// Gives a mesh of triangles its indices, positions and normals.
bool allocate_triangles(arena *memory, size_t vertices, size_t triangles, mesh *shape, tsr_error *error);

// Two triangles over corners that run counter-clockwise. Returns where the next ones go.
static inline uint32_t *put_quad(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[6] = {a, b, c, a, c, d};
    for (int i = 0; i < 6; i++) {
        *indices++ = corners[i];
    }
    return indices;
}

#endif
