// A report as JUnit XML.
#include "review/report/report.h"

static void write_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    text_markup(out, value);
    fputc('"', out);
}

static void write_problem(FILE *out, const tsr_check *check) {
    const char *element = check->outcome == TSR_OUTCOME_ERROR ? "error" : "failure";
    fprintf(out, "      <%s type=\"%s\"", element, tsr_outcome_name(check->outcome));
    write_attribute(out, "message", check->message);
    fputc('>', out);
    text_markup(out, check->message);
    fprintf(out, "</%s>\n", element);
}

// GitLab and Jenkins show a file that is named this way.
static void write_attachment(FILE *out, const char *path) {
    if (path) {
        fputs("\n[[ATTACHMENT|", out);
        text_markup(out, path);
        fputs("]]", out);
    }
}

static void write_case(FILE *out, const tsr_report *report, const tsr_check *check) {
    fputs("    <testcase", out);
    write_attribute(out, "name", check->name);
    write_attribute(out, "classname", check->scene ? check->scene : report->title);
    if (check->scene) {
        write_attribute(out, "file", check->scene);
    }
    fprintf(out, " time=\"%.3f\"", check->seconds);
    if (check->outcome == TSR_OUTCOME_PASSED) {
        fputs("/>\n", out);
        return;
    }
    fputs(">\n", out);
    if (check->outcome == TSR_OUTCOME_ERROR || outcome_is_failure(check->outcome)) {
        write_problem(out, check);
    }
    fprintf(out, "      <system-out>%s: ", tsr_outcome_name(check->outcome));
    text_markup(out, check->message);
    const tsr_note *note = NULL;
    for (size_t index = 0; (note = tsr_check_note(check, index)); index++) {
        fprintf(out, "\n%s", note_label(note->kind));
        text_markup(out, note->text);
    }
    write_attachment(out, check->heat_map_path);
    write_attachment(out, check->image_path);
    fputs("</system-out>\n    </testcase>\n", out);
}

static void write_totals(FILE *out, const tsr_report *report) {
    double seconds = 0;
    size_t failures = 0;
    for (size_t index = 0; index < report->records.count; index++) {
        seconds += tsr_report_check(report, index)->seconds;
        failures += outcome_is_failure(tsr_report_check(report, index)->outcome);
    }
    fprintf(out, " name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", report->title,
            report->records.count, failures, tsr_report_count(report, TSR_OUTCOME_ERROR), seconds);
}

static void write_suites(FILE *out, const void *subject) {
    const tsr_report *report = subject;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
    write_totals(out, report);
    fputs("  <testsuite", out);
    write_totals(out, report);
    for (size_t index = 0; index < report->records.count; index++) {
        write_case(out, report, tsr_report_check(report, index));
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
}

bool tsr_report_write_junit(const tsr_report *report, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    return text_save(path, write_suites, report, error);
}
