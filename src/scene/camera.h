// The viewpoint. Near and far planes are the renderer's business.
#ifndef SCENE_CAMERA_H
#define SCENE_CAMERA_H

#include "base/affine.h"
#include "base/hash.h"
#include "scene/motion.h"

typedef enum projection { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } projection;

BEGIN_UNPADDED
typedef struct camera {
    const char *name; // may be NULL
    projection projection;
    vec3 position;
    vec3 forward, up; // unit and at right angles
    float fov;        // perspective: vertical, in degrees
    float height;     // orthographic: of the view, in scene units
    motion motion;
    uint32_t unused;
    const struct camera *unmoved; // of a model's camera that moves: itself, where its motion begins
} camera;
END_UNPADDED

// A direction, in degrees: from +Z towards +X, and up from the horizon.
typedef struct orbit {
    float azimuth, elevation;
} orbit;

vec3 orbit_direction(orbit angles);
orbit orbit_of(vec3 direction);

// Sets `up` at right angles to `forward`. False if it lay along it, so that the azimuth had to decide.
bool camera_level(camera *view, float azimuth);

camera camera_moved(affine transform, camera view);

#endif
