#include "support/wide_probe.h"

#include "base/wide.h"

void KERNEL(probe_arithmetic)(wide_arithmetic *all) {
    for (int at = 0; at < MAX_LANES; at += LANES) {
        const wide_float a = wide_load(all->a + at);
        const wide_float b = wide_load(all->b + at);
        wide_store(all->min + at, wide_min(a, b));
        wide_store(all->max + at, wide_max(a, b));
        wide_store(all->saturated + at, wide_saturate(a));
        wide_store(all->root + at, wide_sqrt(wide_abs(a)));
        wide_store(all->less + at, wide_keep(wide_less(a, b), wide_splat(1)));
        wide_store(all->less_equal + at, wide_keep(wide_less_equal(a, b), wide_splat(1)));
        wide_store(all->equal + at, wide_keep(wide_equal(a, b), wide_splat(1)));
        wide_int_store(all->floor + at, wide_floor_to_int(a));
        wide_int_store(all->nearest + at, wide_nearest_int(wide_clamp(a, -1000, 1000)));
        wide_int_store(all->int_min + at, wide_int_min(wide_floor_to_int(a), wide_floor_to_int(b)));
        wide_int_store(all->int_max + at, wide_int_max(wide_floor_to_int(a), wide_floor_to_int(b)));
    }
}

void KERNEL(probe_movement)(wide_movement *all) {
    const wide_int index = wide_int_load(all->index);
    const wide_mask mask = wide_mask_from_bits(all->chosen);
    all->lanes = LANES;
    all->bits = wide_bits(mask);
    wide_int_store(all->packed, wide_pack(mask, index));
    wide_store(all->single, wide_gather(all->table, index));

    wide_int first;
    wide_int second;
    wide_gather_pairs(all->table, index, &first, &second);
    wide_store(all->pair[0], (wide_float)first);
    wide_store(all->pair[1], (wide_float)second);

    wide_float columns[4];
    wide_gather_rows(all->table, index, columns);
    for (int column = 0; column < 4; column++) {
        wide_store(all->row[column], columns[column]);
    }
}
