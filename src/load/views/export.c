// Writes cameras as Nerfstudio's transforms.json, or as COLMAP's text model. Both put pixel centres at +0.5.
#include "base/file.h"
#include "base/matrix.h"
#include "base/platform/filesystem.h"
#include "base/platform/locale.h"
#include "base/reserved.h"
#include "tessera/camera.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

typedef struct export_job {
    const tsr_shot *shots;
    size_t count;
    const char *path;
    arena memory;
    tsr_error *error;
} export_job;

static bool have_one_lens(const tsr_camera *a, const tsr_camera *b) {
    return a->width == b->width && a->height == b->height && a->fx == b->fx && a->fy == b->fy &&
           a->cx == b->cx && a->cy == b->cy && a->orthographic == b->orthographic;
}

// The length of the folders that two absolute paths share, with the last slash.
static size_t shared_folders(const char *a, const char *b) {
    size_t shared = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        shared = a[i] == '/' ? i + 1 : shared;
    }
    return shared;
}

// How the file at the absolute path `referrer` names `path`.
static json_t *relative_json(export_job *job, const char *referrer, const char *path) {
    const char *whole = path_absolute(&job->memory, path, job->error);
    const size_t shared = whole ? shared_folders(referrer, whole) : 0;
    const char *relative = whole ? whole + shared : NULL;
    for (const char *at = referrer + shared; relative && (at = strchr(at, '/')); at++) {
        relative = arena_format(&job->memory, job->error, "../%s", relative);
    }
    json_t *text = relative ? json_string(relative) : NULL;
    if (relative && !text) {
        error_set(job->error, "%s: JSON cannot name %s, which is not UTF-8", job->path, path);
    }
    return text;
}

static json_t *lens_json(const tsr_camera *lens) {
    return json_pack("{ss sf sf sf sf si si}", "camera_model", lens->orthographic ? "ORTHOPHOTO" : "PINHOLE",
                     "fl_x", lens->fx, "fl_y", lens->fy, "cx", lens->cx + 0.5, "cy", lens->cy + 0.5, "w",
                     lens->width, "h", lens->height);
}

static json_t *row_json(const double row[4]) {
    return json_pack("[ffff]", row[0], row[1], row[2], row[3]);
}

static json_t *frame_json(export_job *job, const char *referrer, const tsr_shot *shot, bool with_lens) {
    const double(*pose)[4] = shot->camera.pose;
    json_t *frame = json_pack("{so s[oooo]}", "file_path", relative_json(job, referrer, shot->image_path),
                              "transform_matrix", row_json(pose[0]), row_json(pose[1]), row_json(pose[2]),
                              row_json(pose[3]));
    if ((shot->depth_path && json_object_set_new(frame, "depth_file_path",
                                                 relative_json(job, referrer, shot->depth_path)) != 0) ||
        (with_lens && json_object_update_new(frame, lens_json(&shot->camera)) != 0)) {
        json_decref(frame);
        return NULL;
    }
    return frame;
}

static bool write_transforms(export_job *job) {
    const char *referrer = path_absolute(&job->memory, job->path, job->error);
    if (!referrer) {
        return false;
    }
    bool lenses_differ = false;
    for (size_t i = 1; i < job->count; i++) {
        lenses_differ |= !have_one_lens(&job->shots[0].camera, &job->shots[i].camera);
    }
    error_set(job->error, "%s: out of memory", job->path);
    // Nerfstudio looks at a frame's lens only if the file has none for all.
    json_t *file = lenses_differ ? json_object() : lens_json(&job->shots[0].camera);
    const double unit = job->shots[0].depth_unit;
    bool done = (unit == 0 || json_object_set_new(file, "integer_depth_scale", json_real(unit)) == 0) &&
                json_object_set_new(file, "frames", json_array()) == 0;
    for (size_t i = 0; done && i < job->count; i++) {
        done = json_array_append_new(json_object_get(file, "frames"),
                                     frame_json(job, referrer, &job->shots[i], lenses_differ)) == 0;
    }
    char *text = done ? json_dumps(file, JSON_INDENT(2)) : NULL;
    json_decref(file);
    const char *line = text ? arena_format(&job->memory, job->error, "%s\n", text) : NULL;
    free(text);
    return line && tsr_write_file(job->path, line, strlen(line), job->error);
}

// As w, x, y, z. Shepperd's method: the largest component comes from the diagonal, and the rest from it.
static void quaternion_of(const matrix4 *rotation, double q[4]) {
    const double(*m)[4] = rotation->at;
    const double products[4][4] = {
        {1 + m[0][0] + m[1][1] + m[2][2], m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], 1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0]},
        {m[0][2] - m[2][0], m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1]},
        {m[1][0] - m[0][1], m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2]}};
    int largest = 0;
    for (int i = 1; i < 4; i++) {
        largest = products[i][i] > products[largest][largest] ? i : largest;
    }
    const double *row = products[largest];
    const double length = sqrt(row[0] * row[0] + row[1] * row[1] + row[2] * row[2] + row[3] * row[3]);
    for (int i = 0; i < 4; i++) {
        q[i] = row[i] / length;
    }
}

// COLMAP has camera from world, in OpenCV's axes.
static void print_pose(FILE *out, const tsr_camera *taken) {
    matrix4 pose = matrix4_of(taken->pose);
    for (int row = 0; row < 3; row++) {
        pose.at[row][1] = -pose.at[row][1];
        pose.at[row][2] = -pose.at[row][2];
    }
    const matrix4 inverse = matrix4_rigid_inverse(&pose);
    double q[4];
    quaternion_of(&inverse, q);
    fprintf(out, "%.17g %.17g %.17g %.17g %.17g %.17g %.17g", q[0], q[1], q[2], q[3], inverse.at[0][3],
            inverse.at[1][3], inverse.at[2][3]);
}

static bool starts_a_lens(const export_job *job, size_t index) {
    return index == 0 || !have_one_lens(&job->shots[index - 1].camera, &job->shots[index].camera);
}

static void print_cameras(FILE *out, const export_job *job, const char *const *names) {
    (void)names;
    fputs("# CAMERA_ID, MODEL, WIDTH, HEIGHT, FX, FY, CX, CY\n", out);
    for (size_t i = 0, id = 0; i < job->count; i++) {
        const tsr_camera *lens = &job->shots[i].camera;
        if (starts_a_lens(job, i)) {
            fprintf(out, "%zu PINHOLE %d %d %.17g %.17g %.17g %.17g\n", ++id, lens->width, lens->height,
                    lens->fx, lens->fy, lens->cx + 0.5, lens->cy + 0.5);
        }
    }
}

static void print_images(FILE *out, const export_job *job, const char *const *names) {
    fputs("# IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME, and then an empty line of points\n", out);
    for (size_t i = 0, id = 0; i < job->count; i++) {
        id += starts_a_lens(job, i);
        fprintf(out, "%zu ", i + 1);
        print_pose(out, &job->shots[i].camera);
        fprintf(out, " %zu %s\n\n", id, names[i]);
    }
}

static void print_points(FILE *out, const export_job *job, const char *const *names) {
    (void)job, (void)names;
    fputs("# No points\n", out);
}

// Each picture's path from the deepest folder that holds them all.
static const char **colmap_names(export_job *job) {
    const char **names = ARENA_NEW(&job->memory, const char *, job->count, job->error);
    size_t shared = SIZE_MAX;
    for (size_t i = 0; names && i < job->count; i++) {
        names[i] = path_absolute(&job->memory, job->shots[i].image_path, job->error);
        if (!names[i]) {
            return NULL;
        }
        const size_t own = shared_folders(names[0], names[i]);
        shared = own < shared ? own : shared;
    }
    for (size_t i = 0; names && i < job->count; i++) {
        names[i] += shared;
        if (strpbrk(names[i], " \n\r") || job->shots[i].camera.orthographic) {
            error_set(job->error, "%s: COLMAP's files cannot hold %s, as for %s; write a .json file",
                      job->path,
                      job->shots[i].camera.orthographic ? "an orthographic camera" : "a name with spaces",
                      names[i]);
            return NULL;
        }
    }
    return names;
}

static bool write_colmap(export_job *job) {
    static const struct {
        const char *name;
        void (*print)(FILE *out, const export_job *job, const char *const *names);
    } files[] = {
        {"cameras.txt", print_cameras}, {"images.txt", print_images}, {"points3D.txt", print_points}};
    const char **names = colmap_names(job);
    bool done = names != NULL;
    for (size_t i = 0; done && i < COUNT_OF(files); i++) {
        char *text = NULL;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        if (out) {
            files[i].print(out, job, names);
            const bool complete = !ferror(out);
            done = fclose(out) == 0 && complete;
        }
        const char *path = arena_format(&job->memory, job->error, "%s/%s", job->path, files[i].name);
        done = out && done && text && path ? tsr_write_file(path, text, size, job->error)
                                           : FAIL(job->error, "%s: out of memory", job->path);
        free(text);
    }
    return done;
}

static bool write_either(void *argument) {
    export_job *job = argument;
    return path_has_extension(job->path, ".json") ? write_transforms(job) : write_colmap(job);
}

bool tsr_shots_write(const tsr_shot *shots, size_t count, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    for (size_t i = 0; i < count; i++) {
        const matrix4 pose = matrix4_of(shots[i].camera.pose);
        if (!RESERVED_CHECK(tsr_shot, &shots[i], error) ||
            !(shots[i].image_path || FAIL(error, "it has no 'image_path'")) ||
            !(matrix4_check_rigid(&pose, error) || FAIL_WITHIN(error, "the camera's pose "))) {
            return FAIL_WITHIN(error, "%s: shot %zu: ", path, i);
        }
    }
    export_job job = {shots, count, path, .error = error};
    const bool done = count > 0 ? locale_run_plain(write_either, &job, error)
                                : FAIL(error, "%s: there are no cameras to write", path);
    arena_free(&job.memory);
    return done;
}
