// The picture to make, and how.
#ifndef SCENE_IMAGE_SETTINGS_H
#define SCENE_IMAGE_SETTINGS_H

#include "base/hash.h"
#include "base/vector.h"

typedef enum integrator { INTEGRATOR_RASTER, INTEGRATOR_PATH } integrator;
typedef enum tone_curve { TONE_NEUTRAL, TONE_ACES, TONE_NONE } tone_curve;
typedef enum shading_order { SHADING_DEFERRED, SHADING_FORWARD } shading_order;
typedef enum reflection_method { REFLECTIONS_ENVIRONMENT, REFLECTIONS_TRACED } reflection_method;
typedef enum layer_sampling { LAYERS_AT_FIRST_SAMPLE, LAYERS_AT_CENTER } layer_sampling;
typedef enum edge_mode { EDGES_NONE, EDGES_ALL, EDGES_FEATURE } edge_mode;
typedef enum unlit_mode { UNLIT_TONED, UNLIT_EXACT } unlit_mode;

enum { MAX_ANISOTROPY = 16 };

BEGIN_UNPADDED
typedef struct image_settings {
    int width, height;
    integrator integrator;
    int samples;     // 1, 4, 8 or 16
    vec4 background; // linear RGB with w = 1, or all zero for transparent
    float exposure;  // stops
    tone_curve tonemap;
    int anisotropy; // the most trilinear look-ups for one texture sample
    shading_order shading;
    layer_sampling layer_sampling;
    edge_mode edges;
    vec3 edge_color;
    float edge_width; // in pixels
    float edge_angle; // the degrees past which an edge is a feature
    vec4 backfaces;   // linear RGB with w = 1, or all zero for none
    unlit_mode unlit;
    uint32_t photo_fingerprint; // of the scene's background image
    int shadow_atlas;           // all shadow maps together have at most this many texels squared
    float point_size;           // of points and lines, in pixels
    reflection_method reflections;
    bool multiscatter, multiscatter_given; // when it is not given, the integrator decides
    bool size_given;                       // by the scene or an override, not by default
    bool culling;
} image_settings;
END_UNPADDED

// Whether even a material without extensions takes the whole BSDF in the rasterizer.
static inline bool core_needs_bsdf(const image_settings *image) {
    return image->multiscatter_given || image->reflections == REFLECTIONS_TRACED;
}

static inline float image_aspect(const image_settings *image) {
    return (float)image->width / (float)image->height;
}

#endif
