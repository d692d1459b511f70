#include "trial.h"

#include "ao/solver.h"

enum { AO_AND_DEPTH = 1U << TSR_LAYER_AO | 1U << TSR_LAYER_DEPTH, PLAIN_RUNS = 3 };

subject subject_with(subject base, const char *setting) {
    size_t count = 0;
    while (base.settings[count]) {
        count++;
    }
    base.settings[count] = setting;
    return base;
}

static tsr_scene *load_with(const trial *test, const char *setting) {
    const subject changed = subject_with(test->tried, setting);
    return bench_scene(test->context, changed.path, changed.settings);
}

void trial_start(trial *test, tsr_context *context, subject tried, int stride) {
    tsr_error error;
    *test = (trial){.tried = subject_with(subject_with(tried, "image.samples=1"), "lights=[]"),
                    .context = context,
                    .plain_ms = HUGE_VAL};
    test->scene = load_with(test, "ao.method=none");
    const world *still = world_at_rest(&test->memory, test->scene, &error);
    bench_require(still && peer_create(&test->embree, still, tsr_context_threads(context), &error), &error);
    for (int run = 0; run < PLAIN_RUNS; run++) {
        tsr_frame *frame = bench_frame(context, test->scene, AO_AND_DEPTH);
        test->plain_ms = fmin(test->plain_ms, tsr_frame_statistics(frame)->render_ms);
        const tsr_image *depth = tsr_frame_layer(frame, TSR_LAYER_DEPTH);
        bench_require(run > 0 ||
                          probes_place(&test->memory, &test->embree, depth, stride, &test->probes, &error),
                      &error);
        tsr_frame_free(frame);
    }
}

void trial_end(trial *test) {
    peer_free(&test->embree);
    tsr_scene_free(test->scene);
    arena_free(&test->memory);
}

void trial_trace_reference(trial *test, const char *cache_folder) {
    tsr_error error;
    tsr_context_options options = tsr_default_context_options();
    options.cache_folder = cache_folder;
    tsr_context *caching = tsr_context_create(&options, &error);
    bench_require(caching && probes_trace_reference(caching, test->scene, &test->probes, &error), &error);
    tsr_context_free(caching);
}

outcome trial_render(trial *test, const char *setting, int runs) {
    outcome best = {.ao_ms = HUGE_VAL, .added_ms = HUGE_VAL};
    tsr_scene *scene = load_with(test, setting);
    for (int run = 0; run < runs; run++) {
        tsr_context_trim(test->context, 0);
        tsr_frame *frame = bench_frame(test->context, scene, AO_AND_DEPTH);
        const tsr_frame_stats *stats = tsr_frame_statistics(frame);
        probes_read(&test->probes, tsr_frame_layer(frame, TSR_LAYER_AO));
        best = (outcome){probes_score(&test->probes), fmin(best.ao_ms, stats->ao_ms),
                         fmin(best.added_ms, stats->ao_ms + stats->render_ms - test->plain_ms),
                         (double)stats->ao_bytes};
        tsr_frame_free(frame);
    }
    tsr_scene_free(scene);
    return best;
}

static double trace(trial *test, const probe_set *probes, int rays, peer_mode mode) {
    tsr_error error;
    direction_set fan;
    bench_require(direction_set_create(&fan, &test->memory, rays, false, &error), &error);
    return probes_trace_peer(test->context->workers, &test->embree, probes, &fan, mode);
}

static double trace_either_way(trial *test, const probe_set *probes, int rays) {
    return fmin(trace(test, probes, rays, PEER_SINGLE_RAYS), trace(test, probes, rays, PEER_PACKETS));
}

// The error of a stratified fan falls about as its rays to the power of -3/4. Each guess takes the last one's
// error into account; one that ends a little high counts in Embree's favour.
double trial_match_error(trial *test, double mean_error, int *rays) {
    enum { GUESSES = 3 };
    double count = 64;
    for (int guess = 0; guess < GUESSES; guess++) {
        trace(test, &test->probes, (int)count, PEER_PACKETS);
        count =
            fmin(fmax(count * pow(probes_score(&test->probes).mean / mean_error, 4.0 / 3), 8), AO_MAX_RAYS);
    }
    *rays = (int)count / 8 * 8;
    const double share = (double)test->probes.count / (double)test->probes.surface_pixels;
    return test->embree.build_ms + trace_either_way(test, &test->probes, *rays) / share;
}

typedef struct site_list {
    const field *receivers;
    ARRAY(surface_hit) hits;
} site_list;

static void list_receiver(void *user, store_entry *entry) {
    site_list *sites = user;
    tsr_error error;
    bench_require(
        entry_is_cell(entry) ||
            ARRAY_PUSH(sites->hits, receiver_hit(sites->receivers, (const receiver *)entry), &error),
        &error);
}

double trial_trace_receivers(trial *test, const char *setting) {
    tsr_error error;
    tsr_scene *scene = load_with(test, setting);
    arena frame = {0};
    const world *still = world_at_rest(&frame, scene, &error);
    ao_solver *solver = still ? ao_prepare(test->context, still, scene->settings.ao, &error) : NULL;
    bench_require(solver != NULL, &error);
    site_list sites = {.receivers = &solver->occlusion};
    store_visit(&solver->occlusion.known, list_receiver, &sites);
    const probe_set receivers = {.count = sites.hits.count,
                                 .sites = sites.hits.items,
                                 .values = ARENA_NEW(&test->memory, float, sites.hits.count, &error)};
    bench_require(receivers.values != NULL, &error);
    const double ms = trace_either_way(test, &receivers, solver->scope.settings.accuracy.directions);
    ARRAY_FREE(sites.hits);
    arena_free(&frame);
    tsr_scene_free(scene);
    return test->embree.build_ms + ms;
}
