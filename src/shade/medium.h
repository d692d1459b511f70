// The solids that a ray is inside, which decide how it bends and what absorbs it. Solids may nest, as water
// does in a glass, and may overlap: there the one that was entered last counts.
#ifndef SHADE_MEDIUM_H
#define SHADE_MEDIUM_H

#include "world/world.h"

enum { MAX_NESTED_MEDIA = 4, ALL_COLORS = -1 };

// Starts as {0}, in the air.
typedef struct medium_stack {
    int depth;
    uint32_t instances[MAX_NESTED_MEDIA]; // the innermost is last
} medium_stack;

// The far side's index over the near side's, for a ray that meets a solid, from behind if `back`. `channel`
// is 0, 1 or 2 for a ray of red, green or blue light, or ALL_COLORS.
float medium_eta(const world *posed, const medium_stack *media, uint32_t solid, bool back, int channel);

// The ray goes through that surface.
void medium_cross(const world *posed, medium_stack *media, uint32_t solid, bool back);

// What a ray has come through to that hit, which may be on any instance; NULL for air.
const material *medium_before(const world *posed, const medium_stack *media, uint32_t instance_index,
                              bool back);

// By the Beer-Lambert law, the share that is left after a distance is 2^(distance * this).
vec3 medium_log2_transmittance(const material *solid);

#endif
