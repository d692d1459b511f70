// Glass and traced reflections in the rasterizer: a tree of rays from each fragment, after Whitted (1980),
// with several rays for a rough lobe. What they hit is shaded as a fragment is, but with traced shadows.
#ifndef INDIRECT_SECONDARY_RAYS_H
#define INDIRECT_SECONDARY_RAYS_H

#include "indirect/scope.h"
#include "shade/medium.h"
#include "trace/hit.h"

typedef struct secondary_ray {
    vec3 origin, direction;
    vec3 weight;         // the share of what it finds that reaches its fragment
    vec3 sky;            // what it finds if it has just been reflected, and hits nothing
    float width, spread; // of its cone, at its origin and for each unit on
    float blur;          // the roughness at which it sees the environment
    float thickness;     // what the solid that it last entered states, in case it never comes out
    medium_stack media;
    int32_t seed;                 // its pixel's
    int16_t sample, sample_count; // among its fragment's first rays
    int16_t lane;                 // its fragment's
    int16_t channel;              // as in medium_eta
    bool just_reflected, ever_reflected;

    bool has_hit;
    surface_hit hit;
    float distance;
    vec3 absorption; // the share of light that was left after that distance
} secondary_ray;

typedef ARRAY(secondary_ray) ray_list;

// A worker's rays: those of one generation, in order of what they hit, and their children.
typedef struct ray_queues {
    _Alignas(ARENA_ALIGNMENT) ray_list parents;
    ray_list children;
    ARRAY(uint64_t) order;
    bool out_of_memory;
} ray_queues;

typedef struct ray_scene {
    shading_scope scope; // but for its worker
    frame_lighting lighting;
    ray_queues *queues; // for each worker
    int worker_count;
} ray_scene;

// Gives NULL if the world has no glass and the settings trace no reflections. `direct` is how fragments are
// shaded.
bool ray_scene_prepare(tsr_context *context, const shading_scope *direct, const ray_scene **scene,
                       tsr_error *error);

// After the frame. Fails if a worker ran out of memory.
bool ray_scene_finish(const ray_scene *scene, tsr_error *error);

#endif
