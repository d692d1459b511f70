// Materials, named or written in place, and their maps.
#ifndef LOAD_SCENE_MATERIALS_H
#define LOAD_SCENE_MATERIALS_H

#include "load/scene/loader.h"

// What an object must know of a material before its textures are loaded.
typedef struct scene_material {
    material surface;
    const material *over_vertex_colors; // the same, but white if it was given no colour
    unsigned uv_sets;                   // bit n: a map reads UV set n
    bool needs_tangents;
} scene_material;

// `given` is a name or a map of keys. Equal ones give the same material.
const scene_material *materials_find(loader *load, const file_scope *scope, const node *given);

// Checks the keys of all the file's named materials, whether or not an object uses them.
bool materials_check(loader *load, const file_scope *scope);

// Loads the maps of every material found so far, in parallel.
bool materials_load_maps(loader *load);

#endif
