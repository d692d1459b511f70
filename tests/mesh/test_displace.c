#include "mesh/displace.h"
#include "support/meshes.h"

enum { SIDE = 128 };

#define DEPTH 0.1F

static float black(float u, float v) {
    return 0 * u * v;
}

// Does not tile.
static float hills(float u, float v) {
    return 0.5F + 0.25F * sinf(11 * u) + 0.25F * cosf(8 * v + 3 * u);
}

static float one_pit(float u, float v) {
    return hypotf(u - 0.7F, v - 0.2F) < 0.02F ? 0 : 1;
}

static displace_options options_for(fixture *test, float (*height)(float u, float v), texture_wrap wrap) {
    uint16_t pixels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            pixels[y][x] =
                (uint16_t)(UINT16_MAX * height(((float)x + 0.5F) / SIDE, ((float)y + 0.5F) / SIDE));
        }
    }
    const tsr_image image = {
        .width = SIDE, .height = SIDE, .channels = 1, .type = TSR_UINT16, .pixels = pixels};
    const texture_options format = {.format = TEXTURE_SCALAR, .wrap_u = wrap, .wrap_v = wrap};
    const texture *map = texture_create(test->context, &test->memory, &image, format, &test->error);
    assert_ok(map, test->error);
    const height_field *field = height_field_create(test->context, &test->memory, map, &test->error);
    assert_ok(field, test->error);
    return (displace_options){.world_from_object = affine_identity(),
                              .heights = field,
                              .u_axis = {1, 0},
                              .v_axis = {0, 1},
                              .height_scale = DEPTH,
                              .tolerance = DEPTH / 8,
                              .max_triangles = DISPLACE_MAX_TRIANGLES};
}

static const displaced_mesh *displace(fixture *test, const mesh *base, displace_options options) {
    const displaced_mesh *result = mesh_displace(test->context, &test->memory, base, &options, &test->error);
    assert_ok(result, test->error);
    assert_mesh_sound(&result->shape);
    return result;
}

static const displaced_mesh *refine(fixture *test, const displaced_mesh *coarse, vec3 position,
                                    vec3 forward) {
    const displace_view view = {.position = position,
                                .forward = forward,
                                .up = vec3_perpendicular(forward),
                                .pixel_size = 0.002F,
                                .width = 200,
                                .height = 200,
                                .tolerance = 1};
    const displaced_mesh *result =
        mesh_displace_for_view(test->context, &test->memory, coarse, &view, &test->error);
    assert_ok(result, test->error);
    assert_mesh_sound(&result->shape);
    return result;
}

static vec3 center_of(const mesh *shape, size_t triangle) {
    const vec3 sum = vec3_add(corner_position(shape, 3 * triangle), corner_position(shape, 3 * triangle + 1));
    return vec3_scale(vec3_add(sum, corner_position(shape, 3 * triangle + 2)), 1.0F / 3);
}

static void black_lies_the_height_scale_below_whatever_the_objects_scale(void **state) {
    displace_options options = options_for(*state, black, WRAP_REPEAT);
    options.world_from_object = affine_scaling((vec3){2, -5, 0.5F});
    const mesh *cube = &displace(*state, test_shape(*state, SHAPE_BOX, 0), options)->shape;
    assert_int_equal(cube->primitive_count, 12);
    assert_vec3_near(cube->bounds.high, ((vec3){1 - DEPTH / 2, 1 - DEPTH / 5, 1 - DEPTH / 0.5F}), 1e-4);
}

static void the_surface_is_within_the_tolerance_of_the_heights(void **state) {
    displace_options options = options_for(*state, hills, WRAP_CLAMP);
    for (int share = 4; share <= 64; share *= 4) {
        options.tolerance = DEPTH / (float)share;
        const mesh *plane = &displace(*state, test_shape(*state, SHAPE_PLANE, 0), options)->shape;
        for (size_t triangle = 0; triangle < plane->primitive_count; triangle++) {
            const vec3 at = center_of(plane, triangle);
            assert_near(at.y, DEPTH * (hills((at.x + 1) / 2, (at.z + 1) / 2) - 1), options.tolerance);
        }
        assert_true(plane->primitive_count < 200U * (uint32_t)share);
        assert_vec3_near(plane->normals[plane->vertex_count / 2], ((vec3){0, 1, 0}), 1e-6);
    }
}

static void a_small_pit_far_from_any_edge_is_found_and_the_rest_left_coarse(void **state) {
    const mesh *plane =
        &displace(*state, test_shape(*state, SHAPE_PLANE, 0), options_for(*state, one_pit, WRAP_REPEAT))
             ->shape;
    assert_near(plane->bounds.low.y, -DEPTH, 1e-6);
    assert_true(plane->primitive_count < SIDE * SIDE / 16);
}

static void solids_stay_closed_across_seams_and_hard_edges_in_both_stages(void **state) {
    displace_options options = options_for(*state, hills, WRAP_MIRROR);
    options.u_axis = (vec2){0.9F, 0.2F};
    options.offset = (vec2){0.3F, -0.1F};
    for (shape_kind kind = SHAPE_BOX; kind <= SHAPE_TORUS; kind++) {
        mesh base = *test_shape(*state, kind, 9);
        base.normals = kind == SHAPE_CONE ? NULL : base.normals;
        const displaced_mesh *coarse = displace(*state, &base, options);
        const displaced_mesh *fine = refine(*state, coarse, (vec3){0.9F, 0.1F, 2}, (vec3){0, 0, -1});
        assert_true(coarse->shape.primitive_count > base.primitive_count);
        assert_true(fine->shape.primitive_count > coarse->shape.primitive_count);
        assert_near(open_edge_length(*state, &coarse->shape), 0, 0);
        assert_near(open_edge_length(*state, &fine->shape), 0, 0);
    }
}

static void fine_triangles_tile_their_parents_and_appear_only_in_view(void **state) {
    fixture *test = *state;
    displace_options options = options_for(test, hills, WRAP_MIRROR);
    options.u_axis.x = options.v_axis.y = 3;
    const displaced_mesh *coarse = displace(test, test_shape(test, SHAPE_PLANE, 0), options);
    const displaced_mesh *fine = refine(test, coarse, (vec3){-0.7F, 0.5F, 0}, (vec3){0, -1, 0});
    assert_true(fine->shape.primitive_count > coarse->shape.primitive_count + 1000);
    double *areas = ARENA_NEW(&test->memory, double, coarse->shape.primitive_count, &test->error);
    assert_ok(areas, test->error);
    for (size_t triangle = 0; triangle < fine->shape.primitive_count; triangle++) {
        const size_t parent = fine->parents[triangle];
        const vec3 at = center_of(&fine->shape, triangle);
        for (size_t i = 0; i < 3; i++) {
            const vec3 from = vec3_subtract(corner_position(&coarse->shape, 3 * parent + i), at);
            const vec3 to = vec3_subtract(corner_position(&coarse->shape, 3 * parent + (i + 1) % 3), at);
            assert_true(vec3_cross(from, to).y > 0);
        }
        areas[parent] += (double)triangle_area_vector(&fine->shape, triangle).y;
        if (at.x > 0) {
            assert_vec3_near(at, center_of(&coarse->shape, parent), 0);
        }
    }
    for (size_t parent = 0; parent < coarse->shape.primitive_count; parent++) {
        assert_near(areas[parent], triangle_area_vector(&coarse->shape, parent).y, 1e-8);
    }
    const displaced_mesh *unseen = refine(test, coarse, (vec3){0, 2, 0}, (vec3){0, 1, 0});
    assert_int_equal(unseen->shape.primitive_count, coarse->shape.primitive_count);
}

static void a_tessellation_past_the_limit_is_refused(void **state) {
    fixture *test = *state;
    displace_options options = options_for(test, hills, WRAP_REPEAT);
    options.u_axis.x = options.v_axis.y = 1e6F;
    options.max_triangles = 50000;
    assert_null(mesh_displace(test->context, &test->memory, test_shape(test, SHAPE_PLANE, 0), &options,
                              &test->error));
    assert_contains(test->error.message, "limit of 50000 triangles");
}

static void the_result_is_the_same_on_any_number_of_threads(void **state) {
    fixture *test = *state;
    displace_options options = options_for(test, hills, WRAP_REPEAT);
    options.u_axis.x = 4;
    const mesh *base = test_shape(test, SHAPE_SPHERE, 8);
    const uint64_t expected = mesh_fingerprint(&displace(test, base, options)->shape);
    fixture_restart(test, 7, test->context->isa);
    assert_int_equal(mesh_fingerprint(&displace(test, base, options)->shape), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(black_lies_the_height_scale_below_whatever_the_objects_scale),
        FIXTURE_TEST(the_surface_is_within_the_tolerance_of_the_heights),
        FIXTURE_TEST(a_small_pit_far_from_any_edge_is_found_and_the_rest_left_coarse),
        FIXTURE_TEST(solids_stay_closed_across_seams_and_hard_edges_in_both_stages),
        FIXTURE_TEST(fine_triangles_tile_their_parents_and_appear_only_in_view),
        FIXTURE_TEST(a_tessellation_past_the_limit_is_refused),
        FIXTURE_TEST(the_result_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
