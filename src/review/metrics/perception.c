#include "review/metrics/perception.h"

#include "base/elementary.h"

#include <string.h>

// A 3840-pixel monitor, 0.7 m wide, from 0.7 m away.
#define PIXELS_PER_DEGREE (3840 * PI / 180)

static filter gaussian(double deviation, int radius) {
    filter made = {.radius = radius};
    for (int offset = 0; offset <= radius; offset++) {
        made.weights[offset] = (float)portable_exp(-offset * offset / (2 * deviation * deviation));
    }
    return made;
}

// Over both halves, of the weights that have this sign.
static double weight_sum(const filter *taps, float sign) {
    double sum = 0;
    for (int offset = 0; offset <= taps->radius; offset++) {
        sum += (double)max_float(sign * taps->weights[offset], 0) * (offset == 0 || taps->odd ? 1 : 2);
    }
    return sum;
}

// The positive weights come to `total`, and so do the negative ones.
static filter normalized(filter taps, double total) {
    const double positive = weight_sum(&taps, 1);
    const double negative = weight_sum(&taps, -1);
    for (int offset = 0; offset <= taps.radius; offset++) {
        const double weight = (double)taps.weights[offset];
        taps.weights[offset] = (float)(weight * total / (weight < 0 ? negative : positive));
    }
    return taps;
}

// The paper gives contrast sensitivity as sums of a * sqrt(pi / b) * exp(-pi^2 * degrees^2 / b).
static filter sensitivity(double b, int radius) {
    return gaussian(sqrt(b / 2) / PI * PIXELS_PER_DEGREE, radius);
}

// Each of the two Gaussians is separable, and carries the root of its share of the sum in each direction.
static void make_blue_yellow(filter parts[2]) {
    const double a[2] = {34.1, 13.5};
    const double b[2] = {0.04, 0.025};
    double volume[2];
    for (int part = 0; part < 2; part++) {
        parts[part] = sensitivity(b[part], REGION_HALO);
        const double sum = weight_sum(&parts[part], 1);
        volume[part] = a[part] * sqrt(PI / b[part]) * sum * sum;
    }
    for (int part = 0; part < 2; part++) {
        parts[part] = normalized(parts[part], sqrt(volume[part] / (volume[0] + volume[1])));
    }
}

static void make_feature_detectors(perception_filters *filters) {
    const double deviation = 0.5 * 0.082 * PIXELS_PER_DEGREE;
    const filter bell = gaussian(deviation, (int)ceil(3 * deviation));
    filter slope = {.radius = bell.radius, .odd = true};
    filter curvature = {.radius = bell.radius};
    for (int offset = 0; offset <= bell.radius; offset++) {
        slope.weights[offset] = (float)offset * bell.weights[offset];
        curvature.weights[offset] =
            (float)(offset * offset / (deviation * deviation) - 1) * bell.weights[offset];
    }
    filters->smooth = normalized(bell, 1);
    filters->edge = normalized(slope, 1);
    filters->point = normalized(curvature, 1);
}

perception_filters perception_filters_make(void) {
    // Past 5 pixels, the first two have less than a millionth of their weight.
    perception_filters filters = {
        .luminance = normalized(sensitivity(0.0047, 5), 1),
        .red_green = normalized(sensitivity(0.0053, 5), 1),
        .window = normalized(gaussian(1.5, 5), 1),
    };
    make_blue_yellow(filters.blue_yellow);
    make_feature_detectors(&filters);
    return filters;
}

// One channel of the pixels at `columns` in row `y`, from 0 to 1.
static void load_row(const tsr_image *image, int y, int channel, const int *columns, int count, float *out) {
    if (image->type == TSR_UINT8) {
        const uint8_t *bytes = (const uint8_t *)image_row(image, y) + channel;
        for (int index = 0; index < count; index++) {
            out[index] = (float)bytes[columns[index] * image->channels] * (1.0F / 255);
        }
        return;
    }
    for (int index = 0; index < count; index++) {
        out[index] =
            clamp_float(image_value(image, (size_t)y * image->width + columns[index], channel), 0, 1);
    }
}

// Returns whether the backdrop shows anywhere.
static bool composite_row(const float *alpha, int count, float backdrop, plane rgb[3], int first) {
    bool shows = false;
    for (int index = 0; index < count; index++) {
        for (int channel = 0; channel < 3 && alpha[index] < 1; channel++) {
            rgb[channel][first + index] = lerp_float(backdrop, rgb[channel][first + index], alpha[index]);
            shows = true;
        }
    }
    return shows;
}

static bool load_region(const tsr_image *image, tsr_rectangle region, float backdrop, plane rgb[3]) {
    const int count = region.width + 2 * REGION_HALO;
    int columns[PLANE_STRIDE];
    for (int index = 0; index < count; index++) {
        columns[index] = clamp_int(region.x - REGION_HALO + index, 0, image->width - 1);
    }
    bool backdrop_shows = false;
    for (int row = 0; row < region.height + 2 * REGION_HALO; row++) {
        const int y = clamp_int(region.y - REGION_HALO + row, 0, image->height - 1);
        for (int channel = 0; channel < 3; channel++) {
            load_row(image, y, channel % image_color_channels(image), columns, count,
                     rgb[channel] + row * PLANE_STRIDE);
        }
        if (image_has_alpha(image)) {
            float alpha[PLANE_STRIDE];
            load_row(image, y, image->channels - 1, columns, count, alpha);
            backdrop_shows |= composite_row(alpha, count, backdrop, rgb, row * PLANE_STRIDE);
        }
    }
    return backdrop_shows;
}

perceived_error perceive_region(isa set, const perception_filters *filters, const image_pair *pair,
                                tsr_rectangle region, perception_scratch *scratch) {
    memset(scratch->flip, 0, sizeof(float) * PLANE_STRIDE * region.height);
    memset(scratch->dissimilarity, 0, sizeof(float) * PLANE_STRIDE * region.height);
    bool backdrop_shows = true;
    for (int backdrop = 0; backdrop <= 1 && backdrop_shows; backdrop++) {
        backdrop_shows = load_region(&pair->reference, region, (float)backdrop, scratch->input[0]);
        backdrop_shows |= load_region(&pair->image, region, (float)backdrop, scratch->input[1]);
        KERNEL_FOR(set, perceive)(filters, scratch, region.width, region.height, pair->linear);
    }

    perceived_error sum = {0};
    for (int row = 0; row < region.height; row++) {
        for (int column = 0; column < region.width; column++) {
            if (pair_includes(pair, (size_t)(region.y + row) * pair->image.width + region.x + column)) {
                sum.flip += (double)scratch->flip[row * PLANE_STRIDE + column];
                sum.dissimilarity += (double)scratch->dissimilarity[row * PLANE_STRIDE + column];
            }
        }
    }
    return sum;
}
