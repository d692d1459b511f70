// A golden run: each scene, each of its cases, each of their layers. What goes wrong in one becomes a check
// with an error, so the functions here fail only when memory runs out or the run is cancelled.
#include "base/file.h"
#include "base/reserved.h"
#include "review/golden/accept.h"
#include "review/golden/comparer.h"
#include "review/golden/suite.h"
#include "scene/scene.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

typedef struct golden_run {
    tsr_context *context;
    const tsr_test_options *options;
    tsr_report *report;
    suite scenes;
    suite_scene *scene; // the current one
    double start_ms;    // of the work on the current case
    comparer previous;  // has the case before it
} golden_run;

static bool begin_record(const golden_run *run, const char *case_name, tsr_layer layer, check_record *record,
                         tsr_error *error) {
    arena *memory = &run->report->memory;
    const char *layer_name = layer == TSR_LAYER_COLOR ? NULL : tsr_layer_name(layer);
    const char *variant = arena_format(memory, error, "%s%s%s", case_name ? case_name : "",
                                       layer_name ? "." : "", layer_name ? layer_name : "");
    if (!variant) {
        return false;
    }
    const tsr_check check = {
        .name = arena_format(memory, error, "%s%s%s", run->scene->path, case_name ? ":" : "", variant),
        .scene = run->scene->path,
        .case_name = case_name ? arena_format(memory, error, "%s", case_name) : NULL,
        .layer = tsr_layer_name(layer),
        .reference_path =
            arena_format(memory, error, "%s%s%s.png", run->scene->golden_stem, case_name ? "/" : "", variant),
    };
    const char *picture_stem =
        arena_format(memory, error, "%s%s%s", run->scene->stem, case_name ? "/" : "", variant);
    *record = (check_record){.check = check, .picture_stem = picture_stem};
    return check.name && check.reference_path && picture_stem && (check.case_name || !case_name);
}

static bool add_record(golden_run *run, const check_record *record, tsr_error *error) {
    if (run->options->on_check) {
        run->options->on_check(run->options->user, &record->check);
    }
    return ARRAY_PUSH(run->report->records, *record, error);
}

static bool finish_layer(golden_run *run, compared_layer *layer, tsr_error *error) {
    check_record *record = &layer->job.record;
    if (layer->broken || !golden_write(run->report, &layer->job, run->options->out_folder, &layer->cause)) {
        record->picture_stem = NULL;
        if (!report_conclude(run->report, record, TSR_OUTCOME_ERROR, layer->cause.message, error)) {
            return false;
        }
    }
    return suite_claim(&run->scenes, record->check.reference_path, error) && add_record(run, record, error);
}

static bool finish_previous_case(golden_run *run, tsr_error *error) {
    comparer_wait(&run->previous);
    bool done = true;
    for (size_t index = 0; done && index < run->previous.layer_count; index++) {
        done = finish_layer(run, &run->previous.layers[index], error);
    }
    comparer_clear(&run->previous);
    return done;
}

static bool add_error(golden_run *run, const char *case_name, const tsr_error *cause, tsr_error *error) {
    check_record record;
    run->scene->goldens_known = false;
    return context_may_continue(run->context, error) && finish_previous_case(run, error) &&
           begin_record(run, case_name, TSR_LAYER_COLOR, &record, error) &&
           report_conclude(run->report, &record, TSR_OUTCOME_ERROR, cause->message, error) &&
           add_record(run, &record, error);
}

// The case "day.ao" and the ao layer of the case "day" have one file name.
static bool check_sole_owner(const golden_run *run, const tsr_check *check, tsr_error *error) {
    for (size_t index = run->report->records.count; index-- > 0;) {
        const tsr_check *earlier = tsr_report_check(run->report, index);
        if (earlier->scene != check->scene) {
            break;
        }
        if (strcasecmp(earlier->reference_path, check->reference_path) == 0) {
            return FAIL(error, "%s: the cases '%s' and '%s' would both own %s; rename one", check->scene,
                        earlier->case_name, check->case_name, check->reference_path);
        }
    }
    return true;
}

static bool hand_over_layer(golden_run *run, const char *case_name, tsr_layer layer, tsr_error *error) {
    comparer *next = &run->previous;
    compared_layer *added = &next->layers[next->layer_count++];
    added->job = (golden_job){tsr_frame_layer(next->frame, layer), &next->tolerance,
                              .update = run->options->update, .migrate = run->options->migrate};
    check_record *record = &added->job.record;
    if (!begin_record(run, case_name, layer, record, error)) {
        return false;
    }
    added->broken = !check_sole_owner(run, &record->check, &added->cause);
    return true;
}

// A scene cannot say "not set" of max_delta and max_pixels but by leaving them at zero.
static bool merge_tolerances(arena *memory, const test_tolerance *own, const tsr_tolerance *given,
                             tsr_tolerance *merged, tsr_error *error) {
    *merged = *given;
    if (given->max_delta < 0 && own->max_delta > 0) {
        merged->max_delta = (double)own->max_delta;
    }
    if (given->max_pixels < 0 && own->max_pixels > 0) {
        merged->max_pixels = own->max_pixels;
        merged->max_pixels_is_percentage = own->max_pixels_is_percentage;
    }
    if (given->max_flip < 0) {
        merged->max_flip = (double)own->max_flip;
    }
    merged->ignored_count = own->ignored_count + given->ignored_count;
    tsr_rectangle *ignored = ARENA_NEW(memory, tsr_rectangle, merged->ignored_count, error);
    for (size_t index = 0; ignored && index < merged->ignored_count; index++) {
        if (index < own->ignored_count) {
            const ignored_rectangle area = own->ignored[index];
            ignored[index] = (tsr_rectangle){area.x, area.y, area.width, area.height};
        } else {
            ignored[index] = given->ignored[index - own->ignored_count];
        }
    }
    merged->ignored = ignored;
    return ignored != NULL;
}

static tsr_frame *render_case(const golden_run *run, const tsr_scene *base, const test_case *variant,
                              tsr_error *error) {
    tsr_render_options options = tsr_default_render_options();
    options.time = variant->time;
    options.layers = variant->layers;
    options.color_type = options.layer_type = TSR_UINT8;
    if (variant->override_count == 0) {
        return tsr_render(run->context, base, &options, error);
    }
    const size_t count = variant->override_count + run->options->override_count;
    const char **overrides = ARENA_NEW(&run->report->memory, const char *, count, error);
    for (size_t index = 0; overrides && index < count; index++) {
        overrides[index] = index < variant->override_count
                               ? variant->overrides[index]
                               : run->options->overrides[index - variant->override_count];
    }
    tsr_scene *scene =
        overrides ? tsr_scene_load(run->context, run->scene->path, overrides, count, error) : NULL;
    tsr_frame *frame = scene ? tsr_render(run->context, scene, &options, error) : NULL;
    tsr_scene_free(scene);
    return frame;
}

// The layers of a case that "CASE" or "CASE.LAYER" asks for, as bits.
static unsigned layers_named(const char *name, const test_case *variant) {
    const unsigned all = variant->layers | 1U << TSR_LAYER_COLOR;
    const size_t length = variant->name ? strlen(variant->name) : 0;
    if (!variant->name || strncmp(name, variant->name, length) != 0) {
        return 0;
    }
    for (tsr_layer layer = 0; name[length] == '.' && layer < TSR_LAYER_COUNT; layer++) {
        if (strcmp(name + length + 1, tsr_layer_name(layer)) == 0) {
            return all & 1U << layer;
        }
    }
    return name[length] == '\0' ? all : 0;
}

static bool check_case(golden_run *run, const tsr_scene *base, const test_case *variant, tsr_error *error) {
    unsigned layers = run->scene->cases ? 0 : variant->layers | 1U << TSR_LAYER_COLOR;
    for (const case_request *request = run->scene->cases; request; request = request->next) {
        layers |= layers_named(request->name, variant);
    }
    if (layers == 0) {
        return true;
    }
    tsr_error cause;
    tsr_frame *frame = render_case(run, base, variant, &cause);
    if (!frame) {
        return add_error(run, variant->name, &cause, error);
    }
    const double seconds = (clock_ms() - run->start_ms) / 1000;
    bool done = finish_previous_case(run, error) &&
                merge_tolerances(&run->report->memory, &variant->tolerance, &run->options->tolerance,
                                 &run->previous.tolerance, error);
    run->previous.frame = frame;
    for (tsr_layer layer = 0; done && layer < TSR_LAYER_COUNT; layer++) {
        done = !(layers >> layer & 1) || hand_over_layer(run, variant->name, layer, error);
    }
    if (done) {
        run->previous.layers[0].job.record.check.seconds = seconds;
        comparer_begin(&run->previous);
    }
    run->start_ms = clock_ms();
    return done;
}

static void write_case_names(FILE *out, const void *subject) {
    const test_settings *test = subject;
    for (size_t index = 0; index < test->case_count; index++) {
        fprintf(out, "%s'%s'", index > 0 ? ", " : "it has ", test->cases[index].name);
    }
    fputs(test->case_count == 0 ? "it has no 'test.cases'" : "", out);
}

static bool check_request(golden_run *run, const test_settings *test, const char *name, tsr_error *error) {
    for (size_t index = 0; index < test->case_count; index++) {
        if (layers_named(name, &test->cases[index])) {
            return true;
        }
    }
    const char *known = text_print(&run->report->memory, write_case_names, test, error);
    if (!known) {
        return false;
    }
    tsr_error cause;
    error_set(&cause, "%s: '%s' names no case or layer of one; %s", run->scene->path, name, known);
    return add_error(run, name, &cause, error);
}

static bool check_scene(golden_run *run, tsr_error *error) {
    tsr_error cause;
    if (run->scene->rival) {
        error_set(&cause, "%s and %s would own the same golden, %s.png; rename one", run->scene->path,
                  run->scene->rival, run->scene->golden_stem);
        return add_error(run, NULL, &cause, error);
    }
    tsr_scene *base = tsr_scene_load(run->context, run->scene->path, run->options->overrides,
                                     run->options->override_count, &cause);
    if (!base) {
        return add_error(run, NULL, &cause, error);
    }
    run->scene->goldens_known = !run->scene->cases;
    const test_settings *test = &base->test;
    bool done =
        test->case_count > 0 || check_case(run, base, &(test_case){.tolerance = test->tolerance}, error);
    for (size_t index = 0; done && index < test->case_count; index++) {
        done = check_case(run, base, &test->cases[index], error);
    }
    for (const case_request *request = run->scene->cases; done && request; request = request->next) {
        done = check_request(run, test, request->name, error);
    }
    tsr_scene_free(base);
    return done;
}

static bool check_scenes(golden_run *run, tsr_error *error) {
    for (size_t index = 0; index < run->scenes.scenes.count; index++) {
        run->scene = &run->scenes.scenes.items[index];
        run->start_ms = clock_ms();
        if (run->scene->selected && !check_scene(run, error)) {
            return false;
        }
    }
    return finish_previous_case(run, error);
}

// A folder of cases goes with its last golden.
static bool prune(tsr_report *report, tsr_error *error) {
    for (size_t index = 0; index < report->orphans.count; index++) {
        const char *path = report->orphans.items[index];
        const char *folder = path_beside(&report->memory, path, "", error);
        if (!folder) {
            return false;
        }
        // Another shard may have been first.
        if (!file_remove(path) && errno != ENOENT) {
            return FAIL(error, "%s: %s", path, strerror(errno));
        }
        folder_remove_if_empty(folder);
    }
    report->pruned = true;
    return true;
}

static bool check_options(const tsr_test_options *options, tsr_error *error) {
    if (options->tolerance.mask || options->tolerance.data) {
        return FAIL(error,
                    "a golden run compares whole pictures, so its tolerance takes no mask and no data");
    }
    return !(options->update && options->migrate) ||
           FAIL(error, "an update accepts every change, and a migration only small ones; choose one");
}

tsr_test_options tsr_default_test_options(void) {
    return (tsr_test_options){.shard = 1, .shard_count = 1, .tolerance = tsr_default_tolerance()};
}

tsr_report *tsr_test(tsr_context *context, const char *const *paths, size_t path_count,
                     const tsr_test_options *options, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_test_options defaults = tsr_default_test_options();
    options = options ? options : &defaults;
    if (!RESERVED_CHECK(tsr_test_options, options, error) ||
        !RESERVED_CHECK(tsr_tolerance, &options->tolerance, error)) {
        return NULL;
    }
    tsr_report *report = report_create(GOLDEN_RUN_TITLE, error);
    golden_run run = {context, options, .report = report,
                      .scenes = {context->options.confine_folder, .golden_folder = options->golden_folder}};
    const bool done = report && check_options(options, error) &&
                      accept_note_flags(context, options, report, error) &&
                      suite_find(&report->memory, paths, path_count, options, &run.scenes, error) &&
                      comparer_open(&run.previous, context, report, error) && check_scenes(&run, error) &&
                      suite_list_orphans(context, &report->memory, &run.scenes, &report->orphans, error) &&
                      (!options->prune || prune(report, error));
    comparer_close(&run.previous);
    suite_free(&run.scenes);
    if (!done) {
        tsr_report_free(report);
        return NULL;
    }
    report->part = run.scenes.part;
    return report;
}
