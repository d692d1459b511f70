// Running a sweep: every row is loaded once to find mistakes early, and then again to be rendered and scored.
#include "review/sweep/sweep.h"

#include <string.h>

typedef struct sweep_run {
    tsr_context *context;
    const tsr_sweep_options *options;
    tsr_sweep *sweep;
    tsr_context_options caller; // the callbacks that the sweep stands in for
    char step[64];              // "reference" or "row 2 of 6"
} sweep_run;

static void pass_warning(void *user, const char *message) {
    const sweep_run *run = user;
    run->caller.on_warning(run->caller.user, message);
}

static void report_progress(void *user, const char *stage, size_t done, size_t total) {
    const sweep_run *run = user;
    char label[160];
    snprintf(label, sizeof label, "%s: %s", run->step, stage);
    run->caller.on_progress(run->caller.user, label, done, total);
}

static tsr_scene *load_row(const sweep_run *run, const tsr_sweep_row *row, tsr_error *error) {
    static const char *const default_size[] = {"image.width=640", "image.height=360"};
    const tsr_sweep_options *options = run->options;
    const size_t count = options->override_count + row->setting_count;
    const char **overrides =
        ARENA_NEW(&run->sweep->memory, const char *, count + COUNT_OF(default_size), error);
    if (!overrides) {
        return NULL;
    }
    for (size_t index = 0; index < options->override_count; index++) {
        overrides[index] = options->overrides[index];
    }
    memcpy(overrides + options->override_count, row->settings, row->setting_count * sizeof *overrides);
    memcpy(overrides + count, default_size, sizeof default_size);

    tsr_scene *scene = tsr_scene_load(run->context, run->sweep->path, overrides, count, error);
    if (scene && !scene->settings.image.size_given) {
        tsr_scene_free(scene);
        scene =
            tsr_scene_load(run->context, run->sweep->path, overrides, count + COUNT_OF(default_size), error);
    }
    return scene;
}

// Rows that differ only in what does not reach the reference's pixels share it.
static bool find_reference(sweep_run *run, const tsr_scene *scene, size_t *index, tsr_error *error) {
    tsr_sweep *sweep = run->sweep;
    uint64_t key = 0;
    snprintf(run->step, sizeof run->step, "reference");
    if (!reference_key(run->context, scene, &key, error)) {
        return false;
    }
    *index = sweep_find_reference(sweep, key);
    if (*index < sweep->reference_count) {
        return true;
    }
    sweep_reference *added = &sweep->references[sweep->reference_count++];
    added->key = key;
    return reference_get(run->context, &sweep->memory, scene, key, &added->traced, error) &&
           sweep_keep_pictures(run->context, &sweep->memory, &added->traced.color, &added->traced.ao, NULL,
                               &added->pictures, error);
}

static bool measure_row(sweep_run *run, const tsr_scene *scene, size_t index, tsr_error *error) {
    tsr_sweep *sweep = run->sweep;
    tsr_sweep_row *row = &sweep->table.rows[index];
    row_detail *detail = &sweep->details[index];
    if (!find_reference(run, scene, &detail->reference, error)) {
        return false;
    }
    const traced_reference *reference = &sweep->references[detail->reference].traced;
    snprintf(run->step, sizeof run->step, "row %zu of %zu", index + 1, sweep->table.row_count);
    tsr_frame *frame = render_cold(run->context, scene, &scene->settings, 1U << TSR_LAYER_AO, error);
    const bool done =
        frame &&
        (sweep_score(run->context, reference, frame, row, error) ||
         FAIL_WITHIN(error, "%s: ", sweep->path)) &&
        sweep_keep_pictures(run->context, &sweep->memory, tsr_frame_layer(frame, TSR_LAYER_COLOR),
                            tsr_frame_layer(frame, TSR_LAYER_AO), reference, &detail->pictures, error);
    tsr_frame_free(frame);
    return done;
}

// Shards that saw different scenes must not be merged, so the run's hash covers the content of every row.
static bool survey_row(sweep_run *run, const tsr_scene *scene, size_t index, tsr_error *error) {
    run_part *part = &run->sweep->part;
    uint64_t key = 0;
    if (part->shard_count > 1 && !content_key(run->context, scene, &key, error)) {
        return false;
    }
    part->run = hash_pair(part->run, key);
    part_note_texts(part, &run->sweep->table.rows[index].label, 1);
    return true;
}

typedef bool row_visitor(sweep_run *run, const tsr_scene *scene, size_t index, tsr_error *error);

static bool visit_rows(sweep_run *run, row_visitor *visit, tsr_error *error) {
    bool done = true;
    for (size_t index = 0; done && index < run->sweep->table.row_count; index++) {
        snprintf(run->step, sizeof run->step, "loading");
        tsr_scene *scene = load_row(run, &run->sweep->table.rows[index], error);
        done = scene && visit(run, scene, index, error);
        tsr_scene_free(scene);
    }
    return done;
}

static bool keep_own_rows(tsr_sweep *sweep, tsr_error *error) {
    combinations *table = &sweep->table;
    sweep->whole_row_count = table->row_count;
    table->row_count = 0;
    for (size_t index = 0; index < sweep->whole_row_count; index++) {
        if (part_takes(sweep->part, index)) {
            table->rows[table->row_count++] = table->rows[index];
        }
    }
    return sweep_make_room(sweep, error);
}

static bool run_rows(tsr_context *context, const tsr_sweep_options *options, tsr_sweep *sweep,
                     tsr_error *error) {
    sweep_run run = {context, options, sweep, .caller = context->options};
    context->options.on_warning = run.caller.on_warning ? pass_warning : NULL;
    context->options.on_progress = run.caller.on_progress ? report_progress : NULL;
    context->options.user = &run;
    const bool done = visit_rows(&run, survey_row, error) && keep_own_rows(sweep, error) &&
                      visit_rows(&run, measure_row, error);
    context->options = run.caller;
    return done;
}

static bool plan(tsr_sweep *sweep, const char *path, const tsr_sweep_options *options, tsr_error *error) {
    sweep->target_error = options->target_error;
    sweep->part = (run_part){options->shard, options->shard_count,
                             hash_bytes(0, &options->target_error, sizeof options->target_error)};
    part_note_texts(&sweep->part, options->overrides, options->override_count);
    sweep->path = arena_format(&sweep->memory, error, "%s", path);
    return sweep->path && part_check(sweep->part, error) &&
           combinations_make(&sweep->memory, options->varied, options->varied_count, &sweep->table, error);
}

tsr_sweep_options tsr_default_sweep_options(void) {
    return (tsr_sweep_options){.target_error = -1, .shard = 1, .shard_count = 1};
}

tsr_sweep *tsr_sweep_run(tsr_context *context, const char *path, const tsr_sweep_options *options,
                         tsr_error *error) {
    tsr_sweep *sweep = sweep_create(error);
    if (!sweep || !plan(sweep, path, options, error) || !run_rows(context, options, sweep, error)) {
        tsr_sweep_free(sweep);
        return NULL;
    }
    sweep_rank(sweep->table.rows, sweep->table.row_count, sweep->target_error);
    return sweep;
}
