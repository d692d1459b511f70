// All that the paths of one frame read.
#ifndef RENDER_PATH_SCENE_H
#define RENDER_PATH_SCENE_H

#include "raster/view.h"
#include "shade/albedo_tables.h"
#include "shade/drawable.h"
#include "shade/sampling/light_tree.h"
#include "shade/sampling/sky.h"
#include "trace/ray_bvh.h"

typedef struct path_scene {
    const world *world;
    path_settings settings;
    bool multiscatter;
    view view;

    const ray_bvh *bvh;
    const drawable *drawables; // one for each instance, as are the next
    const vec3 *log2_transmittances;
    albedo_tables tables;
    bool has_solids, has_panes; // glass with a thickness, and without

    sky_light sky;
    const light_tree *lights;
    const sun *suns;
    int sun_count;
} path_scene;

// Fills in what follows from the members before `bvh`. It lasts as long as the world.
bool path_scene_prepare(tsr_context *context, path_scene *scene, tsr_error *error);

#endif
