#include "render/rasterize.h"

#include "ao/presets.h"
#include "render/empty_picture.h"
#include "render/layer_kinds.h"
#include "render/stage.h"
#include "render/tile.h"

typedef struct raster_call {
    tsr_context *context;
    arena *memory;
    frame_job job;
    tsr_frame_stats *stats;
} raster_call;

static bool prepare_geometry(raster_call *call, tsr_error *error) {
    frame_job *job = &call->job;
    stage set;
    if (!stage_set(call->context, call->memory, job->world, job->view, job->settings->image.point_size, &set,
                   error)) {
        return false;
    }
    const bool sees_through_ground =
        !job->images[TSR_LAYER_COLOR] && job->settings->image.layer_sampling == LAYERS_AT_CENTER;
    for (size_t i = 0; sees_through_ground && i < job->world->instance_count; i++) {
        set.draws[i].mesh = set.drawables[i].material->shadow_only ? NULL : set.draws[i].mesh;
    }
    job->drawables = set.drawables;
    job->has_blending = set.has_blending;
    call->stats->triangles = set.triangle_count;
    return (job->world->cloud_count == 0 ||
            splats_prepare(call->context, call->memory, job->world, job->view, &job->splats, error)) &&
           bins_fill(call->context, call->memory, job->view, set.draws, job->world->instance_count,
                     &job->bins, error);
}

static bool prepare_lighting(raster_call *call, tsr_error *error) {
    const double start = clock_ms();
    frame_job *job = &call->job;
    if (!job->images[TSR_LAYER_COLOR]) {
        job->lighting = (frame_lighting){.world = job->world, .view = job->view};
        return true;
    }
    const shadow_request shadows = {job->world, &job->settings->image, job->view, job->drawables};
    job->lighting = (frame_lighting){.world = job->world,
                                     .view = job->view,
                                     .soft_rays = REFERENCE_SOFT_RAYS,
                                     .atlas = shadow_atlas_prepare(call->context, &shadows, error)};
    const bool done = job->lighting.atlas && lighting_prepare(call->context, &job->lighting, error) &&
                      albedo_tables_prepare(call->context, job->world, core_needs_bsdf(&job->settings->image),
                                            &job->lighting.tables, error);
    call->stats->shadow_ms = clock_ms() - start;
    return done;
}

static bool prepare_ao(raster_call *call, tsr_error *error) {
    frame_job *job = &call->job;
    const ao_settings *settings = &job->settings->ao;
    if (settings->method == AO_NONE || !(job->images[TSR_LAYER_COLOR] || job->images[TSR_LAYER_AO])) {
        return true;
    }
    const double start = clock_ms();
    job->ao = ao_prepare(call->context, job->world,
                         ao_settings_for_picture(*settings, job->view->width, job->view->height), error);
    const bool bounces = job->images[TSR_LAYER_COLOR] && bounce_is_wanted(settings);
    if (job->ao && bounces) {
        job->bounce = bounce_prepare(call->context, job->world, *settings, error);
    }
    call->stats->ao_ms += clock_ms() - start;
    return job->ao && (job->bounce || !bounces);
}

static bool prepare_rays(raster_call *call, tsr_error *error) {
    frame_job *job = &call->job;
    const shading_scope scope = {job->settings, &job->lighting, .ao = job->ao, .bounce = job->bounce};
    return !job->images[TSR_LAYER_COLOR] || job->traced ||
           ray_scene_prepare(call->context, &scope, &job->rays, error);
}

static bool prepare_workers(raster_call *call, tsr_error *error) {
    frame_job *job = &call->job;
    const int threads = pool_threads(call->context->workers);
    job->scratch = arena_allocate_uninitialized(call->memory, (size_t)threads, sizeof *job->scratch, error);
    for (int worker = 0; job->scratch && worker < threads; worker++) {
        tile_scratch_start(&job->scratch[worker]);
    }
    for (int worker = 0; job->scratch && worker < threads; worker++) {
        tile_scratch *scratch = &job->scratch[worker];
        const size_t planes = (size_t)job->samples->count * (size_t)job->channel_count;
        scratch->color_buffer =
            arena_allocate_uninitialized(call->memory, planes * TILE_PLANE, sizeof(float), error);
        scratch->lights.lights =
            ARENA_NEW(call->memory, const prepared_light *, job->lighting.all_lights.count, error);
        if (!scratch->color_buffer || !scratch->lights.lights) {
            return false;
        }
    }
    return job->scratch != NULL;
}

static bool draw_tiles(raster_call *call, tsr_error *error) {
    return context_run(call->context, "rendering", window_tile_count(call->job.window),
                       KERNEL_FOR(call->context->isa, render_tile), &call->job, error);
}

static bool warn_of_closed_room(const raster_call *call, tsr_error *error) {
    const world *posed = call->job.world;
    uint64_t shaded = 0;
    uint64_t open = 0;
    for (int worker = 0; worker < pool_threads(call->context->workers); worker++) {
        shaded += call->job.scratch[worker].shaded;
        open += call->job.scratch[worker].shaded_open;
    }
    const bool has_ambient_light = posed->ambient.intensity > 0 || posed->environment.map;
    if (!has_ambient_light || call->job.settings->ao.distance > 0 || open >= shaded / 100) {
        return true;
    }
    return context_warn(call->context, error, WARNING_CLOSED_ROOM,
                        "%s: almost no ambient light reaches what the camera sees, as in a closed room; set "
                        "'ao.distance' to limit how far occlusion reaches",
                        posed->path);
}

// Once for a frame, and not for a crop, which may well be empty.
static bool warn_of_empty_picture(const raster_call *call, tsr_error *error) {
    const frame_job *job = &call->job;
    const pixel_rectangle window = job->window;
    if (!job->images[TSR_LAYER_COLOR] || window.right - window.left + 1 < job->view->width ||
        window.bottom - window.top + 1 < job->view->height) {
        return true;
    }
    uint64_t shown = job->splats.items ? job->splats.starts[tiles_across(job->view->height)] : 0;
    for (int worker = 0; worker < pool_threads(call->context->workers); worker++) {
        shown += job->scratch[worker].shown;
    }
    return warn_if_empty(call->context, job->world, job->view, shown, error);
}

static bool finish_ao(raster_call *call, tsr_error *error) {
    if (!call->job.ao) {
        return true;
    }
    const double start = clock_ms();
    ao_cost cost = {0};
    if (!ao_finish(call->context, call->job.ao, &cost, error) ||
        (call->job.bounce && !bounce_finish(call->context, call->job.bounce, &cost, error))) {
        return false;
    }
    call->stats->ao_ms += clock_ms() - start + cost.on_demand_ms / pool_threads(call->context->workers);
    call->stats->ao_bytes = cost.bytes;
    return !call->job.images[TSR_LAYER_COLOR] || warn_of_closed_room(call, error);
}

static void free_workers(const raster_call *call) {
    for (int worker = 0; call->job.scratch && worker < pool_threads(call->context->workers); worker++) {
        tile_scratch *scratch = &call->job.scratch[worker];
        tile_list_free(&scratch->list);
        ARRAY_FREE(scratch->ties.contenders);
        ARRAY_FREE(scratch->blend_fragments);
        ARRAY_FREE(scratch->blend_layers);
    }
}

bool rasterize(tsr_context *context, const render_request *request, tsr_image *const images[TSR_LAYER_COUNT],
               tsr_frame_stats *stats, tsr_error *error) {
    const image_settings *image = &request->settings.image;
    const bool has_color = request->layers & LAYER_BIT(COLOR);
    raster_call call = {
        .context = context,
        .memory = request->world->memory,
        .job = {.request = request,
                .world = request->world,
                .settings = &request->settings,
                .view = &request->view,
                .samples = sample_pattern_for(
                    !has_color && image->layer_sampling == LAYERS_AT_CENTER ? 1 : image->samples),
                .channel_count = request->layers & SHADED_LAYERS ? SHADED_CHANNELS : COLOR_CHANNELS,
                .exposure = (float)portable_exp2(image->exposure),
                .window = request->window,
                .traced = request->traced},
        .stats = stats};
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        call.job.images[layer] = request->layers >> layer & 1 ? images[layer] : NULL;
    }
    if (has_color) {
        srgb_table_fill(&call.job.srgb);
    }
    const bool done = prepare_geometry(&call, error) && prepare_lighting(&call, error) &&
                      prepare_ao(&call, error) && prepare_rays(&call, error) &&
                      prepare_workers(&call, error) && draw_tiles(&call, error) &&
                      ray_scene_finish(call.job.rays, error) && finish_ao(&call, error) &&
                      warn_of_empty_picture(&call, error);
    if (done && has_color) {
        stats->triangles_drawn = bins_triangles_drawn(&call.job.bins);
    }
    free_workers(&call);
    return done;
}
