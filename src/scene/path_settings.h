// How the path tracer samples a picture.
#ifndef SCENE_PATH_SETTINGS_H
#define SCENE_PATH_SETTINGS_H

#include "base/hash.h"

enum { PATH_MAX_SAMPLES = 1 << 20, PATH_MAX_BOUNCES = 1024 };

BEGIN_UNPADDED
typedef struct path_settings {
    int samples, seed;
    int bounces;          // after the first hit
    float noise;          // a pixel stops at this relative standard error; 0: never
    float aperture;       // the lens's diameter; 0: a pinhole
    float focus_distance; // a depth; 0: that of the camera's target
} path_settings;
END_UNPADDED

#endif
