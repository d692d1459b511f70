#include "anim/simulation/collider.h"

#include "base/arena.h"

static affine frame_around(vec3 origin, vec3 y, vec3 near_x) {
    y = vec3_normalize_or(y, (vec3){0, 1, 0});
    const vec3 z = vec3_normalize_or(vec3_cross(near_x, y), vec3_perpendicular(y));
    return (affine){vec3_cross(y, z), y, z, origin};
}

collider collider_plane(vec3 point, vec3 normal, vec3 along) {
    const affine frame = frame_around(point, normal, along);
    return (collider){.is_plane = true, .frame = frame, .earlier = frame};
}

static float middle_component(vec3 v) {
    return max_float(min_float(v.x, v.y), min_float(max_float(v.x, v.y), v.z));
}

collider collider_fit(collider_kind kind, box bounds, affine space_from_object) {
    const vec3 center = box_center(bounds);
    if (kind == COLLIDER_PLANE) {
        return collider_plane(affine_point(space_from_object, (vec3){center.x, bounds.high.y, center.z}),
                              affine_for_normals(space_from_object).y, space_from_object.x);
    }
    const affine frame =
        frame_around(affine_point(space_from_object, center), space_from_object.y, space_from_object.x);
    const vec3 half =
        vec3_multiply(vec3_scale(box_size(bounds), 0.5F), affine_axis_lengths(space_from_object));
    const float radius = kind == COLLIDER_SPHERE    ? vec3_largest(half)
                         : kind == COLLIDER_CAPSULE ? middle_component(half)
                                                    : 0;
    return (collider){.frame = frame,
                      .earlier = frame,
                      .half_size = vec3_max(vec3_subtract(half, vec3_splat(radius)), vec3_splat(0)),
                      .radius = radius};
}

bool collider_touches_box(const collider *solid, vec3 point, float range, contact *found) {
    const vec3 local = collider_local_point(solid, point);
    const vec3 beyond = vec3_subtract(vec3_abs(local), solid->half_size);
    vec3 way = vec3_max(beyond, vec3_splat(0));
    float distance = sqrtf(vec3_dot(way, way));
    if (distance - solid->radius > range) {
        return false;
    }
    if (distance > 0) {
        way = vec3_scale(way, 1 / distance);
    } else {
        distance = vec3_largest(beyond);
        way = beyond.y == distance   ? (vec3){0, 1, 0}
              : beyond.x == distance ? (vec3){1, 0, 0}
                                     : (vec3){0, 0, 1};
    }
    way = (vec3){copysignf(way.x, local.x), copysignf(way.y, local.y), copysignf(way.z, local.z)};
    *found = (contact){affine_direction(solid->frame, way), distance - solid->radius};
    return true;
}

bool collider_moves(const collider *solid) {
    const affine now = solid->frame;
    const affine earlier = solid->earlier;
    return !vec3_equal(now.origin, earlier.origin) || !vec3_equal(now.x, earlier.x) ||
           !vec3_equal(now.y, earlier.y);
}

vec3 collider_motion(const collider *solid, vec3 point) {
    const vec3 local = collider_local_point(solid, point);
    return vec3_subtract(affine_point(solid->frame, local), affine_point(solid->earlier, local));
}

vec3 contact_friction(contact touch, vec3 travel, float grip) {
    const vec3 slip = vec3_add_scaled(travel, touch.normal, -vec3_dot(travel, touch.normal));
    const float length = sqrtf(vec3_dot(slip, slip));
    return vec3_scale(slip, length > grip ? -grip / length : -1);
}

vec3 colliders_push_out(const collider *solids, size_t count, vec3 point, vec3 previous, float radius,
                        float friction, float escape) {
    for (const collider *solid = solids; solid != END_OF(solids, count); solid++) {
        contact touch;
        if (collider_touches(solid, point, radius, &touch)) {
            const vec3 travel = vec3_subtract(vec3_subtract(point, previous), collider_motion(solid, point));
            const float depth = contact_depth(touch, radius, travel, escape);
            point = vec3_add(vec3_add_scaled(point, touch.normal, depth),
                             contact_friction(touch, travel, friction * depth));
        }
    }
    return point;
}
