#include "review/golden/golden.h"

#include "base/confine.h"

#include <errno.h>
#include <unistd.h>

// Writes the pictures that the record has, and removes those that an earlier run left in place of the rest.
static bool leave_pictures(tsr_report *report, const char *stem, check_record *record, tsr_error *error) {
    static const char *const kinds[PICTURE_ROLES] = {"expected", "actual", "diff"};
    const char *written[PICTURE_ROLES] = {0};
    for (int role = 0; stem && role < PICTURE_ROLES; role++) {
        const picture shown = record->pictures[role];
        const char *path = arena_format(&report->memory, error, "%s.%s.png", stem, kinds[role]);
        if (!path || (shown.size > 0 && !tsr_write_file(path, shown.bytes, shown.size, error))) {
            return false;
        }
        if (shown.size > 0) {
            written[role] = path;
        } else {
            unlink(path);
        }
    }
    record->check.image_path = written[PICTURE_IMAGE];
    record->check.heat_map_path = written[PICTURE_HEAT];
    return true;
}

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

static bool rewrite(tsr_report *report, const golden_trial *trial, check_record *record, tsr_error *error) {
    tsr_check *check = &record->check;
    if (!tsr_image_write(trial->image, check->reference_path, error)) {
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
static bool judge(tsr_context *context, tsr_report *report, const golden_trial *trial, check_record *record,
                  tsr_image **golden, tsr_error *error) {
    const char *path = record->check.reference_path;
    tsr_error cause;
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        error_set(&cause, "%s does not exist; --update writes it", path);
        return report_conclude(report, record, TSR_OUTCOME_MISSING, cause.message, error);
    }
    *golden = tsr_image_read(path, &cause);
    if (!*golden) {
        return report_conclude(report, record, TSR_OUTCOME_ERROR, cause.message, error);
    }
    return report_compare(context, report, record, *golden, trial->image, trial->tolerance, error) &&
           (record->check.outcome == TSR_OUTCOME_PASSED || explain_revision(report, &record->check, error));
}

bool golden_check(tsr_context *context, tsr_report *report, const golden_trial *trial, check_record *record,
                  tsr_error *error) {
    tsr_error cause;
    if (!confine_check(context->options.confine_folder, record->check.reference_path, &cause)) {
        return report_conclude(report, record, TSR_OUTCOME_ERROR, cause.message, error);
    }
    tsr_image *golden = NULL;
    bool done = judge(context, report, trial, record, &golden, error);
    const bool passed = record->check.outcome == TSR_OUTCOME_PASSED;
    // An update that changes no golden, or only adds one, touches nothing else.
    if (done && (!trial->update || (golden && !passed))) {
        done = (passed || report_keep_pictures(context, report, record, golden, trial->image,
                                               trial->tolerance, error)) &&
               leave_pictures(report, trial->out_stem, record, error);
    }
    tsr_image_free(golden);
    return done && (passed || !trial->update || rewrite(report, trial, record, error));
}
