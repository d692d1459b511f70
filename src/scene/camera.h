// The viewpoint. Near and far planes are the renderer's business.
#ifndef SCENE_CAMERA_H
#define SCENE_CAMERA_H

#include "base/vector.h"

typedef enum projection { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } projection;

typedef struct camera {
    const char *name; // may be NULL
    projection projection;
    vec3 position;
    vec3 forward, up; // unit and at right angles
    float fov;        // perspective: vertical, in degrees
    float height;     // orthographic: of the view, in scene units
} camera;

#endif
