// The alpha that rays find in vectors, against that of one hit at a time.
#include "support/posing.h"
#include "support/ray_probe.h"

enum { POINT_COUNT = 256 };

static vec3 blotches(float u, float v) {
    return vec3_splat(hash_to_unit(hash_pair((uint64_t)(u * 64), (uint64_t)(v * 64))));
}

static void assert_same_alpha(fixture *test, const char *keys) {
    const world *posed =
        fixture_pose(test, fixture_format(test, "objects: [{shape: plane, material: {%s}}]", keys), 0);
    vec2 weights[POINT_COUNT];
    for (uint64_t i = 0; i < POINT_COUNT; i++) {
        weights[i].x = hash_to_unit(hash_pair(i, 0));
        weights[i].y = hash_to_unit(hash_pair(i, 1)) * (1 - weights[i].x);
    }
    for (isa set = 0; set < ISA_COUNT; set++) {
        if (!isa_is_supported(set)) {
            continue;
        }
        float found[POINT_COUNT];
        float total = 0;
        KERNEL_FOR(set, probe_opacity)(&posed->instances[0], 1, weights, POINT_COUNT, found);
        for (size_t i = 0; i < POINT_COUNT; i++) {
            assert_near(found[i], hit_opacity(&posed->instances[0], 1, weights[i].x, weights[i].y), 0);
            total += found[i];
        }
        assert_near(total / POINT_COUNT, 0.5, 0.35); // neither all clear nor all opaque
    }
}

static void vectors_find_the_same_alpha_to_the_bit(void **state) {
    fixture *test = *state;
    fixture_write_texture(test, "alpha.exr", 13, blotches);
    const char *const maps[] = {"wrap: repeat", "wrap: mirror", "wrap: clamp", "filter: nearest"};
    for (size_t i = 0; i < 2 * COUNT_OF(maps); i++) {
        assert_same_alpha(test,
                          fixture_format(test,
                                         "alpha: %s, opacity: 0.9, uv_scale: 1.7, uv_offset: [-0.3, -0.4], "
                                         "opacity_map: {file: alpha.exr, %s}",
                                         i % 2 ? "mask" : "blend", maps[i / 2]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(vectors_find_the_same_alpha_to_the_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
