// What all simulations share: sameness, kept state, limits and errors.
#include "simulation/simulated.h"

// Each is large enough to be split among threads.
static const char *const everything = "image: {width: 48, height: 32}\nao: {method: none}\nlights: []\n"
                                      "physics: {wind: [1, 0, 0], turbulence: 1}\n"
                                      "objects:\n"
                                      "- {shape: sphere, segments: 8, collider: sphere, translate: {keys: "
                                      "[[0, [0, -0.5, 0]], [1, [0, 1, 0]]]}}\n"
                                      "- particles: {rate: 60000, life: 0.04, drag: 1, spin: 90}\n"
                                      "  translate: {keys: [[0, [0, 0.2, 0]], [1, [2, 0, 0]]]}\n"
                                      "- gas: {count: 600, radius: 0.1}\n"
                                      "- liquid: {size: 0.7, spacing: 0.1}\n"
                                      "- cloth: {segments: 6}\n"
                                      "- hair: {count: 1100, segments: 1}\n";

static uint64_t hash_at(fixture *test, const tsr_scene *scene, double time) {
    tsr_render_options options = tsr_default_render_options();
    options.time = time;
    options.layers = (1U << TSR_LAYER_COUNT) - 1;
    options.color_type = options.layer_type = TSR_FLOAT;
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    assert_ok(frame, test->error);
    const uint64_t hash = frame_hash(frame);
    tsr_frame_free(frame);
    return hash;
}

static void a_frame_is_the_same_alone_in_any_sequence_and_on_any_threads(void **state) {
    fixture *test = *state;
    tsr_scene *scene = fixture_scene(test, everything);
    const uint64_t early = hash_at(test, scene, 0.03);
    hash_at(test, scene, 0.06);
    hash_at(test, scene, 0.1005);
    const uint64_t late = hash_at(test, scene, 0.101);
    assert_true(early != late);
    assert_true(hash_at(test, scene, 0.03) == early);
    tsr_scene_free(scene);

    fixture_restart(test, 1, ISA_BASELINE);
    scene = fixture_scene(test, everything);
    assert_true(hash_at(test, scene, 0.101) == late);
    tsr_scene_free(scene);
}

static void count_steps(void *user, const char *stage, size_t done, size_t total) {
    (void)stage;
    *(size_t *)user += done == total ? total : 0;
}

static void a_sequence_takes_each_step_once(void **state) {
    fixture *test = *state;
    tsr_scene *scene =
        fixture_scene(test, "physics: {steps_per_second: 240}\nobjects: [{cloth: {segments: 2}}]");
    size_t steps = 0;
    test->context->options.on_progress = count_steps;
    test->context->options.user = &steps;
    for (int frame = 0; frame <= 24; frame++) {
        assert_ok(scene_pose(test->context, &test->memory, scene, frame / 24.0, &test->error), test->error);
    }
    assert_int_equal(steps, 240);
    tsr_scene_free(scene);
}

static void bad_settings_are_refused_as_the_scene_loads(void **state) {
    static const char *const cases[][2] = {
        {"physics: {steps_per_second: 30}\nobjects:\n- cloth: {}",
         "test.scene.yaml:3:10: this cloth would be unstable at 30 steps a second; raise "
         "'physics.steps_per_second' to 1003"},
        {"physics: {steps_per_second: 60}\nobjects: [{liquid: {}}]", "this liquid would be unstable at 60"},
        {"physics: {wind: [90000, 0, 0]}\nobjects: [{hair: {}}]", "this hair would be unstable: it needs"},
        {"objects: [{gas: {expansion: 5000}}]", "lower its 'expansion'"},
        {"objects: [{liquid: {spacing: 0.001}}]", "125000000 particles, more than the limit of 1000000"},
        {"objects: [{liquid: {}, scale: 1e12}]", "more than the limit"},
        {"objects: [{particles: {rate: 1e8}}]", "more than the limit of 4000000"},
        {"objects: [{hair: {count: 100000}, repeat: {count: 5, turn: 1}}]", "more than the limit of 4000000"},
        {"objects: [{cloth: {}, repeat: {count: 2000, turn: 1}}]", "limit of 1024 simulations"},
        {"objects: [{cloth: {}}, {shape: box, collider: box, repeat: {count: 300, turn: 1}}]",
         "limit of 256 colliders"},
        {"objects: [{particles: {rate: 0}}]", "no particle would ever be born"},
        {"objects: [{particles: {opacity: [1, 2]}}]", "'opacity' must be a number from 0 to 1"},
        {"objects: [{particles: {size: []}}]", "'size' must be a number, or a list of up to 16"},
        {"objects: [{particles: {image: none.png}}]", "none.png"},
        {"objects: [{particles: {}, material: {}}]", "billboards take no 'material'"},
        {"objects: [{liquid: {tank: 0.4}}]", "starts outside its 'tank'"},
        {"objects: [{liquid: {}, material: {pattern: checker}}]", "no texture coordinates"},
        {"objects: [{cloth: {pins: [top, botom]}}]", "did you mean 'bottom'"},
        {"objects: [{cloth: {}, material: {pattern: bricks, relief: displace}}]", "cannot be displaced"},
        {"objects: [{cloth: {}, hair: {}}]", "only one of"},
        {"objects: [{hair: {patch: 1, radius: 1}}]", "not on both"},
        {"objects: [{shape: capsule, radius: 1}]", "at least twice the 'radius'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(fixture_scene_error(*state, cases[i][0], NULL), cases[i][1]);
    }
}

static void what_cannot_be_reached_or_drawn_is_an_error(void **state) {
    static const struct {
        const char *yaml;
        double time;
        const char *message;
    } cases[] = {
        {"objects: [{liquid: {}}, {shape: box, size: 9, collider: box}]", 0,
         "starts wholly inside colliders"},
        {"objects: [{particles: {count: 120000, size: 1000}}]\ncamera: {position: [0, 0, 9]}", 0,
         "make them smaller"},
        {"objects: [{particles: {}}]", 3601, "past the limit of 3600 s"},
        {"objects: [{cloth: {segments: 256}}]", 3000, "choose an earlier time"},
        {"objects: [{particles: {count: 1, speed: 1e6, life: 9}, scale: 5e8}]\nphysics: {gravity: [0, -1e6, "
         "0]}",
         6, "flown out of range"},
        {"objects: [{liquid: {size: 0.01, spacing: 0.01}}]\nphysics: {gravity: [0, -9000, 0]}", 3,
         "has strayed"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tsr_scene *scene = fixture_scene(test, cases[i].yaml);
        tsr_render_options options = tsr_default_render_options();
        options.time = cases[i].time;
        assert_null(tsr_render(test->context, scene, &options, &test->error));
        assert_contains(test->error.message, cases[i].message);
        tsr_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_frame_is_the_same_alone_in_any_sequence_and_on_any_threads),
        FIXTURE_TEST(a_sequence_takes_each_step_once),
        FIXTURE_TEST(bad_settings_are_refused_as_the_scene_loads),
        FIXTURE_TEST(what_cannot_be_reached_or_drawn_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
