// Frames against llvmpipe's, then on each instruction set, then on one thread and two.
#include "speed/llvmpipe.h"
#include "support/crowd.h"
#include "support/terrain.h"
#include "support/turns.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 15 };

// The two pictures must be this close, in decibels. A missing light or map gives under 30.
#define LEAST_PSNR 36.0

typedef struct workload {
    const char *name;
    double target;
    bench_text path, setting;
} workload;

static tsr_scene *load(tsr_context *context, const workload *work, int samples) {
    return bench_scene(context, work->path.text,
                       OVERRIDES(work->setting.text, bench_format("image.samples=%d", samples).text));
}

// Leaves both pictures under names that begin with `stem`, to be looked at.
static double likeness(tsr_context *context, const tsr_scene *scene, const llvmpipe *peer, const char *stem) {
    tsr_frame *frame = bench_frame(context, scene, 0);
    const tsr_image *ours = tsr_frame_layer(frame, TSR_LAYER_COLOR);
    tsr_image *theirs = llvmpipe_picture(peer);
    tsr_difference difference;
    tsr_error error;
    bench_require(tsr_image_write(ours, bench_format("%s.png", stem).text, &error) &&
                      tsr_image_write(theirs, bench_format("%s.llvmpipe.png", stem).text, &error) &&
                      tsr_compare(context, theirs, ours, NULL, &difference, &error) &&
                      (difference.psnr >= LEAST_PSNR ||
                       FAIL(&error, "%s: the pictures do not match: %.1f dB", stem, difference.psnr)),
                  &error);
    tsr_image_free(theirs);
    tsr_frame_free(frame);
    return difference.psnr;
}

static void race(tsr_context *context, const workload *work, int samples, const char *folder) {
    tsr_scene *scene = load(context, work, samples);
    llvmpipe *peer = llvmpipe_create(scene, tsr_context_threads(context));
    const double psnr =
        likeness(context, scene, peer, bench_format("%s/%s-%d", folder, work->name, samples).text);
    double ours = HUGE_VAL;
    double theirs = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmin(ours, bench_statistics(context, scene).render_ms);
        theirs = fmin(theirs, llvmpipe_draw(peer));
    }
    printf("%s, %d sample%s: %.1f ms against %.0f ms for %s; %.2fx; the pictures agree to %.1f dB\n",
           work->name, samples, samples > 1 ? "s" : "", ours, theirs, llvmpipe_name(), theirs / ours, psnr);
    if (samples == 1) {
        bench_at_least("times llvmpipe's speed", theirs / ours, work->target);
    }
    llvmpipe_free(peer);
    tsr_scene_free(scene);
}

static void vary_machine(const workload *work) {
    const machine_times ms =
        bench_machines(work->name, (bench_input){work->path.text, OVERRIDES(work->setting.text)}, ROUNDS);
    bench_at_least("speed on two threads over one", ms.thread_gain, 1.85);
}

int main(int count, char **arguments) {
    const char *folder = count > 1 ? arguments[1] : ".";
    const workload works[] = {
        {"dense",
         5,
         {"bench/scenes/dense.yaml"},
         bench_format("objects.terrain.mesh=%s", terrain_file(folder, 1000 * 1000).text)},
        {"lit", 8, crowd_file(folder, (crowd){96, 16, 0}), {"image.anisotropy=1"}},
        {"relief", 4, {"bench/scenes/relief.yaml"}, {"image.anisotropy=1"}},
    };
    tsr_context *context = bench_context(0, NULL);
    printf("1920x1080 on %d threads with %s; the best of %d frames, taking turns\n",
           tsr_context_threads(context), tsr_context_isa(context), ROUNDS);
    for (int samples = 1; samples <= 4; samples *= 4) {
        for (size_t i = 0; i < COUNT_OF(works); i++) {
            race(context, &works[i], samples, folder);
        }
    }
    tsr_context_free(context);
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        vary_machine(&works[i]);
    }
    return 0;
}
