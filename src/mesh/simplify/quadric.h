// A weighted sum of squared distances from planes (Garland and Heckbert 1997). Each is kept about its own
// point, not the origin, so that floats can hold errors a millionth of the mesh's size.
#ifndef MESH_SIMPLIFY_QUADRIC_H
#define MESH_SIMPLIFY_QUADRIC_H

#include "base/vector.h"

// At an offset d, the sum is d'Ad + 2 b'd + c.
typedef struct quadric {
    vec3 diagonal, mixed; // of A: xx, yy, zz and yz, zx, xy
    vec3 b;
    float c, weight;
} quadric;

static inline void quadric_add_plane(quadric *sum, vec3 normal, float weight) {
    const vec3 mixed = {normal.y * normal.z, normal.z * normal.x, normal.x * normal.y};
    sum->diagonal = vec3_add_scaled(sum->diagonal, vec3_multiply(normal, normal), weight);
    sum->mixed = vec3_add_scaled(sum->mixed, mixed, weight);
    sum->weight += weight;
}

// Ad + b
static inline vec3 quadric_slope(const quadric *sum, vec3 d) {
    const vec3 m = sum->mixed;
    const vec3 across = {m.z * d.y + m.y * d.z, m.z * d.x + m.x * d.z, m.y * d.x + m.x * d.y};
    return vec3_add(vec3_add(vec3_multiply(sum->diagonal, d), across), sum->b);
}

static inline float quadric_at(const quadric *sum, vec3 d) {
    return vec3_dot(vec3_add(quadric_slope(sum, d), sum->b), d) + sum->c;
}

// `offset` leads from the other's point to the sum's.
static inline void quadric_add(quadric *sum, const quadric *other, vec3 offset) {
    sum->diagonal = vec3_add(sum->diagonal, other->diagonal);
    sum->mixed = vec3_add(sum->mixed, other->mixed);
    sum->b = vec3_add(sum->b, quadric_slope(other, offset));
    sum->c += quadric_at(other, offset);
    sum->weight += other->weight;
}

#endif
