#include "render/tone_image.h"

#include "image/image.h"
#include "render/pixel.simd.h"

static wide_pixel load_straight(const tsr_image *image, size_t first, int count) {
    const int step = image_color_channels(image) == 3;
    wide_pixel pixel = {.alpha = wide_splat(1)};
    for (int lane = 0; lane < count; lane++) {
        const float *at = (const float *)image->pixels + (first + (size_t)lane) * (size_t)image->channels;
        pixel.color.x[lane] = clamp_float(at[0], 0, FLT_MAX);
        pixel.color.y[lane] = clamp_float(at[step], 0, FLT_MAX);
        pixel.color.z[lane] = clamp_float(at[step + step], 0, FLT_MAX);
        pixel.alpha[lane] = image_has_alpha(image) ? clamp_float(at[image->channels - 1], 0, 1) : 1;
    }
    return pixel;
}

void KERNEL(tone_map_pixels)(void *job, size_t first, size_t end) {
    const tone_job *toning = job;
    const vec4 behind = toning->background;
    const size_t pixel_size = (size_t)toning->display->channels;
    for (; first < end; first += LANES) {
        const int count = end - first < LANES ? (int)(end - first) : LANES;
        wide_pixel pixel = load_straight(toning->linear, first, count);
        const wide_vec3 exposed = wide3_scale(pixel.color, wide_splat(toning->exposure));
        const wide_float brightest = wide_splat(1e37F); // the curves make NaN of infinity
        pixel.color =
            wide3_scale(tone_map((wide_vec3){wide_min(exposed.x, brightest), wide_min(exposed.y, brightest),
                                             wide_min(exposed.z, brightest)},
                                 toning->curve),
                        pixel.alpha);
        pixel = over(pixel, wide3_splat((vec3){behind.x, behind.y, behind.z}), behind.w);
        int32_t packed[LANES];
        wide_int_store(packed, pack_srgb(&toning->srgb, (wide_pixel){straight_color(pixel), pixel.alpha}));
        for (int lane = 0; lane < count; lane++) {
            memcpy((char *)toning->display->pixels + (first + (size_t)lane) * pixel_size, &packed[lane],
                   pixel_size);
        }
    }
}
