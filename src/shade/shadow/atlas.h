// All of a frame's shadow maps, as sections of one block of texels. They spare rays where the answer is
// plain, and need not cover everything: what they leave undecided is traced.
#ifndef SHADE_SHADOW_ATLAS_H
#define SHADE_SHADOW_ATLAS_H

#include "base/context.h"
#include "raster/tile.h"
#include "shade/drawable.h"

enum { CUBE_FACES = 6, MAX_SECTIONS = 8 };

// A map finds penumbras up to this radius.
enum { PENUMBRA_TILES = 2, PENUMBRA_TEXELS = PENUMBRA_TILES * TILE_SIDE };

// The last bit of a texel's nearness is set where a cut-out has detail that the texel may have missed.
enum { DOUBT_BIT = 1 };

// Its sides are whole tiles. After its rows of texels come 1 + PENUMBRA_TILES planes with a value for each
// tile: the greatest nearness within 0, 1 and 2 tiles of it.
typedef struct shadow_section {
    view view;     // the light's; its centre is a whole number of tiles, and it may have no pixels
    size_t offset; // in the atlas

    // What it answers for, in texels from the view's centre. Where that is outside the view, nothing casts.
    vec2 low, high;
    float least_pixel, most_pixel; // and the sizes of the pixels that it answers for
} shadow_section;

typedef struct shadow_sections {
    int count;
    shadow_section sections[MAX_SECTIONS];
} shadow_sections;

typedef struct shadow_atlas {
    shadow_sections *lights; // one for each of the world's
    float *texels;
} shadow_atlas;

// What a frame's maps are made from.
typedef struct shadow_request {
    const world *world;
    const image_settings *settings;
    const view *camera_view;
    const drawable *drawables; // one for each instance
} shadow_request;

// Fits sections to what the camera sees, and draws those that the cache's atlas does not hold already. It
// lasts until the next is prepared.
const shadow_atlas *shadow_atlas_prepare(tsr_context *context, const shadow_request *request,
                                         tsr_error *error);

static inline size_t section_texel_count(const shadow_section *section) {
    return (size_t)section->view.width * (size_t)section->view.height;
}

// In scene units, or for the sun as a tangent.
static inline float light_source_radius(const light *source) {
    return source->type == LIGHT_DIRECTIONAL ? (float)tan_degrees((double)source->size / 2)
                                             : source->size / 2;
}

#endif
