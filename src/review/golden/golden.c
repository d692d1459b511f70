#include "review/golden/golden.h"

#include "base/confine.h"
#include "base/platform/filesystem.h"

#include <errno.h>

// What a migration takes for a small change: faint over the whole picture, and strong in few places. The mean
// alone would let a small object vanish.
static const double MIGRATION_MAX_FLIP = 0.05;
static const double MIGRATION_STRONG_LEVELS = 32;
static const double MIGRATION_MAX_STRONG_PERCENTAGE = 1;

static bool is_older(int revision) {
    return revision > 0 && revision < TSR_PIXEL_REVISION;
}

static bool explain_revision(tsr_report *report, golden_job *job, tsr_error *error) {
    tsr_check *check = &job->record.check;
    const int revision = check->reference_revision;
    if (revision == 0) {
        check->message = arena_format(&report->memory, error,
                                      "%s; the golden records no pixel revision, so another program saved it",
                                      check->message);
    } else if (revision != TSR_PIXEL_REVISION) {
        const char *advice = !is_older(revision) || job->update ? ""
                             : job->migrate                     ? "; the change is too large to migrate"
                                                                : "; --migrate accepts small changes";
        check->message = arena_format(&report->memory, error,
                                      "%s; the golden came from pixel revision %d, and this Tessera renders "
                                      "revision %d%s",
                                      check->message, revision, TSR_PIXEL_REVISION, advice);
    }
    return check->message != NULL;
}

// A golden that passes is migrated too: left with its old revision, it would let a later migration accept a
// change that no release made.
static bool may_migrate(tsr_context *context, const golden_job *job, const tsr_image *golden, bool *allowed,
                        tsr_error *error) {
    const tsr_difference *found = job->record.check.difference;
    *allowed = job->migrate && found && is_older(golden->pixel_revision);
    if (!*allowed || found->passed) {
        return true;
    }
    tsr_tolerance small = *job->tolerance;
    small.max_delta = MIGRATION_STRONG_LEVELS;
    small.max_pixels = MIGRATION_MAX_STRONG_PERCENTAGE;
    small.max_pixels_is_percentage = true;
    small.max_flip = MIGRATION_MAX_FLIP;
    small.max_mae = 0;
    tsr_difference difference = {0};
    const bool done = tsr_compare(context, golden, job->image, &small, &difference, error);
    *allowed = difference.passed;
    return done;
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
        if (job->migrate) {
            check->message = arena_format(&report->memory, error, "migrated from pixel revision %d; %s",
                                          check->reference_revision, check->message);
        }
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
    return report_compare(context, report, record, (compared_images){*golden, job->image, job->tolerance},
                          error);
}

bool golden_compare(tsr_context *context, tsr_report *report, golden_job *job, tsr_error *error) {
    check_record *record = &job->record;
    tsr_image *golden = NULL;
    bool migrates = false;
    bool done = confine_check(context->options.confine_folder, record->check.reference_path, error) &&
                compare(context, report, job, &golden, error) &&
                (!golden || may_migrate(context, job, golden, &migrates, error));
    const bool passed = record->check.outcome == TSR_OUTCOME_PASSED;
    if (job->update && (passed || !golden)) {
        record->picture_stem =
            NULL; // an update that changes no golden, or only adds one, touches nothing else
    } else if (done && !passed) {
        done = (!golden || migrates || explain_revision(report, job, error)) &&
               report_keep_pictures(context, report, record,
                                    (compared_images){golden, job->image, job->tolerance}, error);
    }
    tsr_image_free(golden);
    const bool rewrites = migrates || (job->update && !passed);
    return done && (!rewrites || image_encode(job->image, ".png", &job->new_golden, error));
}

bool golden_write(tsr_report *report, golden_job *job, const char *out_folder, tsr_error *error) {
    return report_leave_pictures(report, &job->record, out_folder, error) &&
           (job->new_golden.count == 0 || rewrite(report, job, error));
}
