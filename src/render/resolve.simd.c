#include "render/resolve.simd.h"

#include "image/image.h"
#include "raster/tile.simd.h"
#include "render/pixel.simd.h"
#include "shade/environment.simd.h"
#include "shade/surface.simd.h"

WIDE_INLINE wide_pixel load_sample(const frame_job *job, const tile_scratch *scratch, int sample, int index) {
    const float *color = color_buffer_plane(job, scratch, sample, SHADED_COLOR) + index;
    return (wide_pixel){{wide_load(color), wide_load(color + TILE_PLANE), wide_load(color + 2 * TILE_PLANE)},
                        wide_load(color_buffer_plane(job, scratch, sample, SHADED_ALPHA) + index)};
}

static wide_vec3 sky_color(const frame_lighting *lighting, const raster_tile *tile, int index) {
    const view *eye = lighting->view;
    const wide_vec2 centers = pixel_centers(tile, wide_lane_numbers() + index);
    const wide_vec3 rays =
        view_is_perspective(eye)
            ? view_rays(eye, (wide_vec2){centers.x - eye->center.x, centers.y - eye->center.y})
            : wide3_splat(eye->forward);
    const wide_vec3 turned = wide3_transform_direction(&lighting->environment_from_world, rays);
    return wide3_scale(KERNEL(environment_background)(lighting->world->environment.map, &turned),
                       wide_splat(lighting->world->environment.intensity));
}

WIDE_INLINE bool is_opaque(const frame_job *job, const tile_scratch *scratch, int index, int sample_count) {
    wide_float least = wide_load(color_buffer_plane(job, scratch, 0, SHADED_ALPHA) + index);
    for (int sample = 1; sample < sample_count; sample++) {
        least = wide_min(least, wide_load(color_buffer_plane(job, scratch, sample, SHADED_ALPHA) + index));
    }
    return wide_all(wide_equal(least, wide_splat(1)));
}

// What resolve_block comes to where every alpha is 1, to the bit.
WIDE_INLINE wide_vec3 resolve_opaque(const frame_job *job, const tile_scratch *scratch, int index,
                                     int sample_count) {
    const tone_curve curve = job->settings->image.tonemap;
    const wide_float exposure = wide_splat(job->exposure);
    wide_vec3 sum = tone_map(wide3_scale(load_sample(job, scratch, 0, index).color, exposure), curve);
    for (int sample = 1; sample < sample_count; sample++) {
        sum = wide3_add(
            sum, tone_map(wide3_scale(load_sample(job, scratch, sample, index).color, exposure), curve));
    }
    return wide3_scale(sum, wide_splat(1 / (float)sample_count));
}

// With straight alpha.
static wide_pixel resolve_block(const frame_job *job, const tile_scratch *scratch, int index,
                                bool for_display) {
    const image_settings *settings = &job->settings->image;
    const bool has_sky = environment_is_background(&job->world->environment);
    const wide_vec3 sky = has_sky ? sky_color(&job->lighting, &scratch->tile, index) : (wide_vec3){0};
    wide_pixel sum = {0};
    for (int sample = 0; sample < job->samples->count; sample++) {
        wide_pixel shaded = load_sample(job, scratch, sample, index);
        if (has_sky) {
            shaded = over(shaded, sky, 1);
        } else if (!wide_any(wide_is_positive(shaded.alpha))) {
            continue;
        }
        shaded.color = wide3_scale(shaded.color, wide_splat(job->exposure));
        if (for_display) {
            shaded.color = wide3_scale(tone_map(straight_color(shaded), settings->tonemap), shaded.alpha);
        }
        sum = (wide_pixel){wide3_add(sum.color, shaded.color), sum.alpha + shaded.alpha};
    }
    const wide_float share = wide_splat(1 / (float)job->samples->count);
    const vec4 background = settings->background;
    const wide_pixel pixel =
        over((wide_pixel){wide3_scale(sum.color, share), sum.alpha * share},
             wide3_splat((vec3){background.x, background.y, background.z}), background.w);
    return (wide_pixel){straight_color(pixel), pixel.alpha};
}

// The table is read in a loop of its own, where look-ups do not wait for the tone curve.
WIDE_INLINE void encode_strip(const frame_job *job, const tile_scratch *scratch, int first, int sample_count,
                              int32_t *packed) {
    wide_pixel pixels[STRIP_PIXELS / LANES];
    const int count = (scratch->tile.height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT;
    for (int i = 0; i < count; i++) {
        const int index = first + i * LANES;
        if (is_opaque(job, scratch, index, sample_count)) {
            pixels[i].color = resolve_opaque(job, scratch, index, sample_count);
            pixels[i].alpha = wide_splat(1);
        } else {
            pixels[i] = resolve_block(job, scratch, index, true);
        }
    }
    for (int i = 0; i < count; i++) {
        wide_int_store(&packed[first + i * LANES], pack_srgb(&job->srgb, pixels[i]));
    }
}

// A strip at a time; without alpha, each pixel's spare byte is overwritten by the next.
WIDE_INLINE void copy_row(uint8_t *out, const int32_t *strip, int width, size_t pixel_size) {
    for (; width > STRIP_WIDTH; width -= STRIP_WIDTH, strip += STRIP_PIXELS) {
        for (int x = 0; x < STRIP_WIDTH; x++, out += pixel_size) {
            memcpy(out, &strip[x], sizeof *strip);
        }
    }
    for (int x = 0; x < width; x++, out += pixel_size) {
        memcpy(out, &strip[x], pixel_size);
    }
}

static void resolve_for_display(const frame_job *job, const tile_scratch *scratch, const tsr_image *image) {
    const raster_tile *tile = &scratch->tile;
    int32_t packed[TILE_PIXELS];
    for (int x = 0; x < tile->width; x += STRIP_WIDTH) {
        if (job->samples->count == 1) {
            encode_strip(job, scratch, TILE_INDEX(x, 0), 1, packed);
        } else {
            encode_strip(job, scratch, TILE_INDEX(x, 0), job->samples->count, packed);
        }
    }
    for (int y = 0; y < tile->height; y++) {
        uint8_t *row = tile_row(job, tile, image, y);
        if (image->channels == 4) {
            copy_row(row, &packed[TILE_INDEX(0, y)], tile->width, 4);
        } else {
            copy_row(row, &packed[TILE_INDEX(0, y)], tile->width, 3);
        }
    }
}

static void resolve_linear(const frame_job *job, const tile_scratch *scratch, const tsr_image *image) {
    const raster_tile *tile = &scratch->tile;
    FOR_EACH_BLOCK (x, y, tile_area(tile)) {
        const wide_pixel pixel = resolve_block(job, scratch, TILE_INDEX(x, y), false);
        for (int lane = 0; lane < LANES; lane++) {
            const int column = x + lane % STRIP_WIDTH;
            const int row = y + lane / STRIP_WIDTH;
            if (column < tile->width && row < tile->height) {
                const float values[4] = {pixel.color.x[lane], pixel.color.y[lane], pixel.color.z[lane],
                                         pixel.alpha[lane]};
                memcpy((float *)tile_row(job, tile, image, row) + column * image->channels, values,
                       (size_t)image->channels * sizeof(float));
            }
        }
    }
}

void KERNEL(resolve_color)(const frame_job *job, const tile_scratch *scratch) {
    const tsr_image *image = job->images[TSR_LAYER_COLOR];
    if (image->type == TSR_UINT8) {
        resolve_for_display(job, scratch, image);
    } else {
        resolve_linear(job, scratch, image);
    }
}
