// KHR_animation_pointer and KHR_node_visibility.
#include "support/posing.h"

#define HIDDEN "'KHR_node_visibility': {'visible': false}"
#define LAMP "'KHR_lights_punctual': {'light': 0}"
#define VISIBLE(node) "/nodes/" #node "/extensions/KHR_node_visibility/visible"

static const char NODES[] = "{'mesh': 0, 'camera': 0, 'extensions': {" LAMP "}}";

typedef struct channel {
    int sampler;
    const char *pointer;
} channel;

#define CHANNELS(...) ((const channel[]){__VA_ARGS__, {0, NULL}})

static const char *describe_channels(fixture *test, const channel *list) {
    const char *text = "";
    for (; list->pointer; list++) {
        text = fixture_format(test,
                              "%s%s{'sampler': %d, 'target': {'path': 'pointer', 'extensions': "
                              "{'KHR_animation_pointer': {'pointer': '%s'}}}}",
                              text, *text ? ", " : "", list->sampler, list->pointer);
    }
    return text;
}

// Sampler n goes from zeros at 0 s to (0.8, 0.6, 0.4, 0.2), cut to n numbers, at 2 s. Sampler 0 steps from 0
// to 1 at 1 s. The morph targets move the triangle along X and along Y.
static fixture *with_channels(void **state, const char *nodes, const channel *channels) {
    fixture *test = *state;
    gltf_writer file = {.test = test};
    PUT_FLOATS(&file, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    PUT_FLOATS(&file, 1, 0, 0.8F);
    PUT_FLOATS(&file, 2, 0, 0, 0.8F, 0.6F);
    PUT_FLOATS(&file, 3, 0, 0, 0, 0.8F, 0.6F, 0.4F);
    PUT_FLOATS(&file, 4, 0, 0, 0, 0, 0.8F, 0.6F, 0.4F, 0.2F);
    PUT_FLOATS(&file, 1, 0, 2);
    PUT_FLOATS(&file, 1, 0, 1, 2);
    PUT_FLOATS(&file, 1, 0, 1, 1);
    PUT_FLOATS(&file, 2, 0, 0, 1, 0, 0, 1);
    PUT_FLOATS(&file, 3, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    PUT_FLOATS(&file, 3, 0, 1, 0, 0, 1, 0, 0, 1, 0);
    fixture_write_png(test, "map.png", TEXELS(0x80808080));
    gltf_finish(&file,
                fixture_format(
                    test,
                    "'extensionsRequired': ['KHR_animation_pointer', 'KHR_node_visibility'], 'nodes': [%s],"
                    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 8}, 'material': "
                    "0, 'targets': [{'POSITION': 9}, {'POSITION': 10}]}]}],"
                    "'images': [{'uri': 'map.png'}], 'textures': [{'source': 0}],"
                    "'materials': [{'alphaMode': 'BLEND', 'emissiveFactor': [1, 0.5, 0], "
                    "'pbrMetallicRoughness': {'baseColorTexture':"
                    "{'index': 0, 'extensions': {'KHR_texture_transform': {'scale': [2, 3]}}}}}, {}],"
                    "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}],"
                    "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': "
                    "{'innerConeAngle': 0.5}}]}},"
                    "'animations': [{'channels': [%s], 'samplers': [{'input': 6, 'output': 7, "
                    "'interpolation': 'STEP'},"
                    "{'input': 5, 'output': 1}, {'input': 5, 'output': 2}, {'input': 5, 'output': 3}, "
                    "{'input': 5, 'output': 4}]}]",
                    nodes, describe_channels(test, channels)));
    return test;
}

static const world *pose(fixture *test, const char *keys, double time) {
    return fixture_pose(
        test, fixture_format(test, "camera: {from_model: '0'}\nobjects: [{mesh: model.gltf, %s}]", keys),
        time);
}

static void a_pointer_moves_a_node_and_a_single_weight(void **state) {
    fixture *test =
        with_channels(state, NODES, CHANNELS({3, "/nodes/0/translation"}, {1, "/nodes/0/weights/1"}));
    assert_vec3_near(posed_vertex(pose(test, "", 1), 0), VEC3(0.4F, 0.3F + 0.4F, 0.2F), 1e-6);
    assert_string_equal(test->warnings, "");
}

static void a_pointer_sets_a_materials_factors(void **state) {
    fixture *test = with_channels(
        state, NODES,
        CHANNELS({4, "/materials/0/pbrMetallicRoughness/baseColorFactor"},
                 {1, "/materials/0/pbrMetallicRoughness/roughnessFactor"},
                 {1, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength"},
                 {1, "/materials/0/extensions/KHR_materials_anisotropy/anisotropyRotation"},
                 {1, "/materials/1/alphaCutoff"}));
    const material *now = pose(test, "", 1)->instances[0].material;
    assert_rgb(now->color, 0.4F, 0.3F, 0.2F);
    assert_rgb(now->emissive, 0.4F, 0.2F, 0);
    assert_near(now->opacity, 0.1, 1e-6);
    assert_near(now->roughness, 0.4, 1e-6);
    assert_near(now->anisotropy_rotation, 0.4 * 180 / PI, 1e-4);
    assert_string_equal(test->warnings, "");

    assert_near(pose(test, "clip: {speed: 0, offset: 0.5}", 1)->instances[0].material->roughness, 0.2, 1e-6);
    assert_near(pose(test, "clip: {weight: 0.5}", 1)->instances[0].material->roughness, (0.4 + 1) / 2, 1e-6);
    assert_near(pose(test, "clip: none", 1)->instances[0].material->roughness, 1, 0);
    assert_near(pose(test, "material: {roughness: 0.9}", 1)->instances[0].material->roughness, 0.9, 1e-6);
}

#define BASE_TRANSFORM "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/"

static void a_pointer_moves_every_map_of_a_texture_and_keeps_the_rest_of_its_transform(void **state) {
    fixture *test =
        with_channels(state, NODES, CHANNELS({2, BASE_TRANSFORM "offset"}, {1, BASE_TRANSFORM "rotation"}));
    const material *now = pose(test, "", 1)->instances[0].material;
    for (int i = 0; i < 2; i++) {
        const uv_transform transform = now->maps[i ? MAP_OPACITY : MAP_COLOR].transform;
        assert_uv(transform.offset, 0.4F, 0.3F);
        assert_uv(transform.u_axis, 2 * cosf(0.4F), -2 * sinf(0.4F));
        assert_uv(transform.v_axis, 3 * sinf(0.4F), 3 * cosf(0.4F));
    }
}

static void a_pointer_sets_a_light_and_a_camera(void **state) {
    fixture *test =
        with_channels(state, NODES,
                      CHANNELS({3, "/extensions/KHR_lights_punctual/lights/0/color"},
                               {1, "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle"},
                               {1, "/cameras/0/perspective/yfov"}));
    const world *now = pose(test, "", 1);
    assert_rgb(now->lights[0].color, 0.4F, 0.3F, 0.2F);
    assert_near(now->lights[0].outer_angle, 0.4 * 180 / PI, 1e-4);
    assert_near(now->lights[0].inner_angle, now->lights[0].outer_angle, 0);
    assert_near(now->camera.fov, 0.4 * 180 / PI, 1e-4);
}

static void a_hidden_node_hides_the_meshes_and_lights_below_it_but_not_the_cameras(void **state) {
    static const char TREE[] = "{'children': [1], 'extensions': {" HIDDEN
                               "}}, {'mesh': 0, 'camera': 0, 'extensions': {" LAMP "}}, {'mesh': 0}";
    const model *still = fixture_model(with_channels(state, TREE, CHANNELS({0, VISIBLE(1)})),
                                       fixture_path(*state, "model.gltf"));
    assert_true(still->part_count == 1 && still->light_count == 0 && still->camera_count == 1);

    fixture *test = with_channels(state, TREE, CHANNELS({0, VISIBLE(0)}));
    const world *before = pose(test, "", 0.9);
    const world *after = pose(test, "", 1.1);
    assert_true(before->instance_count == 1 && before->lights[0].intensity == 0);
    assert_true(after->instance_count == 2 && after->lights[0].intensity == 1);
    assert_int_equal(pose(test, "clip: none", 1.1)->instance_count, 1);
}

static void a_frame_in_which_all_is_hidden_is_empty(void **state) {
    fixture *test = with_channels(state, NODES, CHANNELS({0, VISIBLE(0)}));
    const tsr_frame *frame =
        fixture_render(test, "image: {width: 8, height: 8}\nobjects: [{mesh: model.gltf}]", "");
    assert_near(frame_value(frame, TSR_LAYER_ID, 3, 4, 0), 0, 0);
}

static void a_pointer_that_is_not_drawn_is_a_warning_and_one_that_leads_nowhere_an_error(void **state) {
    fixture *test = with_channels(
        state, NODES, CHANNELS({1, "/cameras/0/perspective/znear"}, {1, "/materials/0/extras/glow"}));
    pose(test, "", 0);
    assert_contains(test->warnings, "/cameras/0/perspective/znear is left out");
    assert_contains(test->warnings, "/materials/0/extras/glow is left out");
    const char *path = fixture_path(test, "model.gltf");
    with_channels(state, NODES, CHANNELS({1, "/materials/2/alphaCutoff"}));
    assert_contains(fixture_model_error(test, path), "leads to materials[2], but the file has 2");
    with_channels(state, NODES, CHANNELS({3, "/materials/0/alphaCutoff"}));
    assert_contains(fixture_model_error(test, path), "'output' cannot be a VEC3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_pointer_moves_a_node_and_a_single_weight),
        FIXTURE_TEST(a_pointer_sets_a_materials_factors),
        FIXTURE_TEST(a_pointer_moves_every_map_of_a_texture_and_keeps_the_rest_of_its_transform),
        FIXTURE_TEST(a_pointer_sets_a_light_and_a_camera),
        FIXTURE_TEST(a_hidden_node_hides_the_meshes_and_lights_below_it_but_not_the_cameras),
        FIXTURE_TEST(a_frame_in_which_all_is_hidden_is_empty),
        FIXTURE_TEST(a_pointer_that_is_not_drawn_is_a_warning_and_one_that_leads_nowhere_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
