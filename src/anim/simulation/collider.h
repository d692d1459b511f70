// The solids that simulated points cannot enter: half of space, or a box with rounded edges, which takes in
// spheres and capsules.
#ifndef ANIM_SIMULATION_COLLIDER_H
#define ANIM_SIMULATION_COLLIDER_H

#include "base/affine.h"
#include "scene/simulation.h"

typedef struct collider {
    bool is_plane;  // all that lies below the frame's XZ
    affine frame;   // its axes are orthonormal
    affine earlier; // the frame one step ago
    vec3 half_size; // of the core, which is a point for a sphere and a line for a capsule
    float radius;   // of the rounding around the core
} collider;

// The way out of a collider from some point.
typedef struct contact {
    vec3 normal;
    float distance; // negative inside
} contact;

// The collider, at rest, that fits `bounds` after the transform.
collider collider_fit(collider_kind kind, box bounds, affine space_from_object);

// All that lies behind the plane through `point`, at rest. `along` is some direction within the plane.
collider collider_plane(vec3 point, vec3 normal, vec3 along);

static inline vec3 collider_local_point(const collider *solid, vec3 point) {
    const vec3 offset = vec3_subtract(point, solid->frame.origin);
    return (vec3){vec3_dot(offset, solid->frame.x), vec3_dot(offset, solid->frame.y),
                  vec3_dot(offset, solid->frame.z)};
}

bool collider_touches_box(const collider *solid, vec3 point, float range, contact *found);

// Whether the point is inside the collider or within `range` of it.
static inline bool collider_touches(const collider *solid, vec3 point, float range, contact *found) {
    const vec3 offset = vec3_subtract(point, solid->frame.origin);
    if (solid->is_plane) {
        *found = (contact){solid->frame.y, vec3_dot(offset, solid->frame.y)};
        return found->distance < range;
    }
    const float reach = solid->half_size.x + solid->half_size.y + solid->half_size.z + solid->radius + range;
    return vec3_dot(offset, offset) < reach * reach && collider_touches_box(solid, point, range, found);
}

bool collider_moves(const collider *solid);

// How far the part of the collider that is at `point` has moved in the last step.
vec3 collider_motion(const collider *solid, vec3 point);

// How far to move a ball out along the normal: all that `travel` took it in, and up to `escape` more. One
// that starts inside would otherwise be shot out.
static inline float contact_depth(contact touch, float radius, vec3 travel, float escape) {
    return min_float(radius - touch.distance, max_float(escape - vec3_dot(travel, touch.normal), 0));
}

// Coulomb's law: what to add to a motion so that it slips along the surface by up to `grip` less.
vec3 contact_friction(contact touch, vec3 travel, float grip);

// Moves a ball that has come from `previous` in this step out of every collider.
vec3 colliders_push_out(const collider *solids, size_t count, vec3 point, vec3 previous, float radius,
                        float friction, float escape);

#endif
