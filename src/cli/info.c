// `tessera info`: what a scene or a model holds, for people or as JSON.
#include "cli/json.h"
#include "cli/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_vector(const char *before, const double *vector) {
    // Adding zero turns -0 into 0.
    printf("%s[%g, %g, %g]", before, vector[0] + 0.0, vector[1] + 0.0, vector[2] + 0.0);
}

static void print_totals(const tsr_scene_summary *totals) {
    printf("image      %dx%d, samples %d\n", totals->width, totals->height, totals->samples);
    printf("geometry   triangles %" PRIu64 ", lines %" PRIu64 ", points %" PRIu64 "\n", totals->triangles,
           totals->lines, totals->points);
    printf("contents   instances %zu, meshes %zu, materials %zu, textures %zu\n", totals->instances,
           totals->meshes, totals->materials, totals->textures);
    if (totals->seconds > 0) {
        printf("animation  %g s, at %g frames a second\n", totals->seconds, totals->fps);
    }
    print_vector("bounds     ", totals->low);
    print_vector(" to ", totals->high);
    print_vector("\ncamera     at ", totals->camera_position);
    print_vector(", looking along ", totals->camera_forward);
    if (totals->camera_fov > 0) {
        printf(", fov %g\n", totals->camera_fov);
    } else {
        printf(", orthographic, height %g\n", totals->camera_height);
    }
}

static int depth_of(const tsr_scene *scene, tsr_object_summary object) {
    return object.parent_id ? 1 + depth_of(scene, tsr_scene_object(scene, object.parent_id - 1)) : 0;
}

static void print_rig(const tsr_scene *scene, size_t index) {
    const tsr_object_summary object = tsr_scene_object(scene, index);
    size_t joints = 0;
    for (size_t i = 0; i < object.nodes; i++) {
        joints += tsr_scene_node(scene, index, i).is_joint;
    }
    if (object.clips + joints + object.morph_targets > 0) {
        printf("\nobject %" PRIu32 ": %s\n", object.id, object.source);
    }
    for (size_t i = 0; i < object.clips; i++) {
        const tsr_clip_summary clip = tsr_scene_clip(scene, index, i);
        printf("  clip   %s, %g s\n", clip.name, clip.seconds);
    }
    for (size_t i = 0; i < object.nodes; i++) {
        const tsr_node_summary node = tsr_scene_node(scene, index, i);
        if (node.is_joint) {
            printf("  joint  %s%s%s\n", node.name, node.parent ? ", under " : "",
                   node.parent ? node.parent : "");
        }
    }
    for (size_t i = 0; i < object.morph_targets; i++) {
        printf("  morph  %s\n", tsr_scene_morph_target_name(scene, index, i));
    }
}

static void print_topology(const tsr_object_summary object, const tsr_topology *counts) {
    if (counts->edges > 0) {
        printf("%6" PRIu32 " %12" PRIu64 " %10" PRIu64 " %13" PRIu64 " %13" PRIu64 "%s\n", object.id,
               counts->edges, counts->open_edges, counts->non_manifold_edges, counts->inconsistent_edges,
               counts->inside_out ? "  inside out" : "");
    }
}

static void print_lists(const tsr_scene *scene, const tsr_scene_summary *totals,
                        const tsr_topology *topologies) {
    printf("\n%6s %12s %10s  %s\n", "id", "triangles", "instances", "object");
    for (size_t i = 0; i < totals->objects; i++) {
        const tsr_object_summary object = tsr_scene_object(scene, i);
        printf("%6" PRIu32 " %12" PRIu64 " %10zu  %*s%s%s%s\n", object.id, object.triangles, object.instances,
               2 * depth_of(scene, object), "", object.name ? object.name : "", object.name ? ": " : "",
               object.source);
    }
    if (totals->triangles > 0) {
        printf("\n%6s %12s %10s %13s %13s\n", "id", "edges", "open", "non-manifold", "inconsistent");
    }
    for (size_t i = 0; i < totals->objects; i++) {
        print_topology(tsr_scene_object(scene, i), &topologies[i]);
    }
    if (totals->lights > 0) {
        printf("\n%6s %12s %10s  %s\n", "light", "type", "intensity", "name");
    }
    for (size_t i = 0; i < totals->lights; i++) {
        const tsr_light_summary light = tsr_scene_light(scene, i);
        printf("%6zu %12s %10g  %s\n", i, light.type, light.intensity, light.name ? light.name : "-");
    }
    if (totals->model_cameras > 0) {
        puts("\ncameras for camera.from_model");
    }
    for (size_t i = 0; i < totals->model_cameras; i++) {
        const char *name = tsr_scene_model_camera_name(scene, i);
        printf("%6zu  %s\n", i, name ? name : "-");
    }
    for (size_t i = 0; i < totals->objects; i++) {
        print_rig(scene, i);
    }
}

static json_t *vector_json(const double *vector) {
    return json_pack("[fff]", vector[0], vector[1], vector[2]);
}

static json_t *clip_json(const tsr_scene *scene, size_t object, size_t index) {
    const tsr_clip_summary clip = tsr_scene_clip(scene, object, index);
    return json_pack("{so sf}", "name", json_from_text(clip.name), "seconds", clip.seconds);
}

static json_t *node_json(const tsr_scene *scene, size_t object, size_t index) {
    const tsr_node_summary node = tsr_scene_node(scene, object, index);
    return json_pack("{so so sb}", "name", json_from_text(node.name), "parent", json_from_text(node.parent),
                     "joint", node.is_joint);
}

static json_t *morph_target_json(const tsr_scene *scene, size_t object, size_t index) {
    return json_from_text(tsr_scene_morph_target_name(scene, object, index));
}

static json_t *rig_list_json(const tsr_scene *scene, size_t object, size_t count,
                             json_t *(*item)(const tsr_scene *, size_t, size_t)) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(list, item(scene, object, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *object_json(const tsr_scene *scene, size_t index) {
    const tsr_object_summary object = tsr_scene_object(scene, index);
    return json_pack("{sI so so sI sI sI so so so}", "id", (json_int_t)object.id, "name",
                     json_from_text(object.name), "source", json_from_text(object.source), "parent",
                     (json_int_t)object.parent_id, "instances", (json_int_t)object.instances, "triangles",
                     (json_int_t)object.triangles, "clips",
                     rig_list_json(scene, index, object.clips, clip_json), "nodes",
                     rig_list_json(scene, index, object.nodes, node_json), "morph_targets",
                     rig_list_json(scene, index, object.morph_targets, morph_target_json));
}

static json_t *light_json(const tsr_scene *scene, size_t index) {
    const tsr_light_summary light = tsr_scene_light(scene, index);
    return json_pack("{so ss sf}", "name", json_from_text(light.name), "type", light.type, "intensity",
                     light.intensity);
}

static json_t *model_camera_json(const tsr_scene *scene, size_t index) {
    return json_pack("{so}", "name", json_from_text(tsr_scene_model_camera_name(scene, index)));
}

static json_t *list_json(const tsr_scene *scene, size_t count, json_t *(*item)(const tsr_scene *, size_t)) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(list, item(scene, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *camera_json(const tsr_scene_summary *totals, const tsr_camera *used) {
    json_t *camera = json_from_camera(used);
    json_t *aim = json_pack("{so so so sf}", "position", vector_json(totals->camera_position), "forward",
                            vector_json(totals->camera_forward), "up", vector_json(totals->camera_up),
                            used->orthographic ? "height" : "fov",
                            used->orthographic ? totals->camera_height : totals->camera_fov);
    if (json_object_update_new(aim, camera) != 0) {
        json_decref(aim);
        return NULL;
    }
    return aim;
}

static json_t *scene_json(const char *path, const tsr_scene *scene, const tsr_scene_summary *totals,
                          const tsr_camera *used) {
    // clang-format off
    return json_pack("{so s{si si si sf} sf sI sI sI sI sI sI sI s{so so} so so so so}",
                     "file", json_from_text(path),
                     "image", "width", totals->width, "height", totals->height, "samples", totals->samples,
                              "fps", totals->fps,
                     "seconds", totals->seconds,
                     "triangles", (json_int_t)totals->triangles,
                     "lines", (json_int_t)totals->lines,
                     "points", (json_int_t)totals->points,
                     "instances", (json_int_t)totals->instances,
                     "meshes", (json_int_t)totals->meshes,
                     "materials", (json_int_t)totals->materials,
                     "textures", (json_int_t)totals->textures,
                     "bounds", "min", vector_json(totals->low), "max", vector_json(totals->high),
                     "camera", camera_json(totals, used),
                     "objects", list_json(scene, totals->objects, object_json),
                     "lights", list_json(scene, totals->lights, light_json),
                     "model_cameras", list_json(scene, totals->model_cameras, model_camera_json));
    // clang-format on
}

// Takes `document`, as json_write does.
static json_t *with_topologies(json_t *document, const tsr_topology *topologies) {
    const json_t *objects = json_object_get(document, "objects");
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const tsr_topology *counts = &topologies[i];
        json_t *fields = json_pack("{sI sI sI sI sb}", "edges", (json_int_t)counts->edges, "open_edges",
                                   (json_int_t)counts->open_edges, "non_manifold_edges",
                                   (json_int_t)counts->non_manifold_edges, "inconsistent_edges",
                                   (json_int_t)counts->inconsistent_edges, "inside_out", counts->inside_out);
        if (json_object_update_new(json_array_get(objects, i), fields) != 0) {
            json_decref(document);
            return NULL;
        }
    }
    return document;
}

static tsr_topology *count_topologies(const invocation *call, const tsr_scene *scene, size_t count,
                                      tsr_error *error) {
    tsr_topology *topologies = calloc(count + 1, sizeof *topologies);
    if (!topologies) {
        command_fail(error, "out of memory");
    }
    for (size_t i = 0; topologies && i < count; i++) {
        if (!tsr_scene_topology(call->context, scene, i, &topologies[i], error)) {
            free(topologies);
            return NULL;
        }
    }
    return topologies;
}

// The summary has the camera as it was loaded.
static bool move_camera(const invocation *call, const tsr_scene *scene, tsr_scene_summary *totals,
                        tsr_camera *used, tsr_error *error) {
    double time = 0;
    if (!option_number(call, "--time", 0, MAX_SECONDS, &time, error) ||
        !tsr_scene_camera(call->context, scene, time, used, error)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        totals->camera_up[axis] = used->pose[axis][1];
        totals->camera_forward[axis] = 0 - used->pose[axis][2];
        totals->camera_position[axis] = used->pose[axis][3];
    }
    if (time > 0) {
        totals->camera_fov = used->orthographic ? 0 : atan2(used->height / 2.0, used->fy) * 360 / M_PI;
        totals->camera_height = used->orthographic ? used->height / used->fy : 0;
    }
    return true;
}

static exit_status run(const invocation *call, tsr_error *error) {
    tsr_scene *scene = command_load_scene(call, error);
    tsr_scene_summary totals;
    tsr_camera used;
    const char *json_path = option_value(call, "--json");
    tsr_topology *topologies =
        scene && tsr_scene_summarize(scene, &totals, error) && move_camera(call, scene, &totals, &used, error)
            ? count_topologies(call, scene, totals.objects, error)
            : NULL;
    const bool done =
        topologies &&
        (!json_path ||
         json_write(with_topologies(scene_json(call->operands[0], scene, &totals, &used), topologies),
                    json_path, error));
    if (done && !(json_path && (call->quiet || strcmp(json_path, "-") == 0))) {
        print_totals(&totals);
        print_lists(scene, &totals, topologies);
    }
    free(topologies);
    tsr_scene_free(scene);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--json", "FILE", "write the same as JSON; - is standard output", NULL},
    {"--time", "SECONDS", "give the camera of this moment", NULL},
};

const command info_command = {
    .name = "info",
    .operands = "INPUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Check a scene file or a model, and list what it holds.",
    .examples = "  tessera info model.glb\n"
                "  tessera info room.scene.yaml --strict --json -\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
