#include "review/report/report.h"

#include "base/platform/filesystem.h"
#include "image/image.h"
#include "review/metrics/compare.h"

tsr_report *report_create(const char *title, tsr_error *error) {
    tsr_report *report = calloc(1, sizeof *report);
    if (!report) {
        error_set(error, "out of memory");
        return NULL;
    }
    report->title = title;
    return report;
}

void tsr_report_free(tsr_report *report) {
    if (report) {
        ARRAY_FREE(report->records);
        ARRAY_FREE(report->orphans);
        arena_free(&report->memory);
        free(report);
    }
}

bool report_conclude(tsr_report *report, check_record *record, tsr_outcome outcome, const char *message,
                     tsr_error *error) {
    record->check.outcome = outcome;
    record->check.message = arena_format(&report->memory, error, "%s", message);
    return record->check.message != NULL;
}

bool report_compare(tsr_context *context, tsr_report *report, check_record *record,
                    const tsr_image *reference, const tsr_image *image, const tsr_tolerance *tolerance,
                    tsr_error *error) {
    tsr_difference *difference = ARENA_NEW(&report->memory, tsr_difference, 1, error);
    const bool perceptual = !report->quick || image_pixel_count(image) <= TSR_QUICK_DIFF_PIXELS;
    if (!difference || !compare_images(context, reference, image, tolerance, perceptual, difference, error)) {
        return false;
    }
    record->check.outcome = difference->passed ? TSR_OUTCOME_PASSED : TSR_OUTCOME_FAILED;
    record->check.message = difference->summary;
    record->check.difference = difference->same_size ? difference : NULL;
    record->check.reference_revision = reference->pixel_revision;
    return true;
}

bool report_keep_pictures(tsr_context *context, tsr_report *report, check_record *record,
                          const tsr_image *reference, const tsr_image *image, const tsr_tolerance *tolerance,
                          tsr_error *error) {
    const bool compared = record->check.difference != NULL;
    tsr_image *heat = compared ? tsr_heat_map(context, reference, image, tolerance, error) : NULL;
    const tsr_image *images[PICTURE_ROLES] = {reference, image, heat};
    bool done = heat || !compared;
    for (int role = 0; done && role < PICTURE_ROLES; role++) {
        done = !images[role] ||
               picture_make(context, &report->memory, images[role], &record->pictures[role], error);
    }
    tsr_image_free(heat);
    return done;
}

// No ".." may lead out of the folder.
static char *picture_path(arena *memory, const char *folder, const char *stem, int role, tsr_error *error) {
    static const char *const kinds[PICTURE_ROLES] = {"expected", "actual", "diff"};
    char *inner = arena_format(memory, error, "%s.%s.png", stem + strspn(stem, "/"), kinds[role]);
    for (char *up = inner ? strstr(inner, "../") : NULL; up; up = strstr(up, "../")) {
        up[0] = up[1] = '_';
    }
    return inner ? path_join(memory, folder, inner, error) : NULL;
}

bool report_leave_pictures(tsr_report *report, check_record *record, const char *folder, tsr_error *error) {
    const char *written[PICTURE_ROLES] = {0};
    for (int role = 0; folder && record->picture_stem && role < PICTURE_ROLES; role++) {
        const picture shown = record->pictures[role];
        const char *path = picture_path(&report->memory, folder, record->picture_stem, role, error);
        if (!path || (shown.size > 0 && !tsr_write_file(path, shown.bytes, shown.size, error))) {
            return false;
        }
        if (shown.size > 0) {
            written[role] = path;
        } else {
            file_remove(path);
        }
    }
    record->check.image_path = written[PICTURE_IMAGE];
    record->check.heat_map_path = written[PICTURE_HEAT];
    return true;
}

const tsr_check *tsr_report_check(const tsr_report *report, size_t index) {
    return index < report->records.count ? &report->records.items[index].check : NULL;
}

const char *tsr_report_orphan(const tsr_report *report, size_t index) {
    return index < report->orphans.count ? report->orphans.items[index] : NULL;
}

size_t tsr_report_count(const tsr_report *report, tsr_outcome outcome) {
    size_t count = 0;
    for (size_t index = 0; index < report->records.count; index++) {
        count += report->records.items[index].check.outcome == outcome;
    }
    return count;
}

const char *tsr_outcome_name(tsr_outcome outcome) {
    static const char *const names[TSR_OUTCOME_COUNT] = {"error",   "failed",  "missing",
                                                         "updated", "created", "passed"};
    return names[outcome];
}
