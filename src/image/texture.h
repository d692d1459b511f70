// Mip-mapped textures, laid out so that a bilinear look-up is one or two loads and no wrapping.
#ifndef IMAGE_TEXTURE_H
#define IMAGE_TEXTURE_H

#include "base/context.h"
#include "base/hash.h"
#include "base/vector.h"
#include "tessera/image.h"

// Three-channel texels have x in bits 0-10, y in 11-21 and z in 22-31, each a share of its largest code. A
// scalar has its own value in the low half, and that of the texel below it in the high half.
typedef enum texture_format {
    TEXTURE_COLOR,  // the square roots of linear RGB: one multiplication decodes it, and 8-bit sRGB survives
    TEXTURE_VECTOR, // three channels as the image has them: normal maps
    TEXTURE_SCALAR, // one 16-bit channel as the image has it: height, roughness, opacity
    TEXTURE_RGB9E5, // what TEXTURE_COLOR becomes for a float image with values above 1: a shared exponent
} texture_format;

typedef enum texture_wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } texture_wrap;

// What a scalar texture takes from its image. A grey image gives its grey for each colour; alpha is 1 where
// the image has none.
typedef enum texture_channel {
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
    CHANNEL_LUMINANCE, // Rec. 709's weights, on the values as they are stored
} texture_channel;

// How texels are filtered where they are smaller than pixels.
typedef enum texture_minification { MINIFY_AS_MAGNIFIED, MINIFY_LINEAR, MINIFY_NEAREST } texture_minification;

// All zero is a repeating, trilinear colour texture.
BEGIN_UNPADDED
typedef struct texture_options {
    texture_format format;
    texture_channel channel;
    texture_wrap wrap_u, wrap_v;
    texture_minification minification;
    bool nearest;       // no filtering between magnified texels
    bool nearest_level; // nor between levels
    bool no_mipmaps;    // only level 0
    bool has_ceilings;  // for a height map (image/ceilings.h)
} texture_options;
END_UNPADDED

static inline bool texture_minifies_nearest(const texture_options *options) {
    return options->minification == MINIFY_AS_MAGNIFIED ? options->nearest
                                                        : options->minification == MINIFY_NEAREST;
}

enum { TEXTURE_MAX_LEVELS = 16 };

// Level n is max(1, width >> n) by max(1, height >> n), with a border one texel wide all round: the opposite
// edge where it repeats, else the edge again. Texel (x, y) is at level_start[n] + (y + 1) * (its width + 2) +
// x + 1.
typedef struct texture {
    texture_options options;
    int width, height;
    int level_count;
    int32_t level_start[TEXTURE_MAX_LEVELS];
    const uint32_t *texels; // in an arena
    int32_t ceiling_start[TEXTURE_MAX_LEVELS];
    const int32_t *ceilings; // NULL unless the options ask for them
} texture;

// For TEXTURE_COLOR, integer images are sRGB and float images linear. The other formats hold 0 to 1.
const texture *texture_create(const tsr_context *context, arena *memory, const tsr_image *image,
                              texture_options options, tsr_error *error);

// One bilinear look-up in one level, decoded, for plain code; a scalar is in all three components.
vec3 texture_lookup(const texture *map, vec2 uv, int level);

#endif
