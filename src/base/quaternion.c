#include "base/quaternion.h"

quaternion quaternion_normalize(quaternion q) {
    const float square = quaternion_dot(q, q);
    return square >= FLT_MIN && square <= FLT_MAX ? quaternion_scale(q, 1 / sqrtf(square))
                                                  : quaternion_identity();
}

quaternion quaternion_about(vec3 axis, float angle) {
    const vec3 v = vec3_scale(axis, (float)portable_sin((double)angle / 2));
    return (quaternion){v.x, v.y, v.z, (float)portable_cos((double)angle / 2)};
}

quaternion quaternion_between(vec3 from, vec3 to) {
    from = vec3_normalize(from);
    to = vec3_normalize(to);
    const vec3 normal = vec3_cross(from, to);
    const float sine = vec3_length(normal);
    const float cosine = vec3_dot(from, to);
    if (sine < 1e-6F && cosine < 0) {
        return quaternion_about(vec3_perpendicular(from), PI_F);
    }
    return sine > 0 ? quaternion_about(vec3_normalize(normal), (float)portable_atan2(sine, cosine))
                    : quaternion_identity();
}

quaternion quaternion_from_degrees(vec3 degrees) {
    const vec3 half = vec3_scale(degrees, 0.5F);
    const quaternion about_x = {(float)sin_degrees(half.x), 0, 0, (float)cos_degrees(half.x)};
    const quaternion about_y = {0, (float)sin_degrees(half.y), 0, (float)cos_degrees(half.y)};
    const quaternion about_z = {0, 0, (float)sin_degrees(half.z), (float)cos_degrees(half.z)};
    return quaternion_compose(about_z, quaternion_compose(about_y, about_x));
}

vec3 quaternion_to_degrees(quaternion q) {
    const affine m = affine_from_quaternion(q);
    const float level = vec3_length((vec3){m.x.x, m.x.y, 0});
    // With Y at a right angle, X and Z turn about one axis, and X takes it all.
    const bool locked = level < 1e-4F;
    const double x = locked ? portable_atan2(-m.z.y, m.y.y) : portable_atan2(m.y.z, m.z.z);
    const double z = locked ? 0 : portable_atan2(m.x.y, m.x.x);
    return vec3_scale((vec3){(float)x, (float)portable_atan2(-m.x.z, level), (float)z}, 180 / PI_F);
}

quaternion quaternion_slerp(quaternion from, quaternion to, float share) {
    quaternion turn = quaternion_compose(quaternion_inverse(from), to);
    turn = quaternion_scale(turn, turn.w < 0 ? -1 : 1);
    const vec3 axis = quaternion_vector(turn);
    const float angle = 2 * (float)portable_atan2(vec3_length(axis), turn.w);
    return quaternion_compose(from, quaternion_about(vec3_normalize(axis), angle * share));
}

affine affine_from_quaternion(quaternion q) {
    return (affine){.x = quaternion_rotate(q, (vec3){1, 0, 0}),
                    .y = quaternion_rotate(q, (vec3){0, 1, 0}),
                    .z = quaternion_rotate(q, (vec3){0, 0, 1})};
}

// Each row below is the quaternion times four of one of its components; the largest is the most accurate.
quaternion quaternion_from_affine(affine transform) {
    const vec3 x = vec3_normalize_or(transform.x, (vec3){1, 0, 0});
    const vec3 z = vec3_normalize_or(vec3_cross(x, transform.y), vec3_perpendicular(x));
    const vec3 y = vec3_cross(z, x);
    const quaternion rows[] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = quaternion_dot(rows[i], rows[i]) > quaternion_dot(rows[best], rows[best]) ? i : best;
    }
    return quaternion_normalize(rows[best]);
}
