// The ids of parts, instances and materials, and the labels that describe them. They follow the order of the
// scene, so they are the same in every frame and view.
#ifndef RENDER_SEGMENTS_H
#define RENDER_SEGMENTS_H

#include "tessera/render.h"
#include "world/world.h"

typedef struct segment_ids {
    uint32_t instance, material;
    uint32_t part_in_model;
} segment_ids;

typedef struct segments {
    const tsr_scene *scene;
    const world *world;
    segment_ids *ids;          // for each of the world's instances
    uint32_t *first_of_object; // 1 + the first of those that each object has
} segments;

bool segments_number(const tsr_scene *scene, const world *posed, segments *numbered, tsr_error *error);

// `placed` is one of the world's instances, or NULL for an object's billboards.
uint32_t segment_id(const segments *numbered, tsr_layer layer, const instance *placed, uint32_t object_id);

typedef struct label_list {
    const tsr_label *items;
    size_t count;
} label_list;

// For each id that the floats of `image` show, in rising order.
bool segments_label(arena *memory, const segments *numbered, tsr_layer layer, const tsr_image *image,
                    label_list *labels, tsr_error *error);

#endif
