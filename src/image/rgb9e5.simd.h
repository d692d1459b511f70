// Colours with a shared exponent, laid out as image/mipmap.h says.
#ifndef IMAGE_RGB9E5_SIMD_H
#define IMAGE_RGB9E5_SIMD_H

#include "base/wide_vector.h"
#include "image/mipmap.h"

WIDE_INLINE wide_float rgb9e5_power_of_two(wide_int exponent) {
    return (wide_float)((exponent + 127) << 23);
}

WIDE_INLINE wide_vec3 rgb9e5_unpack(wide_int texel) {
    const wide_vec3 mantissas = {wide_from_int(texel & RGB9E5_MANTISSA_MAX),
                                 wide_from_int(texel >> RGB9E5_BITS & RGB9E5_MANTISSA_MAX),
                                 wide_from_int(texel >> 2 * RGB9E5_BITS & RGB9E5_MANTISSA_MAX)};
    const wide_int exponent = (wide_int)((wide_uint)texel >> 3 * RGB9E5_BITS);
    return wide3_scale(mantissas, rgb9e5_power_of_two(exponent - RGB9E5_BIAS));
}

WIDE_INLINE wide_uint rgb9e5_pack(wide_vec3 color) {
    color = (wide_vec3){wide_clamp(color.x, 0, RGB9E5_MAX), wide_clamp(color.y, 0, RGB9E5_MAX),
                        wide_clamp(color.z, 0, RGB9E5_MAX)};
    // The largest is rounded to a mantissa's bits first, since that may carry into its exponent.
    const wide_int rounded =
        (wide_int)wide_max(wide_max(color.x, color.y), color.z) + (1 << (23 - RGB9E5_BITS));
    const wide_int exponent =
        wide_int_max((rounded >> 23) - 127 - (RGB9E5_BITS - 1) + RGB9E5_BIAS, wide_int_splat(0));
    const wide_vec3 mantissas = wide3_scale(color, rgb9e5_power_of_two(RGB9E5_BIAS - exponent));
    return (wide_uint)(wide_nearest_int(mantissas.x) | wide_nearest_int(mantissas.y) << RGB9E5_BITS |
                       wide_nearest_int(mantissas.z) << 2 * RGB9E5_BITS) |
           (wide_uint)exponent << 3 * RGB9E5_BITS;
}

#endif
