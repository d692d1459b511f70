#include "base/affine.h"
#include "support/testing.h"

static void rotations_are_right_handed_and_go_x_then_y_then_z(void **state) {
    (void)state;
    const vec3 point = {1, 2, 3};
    assert_vec3_near(affine_point(affine_rotation((vec3){90, 0, 0}), point), ((vec3){1, -3, 2}), 0);
    assert_vec3_near(affine_point(affine_rotation((vec3){0, 90, 0}), point), ((vec3){3, 2, -1}), 0);
    assert_vec3_near(affine_point(affine_rotation((vec3){0, 0, 90}), point), ((vec3){-2, 1, 3}), 0);
    assert_vec3_near(affine_point(affine_rotation((vec3){90, 90, 90}), point), ((vec3){3, 2, -1}), 0);
}

static void the_inner_transform_comes_first_and_directions_do_not_move(void **state) {
    (void)state;
    const affine both = affine_compose(affine_scaling((vec3){2, 3, 4}), affine_translation((vec3){1, 1, 1}));
    assert_vec3_near(affine_point(both, (vec3){1, 0, 0}), ((vec3){4, 3, 4}), 0);
    assert_vec3_near(affine_direction(both, (vec3){1, 0, 0}), ((vec3){2, 0, 0}), 0);
}

static void the_inverse_undoes_a_transform_of_any_size(void **state) {
    (void)state;
    const float sizes[] = {1e-14F, 1, -1e14F};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const affine skewed = {{1, 2, 0}, {0, 1, 3}, {1, 0, 1}, {4, 5, 6}};
        const affine there = affine_compose(affine_scaling(vec3_splat(sizes[i])), skewed);
        const vec3 point = {1, -2, 3};
        assert_near(affine_determinant(there) / pow(sizes[i], 3), 7, 1e-5);
        assert_vec3_near(affine_point(affine_inverse(there), affine_point(there, point)), point, 1e-5);
    }
    const affine flattening = affine_scaling((vec3){1, 0, 1});
    assert_vec3_near(affine_point(affine_inverse(flattening), vec3_splat(1)), vec3_splat(0), 0);
}

// The plane x + y = 0 becomes -x / 2 + y = 0, and its upper side stays up.
static void normals_stay_perpendicular_and_on_their_side_in_a_mirror(void **state) {
    (void)state;
    const vec3 normal =
        affine_direction(affine_for_normals(affine_scaling((vec3){-2, 1, 1})), (vec3){1, 1, 0});
    assert_vec3_near(vec3_normalize(normal), vec3_normalize((vec3){-1, 2, 0}), 1e-6);
}

static void a_turned_box_is_bounded_tightly(void **state) {
    (void)state;
    const box bounds = affine_box(affine_rotation((vec3){0, 0, 45}), (box){{0, 0, 0}, {1, 1, 1}});
    assert_vec3_near(bounds.low, ((vec3){-0.7071068F, 0, 0}), 1e-6);
    assert_vec3_near(bounds.high, ((vec3){0.7071068F, 1.4142136F, 1}), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_are_right_handed_and_go_x_then_y_then_z),
        cmocka_unit_test(the_inner_transform_comes_first_and_directions_do_not_move),
        cmocka_unit_test(the_inverse_undoes_a_transform_of_any_size),
        cmocka_unit_test(normals_stay_perpendicular_and_on_their_side_in_a_mirror),
        cmocka_unit_test(a_turned_box_is_bounded_tightly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
