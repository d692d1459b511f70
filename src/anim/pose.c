#include "anim/pose.h"

#include "anim/actor.h"
#include "anim/keyed.h"
#include "anim/motion.h"
#include "anim/properties.h"
#include "anim/simulation/simulate.h"
#include "shade/environment_sources.h"

#include <string.h>

// Further out, squares of coordinates would overflow.
#define MAX_COORDINATE 1e15F

static bool pose_actors(posing *pose) {
    const animation *moves = pose->scene->animation;
    posed_actor *actors = ARENA_NEW(pose->memory, posed_actor, moves->actor_count, pose->error);
    pose->actors = actors;
    for (size_t i = 0; actors && i < moves->actor_count; i++) {
        if (!actor_pose(pose, &moves->actors[i], &actors[i])) {
            return false;
        }
    }
    return actors != NULL;
}

static const material *pose_materials(const posing *pose) {
    const animation *moves = pose->scene->animation;
    material *materials = ARENA_NEW(pose->memory, material, moves->material_count, pose->error);
    for (size_t i = 0; materials && i < moves->material_count; i++) {
        materials[i] = material_at(&moves->materials[i], pose->time);
    }
    return materials;
}

static bool move_instance(const posing *pose, instance *placed) {
    placed->world_from_object = motion_transform(pose->scene, placed->motion, pose->time);
    if (placed->motion.actor) {
        const posed_part *part = &pose->actors[placed->motion.actor - 1].parts[placed->motion.index];
        placed->world_from_object = affine_compose(placed->world_from_object, part->model_from_mesh);
        placed->mesh = part->shape ? part->shape : placed->mesh;
        placed->material = part->material ? part->material : placed->material;
        placed->deforms |= part->shape != NULL;
    }
    // Refining for the view knows only the place where the mesh was first cut.
    placed->displaced = NULL;
    const affine *place = &placed->world_from_object;
    const box bounds = affine_box(*place, placed->mesh->bounds);
    return (vec3_is_finite(vec3_add(vec3_add(place->x, place->y), vec3_add(place->z, place->origin))) &&
            vec3_largest(vec3_max(vec3_abs(bounds.low), vec3_abs(bounds.high))) <= MAX_COORDINATE) ||
           FAIL(pose->error, "%s: object %u at %g s: it reaches past the limit of %g from the origin",
                pose->scene->path, placed->object_id, pose->time, (double)MAX_COORDINATE);
}

static bool pose_instances(const posing *pose) {
    const material *materials = pose_materials(pose);
    for (size_t i = 0; materials && i < pose->scene->instance_count; i++) {
        instance *placed = &pose->instances[i];
        if (placed->material->rig) {
            placed->material = &materials[placed->material->rig - 1];
        }
        if (placed->motion.link && !move_instance(pose, placed)) {
            return false;
        }
    }
    return materials != NULL;
}

// For a light or a camera.
static affine carrier_of(const posing *pose, motion moving) {
    const affine carrier = motion_transform(pose->scene, moving, pose->time);
    return moving.actor
               ? affine_compose(carrier, pose->actors[moving.actor - 1].model_from_node[moving.index])
               : carrier;
}

static bool pose_lights(const posing *pose) {
    const tsr_scene *scene = pose->scene;
    light *lights = arena_copy(pose->memory, scene->lights, scene->light_count, sizeof *lights, pose->error);
    pose->posed->lights = lights;
    for (size_t i = 0; lights && i < scene->light_count; i++) {
        if (lights[i].rig) {
            const motion moving = lights[i].motion;
            light own = light_at(lights[i].rig, pose->time);
            if (moving.actor) {
                own = properties_pose_light(&scene->animation->actors[moving.actor - 1],
                                            &pose->actors[moving.actor - 1], moving.index, own);
            }
            lights[i] = light_moved(carrier_of(pose, moving), own);
        }
        if (!vec3_is_finite(lights[i].position)) {
            return FAIL(pose->error, "%s: light %zu at %g s: its place is not finite", scene->path, i,
                        pose->time);
        }
    }
    tracks_apply(scene->animation->ambient, pose->time, &pose->posed->ambient);
    tracks_apply(scene->animation->environment, pose->time, &pose->posed->environment);
    return lights != NULL;
}

static bool pose_camera(const posing *pose) {
    const camera_rig *rig = pose->scene->animation->camera;
    camera *view = &pose->posed->camera;
    if (rig && !camera_at(rig, pose->time, view)) {
        return FAIL(pose->error, "%s: at %g s the camera's 'position' is the same as its 'target'",
                    pose->scene->path, pose->time);
    }
    if (view->unmoved) {
        const motion moving = view->motion;
        const camera own =
            moving.actor
                ? properties_pose_camera(&pose->scene->animation->actors[moving.actor - 1],
                                         &pose->actors[moving.actor - 1], moving.index, *view->unmoved)
                : *view->unmoved;
        *view = camera_moved(carrier_of(pose, moving), own);
    }
    return (vec3_is_finite(view->position) &&
            (view->projection == PROJECTION_PERSPECTIVE || view->height > 0)) ||
           FAIL(pose->error, "%s: at %g s the camera has no finite place or no height", pose->scene->path,
                pose->time);
}

// Simulations find their instances by index, so this comes after them.
static void drop_hidden(const posing *pose) {
    size_t kept = 0;
    for (size_t i = 0; i < pose->posed->instance_count; i++) {
        const motion moving = pose->instances[i].motion;
        if (!moving.actor || !pose->actors[moving.actor - 1].parts[moving.index].hidden) {
            pose->instances[kept++] = pose->instances[i];
        }
    }
    pose->posed->instance_count = kept;
}

static bool append_added(posing *pose) {
    world *posed = pose->posed;
    if (pose->added.count == 0) {
        return true;
    }
    instance *all = ARENA_NEW(pose->memory, instance, posed->instance_count + pose->added.count, pose->error);
    if (!all) {
        return false;
    }
    memcpy(all, posed->instances, posed->instance_count * sizeof *all);
    posed->instances = pose->instances = all;
    for (size_t i = 0; i < pose->added.count; i++) {
        all[posed->instance_count] = pose->added.items[i];
        all[posed->instance_count++].deforms = true;
    }
    return true;
}

// While no instance moves, the bounds stay as they were loaded.
static void bound_posed(const tsr_scene *scene, world *posed) {
    box all = box_empty();
    box expected = scene->animation ? scene->animation->reach : box_empty();
    for (size_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        const box bounds = affine_box(placed->world_from_object, placed->mesh->bounds);
        all = box_union(all, bounds);
        expected = placed->simulation && !placed->motion.link ? box_union(expected, bounds) : expected;
    }
    if (!box_is_empty(expected)) {
        posed->bounds = all;
    }
}

static bool instances_change(const tsr_scene *scene) {
    bool change = scene->physics != NULL;
    for (size_t i = 0; !change && i < scene->instance_count; i++) {
        change = instance_moves(&scene->instances[i]) || scene->instances[i].material->rig;
    }
    return change;
}

static bool start_posing(posing *pose) {
    const tsr_scene *scene = pose->scene;
    if (!(fabs(pose->time) <= MAX_SCENE_TIME)) {
        return FAIL(pose->error, "%s: a time of %g s is past the limit of %g", scene->path, pose->time,
                    MAX_SCENE_TIME);
    }
    pose->posed = world_at_rest(pose->memory, scene, pose->error);
    pose->instances =
        arena_copy(pose->memory, scene->instances, scene->instance_count, sizeof(instance), pose->error);
    if (!pose->posed || !pose->instances) {
        return false;
    }
    pose->posed->instances = pose->instances;
    pose->posed->moves = instances_change(scene);
    return !scene->animation || (pose_actors(pose) && pose_instances(pose));
}

const instance *scene_pose_instances(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                                     tsr_error *error) {
    posing pose = {.context = context,
                   .memory = memory,
                   .scene = scene,
                   .time = time,
                   .error = error,
                   .without_physics = true};
    return start_posing(&pose) ? pose.instances : NULL;
}

const world *scene_pose(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                        tsr_error *error) {
    if (!scene->animation && !scene->physics) {
        world *still = world_at_rest(memory, scene, error);
        return still && environment_add_sources(still, error) ? still : NULL;
    }
    posing pose = {.context = context, .memory = memory, .scene = scene, .time = time, .error = error};
    const bool done =
        start_posing(&pose) && (!scene->animation || (pose_lights(&pose) && pose_camera(&pose))) &&
        simulations_add(&pose) && append_added(&pose) && environment_add_sources(pose.posed, error);
    ARRAY_FREE(pose.added);
    if (done) {
        bound_posed(scene, pose.posed);
        drop_hidden(&pose);
    }
    return done ? pose.posed : NULL;
}
