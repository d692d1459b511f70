#include "review/golden/golden.h"

#include "base/confine.h"
#include "base/platform/filesystem.h"

#include <errno.h>

static bool explain_revision(tsr_report *report, tsr_check *check, tsr_error *error) {
    if (check->reference_revision == 0) {
        check->message = arena_format(&report->memory, error,
                                      "%s; the golden records no pixel revision, so another program saved it",
                                      check->message);
    } else if (check->reference_revision != TSR_PIXEL_REVISION) {
        check->message = arena_format(&report->memory, error,
                                      "%s; the golden came from pixel revision %d, and this Tessera renders "
                                      "revision %d",
                                      check->message, check->reference_revision, TSR_PIXEL_REVISION);
    }
    return check->message != NULL;
}

static bool rewrite(tsr_report *report, golden_job *job, tsr_error *error) {
    tsr_check *check = &job->record.check;
    if (!tsr_write_file(check->reference_path, job->new_golden.items, job->new_golden.count, error)) {
        return false;
    }
    if (check->outcome == TSR_OUTCOME_MISSING) {
        check->outcome = TSR_OUTCOME_CREATED;
        check->message = arena_format(&report->memory, error, "wrote %s", check->reference_path);
    } else {
        check->outcome = TSR_OUTCOME_UPDATED;
    }
    return check->message != NULL;
}

// Leaves `golden` NULL if it is missing or cannot be read.
static bool compare(tsr_context *context, tsr_report *report, golden_job *job, tsr_image **golden,
                    tsr_error *error) {
    check_record *record = &job->record;
    const char *path = record->check.reference_path;
    tsr_error cause;
    if (!path_exists(path) && errno == ENOENT) {
        error_set(&cause, "%s does not exist; --update writes it", path);
        return report_conclude(report, record, TSR_OUTCOME_MISSING, cause.message, error);
    }
    *golden = tsr_image_read(path, &cause);
    if (!*golden) {
        return report_conclude(report, record, TSR_OUTCOME_ERROR, cause.message, error);
    }
    return report_compare(context, report, record, *golden, job->image, job->tolerance, error) &&
           (record->check.outcome == TSR_OUTCOME_PASSED || explain_revision(report, &record->check, error));
}

bool golden_compare(tsr_context *context, tsr_report *report, golden_job *job, tsr_error *error) {
    check_record *record = &job->record;
    tsr_image *golden = NULL;
    bool done = confine_check(context->options.confine_folder, record->check.reference_path, error) &&
                compare(context, report, job, &golden, error);
    const bool passed = record->check.outcome == TSR_OUTCOME_PASSED;
    if (job->update && (passed || !golden)) {
        record->picture_stem =
            NULL; // an update that changes no golden, or only adds one, touches nothing else
    } else if (done && !passed) {
        done = report_keep_pictures(context, report, record, golden, job->image, job->tolerance, error);
    }
    tsr_image_free(golden);
    return done && (passed || !job->update || image_encode(job->image, ".png", &job->new_golden, error));
}

bool golden_write(tsr_report *report, golden_job *job, const char *out_folder, tsr_error *error) {
    return report_leave_pictures(report, &job->record, out_folder, error) &&
           (job->new_golden.count == 0 || rewrite(report, job, error));
}
