// Textures from files and from the built-in patterns, through the cache, several in parallel.
#ifndef LOAD_TEXTURES_H
#define LOAD_TEXTURES_H

#include "image/texture.h"
#include "scene/light.h"

typedef struct texture_request {
    // A file's path, or "builtin:PATTERN/MAP": bricks, cobbles, checker or noise, and color, normal or
    // height. With `bytes`, it only names the image, in messages and as its identity.
    const char *source;
    const void *bytes; // an image file in memory, or NULL
    size_t size;
    texture_options options;

    // Results. Asking for the alpha of an image that is wholly opaque succeeds
    // with no texture.
    const texture *texture;
    bool is_grey; // the image's three colours are equal everywhere
    bool failed;
    tsr_error cause; // "SOURCE: why", when it failed
} texture_request;

// Fills in every request's results. It is for the caller to make a failed one an error or a warning; this
// fails only when memory runs out. The textures are in the cache, and last as long as `holder`.
bool textures_load(tsr_context *context, arena *holder, texture_request *requests, size_t count,
                   tsr_error *error);

// An equirectangular image's path, or "studio" for the built-in one. The context owns the result.
bool environment_load(tsr_context *context, arena *holder, const char *source, environment_light *sky,
                      tsr_error *error);

#endif
