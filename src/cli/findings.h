// What `test`, `diff` and `merge` share: their tolerance flags, their lines of results, and their reports.
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "cli/command.h"

// For a command's table.
// clang-format off
#define REPORT_OPTIONS                                                                                       \
    {"--junit", "FILE", "write a JUnit XML report", NULL},                                                   \
    {"--json", "FILE", "write a JSON report", NULL},                                                          \
    {"--markdown", "FILE", "write a summary for a pull request, with its pictures in NAME-images/", NULL},   \
    {"--image-url", "URL", "where the summary's pictures will be, if not beside it", NULL}
#define UPDATE_STATUS_OPTION                                                                                 \
    {"--fail-on-change", NULL, "exit with 1 if a golden was written or deleted", NULL}
#define FINDINGS_OPTIONS                                                                                     \
    {"--max-delta", "LEVELS", "a pixel is unchanged if no channel differs by more, out of 255", NULL},       \
    {"--max-pixels", "N", "allow this many changed pixels, or a share such as 0.1%", NULL},                  \
    {"--max-flip", "ERROR", "allow this mean FLIP error, from 0 to 1", NULL},                                \
    {"--max-mae", "ERROR", "allow this mean absolute error, where 1 is white", NULL},                        \
    REPORT_OPTIONS
// clang-format on

// The options that name a report's file, and then NULL.
extern const char *const REPORT_FLAGS[];

// These check the first and the second set of flags. The limits that were given are set.
bool findings_check_reports(const invocation *call, tsr_error *error);
bool findings_parse_options(const invocation *call, tsr_tolerance *tolerance, tsr_error *error);

// Prints users' text to standard output, without its control characters.
void print_text(const char *text);

// One line and its notes, unless it passed and the command is quiet. An error's message goes to standard
// error.
void findings_print_check(const invocation *call, const tsr_check *check);

// "1 failed, 12 passed".
void findings_print_totals(const tsr_report *report);

// The orphans, and then the totals unless the command is quiet.
void findings_print_ending(const invocation *call, const tsr_report *report);

// Writes the reports that were asked for, and the page unless `page_path` is NULL.
exit_status findings_conclude(const invocation *call, const tsr_report *report, const char *page_path,
                              tsr_error *error);

#endif
