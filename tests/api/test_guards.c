#include "support/rendering.h"
#include "support/scenes.h"

#include "image/codec.h"
#include "tessera.h"

#include <string.h>
#include <unistd.h>

#define BOX "image: {width: 8, height: 8}\nao: {method: none}\nobjects: [{shape: box}]\n"

static void assert_code(const fixture *test, const void *result, tsr_error_code expected) {
    assert_null(result);
    assert_int_equal(tsr_error_code_of(&test->error), expected);
}

static tsr_scene *load_text(fixture *test, tsr_context *context, const char *text) {
    tsr_load_options options = tsr_default_load_options();
    options.text = text;
    return tsr_scene_load_with(context, fixture_path(test, "text"), &options, &test->error);
}

static void each_kind_of_failure_has_its_code(void **state) {
    fixture *test = *state;
    assert_code(test, load_text(test, test->context, "objects: [{shape: out of memory}]"), TSR_ERROR_INVALID);
    assert_code(test, load_text(test, test->context, "objects: [{mesh: absent.obj}]"), TSR_ERROR_READ);
    assert_code(test, load_text(test, test->context, "objects: [{mesh: absent.fbx}]"), TSR_ERROR_READ);
    assert_code(test, tsr_scene_load(test->context, fixture_path(test, "absent.yaml"), NULL, 0, &test->error),
                TSR_ERROR_READ);
    assert_code(test,
                load_text(test, test->context, "objects: [{shape: box, repeat: {count: 9000000, turn: 1}}]"),
                TSR_ERROR_LIMIT);
    assert_code(test, arena_allocate(&test->memory, SIZE_MAX / 2, 4, &test->error), TSR_ERROR_MEMORY);
    assert_false(tsr_write_file(test->folder, "", 0, &test->error));
    assert_int_equal(tsr_error_code_of(&test->error), TSR_ERROR_WRITE);

    tsr_context_options options = tsr_default_context_options();
    options.strict = true;
    tsr_context *strict = tsr_context_create(&options, NULL);
    fixture_write(test, "a.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    assert_code(test, load_text(test, strict, "objects: [{mesh: a.obj}]"), TSR_ERROR_WARNING);
    tsr_context_cancel(strict);
    assert_code(test, load_text(test, strict, BOX), TSR_ERROR_CANCELLED);
    tsr_context_free(strict);

    error_set(&test->error, "%3000s", "");
    error_prefix(&test->error, "%100s", "");
    assert_int_equal(strlen(test->error.message), sizeof test->error.message - 2);
    assert_int_equal(tsr_error_code_of(&test->error), TSR_ERROR_INVALID);
}

static void null_options_and_a_null_error_work(void **state) {
    fixture *test = *state;
    assert_int_equal(chdir(test->folder), 0);
    const char *path =
        fixture_write(test, "a.scene.yaml",
                      "image: {width: 8, height: 8}\nao: {quality: draft}\nobjects: [{shape: plane}]\n");
    tsr_scene *scene = tsr_scene_load_with(test->context, path, NULL, NULL);
    assert_non_null(scene);
    tsr_frame *frame = tsr_render(test->context, scene, NULL, NULL);
    assert_true(tsr_image_write(tsr_frame_layer(frame, TSR_LAYER_COLOR), "a.png", NULL));
    assert_true(tsr_bake_vertices(test->context, scene, NULL, "a.ply", NULL));
    tsr_report *tested = tsr_test(test->context, &path, 1, NULL, NULL);
    tsr_report *compared = tsr_diff(test->context, "a.png", "a.png", NULL, NULL);
    assert_int_equal(tsr_report_count(tested, TSR_OUTCOME_MISSING), 1);
    assert_int_equal(tsr_report_count(compared, TSR_OUTCOME_PASSED), 1);

    assert_null(tsr_scene_load_with(test->context, "absent.yaml", NULL, NULL));
    assert_null(tsr_sweep_run(test->context, "absent.yaml", NULL, NULL));
    assert_null(tsr_diff(test->context, "absent.png", "a.png", NULL, NULL));
    assert_null(tsr_image_read("absent.png", NULL));
    assert_false(tsr_report_write_json(tested, ".", NULL));
    tsr_report_free(tested);
    tsr_report_free(compared);
    tsr_frame_free(frame);
    tsr_scene_free(scene);
}

static void indices_past_the_end_give_nothing(void **state) {
    tsr_scene *scene = fixture_scene(*state, BOX);
    for (size_t object = 0; object < 2; object++) {
        assert_null(tsr_scene_clip(scene, object, 0).name);
        assert_null(tsr_scene_node(scene, object, 0).name);
        assert_null(tsr_scene_morph_target_name(scene, object, 0));
    }
    assert_int_equal(tsr_scene_object(scene, 1).id, 0);
    assert_null(tsr_scene_light(scene, SIZE_MAX).type);
    assert_null(tsr_scene_model_camera_name(scene, 0));
    assert_null(tsr_outcome_name(TSR_OUTCOME_COUNT));
    tsr_scene_free(scene);
}

// Sets the last reserved word of a struct's defaults.
#define SPOILED(type, name, defaults)                                                                        \
    type name = defaults;                                                                                    \
    (name).reserved[COUNT_OF((name).reserved) - 1] = 1

static void reserved_words_and_unknown_layers_are_refused(void **state) {
    fixture *test = *state;
    tsr_scene *scene = fixture_scene(test, BOX);
    const char *path = scene->path;
    SPOILED(tsr_context_options, for_context, tsr_default_context_options());
    assert_code(test, tsr_context_create(&for_context, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_load_options, for_load, tsr_default_load_options());
    assert_code(test, tsr_scene_load_with(test->context, path, &for_load, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_mesh, shape, (tsr_mesh){.name = "a"});
    for_load = (tsr_load_options){.meshes = &shape, .mesh_count = 1};
    assert_code(test, tsr_scene_load_with(test->context, path, &for_load, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_render_options, for_render, tsr_default_render_options());
    assert_code(test, tsr_render(test->context, scene, &for_render, &test->error), TSR_ERROR_ARGUMENT);
    for_render = (tsr_render_options){.layers = 1U << TSR_LAYER_COUNT};
    assert_code(test, tsr_render(test->context, scene, &for_render, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_bake_options, for_bake, tsr_default_bake_options());
    assert_code(test, tsr_bake_texture(test->context, scene, &for_bake, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_test_options, for_test, tsr_default_test_options());
    assert_code(test, tsr_test(test->context, &path, 1, &for_test, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_diff_options, for_diff, tsr_default_diff_options());
    assert_code(test, tsr_diff(test->context, path, path, &for_diff, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_sweep_options, for_sweep, tsr_default_sweep_options());
    assert_code(test, tsr_sweep_run(test->context, path, &for_sweep, &test->error), TSR_ERROR_ARGUMENT);
    SPOILED(tsr_tolerance, tolerance, tsr_default_tolerance());
    const tsr_image image = {1, 1, 1, TSR_UINT8, .pixels = (uint8_t[]){0}};
    assert_code(test, tsr_heat_map(test->context, &image, &image, &tolerance, &test->error),
                TSR_ERROR_ARGUMENT);
    tsr_scene_free(scene);
}

static void the_library_says_which_it_is(void **state) {
    (void)state;
    assert_string_equal(tsr_version(), TSR_VERSION);
    assert_int_equal(tsr_pixel_revision(), TSR_PIXEL_REVISION);
}

static void tone_mapping_gives_a_renders_own_bits(void **state) {
    fixture *test = *state;
    const char *const scene = "image: {width: 37, height: 21, samples: 1, exposure: 1.3, background: "
                              "transparent}\nao: {method: none}\n"
                              "objects: [{shape: torus, segments: 12}, {shape: box, size: 0.6, material: "
                              "{color: [1, 0.2, 0], opacity: 0.4}}]";
    const char *const curves[] = {"neutral", "aces", "none"};
    for (int trial = 0; trial < 6; trial++) {
        const tsr_tone_options options = {
            .curve = trial % 3, .has_background = trial >= 3, .background = {0.1F, 0.2F, 0.3F}};
        const char *change = fixture_format(test, "image.tonemap=%s%s", curves[trial % 3],
                                            trial >= 3 ? "; image.background=[0.1, 0.2, 0.3]" : "");
        tsr_image *toned =
            tsr_tone_map(test->context, tsr_frame_layer(fixture_render(test, scene, ""), TSR_LAYER_COLOR),
                         trial ? &options : NULL, &test->error);
        assert_ok(toned, test->error);
        assert_int_equal(
            tsr_image_hash(toned),
            tsr_image_hash(tsr_frame_layer(fixture_render_bytes(test, scene, change), TSR_LAYER_COLOR)));
        tsr_image_free(toned);
    }
}

static tsr_file text_file(const char *name, const char *text) {
    return (tsr_file){.name = name, .bytes = text, .size = strlen(text)};
}

static vec3 albedo_from(fixture *test, const char *path, const tsr_file *files, size_t count) {
    const tsr_load_options load = {.files = files,
                                   .file_count = count,
                                   .overrides =
                                       (const char *[]){"image={width: 9, height: 9}", "ao.method=none"},
                                   .override_count = 2};
    tsr_scene *scene = tsr_scene_load_with(test->context, path, &load, &test->error);
    assert_ok(scene, test->error);
    const tsr_render_options options = {.layers = 1U << TSR_LAYER_ALBEDO, .layer_type = TSR_FLOAT};
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    const vec3 albedo = frame_vec3(frame, TSR_LAYER_ALBEDO, 4, 4);
    tsr_frame_free(frame);
    tsr_scene_free(scene);
    assert_string_equal(test->warnings, "");
    return albedo;
}

static void models_and_all_that_they_name_come_from_memory(void **state) {
    fixture *test = *state;
    uint8_t texel[3] = {255, 0, 0};
    const tsr_image pixels = {1, 1, 3, TSR_UINT8, .pixels = texel};
    tsr_file files[] = {
        text_file(
            "models/a.obj",
            "mtllib ./a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n"),
        text_file("models/a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd ..\\Maps\\A.PNG\n"),
        {.name = "maps/a.png", .image = &pixels},
        text_file("scenes/inner.yaml", "objects: [{shape: box, material: {color_map: ../maps/a.png}}]"),
        text_file("outer.yaml", "include: scenes/inner.yaml\nenvironment: maps/a.png"),
    };
    assert_vec3_near(albedo_from(test, "models/a.obj", files, COUNT_OF(files)), ((vec3){1, 0, 0}), 1e-3);

    // The same names with other contents are other files.
    texel[1] = 255;
    assert_vec3_near(albedo_from(test, "models/a.obj", files, COUNT_OF(files)), ((vec3){1, 1, 0}), 1e-3);
    texel[0] = 0;
    byte_array png = {0};
    assert_ok(image_encode(&pixels, "a.png", &png, &test->error), test->error);
    files[2] = (tsr_file){.name = "maps/a.png", .bytes = png.items, .size = png.count};
    assert_vec3_near(albedo_from(test, "outer.yaml", files, COUNT_OF(files)), ((vec3){0, 1, 0}), 1e-3);
    ARRAY_FREE(png);
    assert_code(test, tsr_scene_load(test->context, "models/a.obj", NULL, 0, &test->error), TSR_ERROR_READ);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_of_failure_has_its_code),
        FIXTURE_TEST(null_options_and_a_null_error_work),
        FIXTURE_TEST(indices_past_the_end_give_nothing),
        FIXTURE_TEST(reserved_words_and_unknown_layers_are_refused),
        FIXTURE_TEST(the_library_says_which_it_is),
        FIXTURE_TEST(tone_mapping_gives_a_renders_own_bits),
        FIXTURE_TEST(models_and_all_that_they_name_come_from_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
