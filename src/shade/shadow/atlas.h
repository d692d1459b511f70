// All of a frame's shadow maps, as sections of one block of texels.
#ifndef SHADE_SHADOW_ATLAS_H
#define SHADE_SHADOW_ATLAS_H

#include "base/context.h"
#include "raster/view.h"
#include "shade/drawable.h"

enum { MAX_CASCADES = 5, CUBE_FACES = 6, MAX_SECTIONS = CUBE_FACES };

// Empty texels around the casters, so that a filter at the edge finds nothing amiss.
enum { SECTION_MARGIN = 3 };

// How far a soft light's sections reach past their cone or face, as a tangent, so that penumbras cross edges.
#define SOFT_OVERLAP 0.25F

typedef struct depth_range {
    float start, end;
} depth_range;

typedef struct shadow_section {
    view view;      // the light's
    size_t offset;  // of its rows of nearness values in the atlas
    float caster_z; // no caster is nearer to the light

    depth_range fade_in, fade_out; // the camera depths over which a cascade takes over, and hands on
    int face;                      // of a cube: twice the axis, plus 1 for its negative side; otherwise -1
} shadow_section;

typedef struct shadow_sections {
    int count; // 0: nothing that this light reaches is in shadow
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

// Fits sections to the camera's view, and draws those that the cache's atlas does not hold already. It lasts
// until the next is prepared.
const shadow_atlas *shadow_atlas_prepare(tsr_context *context, const shadow_request *request,
                                         tsr_error *error);

#endif
