#include "support/rendering.h"
#include "support/scenes.h"

#include "image/image.h"

#include <string.h>

#define CENTERED "image: {width: 40, height: 40, layer_sampling: center, fps: 10}\nao: {method: none}\n"
#define FROM_ABOVE                                                                                           \
    "camera: {projection: orthographic, height: 4, position: [0, 9, 0], target: [0, 0, 0], up: [0, 0, "      \
    "-1]}\n"

static void at_the_center_layers_agree_and_pass_through_the_ground(void **state) {
    const char *const scene = CENTERED "ground: true\nobjects: [{shape: box}]";
    const tsr_frame *frame = fixture_render(*state, scene, "");
    int covered = 0;
    for (int i = 0; i < 40 * 40; i++) {
        const bool shows = frame_value(frame, TSR_LAYER_ID, i % 40, i / 40, 0) > 0;
        const vec3 position = frame_vec3(frame, TSR_LAYER_POSITION, i % 40, i / 40);
        covered += shows;
        assert_int_equal(frame_value(frame, TSR_LAYER_DEPTH, i % 40, i / 40, 0) > 0, shows);
        assert_near(vec3_largest(vec3_abs(position)), shows ? 0.5 : 0, 1e-4);
        assert_near(vec3_dot(frame_vec3(frame, TSR_LAYER_NORMAL, i % 40, i / 40), position), shows ? 0.5 : 0,
                    1e-4);
        assert_near(frame_value(frame, TSR_LAYER_ALBEDO, i % 40, i / 40, 0),
                    shows ? material_default().color.x : 0, 0);
    }
    assert_in_range(covered, 500, 1100);

    const tsr_frame *first = fixture_render(*state, scene, "image.layer_sampling=first");
    assert_true(frame_value(first, TSR_LAYER_ID, 1, 38, 0) == 2);
    assert_int_equal(tsr_image_hash(tsr_frame_layer(first, TSR_LAYER_COLOR)),
                     tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)));
}

static void uvs_and_camera_normals_are_as_on_paper(void **state) {
    const char *const scene = CENTERED FROM_ABOVE "objects: [{shape: plane, size: 4}]";
    const tsr_frame *frame = fixture_render(*state, scene, "");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_UV, 9, 29), ((vec3){9.5F / 40, 29.5F / 40, 1}), 1e-6);
    frame = fixture_render(*state, scene, "objects.0.rotate=[30, 0, 0]");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_CAMERA_NORMAL, 20, 20), ((vec3){0, -0.5F, 0.866025F}), 1e-5);
    frame = fixture_render(*state, scene, "objects.0.rotate=[30, 0, 0]; camera.axes=opencv");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_CAMERA_NORMAL, 20, 20), ((vec3){0, 0.5F, -0.866025F}), 1e-5);
}

// A unit is ten pixels, and a frame a tenth of a second.
static void motion_is_the_way_to_the_next_frame_in_pixels(void **state) {
    const char *const scene = CENTERED FROM_ABOVE "objects: [{shape: box, translate: {keys: [[0, [0, 0, 0]], "
                                                  "[1, [3, 0, -2]]]}}, {shape: plane, size: 3}]";
    const tsr_frame *frame = fixture_render(*state, scene, "");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_MOTION, 20, 20), ((vec3){3, -2, 1}), 1e-4);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_MOTION, 8, 8), ((vec3){0, 0, 1}), 0);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_MOTION, 1, 1), vec3_splat(0), 0);
    frame = fixture_render(*state, scene,
                           "camera.position={keys: [[0, [0, 9, 0]], [1, [1, 9, 0]]]}; camera.target={keys: "
                           "[[0, [0, 0, 0]], [1, [1, 0, 0]]]}");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_MOTION, 8, 8), ((vec3){-1, 0, 1}), 1e-4);
}

// Its corners fall by about g t^2 / 2, so in the first tenth of a second by half a pixel.
static void motion_follows_a_mesh_that_deforms(void **state) {
    const tsr_frame *frame = fixture_render(
        *state,
        CENTERED "camera: {projection: orthographic, height: 4, position: [0, 0, 9], target: [0, 0, 0]}\n"
                 "objects: [{rotate: [45, 0, 0], cloth: {size: [2, 2], segments: 4, pins: []}}]",
        "");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_MOTION, 20, 20), ((vec3){0, 0.5F, 1}), 0.1);
}

static void assert_label(const tsr_frame *frame, tsr_layer layer, size_t index, const char *name,
                         tsr_rectangle area) {
    const tsr_label *label = tsr_frame_label(frame, layer, index);
    assert_non_null(label);
    assert_int_equal(label->id, index + 1);
    assert_string_equal(label->name, name);
    assert_memory_equal(&label->box, &area, sizeof area);
    assert_true(frame_value(frame, layer, area.x, area.y, 0) == (float)label->id);
}

static void parts_instances_and_materials_have_names_and_boxes(void **state) {
    fixture *test = *state;
    fixture_write(test, "flag.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    fixture_write(test, "flag.obj",
                  "mtllib flag.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 2 0 1\nv 2 0 0\nusemtl red\nf 1 2 "
                  "3 4\nusemtl blue\nf 4 3 5 6\n");
    tsr_scene *scene =
        fixture_scene(test, CENTERED FROM_ABOVE "objects: [{name: flag, mesh: flag.obj, translate: [-1, 0, "
                                                "-2], repeat: {count: 2, step: [0, 0, 2]}}]");
    tsr_render_options options = tsr_default_render_options();
    options.layers = 1U << TSR_LAYER_ID | 1U << TSR_LAYER_PART_ID | 1U << TSR_LAYER_INSTANCE_ID |
                     1U << TSR_LAYER_MATERIAL_ID;
    options.layer_type = TSR_FLOAT;
    options.labels = true;
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    tsr_scene_free(scene);
    assert_ok(frame, test->error);
    assert_label(frame, TSR_LAYER_ID, 0, "flag", (tsr_rectangle){10, 0, 20, 30});
    assert_label(frame, TSR_LAYER_INSTANCE_ID, 1, "flag", (tsr_rectangle){10, 20, 20, 10});
    assert_label(frame, TSR_LAYER_PART_ID, 2, "red", (tsr_rectangle){10, 20, 10, 10});
    assert_label(frame, TSR_LAYER_MATERIAL_ID, 1, "blue", (tsr_rectangle){20, 0, 10, 30});
    assert_int_equal(tsr_frame_label(frame, TSR_LAYER_MATERIAL_ID, 1)->pixels, 200);
    assert_null(tsr_frame_label(frame, TSR_LAYER_INSTANCE_ID, 2));
    tsr_frame_free(frame);
}

static void sixteen_bits_hold_stated_units_or_refuse(void **state) {
    fixture *test = *state;
    float values[] = {0, 1.2344F, 65.535F, 1e-5F};
    tsr_image depth = {4, 1, 1, TSR_FLOAT, .pixels = values};
    tsr_image *codes = tsr_layer_encode(&depth, TSR_LAYER_DEPTH, TSR_UINT16, 0.001, &test->error);
    assert_ok(codes, test->error);
    assert_memory_equal(codes->pixels, ((uint16_t[]){0, 1234, 65535, 1}), 8);
    tsr_image_free(codes);
    values[2] = 65536;
    assert_null(tsr_layer_encode(&depth, TSR_LAYER_DEPTH, TSR_UINT16, 0.001, &test->error));
    assert_contains(test->error.message, "does not fit in 16 bits with a depth unit of 0.001");
    assert_null(tsr_layer_encode(&depth, TSR_LAYER_PART_ID, TSR_UINT16, 0, &test->error));
    assert_contains(test->error.message, "reaches 65536");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(at_the_center_layers_agree_and_pass_through_the_ground),
        FIXTURE_TEST(uvs_and_camera_normals_are_as_on_paper),
        FIXTURE_TEST(motion_is_the_way_to_the_next_frame_in_pixels),
        FIXTURE_TEST(motion_follows_a_mesh_that_deforms),
        FIXTURE_TEST(parts_instances_and_materials_have_names_and_boxes),
        FIXTURE_TEST(sixteen_bits_hold_stated_units_or_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
