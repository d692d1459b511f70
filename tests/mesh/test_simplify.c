#include "base/hash.h"
#include "mesh/simplify.h"
#include "support/mesh_distance.h"
#include "support/meshes.h"

static const condition_options usual = {.crease_angle = DEFAULT_CREASE_ANGLE};

static simplify_options limits(float ratio, float max_error) {
    simplify_options options = simplify_default_options();
    options.ratio = ratio;
    options.max_error = max_error;
    return options;
}

static void assert_error_holds(fixture *test, const mesh *original, simplified_mesh result) {
    mesh_distance distance;
    assert_mesh_sound(result.shape);
    assert_ok(measure_distance(test->context, original->positions, original->vertex_count, result.shape,
                               &distance, &test->error),
              test->error);
    assert_true(distance.largest <=
                (double)result.error + 1e-6 * (double)vec3_largest(box_size(original->bounds)));
}

static simplified_mesh simplify(fixture *test, const mesh *original, simplify_options options) {
    simplified_mesh result;
    assert_ok(mesh_simplify(test->context, &test->memory, original, options, &result, &test->error),
              test->error);
    assert_error_holds(test, original, result);
    assert_true(result.error <= options.max_error);
    return result;
}

static float roof(float x, float z) {
    return 0.5F - fabsf(x - 0.5F) + 0 * z;
}

static void a_flat_grid_becomes_two_triangles(void **state) {
    const mesh *grid = test_condition(*state, test_terrain(*state, 20, NULL), usual);
    const mesh *square = simplify(*state, grid, limits(0, 1e-4F)).shape;
    assert_int_equal(square->primitive_count, 2);
    assert_near(mesh_area(square), 1, 1e-6);
    for (uint32_t vertex = 0; vertex < square->vertex_count; vertex++) {
        assert_vec3_near(square->positions[vertex],
                         ((vec3){square->uvs[0][vertex].x, 0, square->uvs[0][vertex].y}), 0);
    }
}

static void a_locked_border_keeps_every_vertex(void **state) {
    simplify_options options = limits(0, FLT_MAX);
    options.lock_borders = true;
    const mesh *square =
        simplify(*state, test_condition(*state, test_terrain(*state, 8, NULL), usual), options).shape;
    assert_int_equal(square->vertex_count, 32);
    assert_near(mesh_area(square), 1, 1e-6);
}

static void a_hard_edge_stays_hard_and_can_be_locked(void **state) {
    const mesh *original = test_condition(*state, test_terrain(*state, 8, roof), usual);
    simplify_options options = limits(0, 1e-3F);
    const mesh *shape = simplify(*state, original, options).shape;
    assert_int_equal(shape->primitive_count, 4);
    for (size_t corner = 0; corner < 12; corner++) {
        assert_vec3_near(shape->normals[shape->indices[corner]],
                         vec3_normalize(triangle_area_vector(shape, corner / 3)), 1e-5);
    }
    options.lock_hard_edges = true;
    assert_int_equal(simplify(*state, original, options).shape->vertex_count, 2 * 9 + 4);
}

static int vertices_at_u(const mesh *shape, float u) {
    int count = 0;
    for (uint32_t vertex = 0; vertex < shape->vertex_count; vertex++) {
        count += shape->uvs[0][vertex].x == u;
    }
    return count;
}

static void uv_seams_shorten_without_tearing_and_can_be_locked(void **state) {
    const mesh *torus = test_shape(*state, SHAPE_TORUS, 64);
    simplify_options options = limits(0.1F, FLT_MAX);
    const mesh *shape = simplify(*state, torus, options).shape;
    assert_near(open_edge_length(*state, shape), 0, 0);
    assert_in_range(vertices_at_u(shape, 0), 4, 32);
    double image_area = 0;
    for (const uint32_t *index = shape->indices; index < shape->indices + 3 * (size_t)shape->primitive_count;
         index += 3) {
        const vec2 a = shape->uvs[0][index[0]];
        const vec2 b = shape->uvs[0][index[1]];
        const vec2 c = shape->uvs[0][index[2]];
        image_area += fabs((double)((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x))) / 2;
    }
    assert_near(image_area, 1, 0.01);
    options.lock_uv_seams = true;
    assert_int_equal(vertices_at_u(simplify(*state, torus, options).shape, 0), 33);
}

static const mesh *lumpy_sphere(fixture *test, int segments, uint64_t seed, float scale) {
    const mesh *sphere = test_shape(test, SHAPE_SPHERE, segments);
    raw_mesh raw = {.position_count = sphere->vertex_count,
                    .positions = sphere->positions,
                    .corners = sphere->indices,
                    .corner_count = 3 * sphere->primitive_count,
                    .face_count = sphere->primitive_count,
                    .material_count = 1};
    const vec3 wave = {9 * hash_to_unit(hash_pair(seed, 0)), 9 * hash_to_unit(hash_pair(seed, 1)), 4};
    for (uint32_t i = 0; i < raw.position_count; i++) {
        const float noise =
            hash_to_unit(hash_bytes(seed, &raw.positions[i], sizeof(vec3))) * 0.002F * (float)(seed % 3);
        raw.positions[i] =
            vec3_scale(raw.positions[i], scale * (1 + 0.1F * sinf(vec3_dot(wave, raw.positions[i])) + noise));
    }
    return test_condition(test, raw, usual);
}

static void random_solids_reach_their_ratio_and_stay_closed_spheres(void **state) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        const mesh *original = lumpy_sphere(*state, 40 + (int)seed, seed, 1);
        const float ratio = 0.1F + 0.8F * hash_to_unit(hash_pair(seed, 9));
        const simplified_mesh result = simplify(*state, original, limits(ratio, FLT_MAX));
        assert_near(result.shape->primitive_count, ratio * (float)original->primitive_count, 2);
        assert_near(open_edge_length(*state, result.shape), 0, 0);
        assert_near(mesh_volume(result.shape) / mesh_volume(original), 1, 0.08);
        assert_true(result.error < 0.15F);
    }
}

static void an_error_limit_holds_and_is_used_at_any_scale(void **state) {
    const float scales[] = {1, 1e-4F, 1e4F};
    for (uint64_t seed = 0; seed < 9; seed++) {
        const float scale = scales[seed / 3];
        const mesh *original = lumpy_sphere(*state, 64, seed, scale);
        const simplified_mesh result = simplify(*state, original, limits(0, 0.02F * scale));
        assert_true(result.error > 0.005F * scale);
        assert_true(result.shape->primitive_count < original->primitive_count / 2);
    }
}

static float ripples(float x, float z) {
    return 0.02F * sinf(25 * x) * sinf(18 * z);
}

static void no_face_turns_past_the_threshold(void **state) {
    const mesh *original = test_condition(*state, test_terrain(*state, 24, ripples), usual);
    simplify_options options = limits(0, FLT_MAX);
    options.max_turn = 1;
    const uint32_t strict = simplify(*state, original, options).shape->primitive_count;
    assert_true(strict > 0.8 * original->primitive_count);
    assert_true(simplify(*state, original, limits(0, FLT_MAX)).shape->primitive_count < 8);
}

static void a_solid_never_vanishes(void **state) {
    const mesh *least = simplify(*state, lumpy_sphere(*state, 12, 0, 1), limits(0, FLT_MAX)).shape;
    assert_in_range(least->primitive_count, 4, 12);
    assert_near(open_edge_length(*state, least), 0, 0);
}

static void tangles_of_triangles_survive(void **state) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        raw_mesh raw = test_terrain(*state, 5, ripples);
        for (uint64_t i = 0; i < seed % 40; i++) {
            raw.corners[hash_pair(seed, i) % raw.corner_count] =
                (uint32_t)(hash_pair(i, seed) % raw.position_count);
        }
        simplified_mesh result;
        fixture *test = *state;
        assert_ok(mesh_simplify(test->context, &test->memory, test_condition(test, raw, usual),
                                limits(0, FLT_MAX), &result, &test->error),
                  test->error);
        assert_mesh_sound(result.shape);
        assert_true(result.shape->primitive_count > 0 && result.error < 2);
    }
}

static void each_level_of_detail_is_coarser_and_knows_its_error(void **state) {
    fixture *test = *state;
    const mesh *original = lumpy_sphere(test, 48, 3, 1);
    detail_chain chain;
    assert_ok(mesh_build_detail_chain(test->context, &test->memory, original, simplify_default_options(),
                                      &chain, &test->error),
              test->error);
    assert_int_equal(chain.level_count, 5);
    for (int level = 1; level < chain.level_count; level++) {
        assert_error_holds(test, original, chain.levels[level]);
        assert_true(chain.levels[level].shape->primitive_count <
                    chain.levels[level - 1].shape->primitive_count / 2);
        assert_ptr_equal(detail_chain_choose(&chain, chain.levels[level].error), chain.levels[level].shape);
    }
    assert_ptr_equal(detail_chain_choose(&chain, 0), original);
}

static void a_point_above_a_triangle_of_the_original_finds_it(void **state) {
    fixture *test = *state;
    const mesh *original = test_shape(test, SHAPE_SPHERE, 40);
    detail_chain chain;
    assert_ok(mesh_build_detail_chain(test->context, &test->memory, original, simplify_default_options(),
                                      &chain, &test->error),
              test->error);
    for (size_t triangle = 0; triangle < original->primitive_count; triangle++) {
        const vec3 edge = vec3_lerp(corner_position(original, 3 * triangle),
                                    corner_position(original, 3 * triangle + 1), 0.3F);
        const vec3 inside = vec3_lerp(edge, corner_position(original, 3 * triangle + 2), 0.2F);
        const vec3 above =
            vec3_add_scaled(inside, vec3_normalize(triangle_area_vector(original, triangle)), 0.05F);
        assert_int_equal(detail_chain_nearest_triangle(&chain, above), triangle);
    }
}

static void the_result_is_the_same_on_any_number_of_threads(void **state) {
    fixture *test = *state;
    const mesh *original = lumpy_sphere(test, 200, 1, 1);
    const uint64_t expected = mesh_fingerprint(simplify(test, original, limits(0.3F, FLT_MAX)).shape);
    fixture_restart(test, 7, test->context->isa);
    assert_int_equal(mesh_fingerprint(simplify(test, original, limits(0.3F, FLT_MAX)).shape), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_flat_grid_becomes_two_triangles),
        FIXTURE_TEST(a_locked_border_keeps_every_vertex),
        FIXTURE_TEST(a_hard_edge_stays_hard_and_can_be_locked),
        FIXTURE_TEST(uv_seams_shorten_without_tearing_and_can_be_locked),
        FIXTURE_TEST(random_solids_reach_their_ratio_and_stay_closed_spheres),
        FIXTURE_TEST(an_error_limit_holds_and_is_used_at_any_scale),
        FIXTURE_TEST(no_face_turns_past_the_threshold),
        FIXTURE_TEST(a_solid_never_vanishes),
        FIXTURE_TEST(tangles_of_triangles_survive),
        FIXTURE_TEST(each_level_of_detail_is_coarser_and_knows_its_error),
        FIXTURE_TEST(a_point_above_a_triangle_of_the_original_finds_it),
        FIXTURE_TEST(the_result_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
