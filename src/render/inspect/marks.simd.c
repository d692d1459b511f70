#include "render/inspect/marks.h"

#include "shade/cutout.simd.h"

// In pixels. Where a closed surface turns away, rounding can put its back this far in front of its front.
#define BACK_FACE_MARGIN 0.25F

// As in the layers, a blended surface counts where it is more opaque than not.
static void draw_visible(const marks_job *job, const raster_bins *bins, marks_scratch *scratch) {
    KERNEL(tile_clear)(&scratch->tile);
    for (size_t rank = 0; rank < scratch->list.entries.count; rank++) {
        const int32_t place = tile_list_place(&scratch->list, rank);
        const tile_entry *entry = &scratch->list.entries.items[place];
        const drawable *object = &job->drawables[entry->draw];
        const alpha_mode alpha = object->material->alpha;
        cutout mask = {.tile = &scratch->tile,
                       .list = &scratch->list,
                       .object = object,
                       .draw = &bins->draws[entry->draw],
                       .cutoff = alpha == ALPHA_MASK ? object->material->alpha_cutoff : 0.5F};
        const raster_pass pass = {.occlusion_culling = true,
                                  .filter = alpha == ALPHA_OPAQUE ? NULL : KERNEL(cutout_filter),
                                  .user = &mask};
        if (!entry_is_hidden(&scratch->tile, entry)) {
            KERNEL(draw_patch)(&scratch->tile, &pass, bins, &scratch->list, place);
        }
    }
}

// Returns whether any sample shows a back face.
static bool mark_samples(const marks_job *job, marks_scratch *scratch, visible_planes *planes,
                         tile_marks *marks) {
    const image_settings *image = &job->request->settings.image;
    const raster_tile *tile = &scratch->tile;
    bool has_back = false;
    for (int sample = 0; sample < tile->samples->count; sample++) {
        for (int index = 0; index < TILE_PIXELS; index++) {
            const int32_t id = tile->triangle[sample][index];
            if (id == NO_TRIANGLE) {
                continue;
            }
            const drawable *object = &job->drawables[scratch->list.entries.items[id / PATCH_TRIANGLES].draw];
            marks->exact[index] |= (image->unlit == UNLIT_EXACT && object->material->unlit) << sample;
            if (image->backfaces.w > 0 && !object->is_sprite && visible_plane_of(planes, id)->is_back) {
                marks->back[index] |= 1 << sample;
                scratch->nearness[sample][index] = tile->nearness[sample][index];
                has_back = true;
            }
        }
    }
    return has_back;
}

static void unmark_backs_at_fronts(const marks_job *job, marks_scratch *scratch, tile_marks *marks) {
    const raster_tile *tile = &scratch->tile;
    draw_visible(job, &job->front_bins, scratch);
    for (int index = 0; index < TILE_PIXELS; index++) {
        FOR_EACH_BIT (sample, (uint32_t)marks->back[index]) {
            const float back = view_depth(tile->view, scratch->nearness[sample][index]);
            if (tile->triangle[sample][index] != NO_TRIANGLE &&
                view_depth(tile->view, tile->nearness[sample][index]) - back <
                    BACK_FACE_MARGIN * view_pixel_size(tile->view, back)) {
                marks->back[index] &= ~(1 << sample);
            }
        }
    }
}

bool KERNEL(mark_tile)(void *job, size_t index, int worker, tsr_error *error) {
    const marks_job *marking = job;
    const render_request *request = marking->request;
    marks_scratch *scratch = &marking->scratch[worker];
    tile_marks *marks = &request->overlay.marks[index];
    tile_place_in_window(&scratch->tile, &request->view, sample_pattern_for(request->settings.image.samples),
                         request->window, index);
    if (!tile_list_fill(&scratch->list, &marking->bins, &scratch->tile, error)) {
        return false;
    }
    draw_visible(marking, &marking->bins, scratch);
    visible_planes planes = {.bins = &marking->bins, .list = &scratch->list};
    edge_lines_draw(&marking->lines, &scratch->tile, &planes, marks->edge);
    if (mark_samples(marking, scratch, &planes, marks)) {
        unmark_backs_at_fronts(marking, scratch, marks);
    }
    return true;
}
