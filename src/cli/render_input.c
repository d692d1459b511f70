#include "cli/render_input.h"

#include "cli/interruption.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <pthread.h>
#include <signal.h>

typedef struct shot_task {
    const render_job *job;
    shot_number number;
    tsr_frame *frame; // NULL: it failed
    tsr_error error;
} shot_task;

static void *render_shot(void *pending) {
    shot_task *task = pending;
    const render_job *job = task->job;
    const name_parts shot = plan_shot(&job->plan, task->number);
    tsr_render_options options = job->plan.options;
    options.time = job_time(job, shot);
    options.camera = shot.view ? &shot.view->camera : NULL;
    if (option_value(job->call, "--cache") && tsr_scene_is_path_traced(job->scene)) {
        interruption_defer(job->call->context);
    }
    task->frame = tsr_render(job->call->context, job->scene, &options, &task->error);
    return NULL;
}

// The new thread takes no signals. They go to this one, which holds them back while a file is half written.
static bool start_rendering(pthread_t *thread, shot_task *task) {
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20); // macOS would give 512 KiB
    const bool started = pthread_create(thread, &attributes, render_shot, task) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

// Writes one shot while the next, if there is one, is being rendered. Then `task` is that next one.
static bool write_and_advance(render_job *job, shot_task *task, tsr_error *error) {
    tsr_context *context = job->call->context;
    shot_task next = {.job = job, .number = plan_shot_to_render(&job->plan, task->number)};
    const bool more = next.number != NO_SHOT;
    pthread_t thread;
    const bool overlapped = more && tsr_context_threads(context) > 1 && start_rendering(&thread, &next);
    const bool written = output_write_shot(job, task->number, task->frame, error);
    tsr_frame_free(task->frame);
    if (!written) {
        tsr_context_cancel(context);
    }
    if (overlapped) {
        pthread_join(thread, NULL);
    } else if (more && written) {
        render_shot(&next);
    }
    interruption_deliver();
    tsr_context_resume(context);
    *task = next;
    return written;
}

static bool report_failure(const shot_task *task, tsr_error *error) {
    const name_parts shot = plan_shot(&task->job->plan, task->number);
    char frame[32] = "";
    if (task->job->plan.by_frame) {
        snprintf(frame, sizeof frame, " (at frame %d)", shot.frame);
    }
    return shot.view
               ? command_fail(error, "%s%s (in the view %s)", task->error.message, frame, shot.view->name)
               : command_fail(error, "%s%s", task->error.message, frame);
}

static size_t count_shots_to_render(const render_plan *plan) {
    size_t count = 0;
    for (shot_number shot = NO_SHOT; (shot = plan_shot_to_render(plan, shot)) != NO_SHOT;) {
        count++;
    }
    return count;
}

static bool render_shots(render_job *job, tsr_error *error) {
    // With several inputs, the bar follows those.
    const bool has_bar = job->call->terminal->shows_progress && !job->plan.shards_inputs;
    const size_t planned = has_bar ? count_shots_to_render(&job->plan) : 0;
    if (has_bar) {
        terminal_frames(job->call->terminal, 0, planned);
    }
    shot_task task = {.job = job, .number = plan_shot_to_render(&job->plan, NO_SHOT)};
    if (task.number != NO_SHOT) {
        render_shot(&task);
        interruption_deliver();
    }
    while (task.number != NO_SHOT) {
        if (!task.frame) {
            return report_failure(&task, error);
        }
        if (has_bar) {
            terminal_frames(job->call->terminal, job->totals->shots_written + 1, planned);
        }
        if (!write_and_advance(job, &task, error)) {
            tsr_frame_free(task.frame);
            return false;
        }
    }
    return true;
}

// Among several inputs, one whose files are all there is not even loaded.
static bool is_finished(const render_plan *plan) {
    output_name cameras;
    tsr_error too_long;
    return plan->shards_inputs && plan->skip_existing && !plan->frames_need_scene &&
           plan_shot_to_render(plan, NO_SHOT) == NO_SHOT &&
           (!plan->cameras_pattern ||
            (output_name_of_input(plan->cameras_pattern, plan->input, &cameras, &too_long) &&
             output_exists(&cameras)));
}

bool render_input(const invocation *call, const render_plan *plan, render_totals *totals, tsr_error *error) {
    render_job job = {call, totals, *plan, .last_on_sheet = NO_SHOT};
    if (is_finished(plan)) {
        return output_catch_up_sheet(&job, NO_SHOT, error);
    }
    const double start = terminal_clock_ms();
    job.scene = plan_load_scene(call, &job.plan, error);
    tsr_views *views = job.scene && plan->view_list
                           ? tsr_views_create(call->context, job.scene, plan->view_list, NULL, error)
                           : NULL;
    job.plan.views = views;
    totals->load_ms += terminal_clock_ms() - start;

    // The cameras come first, so that what their format cannot hold is refused at once.
    const bool done = job.scene && (views || !plan->view_list) &&
                      plan_split_picture(job.scene, &job.plan, error) &&
                      plan_check_outputs(call, &job.plan, error) &&
                      (!plan->cameras_pattern || output_write_cameras(&job, error)) &&
                      render_shots(&job, error) && output_catch_up_sheet(&job, NO_SHOT, error);
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        tsr_apng_free(job.animations[layer]);
    }
    tsr_views_free(views);
    tsr_scene_free(job.scene);
    return done;
}
