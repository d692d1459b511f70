// How a model's animated properties reach its materials, lights and cameras. The properties are plain numbers
// in the file's own units, so that clips blend them as they blend anything else.
#ifndef SCENE_DRIVERS_H
#define SCENE_DRIVERS_H

#include "scene/material.h"

typedef enum driver_kind {
    DRIVE_NUMBERS,      // `width` of them, each scaled and then clamped
    DRIVE_EMISSION,     // a colour, from a colour and a strength
    DRIVE_UV_TRANSFORM, // from a uv_transform_parts
} driver_kind;

// Sets one field of a struct.
typedef struct driver {
    driver_kind kind;
    uint32_t first_property, width;
    float scale, least, most;
    size_t offset;
    const struct driver *next; // of the same struct
} driver;

// As in KHR_texture_transform: scale, then turn, then offset.
typedef struct uv_transform_parts {
    vec2 offset;
    float radians;
    vec2 scale;
} uv_transform_parts;

uv_transform uv_transform_from_parts(uv_transform_parts parts);

// `first` may be NULL.
void drivers_apply(const driver *first, const float *properties, void *target);

#endif
