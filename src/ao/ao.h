// Ambient occlusion as a frame uses it: prepare, look up from any thread, finish.
#ifndef AO_AO_H
#define AO_AO_H

#include "base/context.h"
#include "scene/scene.h"

typedef struct ao_solver ao_solver;

// Points on one instance, one a lane, in world space.
typedef struct ao_query {
    uint32_t instance; // its index in the scene
    int count;         // the lanes in use, from the first; the others repeat a used one
    int32_t triangle[MAX_LANES];
    float weight[2][MAX_LANES];   // barycentric, of the triangle's second and third corners; inside it
    int32_t back[MAX_LANES];      // 1 where the back of the triangle, as its mesh winds it, is seen
    float position[3][MAX_LANES]; //
    float normal[3][MAX_LANES];   // unit, before normal mapping, on the side that is seen
    float to_eye[3][MAX_LANES];   // unit
    float footprint[MAX_LANES];   // the width of a pixel there, without foreshortening; 0: do not interpolate
    int32_t seed[MAX_LANES];      // differs from pixel to pixel
    float mirror[3][MAX_LANES];   // the direction of the view's reflection
    float roughness[MAX_LANES];
} ao_query;

// Only `open` is always filled in; ao_outputs() tells which others are.
typedef struct ao_answer {
    float open[MAX_LANES];           // the cosine-weighted share of the hemisphere
    float bent_normal[3][MAX_LANES]; // unit: the mean open direction
    float bounce[3][MAX_LANES];      // what a white diffuse surface shows of the light off its occluders
    float reflection[3][MAX_LANES];  // radiance off the occluders around `mirror`, times the share they cover
    float reflection_open[MAX_LANES]; // the share around `mirror` that they leave open
} ao_answer;

enum { AO_OUTPUT_BENT_NORMAL = 1, AO_OUTPUT_BOUNCE = 2, AO_OUTPUT_REFLECTION = 4 };

// The solver for the scene's geometry and AO settings, whose method is not AO_NONE. The context owns it, and
// keeps what it has computed for as long as later scenes have the same geometry and settings.
ao_solver *ao_prepare(tsr_context *context, const tsr_scene *scene, tsr_error *error);

unsigned ao_outputs(const ao_solver *solver);

// Points on one instance whose light is wanted, one a lane, in world space.
typedef struct ao_emitters {
    uint32_t instance;
    int count; // the lanes in use, from the first; the others repeat a used one
    int32_t triangle[MAX_LANES];
    float weight[2][MAX_LANES];
    int32_t back[MAX_LANES];
    float position[3][MAX_LANES];
    float normal[3][MAX_LANES]; // unit, before normal mapping, on the side in question
    float width[MAX_LANES];     // of the patch of surface that the point stands for
    float open[MAX_LANES];      // its ambient occlusion, roughly
} ao_emitters;

// How the renderer lights the surfaces that bounce and reflections show.
typedef struct ao_lighting {
    // The radiance that leaves each point, taken as diffuse: its emission, and its colour under direct light
    // with shadows and under ambient light. A lane's answer must depend on that lane and the scene
    // alone, never on the camera. Called from within ao_look_up, on its worker, with 1 to LANES points.
    void (*radiance)(void *user, int worker, const ao_emitters *points, float radiance[3][MAX_LANES]);
    void *user;
    uint64_t hash; // of all that the radiance depends on besides geometry and materials: lights, environment
} ao_lighting;

// When the outputs include bounce or reflection, this must come between ao_prepare and the first look-up.
bool ao_set_lighting(tsr_context *context, ao_solver *solver, const ao_lighting *lighting, tsr_error *error);

// Computes whatever receivers the points need and are not yet known. A lane's answer depends on that lane and
// the scene alone.
KERNEL_DECLARE(void, ao_look_up, ao_solver *solver, int worker, const ao_query *query, ao_answer *answer);

typedef struct ao_cost {
    double on_demand_ms; // spent computing within ao_look_up since ao_prepare, summed over the workers
    uint64_t bytes;
} ao_cost;

// After a frame's look-ups. Fails if one of them ran out of memory, and stores new results in the cache
// folder.
bool ao_finish(tsr_context *context, ao_solver *solver, ao_cost *cost, tsr_error *error);

// Drops all that the context keeps of AO.
void ao_forget(tsr_context *context);

#endif
