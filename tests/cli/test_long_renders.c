// Path-traced pictures that are split, resumed or stopped early.
#include "support/command.h"
#include "support/rendering.h"

#include <string.h>

#define SCENE                                                                                                \
    "image: {integrator: path, width: 20, height: 40}\npath: {samples: 40}\nambient: {intensity: "           \
    "1}\nlights: []\n"                                                                                       \
    "objects: [{shape: torus, segments: 8}]\n"

static void merged_shards_are_the_picture_of_one_run(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", SCENE);
#define RENDER "render", "a.scene.yaml", "--set", "path.noise=0.05", "--aov", "depth,noise:pfm"
    assert_status(RUN_TESSERA(test, RENDER, "-o", "whole/a.png"), 0);
    assert_status(RUN_TESSERA(test, RENDER, "-o", "parts/a.png", "--shard", "2/2"), 0);
    assert_false(fixture_has_file(test, "parts/a.png"));
    assert_contains(RUN_TESSERA(test, "merge", "parts", "--out", "merged").errors, "missing: 1");
    assert_status(RUN_TESSERA(test, RENDER, "-o", "parts/a.png", "--shard", "1/2", "--set", "path.seed=1"),
                  0);
    assert_contains(RUN_TESSERA(test, "merge", "parts", "--out", "merged").errors, "different runs");
    assert_status(RUN_TESSERA(test, RENDER, "-o", "parts/a.png", "--shard", "1/2"), 0);
    assert_status(RUN_TESSERA(test, "merge", "parts", "--out", "merged"), 0);
    assert_true(fixture_files_are_equal(test, "whole/a.png", "merged/a.png"));
    assert_true(fixture_files_are_equal(test, "whole/a.depth.png", "merged/a.depth.png"));
    assert_true(fixture_files_are_equal(test, "whole/a.noise.pfm", "merged/a.noise.pfm"));
}

typedef struct watcher {
    tsr_context *context;
    size_t cancel_at, first, reports;
} watcher;

static void watch(void *user, const char *stage, size_t done, size_t total) {
    (void)total;
    watcher *seen = user;
    if (strcmp(stage, "tracing") == 0) {
        seen->first = seen->reports++ == 0 ? done : seen->first;
        if (done >= seen->cancel_at) {
            tsr_context_cancel(seen->context);
        }
    }
}

// The colour's hash, or 0 if it was cancelled.
static uint64_t render_watched(fixture *test, const char *folder, const char *samples, watcher *seen) {
    tsr_context_options options = tsr_default_context_options();
    options.threads = 1;
    options.cache_folder = folder ? fixture_path(test, folder) : NULL;
    options.on_progress = watch;
    options.user = seen;
    seen->context = tsr_context_create(&options, &test->error);
    assert_ok(seen->context, test->error);
    tsr_scene *scene =
        tsr_scene_load(seen->context, fixture_write(test, "a.scene.yaml", SCENE), &samples, 1, &test->error);
    assert_ok(scene, test->error);
    tsr_render_options floats = tsr_default_render_options();
    floats.color_type = TSR_FLOAT;
    tsr_frame *frame = tsr_render(seen->context, scene, &floats, &test->error);
    const uint64_t hash = frame ? tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)) : 0;
    tsr_frame_free(frame);
    tsr_scene_free(scene);
    tsr_context_free(seen->context);
    return hash;
}

// The picture has six blocks.
static void a_cache_resumes_and_extends_to_the_same_bits(void **state) {
    const uint64_t whole = render_watched(*state, NULL, "path.samples=40", &(watcher){.cancel_at = SIZE_MAX});
    assert_int_equal(render_watched(*state, "cache", "path.samples=10", &(watcher){.cancel_at = 20}), 0);
    watcher resumed = {.cancel_at = SIZE_MAX};
    const uint64_t fewer = render_watched(*state, "cache", "path.samples=10", &resumed);
    assert_int_equal(resumed.first, 20);
    watcher extended = {.cancel_at = SIZE_MAX};
    assert_int_equal(render_watched(*state, "cache", "path.samples=40", &extended), whole);
    assert_int_equal(extended.first, 60);
    assert_int_equal(render_watched(*state, "cache", "path.samples=10", &(watcher){.cancel_at = SIZE_MAX}),
                     fewer);
    assert_int_not_equal(fewer, whole);
}

// The floor fills the picture: a pixel that a surface barely covers would still be noisy after all its
// samples.
static void pixels_stop_at_the_target_of_noise(void **state) {
    const tsr_frame *frame =
        fixture_render(*state, SCENE,
                       "path.noise=0.03;path.samples=4096;camera={position: [0, 4, 1], target: [0, 0, 0]};"
                       "objects=[{shape: plane, size: 50}, {shape: torus, segments: 8, on_floor: true}]");
    float most = 0;
    for (int i = 0; i < 20 * 40; i++) {
        most = max_float(frame_value(frame, TSR_LAYER_NOISE, i % 20, i / 20, 0), most);
    }
    assert_near(most, 0.028, 0.002);
}

static void the_rasterizer_refuses_the_path_tracers_layers(void **state) {
    fixture_write(*state, "a.scene.yaml", SCENE);
    assert_contains(
        RUN_TESSERA(*state, "render", "a.scene.yaml", "--set", "image.integrator=raster", "--aov", "indirect")
            .errors,
        "the layer 'indirect' needs 'image.integrator: path'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(merged_shards_are_the_picture_of_one_run),
        FIXTURE_TEST(a_cache_resumes_and_extends_to_the_same_bits),
        FIXTURE_TEST(pixels_stop_at_the_target_of_noise),
        FIXTURE_TEST(the_rasterizer_refuses_the_path_tracers_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
