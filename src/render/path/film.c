#include "render/path/film.h"

static vec3 mean_of(const double sums[3], double share) {
    return (vec3){(float)(sums[0] * share), (float)(sums[1] * share), (float)(sums[2] * share)};
}

static void add_color(double sums[3], vec3 color) {
    sums[0] += (double)color.x;
    sums[1] += (double)color.y;
    sums[2] += (double)color.z;
}

static double shadow_of(const film_pixel *pixel) {
    return pixel->arriving < pixel->unshadowed ? 1 - pixel->arriving / pixel->unshadowed : 0;
}

developed_pixel film_develop(const film_pixel *pixel, bool has_sky_behind) {
    const double share = 1.0 / pixel->samples;
    const double shadow = shadow_of(pixel);
    return (developed_pixel){
        {vec3_add(mean_of(pixel->light[LIGHT_DIRECT], share), mean_of(pixel->sky, share * (1 - shadow))),
         mean_of(pixel->light[LIGHT_INDIRECT], share)},
        has_sky_behind ? 1 : (float)((pixel->on_surface + pixel->on_ground * shadow) / pixel->samples)};
}

// On the ground it is that of the shadow's alpha, as though each sample were wholly lit or not.
float film_noise(const film_pixel *pixel, float exposure) {
    const double count = pixel->samples;
    const double mean = (double)luminance_of(vec3_add(mean_of(pixel->light[LIGHT_DIRECT], 1 / count),
                                                      mean_of(pixel->light[LIGHT_INDIRECT], 1 / count)));
    const double variance = pixel->luminance_squares / count - mean * mean;
    const double floor = NOISE_FLOOR / (double)exposure;
    const double scale = mean > floor ? mean : floor;
    const double of_light = variance > 0 ? variance / (scale * scale) : 0;
    const double of_shadow = shadow_of(pixel) * (1 - shadow_of(pixel)) * pixel->on_ground / count;
    return (float)sqrt((of_light + of_shadow) / (count > 1 ? count - 1 : 1));
}

// A pixel may have missed a rare, bright path by chance, which its neighbours are unlikely to have done too.
static bool is_noisy_around(const film_block *block, const bool noisy[BATCH_PIXELS], int x, int y) {
    bool found = false;
    for (int row = max_int(y - 1, 0); row <= min_int(y + 1, block->height - 1); row++) {
        for (int column = max_int(x - 1, 0); column <= min_int(x + 1, block->width - 1); column++) {
            found |= noisy[row * BLOCK_SIDE + column];
        }
    }
    return found;
}

void film_plan_batch(const film_block *block, const path_settings *settings, float exposure,
                     path_batch *batch) {
    const int done = (int)block->samples;
    const bool may_stop = settings->noise > 0 && done > 0 && done % BATCH_SAMPLES == 0;
    bool noisy[BATCH_PIXELS] = {false};
    for (int i = 0; may_stop && i < BATCH_PIXELS; i++) {
        noisy[i] =
            block->pixels[i].samples == done && film_noise(&block->pixels[i], exposure) > settings->noise;
    }
    batch->first_sample = done;
    batch->sample_count = min_int(BATCH_SAMPLES - done % BATCH_SAMPLES, settings->samples - done);
    batch->pixel_count = 0;
    for (int y = 0; y < block->height; y++) {
        for (int x = 0; x < block->width; x++) {
            if (block->pixels[y * BLOCK_SIDE + x].samples == done &&
                (!may_stop || is_noisy_around(block, noisy, x, y))) {
                batch->x[batch->pixel_count] = block->left + x;
                batch->y[batch->pixel_count++] = block->top + y;
            }
        }
    }
}

static void add_sample(film_pixel *pixel, const path_result *result, const ground_result *ground) {
    add_color(pixel->light[LIGHT_DIRECT], result->light[LIGHT_DIRECT]);
    add_color(pixel->light[LIGHT_INDIRECT], result->light[LIGHT_INDIRECT]);
    const double luminance =
        (double)luminance_of(vec3_add(result->light[LIGHT_DIRECT], result->light[LIGHT_INDIRECT]));
    pixel->luminance_squares += luminance * luminance;
    pixel->samples++;
    pixel->on_surface += result->first == FIRST_HIT_SURFACE;
    if (result->first == FIRST_HIT_GROUND) {
        pixel->on_ground++;
        add_color(pixel->sky, ground->sky);
        pixel->arriving += (double)ground->arriving;
        pixel->unshadowed += (double)ground->unshadowed;
    }
}

void film_add_batch(film_block *block, const path_batch *batch) {
    for (int i = 0; i < batch->pixel_count; i++) {
        film_pixel *stored =
            &block->pixels[(batch->y[i] - block->top) * BLOCK_SIDE + batch->x[i] - block->left];
        film_pixel sums = *stored;
        for (int slot = i * batch->sample_count; slot < (i + 1) * batch->sample_count; slot++) {
            add_sample(&sums, &batch->results[slot], &batch->ground[slot]);
        }
        *stored = sums;
    }
    block->samples += batch->sample_count;
}
