#include "review/metrics/compare.h"
#include "review/report/report.h"

#include <math.h>

const tsr_outcome RANKED_OUTCOMES[TSR_OUTCOME_COUNT] = {
    TSR_OUTCOME_ERROR,   TSR_OUTCOME_FAILED,  TSR_OUTCOME_REMOVED, TSR_OUTCOME_ADDED,
    TSR_OUTCOME_MISSING, TSR_OUTCOME_UPDATED, TSR_OUTCOME_CREATED, TSR_OUTCOME_PASSED,
};

static int outcome_rank(tsr_outcome outcome) {
    int rank = 0;
    while (RANKED_OUTCOMES[rank] != outcome) {
        rank++;
    }
    return rank;
}

// Another size, or a NaN, is the largest change of all. FLIP is blind above white, where the mean error takes
// over.
static double size_of_change(const tsr_difference *difference) {
    if (!difference || isinf(difference->max_delta)) {
        return INFINITY;
    }
    return difference->flip > difference->mae ? difference->flip : difference->mae;
}

int record_rank_order(const void *first, const void *second) {
    const tsr_check *a = &((const check_record *)first)->check;
    const tsr_check *b = &((const check_record *)second)->check;
    if (a->outcome != b->outcome) {
        return outcome_rank(a->outcome) - outcome_rank(b->outcome);
    }
    const double sizes[] = {size_of_change(a->difference), size_of_change(b->difference)};
    return sizes[0] > sizes[1] ? -1 : sizes[0] < sizes[1] ? 1 : strcmp(a->name, b->name);
}

static int finding_order(const void *first, const void *second) {
    return record_rank_order(*(const check_record *const *)first, *(const check_record *const *)second);
}

bool record_is_finding(const check_record *record) {
    return record->check.outcome != TSR_OUTCOME_PASSED ||
           (record->note_count > 0 && record->notes[0].kind == TSR_NOTE_CHANGE);
}

bool report_make_digest(const tsr_report *report, arena *memory, report_digest *digest, tsr_error *error) {
    *digest = (report_digest){
        report, .findings = ARENA_NEW(memory, const check_record *, report->records.count, error)};
    if (!digest->findings) {
        return false;
    }
    for (size_t index = 0; index < report->records.count; index++) {
        if (record_is_finding(&report->records.items[index])) {
            digest->findings[digest->count++] = &report->records.items[index];
        }
    }
    qsort(digest->findings, digest->count, sizeof(const check_record *), finding_order);
    return true;
}

void write_outcome_count(FILE *out, tsr_outcome outcome, size_t count) {
    fprintf(out, "%zu %s%s", count, tsr_outcome_name(outcome),
            outcome == TSR_OUTCOME_ERROR && count > 1 ? "s" : "");
}

void write_difference_brief(FILE *out, const tsr_difference *difference) {
    if (difference->changed_pixels == 0) {
        fputs(difference->max_delta == 0 ? "no pixel changed" : "within the tolerance", out);
        return;
    }
    const bool has_flip = !isnan(difference->flip);
    fprintf(out, "%.3g%% of pixels, %s %.2g", changed_percentage(difference),
            has_flip ? "FLIP" : "mean error", has_flip ? difference->flip : difference->mae);
}

const char *note_label(tsr_note_kind kind) {
    return kind == TSR_NOTE_CHANGE ? "" : kind == TSR_NOTE_WARNING ? "warning after: " : "warning before: ";
}

bool record_can_be_accepted(const tsr_report *report, const check_record *record) {
    return report->accept_flags && outcome_is_failure(record->check.outcome);
}

void write_accept_operand(FILE *out, const void *record) {
    const check_record *accepted = record;
    text_shell_path(out, accepted->operand ? accepted->operand : accepted->check.name);
}
