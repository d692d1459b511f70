// Today's command against release 1's. They take turns, and each is given its least time.
#include "support/other_build.h"
#include "support/real_models.h"
#include "support/terrain.h"

#include <math.h>

enum { TODAY, RELEASE, CONTENDERS };
enum { ROUNDS = 5 };

#define NO_SLOWER 1.03
#define NOTHING "image.exposure=0"

typedef struct setting {
    const char *folder, *commands[CONTENDERS];
} setting;

typedef struct row {
    const char *name, *input, *change;
    const char *frames; // a row of frames renders these; NULL: the whole process is timed
    double target;
} row;

static double time_ms(const setting *run, const char *command, const row *entry) {
    if (!entry->frames) {
        return RUN(command, "render", entry->input, "--set", entry->change, "--threads", "2", "-o",
                   bench_format("%s/release.png", run->folder).text)
            .ms;
    }
    return bench_command_frame_ms(command, entry->input, entry->change, entry->frames, run->folder);
}

typedef struct least_times {
    double ms[CONTENDERS];
} least_times;

static least_times take_turns(const setting *run, const row *entry, int rounds) {
    least_times least = {{INFINITY, INFINITY}};
    for (int round = 0; round < rounds; round++) {
        for (int turn = 0; turn < CONTENDERS; turn++) {
            const int who = (round + turn) % CONTENDERS;
            least.ms[who] = fmin(least.ms[who], time_ms(run, run->commands[who], entry));
        }
    }
    return least;
}

static bench_text describe(const char *name, least_times least) {
    return bench_format("%s: %.1f ms against %.1f", name, least.ms[TODAY], least.ms[RELEASE]);
}

static void race(const setting *run, row entry) {
    const least_times least = take_turns(run, &entry, ROUNDS);
    bench_at_most(describe(entry.name, least).text, least.ms[TODAY] / least.ms[RELEASE], entry.target);
}

static void race_real_models(const setting *run, const char *assets) {
    double product = 1;
    for (int i = 0; i < REAL_MODELS; i++) {
        const real_model model = real_model_at(assets, i);
        const least_times least =
            take_turns(run, &(row){model.name, model.path.text, .change = NOTHING}, ROUNDS);
        printf("  %s\n", describe(model.name, least).text);
        product *= least.ms[RELEASE] / least.ms[TODAY];
    }
    bench_at_least("the geometric mean over these models", pow(product, 1.0 / REAL_MODELS), 3);
}

// Once is enough, at many seconds a turn.
static void race_instances(const setting *run) {
    const row field = {"100,000 instances, with AO and shadows", "bench/scenes/field.yaml",
                       .change = NOTHING};
    const least_times least = take_turns(run, &field, 1);
    bench_at_least(describe(field.name, least).text, least.ms[RELEASE] / least.ms[TODAY], 4);
}

static void race_assets(const setting *run, const char *assets) {
    const bench_text bunny = bench_format("objects.model.mesh=%s/ply/stanford-bunny/bun_zipper.ply", assets);
    race(run, (row){"the bunny on a floor", "bench/scenes/model.yaml", bunny.text, .target = NO_SLOWER});

    // Release 1 leaves out their glass, clear coat and sheen.
    static const char *const layered[] = {"ToyCar", "GlassHurricaneCandleHolder"};
    for (size_t i = 0; i < COUNT_OF(layered); i++) {
        const bench_text path = bench_format("%s/gltf/%s/%s.gltf", assets, layered[i], layered[i]);
        race(run, (row){layered[i], path.text, NOTHING, .target = 2});
    }
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("usage: release FOLDER TESSERA RELEASED_TESSERA [ASSETS]\n", stderr);
        return 2;
    }
    const setting run = {arguments[1], {arguments[2], arguments[3]}};
    const bench_text terrain =
        bench_format("objects.terrain.mesh=%s", terrain_file(run.folder, 1000 * 1000).text);

    printf("On %s.\n", bench_processor().text);
    puts("Frames of 960x540 on one thread, today's time over release 1's:");
    race(&run, (row){"a million triangles", "bench/scenes/dense.yaml", terrain.text, "0-4", NO_SLOWER});
    race(&run, (row){"the city", "bench/scenes/city.yaml", NOTHING, "0-4", NO_SLOWER});
    race(&run, (row){"relief", "bench/scenes/relief.yaml", NOTHING, "0-3", NO_SLOWER});
    race(&run, (row){"slats, with shadows and AO", "bench/scenes/slats.yaml", NOTHING, "0-4", NO_SLOWER});

    puts("Whole processes on two threads, today's time over release 1's:");
    race(&run, (row){"a million triangles", "bench/scenes/dense.yaml", terrain.text, .target = NO_SLOWER});
    race(&run, (row){"the showcase", "scenes/showcase.scene.yaml", NOTHING, .target = NO_SLOWER});
    if (count > 4) {
        race_assets(&run, arguments[4]);
    }

    puts("Whole processes with defaults at 1280x720, as times release 1's speed:");
    race_instances(&run);
    if (count > 4) {
        race_real_models(&run, arguments[4]);
    } else {
        puts("real models are left out: ASSETS does not name a folder that holds them");
    }
    return 0;
}
