#include "scene/calibration.h"

#include "base/reserved.h"

#include <string.h>

// The fields of view that `camera.fov` allows are within these, as shares of the picture.
#define LEAST_FOCAL 1e-3
#define MOST_FOCAL 1e5
#define MOST_STRETCH 1e3

bool camera_set_pose(camera *view, const matrix4 *pose, camera_axes axes, tsr_error *error) {
    if (!matrix4_check_rigid(pose, error)) {
        return false;
    }
    if (vec3_largest(vec3_abs(matrix4_column(pose, 3))) > 1e15F) {
        return FAIL(error, "is past the limit of 1e+15 from the origin");
    }
    const float sign = axes == AXES_OPENCV ? -1 : 1;
    view->position = matrix4_column(pose, 3);
    view->up = vec3_scale(matrix4_column(pose, 1), sign);
    view->forward = vec3_scale(matrix4_column(pose, 2), -sign);
    // A pose that we exported is left alone, so that it gives the same pixels again.
    const float flaw = fabsf(vec3_length(view->forward) - 1) + fabsf(vec3_length(view->up) - 1) +
                       fabsf(vec3_dot(view->forward, view->up));
    if (flaw > 2e-6F) {
        view->forward = vec3_normalize(view->forward);
        camera_level(view, 0);
    }
    return true;
}

static bool check_lens(const tsr_camera *given, tsr_error *error) {
    if (min_int(given->width, given->height) < 1 || max_int(given->width, given->height) > 1 << 24) {
        return FAIL(error, "is for a picture of %dx%d pixels", given->width, given->height);
    }
    const double least = given->orthographic ? 1e-15 : LEAST_FOCAL;
    const double most = given->orthographic ? 1e15 : MOST_FOCAL;
    const double focal = given->fy / given->height;
    if (!(focal >= least && focal <= most && given->fx * MOST_STRETCH > given->fy &&
          given->fx < given->fy * MOST_STRETCH)) {
        return FAIL(error,
                    "has fx %g and fy %g, which cannot be focal lengths in pixels for a picture of %dx%d",
                    given->fx, given->fy, given->width, given->height);
    }
    if (!isfinite(given->cx) || !isfinite(given->cy)) {
        return FAIL(error, "has a principal point that is not finite");
    }
    if (!(fabs(given->near) <= 1e15 && fabs(given->far) <= 1e15) ||
        (given->near < 0 && !given->orthographic) || (given->far != 0 && given->far <= given->near)) {
        return FAIL(error,
                    "has its near plane at %g and its far plane at %g; they must be in that order, ahead of "
                    "the camera",
                    given->near, given->far);
    }
    return true;
}

bool camera_set_lens(camera *view, const tsr_camera *given, tsr_error *error) {
    if (!check_lens(given, error)) {
        return false;
    }
    view->projection = given->orthographic ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
    view->lens = (calibration){given->fx / given->width, given->fy / given->height,
                               (given->cx + 0.5) / given->width, (given->cy + 0.5) / given->height};
    view->fov = (float)(portable_atan2(0.5, view->lens.focal_y) * 360 / PI);
    view->height = given->orthographic ? (float)(1 / view->lens.focal_y) : 0;
    view->near = (float)given->near;
    view->far = (float)given->far;
    return true;
}

static bool is_negligible(double entry, double scale) {
    return fabs(entry) <= 1e-7 * fabs(scale);
}

// Only these entries may be set, where p is for perspective and o for orthographic:
//     x 0 p o
//     0 x p o
//     0 0 x x
//     0 0 p o
static bool check_projection(const matrix4 *matrix, bool perspective, tsr_error *error) {
    const double(*at)[4] = matrix->at;
    const int unused = perspective ? 3 : 2;
    if (at[3][0] != 0 || at[3][1] != 0 || at[3][unused] != 0) {
        return FAIL(error, "must end in the row [0, 0, -1, 0] or [0, 0, 0, 1], but has [%g, %g, %g, %g]",
                    at[3][0], at[3][1], at[3][2], at[3][3]);
    }
    if (at[0][0] == 0 || at[1][1] == 0 || at[2][unused] == 0 || at[3][perspective ? 2 : 3] == 0) {
        return FAIL(error, "is singular: it flattens space");
    }
    if (perspective ? at[3][2] > 0 : at[3][3] < 0) {
        return FAIL(error, "looks down +Z; OpenGL's cameras look down -Z");
    }
    if (!is_negligible(at[0][1], at[0][0]) || !is_negligible(at[1][0], at[1][1]) ||
        !is_negligible(at[0][unused], at[0][0]) || !is_negligible(at[1][unused], at[1][1])) {
        return FAIL(
            error,
            "skews or turns the picture, which no pinhole camera does; is the view matrix multiplied in?");
    }
    if (!is_negligible(at[2][0], at[2][2]) || !is_negligible(at[2][1], at[2][2])) {
        return FAIL(error, "has oblique clip planes, which Tessera cannot draw");
    }
    if (at[0][0] < 0 || at[1][1] < 0) {
        return FAIL(error, "mirrors the picture; for a matrix of Vulkan's, negate the second row");
    }
    return true;
}

bool lens_from_projection(tsr_camera *lens, const matrix4 *projection_matrix, tsr_error *error) {
    const double(*at)[4] = projection_matrix->at;
    const bool perspective = at[3][3] == 0;
    // Transposing swaps the -1 with twice the near depth or so, which leaves a matrix of the same form.
    if (perspective ? at[2][3] == -1 && at[3][2] != -1 : at[3][2] != 0 && at[2][3] == 0) {
        return FAIL(error, "looks transposed; write it by rows, ending in [0, 0, -1, 0] or [0, 0, 0, 1]");
    }
    if (!check_projection(projection_matrix, perspective, error)) {
        return false;
    }
    const double w = perspective ? -at[3][2] : at[3][3];
    const double shift_x = (perspective ? -at[0][2] : at[0][3]) / w;
    const double shift_y = (perspective ? -at[1][2] : at[1][3]) / w;
    const double slope = at[2][2] / w;
    const double offset = at[2][3] / w;
    if (perspective ? slope > -1 + 1e-6 || offset > 0 : slope > 0) {
        return FAIL(error,
                    "does not take depths from near to far to -1 to 1, as OpenGL's clip space has them");
    }
    lens->orthographic = !perspective;
    lens->fx = at[0][0] / w * lens->width / 2;
    lens->fy = at[1][1] / w * lens->height / 2;
    lens->cx = (1 + shift_x) * lens->width / 2 - 0.5;
    lens->cy = (1 - shift_y) * lens->height / 2 - 0.5;
    lens->near = perspective ? offset / (slope - 1) : (offset + 1) / slope;
    lens->far = !perspective ? (offset - 1) / slope : slope < -1 ? offset / (slope + 1) : 0;
    return check_lens(lens, error);
}

static matrix4 translated(matrix4 pose, dvec3 offset) {
    pose.at[0][3] += offset.x;
    pose.at[1][3] += offset.y;
    pose.at[2][3] += offset.z;
    return pose;
}

bool camera_from_public(camera *view, const tsr_camera *given, dvec3 origin, tsr_error *error) {
    const matrix4 pose = translated(matrix4_of(given->pose), dvec3_scale(origin, -1));
    *view = (camera){.axes = view->axes};
    return RESERVED_CHECK(tsr_camera, given, error) &&
           (camera_set_pose(view, &pose, AXES_OPENGL, error) || FAIL_WITHIN(error, "the camera's pose ")) &&
           (camera_set_lens(view, given, error) || FAIL_WITHIN(error, "the camera "));
}

tsr_camera camera_to_public(const camera *view, dvec3 origin, int width, int height) {
    const intrinsics pixels = camera_intrinsics(view, width, height);
    tsr_camera result = {.width = width,
                         .height = height,
                         .fx = pixels.focal_x,
                         .fy = pixels.focal_y,
                         .cx = pixels.center_x - 0.5,
                         .cy = pixels.center_y - 0.5,
                         .near = (double)view->near,
                         .far = (double)view->far,
                         .orthographic = view->projection == PROJECTION_ORTHOGRAPHIC};
    const matrix4 pose =
        matrix4_from_affine((affine){vec3_normalize(vec3_cross(view->forward, view->up)), view->up,
                                     vec3_scale(view->forward, -1), view->position});
    memcpy(result.pose, translated(pose, origin).at, sizeof result.pose);
    return result;
}

tsr_camera tsr_perspective_camera(int width, int height, double fov) {
    const camera view = {.forward = {0, 0, -1}, .up = {0, 1, 0}, .fov = (float)fov};
    return camera_to_public(&view, (dvec3){0}, width, height);
}

bool tsr_camera_look_at(tsr_camera *given, const double position[3], const double target[3],
                        const double up[3], tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const vec3 offset = {(float)(target[0] - position[0]), (float)(target[1] - position[1]),
                         (float)(target[2] - position[2])};
    const vec3 upward = {(float)up[0], (float)up[1], (float)up[2]};
    if (!vec3_is_finite(offset) || !vec3_is_finite(upward)) {
        return FAIL(error, "the camera's position, target or up is not finite");
    }
    camera view = {.forward = vec3_normalize(offset), .up = vec3_normalize(upward), .fov = 40};
    if (vec3_length(view.forward) == 0) {
        return FAIL(error, "the camera's position is the same as its target");
    }
    if (!camera_level(&view, 0)) {
        return FAIL(error, "up lies along the camera's line of sight");
    }
    const tsr_camera turned = camera_to_public(&view, (dvec3){0}, 1, 1);
    memcpy(given->pose, turned.pose, sizeof given->pose);
    for (int axis = 0; axis < 3; axis++) {
        given->pose[axis][3] = position[axis];
    }
    return true;
}

void tsr_camera_view_matrix(const tsr_camera *given, double matrix[4][4]) {
    const matrix4 pose = matrix4_of(given->pose);
    const matrix4 inverse = matrix4_rigid_inverse(&pose);
    memcpy(matrix, inverse.at, sizeof inverse.at);
}

void tsr_camera_projection_matrix(const tsr_camera *given, double matrix[4][4]) {
    const double shift_x = 2 * (given->cx + 0.5) / given->width - 1;
    const double shift_y = 1 - 2 * (given->cy + 0.5) / given->height;
    const double near = given->near;
    const double far = given->far;
    matrix4 result = {{{2 * given->fx / given->width}, {0, 2 * given->fy / given->height}}};
    if (given->orthographic) {
        result.at[0][3] = shift_x;
        result.at[1][3] = shift_y;
        result.at[2][2] = far != 0 ? -2 / (far - near) : 0;
        result.at[2][3] = far != 0 ? -(far + near) / (far - near) : -1;
        result.at[3][3] = 1;
    } else {
        result.at[0][2] = 0 - shift_x;
        result.at[1][2] = 0 - shift_y;
        result.at[2][2] = far != 0 ? -(far + near) / (far - near) : -1;
        result.at[2][3] = far != 0 ? -2 * far * near / (far - near) : -2 * near;
        result.at[3][2] = -1;
    }
    memcpy(matrix, result.at, sizeof result.at);
}

bool tsr_camera_set_projection(tsr_camera *given, const double *matrix, int width, int height,
                               tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const matrix4 projection_matrix = matrix4_of(matrix);
    tsr_camera changed = *given;
    changed.width = width;
    changed.height = height;
    if (!lens_from_projection(&changed, &projection_matrix, error)) {
        return FAIL_WITHIN(error, "the projection matrix ");
    }
    *given = changed;
    return true;
}
