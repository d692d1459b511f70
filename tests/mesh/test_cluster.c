#include "base/hash.h"
#include "mesh/cluster.h"
#include "support/meshes.h"

enum { CELLS = 192 };

static mesh shuffled_grid(fixture *test) {
    const raw_mesh raw = test_terrain(test, CELLS, NULL);
    for (uint32_t triangle = raw.face_count; triangle-- > 1;) {
        const uint64_t other = hash_pair(1, triangle) % triangle;
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t held = raw.corners[3 * triangle + i];
            raw.corners[3 * triangle + i] = raw.corners[3 * other + i];
            raw.corners[3 * other + i] = held;
        }
    }
    return (mesh){.vertex_count = raw.position_count,
                  .primitive_count = raw.face_count,
                  .indices = raw.corners,
                  .positions = raw.positions};
}

static void cluster(fixture *test, mesh *shape) {
    assert_ok(mesh_cluster(test->context, &test->memory, shape, &test->error), test->error);
    assert_mesh_sound(shape);
}

// A perfect square of 32 cells has sides of 5.66, and one that does not line up with the cells, 6.66.
static void assert_clusters_tight(const mesh *grid) {
    int tight = 0;
    const uint32_t count = grid->primitive_count / CLUSTER_TRIANGLES;
    for (uint32_t index = 0; index < count; index++) {
        const mesh_patch *patch = &grid->patches[index / PATCH_CLUSTERS];
        const uint32_t slot = index % PATCH_CLUSTERS;
        const float sides =
            patch->high[0][slot] - patch->low[0][slot] + patch->high[2][slot] - patch->low[2][slot];
        tight += sides * CELLS < 16.5F;
    }
    assert_true(tight > 0.95 * count);
}

static void a_shuffled_grid_is_cut_into_near_squares(void **state) {
    mesh grid = shuffled_grid(*state);
    cluster(*state, &grid);
    assert_clusters_tight(&grid);
    assert_near(open_edge_length(*state, &grid), 4, 1e-4);
}

static void a_distant_vertex_does_not_loosen_the_rest(void **state) {
    mesh grid = shuffled_grid(*state);
    grid.positions[0] = (vec3){-1e6F, 0, 0};
    cluster(*state, &grid);
    assert_clusters_tight(&grid);
}

static void triangles_in_one_place_have_open_cones(void **state) {
    mesh grid = shuffled_grid(*state);
    for (uint32_t vertex = 0; vertex < grid.vertex_count; vertex++) {
        grid.positions[vertex] = (vec3){1, 2, 3};
    }
    cluster(*state, &grid);
    assert_near(grid.patches[0].cone_sine[0], 2, 0);
}

static void a_flat_cluster_has_a_narrow_cone_and_unused_slots_are_zero(void **state) {
    const mesh_patch *patch = test_shape(*state, SHAPE_PLANE, 0)->patches;
    assert_near(patch->cone_axis[1][0], 1, 0);
    assert_near(patch->cone_sine[0], 0, 0.005);
    assert_near(patch->high[0][1], 0, 0);
}

static void lines_are_bounded_by_the_vertices_they_use(void **state) {
    fixture *test = *state;
    mesh line = {.topology = MESH_LINES,
                 .vertex_count = 3,
                 .primitive_count = 1,
                 .indices = (uint32_t[]){0, 2},
                 .positions = (vec3[]){{0, 1, 2}, {9, 9, 9}, {3, 0, 1}}};
    assert_ok(mesh_cluster(test->context, &test->memory, &line, &test->error), test->error);
    assert_vec3_near(line.bounds.low, ((vec3){0, 0, 1}), 0);
    assert_vec3_near(line.bounds.high, ((vec3){3, 1, 2}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_shuffled_grid_is_cut_into_near_squares),
        FIXTURE_TEST(a_distant_vertex_does_not_loosen_the_rest),
        FIXTURE_TEST(triangles_in_one_place_have_open_cones),
        FIXTURE_TEST(a_flat_cluster_has_a_narrow_cone_and_unused_slots_are_zero),
        FIXTURE_TEST(lines_are_bounded_by_the_vertices_they_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
