// How the world lands on a grid of pixels: a camera's, or a shadow map's.
//
// View space has x to the right and y down, both multiplied by `scale`, and z ahead in scene units. A point's
// pixel is center + (x, y) / z in perspective, and center + (x, y) otherwise. Its *nearness*, which depth
// buffers hold, is 1 / z or -z: linear across the screen either way, and larger in front.
#ifndef RASTER_VIEW_H
#define RASTER_VIEW_H

#include "base/affine.h"
#include "scene/camera.h"

typedef struct view {
    projection projection;
    vec3 eye;
    vec3 right, down, forward; // orthonormal
    float scale;               // pixels a scene unit; in perspective, at z = 1
    vec2 center;               // a multiple of half a pixel, within TSR_MAX_IMAGE_SIDE of every pixel
    float near;                // nothing with a smaller z is drawn; positive in perspective
    int width, height;
} view;

static inline bool view_is_perspective(const view *eye) {
    return eye->projection == PROJECTION_PERSPECTIVE;
}

// Looks along the unit vector `forward` with unit scale and no pixels yet.
view view_along(projection kind, vec3 eye, vec3 forward, vec3 up);

// The camera's view of a scene with these bounds.
view view_of_camera(const camera *lens, int width, int height, box scene_bounds);

affine view_from_object(const view *eye, affine world_from_object);

// The width of a pixel in scene units at this z.
static inline float view_pixel_size(const view *eye, float z) {
    return (view_is_perspective(eye) ? z : 1) / eye->scale;
}

// The point at depth z that lands on `pixel`.
vec3 view_unproject(const view *eye, vec2 pixel, float z);

// Whether a sphere may reach into the part of the view between two corners, given in pixels.
bool view_sees_sphere(const view *eye, vec2 low, vec2 high, vec3 center, float radius);

#endif
