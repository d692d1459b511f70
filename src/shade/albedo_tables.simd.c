// Each lane integrates one cell, by the midpoint rule over the half of the directions on one side of the
// view.
#include "shade/albedo_tables.h"

#include "shade/sheen.simd.h"

_Static_assert(ALBEDO_COLUMNS % MAX_LANES == 0, "a row is whole vectors");

static wide_vec3 view_of_columns(int first) {
    const wide_float share = wide_from_int(wide_lane_numbers() + first) / (float)(ALBEDO_COLUMNS - 1);
    const wide_float cosine = wide_at_least(share * share, LEAST_COSINE);
    return (wide_vec3){wide_sqrt(1.0F - cosine * cosine), wide_splat(0), cosine};
}

static wide_float roughness_of_row(size_t row) {
    return wide_splat((float)(row % ALBEDO_ROWS) / (ALBEDO_ROWS - 1));
}

static wide_vec2 alpha_of_row(size_t row) {
    const wide_float roughness = wide_at_least(roughness_of_row(row), 1e-3F);
    return (wide_vec2){roughness * roughness, roughness * roughness};
}

// Points of a Fibonacci lattice, which unlike a grid does not line up with the horizon.
static wide_vec2 lattice_point(int index, int count, int step) {
    return (wide_vec2){wide_splat(((float)(index * step % count) + 0.5F) / (float)count / 2),
                       wide_splat(((float)index + 0.5F) / (float)count)};
}

void KERNEL(integrate_ggx)(void *table, size_t row, int worker) {
    (void)worker;
    enum { POINTS = 610, STEP = 377 };
    const wide_vec2 alpha = alpha_of_row(row);
    for (int first = 0; first < ALBEDO_COLUMNS; first += LANES) {
        const wide_vec3 wo = view_of_columns(first);
        wide_float whole = wide_splat(0);
        wide_float weighted = wide_splat(0);
        for (int i = 0; i < POINTS; i++) {
            const wide_vec3 h = ggx_visible_normal(alpha, wo, lattice_point(i, POINTS, STEP));
            const wide_vec3 wi = reflect_about(wo, h);
            const wide_float left = wide_keep(wide_is_positive(wi.z), ggx_unshadowed(alpha, wo, wi));
            whole += left;
            weighted += left * schlick_weight(wide3_dot(wo, h));
        }
        float *cells = (float *)table + row * ALBEDO_COLUMNS + first;
        wide_store(cells, whole / (float)POINTS);
        wide_store(cells + ALBEDO_CELLS, weighted / (float)POINTS);
    }
}

// Over the halfway vectors, which the lobe keeps near the horizon: their cosine is under `reach`.
void KERNEL(integrate_sheen)(void *table, size_t row, int worker) {
    (void)worker;
    enum { POINTS = 610, STEP = 377 };
    const wide_float alpha = sheen_alpha(roughness_of_row(row));
    const wide_float reach = wide_min(4.0F * wide_sqrt(alpha), wide_splat(1));
    for (int first = 0; first < ALBEDO_COLUMNS; first += LANES) {
        const wide_vec3 wo = view_of_columns(first);
        const wide_float view_lambda = sheen_lambda(alpha, wo.z);
        wide_float sum = wide_splat(0);
        for (int i = 0; i < POINTS; i++) {
            const wide_vec2 u = lattice_point(i, POINTS, STEP);
            const wide_vec2 around = wide_on_circle(u.x);
            const wide_float z = u.y * reach;
            const wide_float radius = wide_sqrt(1.0F - z * z);
            const wide_vec3 h = {radius * around.x, radius * around.y, z};
            const wide_float n_dot_l = reflect_about(wo, h).z;
            sum += wide_keep(wide_is_positive(n_dot_l),
                             sheen_lobe(alpha, z, wide_saturate(n_dot_l), wo.z, view_lambda) * 4.0F *
                                 wide3_dot(wo, h));
        }
        wide_store((float *)table + row * ALBEDO_COLUMNS + first, sum * reach * (2 * PI_F / POINTS));
    }
}

void KERNEL(integrate_glass)(void *table, size_t row, int worker) {
    (void)worker;
    enum { POINTS = 89, STEP = 55 };
    const int layer = (int)row / ALBEDO_ROWS;
    const float share = 2 * (float)layer / (GLASS_LAYERS - 1) - 1;
    const float amplitude = GLASS_REACH * share * fabsf(share);
    const wide_float eta = wide_splat((1 + amplitude) / (1 - amplitude));
    const wide_vec2 alpha = alpha_of_row(row);
    for (int first = 0; first < ALBEDO_COLUMNS; first += LANES) {
        const wide_vec3 wo = view_of_columns(first);
        wide_float sum = wide_splat(0);
        for (int i = 0; i < POINTS; i++) {
            const wide_vec3 h = ggx_visible_normal(alpha, wo, lattice_point(i, POINTS, STEP));
            const wide_vec3 reflected = reflect_about(wo, h);
            const wide_vec3 refracted = refract_through(wo, h, eta);
            const wide_float fresnel = wide_lerp(wide_splat(amplitude * amplitude), wide_splat(1),
                                                 schlick_weight(fresnel_cosine(wide3_dot(wo, h), eta)));
            sum += wide_keep(wide_is_positive(reflected.z), fresnel * ggx_unshadowed(alpha, wo, reflected)) +
                   wide_keep(wide_is_negative(refracted.z),
                             (1.0F - fresnel) * ggx_unshadowed(alpha, wo, refracted));
        }
        wide_store((float *)table + row * ALBEDO_COLUMNS + first, sum / (float)POINTS);
    }
}
