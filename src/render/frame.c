// A frame from start to end.
#include "anim/pose.h"
#include "render/layers.h"
#include "render/stage.h"
#include "render/tile.h"
#include "shade/emitter.h"

#include <string.h>

struct tsr_frame {
    tsr_image *images[TSR_LAYER_COUNT];
    tsr_frame_stats stats;
};

// What lives for one call of tsr_render.
typedef struct render_call {
    tsr_context *context;
    const tsr_scene *scene;
    const tsr_render_options *options;
    arena memory;
    view eye;
    frame_job job;
    tsr_frame_stats stats;
} render_call;

tsr_render_options tsr_default_render_options(void) {
    return (tsr_render_options){.color_type = TSR_UINT8, .layer_type = TSR_UINT8};
}

static bool prepare_geometry(render_call *call, tsr_error *error) {
    stage set;
    if (!stage_set(call->context, &call->memory, call->scene, &call->eye, &set, error)) {
        return false;
    }
    call->job.shader.drawables = set.drawables;
    call->job.shader.draws = set.draws;
    call->job.has_blending = set.has_blending;
    call->stats.triangles = set.triangle_count;
    if (call->scene->cloud_count > 0 &&
        !splats_prepare(call->context, &call->memory, call->scene, &call->eye, &call->job.splats, error)) {
        return false;
    }
    return bins_fill(call->context, &call->memory, &call->eye, set.draws, call->scene->instance_count,
                     &call->job.bins, error);
}

static bool prepare_shadows(render_call *call, tsr_error *error) {
    const double start = clock_ms();
    shader *frame = &call->job.shader;
    frame->atlas = shadow_atlas_prepare(call->context, call->scene, &call->eye, frame->drawables,
                                        call->scene->instance_count, error);
    if (!frame->atlas) {
        return false;
    }
    if (scene_has_shadows(call->scene, SHADOWS_TRACED)) {
        frame->casters = shadow_tree_prepare(call->context, call->scene, error);
        if (!frame->casters) {
            return false;
        }
    }
    call->stats.shadow_ms = clock_ms() - start;
    return true;
}

static bool prepare_ao(render_call *call, tsr_error *error) {
    if (call->scene->ao.method == AO_NONE) {
        return true;
    }
    const double start = clock_ms();
    shader *frame = &call->job.shader;
    frame->ao = ao_prepare(call->context, call->scene, error);
    if (!frame->ao) {
        return false;
    }
    frame->ao_outputs = ao_outputs(frame->ao);
    ao_lighting lighting;
    if (frame->ao_outputs & (AO_OUTPUT_BOUNCE | AO_OUTPUT_REFLECTION) &&
        !(emitter_lighting(call->context, &call->memory, call->scene, &lighting, error) &&
          ao_set_lighting(call->context, frame->ao, &lighting, error))) {
        return false;
    }
    call->stats.ao_ms = clock_ms() - start;
    return true;
}

static bool prepare_workers(render_call *call, tsr_error *error) {
    frame_job *job = &call->job;
    const int threads = pool_threads(call->context->workers);
    job->scratch = ARENA_NEW(&call->memory, tile_scratch, (size_t)threads, error);
    for (int worker = 0; job->scratch && worker < threads; worker++) {
        tile_scratch *scratch = &job->scratch[worker];
        const size_t planes = (size_t)job->samples->count * (size_t)job->channel_count;
        scratch->canvas = ARENA_NEW(&call->memory, float, planes *TILE_PLANE, error);
        scratch->lights.lights =
            ARENA_NEW(&call->memory, const shader_light *, job->shader.light_count, error);
        if (!scratch->canvas || !scratch->lights.lights) {
            return false;
        }
    }
    return job->scratch != NULL;
}

static bool warn_of_closed_room(const render_call *call, tsr_error *error) {
    const tsr_scene *scene = call->scene;
    uint64_t shaded = 0;
    uint64_t open = 0;
    for (int worker = 0; worker < pool_threads(call->context->workers); worker++) {
        shaded += call->job.scratch[worker].shaded;
        open += call->job.scratch[worker].shaded_open;
    }
    const bool has_ambient_light = scene->ambient.intensity > 0 || scene->environment.map;
    if (!has_ambient_light || scene->ao.distance > 0 || open >= shaded / 100) {
        return true;
    }
    return context_warn(call->context, error,
                        "%s: almost no ambient light reaches what the camera sees, as in a closed room; set "
                        "'ao.distance' to limit how far occlusion reaches",
                        scene->path);
}

static bool finish_ao(render_call *call, tsr_error *error) {
    if (!call->job.shader.ao) {
        return true;
    }
    const double start = clock_ms();
    ao_cost cost = {0};
    if (!ao_finish(call->context, call->job.shader.ao, &cost, error)) {
        return false;
    }
    call->stats.ao_ms += clock_ms() - start + cost.on_demand_ms / pool_threads(call->context->workers);
    call->stats.ao_bytes = cost.bytes;
    return warn_of_closed_room(call, error);
}

static bool render(render_call *call, tsr_error *error) {
    const image_settings *settings = &call->scene->image;
    frame_job *job = &call->job;
    call->eye = view_of_camera(&call->scene->camera, settings->width, settings->height, call->scene->bounds);
    job->shader = (shader){.scene = call->scene, .view = &call->eye};
    job->samples = sample_pattern_for(settings->samples);
    job->exposure = (float)portable_exp2(settings->exposure);
    srgb_table_fill(&job->srgb);

    return layers_create(job, call->options, error) && prepare_geometry(call, error) &&
           prepare_shadows(call, error) && shader_prepare_lights(&job->shader, &call->memory, error) &&
           prepare_ao(call, error) && prepare_workers(call, error) &&
           context_run(call->context, "rendering", view_tile_count(&call->eye),
                       KERNEL_FOR(call->context->isa, render_tile), job, error) &&
           finish_ao(call, error) && layers_finish(job, call->options, error);
}

static void free_call(render_call *call) {
    for (int worker = 0; call->job.scratch && worker < pool_threads(call->context->workers); worker++) {
        tile_scratch *scratch = &call->job.scratch[worker];
        tile_list_free(&scratch->list);
        ARRAY_FREE(scratch->blend_fragments);
        ARRAY_FREE(scratch->blend_layers);
    }
    arena_free(&call->memory);
}

static bool is_output_type(tsr_channel_type type) {
    return type == TSR_UINT8 || type == TSR_FLOAT;
}

static bool check_request(const tsr_context *context, const tsr_scene *scene,
                          const tsr_render_options *options, tsr_error *error) {
    if (scene->context != context) {
        return FAIL(error, "%s: a scene can be rendered only by the context that loaded it", scene->path);
    }
    if (!is_output_type(options->color_type) || !is_output_type(options->layer_type)) {
        return FAIL(error, "a frame's channel types must be TSR_UINT8 or TSR_FLOAT");
    }
    return context_may_continue(context, error);
}

tsr_frame *tsr_render(tsr_context *context, const tsr_scene *scene, const tsr_render_options *options,
                      tsr_error *error) {
    const tsr_render_options defaults = tsr_default_render_options();
    options = options ? options : &defaults;
    if (!check_request(context, scene, options, error)) {
        return NULL;
    }
    tsr_frame *frame = calloc(1, sizeof *frame);
    if (!frame) {
        error_set(error, "out of memory");
        return NULL;
    }
    const double start = clock_ms();
    render_call call = {.context = context, .options = options};
    call.scene = scene_pose(context, &call.memory, scene, options->time, error);
    const bool done = call.scene && render(&call, error);
    call.stats.triangles_drawn = done ? bins_triangles_drawn(&call.job.bins) : 0;
    free_call(&call);

    memcpy(frame->images, call.job.images, sizeof frame->images);
    frame->stats = call.stats;
    frame->stats.render_ms = clock_ms() - start - call.stats.ao_ms - call.stats.shadow_ms;
    if (!done) {
        tsr_frame_free(frame);
        return NULL;
    }
    return frame;
}

void tsr_frame_free(tsr_frame *frame) {
    for (int layer = 0; frame && layer < TSR_LAYER_COUNT; layer++) {
        tsr_image_free(frame->images[layer]);
    }
    free(frame);
}

const tsr_image *tsr_frame_layer(const tsr_frame *frame, tsr_layer layer) {
    return (unsigned)layer < TSR_LAYER_COUNT ? frame->images[layer] : NULL;
}

const tsr_frame_stats *tsr_frame_statistics(const tsr_frame *frame) {
    return &frame->stats;
}
