// `tessera render`: a scene or a model to image files, an animated PNG or standard output.
#include "cli/json.h"
#include "cli/options.h"
#include "cli/render_plan.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>

typedef struct render_job {
    const invocation *call;
    render_plan plan;
    tsr_scene *scene;
    tsr_apng *animations[TSR_LAYER_COUNT];
    size_t frames_written;
    size_t frames_planned; // counted only for the progress bar
    output_name last_file;
    json_t *statistics; // an array with an entry for each frame; NULL without --stats
} render_job;

typedef struct frame_task {
    const render_job *job;
    int number;
    tsr_frame *frame; // NULL: it failed
    tsr_error error;
} frame_task;

static void *render_frame(void *pending) {
    frame_task *task = pending;
    const render_job *job = task->job;
    tsr_render_options options = job->plan.options;
    if (job->plan.by_frame) {
        options.time = task->number / tsr_scene_fps(job->scene);
    }
    task->frame = tsr_render(job->call->context, job->scene, &options, &task->error);
    return NULL;
}

static bool record_frame(const render_job *job, const tsr_frame *frame, const char *file, double write_ms,
                         tsr_error *error) {
    const tsr_frame_stats *cost = tsr_frame_statistics(frame);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)));
    json_t *entry = json_pack("{so ss sf sf sf sf sI sI}", "file", json_from_text(file), "hash", hash,
                              "ao_ms", cost->ao_ms, "shadow_ms", cost->shadow_ms, "render_ms",
                              cost->render_ms, "write_ms", write_ms, "triangles", (json_int_t)cost->triangles,
                              "triangles_drawn", (json_int_t)cost->triangles_drawn);
    return json_array_append_new(job->statistics, entry) == 0 || command_fail(error, "out of memory");
}

static bool write_layer(render_job *job, int number, tsr_layer layer, const tsr_image *image,
                        tsr_error *error) {
    if (job->plan.destination == TO_STANDARD_OUTPUT) {
        job->last_file = job->plan.pattern;
        return tsr_stream_png(image, stdout, error);
    }
    if (!output_name_for(&job->plan.pattern, number, layer, &job->last_file, error) ||
        !command_may_write(job->call, job->last_file.text, error)) {
        return false;
    }
    if (job->plan.destination == TO_FILES) {
        return tsr_image_write(image, job->last_file.text, error);
    }
    tsr_apng **animation = &job->animations[layer];
    *animation = *animation ? *animation : tsr_apng_create(tsr_scene_fps(job->scene), error);
    return *animation && tsr_apng_add(*animation, image, error) &&
           (number < job->plan.last_frame || tsr_apng_write(*animation, job->last_file.text, error));
}

// The colour is written last, so that its file shows that the frame is whole.
static bool write_frame(render_job *job, const frame_task *task, tsr_error *error) {
    const double start = terminal_clock_ms();
    for (int layer = TSR_LAYER_COUNT; layer-- > 0;) {
        const tsr_image *image = tsr_frame_layer(task->frame, layer);
        if (image && !write_layer(job, task->number, layer, image, error)) {
            return false;
        }
    }
    job->frames_written++;
    return !job->statistics ||
           record_frame(job, task->frame, job->last_file.text, terminal_clock_ms() - start, error);
}

// The new thread takes no signals. They go to this one, which holds them back while a file is half written.
static bool start_rendering(pthread_t *thread, frame_task *task) {
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    const bool started = pthread_create(thread, NULL, render_frame, task) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

// Writes one frame while the next, if there is one, is being rendered. Then `task` is that next one.
static bool write_and_advance(render_job *job, frame_task *task, tsr_error *error) {
    frame_task next = {.job = job, .number = plan_frame_after(&job->plan, task->number)};
    const bool more = next.number != NO_FRAME;
    terminal_frames(job->call->terminal, job->frames_written + 1, job->frames_planned);
    pthread_t thread;
    const bool overlapped =
        more && tsr_context_threads(job->call->context) > 1 && start_rendering(&thread, &next);
    const bool written = write_frame(job, task, error);
    tsr_frame_free(task->frame);
    if (!written) {
        tsr_context_cancel(job->call->context);
    }
    if (overlapped) {
        pthread_join(thread, NULL);
    } else if (more && written) {
        render_frame(&next);
    }
    *task = next;
    return written;
}

static bool render_frames(render_job *job, tsr_error *error) {
    job->frames_planned = job->call->terminal->shows_progress ? plan_count_frames(&job->plan) : 0;
    terminal_frames(job->call->terminal, 0, job->frames_planned);
    frame_task task = {.job = job, .number = plan_frame_after(&job->plan, NO_FRAME)};
    if (task.number != NO_FRAME) {
        render_frame(&task);
    }
    while (task.number != NO_FRAME) {
        if (!task.frame) {
            return job->plan.by_frame
                       ? command_fail(error, "%s (at frame %d)", task.error.message, task.number)
                       : command_fail(error, "%s", task.error.message);
        }
        if (!write_and_advance(job, &task, error)) {
            tsr_frame_free(task.frame);
            return false;
        }
    }
    return true;
}

static bool render_with_statistics(render_job *job, const char *path, double load_ms, tsr_error *error) {
    const tsr_context *context = job->call->context;
    job->statistics = json_array();
    const bool done =
        render_frames(job, error) &&
        json_write(json_pack("{ss si sf sO}", "isa", tsr_context_isa(context), "threads",
                             tsr_context_threads(context), "load_ms", load_ms, "frames", job->statistics),
                   path, error);
    json_decref(job->statistics);
    return done;
}

static void print_status(const render_job *job) {
    terminal_clear(job->call->terminal);
    if (job->frames_written == 0) {
        fputs("no frame is left to render\n", stderr);
    } else if (job->frames_written == 1) {
        fprintf(stderr, "wrote %s\n", job->last_file.text);
    } else {
        fprintf(stderr, "wrote %zu frames to %s\n", job->frames_written, job->plan.pattern.text);
    }
}

static exit_status run(const invocation *call, tsr_error *error) {
    render_job job = {.call = call};
    const char *statistics = option_value(call, "--stats");
    const double start = terminal_clock_ms();
    job.scene = plan_from_flags(call, &job.plan, error) ? plan_load_scene(call, &job.plan, error) : NULL;
    const bool done =
        job.scene && plan_check_outputs(call, &job.plan, error) &&
        (statistics ? render_with_statistics(&job, statistics, terminal_clock_ms() - start, error)
                    : render_frames(&job, error));
    if (done && call->terminal->shows_progress && job.plan.destination != TO_STANDARD_OUTPUT) {
        print_status(&job);
    }
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        tsr_apng_free(job.animations[layer]);
    }
    tsr_scene_free(job.scene);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--output", "FILE", ".png, .apng, .jpg, .exr, .hdr, .pfm or - (default: NAME.png)", "-o"},
    {"--aov", "LAYERS", "also write these layers: ao, depth, normal, albedo, id", NULL},
    {"--time", "SECONDS", "render this moment", NULL},
    {"--frames", "A-B", "render these frames, both ends included, at image.fps", NULL},
    {"--turntable", NULL, "orbit the camera; without --frames or --time, for one whole turn", NULL},
    {"--shard", "I/N", "only every Nth frame, from the Ith", NULL},
    {"--skip-existing", NULL, "pass over frames whose files are there", NULL},
    {"--stats", "FILE", "write timings and pixel hashes as JSON; - is standard output", NULL},
};

const command render_command = {
    .name = "render",
    .operands = "INPUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary =
        "Render a scene file or a model to an image or an animation.\n"
        "In the output's name, #### becomes the frame number. The name - sends each frame to standard\n"
        "output as a PNG.",
    .examples =
        "  tessera render model.obj\n"
        "  tessera render part.stl --set objects.0.up=z --set ground=true --set camera.azimuth=120\n"
        "  tessera render room.scene.yaml -o out/room.png --size 1920x1080 --set ao.quality=high\n"
        "  tessera render room.scene.yaml -o room.exr --aov depth,normal\n"
        "  tessera render model.obj --turntable -o turn.apng --size 480x480\n"
        "  tessera render walk.scene.yaml --frames 0-239 -o 'frames/####.png' --shard 1/4 --skip-existing\n"
        "  tessera render walk.scene.yaml --frames 0-239 -o - | ffmpeg -r 24 -i - -pix_fmt yuv420p "
        "walk.mp4\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
