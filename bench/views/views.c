// What a dataset costs: the views of one model share its loading and AO, and many models share a memory
// budget.
#include "support/bench.h"

#include <glob.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 5, MODELS = 100, MIB = 1 << 20 };

typedef struct setting {
    const char *folder, *command, *assets;
} setting;

static double time_views(const setting *run, const char *model, const char *views) {
    return RUN(run->command, "render", model, "--views", views, "--size", "256x256", "--threads", "2",
               "--set", "image.layer_sampling=center", "--aov", "depth:png16,id:png16", "-o",
               bench_format("%s/views/{view}.png", run->folder).text)
        .ms;
}

static void race_views(const setting *run, const char *name) {
    const bench_text model = bench_format("%s/%s", run->assets, name);
    double one = INFINITY;
    double many = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        one = fmin(one, time_views(run, model.text, "orbit:1"));
        many = fmin(many, time_views(run, model.text, "orbit:24"));
    }
    bench_at_most(bench_format("%s: %.0f ms over %.0f", strrchr(name, '/') + 1, many, one).text, many / one,
                  5);
}

// Models in different folders may have one name, so each gets a numbered scene.
static void weigh_models(const setting *run) {
    static const char *const extensions[] = {"gltf", "glb", "obj", "ply", "stl", "fbx", "3ds", "3mf"};
    glob_t found = {0};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        glob(bench_format("%s/*/*/*.%s", run->assets, extensions[i]).text,
             found.gl_pathc > 0 ? GLOB_APPEND : 0, NULL, &found);
    }
    const bench_text output = bench_format("%s/models/{name}.png", run->folder);
    const char *words[MODELS + 16] = {run->command,         "render", "--size",   "256x256",
                                      "--threads",          "2",      "--quiet",  "--aov",
                                      "depth:pfm,id:png16", "-o",     output.text};
    size_t used = 0;
    while (words[used]) {
        used++;
    }
    arena memory = {0};
    tsr_error error;
    const size_t count = found.gl_pathc < MODELS ? found.gl_pathc : MODELS;
    for (size_t i = 0; i < count; i++) {
        const bench_text scene = bench_format("objects: [{mesh: \"%s\"}]\n", found.gl_pathv[i]);
        const char *path = words[used++] =
            arena_format(&memory, &error, "%s/models/%zu.yaml", run->folder, i);
        bench_require(path && tsr_write_file(path, scene.text, strlen(scene.text), &error), &error);
    }
    bench_at_most(bench_format("MiB for %zu different models in one run", count).text,
                  bench_process(words).peak_bytes / MIB, 400);
    arena_free(&memory);
    globfree(&found);
}

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: views FOLDER TESSERA [ASSETS]\n", stderr);
        return 2;
    }
    if (count == 3) {
        puts("skipped: ASSETS does not name a folder of models");
        return 0;
    }
    const setting run = {arguments[1], arguments[2], arguments[3]};
    puts("24 views of 256x256 with colour, depth and masks, over one view's whole process:");
    race_views(&run, "gltf/FlightHelmet/FlightHelmet.gltf");
    race_views(&run, "gltf/WaterBottle/WaterBottle.gltf");
    race_views(&run, "ply/stanford-bunny/bun_zipper.ply");
    weigh_models(&run);
    return 0;
}
