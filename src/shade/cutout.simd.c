#include "shade/cutout.simd.h"

#include "shade/material_inputs.simd.h"

#define FAINTEST_OPACITY 0.01F

static void note_doubts(const cutout *mask, const block_fragments *fragments, const surface *point,
                        wide_mask holes) {
    float *stored = mask->doubtful + fragments->index;
    const wide_float around = KERNEL(material_opacity)(point, 1);
    holes &= wide_less(wide_splat(FAINTEST_OPACITY), around);
    wide_store(stored,
               wide_select(holes, wide_max(fragments->nearness, wide_load(stored)), wide_load(stored)));
}

wide_int KERNEL(cutout_filter)(void *user, const block_fragments *fragments) {
    const cutout *mask = user;
    const sample_pattern *samples = mask->tile->samples;
    const wide_vec2 centers = pixel_centers(mask->tile, wide_lane_numbers() + fragments->index);
    const wide_int triangle = triangles_of_ids(mask->list, wide_int_splat(fragments->triangle));
    wide_int kept = fragments->coverage;
    for (int sample = 0; sample < samples->count; sample++) {
        const wide_mask covered = wide_int_less(wide_int_splat(0), kept & (1 << sample));
        if (!wide_any(covered)) {
            continue;
        }
        const wide_vec2 place = {centers.x + (float)samples->x[sample] / SAMPLE_GRID,
                                 centers.y + (float)samples->y[sample] / SAMPLE_GRID};
        surface point;
        KERNEL(surface_at_pixels)(&point, mask->object, mask->draw, mask->tile->view, triangle, &place);
        const varying2 filtered = point.weights;
        point.weights = (varying2){.at = filtered.at};
        const wide_mask holes =
            covered & wide_less(KERNEL(material_opacity)(&point, 1), wide_splat(mask->cutoff));
        kept = wide_int_select(holes, kept & ~(1 << sample), kept);
        if (mask->doubtful && mask->object->material->maps[MAP_OPACITY].texture && wide_any(holes)) {
            point.weights = filtered;
            note_doubts(mask, fragments, &point, holes);
        }
    }
    return kept;
}
