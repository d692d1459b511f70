#include "shade/shadow/cast.h"

enum { INSTANCES_A_TASK = 1024 };

typedef struct placing_job {
    const cast_job *cast;
    const view *eye;
    raster_draw *draws;
} placing_job;

static void place_drawables(void *job, size_t first, size_t end) {
    const placing_job *placing = job;
    for (size_t i = first; i < end; i++) {
        const drawable *object = &placing->cast->drawables[i];
        if (placing->cast->kind == CAST_CASTERS
                ? casts_into_maps(object)
                : !object->is_sprite && !material_is_glass(object->material)) {
            placing->draws[i] = raster_draw_of(placing->eye, object->mesh, &object->world_from_object,
                                               !object->material->double_sided);
        }
    }
}

bool cast_draw(const tsr_context *context, const shadow_request *request, const view *eye, cast_kind kind,
               float *texels, tsr_error *error) {
    const size_t count = request->world->instance_count;
    const int threads = pool_threads(context->workers);
    arena memory = {0};
    cast_job cast = {.drawables = request->drawables,
                     .kind = kind,
                     .occlusion_culling = request->settings->culling,
                     .scratch = ARENA_NEW(&memory, cast_scratch, (size_t)threads, error)};
    cast.texels = texels;
    placing_job placing = {&cast, eye, cast.scratch ? ARENA_NEW(&memory, raster_draw, count, error) : NULL};
    if (placing.draws) {
        pool_run_ranges(context->workers, count, INSTANCES_A_TASK, place_drawables, &placing);
    }
    const bool done = placing.draws &&
                      bins_fill(context, &memory, eye, placing.draws, count, &cast.bins, error) &&
                      context_run(context, "shadows", view_tile_count(eye),
                                  KERNEL_FOR(context->isa, cast_tile), &cast, error);
    for (int worker = 0; cast.scratch && worker < threads; worker++) {
        tile_list_free(&cast.scratch[worker].list);
    }
    arena_free(&memory);
    return done;
}
