// Pairing the files of a diff, and going through the pairs.
#include "base/file.h"
#include "base/reserved.h"
#include "review/diff/diff.h"

// What git names in place of a file that is added or removed.
#define NO_FILE "/dev/null"

// A file that is named outright may be a scene under any of the names that 'render' takes.
static bool is_rendered(const char *path) {
    return path && (is_model_name(path) || path_has_extension(path, ".yaml") ||
                    path_has_extension(path, ".yml") || path_has_extension(path, ".json"));
}

static bool is_rendered_pair(const tsr_check *check) {
    return is_rendered(check->reference_path) || is_rendered(check->image_path);
}

static bool check_pair(const diff_run *run, check_record *record, tsr_error *error) {
    const double start = clock_ms();
    tsr_error cause;
    const bool compared =
        (is_rendered_pair(&record->check) ? diff_model_files : diff_image_files)(run, record, &cause);
    record->check.seconds = (clock_ms() - start) / 1000;
    return compared || report_conclude(run->report, record, TSR_OUTCOME_ERROR, cause.message, error);
}

static bool check_image_pair(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const diff_run *run = job;
    check_record *record = &run->report->records.items[index];
    return is_rendered_pair(&record->check) || check_pair(run, record, error);
}

// Many pairs of images go to a thread each. With few, and for models, the threads share the work within a
// pair.
static bool check_pairs(diff_run *run, tsr_error *error) {
    const size_t count = run->report->records.count;
    const bool in_parallel = count > 1 && count >= (size_t)pool_threads(run->context->workers);
    bool done = !in_parallel || pool_try(run->context->workers, count, check_image_pair, run, error);
    for (size_t index = 0; done && index < count; index++) {
        check_record *record = &run->report->records.items[index];
        if (is_rendered_pair(&record->check)) {
            done = check_pair(run, record, error) && context_may_continue(run->context, error);
        } else if (!in_parallel) {
            done = check_pair(run, record, error);
        }
    }
    return done;
}

static bool add_folder_pair(tsr_report *report, const char *const folders[SIDES], const char *name,
                            tsr_error *error) {
    const char *paths[SIDES];
    bool present[SIDES];
    for (int side = 0; side < SIDES; side++) {
        paths[side] = path_join(&report->memory, folders[side], name, error);
        if (!paths[side]) {
            return false;
        }
        present[side] = path_exists(paths[side]);
    }
    // A name that neither has is a broken link, which reading will report.
    const check_record record = {
        .check = {
            .name = name,
            .reference_path = present[REFERENCE] || !present[IMAGE] ? paths[REFERENCE] : NULL,
            .image_path = present[IMAGE] || !present[REFERENCE] ? paths[IMAGE] : NULL,
        }};
    return ARRAY_PUSH(report->records, record, error);
}

static bool pair_folders(const diff_run *run, const char *const folders[SIDES], tsr_error *error) {
    tsr_report *report = run->report;
    const bool with_models = run->options->models_in_folders;
    path_list names = {0};
    bool done = folder_list(&report->memory, folders[REFERENCE], NULL, &names, error) &&
                folder_list(&report->memory, folders[IMAGE], NULL, &names, error);
    for (size_t index = 0; done && index < names.count; index++) {
        const char *name = names.items[index];
        if (is_image_name(name) || (with_models && (is_model_name(name) || is_scene_name(name)))) {
            done = add_folder_pair(report, folders, name, error);
        }
    }
    ARRAY_FREE(names);
    return done && (report->records.count > 0 ||
                    FAIL(error, "no image%s in %s or %s", with_models ? ", model or scene" : "",
                         folders[REFERENCE], folders[IMAGE]));
}

static bool pair_files(const diff_run *run, const char *const paths[SIDES], tsr_error *error) {
    const char *kept[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        if (is_image_name(paths[side]) && is_rendered(paths[!side])) {
            return FAIL(error, "%s is an image but %s is not; render it first, or give two models",
                        paths[side], paths[!side]);
        }
        if (strcmp(paths[side], NO_FILE) != 0 || (side == IMAGE && !kept[REFERENCE])) {
            kept[side] = arena_format(&run->report->memory, error, "%s", paths[side]);
            if (!kept[side]) {
                return false;
            }
        }
    }
    const check_record record = {.check = {.name = kept[IMAGE] ? kept[IMAGE] : kept[REFERENCE],
                                           .reference_path = kept[REFERENCE],
                                           .image_path = kept[IMAGE]}};
    return ARRAY_PUSH(run->report->records, record, error);
}

// A mistake in the list of views is one error, and not one for each model.
static bool check_model_options(diff_run *run, tsr_error *error) {
    const tsr_diff_options *options = run->options;
    for (size_t index = 0; index < run->report->records.count; index++) {
        run->has_models |= is_rendered_pair(tsr_report_check(run->report, index));
    }
    if (!run->has_models) {
        return (!options->views && options->override_count == 0) ||
               FAIL(error, "views, sizes and settings are for models and scenes, but there are only images "
                           "to compare");
    }
    tsr_views *views =
        options->views ? tsr_views_create(run->context, NULL, options->views, NULL, error) : NULL;
    const bool valid = views || !options->views;
    tsr_views_free(views);
    return valid;
}

static bool check_heat_map_path(const diff_run *run, const char *const paths[SIDES], tsr_error *error) {
    const char *place = run->options->heat_map_path;
    if (!place) {
        return true;
    }
    for (int side = 0; side < SIDES; side++) {
        file_identity input;
        file_identity output;
        if (path_identity(paths[side], &input) && path_identity(place, &output) &&
            file_identity_order(&input, &output) == 0) {
            return FAIL(error, "%s: is being compared, so the heat map cannot go there", place);
        }
    }
    tsr_channel_type type = TSR_UINT8;
    return (run->folders || tsr_image_type_for_path(place, &type, error)) &&
           (type == TSR_UINT8 || FAIL(error, "%s: a heat map is an 8-bit picture; name it .png", place));
}

static bool find_pairs(diff_run *run, const char *const paths[SIDES], tsr_error *error) {
    bool is_folder[SIDES];
    if (!path_is_folder(paths[REFERENCE], &is_folder[REFERENCE], error) ||
        !path_is_folder(paths[IMAGE], &is_folder[IMAGE], error)) {
        return false;
    }
    if (is_folder[REFERENCE] != is_folder[IMAGE]) {
        return FAIL(error, "%s is a folder but %s is a file; give two files or two folders",
                    paths[is_folder[IMAGE]], paths[is_folder[REFERENCE]]);
    }
    run->folders = is_folder[REFERENCE];
    return check_heat_map_path(run, paths, error) &&
           (run->folders ? pair_folders : pair_files)(run, paths, error) && check_model_options(run, error);
}

tsr_diff_options tsr_default_diff_options(void) {
    return (tsr_diff_options){.tolerance = tsr_default_tolerance()};
}

tsr_report *tsr_diff(tsr_context *context, const char *reference_path, const char *image_path,
                     const tsr_diff_options *options, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_diff_options defaults = tsr_default_diff_options();
    options = options ? options : &defaults;
    if (!RESERVED_CHECK(tsr_diff_options, options, error) ||
        !RESERVED_CHECK(tsr_tolerance, &options->tolerance, error)) {
        return NULL;
    }
    const char *const paths[SIDES] = {reference_path, image_path};
    diff_run run = {context, options, .report = report_create("tessera diff", error)};
    if (run.report) {
        run.report->quick = options->quick;
    }
    if (!run.report || !find_pairs(&run, paths, error) || !check_pairs(&run, error)) {
        tsr_report_free(run.report);
        return NULL;
    }
    return run.report;
}
