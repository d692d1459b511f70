#include "shade/sampling/sky.simd.h"

#include "base/wide_elementary.h"
#include "shade/environment_panorama.simd.h"

typedef struct interval {
    wide_float start, length;
} interval;

WIDE_INLINE interval interval_at(const float *cumulative, wide_int index) {
    wide_int ends[2];
    wide_gather_pairs(cumulative, index, &ends[0], &ends[1]);
    return (interval){(wide_float)ends[0], (wide_float)ends[1] - (wide_float)ends[0]};
}

// Of the `count` intervals from `first` on, the last that starts at or before `u`.
WIDE_INLINE wide_int find_interval(const float *cumulative, wide_int first, int count, wide_float u) {
    for (; count > 1; count -= count / 2) {
        const wide_int middle = first + count / 2;
        first = wide_int_select(wide_less_equal(wide_gather(cumulative, middle), u), middle, first);
    }
    return first;
}

WIDE_INLINE wide_float density(const sky_distribution *grid, interval row, interval cell, wide_float sine) {
    return row.length * cell.length * ((float)grid->columns * (float)grid->rows / (2 * PI_F * PI_F)) /
           wide_at_least(sine, 1e-10F);
}

sky_value KERNEL(sky_evaluate)(const sky_light *sky, const wide_vec3 *direction) {
    sky_value found = {0};
    if (!sky->panorama) {
        return found;
    }
    const wide_vec3 turned = wide3_transform_direction(&sky->from_world, *direction);
    const wide_vec2 place = panorama_place(turned);
    found.panorama = wide3_scale(panorama_at(sky->panorama, place), wide_splat(sky->intensity));
    const sky_distribution *grid = &sky->distribution;
    if (grid->rows > 0) {
        const wide_int row =
            wide_int_clamp(wide_floor_to_int(place.y * (float)grid->rows), 0, grid->rows - 1);
        const wide_int column =
            wide_int_clamp(wide_floor_to_int(place.x * (float)grid->columns), 0, grid->columns - 1);
        found.pdf = density(grid, interval_at(grid->by_row, row),
                            interval_at(grid->within_row, row * (grid->columns + 1) + column),
                            wide_sqrt(turned.x * turned.x + turned.z * turned.z));
    }
    return found;
}

void KERNEL(sky_sample)(const sky_light *sky, const wide_vec2 *u, light_sample *sample) {
    const sky_distribution *grid = &sky->distribution;
    const wide_int row_index = find_interval(grid->by_row, wide_int_splat(0), grid->rows, u->y);
    const wide_int first = row_index * (grid->columns + 1);
    const wide_int cell_index = find_interval(grid->within_row, first, grid->columns, u->x);
    const interval row = interval_at(grid->by_row, row_index);
    const interval cell = interval_at(grid->within_row, cell_index);
    const wide_vec2 place = {
        (wide_from_int(cell_index - first) + wide_saturate((u->x - cell.start) / cell.length)) /
            (float)grid->columns,
        (wide_from_int(row_index) + wide_saturate((u->y - row.start) / row.length)) / (float)grid->rows};
    const wide_vec2 bearing = wide_on_circle(place.x - 0.5F);
    const wide_vec2 polar = wide_on_circle(place.y * 0.5F);
    const wide_vec3 radiance = wide3_add_scaled(wide3_splat(sky->ambient), panorama_at(sky->panorama, place),
                                                wide_splat(sky->intensity));
    const wide_float pdf = density(grid, row, cell, polar.y);
    *sample =
        (light_sample){.wi = wide3_transform_direction(
                           &sky->to_world, (wide_vec3){polar.y * bearing.y, polar.x, -polar.y * bearing.x}),
                       .weight = wide3_scale(radiance, wide_keep(wide_is_positive(pdf), 1.0F / pdf)),
                       .pdf = pdf,
                       .is_distant = true};
}
