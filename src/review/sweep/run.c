// Running a sweep: every row is loaded once to find mistakes early, and then again to be rendered and scored.
#include "base/reserved.h"
#include "review/listener.h"
#include "review/sweep/outside.h"
#include "review/sweep/sweep.h"

#include <string.h>

typedef struct sweep_run {
    tsr_context *context;
    const tsr_sweep_options *options;
    tsr_sweep *sweep;
    listener progress;
} sweep_run;

// An image from elsewhere is of the scene as it is, with no key varied.
static tsr_scene *load_row(const sweep_run *run, const tsr_sweep_row *row, tsr_error *error) {
    static const char *const default_size[] = {"image.width=640", "image.height=360"};
    const tsr_sweep_options *options = run->options;
    const size_t setting_count = outside_path(options, row) ? 0 : row->setting_count;
    const size_t count = options->override_count + setting_count;
    const char **overrides =
        ARENA_NEW(&run->sweep->memory, const char *, count + COUNT_OF(default_size), error);
    if (!overrides) {
        return NULL;
    }
    for (size_t index = 0; index < options->override_count; index++) {
        overrides[index] = options->overrides[index];
    }
    memcpy(overrides + options->override_count, row->settings, setting_count * sizeof *overrides);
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
    listener_name_step(&run->progress, "reference");
    if (!reference_key(run->context, scene, sweep->method, &key, error)) {
        return false;
    }
    *index = sweep_find_reference(sweep, key);
    if (*index < sweep->reference_count) {
        return true;
    }
    sweep_reference *added = &sweep->references[sweep->reference_count++];
    added->key = key;
    return reference_get(run->context, &sweep->memory, scene, sweep->method, key, &added->traced, error) &&
           sweep_keep_reference(sweep, added, error);
}

static bool score_image(const sweep_run *run, sweep_layer layer, const tsr_image *image, tsr_sweep_row *row,
                        row_detail *detail, tsr_error *error) {
    tsr_sweep *sweep = run->sweep;
    const traced_reference *reference = &sweep->references[detail->reference].traced;
    if (layer == SWEEP_COLOR) {
        tsr_difference difference;
        if (!tsr_compare(run->context, &reference->color, image, NULL, &difference, error)) {
            return false;
        }
        row->flip = difference.flip;
    }
    return (layer != sweep_scored_layer(sweep) || sweep_score_layer(reference, layer, image, row, error)) &&
           sweep_keep_layer(sweep, reference, layer, image, &detail->pictures, error);
}

// Shadow maps count only where their error is scored.
static bool score_frame(const sweep_run *run, const tsr_frame *frame, tsr_sweep_row *row, row_detail *detail,
                        tsr_error *error) {
    const tsr_frame_stats *costs = tsr_frame_statistics(frame);
    row->ao_ms = costs->ao_ms;
    row->render_ms = costs->render_ms + (run->sweep->method.truth == TSR_TRUTH_PATH ? costs->shadow_ms : 0);
    row->ao_bytes = costs->ao_bytes;
    const tsr_image *ao = tsr_frame_layer(frame, TSR_LAYER_AO);
    return (score_image(run, SWEEP_COLOR, tsr_frame_layer(frame, TSR_LAYER_COLOR), row, detail, error) &&
            (!ao || score_image(run, SWEEP_AO, ao, row, detail, error))) ||
           FAIL_WITHIN(error, "%s: ", run->sweep->path);
}

static bool score_file(const sweep_run *run, const char *path, tsr_sweep_row *row, row_detail *detail,
                       tsr_error *error) {
    const tsr_sweep *sweep = run->sweep;
    const sweep_pictures *size = &sweep->references[detail->reference].pictures;
    tsr_image *image = outside_read(path, sweep->method.truth, size->width, size->height, error);
    const bool done = image && (score_image(run, sweep_scored_layer(sweep), image, row, detail, error) ||
                                FAIL_WITHIN(error, "%s: ", path));
    tsr_image_free(image);
    return done;
}

static bool measure_row(sweep_run *run, const tsr_scene *scene, size_t index, tsr_error *error) {
    tsr_sweep *sweep = run->sweep;
    tsr_sweep_row *row = &sweep->table.rows[index];
    row_detail *detail = &sweep->details[index];
    if (!find_reference(run, scene, &detail->reference, error)) {
        return false;
    }
    const char *path = outside_path(run->options, row);
    if (path) {
        return score_file(run, path, row, detail, error);
    }
    listener_name_step(&run->progress, "row %zu of %zu", index + 1, sweep->table.row_count);
    const unsigned layers = sweep_scored_layer(sweep) == SWEEP_AO ? 1U << TSR_LAYER_AO : 0;
    tsr_frame *frame = render_cold(run->context, scene, &scene->settings, layers, error);
    const bool done = frame && score_frame(run, frame, row, detail, error);
    tsr_frame_free(frame);
    return done;
}

// Shards that saw different scenes must not be merged, so the run's hash covers the content of every row.
static bool survey_row(sweep_run *run, const tsr_scene *scene, size_t index, tsr_error *error) {
    run_part *part = &run->sweep->part;
    const tsr_sweep_row *row = &run->sweep->table.rows[index];
    const char *path = outside_path(run->options, row);
    const image_settings *size = &scene->settings.image;
    tsr_image *image =
        path ? outside_read(path, run->sweep->method.truth, size->width, size->height, error) : NULL;
    uint64_t key = 0;
    const bool done = (image || !path) && (part->shard_count == 1 ||
                                           content_key(run->context, scene, run->sweep->method, &key, error));
    part->run = hash_pair(hash_pair(part->run, key), image ? tsr_image_hash(image) : 0);
    part_note_texts(part, &row->label, 1);
    tsr_image_free(image);
    return done;
}

typedef bool row_visitor(sweep_run *run, const tsr_scene *scene, size_t index, tsr_error *error);

static bool visit_rows(sweep_run *run, row_visitor *visit, tsr_error *error) {
    bool done = true;
    for (size_t index = 0; done && index < run->sweep->table.row_count; index++) {
        listener_name_step(&run->progress, "loading");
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
    sweep_run run = {context, options, .sweep = sweep};
    listener_attach(&run.progress, context);
    const bool done = visit_rows(&run, survey_row, error) && keep_own_rows(sweep, error) &&
                      visit_rows(&run, measure_row, error);
    listener_detach(&run.progress);
    return done;
}

static bool plan(tsr_sweep *sweep, const char *path, const tsr_sweep_options *options, tsr_error *error) {
    if (options->truth != TSR_TRUTH_AO && options->truth != TSR_TRUTH_PATH) {
        return FAIL(error, "%d is no tsr_sweep_truth", (int)options->truth);
    }
    if (options->reference_samples < 0 || options->reference_samples > PATH_MAX_SAMPLES) {
        return FAIL(error, "%d samples for the reference is outside the limit of 1 to %d",
                    options->reference_samples, PATH_MAX_SAMPLES);
    }
    sweep->method =
        (reference_method){options->truth, options->reference_samples > 0 ? options->reference_samples
                                                                          : TSR_DEFAULT_REFERENCE_SAMPLES};
    sweep->target_error = options->target_error;
    sweep->part = (run_part){options->shard, options->shard_count,
                             hash_bytes(0, &options->target_error, sizeof options->target_error)};
    part_note_texts(&sweep->part, options->overrides, options->override_count);
    sweep->path = arena_format(&sweep->memory, error, "%s", path);
    return sweep->path && part_check(sweep->part, error) &&
           combinations_make(&sweep->memory, options->varied, options->varied_count, options->truth,
                             &sweep->table, error) &&
           outside_add_rows(&sweep->memory, options, &sweep->table, error);
}

tsr_sweep_options tsr_default_sweep_options(void) {
    return (tsr_sweep_options){.target_error = -1, .shard = 1, .shard_count = 1};
}

tsr_sweep *tsr_sweep_run(tsr_context *context, const char *path, const tsr_sweep_options *options,
                         tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_sweep_options defaults = tsr_default_sweep_options();
    options = options ? options : &defaults;
    if (!RESERVED_CHECK(tsr_sweep_options, options, error)) {
        return NULL;
    }
    tsr_sweep *sweep = sweep_create(error);
    if (!sweep || !plan(sweep, path, options, error) || !run_rows(context, options, sweep, error)) {
        tsr_sweep_free(sweep);
        return NULL;
    }
    sweep_rank(sweep->table.rows, sweep->table.row_count, sweep->target_error);
    return sweep;
}
