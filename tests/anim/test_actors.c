#include "anim/actor.h"
#include "scene/animation.h"
#include "support/posing.h"

#include <string.h>

enum { RINGS = 33, SIDES = 32, VERTICES = RINGS * SIDES };
enum { ROOT, MIDDLE, TIP };

// An open tube of radius 1 from y = 0 to 2. Its joints are at y = 0, 1 and 2, and the middle one's weight is
// y / 2. The morph target `wide` doubles its radius.
static void put_tube(gltf_writer *file) {
    static float positions[VERTICES][3];
    static float outward[VERTICES][3];
    static float weights[VERTICES][4];
    static uint16_t joints[VERTICES][4];
    static uint16_t indices[VERTICES - SIDES][6];
    for (int i = 0; i < VERTICES; i++) {
        const int ring = i / SIDES;
        positions[i][0] = outward[i][0] = (float)cos_degrees(360.0 * i / SIDES);
        positions[i][2] = outward[i][2] = -(float)sin_degrees(360.0 * i / SIDES);
        weights[i][1] = (float)ring / (RINGS - 1);
        weights[i][0] = 1 - weights[i][1];
        positions[i][1] = 2 * weights[i][1];
        joints[i][1] = MIDDLE;
        const int next = ring * SIDES + (i + 1) % SIDES;
        const int corners[] = {i, next, next + SIDES, i, next + SIDES, i + SIDES};
        for (int corner = 0; ring + 1 < RINGS && corner < 6; corner++) {
            indices[i][corner] = (uint16_t)corners[corner];
        }
    }
    gltf_put_floats(file, 3, (const void *)positions, sizeof positions / sizeof(float));
    gltf_put_floats(file, 3, (const void *)outward, sizeof outward / sizeof(float));
    gltf_put_shorts(file, 4, (const void *)joints, sizeof joints / sizeof(uint16_t));
    gltf_put_floats(file, 4, (const void *)weights, sizeof weights / sizeof(float));
    gltf_put_shorts(file, 1, (const void *)indices, sizeof indices / sizeof(uint16_t));
    PUT_FLOATS(file, 16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,
               0, -1, 0, 1);
}

static const char *clip_json(fixture *test, const char *name, const char *target, const char *kind, int times,
                             int values) {
    return fixture_format(test,
                          "{'name': '%s', 'channels': [{'sampler': 0, 'target': {%s}}], "
                          "'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}]}",
                          name, target, times, values, kind);
}

static fixture *with_tube(void **state) {
    fixture *test = *state;
    gltf_writer file = {.test = test};
    put_tube(&file);
    const char *root = "'node': 0, 'path': 'translation'";
    const int two = PUT_FLOATS(&file, 1, 0, 2);
    const int three = PUT_FLOATS(&file, 1, 0, 0.5F, 1);
    const int stride = PUT_FLOATS(&file, 3, 0, 0, 0, 1, 0.5F, 0, 2, 0, 0);
    // A quarter turn about Z, written as the quaternion of the long way round.
    const int quarter = PUT_FLOATS(&file, 4, 0, 0, 0, 1, 0, 0, -sqrtf(0.5F), -sqrtf(0.5F));
    const int curve = PUT_FLOATS(&file, 3, 9, 9, 9, 0, 0, 0, 0, 0, 4, 0, 2, 0, 1, 0, 0, 9, 9, 9);
    const int swell = PUT_FLOATS(&file, 1, 0, 1);
    gltf_finish(
        &file,
        fixture_format(
            test,
            "'nodes': [{'name': 'root', 'children': [1]}, {'name': 'middle', 'translation': [0, 1, 0], "
            "'children': [2]}, "
            "{'name': 'tip', 'translation': [0, 1, 0]}, {'name': 'tube', 'mesh': 0, 'skin': 0, "
            "'translation': [50, 0, 0]}], "
            "'meshes': [{'extras': {'targetNames': ['wide']}, 'primitives': [{'indices': 4, 'targets': "
            "[{'POSITION': 1}], "
            "'attributes': {'POSITION': 0, 'NORMAL': 1, 'JOINTS_0': 2, 'WEIGHTS_0': 3}}]}], "
            "'skins': [{'joints': [0, 1], 'inverseBindMatrices': 5}], 'animations': [%s, %s, %s, %s, %s]",
            clip_json(test, "walk", root, "LINEAR", three, stride),
            clip_json(test, "hop", root, "STEP", three, stride),
            clip_json(test, "curve", root, "CUBICSPLINE", two, curve),
            clip_json(test, "bend", "'node': 1, 'path': 'rotation'", "LINEAR", two, quarter),
            clip_json(test, "swell", "'node': 3, 'path': 'weights'", "LINEAR", two, swell)));
    return test;
}

static const char *scene_with(fixture *test, const char *keys) {
    return fixture_format(test, "lights: []\nimage: {fps: 1}\nobjects: [{mesh: model.gltf, %s}]", keys);
}

static const tsr_scene *loaded_with(fixture *test, const char *keys) {
    return fixture_keep_scene(test, scene_with(test, keys));
}

static const world *posed_with(fixture *test, const char *keys, double time) {
    return fixture_pose(test, scene_with(test, keys), time);
}

// The tube's first vertex follows the root alone.
static vec3 root_at(fixture *test, const char *keys, double time) {
    return vec3_subtract(posed_vertex(posed_with(test, keys, time), 0), VEC3(1, 0, 0));
}

static affine node_at_time(fixture *test, const char *keys, double time, int wanted) {
    const tsr_scene *scene = loaded_with(test, keys);
    const actor *player = &scene->animation->actors[0];
    affine nodes[4];
    assert_ok(actor_animate(scene, player, time, nodes, &test->error), test->error);
    const char *name = (const char *[]){"root", "middle", "tip"}[wanted];
    uint32_t index = 0;
    while (strcmp(player->bones->nodes[index].name, name) != 0) {
        index++;
    }
    return nodes[index];
}

static void channels_follow_the_three_interpolations(void **state) {
    fixture *test = with_tube(state);
    assert_vec3_near(root_at(test, "", 0.25), VEC3(0.5F, 0.25F, 0), 1e-6);
    assert_vec3_near(root_at(test, "clip: hop", 0.99), VEC3(1, 0.5F, 0), 1e-6);
    // Halfway: the mean, plus the span times the difference of the slopes over 8.
    assert_vec3_near(root_at(test, "clip: curve", 1), VEC3(0.5F, -0.5F, 1), 1e-6);
    assert_vec3_near(node_at_time(test, "clip: bend", 2.0 / 3, TIP).origin, VEC3(-0.5F, 1 + sqrtf(0.75F), 0),
                     1e-6);
}

static void a_clip_is_chosen_sped_offset_and_looped(void **state) {
    fixture *test = with_tube(state);
    assert_near(root_at(test, "clip: none", 0.25).x, 0, 1e-6);
    assert_null(loaded_with(test, "clip: none")->animation);
    assert_near(root_at(test, "clip: 1", 0.75).x, 1, 1e-6);
    assert_near(root_at(test, "clip: walk", 7.25).x, 0.5, 1e-6);
    assert_near(root_at(test, "clip: {loop: false}", 7.25).x, 2, 1e-6);
    assert_near(root_at(test, "clip: {speed: 2, offset: 0.25}", 0.25).x, 1.5, 1e-6);
    assert_near(root_at(test, "clip: {speed: -1}", 0.25).x, 1.5, 1e-6);
}

static void clips_blend_by_weight_and_leave_each_other_alone(void **state) {
    fixture *test = with_tube(state);
    assert_near(root_at(test, "clips: [{name: walk, weight: 3}, hop]", 0.75).x, 1.375, 1e-6);
    assert_near(root_at(test, "clip: {weight: 0.25}", 0.5).x, 0.25, 1e-6);
    assert_vec3_near(
        node_at_time(test,
                     "clips: [walk, {name: bend, offset: 2, loop: false, weight: {keys: [[0, 0], [1, 1]]}}]",
                     0.5, TIP)
            .origin,
        VEC3(1 - sqrtf(0.5F), 1.5F + sqrtf(0.5F), 0), 1e-6);
}

static void root_motion_is_kept_removed_or_accumulated(void **state) {
    fixture *test = with_tube(state);
    assert_vec3_near(root_at(test, "root_motion: authored", 3.25), VEC3(0.5F, 0.25F, 0), 1e-6);
    assert_vec3_near(root_at(test, "root_motion: in_place", 3.25), VEC3(0, 0.25F, 0), 1e-6);
    assert_vec3_near(root_at(test, "root_motion: accumulate", 3.25), VEC3(6.5F, 0.25F, 0), 1e-5);
    assert_near(root_at(test, "root_motion: accumulate, clip: {speed: -1}", 3.25).x, -6.5, 1e-5);
    assert_near(root_at(test, "root_motion: in_place, root_joint: middle", 0.25).x, 0.5, 1e-6);
    // At 2 a second for 2 s, and at half that on average for 1 s more.
    assert_vec3_near(root_at(test, "root_motion: accumulate, clip: {weight: {keys: [[2, 1], [3, 0]]}}", 9.5),
                     VEC3(5, 0, 0), 1e-3);
}

static void morph_weights_come_from_clips_or_the_scene(void **state) {
    fixture *test = with_tube(state);
    assert_vec3_near(posed_vertex(posed_with(test, "clip: swell", 0.5), 0), VEC3(1.25F, 0, 0), 1e-6);
    assert_vec3_near(posed_vertex(posed_with(test, "clip: swell, morphs: {wide: 2}", 0.5), 0), VEC3(3, 0, 0),
                     1e-6);
    const world *posed = posed_with(
        test, "clip: none, morphs: {0: {keys: [[0, 0], [2, 1]]}}, joints: {root: {rotate: [0, 0, 90]}}", 1);
    assert_vec3_near(posed_vertex(posed, 0), VEC3(0, 1.5F, 0), 1e-6);
    assert_vec3_near(posed->instances[0].mesh->bounds.low, VEC3(-2, -1.5F, -1.5F), 1e-5);
}

// By the divergence theorem, with a field that has no flux through the tube's level ends.
static float volume_of(const world *posed) {
    const mesh *shape = posed->instances[0].mesh;
    float volume = 0;
    for (const uint32_t *at = shape->indices; at < shape->indices + 3 * (size_t)shape->primitive_count;
         at += 3) {
        const vec3 a = shape->positions[at[0]];
        const vec3 b = shape->positions[at[1]];
        const vec3 c = shape->positions[at[2]];
        volume += (a.x + b.x + c.x) * vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a)).x / 6;
    }
    return volume;
}

// Blended linearly, a ring's area is 1 - 2w(1 - w)(1 - cos twist) of what it was: over the tube, a half.
static void dual_quaternions_keep_the_volume_that_linear_blending_loses(void **state) {
    fixture *test = with_tube(state);
    const float whole = volume_of(posed_with(test, "clip: none", 0));
    assert_near(whole, SIDES * sin_degrees(360.0 / SIDES), 1e-3);
    const char *twist = "clip: none, joints: {middle: {rotate: [0, 120, 0]}, root: {rotate: [0, 170, 0], "
                        "scale: 2, translate: [3, 0, 0]}}";
    assert_near(volume_of(posed_with(test, twist, 0)) / whole, 8 * 0.5, 0.04);
    const world *kept = posed_with(test, fixture_format(test, "%s, skinning: dual_quaternion", twist), 0);
    assert_near(volume_of(kept) / whole, 8, 0.04);
    const vec3 outward = {(float)cos_degrees(230), 0, -(float)sin_degrees(230)};
    const vec3 halfway = vec3_add_scaled(VEC3(3, 2, 0), outward, 2);
    assert_vec3_near(posed_vertex(kept, RINGS / 2 * SIDES), halfway, 1e-5);
    assert_vec3_near(vertex_at(kept->instances[0].mesh, posed_vertex(kept, RINGS / 2 * SIDES)).normal,
                     outward, 1e-5);
}

#define HINGES                                                                                               \
    "clip: none, joints: {root: {min: [0, 0, -180], max: [0, 0, 180]}, middle: {min: [0, 0, 0], max: [0, "   \
    "0, 120]}}, "

static void a_chain_reaches_its_target_within_its_limits(void **state) {
    fixture *test = with_tube(state);
    // Of the two elbows that reach (1, 1), only this one bends the way that is allowed.
    const char *square = HINGES "ik: [{joint: tip, target: {keys: [[0, [1, -1, 0]], [2, [1, 3, 0]]]}}]";
    assert_vec3_near(node_at_time(test, square, 1, TIP).origin, VEC3(1, 1, 0), 1e-4);
    assert_vec3_near(node_at_time(test, square, 1, MIDDLE).origin, VEC3(1, 0, 0), 1e-3);
    // Folded by 120 degrees, it is 1 long.
    assert_vec3_near(node_at_time(test, HINGES "ik: [{joint: tip, target: [0, 0.3, 0]}]", 0, TIP).origin,
                     VEC3(0, 1, 0), 1e-3);
    assert_vec3_near(node_at_time(test, HINGES "ik: [{joint: tip, target: [-3, 0, 4]}]", 0, TIP).origin,
                     VEC3(-2, 0, 0), 1e-3);
    assert_vec3_near(
        node_at_time(test, HINGES "ik: [{joint: tip, from: middle, target: [-5, 1, 0], weight: 0.5}]", 0, TIP)
            .origin,
        VEC3(-sqrtf(0.5F), 1 + sqrtf(0.5F), 0), 1e-3);
}

static void a_free_chain_reaches_targets_all_around_in_world_space(void **state) {
    fixture *test = with_tube(state);
    static const vec3 targets[] = {{0, 1, 0},   {0, -1.5F, 0},       {1.9F, 0, 0},
                                   {-1, -1, 1}, {0.1F, 0.2F, -0.3F}, {0, 0, 1.99F}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const vec3 target = vec3_add_scaled(VEC3(7, 0, 0), targets[i], 3);
        const char *keys = fixture_format(
            test,
            "clip: none, scale: [-3, 3, 3], translate: [7, 0, 0], ik: [{joint: tip, target: [%f, %f, %f]}]",
            (double)target.x, (double)target.y, (double)target.z);
        assert_vec3_near(node_at_time(test, keys, 0, TIP).origin, target, 1e-3);
    }
}

static void a_joint_looks_at_its_target_without_rolling(void **state) {
    fixture *test = with_tube(state);
    const affine looking =
        node_at_time(test, "clip: none, look_at: [{joint: tip, target: [2, 3, 2]}]", 0, TIP);
    assert_vec3_near(looking.z, VEC3(2.0F / 3, 1.0F / 3, 2.0F / 3), 1e-6);
    assert_near(looking.x.y, 0, 1e-6);
    assert_vec3_near(
        node_at_time(test, "clip: none, look_at: [{joint: tip, target: [-2, 2, 0], max_angle: 30}]", 0, TIP)
            .z,
        VEC3(-0.5F, 0, sqrtf(0.75F)), 1e-6);
}

static void unknown_names_list_those_that_exist(void **state) {
    fixture *test = with_tube(state);
    static const char *const cases[][2] = {
        {"clip: wlak", ":3:36: the model has no clip 'wlak'; it has 'walk', 'hop', 'curve', 'bend', 'swell'"},
        {"clip: 5", "no clip '5'"},
        {"joints: {midle: {}}",
         "no joint 'midle'; it has 'root', 'tube', 'middle', 'tip'; did you mean 'middle'?"},
        {"morphs: {tall: 1}", "no morph target 'tall'; it has 'wide'"},
        {"look_at: [{joint: head, target: [0, 0, 0]}]", "no joint 'head'"},
        {"ik: [{joint: middle, from: tip, target: [0, 0, 0]}]",
         "'tip' is not among the 64 joints above 'middle'"},
        {"ik: [{joint: root, target: [0, 0, 0]}]", "'root' has no joint above it"},
        {"ik: [{joint: tip}]", "a 'target'"},
        {"joints: {tip: {min: [1, 0, 0], max: [0, 0, 0]}}", "'min' is above its 'max'"},
        {"clip: walk, clips: [hop]", "not both"},
        {"simplify: 0.5", "cannot follow a skin"},
        {"material: {pattern: bricks}, clip: {weight: -1}", "'weight' must be a number from 0"},
        {"joints: {root: {scale: 1e15}, middle: {scale: 1e15}}, morphs: {wide: 1000}", "past the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(fixture_scene_error(test, scene_with(test, cases[i][0]), NULL), cases[i][1]);
    }
}

// Accessors: 0 positions, 1 and 2 joints, 3 and 4 weights, 5 all (1, 0, 0), 6 all (0, 0, 1), 7 tangents along
// Y, 8 two times, 9 the same backwards, 10 two places, 11 a lift for the first corner.
static void write_triangle(fixture *test, const char *primitive, const char *rest) {
    gltf_writer file = {.test = test};
    PUT_FLOATS(&file, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    gltf_put_shorts(&file, 4, (const uint16_t[12]){0, 1, 2, 3}, 12);
    gltf_put_shorts(&file, 4, (const uint16_t[12]){4, 5, 99, 0}, 12);
    PUT_FLOATS(&file, 4, 0.1F, 0.1F, 0.1F, 0.1F, 1, 0, 0, 0, 0, 0, 0, 0);
    PUT_FLOATS(&file, 4, 0.2F, 0.4F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    PUT_FLOATS(&file, 3, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    PUT_FLOATS(&file, 3, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    PUT_FLOATS(&file, 4, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1);
    PUT_FLOATS(&file, 1, 0, 2);
    PUT_FLOATS(&file, 1, 2, 0);
    PUT_FLOATS(&file, 3, 0, 0, 0, 0, 0, 4);
    PUT_FLOATS(&file, 3, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    gltf_finish(&file, fixture_format(test, "'meshes': [{'primitives': [{%s}]}], %s", primitive, rest));
}

#define SIX_WEIGHTS                                                                                          \
    "'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'JOINTS_1': 2, 'WEIGHTS_0': 3, 'WEIGHTS_1': 4}"
#define PLAIN "'attributes': {'POSITION': 0}"
#define MOVING(sampler, path)                                                                                \
    "'nodes': [{'mesh': 0}], 'animations': [{'samplers': [{" sampler                                         \
    "}], 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '" path "'}}]}]"

static void a_vertex_may_have_more_than_four_weights(void **state) {
    fixture *test = *state;
    write_triangle(test, SIX_WEIGHTS,
                   "'nodes': [{'mesh': 0, 'skin': 0}, {'translation': [0, 0, 1]}, {}, {}, {}, "
                   "{'translation': [10, 0, 0]}, "
                   "{'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1]}], 'skins': [{'joints': [1, "
                   "2, 3, 4, 5, 6]}]");
    assert_vec3_near(posed_vertex(posed_with(test, "", 0), 0), VEC3(2, 4, 0.1F), 1e-6);
    assert_vec3_near(posed_vertex(posed_with(test, "", 0), 2), VEC3(0, 1, 1), 1e-6);
}

static void targets_move_normals_and_tangents(void **state) {
    fixture *test = *state;
    write_triangle(test,
                   "'attributes': {'POSITION': 0, 'NORMAL': 6, 'TANGENT': 7}, 'targets': [{'NORMAL': 5, "
                   "'TANGENT': 6}, {'POSITION': 11}]",
                   "'nodes': [{'mesh': 0, 'weights': [0.75, 1]}]");
    const mesh_vertex corner = vertex_at(posed_with(test, "", 0)->instances[0].mesh, VEC3(0, 0, 1));
    assert_vec3_near(corner.normal, VEC3(0.6F, 0, 0.8F), 1e-6);
    assert_rgb(corner.tangent, 0, 0.8F, 0.6F);
    assert_near(corner.tangent.w, -1, 0);
    // Normals that are not the file's follow the faces.
    assert_vec3_near(
        vertex_at(posed_with(test, "normals: smooth", 0)->instances[0].mesh, VEC3(0, 0, 1)).normal,
        vec3_normalize(VEC3(1, 1, 1)), 1e-6);
}

static void a_models_parts_lights_and_cameras_ride_on_their_nodes(void **state) {
    fixture *test = *state;
    write_triangle(test, PLAIN,
                   "'nodes': [{'children': [1]}, {'mesh': 0, 'camera': 0, 'translation': [1, 0, 0], "
                   "'extensions': {'KHR_lights_punctual': {'light': 0}}}], "
                   "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1}}], 'extensions': "
                   "{'KHR_lights_punctual': {'lights': [{'type': 'spot'}]}}, "
                   "'animations': [{'samplers': [{'input': 8, 'output': 10}], 'channels': [{'sampler': 0, "
                   "'target': {'node': 0, 'path': 'translation'}}]}]");
    const world *posed = fixture_pose(test,
                                      "camera: {from_model: 0}\nobjects: [{mesh: model.gltf, rotate: "
                                      "{keys: [[0, [0, 0, 0]], [1, [0, 90, 0]]]}}]",
                                      1);
    assert_vec3_near(posed->instances[0].world_from_object.origin, VEC3(2, 0, -1), 1e-6);
    assert_vec3_near(posed->lights[0].position, VEC3(2, 0, -1), 1e-6);
    assert_vec3_near(posed->camera.position, VEC3(2, 0, -1), 1e-6);
    assert_vec3_near(posed->camera.forward, VEC3(-1, 0, 0), 1e-6);
}

static void broken_rigs_are_refused(void **state) {
    fixture *test = *state;
    static const char *const cases[][3] = {
        {PLAIN, MOVING("'input': 9, 'output': 10", "scale"),
         "samplers[0]: its keys are out of order: key 1, at 0 s, follows one at 2 s"},
        {PLAIN, MOVING("'input': 8, 'output': 10, 'interpolation': 'CUBICSPLINE'", "scale"),
         "2 times that need 3 values each, but 2 values"},
        {PLAIN, MOVING("'input': 8, 'output': 10", "rotation"), "'output' cannot be a VEC3"},
        {PLAIN ", 'targets': [{'POSITION': 10}]", "'nodes': [{'mesh': 0}]",
         "has 2 elements, but the primitive has 3 vertices"},
        {SIX_WEIGHTS, "'nodes': [{'mesh': 0, 'skin': 0}, {}], 'skins': [{'joints': [1]}]",
         "its skin has 1 joints, but meshes[0].primitives[0] uses joint 5"},
        {SIX_WEIGHTS, "'nodes': [{'mesh': 0, 'skin': 0}], 'skins': [{'joints': [7]}]", "nodes[7]"},
        {"'attributes': {'POSITION': 0, 'JOINTS_0': 1}", "'nodes': [{'mesh': 0}]", "WEIGHTS_0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_triangle(test, cases[i][0], cases[i][1]);
        assert_contains(fixture_model_error(test, fixture_path(test, "model.gltf")), cases[i][2]);
    }
    write_triangle(test, PLAIN, MOVING("'input': 8, 'output': 10", "pointer"));
    fixture_model(test, fixture_path(test, "model.gltf"));
    assert_contains(test->warnings, "channels with the path 'pointer' are left out");
}

static void the_summary_lists_clips_joints_and_morph_targets(void **state) {
    fixture *test = with_tube(state);
    const tsr_scene *scene = loaded_with(test, "");
    const tsr_object_summary object = tsr_scene_object(scene, 0);
    assert_true(object.clips == 5 && object.nodes == 4 && object.morph_targets == 1);
    assert_string_equal(tsr_scene_clip(scene, 0, 3).name, "bend");
    assert_near(tsr_scene_clip(scene, 0, 3).seconds, 2, 0);
    assert_string_equal(tsr_scene_node(scene, 0, 2).parent, "root");
    assert_true(tsr_scene_node(scene, 0, 2).is_joint && !tsr_scene_node(scene, 0, 1).is_joint);
    assert_string_equal(tsr_scene_morph_target_name(scene, 0, 0), "wide");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(channels_follow_the_three_interpolations),
        FIXTURE_TEST(a_clip_is_chosen_sped_offset_and_looped),
        FIXTURE_TEST(clips_blend_by_weight_and_leave_each_other_alone),
        FIXTURE_TEST(root_motion_is_kept_removed_or_accumulated),
        FIXTURE_TEST(morph_weights_come_from_clips_or_the_scene),
        FIXTURE_TEST(dual_quaternions_keep_the_volume_that_linear_blending_loses),
        FIXTURE_TEST(a_chain_reaches_its_target_within_its_limits),
        FIXTURE_TEST(a_free_chain_reaches_targets_all_around_in_world_space),
        FIXTURE_TEST(a_joint_looks_at_its_target_without_rolling),
        FIXTURE_TEST(unknown_names_list_those_that_exist),
        FIXTURE_TEST(a_vertex_may_have_more_than_four_weights),
        FIXTURE_TEST(targets_move_normals_and_tangents),
        FIXTURE_TEST(a_models_parts_lights_and_cameras_ride_on_their_nodes),
        FIXTURE_TEST(broken_rigs_are_refused),
        FIXTURE_TEST(the_summary_lists_clips_joints_and_morph_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
