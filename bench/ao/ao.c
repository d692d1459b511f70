// Scores traced and disc AO at 1280x720, and times disc AO against Embree on the same threads.
//
// Usage: ao CACHE_FOLDER [ASSETS]
#include "trial.h"

#include <stdio.h>

#define SCENES "bench/ao/scenes/"

enum { PROBE_STRIDE = 8, RUNS = 3, TRUE_RAYS = 16384 };

static const char MEDIUM[] = "ao.quality=medium";
static const char HIGH[] = "ao.quality=high";

static void at_most(const char *scene, const char *what, double figure, double target) {
    bench_at_most(bench_format("%s: %s", scene, what).text, figure, target);
}

// A small picture, all of whose pixels are probes.
static void check_the_reference(tsr_context *context, subject tried) {
    tsr_error error;
    trial test;
    trial_start(&test, context,
                subject_with(subject_with(subject_with(tried, "image.width=56"), "image.height=32"),
                             "ao.quality=ultra"),
                1);
    direction_set fan;
    bench_require(direction_set_create(&fan, &test.memory, TRUE_RAYS, false, &error), &error);
    probe_set truth = test.probes;
    truth.values = test.probes.reference;
    probes_trace_peer(context->workers, &test.embree, &truth, &fan, PEER_PACKETS);
    at_most(tried.name, "traced ultra against 16,384 Embree rays, mean error",
            trial_render(&test, "ao.method=traced", 1).errors.mean, 0.002);
    trial_end(&test);
}

static void check_accuracy(const char *name, outcome medium, outcome high) {
    at_most(name, "high, mean error", high.errors.mean, 0.005);
    at_most(name, "high, 95th percentile", high.errors.p95, 0.02);
    at_most(name, "high, mean error on the object", high.errors.object_mean, 0.008);
    at_most(name, "medium, mean error", medium.errors.mean, 0.012);
}

static void race_embree(trial *test, const char *quality, outcome ours) {
    int rays = 0;
    const double ms = trial_match_error(test, ours.errors.mean, &rays);
    bench_at_least(bench_format("%s: %s, %.0f ms; times faster than Embree at %d rays a pixel",
                                test->tried.name, quality, ours.added_ms, rays)
                       .text,
                   ms / ours.added_ms, 6);
}

// Returns the times at medium.
static outcome check_presets(tsr_context *context, subject tried, const char *cache_folder) {
    trial test;
    trial_start(&test, context, tried, PROBE_STRIDE);
    trial_trace_reference(&test, cache_folder);
    const outcome high = trial_render(&test, HIGH, 1);
    const outcome medium = trial_render(&test, MEDIUM, RUNS);
    const double at_receivers = trial_trace_receivers(&test, MEDIUM);
    check_accuracy(tried.name, medium, high);
    race_embree(&test, "medium", medium);
    race_embree(&test, "high", high);
    printf("%s: medium has ao_ms %.0f, 95th percentile %.4f, object %.4f; Embree at its receivers takes "
           "%.1fx as long\n",
           tried.name, medium.ao_ms, medium.errors.p95, medium.errors.object_mean,
           at_receivers / medium.ao_ms);
    trial_end(&test);
    return medium;
}

static void check_wide_floors(tsr_context *context, subject tried, const char *cache_folder, outcome narrow) {
    for (int factor = 10; factor <= 100; factor *= 10) {
        const bench_text name = bench_format("%s, floor %dx", tried.name, factor);
        const bench_text scale = bench_format("objects.floor.scale=%d", factor);
        trial test;
        trial_start(&test, context, subject_with(tried, scale.text), PROBE_STRIDE);
        trial_trace_reference(&test, cache_folder);
        const outcome high = trial_render(&test, HIGH, 1);
        const outcome medium = trial_render(&test, MEDIUM, RUNS);
        check_accuracy(name.text, medium, high);
        at_most(name.text, "medium, times the ao_ms", medium.ao_ms / narrow.ao_ms, 2);
        trial_end(&test);
    }
}

static outcome check_scene(tsr_context *context, subject tried, subject flat, const char *cache_folder) {
    check_the_reference(context, flat);
    const outcome medium = check_presets(context, tried, cache_folder);
    check_wide_floors(context, tried, cache_folder, medium);
    putchar('\n');
    return medium;
}

static outcome check_model(tsr_context *context, const char *name, const char *path, const char *turn,
                           const char *cache_folder) {
    const bench_text mesh_setting = bench_format("objects.model.mesh=%s", path);
    const subject model = {name, SCENES "model.scene.yaml", {mesh_setting.text, turn}};
    return check_scene(context, model, subject_with(model, "objects.model.normals=flat"), cache_folder);
}

static void check_growth(tsr_context *context) {
    const char *const segments[] = {"objects.model.segments=400", "objects.model.segments=1265"};
    outcome costs[2];
    double triangles[2];
    for (int i = 0; i < 2; i++) {
        trial test;
        trial_start(&test, context, (subject){"rings", SCENES "rings.scene.yaml", {segments[i]}},
                    PROBE_STRIDE);
        costs[i] = trial_render(&test, MEDIUM, RUNS);
        triangles[i] = test.scene->instances[1].mesh->primitive_count;
        trial_end(&test);
    }
    const bench_text name = bench_format("rings, %.0f triangles for %.0f", triangles[1], triangles[0]);
    at_most(name.text, "times the ao_ms", costs[1].ao_ms / costs[0].ao_ms, 12);
    at_most(name.text, "times the memory", costs[1].bytes / costs[0].bytes, 12);
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: ao CACHE_FOLDER [ASSETS]\n", stderr);
        return 2;
    }
    const char *cache_folder = arguments[1];
    tsr_context *context = bench_context(0, NULL);
    printf("%d threads; errors are against traced ultra at one pixel in %d, where Embree is timed too\n\n",
           tsr_context_threads(context), PROBE_STRIDE * PROBE_STRIDE);
    if (count > 2) {
        const outcome bunny = check_model(
            context, "bunny", bench_format("%s/ply/stanford-bunny/bun_zipper.ply", arguments[2]).text, NULL,
            cache_folder);
        check_model(context, "Spot", bench_format("%s/obj/spot/spot_triangulated.obj", arguments[2]).text,
                    "objects.model.rotate=[0,160,0]", cache_folder);
        at_most("bunny", "medium, ao_ms", bunny.ao_ms, 500);
    } else {
        puts("the bunny and Spot are left out: set ASSETS\n");
    }
    const subject pavilion = {"pavilion", SCENES "pavilion.scene.yaml", {NULL}};
    const subject workshop = {"workshop", SCENES "workshop.scene.yaml", {NULL}};
    check_scene(context, pavilion, pavilion, cache_folder);
    check_scene(context, workshop, workshop, cache_folder);
    check_growth(context);
    tsr_context_free(context);
    return 0;
}
