// `tessera render`: a scene or a model to image files.
#include "cli/json.h"
#include "cli/options.h"
#include "cli/output_name.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { MAX_SECONDS = 1000 * 1000, MAX_FRAME = 999999999 };

typedef struct render_job {
    const invocation *call;
    output_name default_name;
    const char *pattern;
    int first_frame, last_frame;
    tsr_render_options options;
    tsr_scene *scene;
    json_t *statistics; // an array with an entry for each frame; NULL without --stats
} render_job;

typedef struct frame_task {
    const render_job *job;
    int number;
    tsr_frame *frame; // NULL: it failed
    tsr_error error;
} frame_task;

static bool add_layers(const char *list, unsigned *layers, tsr_error *error) {
    for (const char *name = list; *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ", ");
        int layer = 0;
        while (layer < TSR_LAYER_COUNT && (strlen(tsr_layer_name(layer)) != length ||
                                           strncmp(tsr_layer_name(layer), name, length) != 0)) {
            layer++;
        }
        if (layer == TSR_LAYER_COUNT) {
            return command_fail(error,
                                "--aov %s: unknown layer '%.*s'; there are ao, depth, normal, albedo and id",
                                list, (int)length, name);
        }
        *layers |= layer == TSR_LAYER_COLOR ? 0 : 1U << layer;
        name += length;
    }
    return true;
}

static bool plan_frames(render_job *job, tsr_error *error) {
    const char *frames = option_value(job->call, "--frames");
    if (!frames) {
        return option_number(job->call, "--time", 0, MAX_SECONDS, &job->options.time, error);
    }
    if (option_value(job->call, "--time")) {
        return command_fail(error, "give --time or --frames, not both");
    }
    char range[64];
    const bool single = !strchr(frames, '-');
    snprintf(range, sizeof range, "%.30s%s%.30s", frames, single ? "-" : "", single ? frames : "");
    if (!parse_pair(range, '-', &job->first_frame, &job->last_frame) || job->first_frame > job->last_frame) {
        return command_fail(error, "--frames %s: expected FIRST-LAST in rising order, such as 0-47", frames);
    }
    return job->first_frame == job->last_frame || output_name_is_numbered(job->pattern) ||
           command_fail(error, "%s: several frames need #### in the name, as in -o 'frames/####.png'",
                        job->pattern);
}

// Everything that can be wrong with the flags is found before any work is done.
static bool plan(render_job *job, tsr_error *error) {
    const char *output = option_value(job->call, "--output");
    job->default_name = output_name_default(job->call->operands[0]);
    job->pattern = output ? output : job->default_name.text;
    job->options = tsr_default_render_options();
    if (!tsr_image_type_for_path(job->pattern, &job->options.color_type, error)) {
        return false;
    }
    job->options.layer_type = job->options.color_type;
    size_t cursor = 0;
    for (const char *list = NULL; (list = option_next(job->call, "--aov", &cursor));) {
        if (!add_layers(list, &job->options.layers, error)) {
            return false;
        }
    }
    return plan_frames(job, error);
}

static void *render_frame(void *pending) {
    frame_task *task = pending;
    const render_job *job = task->job;
    tsr_render_options options = job->options;
    if (option_value(job->call, "--frames")) {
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

// The colour is written last, so that its file shows that the frame is whole. Leaves that file's name.
static bool write_frame(const frame_task *task, output_name *name, tsr_error *error) {
    const render_job *job = task->job;
    const double start = terminal_clock_ms();
    for (int layer = TSR_LAYER_COUNT; layer-- > 0;) {
        const tsr_image *image = tsr_frame_layer(task->frame, layer);
        if (image && !(output_name_for(job->pattern, task->number, layer, name, error) &&
                       tsr_image_write(image, name->text, error))) {
            return false;
        }
    }
    return !job->statistics || record_frame(job, task->frame, name->text, terminal_clock_ms() - start, error);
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
static bool write_and_advance(frame_task *task, tsr_error *error) {
    const invocation *call = task->job->call;
    frame_task next = {.job = task->job, .number = task->number + 1};
    const bool more = next.number <= task->job->last_frame;
    pthread_t thread;
    const bool overlapped = more && tsr_context_threads(call->context) > 1 && start_rendering(&thread, &next);
    output_name name;
    const bool written = write_frame(task, &name, error);
    tsr_frame_free(task->frame);
    if (overlapped) {
        pthread_join(thread, NULL);
    } else if (more && written) {
        render_frame(&next);
    }
    if (written && call->terminal->shows_progress) {
        terminal_clear(call->terminal);
        fprintf(stderr, "wrote %s\n", name.text);
    }
    *task = next;
    return written;
}

static bool render_frames(const render_job *job, tsr_error *error) {
    frame_task task = {.job = job, .number = job->first_frame};
    render_frame(&task);
    while (task.number <= job->last_frame) {
        if (!task.frame) {
            *error = task.error;
            return false;
        }
        if (!write_and_advance(&task, error)) {
            tsr_frame_free(task.frame);
            return false;
        }
    }
    return true;
}

static bool render_loaded(render_job *job, double load_ms, tsr_error *error) {
    if (option_value(job->call, "--time")) {
        const double nearest = rint(job->options.time * tsr_scene_fps(job->scene));
        job->first_frame = job->last_frame = nearest < MAX_FRAME ? (int)nearest : MAX_FRAME;
    }
    const char *path = option_value(job->call, "--stats");
    if (!path) {
        return render_frames(job, error);
    }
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

static exit_status run(const invocation *call, tsr_error *error) {
    render_job job = {.call = call};
    const double start = terminal_clock_ms();
    job.scene = plan(&job, error) ? command_load_scene(call, error) : NULL;
    const bool done = job.scene && render_loaded(&job, terminal_clock_ms() - start, error);
    tsr_scene_free(job.scene);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--output", "FILE", ".png, .jpg, .pfm, .hdr or .exr; #### is the frame number (default: NAME.png)",
     "-o"},
    {"--aov", "LIST", "also write these layers: ao, depth, normal, albedo, id", NULL},
    {"--time", "SECONDS", "render this moment", NULL},
    {"--frames", "A-B", "render these frames, both ends included, at image.fps", NULL},
    {"--stats", "FILE", "write timings and pixel hashes as JSON; - is standard output", NULL},
};

const command render_command = {
    .name = "render",
    .operands = "INPUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Render a scene file or a model to an image.",
    .examples = "  tessera render model.obj\n"
                "  tessera render part.stl --set objects.0.up=z --set ground=true --set camera.azimuth=120\n"
                "  tessera render room.scene.yaml -o out/room.png --size 1920x1080 --set ao.quality=high\n"
                "  tessera render room.scene.yaml -o room.exr --aov depth,normal\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
