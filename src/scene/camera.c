#include "scene/camera.h"

intrinsics camera_intrinsics(const camera *view, int width, int height) {
    if (camera_is_calibrated(view)) {
        const calibration lens = view->lens;
        return (intrinsics){lens.focal_x * width, lens.focal_y * height, lens.center_x * width,
                            lens.center_y * height};
    }
    const float focal = view->projection == PROJECTION_ORTHOGRAPHIC
                            ? (float)height / view->height
                            : 0.5F * (float)height / (float)tan_degrees((double)view->fov / 2);
    return (intrinsics){(double)focal, (double)focal, 0.5 * width, 0.5 * height};
}

vec3 orbit_direction(orbit angles) {
    const double level = cos_degrees(angles.elevation);
    return (vec3){(float)(sin_degrees(angles.azimuth) * level), (float)sin_degrees(angles.elevation),
                  (float)(cos_degrees(angles.azimuth) * level)};
}

orbit orbit_of(vec3 direction) {
    const double level = (double)vec3_length((vec3){direction.x, 0, direction.z});
    return (orbit){level > 0 ? (float)(portable_atan2(direction.x, direction.z) * 180 / PI) : 0,
                   (float)(portable_atan2(direction.y, level) * 180 / PI)};
}

bool camera_level(camera *view, float azimuth) {
    const vec3 right = vec3_cross(view->forward, view->up);
    const bool up_serves = vec3_length(right) >= 1e-6F;
    view->up = vec3_normalize(vec3_cross(
        vec3_normalize(up_serves ? right : orbit_direction((orbit){azimuth + 90, 0})), view->forward));
    return up_serves;
}

camera camera_moved(affine transform, camera view) {
    const vec3 up = affine_direction(transform, view.up);
    view.position = affine_point(transform, view.position);
    view.forward = vec3_normalize_or(affine_direction(transform, view.forward), view.forward);
    view.up = vec3_normalize_or(vec3_cross(vec3_cross(view.forward, up), view.forward), view.up);
    view.height *= vec3_length(up);
    return view;
}
