// Absorption within solids, by the Beer-Lambert law.
#ifndef SHADE_MEDIUM_SIMD_H
#define SHADE_MEDIUM_SIMD_H

#include "base/wide_elementary.h"
#include "shade/medium.h"

// The share of light that is left after this distance through each lane's material, which is NULL for air.
static inline wide_vec3 medium_transmittance(const material *const through[LANES], wide_float distance) {
    wide_vec3 color = wide3_grey(wide_splat(1));
    wide_float unit = wide_splat(1);
    bool absorbs = false;
    for (int lane = 0; lane < LANES; lane++) {
        if (through[lane] && through[lane]->attenuation_distance > 0) {
            color.x[lane] = through[lane]->attenuation_color.x;
            color.y[lane] = through[lane]->attenuation_color.y;
            color.z[lane] = through[lane]->attenuation_color.z;
            unit[lane] = through[lane]->attenuation_distance;
            absorbs = true;
        }
    }
    const wide_float power = wide_clamp(distance / unit, 0, 1e30F);
    return absorbs ? (wide_vec3){wide_pow(color.x, power), wide_pow(color.y, power), wide_pow(color.z, power)}
                   : color;
}

#endif
