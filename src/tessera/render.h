// Rendering a scene to images in memory.
#ifndef TESSERA_RENDER_H
#define TESSERA_RENDER_H

#include "camera.h"
#include "image.h"

typedef enum tsr_layer {
    TSR_LAYER_COLOR,         // RGB, or RGBA when the background is transparent
    TSR_LAYER_AO,            // one channel: the open share of the hemisphere; background 1
    TSR_LAYER_DEPTH,         // one channel: distance along the camera's axis; background 0
    TSR_LAYER_NORMAL,        // unit shading normal in world space; background 0
    TSR_LAYER_ALBEDO,        // linear base colour; background 0
    TSR_LAYER_ID,            // one channel: 1 + the object's place in depth-first order; background 0
    TSR_LAYER_CAMERA_NORMAL, // the normal in the camera's space, by `camera.axes`
    TSR_LAYER_POSITION,      // in world space; background 0
    TSR_LAYER_UV,            // u, v and 1; 0 where there are none
    TSR_LAYER_MOTION,      // pixels to the right and down until the next frame, and 1; 0 where it is unknown
    TSR_LAYER_PART_ID,     // one channel, as are the next two: from 1, for each mesh that is drawn
    TSR_LAYER_INSTANCE_ID, // for each copy of an object, with all its parts
    TSR_LAYER_MATERIAL_ID,
    // Only the path tracer has these three. The rasterizer refuses them, or leaves them 0 if every layer is
    // wanted.
    TSR_LAYER_DIRECT,   // linear, after exposure: the light that has scattered once at most
    TSR_LAYER_INDIRECT, // the rest
    TSR_LAYER_NOISE,    // one channel: the luminance's relative standard error
    TSR_LAYER_COUNT
} tsr_layer;

// In pixels, from the top left.
typedef struct tsr_rectangle {
    int x, y, width, height;
} tsr_rectangle;

enum { TSR_SHARD_ROWS = 16 };

// Begin with tsr_default_render_options() and edit.
typedef struct tsr_render_options {
    double time;                 // seconds
    unsigned layers;             // bit (1 << layer) for each layer wanted beside the colour
    tsr_channel_type color_type; // TSR_UINT8: tone-mapped sRGB. TSR_FLOAT: linear, after exposure
    tsr_channel_type layer_type; // TSR_UINT8: a viewable mapping. TSR_FLOAT: the values above
    const tsr_camera *camera;    // NULL: the scene's
    int width, height;           // 0: the camera's if there is one, or else the scene's
    tsr_rectangle crop; // the part to render, with the pixels that it has in the whole; all 0: the whole
    bool labels;        // for tsr_frame_label
    // The path tracer takes only every `shard_count`th band of TSR_SHARD_ROWS rows, from number `shard`,
    // which counts from 1. Both 0: all.
    int shard, shard_count;
    uint64_t reserved[10];
} tsr_render_options;

typedef struct tsr_frame_stats {
    double ao_ms;     // preparing AO, and computing it on demand
    double shadow_ms; // drawing shadow maps
    double render_ms; // everything else, from culling to finished pixels
    uint64_t triangles;
    uint64_t triangles_drawn; // those that outlive the culling of clusters
    uint64_t ao_bytes;        // the memory that AO holds
} tsr_frame_stats;

// One id that a frame shows.
typedef struct tsr_label {
    uint32_t id;
    uint32_t object_id; // as in the id layer; for a material, of the first object that has it
    const char *name;   // may be NULL
    tsr_rectangle box;  // of its pixels
    uint64_t pixels;
} tsr_label;

typedef struct tsr_frame tsr_frame;

TSR_API tsr_render_options tsr_default_render_options(void);

// The context must be the one that loaded the scene. NULL options are the default ones.
TSR_API tsr_frame *tsr_render(tsr_context *context, const tsr_scene *scene, const tsr_render_options *options,
                              tsr_error *error);
TSR_API void tsr_frame_free(tsr_frame *frame);

// The frame owns what these return. A layer that was not asked for is NULL.
TSR_API const tsr_image *tsr_frame_layer(const tsr_frame *frame, tsr_layer layer);
TSR_API const tsr_frame_stats *tsr_frame_statistics(const tsr_frame *frame);
TSR_API const tsr_camera *tsr_frame_camera(const tsr_frame *frame); // of the whole picture, whatever the crop

// For a layer of ids, if the options asked for labels. They are in rising order, and NULL past the end.
TSR_API const tsr_label *tsr_frame_label(const tsr_frame *frame, tsr_layer layer, size_t index);

// One EXR file with the colour, and with the layers of these bits as channels named like "normal.X". All must
// be floats.
TSR_API bool tsr_frame_write_exr(const tsr_frame *frame, unsigned layers, const char *path, tsr_error *error);

// A layer's floats in 8 bits, as TSR_UINT8 renders it, or in 16. Those hold ids as they are and depth in
// steps of `depth_unit`, and what does not fit is an error.
TSR_API tsr_image *tsr_layer_encode(const tsr_image *values, tsr_layer layer, tsr_channel_type type,
                                    double depth_unit, tsr_error *error);

typedef enum tsr_tone_curve { TSR_TONE_NEUTRAL, TSR_TONE_ACES, TSR_TONE_NONE } tsr_tone_curve;

// Begin with tsr_default_tone_options() and edit.
typedef struct tsr_tone_options {
    tsr_tone_curve curve;
    double exposure; // in stops, beyond what the floats have had
    bool has_background;
    float background[3]; // linear; it is laid under the result, with no exposure or curve
    uint64_t reserved[8];
} tsr_tone_options;

TSR_API tsr_tone_options tsr_default_tone_options(void);

// From linear floats to 8-bit sRGB. The floats of a render with one sample a pixel and a transparent
// background give that render's own 8 bits. With more samples, a render applies the curve to each.
TSR_API tsr_image *tsr_tone_map(tsr_context *context, const tsr_image *linear,
                                const tsr_tone_options *options, tsr_error *error);

// As --aov has it, such as "depth" or "camera_normal". NULL for what is no layer.
TSR_API const char *tsr_layer_name(tsr_layer layer);

#endif
