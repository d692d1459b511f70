// The sRGB transfer function (IEC 61966-2-1), with the same bits on every machine.
#ifndef IMAGE_SRGB_H
#define IMAGE_SRGB_H

#include "base/elementary.h"

static inline float srgb_from_linear(float linear) {
    const double value = linear;
    return (float)(value <= 0.0031308 ? value * 12.92 : 1.055 * portable_pow(value, 1 / 2.4) - 0.055);
}

static inline float linear_from_srgb(float srgb) {
    const double value = srgb;
    return (float)(value <= 0.04045 ? value / 12.92 : portable_pow((value + 0.055) / 1.055, 2.4));
}

#endif
