#include "cli/findings.h"

#include "cli/options.h"
#include "cli/terminal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const REPORT_FLAGS[] = {"--junit", "--json", "--markdown", NULL};

static bool parse_max_pixels(const char *text, tsr_tolerance *tolerance, tsr_error *error) {
    char *end = NULL;
    const double amount = strtod(text, &end);
    tolerance->max_pixels = amount;
    tolerance->max_pixels_is_percentage = strcmp(end, "%") == 0;
    const bool fits = tolerance->max_pixels_is_percentage ? amount <= 100 : !*end && amount == floor(amount);
    return (end > text && amount >= 0 && fits) ||
           command_fail(error, "--max-pixels %s: expected a whole number, or a share such as 0.1%%", text);
}

bool findings_check_reports(const invocation *call, tsr_error *error) {
    for (const char *const *flag = REPORT_FLAGS; *flag; flag++) {
        const char *path = option_value(call, *flag);
        if (path && strcmp(path, "-") == 0) {
            return command_fail(error, "%s -: the results go to standard output, so the report needs a file",
                                *flag);
        }
    }
    return !option_value(call, "--image-url") || option_value(call, "--markdown") ||
           command_fail(error, "--image-url is for the pictures of a summary, so it needs --markdown");
}

bool findings_parse_options(const invocation *call, tsr_tolerance *tolerance, tsr_error *error) {
    const char *max_pixels = option_value(call, "--max-pixels");
    return findings_check_reports(call, error) &&
           option_number(call, "--max-delta", 0, (double)FLT_MAX, &tolerance->max_delta, error) &&
           option_number(call, "--max-flip", 0, 1, &tolerance->max_flip, error) &&
           option_number(call, "--max-mae", 0, (double)FLT_MAX, &tolerance->max_mae, error) &&
           (!max_pixels || parse_max_pixels(max_pixels, tolerance, error));
}

void print_text(const char *text) {
    for (; *text; text++) {
        putchar((unsigned char)*text < ' ' ? '?' : *text);
    }
}

static void print_notes(const tsr_check *check) {
    static const char *const labels[] = {[TSR_NOTE_CHANGE] = "",
                                         [TSR_NOTE_REFERENCE_WARNING] = "warning before: ",
                                         [TSR_NOTE_WARNING] = "warning after: "};
    const tsr_note *note = NULL;
    for (size_t index = 0; (note = tsr_check_note(check, index)); index++) {
        printf("  %s", labels[note->kind]);
        print_text(note->text);
        putchar('\n');
    }
}

void findings_print_check(const invocation *call, const tsr_check *check) {
    const bool passed = check->outcome == TSR_OUTCOME_PASSED;
    if (passed && call->quiet && !tsr_check_note(check, 0)) {
        return;
    }
    terminal_clear(call->terminal);
    printf("%-8s ", tsr_outcome_name(check->outcome));
    print_text(check->name);
    if (check->outcome != TSR_OUTCOME_ERROR &&
        !(passed && check->difference && check->difference->max_delta == 0)) {
        fputs(": ", stdout);
        print_text(check->message);
    }
    putchar('\n');
    print_notes(check);
    fflush(stdout); // keeps the two streams in order in a log
    if (check->outcome == TSR_OUTCOME_ERROR) {
        terminal_error(call->terminal, check->message);
    }
}

void findings_print_totals(const tsr_report *report) {
    const char *separator = "";
    for (tsr_outcome outcome = 0; outcome < TSR_OUTCOME_COUNT; outcome++) {
        const size_t count = tsr_report_count(report, outcome);
        if (count > 0) {
            printf("%s%zu %s%s", separator, count, tsr_outcome_name(outcome),
                   outcome == TSR_OUTCOME_ERROR && count > 1 ? "s" : "");
            separator = ", ";
        }
    }
    puts(*separator ? "" : "nothing to check");
}

void findings_print_ending(const invocation *call, const tsr_report *report) {
    for (size_t index = 0; tsr_report_orphan(report, index); index++) {
        fputs(tsr_report_pruned(report) ? "deleted  " : "orphan   ", stdout);
        print_text(tsr_report_orphan(report, index));
        puts(": no scene owns this golden");
    }
    if (!call->quiet) {
        findings_print_totals(report);
    }
}

static bool write_reports(const invocation *call, const tsr_report *report, const char *page_path,
                          tsr_error *error) {
    const char *junit = option_value(call, "--junit");
    const char *json = option_value(call, "--json");
    const char *markdown = option_value(call, "--markdown");
    return (!junit || tsr_report_write_junit(report, junit, error)) &&
           (!json || tsr_report_write_json(report, json, error)) &&
           (!markdown ||
            tsr_report_write_markdown(report, markdown, option_value(call, "--image-url"), error)) &&
           (!page_path || tsr_report_write_html(report, page_path, error));
}

static bool changed_goldens(const tsr_report *report) {
    return tsr_report_count(report, TSR_OUTCOME_UPDATED) > 0 ||
           tsr_report_count(report, TSR_OUTCOME_CREATED) > 0 ||
           (tsr_report_pruned(report) && tsr_report_orphan(report, 0));
}

exit_status findings_conclude(const invocation *call, const tsr_report *report, const char *page_path,
                              tsr_error *error) {
    if (!write_reports(call, report, page_path, error)) {
        return STATUS_ERROR;
    }
    if (page_path && !call->quiet) {
        printf("report: %s\n", page_path);
    }
    if (tsr_report_count(report, TSR_OUTCOME_ERROR) > 0) {
        error->message[0] = '\0'; // each has been printed
        return STATUS_ERROR;
    }
    const size_t failures =
        tsr_report_count(report, TSR_OUTCOME_FAILED) + tsr_report_count(report, TSR_OUTCOME_MISSING) +
        tsr_report_count(report, TSR_OUTCOME_ADDED) + tsr_report_count(report, TSR_OUTCOME_REMOVED);
    return failures > 0 || (option_value(call, "--fail-on-change") && changed_goldens(report))
               ? STATUS_DIFFERENT
               : STATUS_SUCCESS;
}
