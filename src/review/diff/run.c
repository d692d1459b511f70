// Pairing the files of a diff, and going through the pairs.
#include "base/file.h"
#include "review/diff/diff.h"

static bool check_pair(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const diff_run *run = job;
    check_record *record = &run->report->records.items[index];
    const double start = clock_ms();
    tsr_error cause;
    const bool compared = diff_image_files(run, record, &cause);
    record->check.seconds = (clock_ms() - start) / 1000;
    return compared || report_conclude(run->report, record, TSR_OUTCOME_ERROR, cause.message, error);
}

// With few pairs, the threads share the work within each instead.
static bool check_pairs(diff_run *run, tsr_error *error) {
    const size_t count = run->report->records.count;
    if (count > 1 && count >= (size_t)pool_threads(run->context->workers)) {
        return pool_try(run->context->workers, count, check_pair, run, error);
    }
    bool done = true;
    for (size_t index = 0; done && index < count; index++) {
        done = check_pair(run, index, 0, error);
    }
    return done;
}

static bool is_image_name(const char *name) {
    static const char *const extensions[] = {".png", ".apng", ".jpg", ".jpeg", ".tga",
                                             ".bmp", ".hdr",  ".pfm", ".exr"};
    for (size_t index = 0; index < COUNT_OF(extensions); index++) {
        if (path_has_extension(name, extensions[index])) {
            return true;
        }
    }
    return false;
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

static bool pair_folders(tsr_report *report, const char *const folders[SIDES], tsr_error *error) {
    path_list names = {0};
    bool done = folder_list(&report->memory, folders[REFERENCE], NULL, &names, error) &&
                folder_list(&report->memory, folders[IMAGE], NULL, &names, error);
    for (size_t index = 0; done && index < names.count; index++) {
        done =
            !is_image_name(names.items[index]) || add_folder_pair(report, folders, names.items[index], error);
    }
    ARRAY_FREE(names);
    return done && (report->records.count > 0 ||
                    FAIL(error, "no image in %s or %s", folders[REFERENCE], folders[IMAGE]));
}

static bool pair_files(tsr_report *report, const char *const paths[SIDES], tsr_error *error) {
    const char *reference = arena_format(&report->memory, error, "%s", paths[REFERENCE]);
    const char *image = arena_format(&report->memory, error, "%s", paths[IMAGE]);
    const check_record record = {.check = {.name = image, .reference_path = reference, .image_path = image}};
    return reference && image && ARRAY_PUSH(report->records, record, error);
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
        return FAIL(error, "%s is a folder but %s is a file; give two images or two folders",
                    paths[is_folder[IMAGE]], paths[is_folder[REFERENCE]]);
    }
    run->folders = is_folder[REFERENCE];
    return check_heat_map_path(run, paths, error) &&
           (run->folders ? pair_folders : pair_files)(run->report, paths, error);
}

tsr_diff_options tsr_default_diff_options(void) {
    return (tsr_diff_options){.tolerance = tsr_default_tolerance()};
}

tsr_report *tsr_diff(tsr_context *context, const char *reference_path, const char *image_path,
                     const tsr_diff_options *options, tsr_error *error) {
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
