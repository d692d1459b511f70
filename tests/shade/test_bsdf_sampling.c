// A BSDF's three functions agree with each other, and lose no light where they should not.
#include "support/bsdf_probe.h"
#include "support/posing.h"

enum { SIDE = 128 };

static bsdf_setup setup_of(fixture *test, const char *keys, float degrees, float eta, bool multiscatter) {
    const char *yaml = fixture_format(test, "lights: []\nobjects: [{shape: plane, material: {%s}}]", keys);
    bsdf_setup setup = {.world = fixture_pose(test, yaml, 0),
                        .wo = orbit_direction((orbit){25, 90 - degrees}),
                        .eta = eta,
                        .multiscatter = multiscatter};
    assert_ok(albedo_tables_prepare(test->context, setup.world, true, &setup.tables, &test->error),
              test->error);
    return setup;
}

static bsdf_integrals sampled(const fixture *test, const bsdf_setup *setup) {
    return KERNEL_FOR(test->context->isa, integrate_sampled)(setup, SIDE);
}

static void samples_follow_the_pdf_and_the_value(void **state) {
    static const struct {
        const char *keys;
        float eta;
    } cases[] = {
        {"color: [0.8, 0.5, 0.2], metallic: 0.5, roughness: 0.5", 1},
        {"specular: 0", 1},
        {"metallic: 1, roughness: 0.4, anisotropy: 0.7, anisotropy_rotation: 30", 1},
        {"clearcoat: 1, clearcoat_roughness: 0.4, sheen_color: [1, 0.5, 0], sheen_roughness: 0.6", 1},
        {"iridescence: 1, ior: 2, diffuse_transmission: 0.4", 1},
        {"transmission: 0.8, roughness: 0.5", 1},
        {"transmission: 1, thickness: 1, roughness: 0.6", 1.5F},
        {"transmission: 1, thickness: 1, roughness: 0.6", 1 / 1.5F},
    };
    const fixture *test = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const bsdf_setup setup =
            setup_of(*state, cases[i / 2].keys, i % 2 ? 60 : 30, cases[i / 2].eta, i % 2);
        const bsdf_integrals exact = KERNEL_FOR(test->context->isa, integrate_evaluated)(&setup, 2 * SIDE);
        const bsdf_integrals estimate = sampled(test, &setup);
        assert_vec3_near(estimate.albedo, exact.albedo, 0.005);
        assert_vec3_near(estimate.moments, exact.moments, 0.005);
        assert_near(estimate.probability, exact.probability, 0.005);
    }
}

static void assert_white(fixture *test, const char *keys, float eta, double tolerance) {
    for (int degrees = 0; degrees < 90; degrees += 40) {
        const bsdf_setup setup =
            setup_of(test, fixture_format(test, "color: [1, 1, 1], %s", keys), degrees, eta, true);
        assert_vec3_near(sampled(test, &setup).albedo, vec3_splat(1), tolerance);
    }
}

static void white_surfaces_keep_all_light_with_multiple_scattering(void **state) {
    for (int metallic = 0; metallic <= 2; metallic++) {
        for (int roughness = 0; roughness <= 3; roughness++) {
            assert_white(
                *state,
                fixture_format(*state, "metallic: %g, roughness: %g", metallic / 2.0, roughness / 3.0), 1,
                0.005);
        }
    }
    assert_white(*state, "clearcoat: 1, clearcoat_roughness: 0.5, diffuse_transmission: 0.5", 1, 0.005);
    assert_white(*state, "sheen_color: [1, 1, 1], sheen_roughness: 0.5", 1, 0.01);
    assert_white(*state, "metallic: 1, roughness: 0.3, anisotropy: 0.8", 1, 0.1); // by an isotropic table
    assert_white(*state, "transmission: 1, roughness: 0.7", 1, 0.005);
    for (int roughness = 0; roughness <= 2; roughness++) {
        const char *glass =
            fixture_format(*state, "transmission: 1, thickness: 1, roughness: %g", roughness / 2.0);
        assert_white(*state, glass, 1.5F, 0.01);
        assert_white(*state, glass, 1 / 1.5F, 0.01);
    }
}

// Seen head on, GGX of width 1 keeps 1 - ln 2.
static void a_rough_metal_loses_light_by_single_scattering(void **state) {
    const bsdf_setup setup = setup_of(*state, "color: [1, 1, 1], metallic: 1, roughness: 1", 0, 1, false);
    assert_vec3_near(sampled(*state, &setup).albedo, vec3_splat(0.30685F), 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(samples_follow_the_pdf_and_the_value),
        FIXTURE_TEST(white_surfaces_keep_all_light_with_multiple_scattering),
        FIXTURE_TEST(a_rough_metal_loses_light_by_single_scattering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
