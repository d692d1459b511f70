// Pictures of where two images differ, and the scales of their colours.
#ifndef REVIEW_METRICS_HEAT_MAP_H
#define REVIEW_METRICS_HEAT_MAP_H

#include "base/context.h"
#include "tessera/review.h"

typedef enum heat_kind {
    HEAT_LEVELS, // logarithmic, from 1 to 255 levels
    HEAT_DATA,   // linear, from just above 0 to the range
    HEAT_SIGNED, // linear, from minus the range to the range
    HEAT_ERROR,  // linear, from black at 0 to the range
} heat_kind;

typedef struct heat_scale {
    heat_kind kind;
    double range; // in the units of max_delta
} heat_scale;

// `share` runs from 0 at the legend's left end to 1 at its right.
void heat_color(heat_kind kind, float share, uint8_t rgb[3]);

typedef struct heat_labels {
    char low[24], high[24];
} heat_labels;

heat_labels heat_scale_labels(heat_scale scale);

// The scale of tsr_heat_map.
static inline heat_scale heat_scale_for(const tsr_tolerance *tolerance) {
    return (heat_scale){.kind = tolerance->data ? HEAT_DATA : HEAT_LEVELS};
}

// Of the images' size. A range of 0 is replaced by the largest finite difference.
tsr_image *heat_map_draw(const tsr_context *context, const tsr_image *reference, const tsr_image *image,
                         const tsr_tolerance *tolerance, heat_scale *scale, tsr_error *error);

// The same for a file of its own, with a legend below unless the scale is the fixed HEAT_LEVELS.
tsr_image *heat_map_with_legend(const tsr_context *context, const tsr_image *reference,
                                const tsr_image *image, const tsr_tolerance *tolerance, heat_scale scale,
                                tsr_error *error);

enum { HEAT_LEGEND_HEIGHT = 36, HEAT_LEGEND_MIN_WIDTH = 264 };

// The ramp over its labels, in an 8-bit RGB image with a dark ground.
void heat_legend_draw(tsr_image *page, int x, int y, int width, heat_scale scale);

#endif
