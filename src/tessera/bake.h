// Ambient occlusion for other tools: as vertex colours, or as a texture.
#ifndef TESSERA_BAKE_H
#define TESSERA_BAKE_H

#include "image.h"
#include "scene.h"

enum { TSR_MAX_BAKE_PADDING = 256, TSR_MAX_BAKE_VERTICES = 50 * 1000 * 1000 };

// Begin with tsr_default_bake_options() and edit. What is not chosen still occludes.
typedef struct tsr_bake_options {
    double time;          // seconds
    const char *object;   // the name or id of the object to bake, with its children; NULL: all but the ground
    const char *material; // only the surfaces whose material has this name; NULL: all

    // For a texture.
    int width, height;
    int padding;           // texels by which each UV island grows
    int uv_set;            // 0 or 1
    tsr_channel_type type; // TSR_UINT8 or TSR_FLOAT; linear either way
    uint64_t reserved[16];
} tsr_bake_options;

TSR_API tsr_bake_options tsr_default_bake_options(void);

// Writes a binary PLY in world space. Each vertex has the open share as the float `ao`, and as an sRGB grey.
TSR_API bool tsr_bake_vertices(tsr_context *context, const tsr_scene *scene, const tsr_bake_options *options,
                               const char *path, tsr_error *error);

// One channel: the open share at each texel, and 1 where there is no surface. Warns where UVs overlap.
TSR_API tsr_image *tsr_bake_texture(tsr_context *context, const tsr_scene *scene,
                                    const tsr_bake_options *options, tsr_error *error);

#endif
