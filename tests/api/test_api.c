// The library as a program that embeds it sees it.
#include "support/rendering.h"
#include "tessera.h"

#include <fenv.h>
#include <pthread.h>
#include <string.h>

static const char square_scene[] = LOOKING_DOWN(8) "lights: []\n"
                                                   "objects: [{mesh: square}]\n";

// The right half of the view, 2 above the floor.
static const float corners[] = {0, 2, -1, 0, 2, 1, 1, 2, 1, 1, 2, -1};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
static const tsr_mesh square = {"square", 4, 2, .positions = corners, .indices = triangles};

static tsr_scene *load(fixture *test, const char *text, const tsr_mesh *given, const char *override) {
    tsr_load_options options = tsr_default_load_options();
    options.text = text;
    options.meshes = given;
    options.mesh_count = given != NULL;
    options.overrides = &override;
    options.override_count = override != NULL;
    return tsr_scene_load_with(test->context, fixture_path(test, "in memory"), &options, &test->error);
}

// Frees the scene.
static tsr_frame *render_layers(fixture *test, tsr_scene *scene) {
    assert_ok(scene, test->error);
    tsr_render_options options = tsr_default_render_options();
    options.layers = (1U << TSR_LAYER_COUNT) - 1;
    options.layer_type = TSR_FLOAT;
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    tsr_scene_free(scene);
    assert_ok(frame, test->error);
    return frame;
}

static void text_is_a_scene_whose_paths_start_beside_its_name(void **state) {
    fixture *test = *state;
    fixture_write(test, "floor.yaml", "objects: [{shape: plane, size: 2}]");
    tsr_frame *frame = render_layers(
        test, load(test, LOOKING_DOWN(8) "include: floor.yaml", NULL, "objects.0.translate=[0,4,0]"));
    assert_near(frame_value(frame, TSR_LAYER_DEPTH, 3, 3, 0), 5, 1e-5);
    tsr_frame_free(frame);

    assert_null(load(test, "objects: []\nimage: {widht: 3}", NULL, NULL));
    assert_contains(test->error.message, "in memory:2:9: unknown key 'widht'");
}

static void arrays_are_copied_with_their_normals_and_colours(void **state) {
    fixture *test = *state;
    float normals[4][3];
    float colors[4][4];
    for (int vertex = 0; vertex < 4; vertex++) {
        memcpy(normals[vertex], (float[]){3, 4, 0}, sizeof normals[0]);
        memcpy(colors[vertex], (float[]){corners[3 * vertex], 0.25F, 1, 1}, sizeof colors[0]);
    }
    tsr_mesh given = square;
    given.normals = (const float *)normals;
    given.colors = (const float *)colors;
    tsr_scene *scene = load(test, square_scene, &given, NULL);
    memset(colors, 0, sizeof colors);

    tsr_frame *frame = render_layers(test, scene);
    assert_near(frame_value(frame, TSR_LAYER_ID, 3, 4, 0), 0, 0);
    assert_near(frame_value(frame, TSR_LAYER_DEPTH, 4, 4, 0), 7, 1e-5);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_NORMAL, 5, 4), ((vec3){0.6F, 0.8F, 0}), 1e-5);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_ALBEDO, 5, 4), ((vec3){0.375F, 0.25F, 1}), 1e-5);
    tsr_frame_free(frame);
}

static void arrays_without_indices_give_the_pixels_of_the_same_file(void **state) {
    fixture *test = *state;
    const char *text = LOOKING_DOWN(16) "objects: [{mesh: a.obj, material: {pattern: checker}}]";
    const tsr_mesh given = {"a.obj", 3, 1, .positions = corners, .uvs = (float[]){0, 0, 0, 1, 0.5F, 1}};
    tsr_frame *from_arrays = render_layers(test, load(test, text, &given, NULL));
    fixture_write(test, "a.obj", "v 0 2 -1\nv 0 2 1\nv 1 2 1\nvt 0 1\nvt 0 0\nvt 0.5 0\nf 1/1 2/2 3/3\n");
    tsr_frame *from_file = render_layers(test, load(test, text, NULL, NULL));
    assert_int_equal(frame_hash(from_arrays), frame_hash(from_file));
    tsr_frame_free(from_arrays);
    tsr_frame_free(from_file);
}

static uint64_t hash_of_mesh(fixture *test, const char *text, const tsr_mesh *given) {
    tsr_frame *frame = render_layers(test, load(test, text, given, NULL));
    const uint64_t hash = frame_hash(frame);
    tsr_frame_free(frame);
    return hash;
}

static void polygons_lines_and_points_far_away_give_the_pixels_of_the_same_file(void **state) {
    fixture *test = *state;
    const char *text = "image: {width: 32, height: 32, edges: all}\nobjects: [{mesh: a.obj, material: {}}]";
    const double far[] = {5e6 + 0.1, 0, 0, 5e6 + 0.2, 0, 0, 5e6 + 0.2, 0.1, 0, 5e6 + 0.1, 0.1, 0.05};
    const struct {
        tsr_primitive primitive;
        size_t count;
        const char *statements;
    } trials[] = {
        {TSR_POLYGONS, 1, "f 1 2 3 4"}, {TSR_LINES, 2, "l 1 2\nl 3 4"}, {TSR_POINTS, 0, "p 1 2 3 4"}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const tsr_mesh given = {"a.obj",
                                4,
                                .double_positions = far,
                                .primitive = trials[i].primitive,
                                .primitive_count = trials[i].count,
                                .polygon_starts = (uint32_t[]){0, 4}};
        fixture_write(
            test, "a.obj",
            arena_format(&test->memory, &test->error,
                         "v 5000000.1 0 0\nv 5000000.2 0 0\nv 5000000.2 0.1 0\nv 5000000.1 0.1 0.05\n%s\n",
                         trials[i].statements));
        assert_int_equal(hash_of_mesh(test, text, &given), hash_of_mesh(test, text, NULL));
    }
}

static void a_mesh_is_cached_by_its_content(void **state) {
    fixture *test = *state;
    float positions[COUNT_OF(corners)];
    tsr_mesh given = square;
    given.positions = memcpy(positions, corners, sizeof corners);
    const uint64_t first = hash_of_mesh(test, square_scene, &square);
    const uint64_t bytes = tsr_context_trim(test->context, UINT64_MAX);
    assert_int_equal(hash_of_mesh(test, square_scene, &given), first);
    assert_int_equal(tsr_context_trim(test->context, UINT64_MAX), bytes);
    positions[1] = 3;
    assert_int_not_equal(hash_of_mesh(test, square_scene, &given), first);
}

static void kept_warnings_are_given_once_and_in_order(void **state) {
    fixture *test = *state;
    tsr_context_options options = tsr_default_context_options();
    options.keep_warnings = true;
    tsr_context_free(test->context);
    test->context = tsr_context_create(&options, &test->error);
    const char *text = "objects: [{mesh: square, units: meters, material: {pattern: checker}}]";
    for (int round = 0; round < 2; round++) {
        tsr_scene_free(load(test, text, &square, NULL));
        assert_contains(tsr_context_take_warning(test->context), "[missing-uvs]");
        assert_contains(tsr_context_take_warning(test->context), "[no-unit]");
        assert_null(tsr_context_take_warning(test->context));
    }
}

static void bad_arrays_are_refused_with_the_place(void **state) {
    fixture *test = *state;
    const struct {
        tsr_mesh given;
        const char *message;
    } trials[] = {
        {{NULL, 3, 1, .positions = corners}, "mesh 0 has no name"},
        {{"square", 3, 1, .positions = NULL}, "square: has no positions"},
        {{"square", 4, 2, .positions = corners}, "triangle 1 names vertex 4, but there are only 4"},
        {{"square", 3, 2, .positions = corners, .indices = triangles}, "triangle 1 names vertex 3"},
        {{"square", 3, 1, .positions = corners, .uvs = (float[6]){[5] = NAN}},
         "UV of vertex 2 is not finite"},
        {{"square", 3, SIZE_MAX / 3 + 1, .positions = corners}, "more than the limit"},
        {{"square", 4, .positions = corners, .primitive = TSR_LINES, .primitive_count = 3},
         "line 2 names vertex 4"},
        {{"square", 4, .positions = corners, .primitive = TSR_POLYGONS, .primitive_count = 2,
          .polygon_starts = (uint32_t[]){0, 3, 1}},
         "polygon 1 has fewer than 3 corners"},
        {{"square", 4, .positions = corners, .primitive = TSR_POLYGONS, .primitive_count = 1},
         "need 'polygon_starts'"},
        {{"square", 3, 1, .double_positions = (double[9]){[4] = 1e300}},
         "position of vertex 1 is not finite"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        assert_null(load(test, square_scene, &trials[i].given, NULL));
        assert_contains(test->error.message, trials[i].message);
    }
}

typedef struct watcher {
    tsr_context *context;
    size_t cancel_at, reports, done, total;
} watcher;

static void watch(void *user, const char *stage, size_t done, size_t total) {
    watcher *seen = user;
    if (strcmp(stage, "rendering") == 0) {
        assert_true(done <= total && (seen->reports == 0 || done > seen->done));
        *seen = (watcher){seen->context, seen->cancel_at, seen->reports + 1, done, total};
        if (done == seen->cancel_at) {
            tsr_context_cancel(seen->context);
        }
    }
}

static const char busy_scene[] = "image: {width: 160, height: 130, samples: 1}\n"
                                 "ao: {quality: draft}\n"
                                 "lights: [{type: directional, direction: [1, -1, 0]}]\n"
                                 "objects: [{shape: plane, size: 3}, {shape: torus, segments: 12}]\n";

static tsr_scene *load_busy_scene(tsr_context *context, tsr_error *error) {
    tsr_load_options options = tsr_default_load_options();
    options.text = busy_scene;
    return context ? tsr_scene_load_with(context, "busy", &options, error) : NULL;
}

// 0 if it fails.
static uint64_t render_hash(tsr_context *context, const tsr_scene *scene, tsr_error *error) {
    tsr_frame *frame = scene ? tsr_render(context, scene, NULL, error) : NULL;
    const uint64_t hash = frame ? tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)) : 0;
    tsr_frame_free(frame);
    return hash;
}

static void *hash_in_own_context(void *hash) {
    tsr_error error;
    tsr_context *context = tsr_context_create(NULL, &error);
    tsr_scene *scene = load_busy_scene(context, &error);
    *(uint64_t *)hash = render_hash(context, scene, &error);
    tsr_scene_free(scene);
    tsr_context_free(context);
    return NULL;
}

static void cancelling_stops_at_once_and_spoils_no_later_frame(void **state) {
    tsr_error *error = &((fixture *)*state)->error;
    watcher seen = {.cancel_at = 1};
    tsr_context_options options = tsr_default_context_options();
    options.threads = 1;
    options.on_progress = watch;
    options.user = &seen;
    tsr_context *context = seen.context = tsr_context_create(&options, error);
    tsr_scene *scene = load_busy_scene(context, error);
    assert_ok(scene, *error);

    assert_int_equal(render_hash(context, scene, error), 0);
    assert_string_equal(error->message, "cancelled");
    assert_int_equal(seen.reports, 3); // two tiles, and the end
    assert_null(load_busy_scene(context, error));

    tsr_context_resume(context);
    seen = (watcher){context, .cancel_at = SIZE_MAX};
    uint64_t expected = 0;
    hash_in_own_context(&expected);
    assert_int_equal(render_hash(context, scene, error), expected);
    assert_true(seen.total > 2 && seen.done == seen.total && seen.reports == seen.total + 1);
    tsr_scene_free(scene);
    tsr_context_free(context);
}

static void contexts_on_separate_threads_give_the_same_pixels(void **state) {
    fixture *test = *state;
    pthread_t threads[3];
    uint64_t hashes[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, hash_in_own_context, &hashes[i]), 0);
    }
    tsr_scene *scene = load_busy_scene(test->context, &test->error);
    const uint64_t expected = render_hash(test->context, scene, &test->error);
    tsr_scene_free(scene);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    assert_ok(expected, test->error);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(hashes[i], expected);
    }
}

// The other context would take it for one of its own, and use the wrong shadows.
static void a_scene_is_refused_by_another_context(void **state) {
    fixture *test = *state;
    tsr_scene *scene = load(test, square_scene, &square, NULL);
    tsr_context *other = tsr_context_create(NULL, &test->error);
    assert_ok(scene && other, test->error);
    assert_null(tsr_render(other, scene, NULL, &test->error));
    assert_contains(test->error.message, "only by the context that loaded it");
    tsr_context_free(other);
    tsr_scene_free(scene);
}

static void the_float_environment_can_be_reset(void **state) {
    (void)state;
    assert_int_equal(fesetround(FE_UPWARD), 0);
    tsr_reset_float_environment();
    assert_int_equal(fegetround(), FE_TONEAREST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(text_is_a_scene_whose_paths_start_beside_its_name),
        FIXTURE_TEST(arrays_are_copied_with_their_normals_and_colours),
        FIXTURE_TEST(arrays_without_indices_give_the_pixels_of_the_same_file),
        FIXTURE_TEST(polygons_lines_and_points_far_away_give_the_pixels_of_the_same_file),
        FIXTURE_TEST(a_mesh_is_cached_by_its_content),
        FIXTURE_TEST(kept_warnings_are_given_once_and_in_order),
        FIXTURE_TEST(bad_arrays_are_refused_with_the_place),
        FIXTURE_TEST(cancelling_stops_at_once_and_spoils_no_later_frame),
        FIXTURE_TEST(contexts_on_separate_threads_give_the_same_pixels),
        FIXTURE_TEST(a_scene_is_refused_by_another_context),
        cmocka_unit_test(the_float_environment_can_be_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
