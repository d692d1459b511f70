// With the example figure, which is 1.7 tall and stands on y = 0.
#include "anim/actor.h"
#include "scene/animation.h"
#include "simulation/simulated.h"

#include <limits.h>
#include <string.h>

#define FLOOR "- {shape: plane, collider: plane}\n"

typedef struct figure_pose {
    const skeleton *bones;
    const affine *model_from_node;
    box bounds;
} figure_pose;

static const char *figure_scene(fixture *test, const char *others, const char *keys) {
    char path[PATH_MAX];
    assert_non_null(realpath("scenes/models/figure.gltf", path));
    return fixture_format(test, "objects:\n%s- {mesh: '%s', %s}\n", others, path, keys);
}

static figure_pose pose_at(fixture *test, const char *others, const char *keys, double time) {
    tsr_scene *scene = fixture_scene(test, figure_scene(test, others, keys));
    const actor *player = scene->animation->actors;
    const posing pose = {.context = test->context,
                         .memory = &test->memory,
                         .scene = scene,
                         .time = time,
                         .error = &test->error};
    posed_actor posed;
    assert_ok(actor_pose(&pose, player, &posed), test->error);
    figure_pose result = {player->bones, posed.model_from_node, box_empty()};
    for (size_t i = 0; i < player->part_count; i++) {
        result.bounds = box_union(result.bounds, posed.parts[i].shape->bounds);
    }
    tsr_scene_free(scene);
    return result;
}

static affine joint(figure_pose pose, const char *name) {
    uint32_t index = 0;
    while (strcmp(pose.bones->nodes[index].name, name) != 0) {
        index++;
        assert_true(index < pose.bones->node_count);
    }
    return pose.model_from_node[index];
}

static void assert_bones_keep_their_length(figure_pose pose) {
    for (uint32_t i = 0; i < pose.bones->node_count; i++) {
        const skeleton_node *own = &pose.bones->nodes[i];
        if (own->parent != NO_NODE && pose.bones->nodes[own->parent].is_joint) {
            assert_near(distance(pose.model_from_node[i].origin, pose.model_from_node[own->parent].origin),
                        vec3_length(own->rest.translation), 1e-5);
        }
    }
}

static void in_free_fall_it_follows_a_parabola_and_the_weight_blends_it_with_the_clip(void **state) {
    const vec3 rest = joint(pose_at(*state, "", "clip: none, ragdoll: {weight: 0}", 2), "head").origin;
    const vec3 fall = {0.5F * 2, (float)(-GRAVITY / 2 * 0.5 * 0.5), 0};
    const figure_pose whole =
        pose_at(*state, "", "clip: none, ragdoll: {start: 1, velocity: [2, 0, 0]}", 1.5);
    assert_vec3_near(joint(whole, "head").origin, vec3_add(rest, fall), 0.004);
    const figure_pose part =
        pose_at(*state, "",
                "clip: none, ragdoll: {weight: {keys: [[0, 0], [1, 0], [3, 1]]}, velocity: [2, 0, 0]}", 1.5);
    assert_vec3_near(joint(part, "head").origin, vec3_add_scaled(rest, fall, 0.25F), 0.001);
}

static void it_comes_to_rest_on_the_floor_with_its_bones_whole_and_its_knees_in_range(void **state) {
    const char *places[] = {"scale: 1", "scale: [-1, 1, 1]"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *keys = fixture_format(*state,
                                          "clip: walk, ragdoll: {velocity: [0.3, 0, 1]}, %s, "
                                          "joints: {shin_l: {min: [0, 0, 0], max: [120, 0, 0]}}",
                                          places[i]);
        for (int stage = 0; stage < 2; stage++) {
            const figure_pose pose = pose_at(*state, FLOOR, keys, stage ? 4 : 0.5);
            assert_bones_keep_their_length(pose);
            const affine thigh = joint(pose, "thigh_l");
            const affine shin = joint(pose, "shin_l");
            assert_vec3_near(shin.x, thigh.x, 0.03);
            assert_true(vec3_dot(shin.y, thigh.z) > -0.03F && vec3_dot(shin.y, thigh.y) > -0.53F);
            assert_near(pose.bounds.low.y, 0, 0.03);
            assert_true(stage == 0 || pose.bounds.high.y < 0.6F);
        }
    }
    const char *keys = "clip: none, ragdoll: {velocity: [0, 0, -1]}";
    assert_vec3_near(joint(pose_at(*state, FLOOR, keys, 4), "hips").origin,
                     joint(pose_at(*state, FLOOR, keys, 60), "hips").origin, 0.005);
}

static void it_hangs_from_a_pin_that_keeps_to_the_clip(void **state) {
    const figure_pose clip = pose_at(*state, "", "clip: wave", 1.3);
    const figure_pose doll = pose_at(*state, "", "clip: wave, ragdoll: {pins: hand_r}", 1.3);
    assert_vec3_near(joint(doll, "hand_r").origin, joint(clip, "hand_r").origin, 1e-5);
    assert_true(distance(joint(doll, "hips").origin, joint(clip, "hips").origin) > 0.05F);
    assert_near(distance(joint(doll, "hand_r").origin, joint(doll, "forearm_r").origin),
                distance(joint(clip, "hand_r").origin, joint(clip, "forearm_r").origin), 0.01);
}

static void what_cannot_be_a_ragdoll_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"ragdoll: {pins: [hand]}", "the model has no joint 'hand'; it has"},
        {"ragdoll: {}, repeat: {count: 2, turn: 9}", "cannot be copied"},
        {"ragdoll: {}, collider: box", "cannot also be a 'collider'"},
        {"ragdoll: {}, scale: 0.0001", "this ragdoll would be unstable"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(fixture_scene_error(*state, figure_scene(*state, "", cases[i][0]), NULL),
                        cases[i][1]);
    }
    fixture_write(*state, "flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(fixture_scene_error(*state, "objects: [{mesh: flat.obj, ragdoll: {}}]", NULL),
                    "needs a model with a skin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(in_free_fall_it_follows_a_parabola_and_the_weight_blends_it_with_the_clip),
        FIXTURE_TEST(it_comes_to_rest_on_the_floor_with_its_bones_whole_and_its_knees_in_range),
        FIXTURE_TEST(it_hangs_from_a_pin_that_keeps_to_the_clip),
        FIXTURE_TEST(what_cannot_be_a_ragdoll_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
