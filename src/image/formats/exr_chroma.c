#include "image/formats/exr_chroma.h"

#include "base/arena.h"
#include "base/vector.h"

// Each primary's share of the luminance: the white point's barycentric weights among them, times their y.
static vec3 luminance_weights(const exr_attr_chromaticities_t *given) {
    static const exr_attr_chromaticities_t REC_709 = {0.64F, 0.33F, 0.3F,    0.6F,
                                                      0.15F, 0.06F, 0.3127F, 0.329F};
    const exr_attr_chromaticities_t *c = given ? given : &REC_709;
    const vec3 x = {c->red_x - c->white_x, c->green_x - c->white_x, c->blue_x - c->white_x};
    const vec3 y = {c->red_y, c->green_y, c->blue_y};
    const vec3 shares = vec3_multiply(vec3_cross(x, vec3_subtract(y, vec3_splat(c->white_y))), y);
    return vec3_scale(shares, 1 / (shares.x + shares.y + shares.z));
}

// Fills in both chromas at an odd place of a row or column, with the windowed sinc that the format's writers
// undo. `step` is in floats.
static void interpolate(float *line, int place, int length, size_t step) {
    static const float WEIGHTS[] = {0.627123F, -0.186077F, 0.087929F, -0.043159F,
                                    0.019597F, -0.00754F,  0.002128F};
    float *pixel = line + (size_t)place * step;
    pixel[0] = pixel[2] = 0;
    for (int tap = 0; tap < (int)COUNT_OF(WEIGHTS); tap++) {
        const float *before = line + (size_t)max_int(place - 2 * tap - 1, 0) * step;
        const float *after = line + (size_t)min_int(place + 2 * tap + 1, (length - 1) & ~1) * step;
        pixel[0] += WEIGHTS[tap] * (before[0] + after[0]);
        pixel[2] += WEIGHTS[tap] * (before[2] + after[2]);
    }
}

static void upsample(const tsr_image *image) {
    const size_t channels = (size_t)image->channels;
    for (int y = 0; y < image->height; y += 2) {
        for (int x = 1; x < image->width; x += 2) {
            interpolate(image_row(image, y), x, image->width, channels);
        }
    }
    for (int y = 1; y < image->height; y += 2) {
        for (int x = 0; x < image->width; x++) {
            interpolate((float *)image->pixels + (size_t)x * channels, y, image->height,
                        (size_t)image->width * channels);
        }
    }
}

static vec3 *color_at(const tsr_image *image, size_t pixel) {
    return (vec3 *)((float *)image->pixels + pixel * (size_t)image->channels);
}

// The filter rings at sharp edges. As in OpenEXR's own reader, a pixel may be only three quarters of the way
// from its diagonal neighbours' saturation to full, and keeps its luminance.
static void limit_saturation(const tsr_image *image, const float *saturations, vec3 weights) {
    const size_t width = (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        const float *above = saturations + (size_t)max_int(y - 1, 0) * width;
        const float *below = saturations + (size_t)min_int(y + 1, image->height - 1) * width;
        for (int x = 0; x < image->width; x++) {
            const int left = max_int(x - 1, 0);
            const int right = min_int(x + 1, image->width - 1);
            const float most =
                0.75F + min_float((above[left] + above[right] + below[left] + below[right]) / 4, 1) / 4;
            const size_t pixel = (size_t)y * width + (size_t)x;
            if (saturations[pixel] > most) {
                vec3 *color = color_at(image, pixel);
                const vec3 paler =
                    vec3_max(vec3_lerp(vec3_splat(vec3_largest(*color)), *color, most / saturations[pixel]),
                             vec3_splat(0));
                const float luminance = vec3_dot(paler, weights);
                *color = vec3_scale(paler, luminance > 0 ? vec3_dot(*color, weights) / luminance : 1);
            }
        }
    }
}

bool exr_rgb_from_chroma(const tsr_image *image, bool is_subsampled,
                         const exr_attr_chromaticities_t *primaries, tsr_error *error) {
    const vec3 weights = luminance_weights(primaries);
    if (!vec3_is_finite(weights) || weights.y == 0) {
        return FAIL(error, "the EXR image is damaged: its chromaticities span no colours");
    }
    float *saturations = calloc(image_pixel_count(image), sizeof *saturations);
    if (!saturations) {
        return FAIL(error, "out of memory");
    }
    if (is_subsampled) {
        upsample(image);
    }
    for (size_t pixel = 0; pixel < image_pixel_count(image); pixel++) {
        vec3 *color = color_at(image, pixel);
        const float red = color->x * color->y;
        const float blue = color->z * color->y;
        *color = vec3_add(vec3_splat(color->y),
                          (vec3){red, -(red * weights.x + blue * weights.z) / weights.y, blue});
        const float largest = vec3_largest(*color);
        saturations[pixel] = largest > 0 ? 1 + vec3_largest(vec3_scale(*color, -1)) / largest : 0;
    }
    if (is_subsampled) {
        limit_saturation(image, saturations, weights);
    }
    free(saturations);
    return true;
}
