#include "review/report/report.h"

#include "image/image.h"
#include "review/metrics/compare.h"

tsr_report *report_create(const char *title, tsr_error *error) {
    tsr_report *report = calloc(1, sizeof *report);
    if (!report) {
        error_set(error, "out of memory");
        return NULL;
    }
    report->title = title;
    report->accept_command = GOLDEN_RUN_TITLE;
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

bool report_compare(tsr_context *context, tsr_report *report, check_record *record, compared_images images,
                    tsr_error *error) {
    tsr_difference *difference = ARENA_NEW(&report->memory, tsr_difference, 1, error);
    const bool perceptual = !report->quick || image_pixel_count(images.image) <= TSR_QUICK_DIFF_PIXELS;
    if (!difference || !compare_images(context, images.reference, images.image, images.tolerance, perceptual,
                                       difference, error)) {
        return false;
    }
    record->check.outcome = difference->passed ? TSR_OUTCOME_PASSED : TSR_OUTCOME_FAILED;
    record->check.message = difference->summary;
    record->check.difference = difference->same_size ? difference : NULL;
    record->check.reference_revision = images.reference->pixel_revision;
    return true;
}

bool outcome_is_failure(tsr_outcome outcome) {
    return outcome == TSR_OUTCOME_FAILED || outcome == TSR_OUTCOME_MISSING || outcome == TSR_OUTCOME_ADDED ||
           outcome == TSR_OUTCOME_REMOVED;
}

const tsr_note *tsr_check_note(const tsr_check *check, size_t index) {
    const check_record *record = (const check_record *)check;
    return record && index < record->note_count ? &record->notes[index] : NULL;
}

const tsr_check *tsr_check_view(const tsr_check *check, size_t index) {
    const check_record *record = (const check_record *)check;
    return record && index < record->view_count ? &record->views[index].check : NULL;
}

const tsr_check *tsr_report_check(const tsr_report *report, size_t index) {
    return index < report->records.count ? &report->records.items[index].check : NULL;
}

const char *tsr_report_orphan(const tsr_report *report, size_t index) {
    return index < report->orphans.count ? report->orphans.items[index] : NULL;
}

bool tsr_report_pruned(const tsr_report *report) {
    return report->pruned;
}

size_t tsr_report_count(const tsr_report *report, tsr_outcome outcome) {
    size_t count = 0;
    for (size_t index = 0; index < report->records.count; index++) {
        count += report->records.items[index].check.outcome == outcome;
    }
    return count;
}

const char *tsr_outcome_name(tsr_outcome outcome) {
    static const char *const names[TSR_OUTCOME_COUNT] = {"error",   "failed", "missing", "updated",
                                                         "created", "passed", "added",   "removed"};
    return (unsigned)outcome < TSR_OUTCOME_COUNT ? names[outcome] : NULL;
}
