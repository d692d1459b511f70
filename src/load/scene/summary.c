// What a loaded scene holds, for `tessera info`.
#include "base/hash.h"
#include "base/lookup.h"
#include "scene/animation.h"

static void store_vector(double *components, vec3 vector) {
    for (int axis = 0; axis < 3; axis++) {
        components[axis] = (double)vec3_component(vector, axis);
    }
}

static bool count_once(lookup *seen, const void *thing, size_t *count, tsr_error *error) {
    const uint64_t hash = hash_mix((uintptr_t)thing);
    if (!thing || lookup_find(seen, hash)) {
        return true;
    }
    ++*count;
    return lookup_put(seen, hash, thing, error);
}

static bool count_instance(lookup *seen, const instance *placed, tsr_scene_summary *summary,
                           tsr_error *error) {
    uint64_t *const totals[] = {[MESH_TRIANGLES] = &summary->triangles,
                                [MESH_LINES] = &summary->lines,
                                [MESH_POINTS] = &summary->points};
    *totals[placed->mesh->topology] += placed->mesh->primitive_count;
    bool done = count_once(seen, placed->mesh, &summary->meshes, error) &&
                count_once(seen, placed->material, &summary->materials, error);
    for (int slot = 0; done && slot < MAP_COUNT; slot++) {
        done = count_once(seen, placed->material->maps[slot].texture, &summary->textures, error);
    }
    return done;
}

bool tsr_scene_is_path_traced(const tsr_scene *scene) {
    return scene->settings.image.integrator == INTEGRATOR_PATH;
}

double tsr_scene_fps(const tsr_scene *scene) {
    return (double)scene->fps;
}

double tsr_scene_turntable_seconds(const tsr_scene *scene) {
    return scene->animation && scene->animation->camera ? (double)scene->animation->camera->turntable : 0;
}

bool tsr_scene_summarize(const tsr_scene *scene, tsr_scene_summary *summary, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const bool perspective = scene->camera.projection == PROJECTION_PERSPECTIVE;
    *summary = (tsr_scene_summary){
        .width = scene->settings.image.width,
        .height = scene->settings.image.height,
        .samples = scene->settings.image.samples,
        .fps = (double)scene->fps,
        .seconds = scene->animation ? (double)scene->animation->duration : 0,
        .objects = scene->object_count,
        .instances = scene->instance_count,
        .lights = scene->light_count,
        .model_cameras = scene->model_camera_count,
        .camera_fov = perspective ? (double)scene->camera.fov : 0,
        .camera_height = perspective ? 0 : (double)scene->camera.height,
    };
    if (!box_is_empty(scene->bounds)) {
        store_vector(summary->low, scene->bounds.low);
        store_vector(summary->high, scene->bounds.high);
        const double origin[3] = {scene->origin.x, scene->origin.y, scene->origin.z};
        for (int axis = 0; axis < 3; axis++) {
            summary->low[axis] += origin[axis];
            summary->high[axis] += origin[axis];
        }
    }
    store_vector(summary->camera_position, scene->camera.position);
    store_vector(summary->camera_forward, scene->camera.forward);
    store_vector(summary->camera_up, scene->camera.up);

    lookup seen = {0};
    bool done = true;
    for (size_t i = 0; done && i < scene->instance_count; i++) {
        done = count_instance(&seen, &scene->instances[i], summary, error);
    }
    lookup_free(&seen);
    return done;
}

tsr_object_summary tsr_scene_object(const tsr_scene *scene, size_t index) {
    if (index >= scene->object_count) {
        return (tsr_object_summary){0};
    }
    const scene_object *entry = &scene->objects[index];
    return (tsr_object_summary){.id = (uint32_t)index + 1,
                                .parent_id = entry->parent_id,
                                .name = entry->name,
                                .source = entry->source,
                                .instances = entry->instance_count,
                                .triangles = entry->triangle_count,
                                .clips = entry->rig ? entry->rig->clip_count : 0,
                                .nodes = entry->rig ? entry->rig->bones.node_count : 0,
                                .morph_targets = entry->rig ? entry->rig->weight_count : 0};
}

tsr_clip_summary tsr_scene_clip(const tsr_scene *scene, size_t object, size_t index) {
    if (index >= tsr_scene_object(scene, object).clips) {
        return (tsr_clip_summary){0};
    }
    const rig_clip *clip = &scene->objects[object].rig->clips[index];
    return (tsr_clip_summary){.name = clip->name, .seconds = (double)clip->duration};
}

tsr_node_summary tsr_scene_node(const tsr_scene *scene, size_t object, size_t index) {
    if (index >= tsr_scene_object(scene, object).nodes) {
        return (tsr_node_summary){0};
    }
    const skeleton_node *nodes = scene->objects[object].rig->bones.nodes;
    const uint32_t parent = nodes[index].parent;
    return (tsr_node_summary){.name = nodes[index].name,
                              .parent = parent == NO_NODE ? NULL : nodes[parent].name,
                              .is_joint = nodes[index].is_joint};
}

const char *tsr_scene_morph_target_name(const tsr_scene *scene, size_t object, size_t index) {
    return index < tsr_scene_object(scene, object).morph_targets
               ? scene->objects[object].rig->weight_names[index]
               : NULL;
}

tsr_light_summary tsr_scene_light(const tsr_scene *scene, size_t index) {
    static const char *const types[] = {
        [LIGHT_DIRECTIONAL] = "directional", [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot"};
    if (index >= scene->light_count) {
        return (tsr_light_summary){0};
    }
    const light *source = &scene->lights[index];
    return (tsr_light_summary){.name = source->name,
                               .type = source->panel == PANEL_NONE   ? types[source->type]
                                       : source->panel == PANEL_DISC ? "disc"
                                                                     : "rectangle",
                               .intensity = (double)source->intensity};
}

const char *tsr_scene_model_camera_name(const tsr_scene *scene, size_t index) {
    return index < scene->model_camera_count ? scene->model_cameras[index].name : NULL;
}
