// Colour maps, which show numbers as colours.
#ifndef IMAGE_COLOR_SCALE_H
#define IMAGE_COLOR_SCALE_H

#include <stdint.h>

typedef enum color_scale { SCALE_VIRIDIS, SCALE_INFERNO, SCALE_COOLWARM, SCALE_GRAY } color_scale;

// sRGB, for a share from 0 to 1.
void color_scale_at(color_scale scale, float share, uint8_t color[3]);

#endif
