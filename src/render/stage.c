#include "render/stage.h"

#include "render/detail.h"
#include "render/sprites.h"

enum { INSTANCES_A_TASK = 512 };

typedef struct stage_job {
    const tsr_scene *scene;
    const view *eye;
    stage *set;
} stage_job;

static void make_drawables(void *user, size_t first, size_t end) {
    const stage_job *job = user;
    for (size_t i = first; i < end; i++) {
        job->set->drawables[i] = drawable_of(&job->scene->instances[i]);
        detail_choose_level(job->eye, &job->set->drawables[i]);
    }
}

static void make_draws(void *user, size_t first, size_t end) {
    const stage_job *job = user;
    for (size_t i = first; i < end; i++) {
        const drawable *object = &job->set->drawables[i];
        job->set->draws[i] = raster_draw_of(job->eye, object->mesh, object->world_from_object,
                                            !object->material->double_sided);
    }
}

bool stage_set(const tsr_context *context, arena *memory, const tsr_scene *scene, const view *eye, stage *set,
               tsr_error *error) {
    const size_t count = scene->instance_count;
    *set =
        (stage){ARENA_NEW(memory, drawable, count, error), ARENA_NEW(memory, raster_draw, count, error), 0};
    if (!set->drawables || !set->draws) {
        return false;
    }
    stage_job job = {scene, eye, set};
    pool_run_ranges(context->workers, count, INSTANCES_A_TASK, make_drawables, &job);
    for (drawable *object = set->drawables; object < set->drawables + count; object++) {
        if ((object->mesh->topology != MESH_TRIANGLES &&
             !sprites_expand(context, memory, eye, scene->image.point_size, object, error)) ||
            (object->source->displaced && !detail_refine(context, memory, eye, object, error))) {
            return FAIL_WITHIN(error, "%s: object %u: ", scene->path, object->source->object_id);
        }
        set->triangle_count += object->mesh->primitive_count;
    }
    pool_run_ranges(context->workers, count, INSTANCES_A_TASK, make_draws, &job);
    return true;
}
