// The surfaces that occlude as separate discs in world space, for `method: bunnell`.
#ifndef AO_DISC_CLOUD_H
#define AO_DISC_CLOUD_H

#include "ao/occluders.h"

typedef struct surface_disc {
    vec3 center, normal;
    float area; // less by what is transparent
} surface_disc;

typedef struct disc_cloud {
    const surface_disc *discs;
    uint32_t count;
} disc_cloud;

// A disc at each vertex, with a third of the area of the triangles around it. Refuses over AO_MAX_DISCS.
bool discs_at_vertices(const occluder_tree *occluders, arena *memory, disc_cloud *cloud, tsr_error *error);

// Up to `count` discs of equal area, no two much closer than the rest (a Poisson disc distribution).
bool discs_by_darts(const occluder_tree *occluders, uint32_t count, arena *memory, disc_cloud *cloud,
                    tsr_error *error);

#endif
