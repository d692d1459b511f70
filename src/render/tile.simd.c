#include "render/tile.h"

#include "raster/patch.simd.h"
#include "render/blend.simd.h"
#include "render/empty_picture.h"
#include "render/layers.h"
#include "render/resolve.simd.h"
#include "shade/cutout.simd.h"

// Front to back, so that as much as possible is found hidden. Forward shading shades each patch as soon as it
// is drawn, but for split pixels: where in them to shade depends on what is drawn later.
static void draw_opaque(const tile_context *work, bool forward) {
    const frame_job *job = work->job;
    const image_settings *settings = &job->settings->image;
    tile_scratch *scratch = work->scratch;
    for (size_t rank = 0; rank < scratch->list.entries.count; rank++) {
        const int32_t place = tile_list_place(&scratch->list, rank);
        if (settings->culling && entry_is_hidden(&scratch->tile, &scratch->list.entries.items[place])) {
            continue;
        }
        const uint32_t draw = scratch->list.entries.items[place].draw;
        const drawable *object = &job->drawables[draw];
        if (object->material->alpha == ALPHA_BLEND) {
            continue;
        }
        cutout mask = {.tile = &scratch->tile,
                       .list = &scratch->list,
                       .object = object,
                       .draw = &job->bins.draws[draw],
                       .cutoff = object->material->alpha_cutoff};
        const raster_pass pass = {.occlusion_culling = settings->culling,
                                  .filter =
                                      object->material->alpha == ALPHA_MASK ? KERNEL(cutout_filter) : NULL,
                                  .user = &mask,
                                  .ties = object->is_sprite ? NULL : &scratch->ties};
        KERNEL(draw_patch)(&scratch->tile, &pass, &job->bins, &scratch->list, place);
        if (forward) {
            KERNEL(shade_entries)(work, (size_t)place, (size_t)place + 1, WHOLE_PIXELS);
        }
    }
}

static void shade_drawables(const tile_context *work, pixel_kinds kinds) {
    const tile_entry *entries = work->scratch->list.entries.items;
    const size_t count = work->scratch->list.entries.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].draw == entries[first].draw) {
            end++;
        }
        if (is_shaded(work->job, &work->job->drawables[entries[first].draw])) {
            KERNEL(shade_entries)(work, first, end, kinds);
        }
    }
}

static void lay_down_traced(const frame_job *job, const tile_scratch *scratch) {
    const raster_tile *tile = &scratch->tile;
    const size_t width = (size_t)(job->window.right + 1 - job->window.left);
    for (int sample = 0; sample < job->samples->count; sample++) {
        float *color = color_buffer_plane(job, scratch, sample, SHADED_COLOR);
        for (int y = 0; y < tile->height; y++) {
            const vec4 *row =
                job->traced + (size_t)(tile->y + y - job->window.top) * width + (tile->x - job->window.left);
            for (int x = 0; x < tile->width; x++) {
                color[TILE_INDEX(x, y)] = row[x].x;
                color[TILE_INDEX(x, y) + TILE_PLANE] = row[x].y;
                color[TILE_INDEX(x, y) + 2 * TILE_PLANE] = row[x].z;
                color[TILE_INDEX(x, y) + SHADED_ALPHA * TILE_PLANE] = row[x].w;
            }
        }
    }
}

static void count_shown(const frame_job *job, tile_scratch *scratch) {
    const raster_tile *tile = &scratch->tile;
    scratch->shown += scratch->blend_fragments.count;
    if (scratch->shown > few_pixels_of(job->view) || scratch->list.entries.count == 0) {
        return;
    }
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++) {
        bool shows = false;
        for (int sample = 0; sample < tile->samples->count; sample++) {
            const int32_t id = tile->triangle[sample][pixel];
            shows |=
                id != NO_TRIANGLE && (id < 0 || !drawable_of_id(job, scratch, id)->material->shadow_only);
        }
        scratch->shown += shows;
    }
}

bool KERNEL(render_tile)(void *job, size_t index, int worker, tsr_error *error) {
    const frame_job *frame = job;
    tile_scratch *scratch = &frame->scratch[worker];
    raster_tile *tile = &scratch->tile;
    const tile_context work = {frame, scratch, worker};

    tile_place_in_window(tile, frame->view, frame->samples, frame->window, index);
    if (!tile_list_fill(&scratch->list, &frame->bins, tile, error)) {
        return false;
    }
    lighting_list(&frame->lighting, (vec2){(float)tile->x, (float)tile->y},
                  (vec2){(float)(tile->x + tile->width), (float)(tile->y + tile->height)}, &scratch->lights);
    KERNEL(tile_clear)(tile);
    ties_start(&scratch->ties, tile, &frame->bins, &scratch->list, error);
    memset(scratch->color_buffer, 0,
           (size_t)(frame->samples->count * frame->channel_count) * TILE_PLANE * sizeof(float));
    if (frame->traced) {
        lay_down_traced(frame, scratch);
    }

    const bool shades = frame->images[TSR_LAYER_COLOR] || frame->channel_count > COLOR_CHANNELS;
    const bool forward = shades && frame->settings->image.shading == SHADING_FORWARD;
    draw_opaque(&work, forward);
    bool ties_changed;
    if (!ties_settle(&scratch->ties, &ties_changed)) {
        return false;
    }
    if (shades && (!forward || ties_changed || frame->samples->count > 1)) {
        shade_drawables(&work, forward && !ties_changed ? SPLIT_PIXELS : ALL_PIXELS);
    }
    if (!KERNEL(blend_surfaces)(&work, error)) {
        return false;
    }
    count_shown(frame, scratch);
    if (frame->images[TSR_LAYER_COLOR]) {
        KERNEL(resolve_color)(frame, scratch);
    }
    if (copies_depths(frame)) {
        KERNEL(resolve_depth)(frame, tile);
    }
    layers_resolve(frame, scratch);
    return true;
}
