// Comparing two images, with a choice of how much to spend on it.
#ifndef REVIEW_METRICS_COMPARE_H
#define REVIEW_METRICS_COMPARE_H

#include "tessera/review.h"

// As tsr_compare. Unless `perceptual` or the limits ask for them, SSIM and FLIP are NaN for images that
// differ widely.
bool compare_images(const tsr_context *context, const tsr_image *reference, const tsr_image *image,
                    const tsr_tolerance *limits, bool perceptual, tsr_difference *difference,
                    tsr_error *error);

// Of the pixels that were compared.
double changed_percentage(const tsr_difference *difference);

#endif
