// The viewpoint.
#ifndef SCENE_CAMERA_H
#define SCENE_CAMERA_H

#include "base/affine.h"
#include "base/hash.h"
#include "scene/motion.h"

typedef enum projection { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } projection;

// OpenGL's camera looks down -Z with +Y up, and OpenCV's down +Z with +Y down.
typedef enum camera_axes { AXES_OPENGL, AXES_OPENCV } camera_axes;

// In pixels from the picture's top left corner. An orthographic camera's focal lengths are for one scene
// unit.
typedef struct intrinsics {
    double focal_x, focal_y, center_x, center_y;
} intrinsics;

// The same as shares of the picture's width and height, so that it suits any size.
typedef intrinsics calibration;

BEGIN_UNPADDED
typedef struct camera {
    calibration lens; // unless all zero, it stands in place of `fov` and `height`
    const char *name; // may be NULL
    projection projection;
    vec3 position;
    vec3 forward, up; // unit and at right angles
    float fov;        // perspective: vertical, in degrees
    float height;     // orthographic: of the view, in scene units
    float near, far;  // the clip planes' depths; 0: automatic
    motion motion;
    camera_axes axes;             // of the layers that are in camera space
    const struct camera *unmoved; // of a model's camera that moves: itself, where its motion begins
} camera;
END_UNPADDED

// A direction, in degrees: from +Z towards +X, and up from the horizon.
typedef struct orbit {
    float azimuth, elevation;
} orbit;

static inline bool camera_is_calibrated(const camera *view) {
    return view->lens.focal_y > 0;
}

intrinsics camera_intrinsics(const camera *view, int width, int height);

vec3 orbit_direction(orbit angles);
orbit orbit_of(vec3 direction);

// Sets `up` at right angles to `forward`. False if it lay along it, so that the azimuth had to decide.
bool camera_level(camera *view, float azimuth);

camera camera_moved(affine transform, camera view);

#endif
