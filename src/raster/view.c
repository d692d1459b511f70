#include "raster/view.h"

view view_along(projection kind, vec3 eye, vec3 forward, vec3 up) {
    const vec3 right = vec3_normalize_or(vec3_cross(forward, up), vec3_perpendicular(forward));
    return (view){.projection = kind,
                  .eye = eye,
                  .right = right,
                  .down = vec3_cross(forward, right),
                  .forward = forward,
                  .scale = 1};
}

view view_of_camera(const camera *lens, int width, int height, box scene_bounds) {
    view eye = view_along(lens->projection, lens->position, lens->forward, lens->up);
    eye.width = width;
    eye.height = height;
    eye.center = (vec2){0.5F * (float)width, 0.5F * (float)height};
    if (!view_is_perspective(&eye)) {
        eye.scale = (float)height / lens->height;
        return eye;
    }
    // Nearness is a float, so a very close near plane costs no precision further away.
    const box seen = affine_box(view_from_object(&eye, affine_identity()), scene_bounds);
    eye.near = max_float(seen.high.z * 1e-7F, 1e-30F);
    eye.scale = eye.center.y / (float)tan_degrees((double)lens->fov / 2);
    return eye;
}

static vec3 to_view_space(const view *eye, vec3 direction) {
    return (vec3){vec3_dot(direction, eye->right) * eye->scale, vec3_dot(direction, eye->down) * eye->scale,
                  vec3_dot(direction, eye->forward)};
}

affine view_from_object(const view *eye, affine world_from_object) {
    return (affine){to_view_space(eye, world_from_object.x), to_view_space(eye, world_from_object.y),
                    to_view_space(eye, world_from_object.z),
                    to_view_space(eye, vec3_subtract(world_from_object.origin, eye->eye))};
}

vec3 view_unproject(const view *eye, vec2 pixel, float z) {
    const float size = view_pixel_size(eye, z);
    const vec3 ahead = vec3_add_scaled(eye->eye, eye->forward, z);
    return vec3_add_scaled(vec3_add_scaled(ahead, eye->right, (pixel.x - eye->center.x) * size), eye->down,
                           (pixel.y - eye->center.y) * size);
}

// How far the point (across, z) is past the plane that projects to `limit`, in scene units.
static float distance_past(const view *eye, float across, float z, float limit) {
    const float slope = limit / eye->scale;
    return view_is_perspective(eye) ? (across - slope * z) / sqrtf(1 + slope * slope) : across - slope;
}

bool view_sees_sphere(const view *eye, vec2 low, vec2 high, vec3 center, float radius) {
    const vec3 offset = vec3_subtract(center, eye->eye);
    const float x = vec3_dot(offset, eye->right);
    const float y = vec3_dot(offset, eye->down);
    const float z = vec3_dot(offset, eye->forward);
    return z + radius >= eye->near && distance_past(eye, x, z, high.x - eye->center.x) <= radius &&
           distance_past(eye, x, z, low.x - eye->center.x) >= -radius &&
           distance_past(eye, y, z, high.y - eye->center.y) <= radius &&
           distance_past(eye, y, z, low.y - eye->center.y) >= -radius;
}
