#include "support/posing.h"
#include "support/ray_probe.h"

enum { RAY_COUNT = 256 };

#define CLUTTER                                                                                              \
    "objects:\n"                                                                                             \
    "- {shape: torus, segments: 12, rotate: [30, 10, 0], scale: [-2, 2, 3]}\n"                               \
    "- {shape: box, translate: [0.4, 0, 0], rotate: [0, 40, 20]}\n"                                          \
    "- {shape: sphere, segments: 16, translate: [-0.5, 0.3, 0], scale: [1, -1, 1]}\n"                        \
    "- {shape: plane, scale: 4, translate: [0, -0.4, 0]}\n"

// With so many more triangles, out of the rays' way, the world has two levels.
static const world *with_crowd(fixture *test, const world *posed) {
    enum { COPIES = 2000 };
    world *larger = arena_copy(&test->memory, posed, 1, sizeof *posed, &test->error);
    instance *all = ARENA_NEW(&test->memory, instance, posed->instance_count + COPIES, &test->error);
    assert_ok(larger && all, test->error);
    for (size_t i = 0; i < posed->instance_count + COPIES; i++) {
        all[i] = posed->instances[i < posed->instance_count ? i : 2];
        all[i].world_from_object.origin.x += i < posed->instance_count ? 0 : 1e5F;
    }
    larger->instances = all;
    larger->instance_count += COPIES;
    return larger;
}

static vec3 random_point(uint64_t seed) {
    return (vec3){2 * hash_to_unit(hash_pair(seed, 0)) - 1, 2 * hash_to_unit(hash_pair(seed, 1)) - 1,
                  2 * hash_to_unit(hash_pair(seed, 2)) - 1};
}

static probe_ray *random_rays(fixture *test) {
    probe_ray *rays = ARENA_NEW(&test->memory, probe_ray, RAY_COUNT, &test->error);
    assert_ok(rays, test->error);
    for (uint64_t i = 0; i < RAY_COUNT; i++) {
        rays[i] = (probe_ray){random_point(2 * i), random_point(2 * i + 1)};
    }
    return rays;
}

static const probe_result *trace(fixture *test, const world *posed, ray_probe probe, isa set) {
    probe.tree = ray_bvh_prepare(test->context, posed, &test->error);
    probe.count = RAY_COUNT;
    probe.results = ARENA_NEW(&test->memory, probe_result, RAY_COUNT, &test->error);
    assert_ok(probe.tree && probe.results, test->error);
    KERNEL_FOR(set, probe_rays)(&probe);
    return probe.results;
}

static vec3 world_corner(const instance *placed, size_t corner) {
    return affine_point(placed->world_from_object, placed->mesh->positions[placed->mesh->indices[corner]]);
}

// Möller and Trumbore's test, of every triangle.
static probe_result brute_force(const world *posed, probe_ray ray) {
    probe_result best = {.distance = FLT_MAX};
    for (uint32_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        for (size_t triangle = 0; triangle < placed->mesh->primitive_count; triangle++) {
            const vec3 a = world_corner(placed, 3 * triangle);
            const vec3 ab = vec3_subtract(world_corner(placed, 3 * triangle + 1), a);
            const vec3 ac = vec3_subtract(world_corner(placed, 3 * triangle + 2), a);
            const vec3 p = vec3_cross(ray.direction, ac);
            const vec3 q = vec3_cross(vec3_subtract(ray.origin, a), ab);
            const float determinant = vec3_dot(ab, p);
            const float u = vec3_dot(vec3_subtract(ray.origin, a), p) / determinant;
            const float v = vec3_dot(ray.direction, q) / determinant;
            const float t = vec3_dot(ac, q) / determinant;
            if (u >= 0 && v >= 0 && u + v <= 1 && t > 0 && t < best.distance) {
                const bool back = (determinant < 0) != (affine_determinant(placed->world_from_object) < 0);
                best = (probe_result){true, t, {i, (uint32_t)triangle, {u, v}, back}};
            }
        }
    }
    return best;
}

static void assert_as_brute_force(fixture *test, const world *traced, const world *searched) {
    const probe_ray *rays = random_rays(test);
    const probe_result *plain = trace(test, traced, (ray_probe){.rays = rays}, ISA_BASELINE);
    const probe_result *best = trace(test, traced, (ray_probe){.rays = rays}, test->context->isa);
    const probe_result *any =
        trace(test, traced, (ray_probe){.rays = rays, .any_hit = true}, test->context->isa);
    for (int i = 0; i < RAY_COUNT; i++) {
        const probe_result expected = brute_force(searched, rays[i]);
        assert_int_equal(plain[i].found, expected.found);
        assert_int_equal(any[i].found, expected.found);
        assert_near(best[i].distance, plain[i].distance, 0);
        if (expected.found) {
            assert_int_equal(plain[i].hit.instance, expected.hit.instance);
            assert_int_equal(plain[i].hit.triangle, expected.hit.triangle);
            assert_int_equal(plain[i].hit.back, expected.hit.back);
            assert_near(plain[i].distance, expected.distance, 1e-4);
            assert_near(plain[i].hit.weight[0], expected.hit.weight[0], 1e-3);
            assert_near(plain[i].hit.weight[1], expected.hit.weight[1], 1e-3);
        }
    }
}

static void merged_triangles_are_hit_as_by_brute_force(void **state) {
    const world *posed = fixture_pose(*state, CLUTTER, 0);
    assert_as_brute_force(*state, posed, posed);
}

static void instances_are_hit_as_by_brute_force(void **state) {
    fixture *test = *state;
    const world *crowded = with_crowd(test, fixture_pose(test, CLUTTER, 0));
    assert_non_null(ray_bvh_prepare(test->context, crowded, &test->error)->top);
    world near = *crowded;
    near.instance_count = 4;
    assert_as_brute_force(test, crowded, &near);
}

static void no_ray_escapes_through_a_corner_or_an_edge(void **state) {
    fixture *test = *state;
    const world *posed = fixture_pose(test, "objects: [{shape: sphere, scale: 7, rotate: [10, 20, 30]}]", 0);
    probe_ray *rays = random_rays(test);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        const vec3 aim = vec3_lerp(world_corner(posed->instances, 9 * i),
                                   world_corner(posed->instances, 9 * i + 1), i % 2 ? 0.5F : 0);
        rays[i].direction = vec3_subtract(aim, rays[i].origin);
    }
    const probe_result *results = trace(test, posed, (ray_probe){.rays = rays}, test->context->isa);
    for (int i = 0; i < RAY_COUNT; i++) {
        assert_true(results[i].found && results[i].hit.back);
        assert_near(results[i].distance, 1, 1e-5);
    }
}

// The share of rays from above that stop at the second of two planes.
static double share_stopped(fixture *test, const char *second, ray_probe probe) {
    const world *posed = fixture_pose(
        test,
        fixture_format(test, "objects: [{shape: plane, scale: 37}, {shape: plane, scale: 23, %s}]", second),
        0);
    probe_ray *rays = random_rays(test);
    for (int i = 0; i < RAY_COUNT; i++) {
        rays[i].origin.y += 3;
        rays[i].direction.y = -1.3F;
    }
    probe.rays = rays;
    const probe_result *results = trace(test, posed, probe, test->context->isa);
    double count = 0;
    for (int i = 0; i < RAY_COUNT; i++) {
        count += results[i].hit.instance == 1;
    }
    return count / RAY_COUNT;
}

static void the_later_of_coplanar_instances_is_hit(void **state) {
    assert_near(share_stopped(*state, "rotate: [0, 17, 0]", (ray_probe){0}), 1, 0);
}

static void blended_surfaces_stop_their_share_or_all(void **state) {
    const char *const veil = "translate: [0, 1, 0], material: {opacity: 0.25, alpha: blend}";
    assert_near(share_stopped(*state, veil, (ray_probe){0}), 0.25, 0.08);
    assert_near(share_stopped(*state, veil, (ray_probe){.hits_blended = true}), 1, 0);
    assert_near(
        share_stopped(*state, "material: {opacity: 0.25, alpha: mask}", (ray_probe){.hits_blended = true}), 0,
        0);
}

static void back_faces_are_skipped_on_request(void **state) {
    const char *const ceiling = "translate: [0, 1, 0], rotate: [180, 0, 0], material: {double_sided: false}";
    assert_near(share_stopped(*state, ceiling, (ray_probe){0}), 1, 0);
    assert_near(share_stopped(*state, ceiling, (ray_probe){.skips_back_faces = true}), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(merged_triangles_are_hit_as_by_brute_force),
        FIXTURE_TEST(instances_are_hit_as_by_brute_force),
        FIXTURE_TEST(no_ray_escapes_through_a_corner_or_an_edge),
        FIXTURE_TEST(the_later_of_coplanar_instances_is_hit),
        FIXTURE_TEST(blended_surfaces_stop_their_share_or_all),
        FIXTURE_TEST(back_faces_are_skipped_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
