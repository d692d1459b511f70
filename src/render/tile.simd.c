#include "render/tile.h"

#include "raster/patch.simd.h"
#include "render/blend.simd.h"
#include "render/layers.h"
#include "render/resolve.simd.h"
#include "shade/cutout.simd.h"

// Front to back, so that as much as possible is found hidden. Forward shading paints each patch as soon as it
// is drawn, but for split pixels: where in them to shade depends on what is drawn later.
static void draw_opaque(const painter *brush, bool forward) {
    const frame_job *job = brush->job;
    const image_settings *settings = &job->shader.scene->image;
    tile_scratch *scratch = brush->scratch;
    for (size_t rank = 0; rank < scratch->list.entries.count; rank++) {
        const int32_t place = tile_list_place(&scratch->list, rank);
        if (settings->culling && entry_is_hidden(&scratch->tile, &scratch->list.entries.items[place])) {
            continue;
        }
        const uint32_t draw = scratch->list.entries.items[place].draw;
        const drawable *object = &job->shader.drawables[draw];
        if (object->material->alpha == ALPHA_BLEND) {
            continue;
        }
        cutout mask = {&scratch->tile,         &scratch->list,       object,
                       &job->bins.draws[draw], settings->anisotropy, object->material->alpha_cutoff};
        const raster_pass pass = {.occlusion_culling = settings->culling,
                                  .filter =
                                      object->material->alpha == ALPHA_MASK ? KERNEL(cutout_filter) : NULL,
                                  .user = &mask};
        KERNEL(draw_patch)(&scratch->tile, &pass, &job->bins, &scratch->list, place);
        if (forward) {
            KERNEL(paint_entries)(brush, (size_t)place, (size_t)place + 1, WHOLE_PIXELS);
        }
    }
}

static void paint_drawables(const painter *brush, pixel_kinds kinds) {
    const tile_entry *entries = brush->scratch->list.entries.items;
    const size_t count = brush->scratch->list.entries.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].draw == entries[first].draw) {
            end++;
        }
        KERNEL(paint_entries)(brush, first, end, kinds);
    }
}

bool KERNEL(render_tile)(void *job, size_t index, int worker, tsr_error *error) {
    const frame_job *frame = job;
    tile_scratch *scratch = &frame->scratch[worker];
    raster_tile *tile = &scratch->tile;
    const painter brush = {frame, scratch, worker};

    tile_place(tile, frame->shader.view, frame->samples, index);
    if (!tile_list_fill(&scratch->list, &frame->bins, tile, error)) {
        return false;
    }
    shader_list_lights(&frame->shader, (vec2){(float)tile->x, (float)tile->y},
                       (vec2){(float)(tile->x + tile->width), (float)(tile->y + tile->height)},
                       &scratch->lights);
    KERNEL(tile_clear)(tile);
    memset(scratch->canvas, 0,
           (size_t)(frame->samples->count * frame->channel_count) * TILE_PLANE * sizeof(float));

    const bool forward = frame->shader.scene->image.shading == SHADING_FORWARD;
    draw_opaque(&brush, forward);
    if (!forward || frame->samples->count > 1) {
        paint_drawables(&brush, forward ? SPLIT_PIXELS : ALL_PIXELS);
    }
    if (!KERNEL(blend_surfaces)(&brush, error)) {
        return false;
    }
    KERNEL(resolve_color)(frame, scratch);
    layers_resolve(frame, scratch);
    return true;
}
