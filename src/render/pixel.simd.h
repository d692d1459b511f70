// The last steps of a pixel's colour, which a render and tsr_tone_map share so that they give the same bits.
#ifndef RENDER_PIXEL_SIMD_H
#define RENDER_PIXEL_SIMD_H

#include "render/srgb_table.h"
#include "shade/tone.simd.h"

// The colour is multiplied by alpha, unless it is said to be straight.
typedef struct wide_pixel {
    wide_vec3 color;
    wide_float alpha;
} wide_pixel;

// `alpha` is 0 or 1.
WIDE_INLINE wide_pixel over(wide_pixel front, wide_vec3 color, float alpha) {
    const wide_float rest = 1.0F - front.alpha;
    return (wide_pixel){wide3_add_scaled(front.color, color, rest), alpha == 1 ? wide_splat(1) : front.alpha};
}

// Dividing by 1 changes nothing, so it is skipped where all lanes are opaque.
WIDE_INLINE wide_vec3 straight_color(wide_pixel pixel) {
    return wide_all(wide_equal(pixel.alpha, wide_splat(1)))
               ? pixel.color
               : wide3_scale(pixel.color, 1.0F / wide_at_least(pixel.alpha, 1e-10F));
}

WIDE_INLINE wide_int srgb_codes(const srgb_table *table, wide_float linear) {
    const wide_int bits = (wide_int)wide_clamp(linear, SRGB_TABLE_LOW, 1);
    return SRGB_CODE(wide_int_gather(table->entries, SRGB_BIN(bits)), bits);
}

// From a straight colour to four bytes, with red the lowest.
WIDE_INLINE wide_int pack_srgb(const srgb_table *table, wide_pixel straight) {
    const wide_uint alpha = (wide_uint)wide_nearest_int(wide_saturate(straight.alpha) * (float)UINT8_MAX);
    return srgb_codes(table, straight.color.x) | srgb_codes(table, straight.color.y) << 8 |
           srgb_codes(table, straight.color.z) << 16 | (wide_int)(alpha << 24);
}

#endif
