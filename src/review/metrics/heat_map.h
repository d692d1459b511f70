// Pictures for people: where two images differ, and any image as a screen can show it.
#ifndef REVIEW_METRICS_HEAT_MAP_H
#define REVIEW_METRICS_HEAT_MAP_H

#include "base/context.h"
#include "tessera/image.h"

// From black at 0 through violet, red and orange to pale yellow at 1; brightness rises all the way.
void heat_color(float share, uint8_t rgb[3]);

// As 8-bit RGBA. Floats are clamped and encoded as sRGB.
tsr_image *viewable_image(const tsr_context *context, const tsr_image *image, tsr_error *error);

#endif
