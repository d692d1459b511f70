// A bounding volume hierarchy whose nodes are cells of the octree that halves all of space at powers of two.
//
// An item is in the cells that hold its centre. So adding or moving one leaves every other cell with the same
// items, where a heuristic would regroup them all. AO takes whole nodes as discs, and stays the same with
// them.
#ifndef TRACE_OCTREE_H
#define TRACE_OCTREE_H

#include "mesh/bvh.h"

// Reorders `items`, and puts one in each leaf.
bool octree_build(arena *memory, bvh_item *items, uint32_t count, bvh *tree, tsr_error *error);

#endif
