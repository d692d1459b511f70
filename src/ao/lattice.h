// The lines on which an instance's receivers stand.
//
// A lattice follows its instance's axes, in world units. Its lines are counted from the world's origin, so
// they owe nothing to bounds, which a far corner of the mesh or a wider ground would change. Each level
// halves the cells, and keeps the lines of the level above.
#ifndef AO_LATTICE_H
#define AO_LATTICE_H

#include "ao/occluders.h"

enum { LATTICE_MAX_LEVEL = 110 };

// The width of level 0's cells. It is odd, and the lines through the origin are moved aside, so that none
// runs along a wall that stands at a round number: a receiver in a wall's own plane sees neither side of it.
#define LATTICE_UNIT 1.0137F

// The lattice's coordinates are those of object space, times `length`, plus `shift`.
typedef struct lattice {
    float length[3];
    double shift[3];
    float low[3], high[3]; // the mesh's bounds
    float world_size;      // the longest side of those
} lattice;

// For an instance that has area.
lattice lattice_of(const occluder_tree *occluders, uint32_t instance_index);

float lattice_width(int level);

// In object space. Lines on the mesh's bounds or past them move a little inside, to meet a box's faces.
double lattice_line(const lattice *grid, int axis, int level, int32_t index);

#endif
