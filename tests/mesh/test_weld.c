#include "base/hash.h"
#include "mesh/weld.h"
#include "support/testing.h"

enum { COUNT = 40000, SITES = 4096 };

#define TOLERANCE 1e-3

typedef struct cloud {
    vec3 points[COUNT];
    uint32_t leaders[COUNT];
} cloud;

static cloud *new_cloud(fixture *test) {
    cloud *made = ARENA_NEW(&test->memory, cloud, 1, &test->error);
    assert_ok(made, test->error);
    return made;
}

static void weld(fixture *test, cloud *set) {
    assert_ok(weld_near(test->context, set->points, COUNT, TOLERANCE, set->leaders, &test->error),
              test->error);
}

static vec3 random_vector(uint64_t seed, uint64_t index) {
    const uint64_t hash = hash_pair(seed, index);
    return (vec3){hash_to_unit(hash), hash_to_unit(hash_pair(hash, 1)), hash_to_unit(hash_pair(hash, 2))};
}

// Anywhere against the grid, and at least five tolerances from the next.
static vec3 site(uint64_t seed, uint32_t index) {
    const vec3 lattice = {(float)(index & 15), (float)(index >> 4 & 15), (float)(index >> 8)};
    return vec3_scale(vec3_add_scaled(lattice, random_vector(seed, index), 0.5F), 10 * (float)TOLERANCE);
}

static void equal_points_follow_the_first_and_zeros_have_no_sign(void **state) {
    fixture *test = *state;
    cloud *set = new_cloud(test);
    for (uint32_t i = 0; i < COUNT; i++) {
        set->points[i] = site(1, i % SITES);
        set->points[i].y = i % 3 ? 0.0F : -0.0F;
    }
    assert_ok(weld_equal(test->context, set->points, COUNT, set->leaders, &test->error), test->error);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(set->leaders[i], i % SITES);
    }
}

static void scattered_copies_join_their_own_site_wherever_the_cells_fall(void **state) {
    cloud *set = new_cloud(*state);
    for (uint64_t seed = 0; seed < 8; seed++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            set->points[i] = vec3_add_scaled(site(seed, i % SITES), random_vector(seed + 100, i),
                                             0.99F * (float)TOLERANCE);
        }
        weld(*state, set);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(set->leaders[i], i % SITES);
        }
    }
}

static void in_a_dense_cloud_no_point_moves_far(void **state) {
    cloud *set = new_cloud(*state);
    for (uint64_t seed = 0; seed < 4; seed++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            set->points[i] = vec3_scale(random_vector(seed, i), (float)TOLERANCE * (float)(10 << seed));
        }
        weld(*state, set);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(set->leaders[set->leaders[i]], set->leaders[i]);
            assert_vec3_near(set->points[set->leaders[i]], set->points[i], 2 * TOLERANCE);
        }
    }
}

static void points_that_all_coincide_become_one(void **state) {
    cloud *set = new_cloud(*state);
    weld(*state, set);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(set->leaders[i], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(equal_points_follow_the_first_and_zeros_have_no_sign),
        FIXTURE_TEST(scattered_copies_join_their_own_site_wherever_the_cells_fall),
        FIXTURE_TEST(in_a_dense_cloud_no_point_moves_far),
        FIXTURE_TEST(points_that_all_coincide_become_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
