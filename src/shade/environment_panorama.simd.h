// Looking up a direction in a panorama.
#ifndef SHADE_ENVIRONMENT_PANORAMA_SIMD_H
#define SHADE_ENVIRONMENT_PANORAMA_SIMD_H

#include "base/wide_vector.h"
#include "shade/environment.h"

WIDE_INLINE wide_float with_sign_of(wide_float size, wide_float sign) {
    return wide_select(wide_is_negative(sign), -size, size);
}

// atan2(y, x) / pi, to 1e-8 by the polynomial of Abramowitz and Stegun, 4.4.49.
WIDE_INLINE wide_float half_turns(wide_float y, wide_float x) {
    static const float terms[] = {-0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F,
                                  -0.1420889944F, 0.1999355085F, -0.3333314528F, 1};
    const wide_float ratio =
        wide_saturate(wide_min(wide_abs(x), wide_abs(y)) / wide_max(wide_abs(x), wide_abs(y)));
    wide_float sum = wide_splat(0.0028662257F);
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        sum = sum * (ratio * ratio) + terms[i];
    }
    wide_float angle = sum * ratio * (1 / PI_F);
    angle = wide_select(wide_less(wide_abs(x), wide_abs(y)), 0.5F - angle, angle);
    return with_sign_of(wide_select(wide_is_negative(x), 1.0F - angle, angle), y);
}

WIDE_INLINE wide_vec3 gather_between(const vec3 *texels, wide_int left, wide_int right, wide_float share) {
    return wide3_lerp(wide3_gather(texels, left), wide3_gather(texels, right), share);
}

// The shares of the way across and down.
WIDE_INLINE wide_vec2 panorama_place(wide_vec3 direction) {
    const wide_float level = wide_sqrt(direction.x * direction.x + direction.z * direction.z);
    return (wide_vec2){wide_saturate(0.5F + 0.5F * half_turns(direction.x, -direction.z)),
                       half_turns(level, direction.y)};
}

static inline wide_vec3 panorama_at(const panorama *sky, wide_vec2 place) {
    const wide_float x = place.x * (float)sky->width - 0.5F;
    const wide_float y = wide_clamp(place.y * (float)sky->height - 0.5F, 0, (float)(sky->height - 1));
    const wide_int column = wide_floor_int(x);
    const wide_int row = wide_floor_int(y);
    const wide_int last = wide_int_splat(sky->width - 1);
    const wide_int left = wide_int_select(wide_is_negative(x), last, column);
    const wide_int right = wide_int_select(wide_int_equal(column, last), wide_int_splat(0), column + 1);
    const wide_int above = row * sky->width;
    const wide_int below = wide_int_min(row + 1, wide_int_splat(sky->height - 1)) * sky->width;
    const wide_float across = x - wide_from_int(column);
    return wide3_lerp(gather_between(sky->pixels, above + left, above + right, across),
                      gather_between(sky->pixels, below + left, below + right, across),
                      y - wide_from_int(row));
}

static inline wide_vec3 panorama_lookup(const panorama *sky, wide_vec3 direction) {
    return panorama_at(sky, panorama_place(direction));
}

#endif
