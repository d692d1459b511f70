#include "render/inspect/marks.h"

#include "image/resample.h"
#include "render/stage.h"

static bool prepare_photo(tsr_context *context, render_request *request, tsr_error *error) {
    const image_settings *image = &request->settings.image;
    const uint64_t size = (uint64_t)image->width << 32 | (uint64_t)image->height;
    cache_entry *entry = cache_open(&context->cache, request->world->memory,
                                    (cache_key){"photo", hash_pair(request->scene->serial, size)}, error);
    tsr_image *made = entry && !entry->value
                          ? image_resample(request->scene->photo, image->width, image->height, error)
                          : NULL;
    if (made) {
        entry->value = image_copy(&entry->memory, made, error);
        entry->transient = true;
        tsr_image_free(made);
    }
    request->overlay.photo = entry ? entry->value : NULL;
    return request->overlay.photo != NULL;
}

static bool prepare_geometry(tsr_context *context, marks_job *job, tsr_error *error) {
    const render_request *request = job->request;
    const world *posed = request->world;
    stage set;
    raster_draw *fronts = ARENA_NEW(posed->memory, raster_draw, posed->instance_count, error);
    if (!fronts || !stage_set(context, posed->memory, posed, &request->view,
                              request->settings.image.point_size, &set, error)) {
        return false;
    }
    for (size_t i = 0; i < posed->instance_count; i++) {
        const drawable *object = &set.drawables[i];
        set.draws[i].mesh = object->material->shadow_only ? NULL : set.draws[i].mesh;
        fronts[i] = set.draws[i];
        fronts[i].cull_back = !object->is_sprite;
        if (request->settings.image.backfaces.w > 0) {
            set.draws[i].cull_back = set.draws[i].cull_clusters = false;
        }
    }
    job->drawables = set.drawables;
    if (!bins_fill(context, posed->memory, &request->view, set.draws, posed->instance_count, &job->bins,
                   error)) {
        return false;
    }
    job->front_bins = job->bins;
    job->front_bins.draws = fronts;
    return request->settings.image.edges == EDGES_NONE ||
           edge_lines_prepare(context, request, set.drawables, set.draws, &job->lines, error);
}

static bool prepare_marks(tsr_context *context, render_request *request, tsr_error *error) {
    arena *memory = request->world->memory;
    const size_t threads = (size_t)pool_threads(context->workers);
    const size_t tiles = window_tile_count(request->window);
    marks_job job = {.request = request, .scratch = ARENA_NEW(memory, marks_scratch, threads, error)};
    request->overlay.marks = ARENA_NEW(memory, tile_marks, tiles, error);
    const bool done =
        job.scratch && request->overlay.marks && prepare_geometry(context, &job, error) &&
        context_run(context, "inspecting", tiles, KERNEL_FOR(context->isa, mark_tile), &job, error);
    for (size_t worker = 0; job.scratch && worker < threads; worker++) {
        tile_list_free(&job.scratch[worker].list);
    }
    edge_lines_free(&job.lines);
    return done;
}

bool overlay_prepare(tsr_context *context, render_request *request, tsr_error *error) {
    const image_settings *image = &request->settings.image;
    return (!request->scene->photo || prepare_photo(context, request, error)) &&
           ((image->edges == EDGES_NONE && image->backfaces.w == 0 && image->unlit == UNLIT_TONED) ||
            prepare_marks(context, request, error));
}
