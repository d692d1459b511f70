#include "image/color_scale.h"

#include "base/elementary.h"

enum { STOPS = 9 };

// Viridis and inferno are Smith and van der Walt's, and the cool-to-warm map is Moreland's, at every eighth.
static const uint32_t stops[][STOPS] = {
    [SCALE_VIRIDIS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30,
                       0xfde725},
    [SCALE_INFERNO] = {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35,
                       0xfcffa4},
    [SCALE_COOLWARM] = {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d,
                        0xb40426},
    [SCALE_GRAY] = {0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0x9f9f9f, 0xbfbfbf, 0xdfdfdf, 0xffffff},
};

void color_scale_at(color_scale scale, float share, uint8_t color[3]) {
    const float place = clamp_float(share, 0, 1) * (STOPS - 1);
    const int below = min_int((int)place, STOPS - 2);
    for (int channel = 0; channel < 3; channel++) {
        const int shift = 16 - 8 * channel;
        const float from = (float)(stops[scale][below] >> shift & 255);
        const float to = (float)(stops[scale][below + 1] >> shift & 255);
        color[channel] = (uint8_t)(lerp_float(from, to, place - (float)below) + 0.5F);
    }
}
