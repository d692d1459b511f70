// What a scene written in a test has simulated by some time. It all lives in the fixture's memory.
#ifndef SIMULATION_SIMULATED_H
#define SIMULATION_SIMULATED_H

#include "anim/pose.h"
#include "scene/billboard.h"
#include "support/rendering.h"
#include "support/scenes.h"

#define GRAVITY 9.81

// The last emitter's.
static inline billboard_cloud cloud_at(fixture *test, const char *yaml, double time) {
    tsr_scene *scene = fixture_scene(test, yaml);
    const world *posed = scene_pose(test->context, &test->memory, scene, time, &test->error);
    assert_ok(posed, test->error);
    const billboard_cloud cloud = posed->clouds[posed->cloud_count - 1];
    tsr_scene_free(scene);
    return cloud;
}

// The last simulated mesh, with its positions in the world.
static inline const mesh *mesh_at(fixture *test, const char *yaml, double time) {
    tsr_scene *scene = fixture_scene(test, yaml);
    const world *posed = scene_pose(test->context, &test->memory, scene, time, &test->error);
    assert_ok(posed, test->error);
    const instance placed = posed->instances[posed->instance_count - 1];
    tsr_scene_free(scene);
    for (uint32_t i = 0; i < placed.mesh->vertex_count; i++) {
        placed.mesh->positions[i] = affine_point(placed.world_from_object, placed.mesh->positions[i]);
    }
    return placed.mesh;
}

static inline float distance(vec3 a, vec3 b) {
    return vec3_length(vec3_subtract(a, b));
}

#endif
