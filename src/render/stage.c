#include "render/stage.h"

#include "render/detail.h"
#include "render/sprites.h"

enum { INSTANCES_A_TASK = 512 };

typedef struct stage_job {
    const world *posed;
    const view *eye;
    float point_size;
    stage *set;
    _Atomic uint64_t triangle_count;
    atomic_bool has_blending, has_remade;
} stage_job;

// Whether the frame draws a mesh that it makes from the instance's.
static bool is_remade(const instance *source) {
    return source->mesh->topology != MESH_TRIANGLES || source->displaced;
}

static uint64_t make_draw(const stage_job *job, size_t index) {
    const drawable *object = &job->set->drawables[index];
    job->set->draws[index] =
        raster_draw_of(job->eye, object->mesh, &object->world_from_object, !object->material->double_sided);
    job->set->draws[index].sprites = object->sprites;
    job->set->draws[index].yields = object->material->shadow_only;
    return object->mesh->primitive_count;
}

static void place_instances(void *user, size_t first, size_t end) {
    stage_job *job = user;
    uint64_t triangles = 0;
    bool blends = false;
    for (size_t i = first; i < end; i++) {
        const instance *source = &job->posed->instances[i];
        job->set->drawables[i] = drawable_of(source);
        detail_choose_level(job->eye, &job->set->drawables[i]);
        blends |= source->material->alpha == ALPHA_BLEND;
        if (is_remade(source)) {
            job->has_remade = true;
        } else {
            triangles += make_draw(job, i);
        }
    }
    job->triangle_count += triangles;
    if (blends) {
        job->has_blending = true;
    }
}

// One at a time, since each takes the whole pool.
static bool remake_meshes(const tsr_context *context, arena *memory, stage_job *job, tsr_error *error) {
    const world *posed = job->posed;
    for (size_t i = 0; i < posed->instance_count; i++) {
        const instance *source = &posed->instances[i];
        if (!is_remade(source)) {
            continue;
        }
        drawable *object = &job->set->drawables[i];
        if (!(source->displaced
                  ? detail_refine(context, memory, job->eye, object, error)
                  : sprites_expand(context, memory, job->eye, job->point_size, object, error))) {
            return FAIL_WITHIN(error, "%s: object %u: ", posed->path, source->object_id);
        }
        job->triangle_count += make_draw(job, i);
    }
    return true;
}

bool stage_set(const tsr_context *context, arena *memory, const world *posed, const view *eye,
               float point_size, stage *set, tsr_error *error) {
    const size_t count = posed->instance_count;
    *set = (stage){.drawables = ARENA_NEW(memory, drawable, count, error),
                   .draws = ARENA_NEW(memory, raster_draw, count, error)};
    if (!set->drawables || !set->draws) {
        return false;
    }
    stage_job job = {.posed = posed, .eye = eye, .point_size = point_size, .set = set};
    pool_run_ranges(context->workers, count, INSTANCES_A_TASK, place_instances, &job);
    if (job.has_remade && !remake_meshes(context, memory, &job, error)) {
        return false;
    }
    set->triangle_count = job.triangle_count;
    set->has_blending = job.has_blending;
    return true;
}
