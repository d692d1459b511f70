// A report as one page. It reads well without scripts; report.js then adds the overview and the viewer.
#include "review/page.h"
#include "review/report/report.h"

#include <inttypes.h>
#include <math.h>

// Browsers struggle with more. The smallest changes go without their pictures.
enum { MAX_PICTURE_MIB = 128 };

static const tsr_report *report_of(const void *digest) {
    return ((const report_digest *)digest)->report;
}

static void write_title(FILE *out, const void *digest) {
    text_markup(out, report_of(digest)->title);
}

static void write_accept_command(FILE *out, const void *digest) {
    text_markup(out, report_of(digest)->accept_command);
}

static void write_accept_flags(FILE *out, const void *digest) {
    text_markup(out, report_of(digest)->accept_flags ? report_of(digest)->accept_flags : "");
}

static void write_counts(FILE *out, const void *digest) {
    for (int rank = 0; rank < TSR_OUTCOME_COUNT; rank++) {
        const tsr_outcome outcome = RANKED_OUTCOMES[rank];
        const size_t count = tsr_report_count(report_of(digest), outcome);
        if (count > 0) {
            fprintf(out, "<span class=\"badge %s\">", tsr_outcome_name(outcome));
            write_outcome_count(out, outcome, count);
            fputs("</span>\n", out);
        }
    }
}

static void write_metrics(FILE *out, const tsr_difference *difference) {
    fprintf(out,
            "<dl class=\"metrics\"><div><dt>Changed pixels<dd>%" PRIu64 "</div>"
            "<div><dt>Largest difference<dd>%.4g</div><div><dt>MAE<dd>%.3g</div><div><dt>RMSE<dd>%.3g</div>",
            difference->changed_pixels, difference->max_delta, difference->mae, difference->rmse);
    if (!isnan(difference->flip)) {
        fprintf(out, "<div><dt>PSNR<dd>%.1f dB</div><div><dt>SSIM<dd>%.6f</div><div><dt>FLIP<dd>%.3g</div>",
                difference->psnr, difference->ssim, difference->flip);
    }
    fputs("</dl>\n", out);
}

static void write_pictures(FILE *out, const check_record *record, bool of_model) {
    static const char *const roles[PICTURE_ROLES] = {"reference", "image", "heat"};
    static const char *const captions[2][PICTURE_ROLES] = {{"Expected", "Actual", "Difference"},
                                                           {"Before", "After", "Difference"}};
    const tsr_difference *difference = record->check.difference;
    fputs("<div class=\"pictures\"", out);
    if (difference && difference->changed_pixels > 0) {
        const tsr_rectangle bounds = difference->bounds;
        fprintf(out, " data-bounds=\"[%d,%d,%d,%d]\" data-worst=\"[%d,%d]\"", bounds.x, bounds.y,
                bounds.width, bounds.height, difference->max_delta_x, difference->max_delta_y);
    }
    fputs(">\n", out);
    for (int role = 0; role < PICTURE_ROLES; role++) {
        page_picture(out, record->pictures[role], record->values[role], roles[role],
                     captions[of_model][role]);
    }
    if (record->pictures[PICTURE_HEAT].size > 0) {
        page_legend(out, record->scale.kind == HEAT_SIGNED ? "Change" : "Changed by", record->scale);
    }
    fputs("</div>\n", out);
}

static void write_view(FILE *out, const check_record *view, bool of_model, size_t *room) {
    size_t size = 0;
    for (int role = 0; role < PICTURE_ROLES; role++) {
        size += view->pictures[role].size + view->values[role].size;
    }
    const bool has_pictures = size > 0 && size <= *room;
    if (has_pictures) {
        fputs("<div class=\"view\" data-name=\"", out);
        text_markup(out, view->check.name);
        fputs(view->check.outcome == TSR_OUTCOME_PASSED ? "\" data-passed>\n" : "\">\n", out);
    }
    if (view->check.difference && (has_pictures || !of_model)) {
        write_metrics(out, view->check.difference);
    }
    if (has_pictures) {
        *room -= size;
        write_pictures(out, view, of_model);
        fputs("</div>\n", out);
    } else if (size > 0) {
        fprintf(out, "<p class=\"note\">No pictures here: a page holds at most %d MiB of them.</p>\n",
                MAX_PICTURE_MIB);
    }
}

static void write_notes(FILE *out, const check_record *record) {
    for (size_t index = 0; index < record->note_count; index++) {
        const tsr_note *note = &record->notes[index];
        fprintf(out, "%s<li%s>%s", index == 0 ? "<ul class=\"notes\">" : "",
                note->kind == TSR_NOTE_CHANGE ? "" : " class=\"warning\"", note_label(note->kind));
        text_markup(out, note->text);
    }
    fputs(record->note_count > 0 ? "</ul>\n" : "", out);
}

static void write_finding(FILE *out, const tsr_report *report, const check_record *record, size_t *room) {
    const tsr_check *check = &record->check;
    const char *outcome = tsr_outcome_name(check->outcome);
    arena scratch = {0};
    tsr_error ignored; // a page is still of use without the command
    const char *operand = record_can_be_accepted(report, record)
                              ? text_print(&scratch, write_accept_operand, record, &ignored)
                              : NULL;
    fprintf(out, "<section class=\"card check\" data-status=\"%s\" data-brief=\"", outcome);
    if (check->difference) {
        write_difference_brief(out, check->difference);
    }
    fputs("\" data-operand=\"", out);
    text_markup(out, operand ? operand : "");
    fprintf(out, "\">\n<h2><span class=\"badge %s\">%s</span> <span class=\"name\">", outcome, outcome);
    text_markup(out, check->name);
    fputs("</span></h2>\n<p class=\"message\">", out);
    text_markup(out, check->message);
    fputs("</p>\n", out);
    write_notes(out, record);
    if (operand) {
        fputs("<p class=\"accept\"><code>", out);
        text_markup(out, report->accept_command);
        fputc(' ', out);
        text_markup(out, operand);
        fputc(' ', out);
        text_markup(out, report->accept_flags);
        fputs("</code><button title=\"The command that accepts this change\">Copy</button></p>\n", out);
    }
    if (record->view_count == 0) {
        write_view(out, record, false, room);
    }
    for (size_t index = 0; index < record->view_count; index++) {
        write_view(out, &record->views[index], true, room);
    }
    fputs("</section>\n", out);
    arena_free(&scratch);
}

static void write_findings(FILE *out, const void *subject) {
    const report_digest *digest = subject;
    size_t room = (size_t)MAX_PICTURE_MIB << 20;
    for (size_t rank = 0; rank < digest->count; rank++) {
        write_finding(out, digest->report, digest->findings[rank], &room);
    }
}

static void write_list_item(FILE *out, const char *name, const char *note) {
    fputs("<li><span class=\"name\">", out);
    text_markup(out, name);
    fputs("</span> <span class=\"note\">", out);
    text_markup(out, note);
    fputs("</span>\n", out);
}

static void write_orphans(FILE *out, const void *digest) {
    const tsr_report *report = report_of(digest);
    for (size_t index = 0; index < report->orphans.count; index++) {
        write_list_item(out, report->orphans.items[index], report->pruned ? "deleted" : "");
    }
}

static void write_passes(FILE *out, const void *digest) {
    const tsr_report *report = report_of(digest);
    for (size_t index = 0; index < report->records.count; index++) {
        const check_record *record = &report->records.items[index];
        if (!record_is_finding(record)) {
            write_list_item(out, record->check.name, record->check.message);
            write_notes(out, record);
        }
    }
}

bool tsr_report_write_html(const tsr_report *report, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    static const page_slot slots[] = {
        {"title", .write = write_title},
        {"counts", .write = write_counts},
        {"accept_command", .write = write_accept_command},
        {"accept_flags", .write = write_accept_flags},
        {"findings", .write = write_findings},
        {"orphans", .write = write_orphans},
        {"passes", .write = write_passes},
        {"report.js", .text = pages_report_js},
        {0},
    };
    arena memory = {0};
    report_digest digest;
    const bool done = report_make_digest(report, &memory, &digest, error) &&
                      page_save(path, pages_report_html, slots, &digest, error);
    arena_free(&memory);
    return done;
}
