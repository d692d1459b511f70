// How the world lands on a grid of pixels: a camera's, or a shadow map's.
//
// View space has x to the right and y down, both in pixels at z = 1, and z ahead in scene units. A point's
// pixel is center + (x, y) / z in perspective, and center + (x, y) otherwise. Its *nearness*, which depth
// buffers hold, is 1 / z or -z: linear across the screen either way, and larger in front.
#ifndef RASTER_VIEW_H
#define RASTER_VIEW_H

#include "base/affine.h"
#include "base/error.h"
#include "scene/camera.h"

typedef struct view {
    projection projection;
    vec3 eye;
    vec3 right, down, forward; // orthonormal
    float scale;               // pixels a scene unit; in perspective, at z = 1
    float stretch;             // pixels across for each pixel down; 1 but for some calibrated cameras
    vec2 center;               // the principal point, within TSR_MAX_IMAGE_SIDE of every pixel
    float near;                // nothing with a smaller z is drawn; positive in perspective
    float far;                 // nor with a larger one, unless this is 0
    int width, height;
} view;

static inline bool view_is_perspective(const view *eye) {
    return eye->projection == PROJECTION_PERSPECTIVE;
}

// Looks along the unit vector `forward` with unit scale and no pixels yet.
view view_along(projection kind, vec3 eye, vec3 forward, vec3 up);

// The camera's view of a scene with these bounds.
view view_of_camera(const camera *lens, int width, int height, box scene_bounds);

// Whether the rasterizer's fixed point can hold the view.
bool view_check(const view *eye, tsr_error *error);

affine view_from_object(const view *eye, affine world_from_object);

// The height of a pixel in scene units at this z.
static inline float view_pixel_size(const view *eye, float z) {
    return (view_is_perspective(eye) ? z : 1) / eye->scale;
}

// The point at depth z that lands on `pixel`.
vec3 view_unproject(const view *eye, vec2 pixel, float z);

// The pixel that a point lands on, and its depth as z.
vec3 view_project(const view *eye, vec3 point);

// What a place on the film sees is origin + t * direction, for t from `near` to `far`.
typedef struct view_ray {
    vec3 origin, direction; // the direction is of unit length
    float near, far;
} view_ray;

// `place` is in pixels from the top left corner, so the first pixel's centre is (0.5, 0.5).
view_ray view_ray_through(const view *eye, vec2 place);

static inline float view_depth(const view *eye, float nearness) {
    return view_is_perspective(eye) ? 1 / nearness : -nearness;
}

// The nearness of the far plane, with which a depth buffer starts.
static inline float view_least_nearness(const view *eye) {
    return eye->far == 0 ? -FLT_MAX : view_is_perspective(eye) ? 1 / eye->far : -eye->far;
}

// Whether a sphere may reach into the part of the view between two corners, given in pixels.
bool view_sees_sphere(const view *eye, vec2 low, vec2 high, vec3 center, float radius);

#endif
