// Which of a few points can see which of a cell's receivers. The lines are short and lie together, so one
// walk serves them all, and it tests boxes against a box.
#ifndef AO_SIGHT_LINES_H
#define AO_SIGHT_LINES_H

#include "base/kernel.h"
#include "trace/world_bvh.h"

enum { SIGHT_TARGETS = 4 };

// In world space, each clear of its surface.
typedef struct sight_lines {
    uint32_t points_used; // a bit for each
    int target_count;
    vec3 points[MAX_LANES], targets[SIGHT_TARGETS];
} sight_lines;

// For each target, a bit for each point from which it is hidden, whatever the other points are. Glass and
// blended surfaces hide if they stop half of the light.
KERNEL_DECLARE(void, find_hidden, const world_bvh *tree, const sight_lines *lines,
               uint32_t hidden[SIGHT_TARGETS]);

#endif
