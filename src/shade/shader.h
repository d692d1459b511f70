// Everything that shading needs in one frame. Workers only read it.
#ifndef SHADE_SHADER_H
#define SHADE_SHADER_H

#include "ao/ao.h"
#include "ao/trees.h"
#include "raster/draw.h"
#include "shade/drawable.h"
#include "shade/shadow/atlas.h"

// A light with what does not change from point to point worked out.
typedef struct shader_light {
    const light *source;
    vec3 strength;                   // colour times intensity, over pi
    float per_range_squared;         // 0 when unlimited
    float cone_scale, cone_offset;   // a spot's share is saturate(cosine * scale + offset)^2
    float source_radius;             // in scene units, or for the sun as a tangent
    const shadow_sections *sections; // NULL unless it has shadow maps
    bool traced;                     // its shadows come from rays
} shader_light;

typedef struct shader {
    const tsr_scene *scene;
    const view *view;
    const drawable *drawables;
    const raster_draw *draws; // one for each drawable, in the view

    const shader_light *lights; // those that give any light
    size_t light_count;
    bool has_shadows;             // from any of them
    const shadow_atlas *atlas;    // NULL: lights that ask for shadow maps get hard traced shadows
    const instance_tree *casters; // for traced shadows
    float rounding;               // how far rounding can put a position off its surface, in scene units
    affine environment_from_world;

    ao_solver *ao; // NULL: none
    unsigned ao_outputs;
} shader;

// The lights that may reach a part of the view, in the scene's order.
typedef struct light_list {
    const shader_light **lights;
    size_t count;
} light_list;

// Fills in the lights and the environment from the scene and the atlas.
bool shader_prepare_lights(shader *frame, arena *memory, tsr_error *error);

// `list` has room for all lights. The corners are in pixels.
void shader_list_lights(const shader *frame, vec2 low, vec2 high, light_list *list);

#endif
