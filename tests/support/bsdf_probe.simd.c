#include "support/bsdf_probe.h"

#include "shade/bsdf.simd.h"

static void prepare(const bsdf_setup *setup, bsdf *model) {
    const drawable object = drawable_of(&setup->world->instances[0]);
    const surface_hits hits = {.weights = {wide_splat(0.25F), wide_splat(0.25F)},
                               .direction = wide3_splat(vec3_scale(setup->wo, -1))};
    surface point;
    material_inputs inputs;
    KERNEL(surface_at_hits)(&point, &object, &hits);
    KERNEL(material_evaluate)(&inputs, &point, 1);
    KERNEL(bsdf_prepare)(model, &point, &inputs,
                         &(bsdf_options){&setup->tables, setup->multiscatter, wide_splat(setup->eta)});
}

static wide_vec2 cell_middles(int row, int first_column, int side) {
    return (wide_vec2){(wide_from_int(wide_lane_numbers() + first_column) + 0.5F) / (float)side,
                       wide_splat(((float)row + 0.5F) / (float)side)};
}

static void add(bsdf_integrals *sums, wide_vec3 wi, wide_vec3 value, wide_float probability, float share) {
    for (int lane = 0; lane < LANES; lane++) {
        sums->albedo = vec3_add_scaled(sums->albedo, wide3_lane(value, lane), share);
        sums->moments = vec3_add_scaled(sums->moments, wide3_lane(wi, lane), value.y[lane] * share);
        sums->probability += probability[lane] * share;
    }
}

bsdf_integrals KERNEL(integrate_evaluated)(const bsdf_setup *setup, int side) {
    bsdf model;
    prepare(setup, &model);
    bsdf_integrals sums = {0};
    for (int cell = 0; cell < side * side; cell += LANES) {
        const wide_vec2 u = cell_middles(cell / side, cell % side, side);
        const wide_vec2 around = wide_on_circle(u.x);
        const wide_vec2 down = wide_on_circle(0.5F * u.y);
        const wide_vec3 wi = {down.y * around.x, down.x, down.y * around.y};
        add(&sums, wi, KERNEL(bsdf_evaluate)(&model, &wi).value, KERNEL(bsdf_pdf)(&model, &wi),
            down.y[0] * 2 * PI_F * PI_F / (float)(side * side));
    }
    return sums;
}

bsdf_integrals KERNEL(integrate_sampled)(const bsdf_setup *setup, int side) {
    bsdf model;
    prepare(setup, &model);
    bsdf_integrals sums = {0};
    for (int cell = 0; cell < side * side; cell += LANES) {
        const wide_vec2 u = cell_middles(cell / side, cell % side, side);
        const wide_uint golden = (wide_uint)(wide_lane_numbers() + cell) * 0x9e3779b9U;
        bsdf_sample sample;
        KERNEL(bsdf_take_sample)(&model, wide_from_int((wide_int)(golden >> 8)) * 0x1p-24F, &u, &sample);
        const wide_mask goes_on = wide_is_positive(wide3_largest(sample.weight));
        add(&sums, sample.wi, sample.weight, wide_keep(goes_on, wide_splat(1)), 1 / (float)(side * side));
    }
    return sums;
}
