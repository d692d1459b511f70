// Frames against the fastest llvmpipe's, then on each instruction set, then on one thread and two.
#include "speed/peer_process.h"
#include "support/crowd.h"
#include "support/terrain.h"
#include "support/turns.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 15, MESAS = 2, WIDTHS = 2, NARROWEST_BITS = 256 };

// The two pictures must be this close, in decibels. A missing light or map gives under 30.
#define LEAST_PSNR 36.0

typedef struct setting {
    const char *folder;
    const char *mesas[MESAS]; // as peer_job's libraries
    tsr_context *context;
} setting;

typedef struct workload {
    const char *name;
    double target;
    bench_text path, change;
} workload;

typedef struct rival {
    peer_process process;
    double psnr, ms;
} rival;

static double likeness(tsr_context *context, const tsr_image *ours, const char *path) {
    tsr_difference difference;
    tsr_error error;
    tsr_image *theirs = tsr_image_read(path, &error);
    bench_require(theirs && tsr_compare(context, theirs, ours, NULL, &difference, &error) &&
                      (difference.psnr >= LEAST_PSNR ||
                       FAIL(&error, "%s: the pictures do not match: %.1f dB", path, difference.psnr)),
                  &error);
    tsr_image_free(theirs);
    return difference.psnr;
}

// Each Mesa at each width that works. Leaves all pictures under names that begin with `stem`, to be looked
// at.
static size_t enter_rivals(const setting *run, const tsr_scene *scene, peer_job job, const char *stem,
                           rival *rivals) {
    tsr_frame *frame = bench_frame(run->context, scene, 0);
    const tsr_image *ours = tsr_frame_layer(frame, TSR_LAYER_COLOR);
    tsr_error error;
    bench_require(tsr_image_write(ours, bench_format("%s.png", stem).text, &error), &error);
    size_t count = 0;
    for (int i = 0; i < MESAS * WIDTHS; i++) {
        const bench_text picture = bench_format("%s.llvmpipe-%d.png", stem, i);
        job.libraries = run->mesas[i / WIDTHS];
        job.vector_bits = NARROWEST_BITS << i % WIDTHS;
        job.picture = picture.text;
        if (peer_start(&rivals[count].process, &job)) {
            rivals[count].psnr = likeness(run->context, ours, picture.text);
            rivals[count++].ms = HUGE_VAL;
        } else {
            bench_require(job.vector_bits > NARROWEST_BITS || FAIL(&error, "%s: a peer failed", stem),
                          &error);
            printf("  %s Mesa fails at %d bits\n", i < WIDTHS ? "the system's" : "the other",
                   job.vector_bits);
        }
    }
    tsr_frame_free(frame);
    return count;
}

static void race(const setting *run, const workload *work, int samples) {
    printf("%s, %d sample%s:\n", work->name, samples, samples > 1 ? "s" : "");
    const bench_text sampling = bench_format("image.samples=%d", samples);
    const peer_job job = {.scene = work->path.text, .overrides = {work->change.text, sampling.text}};
    tsr_scene *scene = bench_scene(run->context, job.scene, OVERRIDES(job.overrides[0], job.overrides[1]));
    rival rivals[MESAS * WIDTHS];
    const size_t count = enter_rivals(
        run, scene, job, bench_format("%s/%s-%d", run->folder, work->name, samples).text, rivals);

    double ours = HUGE_VAL;
    double fastest = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmin(ours, bench_statistics(run->context, scene).render_ms);
        for (rival *peer = rivals; peer < rivals + count; peer++) {
            // After a few rounds, one that takes twice the time of another is not going to win.
            if (round < 3 || peer->ms < 2 * fastest) {
                peer->ms = fmin(peer->ms, peer_frame_ms(&peer->process));
                fastest = fmin(fastest, peer->ms);
            }
        }
    }
    for (const rival *peer = rivals; peer < rivals + count; peer++) {
        printf("  %6.1f ms for %s, whose picture agrees to %.1f dB\n", peer->ms, peer->process.name.text,
               peer->psnr);
        peer_stop(&peer->process);
    }
    printf("  %6.1f ms for Tessera: %.2fx\n", ours, fastest / ours);
    if (samples == 1) {
        bench_at_least("times the fastest llvmpipe's speed", fastest / ours, work->target);
    }
    tsr_scene_free(scene);
}

static void vary_machine(const workload *work) {
    const machine_times ms =
        bench_machines(work->name, (bench_input){work->path.text, OVERRIDES(work->change.text)}, ROUNDS);
    bench_at_least("speed on two threads over one", ms.thread_gain, 1.85);
}

int main(int count, char **arguments) {
    if (count > 5 && strcmp(arguments[1], PEER_FLAG) == 0) {
        return peer_serve(arguments + 2);
    }
    if (count < 3) {
        fputs("usage: speed FOLDER MESA_LIBRARIES [ASSETS]\n", stderr);
        return 2;
    }
    const setting run = {arguments[1], {"", arguments[2]}, bench_context(0, NULL)};
    const char *assets = count > 3 ? arguments[3] : NULL;
    const workload works[] = {
        {"dense",
         8,
         {"bench/scenes/dense.yaml"},
         bench_format("objects.terrain.mesh=%s", terrain_file(run.folder, 1000 * 1000).text)},
        {"lit", 10, crowd_file(run.folder, (crowd){96, 16, 0}), {"image.anisotropy=1"}},
        {"relief", 4, {"bench/scenes/relief.yaml"}, {"image.anisotropy=1"}},
        {"textured",
         5,
         {"bench/scenes/textured.yaml"},
         bench_format("objects.bottles.children.bottle.mesh=%s/gltf/WaterBottle/WaterBottle.gltf",
                      assets ? assets : "")},
    };
    const size_t work_count = COUNT_OF(works) - !assets;
    if (!assets) {
        puts("textured is left out: ASSETS does not name a folder that holds its model");
    }
    printf("1920x1080 on %d threads of %s, with %s; the best of %d frames, taking turns\n",
           tsr_context_threads(run.context), bench_processor().text, tsr_context_isa(run.context), ROUNDS);
    for (int samples = 1; samples <= 4; samples *= 4) {
        for (size_t i = 0; i < work_count; i++) {
            race(&run, &works[i], samples);
        }
    }
    tsr_context_free(run.context);
    for (size_t i = 0; i < work_count; i++) {
        vary_machine(&works[i]);
    }
    return 0;
}
