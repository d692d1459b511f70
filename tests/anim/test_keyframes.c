#include "anim/pose.h"
#include "support/posing.h"
#include "world/fingerprint.h"

static vec3 moved_point(fixture *test, const char *keys, double time, vec3 point) {
    const char *yaml = fixture_format(test, "objects: [{shape: box, %s}]", keys);
    return affine_point(fixture_pose(test, yaml, time)->instances[0].world_from_object, point);
}

static float keyed_x(fixture *test, const char *options, double time) {
    const char *keys = fixture_format(
        test, "translate: {keys: [[1, [0, 0, 0]], [2, [4, 0, 0]], [4, [6, 0, 0]]], %s}", options);
    return moved_point(test, keys, time, VEC3(0, 0, 0)).x;
}

static void keys_step_lerp_hold_and_loop(void **state) {
    fixture *test = *state;
    assert_near(keyed_x(test, "interpolation: step", 1.99), 0, 0);
    assert_near(keyed_x(test, "interpolation: step", 2), 4, 0);
    assert_near(keyed_x(test, "", 0.5), 0, 0);
    assert_near(keyed_x(test, "", 1.25), 1, 1e-6);
    assert_near(keyed_x(test, "", 3), 5, 1e-6);
    assert_near(keyed_x(test, "", 100), 6, 0);
    assert_near(keyed_x(test, "loop: true", 3000001.25), 1, 1e-6);
}

// Halfway, Hermite's curve is the mean plus span * (first slope - second slope) / 8. The slopes are 0, 2 and
// 0.
static void cubic_keys_follow_hermite_and_never_overshoot(void **state) {
    fixture *test = *state;
    assert_near(keyed_x(test, "interpolation: cubic", 1.5), 2 - 2.0 / 8, 1e-6);
    assert_near(keyed_x(test, "interpolation: cubic", 3), 5 + 2 * 2.0 / 8, 1e-6);
    for (int step = 0; step <= 10; step++) {
        const float x = moved_point(test,
                                    "translate: {keys: [[0, [0, 0, 0]], [1, [100, 0, 0]], [2, [101, 0, 0]]], "
                                    "interpolation: cubic}",
                                    1 + step / 10.0, VEC3(0, 0, 0))
                            .x;
        assert_true(x >= 100 && x <= 101);
    }
    const char *closed = "translate: {keys: [[0, [0, 0, 0]], [1, [1, 0, 0]], [3, [-1, 0, 0]], [4, [0, 0, "
                         "0]]], interpolation: cubic, loop: true}";
    assert_near(moved_point(test, closed, 4.5, VEC3(0, 0, 0)).x, 0.5 + 1.0 / 8, 1e-6);
}

static void scale_shear_and_rotation_act_about_the_pivot_in_that_order(void **state) {
    fixture *test = *state;
    const char *keys = "pivot: [1, 0, 0], scale: 2, shear: {keys: [[0, [0, 0, 0]], [1, [0.5, 0, 0]]]}, "
                       "rotate: {keys: [[0, [0, 0, 0]], [2, [0, 0, 180]]]}, translate: [0, 0, 7]";
    assert_vec3_near(moved_point(test, keys, 1, VEC3(1, 0, 0)), VEC3(1, 0, 7), 1e-6);
    assert_vec3_near(moved_point(test, keys, 1, VEC3(1, 1, 0)), VEC3(-1, 1, 7), 1e-6);
}

static void children_copies_and_lights_follow_keyed_parents(void **state) {
    const world *posed = fixture_pose(*state,
                                      "lights: []\n"
                                      "objects:\n"
                                      "  - rotate: {keys: [[0, [0, 0, 0]], [4, [0, 360, 0]]]}\n"
                                      "    instances: [{}, {translate: [0, 10, 0]}]\n"
                                      "    children:\n"
                                      "      - {shape: box, translate: {keys: [[0, [0, 0, 0]], [1, [2, "
                                      "0, 0]]]}, repeat: {count: 2, step: [1, 0, 0]}}\n"
                                      "      - {shape: box, translate: [5, 0, 0], lights: [{type: spot, "
                                      "position: [0, 1, 0], direction: [1, 0, 0]}]}\n",
                                      1);
    const vec3 places[] = {{0, 0, -2}, {0, 0, -3}, {0, 0, -5}, {0, 10, -2}, {0, 10, -3}, {0, 10, -5}};
    assert_int_equal(posed->instance_count, COUNT_OF(places));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_vec3_near(posed->instances[i].world_from_object.origin, places[i], 1e-6);
    }
    assert_vec3_near(posed->lights[1].position, VEC3(0, 11, -5), 1e-6);
    assert_vec3_near(posed->lights[1].direction, VEC3(0, 0, -1), 1e-6);
    assert_vec3_near(posed->bounds.high, VEC3(0.5F, 10.5F, -1.5F), 1e-6);
}

static void the_camera_lights_and_materials_take_keys(void **state) {
    const world *posed =
        fixture_pose(*state,
                     "camera: {position: {keys: [[0, [0, 0, 4]], [2, [6, 0, 4]]]}, target: [0, 0, 0], fov: "
                     "{keys: [[0, 20], [2, 40]]}}\n"
                     "ambient: {intensity: {keys: [[0, 0], [4, 1]]}}\n"
                     "environment: {map: none, rotation: {keys: [[0, 0], [2, 90]]}}\n"
                     "lights: [{type: spot, position: [0, 1, 0], target: {keys: [[0, [-1, 1, 1]], [2, [3, 1, "
                     "-1]]]}, intensity: {keys: [[0, 2], [2, 4]]}}]\n"
                     "materials: {a: {emissive: [1, 2, 3], emissive_strength: {keys: [[0, 0], [2, 4]]}}}\n"
                     "objects: [{shape: box, material: {base: a, opacity: {keys: [[0, 1], [2, 0]]}}}]",
                     1);
    assert_vec3_near(posed->camera.position, VEC3(3, 0, 4), 1e-6);
    assert_vec3_near(posed->camera.forward, VEC3(-0.6F, 0, -0.8F), 1e-6);
    assert_near(posed->camera.fov, 30, 0);
    assert_near(posed->ambient.intensity, 0.25, 0);
    assert_near(posed->environment.rotation, 45, 0);
    assert_near(posed->lights[0].intensity, 3, 0);
    assert_vec3_near(posed->lights[0].direction, VEC3(1, 0, 0), 1e-6);
    const material *surface = posed->instances[0].material;
    assert_vec3_near(surface->emissive, VEC3(2, 4, 6), 0);
    assert_near(surface->opacity, 0.5, 0);
    assert_int_equal(surface->alpha, ALPHA_BLEND);
}

static void a_turntable_circles_the_target(void **state) {
    const char *yaml =
        "camera: {position: [1, 3, 4], target: [1, 0, 0], turntable: 8}\nobjects: [{shape: box}]";
    const world *posed = fixture_pose(*state, yaml, 2);
    assert_vec3_near(posed->camera.position, VEC3(5, 3, 0), 1e-5);
    assert_vec3_near(posed->camera.up, VEC3(-0.6F, 0.8F, 0), 1e-6);
    assert_near(tsr_scene_turntable_seconds(fixture_keep_scene(*state, yaml)), 8, 0);
}

// How near the first instance comes to the edge of a square picture, where 1 is on it.
static float furthest_corner(fixture *test, const char *yaml, double seconds) {
    float furthest = 0;
    for (int step = 0; step <= 16; step++) {
        const world *posed =
            fixture_pose(test, fixture_format(test, "image: {width: 64, height: 64}\nlights: []\n%s", yaml),
                         seconds * step / 16);
        const camera *view = &posed->camera;
        for (uint32_t i = 0; i < posed->instances[0].mesh->vertex_count; i++) {
            const vec3 sight = vec3_subtract(
                affine_point(posed->instances[0].world_from_object, posed->instances[0].mesh->positions[i]),
                view->position);
            const float off_axis = max_float(fabsf(vec3_dot(sight, view->up)),
                                             fabsf(vec3_dot(sight, vec3_cross(view->forward, view->up))));
            furthest =
                max_float(furthest, off_axis / vec3_dot(sight, view->forward) / (float)tan_degrees(20));
        }
    }
    return furthest;
}

static void framing_and_the_ground_allow_for_the_whole_motion(void **state) {
    fixture *test = *state;
    const char *falling = "ground: true\nobjects: [{shape: box, translate: {keys: [[0, [0, 5, 0]], [1, [3, "
                          "-2, 0]], [2, [6, 5, 0]]]}}]";
    assert_near(furthest_corner(test, falling, 2), 0.88, 0.01);
    assert_near(fixture_pose(test, falling, 0)->instances[1].world_from_object.origin.y, -2.5, 0.01);
    assert_near(furthest_corner(
                    test, "camera: {turntable: 4, azimuth: 90}\nobjects: [{shape: box, size: [6, 1, 1]}]", 4),
                0.88, 0.02);
}

static uint64_t hash_at(fixture *test, const tsr_scene *scene, double time) {
    tsr_render_options options = tsr_default_render_options();
    options.time = time;
    options.layers = (1U << TSR_LAYER_COUNT) - 1;
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    assert_ok(frame, test->error);
    const uint64_t hash = frame_hash(frame);
    tsr_frame_free(frame);
    return hash;
}

// Each change leaves the scene's bounds, and so the shadow maps' views, as they were.
static void a_frame_is_the_same_alone_as_after_others(void **state) {
    fixture *test = *state;
    const char *yaml = "image: {width: 32, height: 24, samples: 1}\nao: {quality: draft}\n"
                       "camera: {position: {keys: [[0, [0, 30, 60]], [1, [0, 3, 4]]]}, target: [0, 0, 0]}\n"
                       "lights: [{type: spot, position: {keys: [[3, [1, 4, 0]], [4, [-1, 4, 0]]]}}]\n"
                       "objects:\n"
                       "  - {shape: plane, size: 6}\n"
                       "  - {shape: box, size: [0.1, 2, 0.1], instances: [{translate: [-2, 1, -2]}, "
                       "{translate: [2, 1, 2]}]}\n"
                       "  - {shape: sphere, segments: 64, radius: 0.6, translate: [-1, 1, 1], lod: 1}\n"
                       "  - shape: box\n"
                       "    translate: [0, 1, 0]\n"
                       "    rotate: {keys: [[1, [0, 0, 0]], [2, [0, 45, 0]]]}\n"
                       "    material: {alpha: mask, opacity: {keys: [[1, 1], [2, 0], [3, 1]]}}\n";
    uint64_t in_sequence[5];
    tsr_scene *scene = fixture_scene(test, yaml);
    for (int time = 0; time < 5; time++) {
        in_sequence[time] = hash_at(test, scene, time);
        assert_true(time == 0 || in_sequence[time] != in_sequence[time - 1]);
    }
    tsr_scene_free(scene);
    for (int time = 1; time < 5; time++) {
        fixture_restart(test, 2, test->context->isa);
        scene = fixture_scene(test, yaml);
        assert_int_equal(hash_at(test, scene, time), in_sequence[time]);
        tsr_scene_free(scene);
    }
}

static uint64_t casters_at(fixture *test, const char *yaml, double time) {
    uint64_t hash;
    assert_ok(world_fingerprint(test->context, fixture_pose(test, yaml, time), FINGERPRINT_CASTERS, &hash,
                                &test->error),
              test->error);
    return hash;
}

static void shadow_maps_are_kept_while_no_caster_moves(void **state) {
    fixture *test = *state;
    const char *yaml = "camera: {turntable: 4}\nobjects: [{shape: box, translate: {keys: [[0, [0, 0, 0]], "
                       "[1, [1, 0, 0]]]}}]";
    assert_int_equal(casters_at(test, yaml, 1), casters_at(test, yaml, 2));
    assert_int_not_equal(casters_at(test, yaml, 1), casters_at(test, yaml, 0.5));
    tsr_scene *still = fixture_scene(test, "objects: [{shape: box}]");
    assert_ptr_equal(scene_pose(test->context, &test->memory, still, 1, &test->error)->instances,
                     still->instances);
    tsr_scene_free(still);
}

static void a_still_shadow_does_not_crawl_while_something_else_moves(void **state) {
    fixture *test = *state;
    tsr_scene *scene = fixture_scene(
        test,
        LOOKING_DOWN(48) "lights: [{type: directional, direction: [0.3, -1, 0.2]}]\n"
                         "objects:\n"
                         "  - {shape: plane, size: 9}\n"
                         "  - {shape: torus, segments: 16, radius: 0.3, translate: [-0.3, 1, -0.3]}\n"
                         "  - {shape: box, translate: {keys: [[0, [3, 1, 0]], [1, [4.3, 2.1, 0.7]]]}}\n");
    assert_int_equal(hash_at(test, scene, 0.2), hash_at(test, scene, 0.7));
    tsr_scene_free(scene);
}

static void a_thing_may_grow_from_nothing(void **state) {
    const tsr_frame *frame =
        fixture_render(*state,
                       "image: {width: 16, height: 16}\n"
                       "objects: [{shape: plane, size: 9}, {shape: sphere, scale: {keys: [[0, 0], [1, 1]]}}]",
                       "");
    assert_near(frame_value(frame, TSR_LAYER_ID, 8, 8, 0), 1, 0);
    assert_near(frame_value(frame, TSR_LAYER_AO, 8, 8, 0), 1, 1e-3);
}

static vec3 leaning_right(float u, float v) {
    (void)u, (void)v;
    return VEC3(0.8F, 0.5F, 0.9F);
}

static vec3 leaning_up(float u, float v) {
    (void)u, (void)v;
    return VEC3(0.5F, 0.8F, 0.9F);
}

// Each map has a slope of 3/4.
static void wrinkles_add_their_slopes_by_weight(void **state) {
    fixture *test = *state;
    fixture_write_texture(test, "right.pfm", 2, leaning_right);
    fixture_write_texture(test, "up.pfm", 2, leaning_up);
    const char *yaml = LOOKING_DOWN(
        4) "objects: [{shape: plane, size: 2, material: {wrinkles: [{map: right.pfm, weight: 0.5}, "
           "{map: up.pfm, weight: {keys: [[0, 2], [2, 0]]}}]}}]";
    assert_vec3_near(frame_vec3(fixture_render(test, yaml, ""), TSR_LAYER_NORMAL, 2, 2),
                     vec3_normalize(VEC3(0.375F, 1, -1.5F)), 0.01);
    assert_vec3_near(frame_vec3(fixture_render(test, yaml, "objects.0.material.normal_map=right.pfm"),
                                TSR_LAYER_NORMAL, 2, 2),
                     vec3_normalize(VEC3(1.125F, 1, -1.5F)), 0.01);
    const material *later = fixture_pose(test, yaml, 1.5)->instances[0].material;
    assert_near(later->wrinkle_weights[0], 0.5, 0);
    assert_near(later->wrinkle_weights[1], 0.5, 0);
}

static void bad_keyframes_are_refused_with_their_place(void **state) {
    fixture *test = *state;
    static const char *const cases[][2] = {
        {"scale: {keys: [[1, 1], [0.5, 2]]}",
         ":1:48: keyframes must be in order of time, but this one at 0.5 s follows one at 1 s"},
        {"scale: {keys: [[1, 1], [1, 2]]}", "must be in order of time"},
        {"scale: {keys: [[-1, 1]]}", "a keyframe's time"},
        {"scale: {keys: []}", "'keys' must be a list of [seconds, value]"},
        {"scale: {keys: [1, 2]}", "a keyframe must be a list of two"},
        {"scale: {loop: true}", "keyframes need 'keys'"},
        {"scale: {keys: [[0, 1]], interpolation: cubik}", "did you mean 'cubic'?"},
        {"translate: {keys: [[0, [0, 0, 0]], [1, 2]]}", "'translate' must be a list of three numbers"},
        {"material: {roughness: {keys: [[0, 1], [1, 2]]}}", "'roughness' must be a number from 0 to 1"},
        {"instances: [{scale: {keys: [[0, 1]]}}]", "but is a map"},
        {"material: {wrinkles: [{map: a}, {map: a}, {map: a}, {map: a}, {map: a}]}", "limit of 4"},
        {"scale: {keys: [[0, 1], [1, 1e15]]}, size: 9", "reaches past the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(
            fixture_scene_error(test, fixture_format(test, "objects: [{shape: box, %s}]", cases[i][0]), NULL),
            cases[i][1]);
    }
    tsr_scene *scene = fixture_scene(
        test, "camera: {position: {keys: [[0, [0, 0, 1]], [2, [0, 0, -1]]]}}\nobjects: [{shape: box}]");
    assert_null(scene_pose(test->context, &test->memory, scene, 1, &test->error));
    assert_contains(test->error.message, "at 1 s the camera's 'position' is the same as its 'target'");
    assert_null(scene_pose(test->context, &test->memory, scene, (double)NAN, &test->error));
    tsr_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(keys_step_lerp_hold_and_loop),
        FIXTURE_TEST(cubic_keys_follow_hermite_and_never_overshoot),
        FIXTURE_TEST(scale_shear_and_rotation_act_about_the_pivot_in_that_order),
        FIXTURE_TEST(children_copies_and_lights_follow_keyed_parents),
        FIXTURE_TEST(the_camera_lights_and_materials_take_keys),
        FIXTURE_TEST(a_turntable_circles_the_target),
        FIXTURE_TEST(framing_and_the_ground_allow_for_the_whole_motion),
        FIXTURE_TEST(a_frame_is_the_same_alone_as_after_others),
        FIXTURE_TEST(shadow_maps_are_kept_while_no_caster_moves),
        FIXTURE_TEST(a_still_shadow_does_not_crawl_while_something_else_moves),
        FIXTURE_TEST(a_thing_may_grow_from_nothing),
        FIXTURE_TEST(wrinkles_add_their_slopes_by_weight),
        FIXTURE_TEST(bad_keyframes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
