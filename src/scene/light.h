// Lights, in the units of KHR_lights_punctual, and the light that comes from all around.
#ifndef SCENE_LIGHT_H
#define SCENE_LIGHT_H

#include "base/affine.h"
#include "base/hash.h"
#include "scene/motion.h"

typedef enum light_type { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT } light_type;
typedef enum shadow_method { SHADOWS_MAP, SHADOWS_TRACED, SHADOWS_NONE } shadow_method;

// A panel is a spot light that shines from all of its front, with a cosine in place of a cone.
typedef enum light_panel { PANEL_NONE, PANEL_RECTANGLE, PANEL_DISC } light_panel;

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
    light_panel panel;
    vec2 panel_size; // its width and height
    vec3 up;         // the side of a panel's that its height is along
    motion motion;
    bool is_in_panorama; // the rasterizer's stand-in for a source there
    bool unused[3];
    const struct light_rig *rig; // NULL if it never changes
} light;
END_UNPADDED

// As in glTF, a light's intensity, range and size do not scale.
static inline light light_moved(affine transform, light source) {
    source.position = affine_point(transform, source.position);
    source.direction = vec3_normalize_or(affine_direction(transform, source.direction), source.direction);
    source.up = vec3_normalize(affine_direction(transform, source.up));
    return source;
}

// From a panel's middle to the middles of two sides. Their cross product is along its direction.
static inline void light_panel_axes(const light *source, vec3 axes[2]) {
    const vec3 across =
        vec3_normalize_or(vec3_cross(source->up, source->direction), vec3_perpendicular(source->direction));
    axes[0] = vec3_scale(across, source->panel_size.x / 2);
    axes[1] = vec3_scale(vec3_cross(source->direction, across), source->panel_size.y / 2);
}

static inline float light_panel_area(const light *source) {
    return source->panel_size.x * source->panel_size.y * (source->panel == PANEL_DISC ? PI_F / 4 : 1);
}

// A spot's share is saturate(cosine * x + y)^2.
static inline vec2 light_cone(const light *source) {
    const float outer = (float)cos_degrees(source->outer_angle);
    const float scale = 1 / max_float((float)cos_degrees(source->inner_angle) - outer, 1e-6F);
    return (vec2){scale, -outer * scale};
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
    uint64_t map_fingerprint;
    const struct environment_map *map; // NULL: none
    float intensity;
    float rotation;  // degrees about +Y
    bool background; // shown behind the scene, in place of the background colour
    bool shadows;    // its bright sources are taken out of the map's levels, to be lights
    bool unused[14 - sizeof(void *)];
} environment_light;
END_UNPADDED

static inline bool environment_is_background(const environment_light *environment) {
    return environment->map && environment->background;
}

#endif
