// Rendering a scene to images in memory.
#ifndef TESSERA_RENDER_H
#define TESSERA_RENDER_H

#include "image.h"
#include "scene.h"

typedef enum tsr_layer {
    TSR_LAYER_COLOR,  // RGB, or RGBA when the background is transparent
    TSR_LAYER_AO,     // one channel: the open share of the hemisphere; background 1
    TSR_LAYER_DEPTH,  // one channel: distance along the camera's axis; background 0
    TSR_LAYER_NORMAL, // unit shading normal in world space; background 0
    TSR_LAYER_ALBEDO, // linear base colour; background 0
    TSR_LAYER_ID,     // one channel: 1 + the object's place in depth-first order; background 0
    TSR_LAYER_COUNT
} tsr_layer;

// A viewpoint, in place of the scene's. Begin with tsr_default_camera() and edit.
typedef struct tsr_camera {
    double position[3], target[3], up[3];
    double fov;    // vertical, in degrees; 0 for an orthographic camera
    double height; // of an orthographic camera's view, in scene units
    uint64_t reserved[53];
} tsr_camera;

// In pixels, from the top left.
typedef struct tsr_rectangle {
    int x, y, width, height;
} tsr_rectangle;

// Begin with tsr_default_render_options() and edit.
typedef struct tsr_render_options {
    double time;                 // seconds
    unsigned layers;             // bit (1 << layer) for each layer wanted beside the colour
    tsr_channel_type color_type; // TSR_UINT8: tone-mapped sRGB. TSR_FLOAT: linear, after exposure
    tsr_channel_type layer_type; // TSR_UINT8: a viewable mapping. TSR_FLOAT: the values above
    const tsr_camera *camera;    // NULL: the scene's
    int width, height;           // 0: the scene's
    tsr_rectangle crop; // the part to render, with the pixels that it has in the whole; all 0: the whole
    uint64_t reserved[12];
} tsr_render_options;

typedef struct tsr_frame_stats {
    double ao_ms;     // preparing AO, and computing it on demand
    double shadow_ms; // drawing shadow maps
    double render_ms; // everything else, from culling to finished pixels
    uint64_t triangles;
    uint64_t triangles_drawn; // those that outlive the culling of clusters
    uint64_t ao_bytes;        // the memory that AO holds
} tsr_frame_stats;

typedef struct tsr_frame tsr_frame;

// At (0, 0, 1), looking at the origin with +Y up and a field of view of 40 degrees.
TSR_API tsr_camera tsr_default_camera(void);

TSR_API tsr_render_options tsr_default_render_options(void);

// The context must be the one that loaded the scene. NULL options are the default ones.
TSR_API tsr_frame *tsr_render(tsr_context *context, const tsr_scene *scene, const tsr_render_options *options,
                              tsr_error *error);
TSR_API void tsr_frame_free(tsr_frame *frame);

// The frame owns what these return. A layer that was not asked for is NULL.
TSR_API const tsr_image *tsr_frame_layer(const tsr_frame *frame, tsr_layer layer);
TSR_API const tsr_frame_stats *tsr_frame_statistics(const tsr_frame *frame);

// "color", "ao", "depth", "normal", "albedo" or "id".
TSR_API const char *tsr_layer_name(tsr_layer layer);

#endif
