// Two images brought to one layout, so that equal values are equal bytes.
#ifndef REVIEW_METRICS_PAIR_H
#define REVIEW_METRICS_PAIR_H

#include "base/context.h"
#include "image/image.h"
#include "tessera/review.h"

typedef struct image_pair {
    tsr_image reference, image; // where pixels are ignored or masked out, `image` repeats the reference
    bool linear;                // both came as floats; all other values are taken for sRGB
    bool data;
    const uint8_t *chosen; // 1 for each pixel that the mask chose; NULL: all are
    uint64_t chosen_count;
} image_pair;

// The images have one size. Pixels are borrowed where they need no change, and otherwise live in `memory`.
bool pair_prepare(const tsr_context *context, arena *memory, const tsr_image *reference,
                  const tsr_image *image, const tsr_tolerance *tolerance, image_pair *pair, tsr_error *error);

static inline bool pair_includes(const image_pair *pair, size_t pixel) {
    return !pair->chosen || pair->chosen[pixel];
}

// Differences are worked out in 8-bit levels, but those of data are given in the images' own units.
double pair_levels_from_units(const image_pair *pair, double units);
double pair_units_from_levels(const image_pair *pair, double levels);

// Sums over channels, in 8-bit levels.
typedef struct error_sums {
    double squared, absolute;
    bool alpha_differs;
} error_sums;

static inline void error_sums_add(error_sums *total, error_sums part) {
    total->squared += part.squared;
    total->absolute += part.absolute;
    total->alpha_differs |= part.alpha_differs;
}

// How `count` pixels from `first` on differ. `largest` gets each one's largest difference in 8-bit levels.
error_sums pair_differences(const image_pair *pair, size_t first, int count, double *largest);

// The image less the reference in 8-bit levels, in the channel where they differ most.
double pair_signed_difference(const image_pair *pair, size_t pixel);

// Whether `count` pixels from `first` on have the same bytes.
bool pair_is_equal(const image_pair *pair, size_t first, size_t count);

// Any layout as RGBA, where 1 is white.
static inline void rgba_at(const tsr_image *image, size_t pixel, float rgba[4]) {
    rgba[0] = image_value(image, pixel, 0);
    rgba[1] = image->channels < 3 ? rgba[0] : image_value(image, pixel, 1);
    rgba[2] = image->channels < 3 ? rgba[0] : image_value(image, pixel, 2);
    rgba[3] = image_has_alpha(image) ? image_value(image, pixel, image->channels - 1) : 1;
}

#endif
