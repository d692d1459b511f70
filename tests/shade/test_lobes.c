// Each lobe under one directional light, against its specification's equations, worked here in doubles.
#include "scene/camera.h"
#include "support/rendering.h"

#include <math.h>

// The plane faces +Y, its tangent is +X, and its bitangent -Z.
typedef struct angles {
    vec3 v, l;
    double n_v, n_l, n_h, v_h;
    vec3 h;
} angles;

static angles angles_of(orbit eye, orbit lamp) {
    angles at = {orbit_direction(eye), orbit_direction(lamp), .n_v = sin_degrees(eye.elevation)};
    at.h = vec3_normalize(vec3_add(at.v, (vec3){at.l.x, fabsf(at.l.y), at.l.z}));
    at.n_l = fabsf(at.l.y);
    at.n_h = at.h.y;
    at.v_h = vec3_dot(at.v, at.h);
    return at;
}

// The BSDF itself: the radiance under a light of intensity 1, over the light's cosine.
static vec3 measured(fixture *test, const angles *at, const char *keys) {
    const char *yaml = fixture_format(
        test,
        "image: {width: 1, height: 1, samples: 1, background: [0, 0, 0]}\nao: {method: none}\nambient: "
        "{intensity: 0}\n"
        "camera: {projection: orthographic, height: 0.01, position: [%.9g, %.9g, %.9g], target: [0, 0, 0]}\n"
        "lights: [{type: directional, direction: [%.9g, %.9g, %.9g], intensity: 1}]\n"
        "objects: [{shape: plane, material: {color: [0.8, 0.4, 0.2], %s}}]\n",
        (double)at->v.x, (double)at->v.y, (double)at->v.z, -(double)at->l.x, -(double)at->l.y,
        -(double)at->l.z, keys);
    return vec3_scale(frame_vec3(fixture_render(test, yaml, ""), TSR_LAYER_COLOR, 0, 0),
                      (float)(1 / at->n_l));
}

static const double COLOR[3] = {0.8, 0.4, 0.2};

static double schlick(double f0, double cosine) {
    return f0 + (1 - f0) * pow(1 - cosine, 5);
}

static double ggx(const angles *at, double along_x, double along_z) {
    const double d = pow(at->h.x / along_x, 2) + pow(at->h.z / along_z, 2) + pow(at->n_h, 2);
    const double view = sqrt(pow(along_x * at->v.x, 2) + pow(along_z * at->v.z, 2) + pow(at->n_v, 2));
    const double lamp = sqrt(pow(along_x * at->l.x, 2) + pow(along_z * at->l.z, 2) + pow(at->n_l, 2));
    return 1 / (PI * along_x * along_z * d * d) * 0.5 / (at->n_l * view + at->n_v * lamp);
}

// Appendix B.
static double core(const angles *at, int channel, double metallic, double specular) {
    const double fresnel = schlick(0.04, at->v_h);
    return (1 - metallic) * ((1 - fresnel) * COLOR[channel] / PI + fresnel * specular) +
           metallic * schlick(COLOR[channel], at->v_h) * specular;
}

static double partly_metallic(const angles *at, int channel) {
    return core(at, channel, 0.5, ggx(at, 0.25, 0.25));
}

static double lambertian(const angles *at, int channel) {
    (void)at;
    return COLOR[channel] / PI;
}

static double tinted_specular(const angles *at, int channel) {
    const double tint[] = {1, 2, 0.5};
    const double f0 = pow(1.0 / 3, 2);
    return (1 - 0.7 * schlick(f0 * 2, at->v_h)) * COLOR[channel] / PI +
           0.7 * schlick(f0 * tint[channel], at->v_h) * ggx(at, 0.25, 0.25);
}

static double coated(const angles *at, int channel) {
    const double share = 0.8 * schlick(0.04, at->n_v);
    return (1 - share) * core(at, channel, 0, ggx(at, 0.25, 0.25)) + share * ggx(at, 0.09, 0.09);
}

static double brushed(const angles *at, int channel) {
    return core(at, channel, 1, ggx(at, 0.25 + 0.75 * 0.36, 0.25));
}

static double brushed_across(const angles *at, int channel) {
    return core(at, channel, 1, ggx(at, 0.25, 0.25 + 0.75 * 0.36));
}

static double charlie_curve(double x, double alpha) {
    const double t = pow(1 - alpha, 2);
    return (21.5473 + t * (25.3245 - 21.5473)) /
               (1 + (3.82987 + t * (3.32435 - 3.82987)) * pow(x, 0.19823 + t * (0.16801 - 0.19823))) +
           (-1.97760 + t * (1.97760 - 1.27393)) * x - 4.32054 + t * (4.32054 - 4.85967);
}

static double charlie(double n_v, double n_l, double n_h) {
    const double alpha = 0.36;
    double masking = 1;
    for (int i = 0; i < 2; i++) {
        const double x = i ? n_v : n_l;
        masking += exp(x < 0.5 ? charlie_curve(x, alpha)
                               : 2 * charlie_curve(0.5, alpha) - charlie_curve(1 - x, alpha));
    }
    return (2 + 1 / alpha) * pow(1 - n_h * n_h, 0.5 / alpha) / (2 * PI) / (masking * 4 * n_v * n_l);
}

static double charlie_albedo(double n_v) {
    enum { STEPS = 48 };
    double sum = 0;
    for (int i = 0; i < STEPS * STEPS; i++) {
        const int ring = i / STEPS;
        const double n_l = (ring + 0.5) / STEPS;
        const double v_l =
            n_v * n_l + sqrt((1 - n_v * n_v) * (1 - n_l * n_l)) * cos(PI * (i % STEPS + 0.5) / STEPS);
        sum += charlie(n_v, n_l, (n_v + n_l) / sqrt(2 + 2 * v_l)) * n_l;
    }
    return sum * 2 * PI / (STEPS * STEPS);
}

static double velvet(const angles *at, int channel) {
    const double tint[] = {0.1, 0.9, 0.5};
    return tint[channel] * charlie(at->n_v, at->n_l, at->n_h) +
           core(at, channel, 0, ggx(at, 0.25, 0.25)) *
               (1 - 0.9 * fmax(charlie_albedo(at->n_v), charlie_albedo(at->n_l)));
}

static double film_sensitivity(double difference, double shift, int channel) {
    static const double curves[4][3] = {{5.4856e-13, 1.6810e6, 4.3278e9},
                                        {4.4201e-13, 1.7953e6, 9.3046e9},
                                        {5.2481e-13, 2.2084e6, 6.6121e9},
                                        {9.7470e-14, 2.2399e6, 4.5282e9}};
    static const double rgb[3][3] = {{3.2404542, -1.5371385, -0.4985314},
                                     {-0.9692660, 1.8760108, 0.0415560},
                                     {0.0556434, -0.2040259, 1.0572252}};
    const double phase = 2 * PI * difference * 1e-9;
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += rgb[channel][i % 3] * curves[i][0] * sqrt(2 * PI * curves[i][2]) *
               cos(curves[i][1] * phase + shift) * exp(-phase * phase * curves[i][2]);
    }
    return sum / 1.0685e-7;
}

// A film of index 1.3, 300 nm thick, on the metal.
static double filmed(const angles *at, int channel) {
    const double inner = sqrt(1 - (1 - at->n_v * at->n_v) / (1.3 * 1.3));
    const double base = (1 + sqrt(COLOR[channel])) / (1 - sqrt(COLOR[channel]));
    const double top = schlick(pow(0.3 / 2.3, 2), at->n_v);
    const double bottom = schlick(pow((base - 1.3) / (base + 1.3), 2), inner);
    const double through = pow(1 - top, 2) * bottom / (1 - top * bottom);
    double reflectance = top + through;
    for (int order = 1; order <= 2; order++) {
        reflectance += (through - (1 - top)) * pow(top * bottom, order / 2.0) * 2 *
                       film_sensitivity(order * 2 * 1.3 * 300 * inner, order * PI, channel);
    }
    return reflectance * ggx(at, 0.25, 0.25);
}

static double leaf_from_behind(const angles *at, int channel) {
    const double tint[] = {0.2, 0.9, 0.4};
    return (1 - schlick(0.04, at->v_h)) * 0.6 * tint[channel] / PI;
}

static double frosted_from_behind(const angles *at, int channel) {
    return (1 - schlick(0.04, at->v_h)) * 0.7 * COLOR[channel] * ggx(at, 0.25, 0.25);
}

static void check(fixture *test, const char *keys, double (*expected)(const angles *at, int channel),
                  float side) {
    static const orbit pairs[][2] = {{{0, 70}, {170, 60}}, {{40, 25}, {200, 35}}, {{100, 15}, {70, 50}}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const angles at = angles_of(pairs[i][0], (orbit){pairs[i][1].azimuth, side * pairs[i][1].elevation});
        const vec3 found = measured(test, &at, keys);
        for (int channel = 0; channel < 3; channel++) {
            assert_near(vec3_component(found, channel) / expected(&at, channel), 1, 0.005);
        }
    }
}

static void the_core_mixes_a_dielectric_and_a_metal(void **state) {
    check(*state, "metallic: 0.5", partly_metallic, 1);
    check(*state, "metallic: 0.5, clearcoat: 1e-9", partly_metallic, 1); // by the whole BSDF
}

static void ior_and_specular_set_the_reflectance(void **state) {
    check(*state, "specular: 0", lambertian, 1);
    check(*state, "ior: 2, specular: 0.7, specular_color: [1, 2, 0.5]", tinted_specular, 1);
}

static void a_coat_lies_over_the_base(void **state) {
    check(*state, "clearcoat: 0.8, clearcoat_roughness: 0.3", coated, 1);
}

static void anisotropy_widens_the_lobe_along_the_tangent(void **state) {
    check(*state, "metallic: 1, anisotropy: 0.6", brushed, 1);
    check(*state, "metallic: 1, anisotropy: 0.6, anisotropy_rotation: 90", brushed_across, 1);
}

static void sheen_takes_its_albedo_from_the_base(void **state) {
    check(*state, "sheen_color: [0.1, 0.9, 0.5], sheen_roughness: 0.6", velvet, 1);
}

static void a_thin_film_colours_the_reflection(void **state) {
    check(*state, "metallic: 1, iridescence: 1, iridescence_thickness: 300", filmed, 1);
}

static void light_from_behind_comes_through(void **state) {
    check(*state, "diffuse_transmission: 0.6, diffuse_transmission_color: [0.2, 0.9, 0.4]", leaf_from_behind,
          -1);
    check(*state, "transmission: 0.7", frosted_from_behind, -1);
}

static float in_furnace(fixture *test, const char *keys, const char *overrides, int x) {
    const char *yaml = fixture_format(
        test,
        LOOKING_DOWN(9) "ambient: {intensity: 1}\nlights: []\n"
                        "objects: [{shape: sphere, radius: 1, material: {color: [1, 1, 1], %s}}]\n",
        keys);
    return frame_value(fixture_render(test, yaml, overrides), TSR_LAYER_COLOR, x, 4, 0);
}

static void a_white_sphere_shows_the_ambient_light_as_it_is(void **state) {
    static const char *const others[] = {"", ", clearcoat: 1", ", ior: 1.8, diffuse_transmission: 0.3",
                                         ", sheen_color: [1, 1, 1], sheen_roughness: 0.5"};
    for (int i = 0; i < 9; i++) {
        const int row = i / 3;
        const char *keys =
            fixture_format(*state, "metallic: %g, roughness: %g%s", i % 3 / 2.0, row / 2.0, others[i % 4]);
        assert_near(in_furnace(*state, keys, "", 4), 1, 0.005);
        assert_near(in_furnace(*state, keys, "", 0), 1, 0.005);
    }
}

// Seen head on, GGX of width 1 keeps 1 - ln 2 of the light by single scattering.
static void multiscatter_chooses_which_light_is_put_back(void **state) {
    const char *rough = "metallic: 1, roughness: 1";
    assert_near(in_furnace(*state, rough, "image.multiscatter=false", 4), 1 - log(2), 0.003);
    assert_near(in_furnace(*state, rough, "image.multiscatter=true", 4), 1, 0.003);

    const char *sun = "ambient.intensity=0;lights=[{type: directional, direction: [0, -1, 0], intensity: 1}]";
    const float once = in_furnace(*state, rough, sun, 4);
    assert_near(once, 1 / (4 * PI), 0.0005);
    assert_near(in_furnace(*state, rough, fixture_format(*state, "%s;image.multiscatter=false", sun), 4),
                once, 0);
    assert_near(in_furnace(*state, rough, fixture_format(*state, "%s;image.multiscatter=true", sun), 4),
                once / (1 - log(2)), 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_core_mixes_a_dielectric_and_a_metal),
        FIXTURE_TEST(ior_and_specular_set_the_reflectance),
        FIXTURE_TEST(a_coat_lies_over_the_base),
        FIXTURE_TEST(anisotropy_widens_the_lobe_along_the_tangent),
        FIXTURE_TEST(sheen_takes_its_albedo_from_the_base),
        FIXTURE_TEST(a_thin_film_colours_the_reflection),
        FIXTURE_TEST(light_from_behind_comes_through),
        FIXTURE_TEST(a_white_sphere_shows_the_ambient_light_as_it_is),
        FIXTURE_TEST(multiscatter_chooses_which_light_is_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
