#include "render/resolve.simd.h"

#include "image/image.h"
#include "raster/tile.simd.h"
#include "render/pixel.simd.h"
#include "render/request.h"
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

WIDE_INLINE wide_vec3 splat_color(vec4 color) {
    return wide3_splat((vec3){color.x, color.y, color.z});
}

// Lanes past the picture's edge repeat its last pixels.
static wide_vec3 photo_color(const tsr_image *photo, const raster_tile *tile, int index, wide_vec3 behind) {
    wide_pixel texels = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const float *row = image_row(photo, min_int(tile->y + TILE_Y(index + lane), photo->height - 1));
        const float *texel = row + 4 * (size_t)min_int(tile->x + TILE_X(index + lane), photo->width - 1);
        texels.color.x[lane] = texel[0];
        texels.color.y[lane] = texel[1];
        texels.color.z[lane] = texel[2];
        texels.alpha[lane] = texel[3];
    }
    return over(texels, behind, 1).color;
}

WIDE_INLINE wide_mask is_marked(const int32_t *bits, int sample) {
    return wide_int_less(wide_int_splat(0), wide_int_load(bits) & (1 << sample));
}

// Gives each end exactly at a share of 0 and of 1.
WIDE_INLINE wide_pixel mix(wide_pixel from, wide_pixel to, wide_float share) {
    const wide_float rest = 1.0F - share;
    return (wide_pixel){wide3_add_scaled(wide3_scale(from.color, rest), to.color, share),
                        from.alpha * rest + to.alpha * share};
}

static wide_pixel apply_marks(const frame_job *job, const tile_marks *marks, int index, int sample,
                              wide_pixel shaded, wide_pixel shown) {
    const wide_mask back = is_marked(&marks->back[index], sample);
    const wide_vec3 front = wide3_select(is_marked(&marks->exact[index], sample), shaded.color, shown.color);
    return (wide_pixel){wide3_select(back, splat_color(job->settings->image.backfaces), front),
                        wide_select(back, wide_splat(1), shown.alpha)};
}

// With straight alpha.
static wide_pixel resolve_block(const frame_job *job, const tile_scratch *scratch, int index,
                                bool for_display) {
    const image_settings *settings = &job->settings->image;
    const overlay *laid = &job->request->overlay;
    const tile_marks *marks =
        laid->marks ? &laid->marks[window_tile_index(job->window, &scratch->tile)] : NULL;
    const bool has_sky = environment_is_background(&job->world->environment);
    const wide_vec3 sky = has_sky ? sky_color(&job->lighting, &scratch->tile, index) : (wide_vec3){0};
    wide_pixel sum = {0};
    for (int sample = 0; sample < job->samples->count; sample++) {
        wide_pixel shaded = load_sample(job, scratch, sample, index);
        if (has_sky) {
            shaded = over(shaded, sky, 1);
        } else if (!marks && !wide_any(wide_is_positive(shaded.alpha))) {
            continue;
        }
        wide_pixel shown = {wide3_scale(shaded.color, wide_splat(job->exposure)), shaded.alpha};
        if (for_display) {
            shown.color = wide3_scale(tone_map(straight_color(shown), settings->tonemap), shown.alpha);
        }
        if (marks) {
            shown = apply_marks(job, marks, index, sample, shaded, shown);
        }
        sum = (wide_pixel){wide3_add(sum.color, shown.color), sum.alpha + shown.alpha};
    }
    const wide_float share = wide_splat(1 / (float)job->samples->count);
    wide_pixel pixel = {wide3_scale(sum.color, share), sum.alpha * share};
    if (marks) {
        pixel = mix(pixel, (wide_pixel){wide3_splat(settings->edge_color), wide_splat(1)},
                    wide_load(&marks->edge[index]));
    }
    const wide_vec3 behind = splat_color(settings->background);
    pixel = over(pixel, laid->photo ? photo_color(laid->photo, &scratch->tile, index, behind) : behind,
                 settings->background.w);
    return (wide_pixel){straight_color(pixel), pixel.alpha};
}

// The table is read in a loop of its own, where look-ups do not wait for the tone curve.
WIDE_INLINE void encode_strip(const frame_job *job, const tile_scratch *scratch, int first, int sample_count,
                              int32_t *packed) {
    wide_pixel pixels[STRIP_PIXELS / LANES];
    const int count = (scratch->tile.height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT;
    for (int i = 0; i < count; i++) {
        const int index = first + i * LANES;
        if (!job->request->overlay.marks && is_opaque(job, scratch, index, sample_count)) {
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

void KERNEL(resolve_depth)(const frame_job *job, const raster_tile *tile) {
    int32_t bits[TILE_PIXELS];
    for (int index = 0; index < TILE_PIXELS; index += LANES) {
        const wide_float nearness = wide_load(&tile->nearness[0][index]);
        const wide_float depth = view_is_perspective(job->view) ? 1.0F / nearness : -nearness;
        const wide_mask empty =
            wide_int_equal(wide_int_load(&tile->triangle[0][index]), wide_int_splat(NO_TRIANGLE));
        wide_int_store(&bits[index], (wide_int)wide_select(empty, wide_splat(0), depth));
    }
    for (int y = 0; y < tile->height; y++) {
        copy_row(tile_row(job, tile, job->images[TSR_LAYER_DEPTH], y), &bits[TILE_INDEX(0, y)], tile->width,
                 sizeof(float));
    }
}
