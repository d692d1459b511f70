#include "raster/view.h"

#include "tessera/image.h"

view view_along(projection kind, vec3 eye, vec3 forward, vec3 up) {
    const vec3 right = vec3_normalize_or(vec3_cross(forward, up), vec3_perpendicular(forward));
    return (view){.projection = kind,
                  .eye = eye,
                  .right = right,
                  .down = vec3_cross(forward, right),
                  .forward = forward,
                  .scale = 1,
                  .stretch = 1};
}

view view_of_camera(const camera *lens, int width, int height, box scene_bounds) {
    view eye = view_along(lens->projection, lens->position, lens->forward, lens->up);
    eye.width = width;
    eye.height = height;
    const intrinsics pixels = camera_intrinsics(lens, width, height);
    eye.center = (vec2){(float)pixels.center_x, (float)pixels.center_y};
    eye.scale = (float)pixels.focal_y;
    eye.stretch = (float)(pixels.focal_x / pixels.focal_y);
    eye.near = lens->near;
    eye.far = lens->far;
    if (view_is_perspective(&eye) && lens->near == 0) {
        // Nearness is a float, so a very close near plane costs no precision further away.
        const box seen = affine_box(view_from_object(&eye, affine_identity()), scene_bounds);
        eye.near = max_float(seen.high.z * 1e-7F, 1e-30F);
    }
    return eye;
}

bool view_check(const view *eye, tsr_error *error) {
    const float across = max_float(eye->center.x, (float)eye->width - eye->center.x);
    const float down = max_float(eye->center.y, (float)eye->height - eye->center.y);
    return max_float(across, down) <= TSR_MAX_IMAGE_SIDE ||
           FAIL(error,
                "the camera's principal point (%g, %g) is further than the limit of %d pixels from a part of "
                "the picture",
                (double)eye->center.x - 0.5, (double)eye->center.y - 0.5, TSR_MAX_IMAGE_SIDE);
}

static vec3 to_view_space(const view *eye, vec3 direction) {
    return (vec3){vec3_dot(direction, eye->right) * (eye->scale * eye->stretch),
                  vec3_dot(direction, eye->down) * eye->scale, vec3_dot(direction, eye->forward)};
}

affine view_from_object(const view *eye, affine world_from_object) {
    return (affine){to_view_space(eye, world_from_object.x), to_view_space(eye, world_from_object.y),
                    to_view_space(eye, world_from_object.z),
                    to_view_space(eye, vec3_subtract(world_from_object.origin, eye->eye))};
}

vec3 view_unproject(const view *eye, vec2 pixel, float z) {
    const float size = view_pixel_size(eye, z);
    const vec3 ahead = vec3_add_scaled(eye->eye, eye->forward, z);
    return vec3_add_scaled(
        vec3_add_scaled(ahead, eye->right, (pixel.x - eye->center.x) / eye->stretch * size), eye->down,
        (pixel.y - eye->center.y) * size);
}

vec3 view_project(const view *eye, vec3 point) {
    const vec3 seen = to_view_space(eye, vec3_subtract(point, eye->eye));
    const float w = view_is_perspective(eye) ? seen.z : 1;
    return (vec3){eye->center.x + seen.x / w, eye->center.y + seen.y / w, seen.z};
}

view_ray view_ray_through(const view *eye, vec2 place) {
    const vec3 aside =
        vec3_add_scaled(vec3_scale(eye->right, (place.x - eye->center.x) / (eye->scale * eye->stretch)),
                        eye->down, (place.y - eye->center.y) / eye->scale);
    if (!view_is_perspective(eye)) {
        return (view_ray){vec3_add(eye->eye, aside), eye->forward, eye->near,
                          eye->far != 0 ? eye->far : FLT_MAX};
    }
    const vec3 to_unit_depth = vec3_add(eye->forward, aside);
    const float length = vec3_length(to_unit_depth);
    return (view_ray){eye->eye, vec3_scale(to_unit_depth, 1 / length), eye->near * length,
                      eye->far != 0 ? eye->far * length : FLT_MAX};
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
    return z + radius >= eye->near &&
           distance_past(eye, x, z, (high.x - eye->center.x) / eye->stretch) <= radius &&
           distance_past(eye, x, z, (low.x - eye->center.x) / eye->stretch) >= -radius &&
           distance_past(eye, y, z, high.y - eye->center.y) <= radius &&
           distance_past(eye, y, z, low.y - eye->center.y) >= -radius;
}
