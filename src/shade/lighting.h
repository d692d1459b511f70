// A frame's lights and their shadows, ready for shading. Workers only read it.
#ifndef SHADE_LIGHTING_H
#define SHADE_LIGHTING_H

#include "shade/albedo_tables.h"
#include "shade/shadow/atlas.h"
#include "trace/ray_bvh.h"

// A light with what does not change from point to point worked out.
typedef struct prepared_light {
    const light *source;
    vec3 strength;                   // colour times intensity, over pi
    float per_range_squared;         // 0 when unlimited
    float cone_scale, cone_offset;   // a spot's share is saturate(cosine * scale + offset)^2
    float source_radius;             // in scene units, or for the sun as a tangent
    const shadow_sections *sections; // NULL unless it has shadow maps
    bool traced;                     // all of its shadows come from rays
} prepared_light;

// The lights that may reach somewhere, in the world's order.
typedef struct light_list {
    const prepared_light **lights;
    size_t count;
} light_list;

enum { REFERENCE_SOFT_RAYS = 64 };

typedef struct frame_lighting {
    const world *world;
    const view *view;          // the camera's; may be NULL without an atlas
    const shadow_atlas *atlas; // NULL: lights that ask for shadow maps get traced shadows
    int soft_rays;   // for the traced shadow of a light with a size: a power of two; 0 makes it hard
    bool incoherent; // the points are where rays have hit, and are scattered; it needs `rays`

    light_list all_lights;    // those that give any light
    bool has_shadows;         // from any of them
    const world_bvh *casters; // NULL unless a light has shadows
    const world_bvh *glass;   // NULL unless glass casts shadows
    const ray_bvh *rays;      // NULL unless something needs it
    affine environment_from_world;
    albedo_tables tables; // for the materials that have extensions
} frame_lighting;

// Fills in the rest from the members above `all_lights`.
bool lighting_prepare(tsr_context *context, frame_lighting *lighting, tsr_error *error);

// For a part of the view, whose corners are in pixels. `list` has room for all lights.
void lighting_list(const frame_lighting *lighting, vec2 low, vec2 high, light_list *list);

#endif
