// A report as one page. It reads well without scripts; report.js then turns its pictures into viewers.
#include "review/report/report.h"

#include <inttypes.h>

// Browsers struggle with more. Later checks go without their pictures.
enum { MAX_PICTURE_MIB = 128 };

static void write_title(FILE *out, const void *subject) {
    fputs(((const tsr_report *)subject)->title, out);
}

static void write_counts(FILE *out, const void *report) {
    for (tsr_outcome outcome = 0; outcome < TSR_OUTCOME_COUNT; outcome++) {
        const size_t count = tsr_report_count(report, outcome);
        const char *name = tsr_outcome_name(outcome);
        if (count > 0) {
            fprintf(out, "<span class=\"badge %s\">%zu %s%s</span>\n", name, count, name,
                    outcome == TSR_OUTCOME_ERROR && count > 1 ? "s" : "");
        }
    }
}

static void write_metrics(FILE *out, const tsr_difference *difference) {
    fprintf(out,
            "<dl class=\"metrics\"><div><dt>Changed pixels<dd>%" PRIu64 "</div>"
            "<div><dt>Largest difference<dd>%.4g</div><div><dt>RMSE<dd>%.3g</div>"
            "<div><dt>PSNR<dd>%.1f dB</div><div><dt>SSIM<dd>%.6f</div><div><dt>FLIP<dd>%.3g</div></dl>\n",
            difference->changed_pixels, difference->max_delta, difference->rmse, difference->psnr,
            difference->ssim, difference->flip);
}

static void write_pictures(FILE *out, const check_record *record) {
    const tsr_difference *difference = record->check.difference;
    fputs("<div class=\"pictures\"", out);
    if (difference && difference->changed_pixels > 0) {
        const tsr_rectangle bounds = difference->bounds;
        fprintf(out, " data-bounds=\"[%d,%d,%d,%d]\" data-worst=\"[%d,%d]\"", bounds.x, bounds.y,
                bounds.width, bounds.height, difference->max_delta_x, difference->max_delta_y);
    }
    fputs(">\n", out);
    page_picture(out, record->pictures[PICTURE_REFERENCE], "reference", "Expected");
    page_picture(out, record->pictures[PICTURE_IMAGE], "image", "Actual");
    page_picture(out, record->pictures[PICTURE_HEAT], "heat", "Difference");
    fputs("</div>\n", out);
}

static void write_finding(FILE *out, const check_record *record, size_t *room) {
    const tsr_check *check = &record->check;
    const char *outcome = tsr_outcome_name(check->outcome);
    fprintf(out,
            "<section class=\"card check\">\n<h2><span class=\"badge %s\">%s</span> <span class=\"name\">",
            outcome, outcome);
    text_markup(out, check->name);
    fputs("</span></h2>\n<p class=\"message\">", out);
    text_markup(out, check->message);
    fputs("</p>\n", out);
    if (check->difference) {
        write_metrics(out, check->difference);
    }
    size_t size = 0;
    for (int role = 0; role < PICTURE_ROLES; role++) {
        size += record->pictures[role].size;
    }
    if (size > *room) {
        fprintf(out, "<p class=\"note\">No pictures here: a page holds at most %d MiB of them.</p>\n",
                MAX_PICTURE_MIB);
    } else if (size > 0) {
        *room -= size;
        write_pictures(out, record);
    }
    fputs("</section>\n", out);
}

static void write_findings(FILE *out, const void *subject) {
    const tsr_report *report = subject;
    size_t room = (size_t)MAX_PICTURE_MIB << 20;
    for (tsr_outcome outcome = 0; outcome < TSR_OUTCOME_PASSED; outcome++) {
        for (size_t index = 0; index < report->records.count; index++) {
            if (report->records.items[index].check.outcome == outcome) {
                write_finding(out, &report->records.items[index], &room);
            }
        }
    }
}

static void write_list_item(FILE *out, const char *name, const char *note) {
    fputs("<li><span class=\"name\">", out);
    text_markup(out, name);
    fputs("</span> <span class=\"note\">", out);
    text_markup(out, note);
    fputs("</span>\n", out);
}

static void write_orphans(FILE *out, const void *subject) {
    const tsr_report *report = subject;
    for (size_t index = 0; index < report->orphans.count; index++) {
        write_list_item(out, report->orphans.items[index], "");
    }
}

static void write_passes(FILE *out, const void *subject) {
    const tsr_report *report = subject;
    for (size_t index = 0; index < report->records.count; index++) {
        const tsr_check *check = tsr_report_check(report, index);
        if (check->outcome == TSR_OUTCOME_PASSED) {
            write_list_item(out, check->name, check->message);
        }
    }
}

bool tsr_report_write_html(const tsr_report *report, const char *path, tsr_error *error) {
    static const page_slot slots[] = {
        {"title", .write = write_title},
        {"counts", .write = write_counts},
        {"findings", .write = write_findings},
        {"orphans", .write = write_orphans},
        {"passes", .write = write_passes},
        {"script", .text = pages_report_js},
        {0},
    };
    return page_save(path, pages_report_html, slots, report, error);
}
