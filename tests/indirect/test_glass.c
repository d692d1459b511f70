// What the rasterizer's rays find through glass and in mirrors, against Snell, Schlick and Beer.
#include "support/rendering.h"

#include <math.h>

#define DARK "ambient: {intensity: 0}\nlights: []\n"
#define MATERIALS                                                                                            \
    "materials:\n"                                                                                           \
    "  glass: {color: [1, 1, 1], roughness: 0, transmission: 1, thickness: 1}\n"                             \
    "  lamp: {color: [1, 1, 1], unlit: true}\n"

// Looking down through a slab from y = 1 to 1.5, onto a white floor.
#define SLAB                                                                                                 \
    LOOKING_DOWN(4)                                                                                          \
    DARK MATERIALS "objects:\n- {shape: plane, size: 40, material: lamp}\n"                                  \
                   "- {shape: box, size: [30, 0.5, 30], translate: [0, 1.25, 0], material: glass}\n"

static vec3 middle(fixture *test, const char *yaml, const char *overrides) {
    return frame_vec3(fixture_render(test, yaml, overrides), TSR_LAYER_COLOR, 2, 2);
}

static vec3 powers(vec3 color, double exponent, double factor) {
    return (vec3){(float)(pow(color.x, exponent) * factor), (float)(pow(color.y, exponent) * factor),
                  (float)(pow(color.z, exponent) * factor)};
}

static void a_slab_absorbs_along_the_bent_ray(void **state) {
    const char *tinted =
        "materials.glass.attenuation_color=[0.8,0.5,0.1];materials.glass.attenuation_distance=0.25";
    const vec3 color = {0.8F, 0.5F, 0.1F};
    assert_vec3_near(middle(*state, SLAB, tinted), powers(color, 2, 0.96 * 0.96), 0.001);
    assert_vec3_near(
        middle(*state, SLAB, fixture_format(*state, "%s;materials.glass.double_sided=false", tinted)),
        powers(color, 2, 0.96 * 0.96), 0.001);

    const double fresnel = 0.04 + 0.96 * pow(1 - sqrt(0.5), 5);
    const double inner_cosine = sqrt(1 - 0.5 / (1.5 * 1.5));
    assert_vec3_near(middle(*state, SLAB, fixture_format(*state, "%s;camera.position=[9,9,0]", tinted)),
                     powers(color, 2 / inner_cosine, pow(1 - fresnel, 2)), 0.001);
}

// Where the floor's edge, which is at x = 0, shows along the middle row.
static double edge_seen_at(fixture *test, const char *overrides, int channel) {
    enum { SIDE = 400 };
    const char *view = "image.width=400;image.height=1;image.background=[0,0,0];camera.height=0.005;"
                       "camera.position=[9,9,0];objects.0.translate=[-20,0,0]";
    const tsr_frame *frame = fixture_render(test, SLAB, fixture_format(test, "%s;%s", view, overrides));
    int lit = 0;
    for (int x = 0; x < SIDE; x++) {
        lit += frame_value(frame, TSR_LAYER_COLOR, x, 0, channel) > 0.3F;
    }
    return (lit - SIDE / 2.0) * 0.005;
}

// At 45 degrees, a slab moves a ray sideways by its thickness times sin(i - t) / cos t.
static double shift_by(double ior, double thickness) {
    const double inner = asin(sqrt(0.5) / ior);
    return -thickness * sin(PI / 4 - inner) / cos(inner);
}

static void a_slab_shifts_each_colour_by_snells_law(void **state) {
    assert_near(edge_seen_at(*state, "materials.glass.thickness=0", 1), 0, 0.005);
    assert_near(edge_seen_at(*state, "", 1), shift_by(1.5, 0.5), 0.005);
    assert_near(edge_seen_at(*state, "objects.1.scale=[-1,1,1]", 1), shift_by(1.5, 0.5), 0.005);
    for (int channel = 0; channel < 3; channel++) {
        assert_near(edge_seen_at(*state, "materials.glass.dispersion=30", channel),
                    shift_by(1.5 + (channel - 1) * 0.375, 0.5), 0.005);
    }
}

static void nested_solids_bend_by_the_ratio_of_their_indices(void **state) {
    const char *yaml = SLAB
        "- {shape: box, size: [29, 0.2, 29], translate: [0, 1.25, 0], material: {base: glass, ior: 2}}\n";
    assert_near(middle(*state, yaml, "").x, pow(0.96 * (1 - pow(0.5 / 3.5, 2)), 2), 0.001);
}

static void rays_pass_thin_walls_and_blended_surfaces(void **state) {
    const char *yaml = SLAB "- {shape: plane, size: 9, translate: [0, 0.7, 0], material: {base: glass, "
                            "thickness: 0, color: [1, 0.5, 1]}}\n"
                            "- {shape: plane, size: 9, translate: [0, 0.4, 0], material: {base: lamp, color: "
                            "[0, 0, 1], opacity: 0.25}}\n";
    assert_vec3_near(middle(*state, yaml, ""), powers((vec3){0.75F, 0.375F, 1}, 1, pow(0.96, 3)), 0.001);
}

static void glass_that_rests_on_a_floor_shows_it_at_any_scale(void **state) {
    for (int power = -4; power <= 4; power += 4) {
        const double size = pow(10, power);
        const char *yaml = fixture_format(
            *state,
            "image: {width: 8, height: 8}\nao: {method: none}\ncamera: {position: [%g, %g, 0], target: [0, "
            "0, 0], fov: 5}\n" DARK MATERIALS
            "objects:\n- scale: %g\n  children:\n  - {shape: plane, size: 40, material: lamp}\n"
            "  - {shape: box, size: [9, 1, 9], translate: [0, 0.5, 0], material: glass}\n",
            3 * size, 9 * size, size);
        const tsr_frame *frame = fixture_render(*state, yaml, "");
        for (int pixel = 0; pixel < 64; pixel++) {
            assert_near(frame_value(frame, TSR_LAYER_COLOR, pixel % 8, pixel / 8, 0), 0.96, 0.001);
        }
    }
}

static void roughness_blurs_an_edge_and_keeps_its_light(void **state) {
    const char *view =
        "image.width=64;image.height=16;image.background=[0,0,0];objects.0.translate=[-20,0,0];"
        "materials.glass.roughness=0.6";
    const tsr_frame *frame = fixture_render(*state, SLAB, view);
    float columns[64] = {0};
    for (int pixel = 0; pixel < 64 * 16; pixel++) {
        columns[pixel % 64] += frame_value(frame, TSR_LAYER_COLOR, pixel % 64, pixel / 64, 0) / 16;
    }
    assert_true(columns[0] > 0.75F && columns[63] < 0.05F);
    assert_true(columns[30] < 0.85F * columns[0] && columns[33] > 0.15F * columns[0]);
}

static void clear_glass_vanishes_in_a_white_furnace(void **state) {
    const char *yaml = LOOKING_DOWN(12) "ambient: {intensity: 1}\nlights: []\n" MATERIALS
                                        "objects: [{shape: sphere, radius: 0.9, material: glass}]\n";
    static const char *const kinds[] = {"", "materials.glass.roughness=0.5", "materials.glass.thickness=0",
                                        "objects.0={shape: box, rotate: [30, 20, 10], material: glass}"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const tsr_frame *frame =
            fixture_render(*state, yaml, fixture_format(*state, "image.background=[1,1,1];%s", kinds[i]));
        for (int pixel = 0; pixel < 144; pixel++) {
            assert_near(frame_value(frame, TSR_LAYER_COLOR, pixel % 12, pixel / 12, 1), 1, 0.01);
        }
    }
}

static void the_background_shows_through_as_it_is(void **state) {
    const char *yaml = LOOKING_DOWN(4) DARK MATERIALS
        "objects: [{shape: plane, size: 9, material: {base: glass, thickness: 0}}]\n";
    const tsr_frame *matched =
        fixture_render_bytes(*state, yaml, "materials.glass.ior=1;image.background='#102030'");
    assert_vec3_near(frame_vec3(matched, TSR_LAYER_COLOR, 2, 2), ((vec3){16, 32, 48}), 0);
    assert_near(
        frame_value(fixture_render(*state, yaml, "image.background=transparent"), TSR_LAYER_COLOR, 2, 2, 3),
        0.04, 0.001);
}

// The camera looks under the slab, at the floor in its shadow.
static void glass_casts_a_tinted_shadow_and_occludes_in_part(void **state) {
    const char *under =
        "camera.position=[0,0.5,0];materials.lamp={color: [1, 1, 1], specular: 0};"
        "materials.glass.attenuation_color=[0.8,0.5,0.1];materials.glass.attenuation_distance=0.5";
    for (int traced = 0; traced < 2; traced++) {
        const char *lit = fixture_format(
            *state, "%s;lights=[{type: directional, direction: [0, -1, 0], intensity: %g, shadows: %s}]",
            under, PI, traced ? "traced" : "map");
        assert_vec3_near(middle(*state, SLAB, lit), powers((vec3){0.8F, 0.5F, 0.1F}, 1, 0.96 * 0.96), 0.001);
        const char *method =
            fixture_format(*state, "%s;ao.method=%s;ao.quality=high", under, traced ? "traced" : "disc");
        assert_near(frame_value(fixture_render(*state, SLAB, method), TSR_LAYER_AO, 2, 2, 0), 0.83, 0.06);
    }
}

static void a_traced_mirror_shows_what_it_faces(void **state) {
    const char *yaml = LOOKING_DOWN(4) "ambient: {intensity: 0.25}\nlights: []\nobjects:\n"
                                       "- {shape: plane, size: 4, rotate: [0, 0, 45], material: {color: [1, "
                                       "0.5, 1], metallic: 1, roughness: 0}}\n"
                                       "- {shape: box, size: [1, 9, 9], translate: [-5, 0, 0], material: "
                                       "{color: [2, 2, 0], unlit: true}}\n";
    assert_near(middle(*state, yaml, "").z, 0.25, 0.005);
    assert_vec3_near(middle(*state, yaml, "image.reflections=traced"), ((vec3){2, 1, 0}), 0.005);
    assert_near(middle(*state, yaml, "image.reflections=traced;objects.1.translate=[5,0,0]").z, 0.25, 0.001);
}

static void what_rays_cannot_see_is_a_warning(void **state) {
    fixture *test = *state;
    fixture_write(test, "line.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    fixture_render(test, SLAB "- {mesh: line.obj}\n", "");
    assert_contains(test->warnings, "do not show through glass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_slab_absorbs_along_the_bent_ray),
        FIXTURE_TEST(a_slab_shifts_each_colour_by_snells_law),
        FIXTURE_TEST(nested_solids_bend_by_the_ratio_of_their_indices),
        FIXTURE_TEST(rays_pass_thin_walls_and_blended_surfaces),
        FIXTURE_TEST(glass_that_rests_on_a_floor_shows_it_at_any_scale),
        FIXTURE_TEST(roughness_blurs_an_edge_and_keeps_its_light),
        FIXTURE_TEST(clear_glass_vanishes_in_a_white_furnace),
        FIXTURE_TEST(the_background_shows_through_as_it_is),
        FIXTURE_TEST(glass_casts_a_tinted_shadow_and_occludes_in_part),
        FIXTURE_TEST(a_traced_mirror_shows_what_it_faces),
        FIXTURE_TEST(what_rays_cannot_see_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
