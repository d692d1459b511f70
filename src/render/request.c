#include "render/request.h"

#include "anim/pose.h"
#include "base/reserved.h"
#include "load/scene/camera_fit.h"
#include "render/layer_kinds.h"
#include "scene/calibration.h"

#include <string.h>

tsr_render_options tsr_default_render_options(void) {
    return (tsr_render_options){.color_type = TSR_UINT8, .layer_type = TSR_UINT8};
}

static bool is_output_type(tsr_channel_type type) {
    return type == TSR_UINT8 || type == TSR_FLOAT;
}

static bool read_size(const tsr_render_options *options, image_settings *image, tsr_error *error) {
    const bool has_own = options->width != 0 || options->height != 0;
    if (has_own || options->camera) {
        image->width = has_own ? options->width : options->camera->width;
        image->height = has_own ? options->height : options->camera->height;
    }
    return (min_int(image->width, image->height) > 0 &&
            max_int(image->width, image->height) <= TSR_MAX_IMAGE_SIDE) ||
           FAIL(error, "a size of %dx%d is outside the limit of 1 to %d pixels a side", image->width,
                image->height, TSR_MAX_IMAGE_SIDE);
}

static bool read_crop(tsr_rectangle given, const image_settings *image, pixel_rectangle *crop,
                      tsr_error *error) {
    if ((given.x | given.y | given.width | given.height) == 0) {
        given = (tsr_rectangle){0, 0, image->width, image->height};
    }
    if (given.x < 0 || given.y < 0 || given.width < 1 || given.height < 1 ||
        given.width > image->width - given.x || given.height > image->height - given.y) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error,
                       "a crop of %dx%d at (%d, %d) is empty, or not within the picture of %dx%d",
                       given.width, given.height, given.x, given.y, image->width, image->height);
    }
    *crop = (pixel_rectangle){given.x, given.y, given.x + given.width - 1, given.y + given.height - 1};
    return true;
}

static bool check_options(const tsr_render_options *options, tsr_error *error) {
    if (!is_output_type(options->color_type) || !is_output_type(options->layer_type)) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error, "a frame's channel types must be TSR_UINT8 or TSR_FLOAT");
    }
    if (options->layers & ~(unsigned)ALL_LAYERS) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error,
                       "bit %d of 'layers' stands for no layer in Tessera " TSR_VERSION,
                       __builtin_ctz(options->layers & ~(unsigned)ALL_LAYERS));
    }
    if ((options->shard | options->shard_count) != 0 &&
        (options->shard < 1 || options->shard > options->shard_count)) {
        return FAIL(error, "there is no shard %d of %d; shards count from 1", options->shard,
                    options->shard_count);
    }
    return RESERVED_CHECK(tsr_render_options, options, error);
}

static pixel_rectangle whole_tiles_of(pixel_rectangle crop, const image_settings *image) {
    return (pixel_rectangle){crop.left / TILE_SIDE * TILE_SIDE, crop.top / TILE_SIDE * TILE_SIDE,
                             min_int(tiles_across(crop.right + 1) * TILE_SIDE, image->width) - 1,
                             min_int(tiles_across(crop.bottom + 1) * TILE_SIDE, image->height) - 1};
}

// Sets the world and the view, and the camera unless it is the caller's.
static bool pose(tsr_context *context, arena *memory, const tsr_scene *scene, double time, bool has_camera,
                 render_request *request, tsr_error *error) {
    const image_settings *image = &request->settings.image;
    request->world = scene_pose(context, memory, scene, time, error);
    if (!request->world) {
        return false;
    }
    if (!has_camera) {
        request->camera = request->world->camera;
        if (!camera_refit(memory, scene, image, time, &request->camera, error)) {
            return false;
        }
    }
    request->camera.axes = scene->viewpoint.keys.view.axes;
    request->view = view_of_camera(&request->camera, image->width, image->height, request->world->bounds);
    if (request->settings.path.focus_distance == 0) {
        const vec3 to_target = vec3_subtract(scene->viewpoint.keys.target, request->view.eye);
        request->settings.path.focus_distance =
            max_float(fabsf(vec3_dot(to_target, request->view.forward)), 1e-6F);
    }
    return view_check(&request->view, error) || FAIL_WITHIN(error, "%s: ", scene->path);
}

// The lamps keep the places that they have for the default view.
static bool carry_rig(const viewpoint *given, render_request *request, tsr_error *error) {
    const world *posed = request->world;
    world *relit = arena_copy(posed->memory, posed, 1, sizeof *posed, error);
    light *lamps = arena_copy(posed->memory, posed->lights, posed->light_count, sizeof *lamps, error);
    if (!relit || !lamps) {
        return false;
    }
    const view from = view_along(PROJECTION_PERSPECTIVE, vec3_splat(0),
                                 vec3_scale(orbit_direction(given->rig_angles), -1), (vec3){0, 1, 0});
    const affine world_from_view = {
        .x = request->view.right, .y = request->view.down, .z = request->view.forward};
    for (size_t i = 0; i < posed->light_count && !lamps[i].is_in_panorama; i++) {
        lamps[i].direction = vec3_normalize(
            affine_direction(world_from_view, affine_direction(view_from_object(&from, affine_identity()),
                                                               lamps[i].direction)));
    }
    relit->lights = lamps;
    request->world = relit;
    return true;
}

// A mesh that a simulation makes anew may have other vertices in each frame.
static bool has_same_vertices(const instance *now, const instance *later) {
    const mesh *a = now->mesh;
    const mesh *b = later->mesh;
    return now->object_id == later->object_id && a->vertex_count == b->vertex_count &&
           a->primitive_count == b->primitive_count &&
           (a->indices == b->indices ||
            (a->topology == MESH_TRIANGLES &&
             memcmp(a->indices, b->indices, a->primitive_count * sizeof(uint32_t[3])) == 0));
}

static bool look_ahead(tsr_context *context, const tsr_scene *scene, const tsr_render_options *options,
                       render_request *request, tsr_error *error) {
    const world *posed = request->world;
    render_request later = *request;
    const instance **instances = ARENA_NEW(posed->memory, const instance *, posed->instance_count, error);
    if (!instances || !pose(context, posed->memory, scene, options->time + 1 / (double)scene->fps,
                            options->camera != NULL, &later, error)) {
        return false;
    }
    for (size_t i = 0; i < posed->instance_count && i < later.world->instance_count; i++) {
        instances[i] = has_same_vertices(&posed->instances[i], &later.world->instances[i])
                           ? &later.world->instances[i]
                           : NULL;
    }
    request->next = (next_frame){later.view, instances};
    return true;
}

bool render_request_make(tsr_context *context, arena *memory, const tsr_scene *scene,
                         const render_settings *settings, const tsr_render_options *options,
                         render_request *request, tsr_error *error) {
    if (scene->context != context) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error,
                       "%s: a scene can be rendered only by the context that loaded it", scene->path);
    }
    if (!check_options(options, error)) {
        return false;
    }
    *request = (render_request){.scene = scene,
                                .settings = *settings,
                                .layers = options->layers | LAYER_BIT(COLOR),
                                .shard = max_int(options->shard, 1),
                                .shard_count = max_int(options->shard_count, 1)};
    if ((options->camera && !camera_from_public(&request->camera, options->camera, scene->origin, error)) ||
        !read_size(options, &request->settings.image, error) ||
        !read_crop(options->crop, &request->settings.image, &request->crop, error)) {
        return FAIL_WITHIN(error, "%s: ", scene->path);
    }
    request->window = whole_tiles_of(request->crop, &request->settings.image);
    return context_may_continue(context, error) &&
           pose(context, memory, scene, options->time, options->camera != NULL, request, error) &&
           (!scene->viewpoint.carries_rig || carry_rig(&scene->viewpoint, request, error)) &&
           (!(options->layers & SEGMENT_LAYERS || options->labels) ||
            segments_number(scene, request->world, &request->segments, error)) &&
           (!(options->layers & LAYER_BIT(MOTION)) || look_ahead(context, scene, options, request, error));
}

tsr_camera render_request_camera(const render_request *request) {
    const view *eye = &request->view;
    tsr_camera used = camera_to_public(&request->camera, request->world->origin, eye->width, eye->height);
    used.near = (double)eye->near;
    if (used.orthographic && used.far == 0) { // no matrix can put it at infinity
        const box bounds = request->world->bounds;
        const float farthest =
            box_is_empty(bounds) ? 0 : affine_box(view_from_object(eye, affine_identity()), bounds).high.z;
        used.far = farthest > max_float(eye->near, 0) ? 2 * (double)farthest : fabs(used.near) + 1;
    }
    return used;
}
