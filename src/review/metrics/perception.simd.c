#include "review/metrics/perception.h"

#include "base/wide_vector.h"

typedef struct extent {
    int width, height;
} extent;

// Runs with `at` at each vector of a plane's top left corner. Lanes past the width hold stale, finite values.
#define FOR_EACH_VECTOR(at, size)                                                                            \
    for (int at##_row = 0; at##_row < (size).height * PLANE_STRIDE; at##_row += PLANE_STRIDE)                \
        for (int(at) = at##_row; (at) < at##_row + (size).width; (at) += LANES)

static extent with_halo(extent size) {
    return (extent){size.width + 2 * REGION_HALO, size.height + 2 * REGION_HALO};
}

WIDE_INLINE wide_vec3 load_color(plane planes[3], int at) {
    return (wide_vec3){wide_load(planes[0] + at), wide_load(planes[1] + at), wide_load(planes[2] + at)};
}

WIDE_INLINE void store_color(plane planes[3], int at, wide_vec3 color) {
    wide_store(planes[0] + at, color.x);
    wide_store(planes[1] + at, color.y);
    wide_store(planes[2] + at, color.z);
}

WIDE_INLINE void raise_to(float *values, wide_float low) {
    wide_store(values, wide_max(low, wide_load(values)));
}

// For base >= 0, to about 1e-6; zero counts as 2^-127.
WIDE_INLINE wide_float wide_pow(wide_float base, wide_float power) {
    const wide_int octave = ((wide_int)base - 0x3f3504f3) >> 23; // leaves a mantissa within sqrt(2) of 1
    const wide_float mantissa = (wide_float)((wide_int)base - octave * (1 << 23));
    const wide_float s = (mantissa - 1) / (mantissa + 1);
    const wide_float s2 = s * s;
    const wide_float log2 = s * (2.88539008F + s2 * (0.96179669F + s2 * (0.57707802F + s2 * 0.41219858F)));
    const wide_float exponent = wide_clamp((wide_from_int(octave) + log2) * power, -126, 126);
    const wide_int whole = wide_nearest_int(exponent);
    const wide_float t = (exponent - wide_from_int(whole)) * 0.69314718F;
    const wide_float rest = 1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720)));
    return (1 + t * (1 + t * (0.5F + t * rest))) * (wide_float)((whole + 127) << 23);
}

// Filtering

// `step` is the distance between taps: 1 along a row, PLANE_STRIDE down a column.
WIDE_INLINE void convolve(const float *in, const filter *taps, int step, extent size, float *out) {
    FOR_EACH_VECTOR(at, size) {
        wide_float sum = wide_load(in + at) * taps->weights[0];
        for (int offset = 1; offset <= taps->radius; offset++) {
            const wide_float after = wide_load(in + at + offset * step);
            const wide_float before = wide_load(in + at - offset * step);
            sum += (taps->odd ? after - before : after + before) * taps->weights[offset];
        }
        wide_store(out + at, sum);
    }
}

// The first half of a separable filter; it keeps `margin` rows above and below for the second.
static void filter_rows(const plane in, const filter *taps, int margin, extent size, plane out) {
    const int first = (REGION_HALO - margin) * PLANE_STRIDE;
    convolve(in + first + REGION_HALO, taps, 1, (extent){size.width, size.height + 2 * margin}, out + first);
}

static void filter_columns(const plane in, const filter *taps, extent size, plane out) {
    convolve(in + REGION_HALO * PLANE_STRIDE, taps, PLANE_STRIDE, size, out);
}

static void blur(perception_scratch *scratch, const plane in, const filter *taps, extent size, plane out) {
    filter_rows(in, taps, taps->radius, size, scratch->half_filtered);
    filter_columns(scratch->half_filtered, taps, size, out);
}

// Colour spaces. XYZ is relative to the D65 white, so that white is (1, 1, 1).

WIDE_INLINE wide_float linear_from_srgb(wide_float code) {
    return wide_select(wide_less(wide_splat(0.04045F), code),
                       wide_pow((code + 0.055F) * (1 / 1.055F), wide_splat(2.4F)), code * (1 / 12.92F));
}

WIDE_INLINE wide_float srgb_from_linear(wide_float light) {
    return wide_select(wide_less(wide_splat(0.0031308F), light),
                       wide_pow(light, wide_splat(1 / 2.4F)) * 1.055F - 0.055F, light * 12.92F);
}

WIDE_INLINE wide_vec3 xyz_from_rgb(wide_vec3 rgb) {
    return (wide_vec3){0.43389536F * rgb.x + 0.37624237F * rgb.y + 0.18986223F * rgb.z,
                       0.21263682F * rgb.x + 0.71518298F * rgb.y + 0.07218020F * rgb.z,
                       0.01775242F * rgb.x + 0.10946562F * rgb.y + 0.87278196F * rgb.z};
}

WIDE_INLINE wide_vec3 displayable_rgb_from_xyz(wide_vec3 xyz) {
    return (wide_vec3){wide_saturate(3.08034203F * xyz.x - 1.53739893F * xyz.y - 0.54294300F * xyz.z),
                       wide_saturate(-0.92117847F * xyz.x + 1.87593007F * xyz.y + 0.04524841F * xyz.z),
                       wide_saturate(0.05288130F * xyz.x - 0.20401120F * xyz.y + 1.15112987F * xyz.z)};
}

WIDE_INLINE wide_float lab_curve(wide_float value) {
    const float knee = 6.0F / 29;
    return wide_select(wide_less(wide_splat(knee * knee * knee), value),
                       wide_pow(value, wide_splat(1.0F / 3)), value * (1 / (3 * knee * knee)) + 4.0F / 29);
}

// The Hunt effect: colours look less different where it is dark.
WIDE_INLINE wide_vec3 hunt_lab_from_rgb(wide_vec3 rgb) {
    const wide_vec3 xyz = xyz_from_rgb(rgb);
    const wide_float y = lab_curve(xyz.y);
    const wide_float lightness = 116 * y - 16;
    return (wide_vec3){lightness, lightness * 5 * (lab_curve(xyz.x) - y),
                       lightness * 2 * (y - lab_curve(xyz.z))};
}

// FLIP

// YCxCz without its scales and offset, which filtering would not notice.
static void make_opponent(plane color[3], extent size) {
    FOR_EACH_VECTOR(at, size) {
        const wide_vec3 code = load_color(color, at);
        const wide_vec3 xyz = xyz_from_rgb((wide_vec3){linear_from_srgb(wide_saturate(code.x)),
                                                       linear_from_srgb(wide_saturate(code.y)),
                                                       linear_from_srgb(wide_saturate(code.z))});
        store_color(color, at, (wide_vec3){xyz.y, xyz.x - xyz.y, xyz.y - xyz.z});
    }
}

static void see_color(const perception_filters *filters, perception_scratch *scratch, plane opponent[3],
                      extent size, appearance *seen) {
    plane *blurred = scratch->work;
    blur(scratch, opponent[0], &filters->luminance, size, blurred[0]);
    blur(scratch, opponent[1], &filters->red_green, size, blurred[1]);
    blur(scratch, opponent[2], &filters->blue_yellow[0], size, blurred[2]);
    blur(scratch, opponent[2], &filters->blue_yellow[1], size, blurred[3]);
    FOR_EACH_VECTOR(at, size) {
        const wide_vec3 color = load_color(blurred, at);
        const wide_vec3 xyz = {color.x + color.y, color.x, color.x - color.z - wide_load(blurred[3] + at)};
        store_color(seen->color, at, hunt_lab_from_rgb(displayable_rgb_from_xyz(xyz)));
    }
}

static void see_features(const perception_filters *filters, perception_scratch *scratch,
                         const plane luminance, extent size, appearance *seen) {
    const filter *detectors[2] = {&filters->edge, &filters->point};
    float *strengths[2] = {seen->edge, seen->point};
    float *smoothed = scratch->work[0];
    float *across = scratch->work[1];
    float *down = scratch->work[2];
    filter_rows(luminance, &filters->smooth, filters->smooth.radius, size, smoothed);
    for (int kind = 0; kind < 2; kind++) {
        filter_rows(luminance, detectors[kind], filters->smooth.radius, size, scratch->half_filtered);
        filter_columns(scratch->half_filtered, &filters->smooth, size, across);
        filter_columns(smoothed, detectors[kind], size, down);
        FOR_EACH_VECTOR(at, size) {
            const wide_float x = wide_load(across + at);
            const wide_float y = wide_load(down + at);
            wide_store(strengths[kind] + at, wide_sqrt(x * x + y * y));
        }
    }
}

// The HyAB distance, compressed.
WIDE_INLINE wide_float color_distance(wide_vec3 a, wide_vec3 b) {
    const wide_vec3 apart = wide3_subtract(a, b);
    return wide_pow(wide_abs(apart.x) + wide_sqrt(apart.y * apart.y + apart.z * apart.z), wide_splat(0.7F));
}

static void measure_flip(perception_scratch *scratch, extent size) {
    appearance *seen = scratch->seen;
    // The first 40% of the largest distance, from green to blue, takes 95% of the range.
    const wide_float largest = color_distance(hunt_lab_from_rgb(wide3_splat((vec3){0, 1, 0})),
                                              hunt_lab_from_rgb(wide3_splat((vec3){0, 0, 1})));
    FOR_EACH_VECTOR(at, size) {
        const wide_float share =
            color_distance(load_color(seen[0].color, at), load_color(seen[1].color, at)) / largest;
        const wide_float color = wide_min(share * (0.95F / 0.4F), 0.95F + (share - 0.4F) * (0.05F / 0.6F));
        const wide_float edge = wide_abs(wide_load(seen[0].edge + at) - wide_load(seen[1].edge + at));
        const wide_float point = wide_abs(wide_load(seen[0].point + at) - wide_load(seen[1].point + at));
        const wide_float feature = wide_sqrt(wide_max(edge, point) * 0.70710678F);
        raise_to(scratch->flip + at, wide_keep(wide_is_positive(color), wide_pow(color, 1 - feature)));
    }
}

// SSIM

WIDE_INLINE wide_float luma(wide_vec3 code) {
    return 0.299F * code.x + 0.587F * code.y + 0.114F * code.z;
}

// Written in the sum and the difference of the images, so that small errors are not lost in rounding.
static void measure_dissimilarity(const filter *window, perception_scratch *scratch, extent size) {
    plane *moments = scratch->work;
    plane *means = scratch->work + 4;
    const extent whole = with_halo(size);
    FOR_EACH_VECTOR(at, whole) {
        const wide_float a = luma(load_color(scratch->input[0], at));
        const wide_float b = luma(load_color(scratch->input[1], at));
        store_color(moments, at, (wide_vec3){a + b, a - b, (a + b) * (a + b)});
        wide_store(moments[3] + at, (a - b) * (a - b));
    }
    for (int moment = 0; moment < 4; moment++) {
        blur(scratch, moments[moment], window, size, means[moment]);
    }
    FOR_EACH_VECTOR(at, size) {
        const wide_float sum = wide_load(means[0] + at);
        const wide_float gap = wide_load(means[1] + at);
        const wide_float sum_variance = wide_at_least(wide_load(means[2] + at) - sum * sum, 0);
        const wide_float gap_variance = wide_at_least(wide_load(means[3] + at) - gap * gap, 0);
        const wide_float brightness = gap * gap / ((sum * sum + gap * gap) * 0.5F + 0.01F * 0.01F);
        const wide_float structure = gap_variance / ((sum_variance + gap_variance) * 0.5F + 0.03F * 0.03F);
        raise_to(scratch->dissimilarity + at, brightness + structure - brightness * structure);
    }
}

static void encode(plane color[3], extent size) {
    for (int channel = 0; channel < 3; channel++) {
        FOR_EACH_VECTOR(at, size) {
            wide_store(color[channel] + at, srgb_from_linear(wide_load(color[channel] + at)));
        }
    }
}

void KERNEL(perceive)(const perception_filters *filters, perception_scratch *scratch, int width, int height,
                      bool linear) {
    const extent size = {width, height};
    if (linear) {
        encode(scratch->input[0], with_halo(size));
        encode(scratch->input[1], with_halo(size));
    }
    measure_dissimilarity(&filters->window, scratch, size);
    for (int side = 0; side < 2; side++) {
        make_opponent(scratch->input[side], with_halo(size));
        see_color(filters, scratch, scratch->input[side], size, &scratch->seen[side]);
        see_features(filters, scratch, scratch->input[side][0], size, &scratch->seen[side]);
    }
    measure_flip(scratch, size);
}
