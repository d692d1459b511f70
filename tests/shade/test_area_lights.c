// The rasterizer's panels, emitters and panorama's sun, against answers from paper.
#include "support/rendering.h"

#define STAGE LOOKING_DOWN(9) "ambient: {intensity: 0}\n"
#define FLOOR "{shape: plane, size: 2, material: {color: [1, 1, 1], specular: 0}}"

static double at_middle(fixture *test, const char *yaml, const char *overrides) {
    return (double)frame_value(fixture_render(test, yaml, overrides), TSR_LAYER_COLOR, 4, 4, 1);
}

static void a_panel_lights_by_its_form_factor(void **state) {
    const char *const yaml =
        STAGE "objects: [" FLOOR "]\nlights: [{type: disc, position: [0, 1, 0], intensity: 4}]";
    assert_near(at_middle(*state, yaml, "lights.0.size=2"), 0.5 * 4 / PI, 0.003);
    assert_near(at_middle(*state, yaml, "lights.0.size=0.001"), 4 / PI, 0.001);
    assert_near(at_middle(*state, yaml, "lights.0.direction=[0,1,0]"), 0, 0);
    assert_near(at_middle(*state, yaml, "lights.0.type=rectangle;lights.0.width=2;lights.0.height=2"),
                4 / PI * sqrt(0.5) * atan(sqrt(0.5)), 0.001);
}

// So small an emitter is a point with an intensity of 1, which few directions of a gather would meet.
static void the_bounce_from_a_small_emitter_is_even(void **state) {
    const tsr_frame *frame = fixture_render(*state,
                                            STAGE "lights: []\nobjects: [" FLOOR
                                                  ", {shape: plane, size: 0.1, translate: [0, 10, 0], "
                                                  "material: {color: [0, 0, 0], emissive: [100, 100, 100]}}]",
                                            "ao.method=disc;ao.bounce=true");
    for (int i = 0; i < 81; i++) {
        assert_near(frame_value(frame, TSR_LAYER_COLOR, i % 9, i / 9, 1), 0.01 / PI, 0.0002);
    }
}

// A sun 45 degrees up towards -Z, in a dim sky.
static vec3 sunny(float u, float v) {
    return vec3_splat(fabsf(u - 0.5F) < 0.01F && fabsf(v - 0.25F) < 0.01F ? 200 : 0.1F);
}

static void a_panoramas_sun_casts_a_shadow_and_keeps_its_light(void **state) {
    fixture_write_texture(*state, "sunny.pfm", 60, sunny);
    const char *const open = STAGE "environment: sunny.pfm\nlights: []\nobjects: [" FLOOR "]";
    const char *const shaded =
        STAGE "environment: {map: sunny.pfm, shadows: true}\nlights: []\nobjects: [" FLOOR
              ", {shape: plane, translate: [0, 1.5, -1.5]}]";
    const double sun_solid_angle = 4 * (2 * PI / 60) * (PI / 60) * sqrt(0.5); // of its four pixels
    const double lit = 0.1 + (200 - 0.1) * sun_solid_angle * sqrt(0.5) / PI;
    assert_near(at_middle(*state, open, ""), lit, lit * 0.02);
    assert_near(at_middle(*state, open, "environment.shadows=true"), lit, lit * 0.01);
    assert_near(at_middle(*state, shaded, ""), 0.1, 0.02);
    assert_near(at_middle(*state, shaded, "environment.rotation=90"), lit, lit * 0.01);
    assert_near(at_middle(*state, open, "environment.shadows=true;image.integrator=path"), lit, lit * 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_panel_lights_by_its_form_factor),
        FIXTURE_TEST(the_bounce_from_a_small_emitter_is_even),
        FIXTURE_TEST(a_panoramas_sun_casts_a_shadow_and_keeps_its_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
