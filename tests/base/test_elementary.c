#include "support/testing.h"

static void trigonometry_agrees_with_libm(void **state) {
    (void)state;
    for (int step = -2000; step <= 2000; step++) {
        const double angle = step * 0.0123;
        assert_near(portable_sin(angle), sin(angle), 1e-14);
        assert_near(portable_cos(angle), cos(angle), 1e-14);
        assert_near(portable_atan2(3 * sin(angle), 3 * cos(angle)), atan2(sin(angle), cos(angle)), 1e-14);
    }
}

static void right_angles_are_exact(void **state) {
    (void)state;
    assert_near(sin_degrees(90), 1, 0);
    assert_near(cos_degrees(90), 0, 0);
    assert_near(sin_degrees(-180), 0, 0);
    assert_near(cos_degrees(540), -1, 0);
}

static void powers_and_logarithms_agree_with_libm(void **state) {
    (void)state;
    for (int step = -2000; step <= 2000; step++) {
        const double power = step * 0.0171;
        assert_near(portable_exp2(power) / exp2(power), 1, 1e-14);
        assert_near(portable_log2(exp2(power)), power, 1e-13);
    }
    assert_near(portable_exp2(3), 8, 0);
    assert_near(portable_pow(0.5, 2.4), pow(0.5, 2.4), 1e-15);
    assert_near(portable_pow(0, 2.4), 0, 0);
}

static void conversion_to_int_saturates(void **state) {
    (void)state;
    assert_int_equal(floor_to_int(-1.5F), -2);
    assert_int_equal(floor_to_int(1e20F), 1 << 30);
    assert_int_equal(floor_to_int(NAN), -(1 << 30));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(powers_and_logarithms_agree_with_libm),
        cmocka_unit_test(conversion_to_int_saturates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
