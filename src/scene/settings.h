// How a picture is made of a world: small values, which each render may change. A scene holds its file's.
#ifndef SCENE_SETTINGS_H
#define SCENE_SETTINGS_H

#include "scene/ao_settings.h"
#include "scene/image_settings.h"
#include "scene/path_settings.h"

BEGIN_UNPADDED
typedef struct render_settings {
    image_settings image;
    ao_settings ao;
    path_settings path;
} render_settings;
END_UNPADDED

#endif
