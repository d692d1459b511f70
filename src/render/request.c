#include "render/request.h"

#include "anim/pose.h"

// As for a scene's camera.
#define MAX_CAMERA_COORDINATE 1e15
#define MIN_FOV 0.01
#define MAX_FOV 179.0

tsr_render_options tsr_default_render_options(void) {
    return (tsr_render_options){.color_type = TSR_UINT8, .layer_type = TSR_UINT8};
}

tsr_camera tsr_default_camera(void) {
    return (tsr_camera){.position = {0, 0, 1}, .up = {0, 1, 0}, .fov = 40};
}

static bool is_output_type(tsr_channel_type type) {
    return type == TSR_UINT8 || type == TSR_FLOAT;
}

static bool read_vector(const double given[3], const char *name, vec3 *vector, tsr_error *error) {
    if (!(fabs(given[0]) + fabs(given[1]) + fabs(given[2]) <= MAX_CAMERA_COORDINATE)) {
        return FAIL(error, "the camera's '%s' is not finite, or is past the limit of %g", name,
                    MAX_CAMERA_COORDINATE);
    }
    *vector = (vec3){(float)given[0], (float)given[1], (float)given[2]};
    return true;
}

static bool read_camera(const tsr_camera *given, camera *lens, tsr_error *error) {
    const bool perspective = given->fov != 0;
    if (perspective
            ? !(given->fov >= MIN_FOV && given->fov <= MAX_FOV && given->height == 0)
            : !(given->height >= 1 / MAX_CAMERA_COORDINATE && given->height <= MAX_CAMERA_COORDINATE)) {
        return FAIL(error, "a camera needs either a 'fov' of %g to %g degrees or a positive 'height'",
                    MIN_FOV, MAX_FOV);
    }
    *lens = (camera){.projection = perspective ? PROJECTION_PERSPECTIVE : PROJECTION_ORTHOGRAPHIC,
                     .fov = (float)given->fov,
                     .height = (float)given->height};
    vec3 target;
    if (!read_vector(given->position, "position", &lens->position, error) ||
        !read_vector(given->target, "target", &target, error) ||
        !read_vector(given->up, "up", &lens->up, error)) {
        return false;
    }
    lens->forward = vec3_normalize(vec3_subtract(target, lens->position));
    lens->up = vec3_normalize(lens->up);
    if (vec3_length(lens->forward) == 0) {
        return FAIL(error, "the camera's 'position' is the same as its 'target'");
    }
    return camera_level(lens, 0) || FAIL(error, "'up' lies along the camera's line of sight");
}

static bool read_size(const tsr_render_options *options, image_settings *image, tsr_error *error) {
    if (options->width == 0 && options->height == 0) {
        return true;
    }
    image->width = options->width;
    image->height = options->height;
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
        return FAIL(error, "a crop of %dx%d at (%d, %d) is empty, or not within the picture of %dx%d",
                    given.width, given.height, given.x, given.y, image->width, image->height);
    }
    *crop = (pixel_rectangle){given.x, given.y, given.x + given.width - 1, given.y + given.height - 1};
    return true;
}

bool render_request_make(tsr_context *context, arena *memory, const tsr_scene *scene,
                         const render_settings *settings, const tsr_render_options *options,
                         render_request *request, tsr_error *error) {
    if (scene->context != context) {
        return FAIL(error, "%s: a scene can be rendered only by the context that loaded it", scene->path);
    }
    if (!is_output_type(options->color_type) || !is_output_type(options->layer_type)) {
        return FAIL(error, "a frame's channel types must be TSR_UINT8 or TSR_FLOAT");
    }
    *request = (render_request){.settings = *settings, .options = options};
    if (!read_size(options, &request->settings.image, error) ||
        !read_crop(options->crop, &request->settings.image, &request->crop, error) ||
        (options->camera && !read_camera(options->camera, &request->camera, error))) {
        return FAIL_WITHIN(error, "%s: ", scene->path);
    }
    request->world = context_may_continue(context, error)
                         ? scene_pose(context, memory, scene, options->time, error)
                         : NULL;
    if (request->world && !options->camera) {
        request->camera = request->world->camera;
    }
    return request->world != NULL;
}
