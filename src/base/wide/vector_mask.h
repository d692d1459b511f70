// base/wide.h's comparisons for the instruction sets whose masks are vectors of 0 and -1.
#ifndef BASE_WIDE_VECTOR_MASK_H
#define BASE_WIDE_VECTOR_MASK_H

typedef wide_int wide_mask;

WIDE_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return a < b;
}

WIDE_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return a <= b;
}

WIDE_INLINE wide_mask wide_equal(wide_float a, wide_float b) {
    return a == b;
}

WIDE_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return a < b;
}

WIDE_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return a == b;
}

WIDE_INLINE wide_mask wide_mask_from_bits(uint32_t bits) {
    static const int32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (wide_int_load(lane_bits) & (int32_t)bits) == wide_int_load(lane_bits);
}

#endif
