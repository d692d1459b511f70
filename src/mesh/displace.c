// Both stages walk the same tree of cuts, the second going on from the first's leaves. Triangles stay in the
// order of the walk, which keeps them close enough together for clusters.
#include "mesh/displace.h"

#include "mesh/cluster.h"
#include "mesh/displace/walk.h"

#include <stdlib.h>

enum { WANTED_TASKS = 1024, MAX_TASK_TRIANGLES = 2048, MIN_TASK_SPAN = 128 * 128 };

// A measure of how many triangles this one could become.
static double triangle_span(const displacement *source, uint32_t triangle) {
    const vec2 a = displacement_uv(source, 3 * triangle);
    const height_field *heights = source->options.heights;
    return min_float(height_field_span(heights, a, displacement_uv(source, 3 * triangle + 1)) +
                         height_field_span(heights, a, displacement_uv(source, 3 * triangle + 2)),
                     1e30F);
}

static bool plan_tasks(arena *memory, displacement *source, tsr_error *error) {
    const uint32_t count = source->base->primitive_count;
    double total = 0;
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        total += triangle_span(source, triangle);
    }
    const double share = total / WANTED_TASKS + MIN_TASK_SPAN;
    // A run ends when it is full, has its share, or meets a large triangle, whose branches have a share each.
    source->tasks =
        ARENA_NEW(memory, displace_task, count / MAX_TASK_TRIANGLES + 2 * (size_t)WANTED_TASKS + 1, error);
    for (uint32_t first = 0, end = 0; source->tasks && first < count; first = end) {
        double span = triangle_span(source, end++);
        uint32_t depth = 0;
        while (span >= 2 * share) {
            span /= 2;
            depth++;
        }
        for (; span < share && end < count && end - first < MAX_TASK_TRIANGLES; end++) {
            const double next = triangle_span(source, end);
            if (next >= 2 * share) {
                break;
            }
            span += next;
        }
        for (uint32_t branch = 0; branch < 1U << depth; branch++) {
            source->tasks[source->task_count++] = (displace_task){first, end - first, branch, depth, 0, NULL};
        }
    }
    return source->tasks;
}

static bool count_task(void *job, size_t task, int worker, tsr_error *error) {
    (void)worker;
    return walk_to_count(job, task, error);
}

static bool write_task(void *job, size_t task, int worker, tsr_error *error) {
    (void)worker;
    return walk_to_write(job, task, error);
}

static void gather_task(void *job, size_t task, int worker) {
    (void)worker;
    const tessellation *work = job;
    const mesh *shape = &work->output->shape;
    walk_result *result = &work->results[task];
    for (uint32_t i = 0; i < result->vertex_count; i++) {
        mesh_set_vertex(shape, result->first_vertex + i, &result->vertices[i]);
    }
    for (size_t i = 0; i < 3 * (size_t)result->triangle_count; i++) {
        shape->indices[3 * (size_t)result->first_triangle + i] += result->first_vertex;
    }
}

static bool count_triangles(const tsr_context *context, tessellation *work, tsr_error *error) {
    const displacement *source = work->source;
    if (!pool_try(context->workers, source->task_count, count_task, work, error)) {
        return false;
    }
    if (work->counted > source->options.max_triangles) {
        return FAIL(
            error,
            "displacement needs more than the limit of %u triangles; repeat the height map less often, "
            "lower 'height_scale', or use 'relief: occlusion'",
            source->options.max_triangles);
    }
    for (size_t task = 0; task < source->task_count; task++) {
        work->results[task].first_triangle = work->output->shape.primitive_count;
        work->output->shape.primitive_count += work->results[task].triangle_count;
    }
    return true;
}

static bool write_mesh(const tsr_context *context, arena *memory, tessellation *work, tsr_error *error) {
    const size_t task_count = work->source->task_count;
    mesh *shape = &work->output->shape;
    if (!(shape->indices = ARENA_NEW(memory, uint32_t, 3 * (size_t)shape->primitive_count, error)) ||
        (work->view &&
         !(work->output->parents = ARENA_NEW(memory, uint32_t, shape->primitive_count, error))) ||
        !pool_try(context->workers, task_count, write_task, work, error)) {
        return false;
    }
    for (size_t task = 0; task < task_count; task++) {
        work->results[task].first_vertex = shape->vertex_count;
        shape->vertex_count += work->results[task].vertex_count;
    }
    vertex_layout layout = mesh_layout(work->source->base);
    layout.normals = true;
    if (!mesh_allocate_vertices(memory, shape, layout, error)) {
        return false;
    }
    pool_run(context->workers, task_count, gather_task, work);
    return mesh_bound(context, memory, shape, error);
}

// What a walk for a view needs, to follow the coarse mesh and name its triangles.
static bool keep_coarse_walks(arena *memory, const tessellation *work, tsr_error *error) {
    for (size_t index = 0; index < work->source->task_count; index++) {
        displace_task *task = &work->source->tasks[index];
        const walk_result *result = &work->results[index];
        task->first_coarse = result->first_triangle;
        task->coarse_verdicts = arena_copy(memory, result->verdicts.items, result->verdicts.count, 1, error);
        if (!task->coarse_verdicts) {
            return false;
        }
    }
    return true;
}

static const displaced_mesh *tessellate(const tsr_context *context, arena *memory, const displacement *source,
                                        const displace_view *view, tsr_error *error) {
    arena scratch = {0};
    tessellation work = {.source = source,
                         .view = view,
                         .results = ARENA_NEW(&scratch, walk_result, source->task_count, error),
                         .output = ARENA_NEW(memory, displaced_mesh, 1, error)};
    const bool ok = work.results && work.output && count_triangles(context, &work, error) &&
                    write_mesh(context, memory, &work, error) &&
                    (view || keep_coarse_walks(memory, &work, error));
    for (size_t task = 0; work.results && task < source->task_count; task++) {
        free(work.results[task].vertices);
        ARRAY_FREE(work.results[task].verdicts);
    }
    arena_free(&scratch);
    if (!ok) {
        return NULL;
    }
    work.output->source = source;
    return work.output;
}

const displaced_mesh *mesh_displace(const tsr_context *context, arena *memory, const mesh *base,
                                    const displace_options *options, tsr_error *error) {
    if (base->topology != MESH_TRIANGLES || !base->uvs[options->uv_set]) {
        error_set(error, "only triangles with texture coordinates can be displaced");
        return NULL;
    }
    displacement *source =
        arena_copy(memory, &(displacement){.base = base, .options = *options}, 1, sizeof *source, error);
    const bool ready =
        source && displacement_anchor(context, memory, source, error) && plan_tasks(memory, source, error);
    return ready ? tessellate(context, memory, source, NULL, error) : NULL;
}

const displaced_mesh *mesh_displace_for_view(const tsr_context *context, arena *memory,
                                             const displaced_mesh *coarse, const displace_view *view,
                                             tsr_error *error) {
    return tessellate(context, memory, coarse->source, view, error);
}
