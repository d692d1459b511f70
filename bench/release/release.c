// Today's command against release 1's.
#include "support/other_build.h"
#include "support/real_models.h"
#include "support/terrain.h"

#include <math.h>

enum { ROUNDS = 5 };

#define NO_SLOWER 1.03

static void race(const two_builds *builds, build_job job, double target) {
    const bench_pair ms = bench_builds(builds, &job, ROUNDS);
    bench_at_most(bench_describe(&job, ms).text, ms.first / ms.second, target);
}

static void race_real_models(const two_builds *builds, const char *assets) {
    double product = 1;
    for (int i = 0; i < REAL_MODELS; i++) {
        const real_model model = real_model_at(assets, i);
        const build_job job = {model.name, model.path.text, .change = NO_CHANGE};
        const bench_pair ms = bench_builds(builds, &job, ROUNDS);
        bench_at_least(bench_describe(&job, ms).text, ms.second / ms.first, 1 / NO_SLOWER);
        product *= ms.second / ms.first;
    }
    bench_at_least("the geometric mean over these models", pow(product, 1.0 / REAL_MODELS), 3);
}

// Once is enough, at many seconds a turn.
static void race_instances(const two_builds *builds) {
    const build_job field = {"100,000 instances, with AO and shadows", "bench/scenes/field.yaml",
                             .change = NO_CHANGE};
    const bench_pair ms = bench_builds(builds, &field, 1);
    bench_at_least(bench_describe(&field, ms).text, ms.second / ms.first, 4);
}

static void race_assets(const two_builds *builds, const char *assets) {
    const bench_text bunny = bench_format("objects.model.mesh=%s/ply/stanford-bunny/bun_zipper.ply", assets);
    race(builds, (build_job){"the bunny on a floor", "bench/scenes/model.yaml", .change = bunny.text},
         NO_SLOWER);

    // Release 1 leaves out their glass, clear coat and sheen.
    static const char *const layered[] = {"ToyCar", "GlassHurricaneCandleHolder"};
    for (size_t i = 0; i < COUNT_OF(layered); i++) {
        const bench_text path = bench_format("%s/gltf/%s/%s.gltf", assets, layered[i], layered[i]);
        race(builds, (build_job){layered[i], path.text, .change = NO_CHANGE}, 2);
    }
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("usage: release FOLDER TESSERA RELEASED_TESSERA [ASSETS]\n", stderr);
        return 2;
    }
    const two_builds builds = {arguments[1], {arguments[2], arguments[3]}};
    const bench_text terrain =
        bench_format("objects.terrain.mesh=%s", terrain_file(builds.folder, 1000 * 1000).text);

    printf("On %s.\n", bench_processor().text);
    puts("Frames of 960x540 on one thread, today's time over release 1's:");
    race(&builds, (build_job){"a million triangles", "bench/scenes/dense.yaml", terrain.text, "0-4"},
         NO_SLOWER);
    race(&builds, (build_job){"the city", "bench/scenes/city.yaml", NO_CHANGE, "0-4"}, NO_SLOWER);
    race(&builds, (build_job){"relief", "bench/scenes/relief.yaml", NO_CHANGE, "0-3"}, NO_SLOWER);
    race(&builds, (build_job){"slats, with shadows and AO", "bench/scenes/slats.yaml", NO_CHANGE, "0-4"},
         NO_SLOWER);

    puts("Whole processes on two threads, today's time over release 1's:");
    race(&builds, (build_job){"a million triangles", "bench/scenes/dense.yaml", .change = terrain.text},
         NO_SLOWER);
    race(&builds, (build_job){"the showcase", "scenes/showcase.scene.yaml", .change = NO_CHANGE}, NO_SLOWER);
    if (count > 4) {
        race_assets(&builds, arguments[4]);
    }

    puts("Whole processes with defaults at 1280x720, as times release 1's speed:");
    race_instances(&builds);
    if (count > 4) {
        race_real_models(&builds, arguments[4]);
    } else {
        puts("real models are left out: ASSETS does not name a folder that holds them");
    }
    return 0;
}
