// Reads the cameras of a transforms.json, as Nerfstudio, Instant NGP and the NeRF datasets write it.
#include "base/confine.h"
#include "base/lookup.h"
#include "load/views/list.h"
#include "scene/calibration.h"

#include <jansson.h>
#include <string.h>

// A frame may have its own value of anything that the file has for all.
typedef struct frame_entry {
    const json_t *file, *frame;
} frame_entry;

static const json_t *field_of(frame_entry entry, const char *name) {
    const json_t *own = json_object_get(entry.frame, name);
    return own ? own : json_object_get(entry.file, name);
}

// Leaves `number` as it is if there is none.
static bool read_number(frame_entry entry, const char *name, double *number, tsr_error *error) {
    const json_t *value = field_of(entry, name);
    *number = json_is_number(value) ? json_number_value(value) : *number;
    return !value || json_is_number(value) || FAIL(error, "'%s' must be a number", name);
}

static bool read_pose(frame_entry entry, tsr_camera *result, tsr_error *error) {
    const json_t *rows = json_object_get(entry.frame, "transform_matrix");
    matrix4 pose = {.at[3][3] = 1};
    bool shaped = json_array_size(rows) == 3 || json_array_size(rows) == 4; // Nerfstudio may drop the last
    for (size_t i = 0; shaped && i < 4 * json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i / 4);
        shaped = json_array_size(row) == 4 && json_is_number(json_array_get(row, i % 4));
        pose.at[i / 4][i % 4] = json_number_value(json_array_get(row, i % 4));
    }
    memcpy(result->pose, pose.at, sizeof result->pose);
    return (shaped ? matrix4_check_rigid(&pose, error) : FAIL(error, "must be four rows of four numbers")) ||
           FAIL_WITHIN(error, "'transform_matrix' ");
}

static bool read_model(frame_entry entry, tsr_camera *result, tsr_error *error) {
    const char *model = json_string_value(field_of(entry, "camera_model"));
    if (model && strcmp(model, "ORTHOPHOTO") != 0 && strcmp(model, "OPENCV") != 0 &&
        !strstr(model, "PINHOLE") && strcmp(model, "RADIAL") != 0 && strcmp(model, "SIMPLE_RADIAL") != 0) {
        return FAIL(error, "the 'camera_model' %.40s is not a pinhole camera", model);
    }
    static const char *const coefficients[] = {"k1", "k2", "k3", "k4", "p1", "p2"};
    for (size_t i = 0; i < COUNT_OF(coefficients); i++) {
        if (json_number_value(field_of(entry, coefficients[i])) != 0) {
            return FAIL(
                error,
                "'%s' is not 0, and Tessera draws no lens distortion; undistort the photos, or remove it",
                coefficients[i]);
        }
    }
    if (field_of(entry, "fl_x") || field_of(entry, "fl_y") || field_of(entry, "camera_angle_x")) {
        result->orthographic = model && strcmp(model, "ORTHOPHOTO") == 0;
    }
    return true;
}

static bool read_size(frame_entry entry, tsr_camera *result, tsr_error *error) {
    double sides[2] = {result->width, result->height};
    if (!read_number(entry, "w", &sides[0], error) || !read_number(entry, "h", &sides[1], error)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (sides[i] < 1 || sides[i] > TSR_MAX_IMAGE_SIDE || sides[i] != floor(sides[i])) {
            return FAIL(error, "'%c' must be a whole number from 1 to the limit of %d", "wh"[i],
                        TSR_MAX_IMAGE_SIDE);
        }
    }
    result->width = (int)sides[0];
    result->height = (int)sides[1];
    return true;
}

static double focal_length(int pixels, double radians) {
    return pixels / (2 * tan_degrees(radians * 90 / PI));
}

// `result` has the file's size, and the scene's lens at that size.
static bool read_intrinsics(frame_entry entry, tsr_camera *result, tsr_error *error) {
    double angles[2] = {0};
    double center[2] = {result->cx + 0.5, result->cy + 0.5};
    if (!read_number(entry, "camera_angle_x", &angles[0], error) ||
        !read_number(entry, "camera_angle_y", &angles[1], error)) {
        return false;
    }
    double focal[2] = {angles[0] != 0 ? focal_length(result->width, angles[0]) : (double)NAN,
                       angles[1] != 0 ? focal_length(result->height, angles[1]) : (double)NAN};
    if (!read_number(entry, "fl_x", &focal[0], error) || !read_number(entry, "fl_y", &focal[1], error) ||
        !read_number(entry, "cx", &center[0], error) || !read_number(entry, "cy", &center[1], error)) {
        return false;
    }
    if (!isnan(focal[0]) || !isnan(focal[1])) {
        result->fx = isnan(focal[0]) ? focal[1] : focal[0];
        result->fy = isnan(focal[1]) ? focal[0] : focal[1];
    }
    result->cx = center[0] - 0.5;
    result->cy = center[1] - 0.5;
    return camera_set_lens(&(camera){0}, result, error) || FAIL_WITHIN(error, "the camera ");
}

// A size that the user gave wins over the file's.
static bool take_given_size(const image_settings *image, tsr_camera *result, tsr_error *error) {
    const double across = (double)image->width / result->width;
    const double down = (double)image->height / result->height;
    if (fabs(across - down) > 1.0 / result->width + 1.0 / result->height) {
        return FAIL(error, "its %dx%d pixels have another shape than the picture's %dx%d", result->width,
                    result->height, image->width, image->height);
    }
    result->width = image->width;
    result->height = image->height;
    result->fx *= across;
    result->fy *= down;
    result->cx = (result->cx + 0.5) * across - 0.5;
    result->cy = (result->cy + 0.5) * down - 0.5;
    return true;
}

static bool read_camera(frame_entry entry, const tsr_scene *scene, tsr_camera *result, tsr_error *error) {
    static const camera any = {.fov = 40};
    *result = (tsr_camera){.width = scene ? scene->settings.image.width : 1000,
                           .height = scene ? scene->settings.image.height : 1000};
    if (!read_size(entry, result, error)) {
        return false;
    }
    *result = camera_to_public(scene ? &scene->camera : &any, (dvec3){0}, result->width, result->height);
    return read_pose(entry, result, error) && read_model(entry, result, error) &&
           read_intrinsics(entry, result, error) &&
           (!scene || !scene->settings.image.size_given ||
            take_given_size(&scene->settings.image, result, error));
}

// "images/left.png" gives "left". Empty if that could not be part of a file's name.
static const char *name_of(arena *memory, const json_t *frame, tsr_error *error) {
    const char *path = json_string_value(json_object_get(frame, "file_path"));
    const char *file = path_file_name(path ? path : "");
    file = strrchr(file, '\\') ? strrchr(file, '\\') + 1 : file;
    const char *dot = strrchr(file, '.');
    const size_t length = dot && dot[strspn(dot, ".0123456789")] ? (size_t)(dot - file) : strlen(file);
    return arena_format(memory, error, "%.*s", file[0] == '.' || length > 200 ? 0 : (int)length, file);
}

// Views are named after their pictures, or else all by their numbers.
static bool name_views(arena *memory, const json_t *frames, tsr_view *added, tsr_error *error) {
    lookup seen = {0};
    bool done = true;
    bool usable = true;
    for (size_t i = 0; done && usable && i < json_array_size(frames); i++) {
        const char *name = added[i].name = name_of(memory, json_array_get(frames, i), error);
        usable = name && name[0] && !lookup_find(&seen, hash_text(0, name));
        done = name && lookup_put(&seen, hash_text(0, name), name, error);
    }
    lookup_free(&seen);
    for (size_t i = 0; done && !usable && i < json_array_size(frames); i++) {
        done = (added[i].name = arena_format(memory, error, "%05zu", i)) != NULL;
    }
    return done;
}

static bool read_frames(const json_t *file, const tsr_scene *scene, tsr_views *views, tsr_error *error) {
    const json_t *frames = json_object_get(file, "frames");
    const size_t count = json_array_size(frames);
    if (count == 0 || count > TSR_MAX_VIEWS) {
        return FAIL(error, "needs a list of 'frames', from 1 to the limit of %d", TSR_MAX_VIEWS);
    }
    if (!ARRAY_RESERVE(views->list, views->list.count + count, error)) {
        return false;
    }
    tsr_view *added = &views->list.items[views->list.count];
    views->list.count += count;
    for (size_t i = 0; i < count; i++) {
        if (!read_camera((frame_entry){file, json_array_get(frames, i)}, scene, &added[i].camera, error)) {
            return FAIL_WITHIN(error, "frames[%zu]: ", i);
        }
    }
    return name_views(&views->memory, frames, added, error);
}

bool transforms_read(const tsr_context *context, const tsr_scene *scene, const char *path, tsr_views *views,
                     tsr_error *error) {
    arena scratch = {0};
    file_contents text;
    bool done = confine_read(context, &scratch, path, &text, error);
    if (done) {
        const size_t mark = strncmp(text.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        json_error_t fault;
        json_t *file = json_loadb(text.bytes + mark, text.size - mark, JSON_DECODE_INT_AS_REAL, &fault);
        if (file) {
            done = read_frames(file, scene, views, error) || FAIL_WITHIN(error, "%s: ", path);
        } else if (memchr(text.bytes, '\0', text.size)) {
            done = FAIL(error, "%s: is not UTF-8 text; if it is UTF-16, save it again as UTF-8", path);
        } else {
            done = FAIL(error, "%s:%d:%d: %s", path, fault.line, fault.column, fault.text);
        }
        json_decref(file);
    }
    arena_free(&scratch);
    return done;
}
