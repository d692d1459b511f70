// Today's command against release 1's. They take turns, and each is given its least time.
#include "support/other_build.h"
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

static void race(const setting *run, row entry) {
    double least[CONTENDERS] = {INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < CONTENDERS; turn++) {
            const int who = (round + turn) % CONTENDERS;
            least[who] = fmin(least[who], time_ms(run, run->commands[who], &entry));
        }
    }
    bench_at_most(bench_format("%s: %.1f ms over %.1f", entry.name, least[TODAY], least[RELEASE]).text,
                  least[TODAY] / least[RELEASE], entry.target);
}

static void race_assets(const setting *run, const char *assets) {
    const bench_text bunny = bench_format("objects.model.mesh=%s/ply/stanford-bunny/bun_zipper.ply", assets);
    race(run, (row){"the bunny on a floor", "bench/scenes/model.yaml", bunny.text, .target = NO_SLOWER});
    const struct {
        const char *name;
        double target; // release 1 leaves out the glass, clear coat and sheen of the last two
    } models[] = {{"WaterBottle", NO_SLOWER}, {"ToyCar", 2}, {"GlassHurricaneCandleHolder", 2}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const char *name = models[i].name;
        const bench_text path = bench_format("%s/gltf/%s/%s.gltf", assets, name, name);
        race(run, (row){name, path.text, NOTHING, .target = models[i].target});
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
    } else {
        puts("real models are left out: ASSETS does not name a folder that holds them");
    }
    return 0;
}
