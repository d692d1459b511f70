#include "base/affine.h"

affine affine_translation(vec3 offset) {
    affine transform = affine_identity();
    transform.origin = offset;
    return transform;
}

affine affine_scaling(vec3 factors) {
    return (affine){.x = {factors.x, 0, 0}, .y = {0, factors.y, 0}, .z = {0, 0, factors.z}};
}

affine affine_rotation(vec3 degrees) {
    const vec3 s = {(float)sin_degrees(degrees.x), (float)sin_degrees(degrees.y),
                    (float)sin_degrees(degrees.z)};
    const vec3 c = {(float)cos_degrees(degrees.x), (float)cos_degrees(degrees.y),
                    (float)cos_degrees(degrees.z)};
    const affine about_x = {.x = {1, 0, 0}, .y = {0, c.x, s.x}, .z = {0, -s.x, c.x}};
    const affine about_y = {.x = {c.y, 0, -s.y}, .y = {0, 1, 0}, .z = {s.y, 0, c.y}};
    const affine about_z = {.x = {c.z, s.z, 0}, .y = {-s.z, c.z, 0}, .z = {0, 0, 1}};
    return affine_compose(about_z, affine_compose(about_y, about_x));
}

affine affine_from_parts(vec3 translation, vec4 rotation, vec3 scale) {
    const float x = rotation.x;
    const float y = rotation.y;
    const float z = rotation.z;
    const float w = rotation.w;
    const float squared_length = x * x + y * y + z * z + w * w;
    const float s = squared_length >= FLT_MIN ? 2 / squared_length : 0;
    return (affine){
        vec3_scale((vec3){1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)}, scale.x),
        vec3_scale((vec3){s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)}, scale.y),
        vec3_scale((vec3){s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}, scale.z),
        translation};
}

affine affine_compose(affine outer, affine inner) {
    return (affine){affine_direction(outer, inner.x), affine_direction(outer, inner.y),
                    affine_direction(outer, inner.z), affine_point(outer, inner.origin)};
}

static inline affine scale_axes(affine transform, float factor) {
    return (affine){.x = vec3_scale(transform.x, factor),
                    .y = vec3_scale(transform.y, factor),
                    .z = vec3_scale(transform.z, factor)};
}

static inline __attribute__((always_inline)) affine cofactors(affine transform) {
    return (affine){.x = vec3_cross(transform.y, transform.z),
                    .y = vec3_cross(transform.z, transform.x),
                    .z = vec3_cross(transform.x, transform.y)};
}

// Dividing by this keeps products of three entries within the range of a float.
static inline float largest_entry(affine transform) {
    const vec3 largest =
        vec3_max(vec3_abs(transform.x), vec3_max(vec3_abs(transform.y), vec3_abs(transform.z)));
    return max_float(vec3_largest(largest), FLT_MIN);
}

double affine_determinant(affine transform) {
    const float size = largest_entry(transform);
    const affine unit = scale_axes(transform, 1 / size);
    return (double)vec3_dot(unit.x, cofactors(unit).x) * (double)size * (double)size * (double)size;
}

affine affine_inverse(affine transform) {
    const float size = largest_entry(transform);
    const affine unit = scale_axes(transform, 1 / size);
    const affine rows = cofactors(unit);
    const float divisor = vec3_dot(unit.x, rows.x) * size;
    const affine adjugate = {.x = {rows.x.x, rows.y.x, rows.z.x},
                             .y = {rows.x.y, rows.y.y, rows.z.y},
                             .z = {rows.x.z, rows.y.z, rows.z.z}};
    affine inverse = scale_axes(adjugate, fabsf(divisor) >= FLT_MIN ? 1 / divisor : 0);
    inverse.origin = vec3_scale(affine_direction(inverse, transform.origin), -1);
    return inverse;
}

affine affine_for_normals(affine transform) {
    const affine unit = scale_axes(transform, 1 / largest_entry(transform));
    const affine normals = cofactors(unit);
    return scale_axes(normals, (vec3_dot(unit.x, normals.x) < 0 ? -1.0F : 1.0F) / largest_entry(normals));
}

// Rounding is monotonic, so these are exactly the bounds of the transformed corners.
box affine_box(affine transform, box bounds) {
    if (box_is_empty(bounds)) {
        return box_empty();
    }
    const vec3 axes[3] = {transform.x, transform.y, transform.z};
    box sum = {0};
    for (int axis = 0; axis < 3; axis++) {
        const vec3 low = vec3_scale(axes[axis], vec3_component(bounds.low, axis));
        const vec3 high = vec3_scale(axes[axis], vec3_component(bounds.high, axis));
        sum = (box){vec3_add(sum.low, vec3_min(low, high)), vec3_add(sum.high, vec3_max(low, high))};
    }
    return (box){vec3_add(sum.low, transform.origin), vec3_add(sum.high, transform.origin)};
}
