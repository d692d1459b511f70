// Elementary functions of wide floats, built from + - * / so that every machine agrees. Each is good to a few
// units in the last place.
#ifndef BASE_WIDE_ELEMENTARY_H
#define BASE_WIDE_ELEMENTARY_H

#include "base/wide_vector.h"

#define LOG2_E 1.44269504F

// Below -126, and for NaN, it is 0; above 127 it is 2^127.
WIDE_INLINE wide_float wide_exp2(wide_float power) {
    const wide_float bounded = wide_clamp(power, -127, 127);
    const wide_int whole = wide_nearest_int(bounded);
    const wide_float x = (bounded - wide_from_int(whole)) * (1 / LOG2_E);
    const wide_float high = 1.0F / 24 + x * (1.0F / 120 + x * (1.0F / 720 + x * (1.0F / 5040)));
    const wide_float series = 1.0F + x * (1.0F + x * (0.5F + x * (1.0F / 6 + x * high)));
    return wide_keep(wide_less_equal(wide_splat(-126), bounded), series * (wide_float)((whole + 127) << 23));
}

WIDE_INLINE wide_vec3 wide3_exp2(wide_vec3 powers) {
    return (wide_vec3){wide_exp2(powers.x), wide_exp2(powers.y), wide_exp2(powers.z)};
}

WIDE_INLINE wide_float wide_exp(wide_float power) {
    return wide_exp2(power * LOG2_E);
}

// Values below FLT_MIN count as that.
WIDE_INLINE wide_float wide_log2(wide_float value) {
    const int32_t root_of_half = 0x3f3504f3;
    const wide_int bits = (wide_int)wide_clamp(value, FLT_MIN, FLT_MAX) - root_of_half;
    const wide_float mantissa = (wide_float)((bits & 0x7fffff) + root_of_half);
    const wide_float s = (mantissa - 1.0F) / (mantissa + 1.0F); // the logarithm is 2 artanh(s)
    const wide_float s2 = s * s;
    const wide_float series = 1.0F + s2 * (1.0F / 3 + s2 * (1.0F / 5 + s2 * (1.0F / 7 + s2 * (1.0F / 9))));
    return wide_from_int(bits >> 23) + s * series * (2 * LOG2_E);
}

WIDE_INLINE wide_float wide_pow(wide_float base, wide_float power) {
    return wide_exp2(wide_log2(base) * power);
}

// The cosine and sine of an angle in whole turns, of which there are at most 2^20.
WIDE_INLINE wide_vec2 wide_on_circle(wide_float turns) {
    const wide_float quarters = wide_clamp(turns, -0x1p20F, 0x1p20F) * 4.0F;
    const wide_int quadrant = wide_nearest_int(quarters);
    const wide_float x = (quarters - wide_from_int(quadrant)) * (PI_F / 2);
    const wide_float x2 = x * x;
    const wide_float sine =
        x * (1.0F - x2 * (1.0F / 6 - x2 * (1.0F / 120 - x2 * (1.0F / 5040 - x2 * (1.0F / 362880)))));
    const wide_float cosine = 1.0F - x2 * (0.5F - x2 * (1.0F / 24 - x2 * (1.0F / 720 - x2 * (1.0F / 40320))));
    const wide_mask odd = wide_int_equal(quadrant & 1, wide_int_splat(1));
    const wide_float sign = wide_from_int(1 - (quadrant & 2));
    return (wide_vec2){wide_select(odd, -sine, cosine) * sign, wide_select(odd, cosine, sine) * sign};
}

#endif
