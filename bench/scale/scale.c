// Occlusion culling by frame times, and growth by whole processes.
#include "support/terrain.h"
#include "support/turns.h"

#include <math.h>

enum { MILLION = 1000 * 1000 };

static const char DENSE[] = "bench/scenes/dense.yaml";

typedef struct setting {
    const char *folder, *command;
} setting;

static bench_text terrain_setting(const setting *run, int triangles) {
    return bench_format("objects.terrain.mesh=%s", terrain_file(run->folder, triangles).text);
}

static void measure_culling(const setting *run) {
    static const char city[] = "bench/scenes/city.yaml";
    const bench_text terrain = terrain_setting(run, MILLION);
    tsr_context *context = bench_context(0, NULL);

    bench_pair ms;
    for (int samples = 4; samples > 0; samples /= 4) {
        const bench_text change = bench_format("image.samples=%d", samples);
        ms = bench_two(context, (bench_input){city, OVERRIDES(change.text)},
                       (bench_input){city, OVERRIDES(change.text, "image.culling=false")}, 5);
        printf("a street in a city of 10M triangles, 1920x1080x%d: %.1f ms, and %.1f ms without occlusion "
               "culling\n",
               samples, ms.first, ms.second);
        bench_at_least("times the speed without culling", ms.second / ms.first, 5);
    }
    ms = bench_two(context, (bench_input){DENSE, OVERRIDES(terrain.text)},
                   (bench_input){DENSE, OVERRIDES(terrain.text, "image.culling=false")}, 25);
    printf("a terrain that hides nothing: %.1f ms, and %.1f ms without occlusion culling\n", ms.first,
           ms.second);
    bench_at_most("per cent that culling costs", 100 * (ms.first / ms.second - 1), 5);
    tsr_context_free(context);
}

static process_cost render(const setting *run, const char *scene, const char *size, const char *samples,
                           const char *change) {
    return RUN(run->command, "render", scene, "--size", size, "--samples", samples, "--set", change, "-o",
               bench_format("%s/scale.png", run->folder).text);
}

static process_cost better(process_cost a, process_cost b) {
    return a.ms < b.ms ? a : b;
}

static void grow_triangles(const setting *run) {
    process_cost costs[2];
    for (int i = 0; i < 2; i++) {
        const bench_text terrain = terrain_setting(run, (i ? 20 : 2) * MILLION);
        costs[i] = better(render(run, DENSE, "1920x1080", "4", terrain.text),
                          render(run, DENSE, "1920x1080", "4", terrain.text));
    }
    printf("a PLY to a PNG: 2M triangles take %.0f ms, and 20M take %.0f ms\n", costs[0].ms, costs[1].ms);
    bench_at_most("time for 10x the triangles", costs[1].ms / costs[0].ms, 11);
    bench_at_most("peak bytes a triangle", costs[1].peak_bytes / (20 * MILLION), 80);

    const process_cost defaults = RUN(run->command, "render", terrain_file(run->folder, 20 * MILLION).text,
                                      "-o", bench_format("%s/scale.png", run->folder).text);
    printf("the 20M triangles with default AO and shadows: %.0f ms\n", defaults.ms);
    bench_at_most("peak bytes a triangle", defaults.peak_bytes / (20 * MILLION), 80);
}

static void grow_pixels(const setting *run) {
    const bench_text terrain = terrain_setting(run, MILLION / 100);
    const process_cost tenth = render(run, DENSE, "5181x5181", "4", terrain.text);
    const process_cost whole = render(run, DENSE, "16384x16384", "4", terrain.text);
    const process_cost sixteen = render(run, DENSE, "16384x16384", "16", terrain.text);
    printf("16384x16384 to a PNG: %.0f ms at 4 samples and %.0f ms at 16; a tenth of the pixels, %.0f ms\n",
           whole.ms, sixteen.ms, tenth.ms);
    bench_at_most("time for 10x the pixels", whole.ms / tenth.ms, 11);
    bench_at_most("peak bytes a pixel", fmax(whole.peak_bytes, sixteen.peak_bytes) / (16384.0 * 16384), 12);
}

static void grow_instances(const setting *run) {
    const process_cost cost = render(run, "bench/scenes/field.yaml", "1280x720", "4", "ao.method=disc");
    printf("100,000 instances of 1,024 triangles, with AO and shadows: %.0f ms and %.0f MiB, or %.1f bytes a "
           "triangle\n",
           cost.ms, cost.peak_bytes / (1 << 20), cost.peak_bytes / (1e5 * 1024));
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: scale FOLDER TESSERA\n", stderr);
        return 2;
    }
    const setting run = {arguments[1], arguments[2]};
    grow_instances(&run);
    grow_triangles(&run);
    grow_pixels(&run);
    measure_culling(&run);
    return 0;
}
