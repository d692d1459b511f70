// Scalar arithmetic that gives the same bits on every machine.
//
// Of libm, only exact functions may reach a pixel: sqrt, fabs, floor, ceil, rint, copysign, frexp and ldexp.
// The rest differ between systems, so they are built here from + - * /, to about 1e-15.
#ifndef BASE_ELEMENTARY_H
#define BASE_ELEMENTARY_H

#include <math.h>
#include <stdint.h>

#define PI 3.14159265358979323846
#define PI_F 3.14159265358979323846F

// These return `b` when either is NaN and when both are zeros; fminf and fmaxf vary by CPU.
static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

// NaN gives `low`.
static inline float clamp_float(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}

static inline float lerp_float(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

// Saturates at +-2^30, and NaN gives -2^30; a plain cast out of range varies by CPU.
static inline int floor_to_int(float value) {
    const float bounded = clamp_float(value, -0x1p30F, 0x1p30F);
    const int truncated = (int)bounded;
    return truncated - ((float)truncated > bounded);
}

// Exact at multiples of 90 degrees.
double sin_degrees(double degrees);
double cos_degrees(double degrees);
double tan_degrees(double degrees);

// In radians.
double portable_sin(double angle);
double portable_cos(double angle);
double portable_atan2(double y, double x);

double portable_exp2(double power);
double portable_exp(double power);
double portable_log2(double value);             // value > 0
double portable_pow(double base, double power); // 0 when base <= 0

// The least power of two that is greater than `value`, which is not negative.
static inline float power_of_two_above(float value) {
    union {
        float number;
        uint32_t bits;
    } result = {value};
    result.bits = (result.bits | 0x7fffffU) + 1;
    return result.number;
}

#endif
