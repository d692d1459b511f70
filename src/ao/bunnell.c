#include "ao/bunnell.h"

#include "ao/disc_cloud.h"

enum { DISCS_PER_TASK = 256 };

typedef struct pass_job {
    const bunnell_tree *tree;
    disc_cloud cloud;
    isa isa;
    vec2 *open; // of each disc's front and back
} pass_job;

typedef struct disc_sums {
    vec3 moment; // centres times areas
    float area;
    vec3 facing[2];
    float weighted_area[2];
} disc_sums;

static disc_sums sums_of_disc(const pass_job *job, uint32_t number) {
    const surface_disc *disc = &job->cloud.discs[number];
    const float area = max_float(disc->area / job->tree->unit / job->tree->unit, 0x1p-60F);
    const float front = area * job->open[number].x;
    const float back = area * job->open[number].y;
    return (disc_sums){vec3_scale(disc->center, area),
                       area,
                       {vec3_scale(disc->normal, front), vec3_scale(disc->normal, -back)},
                       {front, back}};
}

static disc_sums merge_node(const pass_job *job, uint32_t index) {
    const bvh_node *node = &job->tree->discs.nodes[index];
    merged_discs *merged = &job->tree->merged[index];
    disc_sums total = {0};
    for (int slot = 0; slot < node->child_count; slot++) {
        const bool is_leaf = node->child[slot] == 0;
        const disc_sums sums = is_leaf ? sums_of_disc(job, job->tree->discs.order[node->first[slot]])
                                       : merge_node(job, node->child[slot]);
        const box bounds = bvh_child_bounds(node, slot);
        const vec3 center = is_leaf ? bounds.low : vec3_scale(sums.moment, 1 / sums.area);
        merged->radius[slot] =
            vec3_length(vec3_max(vec3_subtract(bounds.high, center), vec3_subtract(center, bounds.low)));
        merged->area[slot] = sums.area;
        for (int axis = 0; axis < 3; axis++) {
            merged->center[axis][slot] = vec3_component(center, axis);
            merged->facing[0][axis][slot] = vec3_component(sums.facing[0], axis);
            merged->facing[1][axis][slot] = vec3_component(sums.facing[1], axis);
        }
        for (int side = 0; side < 2; side++) {
            merged->rounded[side][slot] =
                max_float(sums.weighted_area[side] - vec3_length(sums.facing[side]), 0) / 4;
            total.facing[side] = vec3_add(total.facing[side], sums.facing[side]);
            total.weighted_area[side] += sums.weighted_area[side];
        }
        total.moment = vec3_add(total.moment, sums.moment);
        total.area += sums.area;
    }
    return total;
}

static bool sum_at_discs(void *argument, size_t task, int worker, tsr_error *error) {
    (void)worker;
    (void)error;
    const pass_job *job = argument;
    for (size_t i = task * DISCS_PER_TASK; i < (task + 1) * DISCS_PER_TASK && i < job->cloud.count; i++) {
        const uint32_t number = job->tree->discs.order[i];
        const surface_disc *disc = &job->cloud.discs[number];
        const vec3 reversed = vec3_scale(disc->normal, -1);
        const surface_point front = {disc->center, disc->normal, disc->normal};
        const surface_point back = {disc->center, reversed, reversed};
        job->open[number] = (vec2){KERNEL_FOR(job->isa, bunnell_sum)(job->tree, &front).open,
                                   KERNEL_FOR(job->isa, bunnell_sum)(job->tree, &back).open};
    }
    return true;
}

static bool build_tree(const tsr_context *context, arena *memory, arena *scratch, disc_cloud cloud,
                       bunnell_tree *tree, tsr_error *error) {
    bvh_item *items = ARENA_NEW(scratch, bvh_item, cloud.count, error);
    for (uint32_t i = 0; items && i < cloud.count; i++) {
        items[i] = (bvh_item){{cloud.discs[i].center, cloud.discs[i].center}, i};
    }
    if (items && bvh_build(context->workers, memory, items, cloud.count, 1, &tree->discs, error)) {
        tree->merged = ARENA_NEW(memory, merged_discs, tree->discs.node_count, error);
    }
    return tree->merged != NULL;
}

static bool run_passes(const tsr_context *context, arena *scratch, pass_job *job, int passes,
                       tsr_error *error) {
    job->open = ARENA_NEW(scratch, vec2, job->cloud.count, error);
    if (!job->open) {
        return false;
    }
    for (uint32_t i = 0; i < job->cloud.count; i++) {
        job->open[i] = (vec2){1, 1};
    }
    merge_node(job, 0);
    for (int pass = 1; pass < passes; pass++) {
        if (!context_run(context, "summing discs", job->cloud.count / DISCS_PER_TASK + 1, sum_at_discs, job,
                         error)) {
            return false;
        }
        merge_node(job, 0);
    }
    return true;
}

bool bunnell_build(const tsr_context *context, arena *memory, const occluder_tree *occluders,
                   const ao_settings *settings, bunnell_tree *tree, tsr_error *error) {
    *tree = (bunnell_tree){.disc_angle = 0.5F * settings->accuracy.disc_angle, // a merged disc has no outline
                           .reach = reach_of(settings),
                           .unit = world_unit(occluders->world)};
    arena scratch = {0};
    pass_job job = {.tree = tree, .isa = context->isa};
    const bool ok = (settings->discs == AO_DISCS_VERTEX
                         ? discs_at_vertices(occluders, &scratch, &job.cloud, error)
                         : discs_by_darts(occluders, (uint32_t)settings->accuracy.disc_count, &scratch,
                                          &job.cloud, error)) &&
                    build_tree(context, memory, &scratch, job.cloud, tree, error) &&
                    run_passes(context, &scratch, &job, settings->accuracy.passes, error);
    arena_free(&scratch);
    return ok;
}
