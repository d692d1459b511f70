// Usage: simulation FOLDER, where the folder holds this benchmark's scenes.
#include "anim/pose.h"
#include "support/bench.h"

#include <stdio.h>
#include <string.h>

enum { FRAMES = 12, ROUNDS = 5 };

#define FLUID_SECONDS 0.1

// Between the first and the last report of progress, which leaves out starting and drawing.
typedef struct step_timer {
    double start, ms_a_step;
} step_timer;

static void time_steps(void *user, const char *stage, size_t done, size_t total) {
    step_timer *timer = user;
    if (strcmp(stage, "simulating") == 0 && done == 0) {
        timer->start = clock_ms();
    } else if (strcmp(stage, "simulating") == 0 && done == total) {
        timer->ms_a_step = (clock_ms() - timer->start) / (double)total;
    }
}

static double step_ms(const char *path, const char *const *overrides) {
    tsr_context *context = bench_context(0, NULL);
    tsr_scene *scene = bench_scene(context, path, overrides);
    step_timer timer = {0};
    context->options.on_progress = time_steps;
    context->options.user = &timer;
    arena memory = {0};
    tsr_error error;
    bench_require(scene_pose(context, &memory, scene, FLUID_SECONDS, &error) != NULL, &error);
    arena_free(&memory);
    tsr_scene_free(scene);
    tsr_context_free(context);
    return timer.ms_a_step;
}

// The sizes take turns, so that a slow spell of the machine falls on both.
static void compare_sizes(const char *folder, const char *name, const char *const *tenfold) {
    const bench_text path = bench_format("%s/%s.scene.yaml", folder, name);
    double small = 0;
    double large = 0;
    for (int round = 0; round < ROUNDS; round++) {
        small += step_ms(path.text, OVERRIDES(NULL)) / ROUNDS;
        large += step_ms(path.text, tenfold) / ROUNDS;
    }
    printf("a step of %s: %.2f ms for 10,000 particles, %.2f ms for 100,000\n", name, small, large);
    bench_at_most(bench_format("%s: cost of a step with 10 times the particles", name).text, large / small,
                  13);
}

static void time_billboards(const char *folder) {
    tsr_context *context = bench_context(0, NULL);
    tsr_scene *scene =
        bench_scene(context, bench_format("%s/billboards.scene.yaml", folder).text, OVERRIDES(NULL));
    tsr_render_options options = tsr_default_render_options();
    const double start = clock_ms();
    for (int number = 1; number <= FRAMES; number++) {
        options.time = number / 24.0;
        tsr_error error;
        tsr_frame *frame = tsr_render(context, scene, &options, &error);
        bench_require(frame != NULL, &error);
        tsr_frame_free(frame);
    }
    bench_at_most("100,000 billboards at 720p with 4 samples: seconds to simulate and draw a frame",
                  (clock_ms() - start) / FRAMES / 1000, 1);
    tsr_scene_free(scene);
    tsr_context_free(context);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: simulation FOLDER\n", stderr);
        return 2;
    }
    time_billboards(arguments[1]);
    compare_sizes(arguments[1], "liquid", OVERRIDES("objects.0.liquid.size=[2.5, 0.32, 1]"));
    compare_sizes(arguments[1], "gas",
                  OVERRIDES("objects.0.gas.count=100000", "objects.0.gas.region=[5, 4, 5]"));
    return 0;
}
