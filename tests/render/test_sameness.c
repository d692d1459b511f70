// What must not change a pixel.
#include "support/rendering.h"
#include "support/scenes.h"

#define YARD                                                                                                 \
    "image: {width: 100, height: 70}\nao: {quality: draft}\ncamera: {position: [%g, %g, %g], target: [0, "   \
    "0, 0]}\n"                                                                                               \
    "lights: [{type: directional, direction: [-1, -2, 1], intensity: 3}]\nobjects:\n- scale: %g\n  "         \
    "children:\n"                                                                                            \
    "  - {shape: plane, size: [9, 9], material: {pattern: checker, height_scale: %g}}\n"                     \
    "  - {shape: box, size: [1.5, 1, 0.1], translate: [0.6, 0.5, 1]}\n"                                      \
    "  - {shape: torus, translate: [-1, 0.3, 0.5], material: {alpha: blend, opacity: 0.6}}\n"                \
    "  - {shape: sphere, radius: 0.2, translate: [-0.5, 0.2, -0.5], repeat: {count: [3, 1, 3], step: [0.5, " \
    "0, 0.5]}}\n"

static const char *yard(fixture *test, double scale) {
    return fixture_format(test, YARD, 1.5 * scale, 0.9 * scale, 3 * scale, scale, 0.03 * scale);
}

static void pixels_are_the_same_on_any_thread_count_and_instruction_set(void **state) {
    fixture_restart(*state, 1, ISA_BASELINE);
    const uint64_t expected = frame_hash(fixture_render(*state, yard(*state, 1), ""));
    for (isa set = ISA_BASELINE; set < ISA_COUNT && isa_is_supported(set); set++) {
        for (int threads = 2; threads <= 7; threads += 5) {
            fixture_restart(*state, threads, set);
            assert_int_equal(frame_hash(fixture_render(*state, yard(*state, 1), "")), expected);
        }
    }
}

static void occlusion_culling_drops_triangles_but_changes_no_pixel(void **state) {
    const tsr_frame *culled = fixture_render(*state, yard(*state, 1), "");
    const tsr_frame *whole = fixture_render(*state, yard(*state, 1), "image.culling=false");
    assert_int_equal(frame_hash(culled), frame_hash(whole));
    assert_true(tsr_frame_statistics(culled)->triangles_drawn <
                tsr_frame_statistics(whole)->triangles_drawn * 3 / 4);
    assert_int_equal(tsr_frame_statistics(whole)->triangles_drawn, tsr_frame_statistics(whole)->triangles);
}

static void forward_shading_gives_the_pixels_of_deferred(void **state) {
    const char *scene = yard(*state, 1);
    assert_int_equal(frame_hash(fixture_render(*state, scene, "image.shading=forward")),
                     frame_hash(fixture_render(*state, scene, "")));
    assert_int_equal(frame_hash(fixture_render(*state, scene, "image.samples=1; image.shading=forward")),
                     frame_hash(fixture_render(*state, scene, "image.samples=1")));
}

static void a_scene_looks_the_same_at_any_scale(void **state) {
    const tsr_frame *plain = fixture_render_bytes(*state, yard(*state, 1), "");
    const double scales[] = {1e-4, 1e4};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const tsr_frame *scaled = fixture_render_bytes(*state, yard(*state, scales[i]), "");
        float total = 0;
        for (int pixel = 0; pixel < 100 * 70; pixel++) {
            total += fabsf(frame_value(scaled, TSR_LAYER_COLOR, pixel % 100, pixel / 100, 1) -
                           frame_value(plain, TSR_LAYER_COLOR, pixel % 100, pixel / 100, 1));
        }
        assert_near(total / (100 * 70), 0, 0.7); // AO's receivers are in other places
    }
}

static uint64_t color_hash(fixture *test, const tsr_scene *scene) {
    const tsr_render_options options = tsr_default_render_options();
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    assert_ok(frame, test->error);
    const uint64_t hash = tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR));
    tsr_frame_free(frame);
    return hash;
}

// The two scenes differ only inside the bounds that their shadow maps are fitted to.
static void what_is_kept_between_frames_changes_no_pixel(void **state) {
    tsr_scene *first = fixture_scene(*state, yard(*state, 1));
    tsr_scene *second =
        fixture_scene_with(*state, yard(*state, 1), "objects.0.children.1.cast_shadows=false");
    const uint64_t cold = color_hash(*state, first);
    assert_int_equal(color_hash(*state, first), cold);
    assert_int_not_equal(color_hash(*state, second), cold);
    assert_int_equal(color_hash(*state, first), cold);
    tsr_scene_free(first);
    tsr_scene_free(second);
}

static void a_closed_room_gets_a_warning_that_points_to_distance(void **state) {
    fixture *test = *state;
    const char *room = "image: {width: 24, height: 24}\ncamera: {position: [0, 0, 0.3], target: [0, 0, "
                       "0]}\nobjects: [{shape: box}]\n";
    fixture_render(test, room, "ao.distance=0.2");
    assert_string_equal(test->warnings, "");
    fixture_render(test, room, "");
    assert_contains(test->warnings, "'ao.distance'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(pixels_are_the_same_on_any_thread_count_and_instruction_set),
        FIXTURE_TEST(occlusion_culling_drops_triangles_but_changes_no_pixel),
        FIXTURE_TEST(forward_shading_gives_the_pixels_of_deferred),
        FIXTURE_TEST(a_scene_looks_the_same_at_any_scale),
        FIXTURE_TEST(what_is_kept_between_frames_changes_no_pixel),
        FIXTURE_TEST(a_closed_room_gets_a_warning_that_points_to_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
