// The path tracer against answers from paper.
#include "support/rendering.h"
#include "support/scenes.h"

#define PATH(side, samples)                                                                                  \
    "image: {integrator: path, width: " #side ", height: " #side "}\npath: {samples: " #samples "}\n"
#define FROM_ABOVE(height)                                                                                   \
    "camera: {projection: orthographic, height: " #height                                                    \
    ", position: [0, 0.5, 0], target: [0, 0, 0], up: [0, 0, -1]}\n"
#define DARK "ambient: {intensity: 0}\n"
#define FLOOR "{shape: plane, scale: 100, material: {color: [1, 1, 1], specular: 0}}"

// The whole picture is on the ball.
#define FURNACE                                                                                              \
    PATH(8, 256)                                                                                             \
    "camera: {projection: orthographic, height: 1.3, position: [0, 0, 5], target: [0, 0, 0]}\n"              \
    "ambient: {intensity: 1}\nlights: []\n"

static vec3 mean_of(const tsr_frame *frame, tsr_layer layer) {
    const tsr_image *image = tsr_frame_layer(frame, layer);
    vec3 sum = vec3_splat(0);
    for (int i = 0; i < image->width * image->height; i++) {
        sum = vec3_add(sum, frame_vec3(frame, layer, i % image->width, i / image->width));
    }
    return vec3_scale(sum, 1 / (float)(image->width * image->height));
}

static double brightness(fixture *test, const char *yaml, const char *overrides) {
    return (double)mean_of(fixture_render(test, yaml, overrides), TSR_LAYER_COLOR).y;
}

#define assert_within(actual, expected, share) assert_near(actual, expected, (expected) * (share))

static double ball_in_furnace(fixture *test, const char *keys) {
    return brightness(
        test,
        fixture_format(
            test,
            FURNACE "objects: [{shape: sphere, radius: 1, segments: 12, material: {color: [1, 1, 1], %s}}]",
            keys),
        "");
}

static void white_things_vanish_in_a_furnace(void **state) {
    assert_within(ball_in_furnace(*state, "specular: 0"), 1, 0.01);
    assert_within(ball_in_furnace(*state, "metallic: 1, roughness: 0.7"), 1, 0.01);
    assert_within(ball_in_furnace(*state, "metallic: 0, roughness: 0, transmission: 1, thickness: 1"), 1,
                  0.01);
    assert_within(ball_in_furnace(*state, "metallic: 0, roughness: 0, transmission: 1"), 1, 0.01);
}

static vec3 steep_bumps(float u, float v) {
    const vec3 normal = vec3_normalize((vec3){u < 0.5F ? 1.5F : -1, v < 0.5F ? 1 : -0.5F, 1});
    return vec3_add_scaled(vec3_splat(0.5F), normal, 0.5F);
}

static vec3 bright_north(float u, float v) {
    (void)u;
    return vec3_splat(v < 0.25F ? 4 : 0);
}

static void normal_maps_lose_no_light(void **state) {
    fixture_write_texture(*state, "bumps.pfm", 8, steep_bumps);
    assert_within(ball_in_furnace(*state, "specular: 0, normal_map: bumps.pfm"), 1, 0.01);
    assert_within(ball_in_furnace(*state, "metallic: 1, roughness: 0, normal_map: bumps.pfm"), 1, 0.01);
}

#define GLOWING_SPHERE                                                                                       \
    PATH(8, 256)                                                                                             \
    DARK "camera: {position: [0.1, 0, 0.2], target: [0, 0, -1]}\nlights: []\n"                               \
         "objects: [{shape: sphere, radius: 1, segments: 12, material: {color: [0.2, 0.5, 0.8], specular: "  \
         "0, emissive: [1, 1, 1]}}]"

static void a_closed_glowing_sphere_shows_its_emission_over_one_less_its_albedo(void **state) {
    const tsr_frame *frame = fixture_render(*state, GLOWING_SPHERE, "");
    const vec3 color = mean_of(frame, TSR_LAYER_COLOR);
    assert_within(color.x, 1.25, 0.01);
    assert_within(color.y, 2, 0.01);
    assert_within(color.z, 5, 0.01);
    assert_within(mean_of(frame, TSR_LAYER_DIRECT).y, 1.5, 0.01);
    assert_within(mean_of(frame, TSR_LAYER_INDIRECT).y, 0.5, 0.02);
    assert_within(brightness(*state, GLOWING_SPHERE, "path.bounces=0"), 1.5, 0.01);
    assert_within(brightness(*state, GLOWING_SPHERE, "path.bounces=1"), 1.75, 0.01);
}

// What a white floor shows at the origin.
static double under(fixture *test, const char *lights, const char *objects) {
    return brightness(
        test,
        fixture_format(test, PATH(4, 256) FROM_ABOVE(0.001) DARK "lights: [%s]\nobjects: [" FLOOR ", %s]",
                       lights, objects),
        "path.bounces=0");
}

static void a_lamp_is_as_bright_whatever_its_size(void **state) {
    assert_within(under(*state, "{type: point, position: [0, 2, 0], intensity: 4}", ""), 1 / PI, 1e-4);
    assert_within(under(*state, "{type: point, position: [0, 2, 0], intensity: 4, size: 3}", ""), 1 / PI,
                  0.005);
    assert_within(under(*state, "{type: spot, position: [0, 2, 0], intensity: 4, size: 1}", ""), 1 / PI,
                  0.005);
    assert_within(under(*state, "{type: directional, direction: [0, -0.8, 0.6]}", ""), 0.8 / PI, 1e-4);
    assert_within(under(*state, "{type: directional, size: 80}", ""), 1 / PI, 0.005);
}

// The form factors of a coaxial disc, r^2 / (r^2 + h^2), and of a square whose side is twice its height.
static void panels_and_glowing_surfaces_light_by_their_form_factors(void **state) {
    const double square = 4 / PI * sqrt(0.5) * atan(sqrt(0.5));
    assert_within(under(*state, "{type: disc, position: [0, 1, 0], size: 2, intensity: 3.14159}", ""), 0.5,
                  0.005);
    assert_within(
        under(*state, "{type: rectangle, position: [0, 1, 0], width: 2, height: 2, intensity: 4}", ""),
        square, 0.005);
    assert_near(under(*state, "{type: disc, position: [0, 1, 0], size: 2, direction: [0, 1, 0]}", ""), 0, 0);
#define GLOW                                                                                                 \
    "{shape: plane, size: 2, translate: [0, 1, 0], material: {color: [0, 0, 0], emissive: [1, 1, 1], "
    assert_within(under(*state, "", GLOW "double_sided: true}}"), square, 0.005);
    assert_within(under(*state, "", GLOW "alpha: blend, opacity: 0.5}}"), square / 2, 0.03);
    assert_near(under(*state, "", GLOW "double_sided: false}}"), 0, 0);
}

static void many_lights_add_up(void **state) {
    fixture *test = *state;
    const char *lights = "";
    double expected = 0;
    for (int i = 0; i < 80; i++) {
        const double x = i % 10 - 3.5;
        const double z = i % 8 - 2.0;
        lights = fixture_format(test, "%s{type: point, position: [%g, 2, %g], intensity: %d, size: %d}, ",
                                lights, x, z, i, i % 2);
        expected += i * 2 / pow(x * x + z * z + 4, 1.5) / PI;
    }
    for (int i = 1; i <= 6; i++) {
        lights =
            fixture_format(test, "%s{type: directional, intensity: %d, size: %d}, ", lights, i, 10 * i - 10);
        expected += i / PI;
    }
    assert_within(under(test, lights, ""), expected, 0.01);
}

// A cap of 45 degrees has half of the cosine-weighted sky.
static void a_panorama_lights_by_its_radiance(void **state) {
    fixture_write_texture(*state, "cap.pfm", 64, bright_north);
    assert_within(
        brightness(*state,
                   PATH(4, 256) FROM_ABOVE(
                       1) "ambient: {intensity: 0.5}\nenvironment: cap.pfm\nlights: []\nobjects: [" FLOOR "]",
                   ""),
        2.5, 0.01);
}

static void shadow_rays_pass_panes_and_alpha(void **state) {
    const char *const sun = "{type: directional, intensity: 3.14159}";
#define ROOF "{shape: plane, scale: 50, translate: [0, 1, 0], "
    assert_within(under(*state, sun,
                        ROOF "material: {color: [1, 0.5, 1], metallic: 0, roughness: 0, transmission: 1}}"),
                  0.48, 0.001);
    assert_within(under(*state, sun, ROOF "material: {alpha: blend, opacity: 0.25}}"), 0.75, 0.03);
    assert_near(under(*state, sun, ROOF "material: {}}"), 0, 0);
}

// Water in glass, with matched indices, reflects nothing.
static void nested_solids_absorb_by_the_distance_within_each(void **state) {
#define CLEAR                                                                                                \
    "color: [1, 1, 1], metallic: 0, roughness: 0, transmission: 1, thickness: 1, ior: 1, "                   \
    "attenuation_distance: 1, "
    assert_within(brightness(*state,
                             FURNACE "objects:\n- {shape: box, size: 3, material: {" CLEAR
                                     "attenuation_color: [1, 0.8, 1]}}\n"
                                     "- {shape: box, size: 2, material: {" CLEAR
                                     "attenuation_color: [1, 0.5, 1]}}",
                             ""),
                  0.8 * 0.25, 0.02);
}

static void the_ground_shows_the_share_of_light_that_is_hidden(void **state) {
    const tsr_frame *frame = fixture_render(
        *state,
        PATH(1, 4096)
            FROM_ABOVE(0.001) "ground: {height: 0}\nambient: {intensity: 1}\nlights: []\n"
                              "objects: [{shape: sphere, radius: 1, segments: 64, translate: [0, 2, 0]}]",
        "image.background=transparent");
    assert_within(frame_value(frame, TSR_LAYER_COLOR, 0, 0, 3), 0.25, 0.02);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 0, 0, 0), 0, 0);
}

// An edge at half the depth of focus is blurred over the lens's whole width there, which is 8 pixels.
// A sun from the side throws the shadow of a floating square on the right half of the picture.
static void a_shadow_keeps_its_edge_on_a_vast_floor(void **state) {
    const tsr_frame *frame =
        fixture_render(*state,
                       PATH(8, 4) FROM_ABOVE(0.008) DARK
                       "lights: [{type: directional, direction: [1, -1, 0], intensity: 1}]\n"
                       "objects: [{shape: plane, size: 100000, material: {color: [1, 1, 1], specular: 0}},"
                       "{shape: plane, size: 0.1, translate: [-0.15, 0.2, 0]}]",
                       "path.bounces=0");
    for (int y = 0; y < 8; y++) {
        assert_within((double)frame_value(frame, TSR_LAYER_COLOR, 2, y, 1), sqrt(0.5) / PI, 0.01);
        assert_near(frame_value(frame, TSR_LAYER_COLOR, 5, y, 1), 0, 0);
    }
}

static void a_lens_blurs_what_is_out_of_focus(void **state) {
    const char *const yaml = PATH(
        16, 64) "camera: {position: [0, 1, 0], target: [0, 0, 0], up: [0, 0, -1], fov: 90, aperture: 2}\n"
                "objects: [{shape: plane, size: 20, translate: [10, 0, 0], material: {unlit: true, color: "
                "[1, 1, 1]}}]";
    const tsr_frame *sharp = fixture_render(*state, yaml, "image.background=[0,0,0]");
    const tsr_frame *soft =
        fixture_render(*state, yaml, "image.background=[0,0,0];camera.focus_distance=2;path.samples=256");
    assert_near(frame_value(sharp, TSR_LAYER_COLOR, 7, 8, 0), 0, 0);
    assert_near(frame_value(sharp, TSR_LAYER_COLOR, 8, 8, 0), 1, 0);
    assert_near(frame_value(soft, TSR_LAYER_COLOR, 3, 8, 0), 0, 0);
    assert_near(frame_value(soft, TSR_LAYER_COLOR, 7, 8, 0), 0.42, 0.03);
    assert_near(frame_value(soft, TSR_LAYER_COLOR, 12, 8, 0), 1, 0);
    fixture_render(*state, yaml, "image.integrator=raster");
    assert_contains(((fixture *)*state)->warnings, "no depth of field");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(white_things_vanish_in_a_furnace),
        FIXTURE_TEST(normal_maps_lose_no_light),
        FIXTURE_TEST(a_closed_glowing_sphere_shows_its_emission_over_one_less_its_albedo),
        FIXTURE_TEST(a_lamp_is_as_bright_whatever_its_size),
        FIXTURE_TEST(panels_and_glowing_surfaces_light_by_their_form_factors),
        FIXTURE_TEST(many_lights_add_up),
        FIXTURE_TEST(a_panorama_lights_by_its_radiance),
        FIXTURE_TEST(shadow_rays_pass_panes_and_alpha),
        FIXTURE_TEST(nested_solids_absorb_by_the_distance_within_each),
        FIXTURE_TEST(the_ground_shows_the_share_of_light_that_is_hidden),
        FIXTURE_TEST(a_shadow_keeps_its_edge_on_a_vast_floor),
        FIXTURE_TEST(a_lens_blurs_what_is_out_of_focus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
