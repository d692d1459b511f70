// One triangle of a placed mesh in double precision, and how far floats can put a point off its plane.
#ifndef MESH_PLACED_TRIANGLE_H
#define MESH_PLACED_TRIANGLE_H

#include "base/dvector.h"
#include "mesh/mesh.h"

typedef struct placed_triangle {
    vec3 corners[3];       // in object space
    dvec3 first, edges[2]; // in world space: the first corner, and the way to the other two
    dvec3 across;          // the cross product of the edges
} placed_triangle;

static inline placed_triangle triangle_placed(const mesh *shape, const affine *world_from_object,
                                              uint32_t triangle) {
    const uint32_t *indices = shape->indices + 3 * (size_t)triangle;
    placed_triangle placed = {.corners = {shape->positions[indices[0]], shape->positions[indices[1]],
                                          shape->positions[indices[2]]}};
    const dvec3 first = dvec3_from(placed.corners[0]);
    placed.first = affine_dpoint(world_from_object, first);
    for (int i = 0; i < 2; i++) {
        placed.edges[i] =
            affine_ddirection(world_from_object, dvec3_subtract(dvec3_from(placed.corners[i + 1]), first));
    }
    placed.across = dvec3_cross(placed.edges[0], placed.edges[1]);
    return placed;
}

// For each world axis, the size of the numbers that are added to place a point of object space.
static inline vec3 placing_magnitudes(const affine *world_from_object, vec3 point) {
    const affine sizes = {vec3_abs(world_from_object->x), vec3_abs(world_from_object->y),
                          vec3_abs(world_from_object->z), vec3_abs(world_from_object->origin)};
    return affine_point(sizes, vec3_abs(point));
}

// The size of the corners' coordinates, as far as they lie along the unit world vector `normal`. Rounding
// them moves the plane by a like share of this, so a level floor is exact however wide it is.
static inline float corner_magnitude(const placed_triangle *placed, const affine *world_from_object,
                                     vec3 normal) {
    const vec3 along = {vec3_dot(world_from_object->x, normal), vec3_dot(world_from_object->y, normal),
                        vec3_dot(world_from_object->z, normal)};
    const vec3 *corners = placed->corners;
    return vec3_dot(vec3_abs(along),
                    vec3_max(vec3_abs(corners[0]), vec3_max(vec3_abs(corners[1]), vec3_abs(corners[2]))));
}

#endif
