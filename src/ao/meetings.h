// Where the four lines at a cell's corners meet a mesh.
#ifndef AO_MEETINGS_H
#define AO_MEETINGS_H

#include "base/kernel.h"
#include "mesh/bvh.h"

// Lines along one axis of object space. Bit 0 of a line's number chooses its place on the first axis, and bit
// 1 on the second.
typedef struct cell_lines {
    int axes[3]; // two across the lines, then the one along them
    double across[2][2];
    double middle; // along them
    float range;   // how far from there a meeting may be
    double facing; // the sign that a triangle's normal must have along the lines
} cell_lines;

typedef struct meeting {
    float distance; // from the middle; the range if there is none
    uint32_t triangle;
    double weights[2]; // of its second and third corners
} meeting;

// For each line, the meeting that is nearest to the middle.
KERNEL_DECLARE(void, find_meetings, const mesh *shape, const bvh *tree, const cell_lines *lines,
               meeting found[4]);

#endif
