// The path tracer's accuracy, speed, scaling and memory, and the rasterizer's `environment.shadows`.
//
// usage: path FOLDER TESSERA
#include "cycles.h"

#include "base/vector.h"
#include "image/image.h"

#include <time.h>

enum { CONVERGED_SAMPLES = 1024, PEER_SAMPLES = 64, BLOCK = 8, TRIES = 3 };

typedef struct trial {
    const char *folder;
    const char *name;
    bool is_diffuse;
    bench_text panorama; // may be empty
    tsr_context *context;
} trial;

// A blue gradient over dull ground, with a sun 2 degrees wide that has four fifths of the light.
static bench_text write_sky(const char *folder) {
    enum { WIDTH = 1024, HEIGHT = 512 };
    tsr_error error;
    tsr_image *image = tsr_image_create(WIDTH, HEIGHT, 3, TSR_FLOAT, &error);
    bench_require(image, &error);
    const vec3 sun = vec3_normalize((vec3){-0.5F, 0.65F, 0.55F});
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double polar = PI * (y + 0.5) / HEIGHT;
            const double bearing = 2 * PI * (x + 0.5) / WIDTH - PI;
            const vec3 way = {(float)(sin(polar) * sin(bearing)), (float)cos(polar),
                              (float)(-sin(polar) * cos(bearing))};
            ((vec3 *)image_row(image, y))[x] =
                vec3_dot(way, sun) > 0.99985F ? (vec3){5400, 5000, 4300}
                : way.y > 0 ? vec3_lerp((vec3){0.25F, 0.28F, 0.32F}, (vec3){0.05F, 0.1F, 0.25F}, way.y)
                            : vec3_splat(0.04F);
        }
    }
    const bench_text path = bench_format("%s/sunny.exr", folder);
    bench_require(tsr_image_write(image, path.text, &error), &error);
    tsr_image_free(image);
    return path;
}

static double block_mean(const tsr_image *image, int left, int top, int side, int channel) {
    double sum = 0;
    for (int y = top; y < top + side; y++) {
        for (int x = left; x < left + side; x++) {
            sum += (double)image_value(image, (size_t)y * (size_t)image->width + (size_t)x, channel);
        }
    }
    return sum / (side * side);
}

// The mean absolute difference of x / (1 + x) between blocks, over the truth's mean, as a percentage.
static double error_of(const tsr_image *image, const tsr_image *truth, int side) {
    double difference = 0;
    double total = 0;
    for (int top = 0; top + side <= truth->height; top += side) {
        for (int i = 0; i < truth->width / side * 3; i++) {
            const double found = block_mean(image, i / 3 * side, top, side, i % 3);
            const double expected = block_mean(truth, i / 3 * side, top, side, i % 3);
            difference += fabs(found / (1 + found) - expected / (1 + expected));
            total += expected / (1 + expected);
        }
    }
    return 100 * difference / total;
}

static bench_text path_of(const trial *test) {
    return bench_format("bench/path/scenes/%s.scene.yaml", test->name);
}

// `second` and `third` may be NULL.
static tsr_scene *load(const trial *test, const char *first, const char *second, const char *third) {
    const bench_text sky =
        bench_format("environment.map=%s", test->panorama.text[0] ? test->panorama.text : "none");
    return bench_scene(test->context, path_of(test).text, OVERRIDES(sky.text, first, second, third));
}

typedef struct timed_frame {
    tsr_frame *frame;
    const tsr_image *image;
    double processor_seconds, seconds;
} timed_frame;

// The best of several tries. It frees the scene.
static timed_frame render(const trial *test, tsr_scene *scene, int tries, bool cold) {
    timed_frame best = {.processor_seconds = HUGE_VAL, .seconds = HUGE_VAL};
    for (int i = 0; i < tries; i++) {
        tsr_frame_free(best.frame);
        tsr_context_trim(test->context, cold ? 0 : UINT64_MAX);
        const clock_t start = clock();
        const double start_ms = clock_ms();
        best.frame = bench_linear_frame(test->context, scene);
        best.processor_seconds = fmin(best.processor_seconds, (double)(clock() - start) / CLOCKS_PER_SEC);
        best.seconds = fmin(best.seconds, (clock_ms() - start_ms) / 1000);
    }
    best.image = tsr_frame_layer(best.frame, TSR_LAYER_COLOR);
    tsr_scene_free(scene);
    return best;
}

static timed_frame trace(const trial *test, int samples, int seed, int tries) {
    return render(test,
                  load(test, bench_format("path.samples=%d", samples).text,
                       bench_format("path.seed=%d", seed).text, NULL),
                  tries, false);
}

// Each renderer's noise is measured against its own converged picture, so that their materials need not
// agree. The time is interpolated between powers of two, in logarithms.
static double seconds_to_reach(const trial *test, const tsr_image *truth, double goal) {
    double last_noise = 0;
    double last_seconds = 0;
    for (int samples = 8;; samples *= 2) {
        const timed_frame made = trace(test, samples, 0, TRIES);
        const double noise = error_of(made.image, truth, 1);
        tsr_frame_free(made.frame);
        printf("%s: %d samples leave %.2f%% in %.3f s\n", test->name, samples, noise, made.processor_seconds);
        if (noise <= goal) {
            return last_noise == 0 ? made.processor_seconds
                                   : last_seconds * pow(made.processor_seconds / last_seconds,
                                                        log(last_noise / goal) / log(last_noise / noise));
        }
        if (samples >= CONVERGED_SAMPLES) {
            return HUGE_VAL;
        }
        last_noise = noise;
        last_seconds = made.processor_seconds;
    }
}

static void against_cycles(const trial *test) {
    tsr_scene *scene = load(test, NULL, NULL, NULL);
    const cycles_render converged =
        cycles_run(test->folder, scene, test->panorama.text, CONVERGED_SAMPLES, 1, true);
    const cycles_render quick = cycles_run(test->folder, scene, test->panorama.text, PEER_SAMPLES, 0, false);
    tsr_scene_free(scene);
    const timed_frame truth = trace(test, CONVERGED_SAMPLES, 1, 1);
    const bench_text label = bench_format("%s: error against Cycles in 8x8 blocks, %%", test->name);
    if (test->is_diffuse) {
        bench_at_most(label.text, error_of(truth.image, converged.image, BLOCK), 1.5);
    } else {
        printf("%s: %.2f\n", label.text, error_of(truth.image, converged.image, BLOCK));
    }
    const double goal = error_of(quick.image, converged.image, 1);
    printf("%s: Cycles's %d samples leave %.2f%% in %.3f s\n", test->name, PEER_SAMPLES, goal,
           quick.processor_seconds);
    bench_at_least(bench_format("%s: Cycles's processor time over ours, at equal noise", test->name).text,
                   quick.processor_seconds / seconds_to_reach(test, truth.image, goal), 3);
    tsr_frame_free(truth.frame);
    tsr_image_free(converged.image);
    tsr_image_free(quick.image);
}

static double seconds_on(trial test, int threads) {
    test.context = bench_context(threads, NULL);
    const timed_frame made =
        render(&test, load(&test, "image.width=256", "image.height=192", NULL), TRIES, false);
    tsr_frame_free(made.frame);
    tsr_context_free(test.context);
    return made.seconds;
}

static double peak_bytes(const trial *test, const char *program, const char *samples) {
    return RUN(program, "render", path_of(test).text, "--set", samples, "-o",
               bench_format("%s/path.png", test->folder).text)
        .peak_bytes;
}

static timed_frame rasterize_outdoors(const trial *test, const char *shadows) {
    tsr_scene *scene =
        bench_scene(test->context, path_of(test).text,
                    OVERRIDES(bench_format("environment.map=%s", test->panorama.text).text, "image.width=640",
                              "image.height=480", "image.integrator=raster", shadows));
    return render(test, scene, TRIES, true);
}

static void shadows_of_the_panorama(const trial *test) {
    tsr_scene *scene =
        bench_scene(test->context, path_of(test).text,
                    OVERRIDES(bench_format("environment.map=%s", test->panorama.text).text, "image.width=640",
                              "image.height=480", "path.bounces=0", "path.samples=32"));
    const timed_frame truth = render(test, scene, 1, false);
    const timed_frame without = rasterize_outdoors(test, "environment.shadows=false");
    const timed_frame with = rasterize_outdoors(test, "environment.shadows=true");
    printf("raster against direct light, without environment.shadows: %.1f%%\n",
           error_of(without.image, truth.image, 1));
    bench_at_most("raster with environment.shadows against direct light, %",
                  error_of(with.image, truth.image, 1), 6);
    bench_at_most("its time over that without", with.processor_seconds / without.processor_seconds, 2);
    tsr_frame_free(truth.frame);
    tsr_frame_free(without.frame);
    tsr_frame_free(with.frame);
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: path FOLDER TESSERA\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *folder = arguments[1];
    tsr_context *context = bench_context(0, NULL);
    const trial outdoor = {folder, "outdoor", true, write_sky(folder), context};
    const trial room = {folder, "room", true, {""}, context};
    const trial glass = {folder, "glass", false, {""}, context};
    // First, since a child's peak starts from the size of this process.
    const double few = peak_bytes(&room, arguments[2], "path.samples=32");
    bench_at_most("memory at 1024 samples over that at 32",
                  peak_bytes(&room, arguments[2], "path.samples=1024") / few, 1.05);
    shadows_of_the_panorama(&outdoor);
    against_cycles(&room);
    against_cycles(&outdoor);
    against_cycles(&glass);
    bench_at_least("two threads over one", seconds_on(room, 1) / seconds_on(room, 2), 1.85);
    tsr_context_free(context);
    return 0;
}
