// AO in whole frames: the presets, indirect light, and what is kept from one frame or run to the next.
#include "ao/solver.h"
#include "base/file.h"
#include "support/rendering.h"
#include "support/scenes.h"

#include <glob.h>
#include <pthread.h>
#include <sys/stat.h>

static const char YARD[] =
    "image: {width: 64, height: 48, samples: 1}\n"
    "camera: {position: [1.5, 1.5, 2.5], target: [0, 0.2, 0]}\n"
    "lights: []\n"
    "objects:\n"
    "  - {shape: plane, size: 4}\n"
    "  - {name: ring, shape: torus, segments: 24, rotate: [40, 0, 0], on_floor: true}\n"
    "  - {shape: box, size: 0.5, on_floor: true, translate: [0.9, 0, 0]}\n";

static double mean_difference(const tsr_frame *a, const tsr_frame *b) {
    const tsr_image *layer = tsr_frame_layer(a, TSR_LAYER_AO);
    double sum = 0;
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            sum +=
                (double)fabsf(frame_value(a, TSR_LAYER_AO, x, y, 0) - frame_value(b, TSR_LAYER_AO, x, y, 0));
        }
    }
    return sum / (layer->width * layer->height);
}

static void each_preset_is_more_accurate_than_the_last(void **state) {
    const tsr_frame *reference = fixture_render(*state, YARD, "ao.method=traced;ao.quality=ultra");
    const char *const qualities[] = {"draft", "low", "medium", "high", "ultra"};
    double last = 1;
    for (size_t i = 0; i < COUNT_OF(qualities); i++) {
        const double error = mean_difference(
            reference, fixture_render(*state, YARD, fixture_format(*state, "ao.quality=%s", qualities[i])));
        assert_true(error < last);
        last = error;
    }
    assert_near(last, 0, 0.004);
}

// The camera looks at a floor from under what occludes it.
static void assert_near_the_rays(fixture *test, const char *occluders, double tolerance) {
    const char *scene =
        fixture_format(test,
                       "image: {width: 24, height: 24, samples: 1}\nlights: []\n"
                       "camera: {position: [0, 0.3, 0], target: [0, 0, 0], up: [0, 0, -1], fov: 150}\n"
                       "objects: [{shape: plane, size: 9}, %s]\n",
                       occluders);
    const tsr_frame *reference = fixture_render(test, scene, "ao.method=traced;ao.quality=ultra");
    assert_true(frame_value(reference, TSR_LAYER_AO, 12, 12, 0) < 0.9F);
    assert_near(mean_difference(reference, fixture_render(test, scene, "ao.method=disc")), 0, tolerance);
}

static void long_thin_pipes_block_as_much_as_their_triangles(void **state) {
    assert_near_the_rays(
        *state,
        "{shape: cylinder, radius: 0.03, height: 8, rotate: [0, 40, 85], translate: [0, 1, 0], "
        "repeat: {count: [1, 3, 9], step: [0, 0.3, 0.35], centered: true}}",
        0.03);
}

static vec3 off_center_dot(float u, float v) {
    return vec3_splat(hypotf(u - 0.4F, v - 0.6F) < 0.3F ? 1 : 0);
}

static void far_cards_block_as_much_as_their_alpha_leaves(void **state) {
    fixture_write_texture(*state, "dot.exr", 32, off_center_dot);
    assert_near_the_rays(*state,
                         "{shape: plane, size: 0.3, rotate: [20, 30, 0], translate: [0, 1.2, 0], "
                         "material: {opacity_map: dot.exr, alpha: mask}, "
                         "repeat: {count: [8, 2, 8], step: [0.33, 0.4, 0.31], centered: true}}",
                         0.015);
}

static void keys_set_singly_replace_the_presets(void **state) {
    const uint64_t low = frame_hash(fixture_render(*state, YARD, "ao.quality=low"));
    assert_int_equal(frame_hash(fixture_render(
                         *state, YARD, "ao.directions=256;ao.disc_angle=0.35;ao.spacing=14;ao.spread=0.9")),
                     low);
    assert_int_not_equal(frame_hash(fixture_render(*state, YARD, "ao.quality=low;ao.directions=128")), low);
}

// The floor is seen at its middle, under a square whose form factor from there is 0.55413.
static const char CANOPY[] = "image: {width: 3, height: 3, samples: 1}\n"
                             "camera: {position: [0, 0.5, 0], target: [0, 0, 0], up: [0, 0, -1], fov: 2}\n"
                             "lights: []\nambient: {intensity: 0}\nao: {quality: high}\n"
                             "materials: {floor: {color: [0.5, 0.5, 0.5], roughness: 1}, roof: {color: [0, "
                             "0, 0], emissive: [2, 1, 0]}}\n"
                             "objects: [{shape: plane, size: 2, material: floor}, {shape: plane, size: 2, "
                             "translate: [0, 1, 0], material: roof}]\n";

static vec3 under_canopy(fixture *test, const char *overrides) {
    return frame_vec3(fixture_render(test, CANOPY, overrides), TSR_LAYER_COLOR, 1, 1);
}

static void the_bounce_is_radiance_times_form_factor(void **state) {
    assert_vec3_near(under_canopy(*state, "ao.bounce=false"), vec3_splat(0), 0);
    const vec3 expected = vec3_scale((vec3){2, 1, 0}, 0.5F * 0.55413F);
    assert_vec3_near(under_canopy(*state, "ao.bounce=true"), expected, 0.03);
    assert_vec3_near(under_canopy(*state, "ao.bounce=true;ao.method=traced"), expected, 0.03);
    assert_vec3_near(under_canopy(*state, "ao.bounce=true;materials.roof.emissive=[0,0,2]"),
                     ((vec3){0, 0, expected.x}), 0.03);
}

static void a_white_metal_shows_what_it_faces(void **state) {
    const char *metal = "ao.reflections=true;materials.floor={color: [1, 1, 1], metallic: 1, roughness: 0.2}";
    assert_vec3_near(under_canopy(*state, metal), ((vec3){2, 1, 0}), 0.1);
    assert_vec3_near(under_canopy(*state, fixture_format(*state, "%s;objects.1.translate=[3,1,0]", metal)),
                     vec3_splat(0), 0.01);
}

static ao_solver *solver_for(fixture *test, const char *override) {
    tsr_scene *scene = fixture_scene_with(test, YARD, override);
    arena memory = {0};
    const world *still = world_at_rest(&memory, scene, &test->error);
    ao_solver *solver = still ? ao_prepare(test->context, still, scene->settings.ao, &test->error) : NULL;
    assert_ok(solver, test->error);
    arena_free(&memory);
    tsr_scene_free(scene);
    return solver;
}

static const bvh_node *ring_tree_for(fixture *test, const char *override) {
    tsr_scene *scene = fixture_scene_with(test, YARD, override);
    const world *still = world_at_rest(&test->memory, scene, &test->error);
    const world_bvh *tree =
        still ? world_bvh_prepare(test->context, still, RAYS_SEE_ALL, &test->error) : NULL;
    assert_ok(tree, test->error);
    tsr_scene_free(scene);
    return tree->instances[1].triangles->nodes;
}

static void count_entry(void *count, store_entry *entry) {
    (void)entry;
    ++*(size_t *)count;
}

static size_t entries_kept_for(fixture *test, const char *override) {
    size_t count = 0;
    store_visit(&solver_for(test, override)->occlusion.known, count_entry, &count);
    return count;
}

static void another_camera_keeps_the_receivers_and_changes_no_pixel(void **state) {
    const char *moved = "camera.position=[-2,1,2]";
    const uint64_t fresh = frame_hash(fixture_render(*state, YARD, moved));
    tsr_context_trim(((fixture *)*state)->context, 0);
    fixture_render(*state, YARD, "ao.direct=0");
    const size_t count = entries_kept_for(*state, NULL);
    assert_true(count > 0);
    assert_int_equal(entries_kept_for(*state, moved), count);
    assert_int_equal(frame_hash(fixture_render(*state, YARD, moved)), fresh);
}

static void what_moves_is_followed_and_keeps_its_tree(void **state) {
    fixture *test = *state;
    const char *moved = "objects.ring.translate=[-0.4,0,0]";
    const tsr_frame *fresh = fixture_render(test, YARD, moved);
    tsr_context_trim(test->context, 0);
    fixture_render(test, YARD, "ao.direct=0");
    assert_ptr_equal(ring_tree_for(test, moved), ring_tree_for(test, NULL));
    assert_int_equal(entries_kept_for(test, moved), 0);
    const tsr_frame *followed = fixture_render(test, YARD, moved);
    assert_int_equal(frame_hash(followed), frame_hash(fresh));
}

static void instances_share_one_tree(void **state) {
    const char *field_of_balls =
        "image: {width: 8, height: 8}\nlights: []\n"
        "objects: [{shape: sphere, repeat: {count: [100, 1, 100], step: [2, 0, 2]}}]\n";
    assert_in_range(
        tsr_frame_statistics(fixture_render(*state, field_of_balls, "ao.quality=draft"))->ao_bytes, 1,
        10000 * 600);
}

// A run of its own, as another process would be.
typedef struct cached_run {
    const char *scene_path, *folder, *override;
    uint64_t hash; // 0 after a failure
} cached_run;

static void *run_cached(void *argument) {
    cached_run *run = argument;
    tsr_error error;
    tsr_context_options options = tsr_default_context_options();
    options.cache_folder = run->folder;
    options.strict = true;
    const tsr_render_options color = tsr_default_render_options();
    tsr_context *context = tsr_context_create(&options, &error);
    tsr_scene *scene = context ? tsr_scene_load(context, run->scene_path, &run->override, 1, &error) : NULL;
    tsr_frame *frame = scene ? tsr_render(context, scene, &color, &error) : NULL;
    run->hash = frame ? tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)) : 0;
    tsr_frame_free(frame);
    tsr_scene_free(scene);
    tsr_context_free(context);
    return NULL;
}

static uint64_t hash_of_run(fixture *test, const char *folder, const char *override) {
    cached_run run = {fixture_write(test, "yard.scene.yaml", YARD),
                      folder ? fixture_path(test, folder) : NULL, override, 0};
    run_cached(&run);
    assert_int_not_equal(run.hash, 0);
    return run.hash;
}

static const char *only_entry(fixture *test, const char *folder) {
    glob_t found;
    assert_int_equal(glob(fixture_format(test, "%s/*", fixture_path(test, folder)), 0, NULL, &found), 0);
    const size_t count = found.gl_pathc;
    const char *path = fixture_format(test, "%s", found.gl_pathv[0]);
    globfree(&found);
    assert_int_equal(count, 1);
    return path;
}

// Entries are replaced by renaming, so this changes whenever a run has computed anything.
static uint64_t file_identity(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_ino;
}

static void a_cached_run_computes_nothing_and_changes_no_pixel(void **state) {
    const uint64_t plain = hash_of_run(*state, NULL, "ao.bent_normals=true");
    assert_int_equal(hash_of_run(*state, "cache", "ao.bent_normals=true"), plain);
    const uint64_t written = file_identity(only_entry(*state, "cache"));
    assert_int_equal(hash_of_run(*state, "cache", "ao.bent_normals=true"), plain);
    assert_int_equal(file_identity(only_entry(*state, "cache")), written);

    const char *const changes[] = {"ao.bounce=true", "ao.bounce=true", "objects.ring.scale=0.9",
                                   "ao.distance=0.3"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_int_equal(hash_of_run(*state, "cache", changes[i]), hash_of_run(*state, NULL, changes[i]));
    }
}

static void a_damaged_or_outdated_entry_is_computed_again(void **state) {
    fixture *test = *state;
    const uint64_t plain = hash_of_run(test, "cache", "ao.direct=0");
    hash_of_run(test, "other", "objects.ring.scale=0.9");
    const char *path = only_entry(test, "cache");
    file_contents good;
    file_contents outdated;
    assert_ok(file_read(&test->memory, path, &good, &test->error) &&
                  file_read(&test->memory, only_entry(test, "other"), &outdated, &test->error),
              test->error);
    char *flipped = arena_copy(&test->memory, good.bytes, good.size, 1, &test->error);
    assert_ok(flipped, test->error);
    flipped[good.size / 3] ^= 0x40;
    const file_contents bad[] = {{"", 0}, {good.bytes, good.size / 2}, {flipped, good.size}, outdated};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_ok(tsr_write_file(path, bad[i].bytes, bad[i].size, &test->error), test->error);
        const uint64_t planted = file_identity(path);
        assert_int_equal(hash_of_run(test, "cache", "ao.direct=0"), plain);
        assert_int_not_equal(file_identity(path), planted);
    }
}

static void runs_can_share_the_folder_at_once(void **state) {
    const char *const views[] = {"camera.position=[2,1,2]", "camera.position=[-2,1,2]",
                                 "camera.position=[0,3,1]"};
    enum { RUNS = 2 * COUNT_OF(views) };
    const char *scene_path = fixture_write(*state, "yard.scene.yaml", YARD);
    cached_run runs[RUNS];
    pthread_t threads[RUNS];
    for (size_t i = 0; i < RUNS; i++) {
        runs[i] = (cached_run){scene_path, fixture_path(*state, "cache"), views[i / 2], 0};
        assert_int_equal(pthread_create(&threads[i], NULL, run_cached, &runs[i]), 0);
    }
    for (size_t i = 0; i < RUNS; i++) {
        pthread_join(threads[i], NULL);
    }
    only_entry(*state, "cache");
    for (size_t i = 0; i < RUNS; i++) {
        assert_int_equal(runs[i].hash, hash_of_run(*state, i % 2 ? "cache" : NULL, runs[i].override));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_preset_is_more_accurate_than_the_last),
        FIXTURE_TEST(long_thin_pipes_block_as_much_as_their_triangles),
        FIXTURE_TEST(far_cards_block_as_much_as_their_alpha_leaves),
        FIXTURE_TEST(keys_set_singly_replace_the_presets),
        FIXTURE_TEST(the_bounce_is_radiance_times_form_factor),
        FIXTURE_TEST(a_white_metal_shows_what_it_faces),
        FIXTURE_TEST(another_camera_keeps_the_receivers_and_changes_no_pixel),
        FIXTURE_TEST(what_moves_is_followed_and_keeps_its_tree),
        FIXTURE_TEST(instances_share_one_tree),
        FIXTURE_TEST(a_cached_run_computes_nothing_and_changes_no_pixel),
        FIXTURE_TEST(a_damaged_or_outdated_entry_is_computed_again),
        FIXTURE_TEST(runs_can_share_the_folder_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
