// Environment light against sums over every pixel of the panorama.
#include "scene/camera.h"
#include "support/rendering.h"

#include <math.h>

enum { SIDE = 128 };

// +Y is at the top, -Z in the middle, and +X three quarters of the way across.
static vec3 direction_at(double u, double v) {
    return (vec3){(float)(sin(2 * PI * (u - 0.5)) * sin(PI * v)), (float)cos(PI * v),
                  (float)(-cos(2 * PI * (u - 0.5)) * sin(PI * v))};
}

// A lamp towards +X, a blue sky, and green towards -Z.
static vec3 sky(float u, float v) {
    const vec3 d = direction_at(u, v);
    const float lamp = 8 * powf(max_float(vec3_dot(d, (vec3){0.8F, 0.6F, 0}), 0), 30);
    return (vec3){0.1F + lamp, 0.6F - 0.5F * d.z, 0.6F + 0.5F * d.y};
}

// The panorama's mean about an axis, weighted by GGX as seen along it, times the cosine. A width of 1 leaves
// the cosine.
static vec3 filtered(vec3 axis, double alpha) {
    vec3 sum = vec3_splat(0);
    double total = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        const float u = ((float)(i % SIDE) + 0.5F) / SIDE;
        const float v = ((float)row + 0.5F) / SIDE;
        const double cosine = fmax(vec3_dot(direction_at(u, v), axis), 0);
        const double weight = sin(PI * v) * cosine / pow((1 + cosine) / 2 * (alpha * alpha - 1) + 1, 2);
        sum = vec3_add_scaled(sum, sky(u, v), (float)weight);
        total += weight;
    }
    return vec3_scale(sum, (float)(1 / total));
}

// The middle of a sphere, seen from along `axis`.
static vec3 seen_from(fixture *test, vec3 axis, const char *keys, double rotation) {
    const char *yaml = fixture_format(
        test,
        "image: {width: 1, height: 1, samples: 1}\nao: {method: none}\nambient: {intensity: 0}\nlights: []\n"
        "environment: {map: sky.pfm, rotation: %g}\n"
        "camera: {projection: orthographic, height: 0.001, position: [%g, %g, %g], target: [0, 0, 0]}\n"
        "objects: [{shape: sphere, material: {color: [1, 1, 1], %s}}]\n",
        rotation, (double)axis.x, (double)axis.y, (double)axis.z, keys);
    return frame_vec3(fixture_render(test, yaml, ""), TSR_LAYER_COLOR, 0, 0);
}

static void assert_within(vec3 found, vec3 expected, double share) {
    assert_vec3_near(found, expected, share * (double)vec3_largest(expected));
}

static const orbit VIEWS[] = {{90, 35}, {0, 10}, {170, -40}, {-70, 75}};

static void a_mirror_shows_each_direction_where_the_docs_put_it(void **state) {
    fixture_write_texture(*state, "sky.pfm", SIDE, sky);
    const char *mirror = "metallic: 1, roughness: 0";
    assert_within(seen_from(*state, (vec3){0.8F, 0.6F, 0}, mirror, 0), (vec3){8.1F, 0.6F, 0.9F}, 0.02);
    assert_within(seen_from(*state, (vec3){0, 0, -1}, mirror, 0), (vec3){0.1F, 1.1F, 0.6F}, 0.01);
    // A quarter turn about +Y takes +X to -Z.
    assert_within(seen_from(*state, (vec3){0, 0.6F, -0.8F}, mirror, 90), (vec3){8.1F, 0.6F, 0.9F}, 0.02);
}

static void a_lambertian_surface_shows_the_irradiance(void **state) {
    fixture_write_texture(*state, "sky.pfm", SIDE, sky);
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        const vec3 axis = orbit_direction(VIEWS[i]);
        assert_within(seen_from(*state, axis, "specular: 0", 0), filtered(axis, 1), 0.01);
    }
}

// These roughnesses have levels of their own, whose few texels round off the lamp's peak.
static void a_rough_metal_shows_the_prefiltered_light(void **state) {
    fixture_write_texture(*state, "sky.pfm", SIDE, sky);
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        const vec3 axis = orbit_direction(VIEWS[i]);
        const double roughness = (double)(i % 3 + 2) / 6;
        assert_within(
            seen_from(*state, axis, fixture_format(*state, "metallic: 1, roughness: %.7f", roughness), 0),
            filtered(axis, roughness * roughness), 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_mirror_shows_each_direction_where_the_docs_put_it),
        FIXTURE_TEST(a_lambertian_surface_shows_the_irradiance),
        FIXTURE_TEST(a_rough_metal_shows_the_prefiltered_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
