#include "support/testing.h"
#include "support/wide_probe.h"

// Where processors and instruction sets like to disagree.
static const float awkward[MAX_LANES] = {0,     -0.0F, NAN,   INFINITY, -INFINITY, 1e-42F, -1e-42F, 0.5F,
                                         -0.5F, 1.5F,  -2.5F, 2,        3e9F,      -3e9F,  0x1p30F, 8388609};

static void assert_same_bits(float actual, float expected) {
    assert_memory_equal(&actual, &expected, sizeof actual);
}

static void check_lane(const wide_arithmetic *all, int lane) {
    const float a = all->a[lane];
    const float b = all->b[lane];
    assert_same_bits(all->min[lane], a < b ? a : b);
    assert_same_bits(all->max[lane], a > b ? a : b);
    assert_same_bits(all->saturated[lane], a > 1 ? 1 : a > 0 ? a : 0);
    assert_true(isnan(a) ? isnan(all->root[lane]) : all->root[lane] == sqrtf(fabsf(a)));
    assert_near(all->less[lane], a < b, 0);
    assert_near(all->less_equal[lane], a <= b, 0);
    assert_near(all->equal[lane], a == b, 0);
    assert_int_equal(all->floor[lane], floor_to_int(a));
    assert_near(all->nearest[lane], rintf(clamp_float(a, -1000, 1000)), 0);
    assert_int_equal(all->int_min[lane], min_int(floor_to_int(a), floor_to_int(b)));
    assert_int_equal(all->int_max[lane], max_int(floor_to_int(a), floor_to_int(b)));
}

static void every_set_treats_awkward_numbers_as_plain_c_does(void **state) {
    (void)state;
    for (isa set = ISA_BASELINE; set < ISA_COUNT && isa_is_supported(set); set++) {
        for (int shift = 0; shift < MAX_LANES; shift++) {
            wide_arithmetic all;
            for (int lane = 0; lane < MAX_LANES; lane++) {
                all.a[lane] = awkward[(lane + shift) % MAX_LANES];
                all.b[lane] = awkward[lane];
            }
            KERNEL_FOR(set, probe_arithmetic)(&all);
            for (int lane = 0; lane < MAX_LANES; lane++) {
                check_lane(&all, lane);
            }
        }
    }
}

static void check_movement(const wide_movement *all) {
    assert_int_equal(all->bits, all->chosen & ((1U << all->lanes) - 1));
    for (int lane = 0, packed = 0; lane < all->lanes; lane++) {
        const float *expected = all->table + all->index[lane];
        if (all->chosen >> lane & 1) {
            assert_int_equal(all->packed[packed++], all->index[lane]);
        }
        assert_same_bits(all->single[lane], expected[0]);
        for (int column = 0; column < 4; column++) {
            assert_same_bits(all->pair[column % 2][lane], expected[column % 2]);
            assert_same_bits(all->row[column][lane], expected[column]);
        }
    }
}

static void every_set_gathers_and_packs_lanes_in_order(void **state) {
    (void)state;
    float table[64];
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = (float)i + 0.5F;
    }
    for (isa set = ISA_BASELINE; set < ISA_COUNT && isa_is_supported(set); set++) {
        for (uint32_t trial = 0; trial < 256; trial++) {
            wide_movement all = {.table = table, .chosen = trial | (trial * 37 % 256) << 8};
            for (int lane = 0; lane < MAX_LANES; lane++) {
                all.index[lane] = (lane * 23 + (int)trial) % 61;
            }
            KERNEL_FOR(set, probe_movement)(&all);
            check_movement(&all);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_treats_awkward_numbers_as_plain_c_does),
        cmocka_unit_test(every_set_gathers_and_packs_lanes_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
