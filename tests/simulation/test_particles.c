#include "simulation/simulated.h"

#define ONE "count: 1, spread: 0, variation: 0, life: 9"

// Of the first, in the world.
static vec3 place_at(fixture *test, const char *yaml, double time) {
    const billboard_cloud cloud = cloud_at(test, yaml, time);
    assert_int_equal(cloud.count, 1);
    return vec3_add(cloud.origin, cloud.items[0].place);
}

static void a_particle_follows_a_parabola_even_between_steps(void **state) {
    const char *yaml =
        "objects: [{translate: [1000, 2, 3], particles: {" ONE ", direction: [3, 4, 0], speed: 5}}]";
    for (int i = 0; i < 4; i++) {
        const float time = 0.4137F * (float)i;
        const vec3 expected = {1000 + 3 * time, 2 + 4 * time - (float)GRAVITY / 2 * time * time, 3};
        assert_vec3_near(place_at(*state, yaml, time), expected, 2e-4);
    }
}

// Velocity relaxes to u = wind + g / k, so the place is u t + (v - u) (1 - exp(-k t)) / k.
static void drag_draws_a_particle_to_the_wind_and_its_terminal_speed(void **state) {
    const vec3 place = place_at(
        *state, "physics: {wind: [2, 0, 0]}\nobjects: [{particles: {" ONE ", speed: 6, drag: 3}}]", 1.5);
    const double slowed = (1 - exp(-3 * 1.5)) / 3;
    assert_near(place.x, 2 * 1.5 - 2 * slowed, 1e-4);
    assert_near(place.y, -GRAVITY / 3 * 1.5 + (6 + GRAVITY / 3) * slowed, 1e-4);
}

static void a_bounce_reaches_the_square_of_its_share_of_the_height(void **state) {
    const char *shapes[] = {
        "shape: plane, collider: plane", "shape: sphere, translate: [0, -0.5, 0], collider: sphere",
        "shape: box, size: 4, translate: [0, -2, 0], collider: box",
        "shape: capsule, height: 3, rotate: [0, 0, 90], translate: [1, -0.5, 0], collider: capsule"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *yaml =
            fixture_format(*state,
                           "physics: {steps_per_second: 2400}\nobjects: [{%s}, {translate: [0, 1, 0], "
                           "particles: {" ONE ", speed: 0, size: 0, bounce: 0.5}}]",
                           shapes[i]);
        assert_vec3_near(place_at(*state, yaml, 1.5 * sqrt(2 / GRAVITY)), ((vec3){0, 0.25F, 0}), 0.003);
    }
}

static void as_many_live_as_rate_and_life_allow(void **state) {
    const char *yaml =
        "objects: [{particles: {rate: 1000, count: 7, start: 1, duration: 3000, life: 0.5, variation: 0}}]";
    assert_int_equal(cloud_at(*state, yaml, 0.99).count, 0);
    assert_int_equal(cloud_at(*state, yaml, 1).count, 7);
    assert_int_equal(cloud_at(*state, yaml, 1.2505).count, 257);
    assert_int_equal(cloud_at(*state, yaml, 2999.0005).count, 500);
    assert_int_equal(cloud_at(*state, yaml, 3001.6).count, 0);
}

static void size_colour_and_opacity_run_evenly_over_life(void **state) {
    const billboard board = cloud_at(*state,
                                     "objects: [{particles: {count: 1, variation: 0, life: 2, size: [1, 3], "
                                     "color: [[1, 0, 0], '#00ff00', [0, 0, 1]], opacity: [1, 1, 0.5, 0]}}]",
                                     1.5)
                                .items[0];
    assert_near(board.width, 2.5, 1e-5);
    assert_vec3_near(board.color, ((vec3){0, 0.5F, 0.5F}), 1e-5);
    assert_near(board.opacity, 0.375, 1e-5);
}

// Over a cap of 60 degrees, the height of a unit vector is even from 1/2 to 1.
static void a_spray_fills_its_cone_evenly_and_differs_by_seed_and_copy(void **state) {
#define SPRAY(keys)                                                                                          \
    "objects: [{particles: {count: 4000, spread: 60, speed: 1, weight: 0, variation: 0" keys "}]"
    const billboard_cloud cloud = cloud_at(*state, SPRAY("}"), 1);
    vec3 sum = {0};
    for (size_t i = 0; i < cloud.count; i++) {
        assert_true(cloud.items[i].place.y > 0.4999F);
        sum = vec3_add_scaled(sum, cloud.items[i].place, 1.0F / 4000);
    }
    assert_vec3_near(sum, ((vec3){0, 0.75F, 0}), 0.02);
    assert_true(distance(cloud_at(*state, SPRAY(", seed: 1}"), 1).items[0].place, cloud.items[0].place) >
                0.01F);
    assert_true(distance(cloud_at(*state, SPRAY("}, instances: [{}, {}]"), 1).items[0].place,
                         cloud.items[0].place) > 0.01F);
}

#define ON_BLACK LOOKING_DOWN(32) "lights: []\nobjects:\n"
#define BLACK "image.background=[0, 0, 0]"

static double total_red(const tsr_frame *frame) {
    double sum = 0;
    for (int pixel = 0; pixel < 32 * 32; pixel++) {
        sum += (double)frame_value(frame, TSR_LAYER_COLOR, pixel % 32, pixel / 32, 0);
    }
    return sum;
}

// (1 - r^2)^2 covers a third of its circle.
static void the_soft_disc_keeps_its_light_at_any_size(void **state) {
    const double widths[] = {20, 3.3, 0.25};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const char *yaml =
            fixture_format(*state, ON_BLACK "- {translate: [0.02, 0, 0.01], particles: {" ONE ", size: %g}}",
                           widths[i] / 16);
        const double expected = PI / 12 * widths[i] * widths[i];
        assert_near(total_red(fixture_render(*state, yaml, BLACK)), expected, 0.02 * expected);
    }
}

static vec3 paint_coordinates(float u, float v) {
    return (vec3){u, v, 1};
}

static void an_image_stands_upright_and_shows_in_the_layers(void **state) {
    fixture_write_texture(*state, "uv.pfm", 16, paint_coordinates);
    const tsr_frame *frame = fixture_render(
        *state,
        ON_BLACK "- {shape: plane}\n- {translate: [0, 2, 0], particles: {" ONE ", size: 1, image: uv.pfm}}",
        BLACK);
    const vec3 expected = {3.5F / 16, 10.5F / 16, 1};
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 8 + 3, 8 + 10), expected, 0.003);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_ALBEDO, 8 + 3, 8 + 10), expected, 0.003);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_NORMAL, 16, 16), ((vec3){0, 1, 0}), 1e-5);
    assert_near(frame_value(frame, TSR_LAYER_DEPTH, 16, 16, 0), 7, 1e-5);
    assert_near(frame_value(frame, TSR_LAYER_ID, 16, 16, 0), 2, 0);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 7, 16, 2), 0, 0);
}

static vec3 paint_white(float u, float v) {
    (void)u, (void)v;
    return vec3_splat(1);
}

static void billboards_and_glass_blend_in_order_of_depth_and_solids_hide_them(void **state) {
#define SQUARE(height, color)                                                                                \
    "- {translate: [0, " #height ", 0], particles: {" ONE                                                    \
    ", size: 1, image: white.pfm, opacity: 0.5, color: " color "}}\n"
    fixture_write_texture(*state, "white.pfm", 2, paint_white);
    const tsr_frame *frame = fixture_render(
        *state,
        ON_BLACK SQUARE(3, "[1, 0, 0]") SQUARE(-1, "[9, 9, 9]")
            SQUARE(1, "[0, 0, 1]") "- {shape: plane, translate: [0, 2, 0], material: {color: [0, 1, 0], "
                                   "opacity: 0.5, unlit: true}}\n"
                                   "- {shape: plane, material: {color: [0, 0, 0], unlit: true}}\n",
        "image.samples=4");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 14, 17), ((vec3){0.5F, 0.25F, 0.125F}), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_particle_follows_a_parabola_even_between_steps),
        FIXTURE_TEST(drag_draws_a_particle_to_the_wind_and_its_terminal_speed),
        FIXTURE_TEST(a_bounce_reaches_the_square_of_its_share_of_the_height),
        FIXTURE_TEST(as_many_live_as_rate_and_life_allow),
        FIXTURE_TEST(size_colour_and_opacity_run_evenly_over_life),
        FIXTURE_TEST(a_spray_fills_its_cone_evenly_and_differs_by_seed_and_copy),
        FIXTURE_TEST(the_soft_disc_keeps_its_light_at_any_size),
        FIXTURE_TEST(an_image_stands_upright_and_shows_in_the_layers),
        FIXTURE_TEST(billboards_and_glass_blend_in_order_of_depth_and_solids_hide_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
