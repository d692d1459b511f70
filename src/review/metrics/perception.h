// The metrics that look at a pixel's surroundings, on one small region of two images.
//
// FLIP: Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator
// for Alternating Images", 2020, at its default of 67 pixels a degree.
// SSIM: Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment: From Error Visibility to Structural
// Similarity", 2004, on luma.
// For both, an image's edge pixels repeat outwards.
#ifndef REVIEW_METRICS_PERCEPTION_H
#define REVIEW_METRICS_PERCEPTION_H

#include "review/metrics/pair.h"

enum {
    REGION_SIDE = 64, // at most
    REGION_HALO = 10, // the radius of the widest filter
    PLANE_ROWS = REGION_SIDE + 2 * REGION_HALO,
    PLANE_STRIDE = (PLANE_ROWS + MAX_LANES - 1) / MAX_LANES * MAX_LANES,
};

// Half of a one-dimensional filter, from the centre outwards.
typedef struct filter {
    int radius;
    bool odd; // the other half has the opposite sign
    float weights[REGION_HALO + 1];
} filter;

typedef struct perception_filters {
    filter luminance, red_green;
    filter blue_yellow[2]; // the two results add up
    filter smooth, edge, point;
    filter window; // SSIM's
} perception_filters;

// An input holds the region with its halo, from the top left; a result holds just the region.
typedef float plane[PLANE_ROWS * PLANE_STRIDE];

// What a viewer makes of one image.
typedef struct appearance {
    plane color[3]; // L*a*b*, with the Hunt adjustment
    plane edge, point;
} appearance;

typedef struct perception_scratch {
    plane input[2][3];         // RGB from 0 to 1, of the reference and the image; the kernel overwrites it
    plane flip, dissimilarity; // raised to the region's errors; dissimilarity is 1 - SSIM
    appearance seen[2];
    plane half_filtered, work[8];
} perception_scratch;

KERNEL_DECLARE(void, perceive, const perception_filters *filters, perception_scratch *scratch, int width,
               int height, bool linear);

perception_filters perception_filters_make(void);

typedef struct perceived_error {
    double flip, dissimilarity; // sums over pixels
} perceived_error;

// A pixel that is not opaque has the larger of its errors over black and over white.
perceived_error perceive_region(isa set, const perception_filters *filters, const image_pair *pair,
                                tsr_rectangle region, perception_scratch *scratch);

#endif
