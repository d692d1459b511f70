// Lights, in the units of KHR_lights_punctual, and the light that comes from all around.
#ifndef SCENE_LIGHT_H
#define SCENE_LIGHT_H

#include "base/affine.h"
#include "base/hash.h"
#include "scene/motion.h"

typedef enum light_type { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT } light_type;
typedef enum shadow_method { SHADOWS_MAP, SHADOWS_TRACED, SHADOWS_NONE } shadow_method;

BEGIN_UNPADDED
typedef struct light {
    const char *name; // may be NULL
    light_type type;
    vec3 color;
    float intensity;
    vec3 position;                  // point and spot
    vec3 direction;                 // unit, where the light travels; directional and spot
    float range;                    // point and spot; 0: unlimited
    float inner_angle, outer_angle; // spot: degrees from the axis where the light starts to fade, and ends
    shadow_method shadows;
    float size; // softens shadows: the source's diameter, in degrees if directional, else in scene units
    motion motion;
    uint32_t unused;
    const struct light_rig *rig; // NULL if it never changes
} light;
END_UNPADDED

// As in glTF, a light's intensity, range and size do not scale.
static inline light light_moved(affine transform, light source) {
    source.position = affine_point(transform, source.position);
    source.direction = vec3_normalize_or(affine_direction(transform, source.direction), source.direction);
    return source;
}

static inline bool light_shines(const light *source) {
    return source->intensity > 0 && vec3_largest(source->color) > 0;
}

static inline bool light_has_range(const light *source) {
    return source->type != LIGHT_DIRECTIONAL && source->range > 0;
}

typedef struct ambient_light {
    vec3 color;
    float intensity;
} ambient_light;

// Adds to the ambient light.
BEGIN_UNPADDED
typedef struct environment_light {
    const struct environment_map *map; // NULL: none
    uint64_t map_fingerprint;
    float intensity;
    float rotation;  // degrees about +Y
    bool background; // shown behind the scene, in place of the background colour
    bool unused[7];
} environment_light;
END_UNPADDED

static inline bool environment_is_background(const environment_light *environment) {
    return environment->map && environment->background;
}

#endif
