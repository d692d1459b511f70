// Loading a scene, from start to end.
#include "base/memory_files.h"
#include "base/platform/locale.h"
#include "base/reserved.h"
#include "load/caller_mesh.h"
#include "load/scene/camera_section.h"
#include "load/scene/detail.h"
#include "load/scene/extent.h"
#include "load/scene/files.h"
#include "load/scene/keyframes.h"
#include "load/scene/lights.h"
#include "load/scene/materials.h"
#include "load/scene/moving.h"
#include "load/scene/objects.h"
#include "load/scene/override.h"
#include "load/scene/placing.h"
#include "load/scene/settings.h"
#include "load/scene/simulations.h"

static bool read_sections(loader *load, scene_sections *sections) {
    const tsr_load_options *options = load->options;
    const char *path = load->scene->path;
    const node name = {.kind = NODE_SCALAR, .origin = path, .text = path};
    const node *tree = options->text         ? files_open_text(load, path, options->text)
                       : is_scene_file(path) ? files_open(load, &name)
                                             : files_wrap_model(load, &name);
    if (!tree) {
        return false;
    }
    node root = *tree;
    for (size_t i = 0; i < options->override_count; i++) {
        if (!override_apply(&load->store, &root, options->overrides[i], load->error)) {
            return false;
        }
    }
    if (!files_read_sections(&root, sections, load->error)) {
        return false;
    }
    return sections->include == NULL || sections->include->line > 0 ||
           FAIL_AT(sections->include, load->error, "'include' cannot be set from outside the file");
}

// These come before the models, so that a slip in them is reported at once.
static bool read_settings(loader *load, const scene_sections *sections) {
    return image_section_read(load, sections->image) &&
           keys_read(&ambient_keys, sections->ambient, &load->scene->ambient, load->error) &&
           keyframes_read(load, &ambient_keys, sections->ambient, 0, &load->moves.ambient) &&
           keys_read(&ao_keys, sections->ao, &load->scene->settings.ao, load->error) &&
           keys_read(&path_keys, sections->path, &load->scene->settings.path, load->error) &&
           physics_section_read(load, sections->physics) && test_section_read(load, sections->test) &&
           environment_section_read(load, sections->environment) &&
           (!load->scene->photo || !load->scene->environment.background ||
            FAIL_AT(node_find(sections->image, "background_image"), load->error,
                    "'background_image' contradicts 'environment.background'; give only one"));
}

static bool check_triangles(const loader *load, const node *objects) {
    uint64_t triangles = 0;
    for (size_t i = 0; i < load->instances.count; i++) {
        triangles += load->instances.items[i].mesh->primitive_count;
    }
    return placing_check_triangles(load, (double)triangles, objects);
}

// The subject is found first, so that neither the ground nor the mode of relief moves the camera.
static bool set_stage(loader *load, const scene_sections *sections) {
    subject seen;
    if (!moving_publish(load) || !framing_find_subject(load, &seen) || !detail_displace(load) ||
        !ground_section_read(load, sections->ground)) {
        return false;
    }
    load->scene->bounds = extent_box(load->instances.items, load->instances.count);
    return camera_section_read(load, sections->camera, &seen) &&
           (sections->lights || lights_add_default(load, sections, &seen));
}

static bool keep_arrays(const loader *load) {
    tsr_scene *scene = load->scene;
    for (size_t i = 0; i < load->instances.count; i++) {
        const instance *placed = &load->instances.items[i];
        scene_object *owner = &load->objects.items[placed->object_id - 1];
        owner->first_instance = owner->instance_count++ == 0 ? (uint32_t)i : owner->first_instance;
        owner->triangle_count += mesh_triangle_count(placed->mesh);
    }
    scene->instances = LOADER_KEEP(load, load->instances);
    scene->instance_count = load->instances.count;
    scene->lights = LOADER_KEEP(load, load->lights);
    scene->light_count = load->lights.count;
    scene->objects = LOADER_KEEP(load, load->objects);
    scene->object_count = load->objects.count;
    scene->model_cameras = LOADER_KEEP(load, load->model_cameras);
    scene->model_camera_count = load->model_cameras.count;
    return scene->instances && scene->lights && scene->objects && scene->model_cameras;
}

static void loader_free(loader *load) {
    arena_free(&load->store.memory);
    lookup_free(&load->shared);
    lookup_free(&load->caller_meshes);
    ARRAY_FREE(load->instances);
    ARRAY_FREE(load->lights);
    ARRAY_FREE(load->model_lights);
    ARRAY_FREE(load->model_cameras);
    ARRAY_FREE(load->objects);
    ARRAY_FREE(load->object_places);
    ARRAY_FREE(load->maps);
    ARRAY_FREE(load->moves.links);
    ARRAY_FREE(load->moves.actors);
    ARRAY_FREE(load->moves.materials);
}

static bool fill_scene(void *argument) {
    loader *load = argument;
    scene_sections sections;
    load->scene->context = load->context;
    load->scene->serial = ++load->context->scenes_loaded;
    return context_may_continue(load->context, load->error) &&
           caller_meshes_index(load->options, &load->caller_meshes, load->error) &&
           read_sections(load, &sections) && read_settings(load, &sections) &&
           objects_read(load, &sections) && check_triangles(load, sections.objects) &&
           materials_load_maps(load) && set_stage(load, &sections) && moving_publish(load) &&
           keep_arrays(load) && simulations_finish(load);
}

tsr_load_options tsr_default_load_options(void) {
    return (tsr_load_options){0};
}

tsr_scene *tsr_scene_load(tsr_context *context, const char *path, const char *const *overrides,
                          size_t override_count, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    tsr_load_options options = tsr_default_load_options();
    options.overrides = overrides;
    options.override_count = override_count;
    return tsr_scene_load_with(context, path, &options, error);
}

tsr_scene *tsr_scene_load_with(tsr_context *context, const char *path, const tsr_load_options *options,
                               tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_load_options defaults = tsr_default_load_options();
    options = options ? options : &defaults;
    memory_files files = {0};
    context->files = &files;
    loader load = {
        .context = context, .options = options, .scene = calloc(1, sizeof(tsr_scene)), .error = error};
    const bool done = RESERVED_CHECK(tsr_load_options, options, error) &&
                      memory_files_open(&files, options->files, options->file_count, path, error) &&
                      (load.scene || FAIL(error, "out of memory")) &&
                      (load.scene->path = arena_format(&load.scene->memory, error, "%s", path)) != NULL &&
                      locale_run_plain(fill_scene, &load, error);
    loader_free(&load);
    memory_files_close(&files);
    context->files = NULL;
    if (!done) {
        tsr_scene_free(load.scene);
    }
    cache_end_call(&context->cache, CACHE_LOAD);
    return done ? load.scene : NULL;
}

void tsr_scene_free(tsr_scene *scene) {
    if (scene) {
        arena_free(&scene->memory);
        free(scene);
    }
}
