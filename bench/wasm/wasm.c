// The npm package's command against a native one. They take turns, and each is given its least time.
#include "support/other_build.h"
#include "support/terrain.h"

#include <math.h>

enum { WASM, NATIVE, CONTENDERS };
enum { ROUNDS = 3 };

#define TARGET 2.5
#define NOTHING "image.exposure=0"

typedef struct setting {
    const char *folder, *commands[CONTENDERS];
} setting;

static void race(const setting *run, const char *name, const char *input, const char *change) {
    double least[CONTENDERS] = {INFINITY, INFINITY};
    for (int turn = 0; turn < ROUNDS * CONTENDERS; turn++) {
        const int who = turn % CONTENDERS;
        least[who] =
            fmin(least[who], bench_command_frame_ms(run->commands[who], input, change, "0-2", run->folder));
    }
    bench_at_most(bench_format("%s: %.1f ms over %.1f", name, least[WASM], least[NATIVE]).text,
                  least[WASM] / least[NATIVE], TARGET);
}

static void print_start(const setting *run) {
    double least[CONTENDERS] = {INFINITY, INFINITY};
    for (int turn = 0; turn < ROUNDS * CONTENDERS; turn++) {
        const int who = turn % CONTENDERS;
        least[who] = fmin(least[who], RUN(run->commands[who], "render", "scenes/models/figure.gltf", "--size",
                                          "256x256", "-o", "-")
                                          .ms);
    }
    printf("A whole process for a small picture: %.0f ms, and natively %.0f\n", least[WASM], least[NATIVE]);
}

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("usage: wasm FOLDER NPM_TESSERA NATIVE_TESSERA\n", stderr);
        return 2;
    }
    const setting run = {arguments[1], {arguments[2], arguments[3]}};
    const bench_text terrain =
        bench_format("objects.terrain.mesh=%s", terrain_file(run.folder, 1000 * 1000).text);

    puts("Frames of 960x540 on one thread, WebAssembly's time over the native one:");
    race(&run, "a million triangles", "bench/scenes/dense.yaml", terrain.text);
    race(&run, "the city", "bench/scenes/city.yaml", NOTHING);
    race(&run, "relief", "bench/scenes/relief.yaml", NOTHING);
    race(&run, "slats, with shadows and AO", "bench/scenes/slats.yaml", NOTHING);
    race(&run, "glass, path traced", "scenes/glass.scene.yaml", "path.samples=1");
    print_start(&run);
    return 0;
}
