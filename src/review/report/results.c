// Reports of what another test runner has found.
#include "base/reserved.h"
#include "review/report/report.h"

tsr_report *tsr_report_create(const char *title, const char *accept_command, const char *accept_flags,
                              tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    tsr_report *report = report_create(title, error);
    if (!report) {
        return NULL;
    }
    report->title = arena_format(&report->memory, error, "%s", title);
    report->accept_command = arena_format(&report->memory, error, "%s", accept_command);
    report->accept_flags = arena_format(&report->memory, error, "%s", accept_flags);
    if (!report->title || !report->accept_command || !report->accept_flags) {
        tsr_report_free(report);
        return NULL;
    }
    return report;
}

static bool keep_changes(arena *memory, const char *const *changes, check_record *record, tsr_error *error) {
    while (changes && changes[record->note_count]) {
        record->note_count++;
    }
    tsr_note *notes = ARENA_NEW(memory, tsr_note, record->note_count, error);
    bool done = notes != NULL;
    for (size_t i = 0; done && changes && i < record->note_count; i++) {
        notes[i] = (tsr_note){TSR_NOTE_CHANGE, .text = arena_format(memory, error, "%s", changes[i])};
        done = notes[i].text != NULL;
    }
    record->notes = notes;
    return done;
}

bool tsr_report_add(tsr_context *context, tsr_report *report, const tsr_result *result, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (!result->name || !result->message || !tsr_outcome_name(result->outcome)) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error, "a result needs a name, a message and a known outcome");
    }
    const tsr_tolerance exact = tsr_default_tolerance();
    const compared_images images = {result->reference, result->image,
                                    result->tolerance ? result->tolerance : &exact};
    arena *memory = &report->memory;
    check_record record = {
        .check.name = arena_format(memory, error, "%s", result->name),
        .operand = arena_format(memory, error, "%s", result->operand ? result->operand : result->name),
        .scale = heat_scale_for(images.tolerance),
    };
    return record.check.name && record.operand && RESERVED_CHECK(tsr_result, result, error) &&
           RESERVED_CHECK(tsr_tolerance, images.tolerance, error) &&
           (!images.reference || !images.image || report_compare(context, report, &record, images, error)) &&
           report_conclude(report, &record, result->outcome, result->message, error) &&
           keep_changes(memory, result->changes, &record, error) &&
           report_keep_pictures(context, report, &record, images, error) &&
           ARRAY_PUSH(report->records, record, error);
}
