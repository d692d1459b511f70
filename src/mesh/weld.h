// Finding points that are one. Both ways take linear time, and give each point a leader: the point that
// stands for it, which is its own leader.
#ifndef MESH_WELD_H
#define MESH_WELD_H

#include "base/context.h"
#include "base/vector.h"

// The leader is the first equal point.
bool weld_equal(const tsr_context *context, const vec3 *points, uint32_t count, uint32_t *leaders,
                tsr_error *error);

// A group of points within `tolerance` of each other, and clear of the rest, gets one leader. No leader is
// more than twice the tolerance from its point along any axis, so a dense row is never drawn together. The
// tolerance must be above 2^-23 of the points' extent.
bool weld_near(const tsr_context *context, const vec3 *points, uint32_t count, double tolerance,
               uint32_t *leaders, tsr_error *error);

#endif
