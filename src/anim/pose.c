#include "anim/pose.h"

#include "anim/posing.h"
#include "anim/simulation/simulate.h"
#include "base/hash.h"

#include <string.h>

// What is added is taken to differ at every moment.
static bool append_added(const posing *pose) {
    tsr_scene *posed = pose->posed;
    if (pose->added.count == 0) {
        return true;
    }
    instance *all = ARENA_NEW(pose->memory, instance, posed->instance_count + pose->added.count, pose->error);
    if (!all) {
        return false;
    }
    memcpy(all, posed->instances, posed->instance_count * sizeof *all);
    posed->instances = all;
    for (size_t i = 0; i < pose->added.count; i++) {
        const instance *placed = &pose->added.items[i];
        all[posed->instance_count++] = *placed;
        posed->bounds = box_union(posed->bounds, affine_box(placed->world_from_object, placed->mesh->bounds));
    }
    posed->pose_hash = hash_bytes(posed->pose_hash, &pose->time, sizeof pose->time);
    return true;
}

const tsr_scene *scene_pose(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                            tsr_error *error) {
    if (!scene->animation && !scene->physics) {
        return scene;
    }
    posing pose = {.context = context, .memory = memory, .scene = scene, .time = time, .error = error};
    pose.posed = arena_copy(memory, scene, 1, sizeof *scene, error);
    const bool done = pose.posed && simulations_add(&pose) && append_added(&pose);
    ARRAY_FREE(pose.added);
    return done ? pose.posed : NULL;
}
