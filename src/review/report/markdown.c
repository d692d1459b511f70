// A report as a short Markdown summary. Users' text appears only as code, where no site takes it for markup,
// a link or a mention.
#include "base/file.h"
#include "review/report/report.h"

// With these, and with texts cut short, a summary fits the 65,536 characters of a comment on GitHub.
enum { MAX_DETAILED = 10, MAX_LISTED = 30, MAX_NOTES = 8, MAX_ORPHANS = 5 };

typedef struct summary {
    report_digest digest;
    const char *image_url;    // may be NULL
    const char *image_folder; // beside the summary
} summary;

static bool has_strip(const report_digest *digest, size_t rank) {
    if (rank >= digest->count || rank >= MAX_DETAILED) {
        return false;
    }
    const picture *pictures = digest->findings[rank]->pictures;
    return pictures[PICTURE_REFERENCE].size > 0 || pictures[PICTURE_IMAGE].size > 0;
}

static void write_heading(FILE *out, const tsr_report *report) {
    fprintf(out, "### %s", report->title);
    const char *separator = ": ";
    for (int rank = 0; rank < TSR_OUTCOME_COUNT; rank++) {
        const size_t count = tsr_report_count(report, RANKED_OUTCOMES[rank]);
        if (count > 0) {
            fputs(separator, out);
            write_outcome_count(out, RANKED_OUTCOMES[rank], count);
            separator = ", ";
        }
    }
    fputs(report->records.count > 0 ? "\n" : ": nothing to check\n", out);
}

static void write_headline(FILE *out, const check_record *record, size_t rank) {
    const tsr_check *check = &record->check;
    fprintf(out, "\n%zu. **%s** ", rank + 1, tsr_outcome_name(check->outcome));
    text_markdown_code(out, check->name);
    if (check->difference) {
        fputs(": ", out);
        write_difference_brief(out, check->difference);
    } else if (check->outcome == TSR_OUTCOME_ERROR || record->view_count == 0) {
        fputs(": ", out);
        text_markdown_code(out, check->message);
    }
    if (check->outcome == TSR_OUTCOME_FAILED && record->view_count > 1) {
        fputs(", seen from ", out);
        text_markdown_code(out, record->views[0].check.name);
    }
    if (check->reference_revision > 0 && check->reference_revision != TSR_PIXEL_REVISION) {
        fprintf(out, " (was pixel revision %d)", check->reference_revision);
    }
    fputc('\n', out);
}

static void write_notes(FILE *out, const check_record *record) {
    for (size_t index = 0; index < record->note_count && index < MAX_NOTES; index++) {
        fprintf(out, "    - %s", note_label(record->notes[index].kind));
        text_markdown_code(out, record->notes[index].text);
        fputc('\n', out);
    }
    if (record->note_count > MAX_NOTES) {
        fprintf(out, "    - and %zu more\n", record->note_count - MAX_NOTES);
    }
}

static void write_strip_link(FILE *out, const summary *page, size_t rank) {
    fputs("\n    ![before, after and difference](", out);
    if (page->image_url) {
        text_url(out, page->image_url, "/:@%?=+,~");
    } else {
        text_url(out, page->image_folder, "");
    }
    const bool ends_in_slash = page->image_url && path_file_name(page->image_url)[0] == '\0';
    fprintf(out, "%s%zu.png)\n", ends_in_slash ? "" : "/", rank + 1);
}

static void write_orphans(FILE *out, const tsr_report *report) {
    for (size_t index = 0; index < report->orphans.count && index < MAX_ORPHANS; index++) {
        fputs(index > 0        ? ", "
              : report->pruned ? "\nDeleted, since no scene owns them: "
                               : "\nNo scene owns ",
              out);
        text_markdown_code(out, report->orphans.items[index]);
    }
    if (report->orphans.count > MAX_ORPHANS) {
        fprintf(out, " and %zu more", report->orphans.count - MAX_ORPHANS);
    }
    fputs(report->orphans.count > 0 ? ".\n" : "", out);
}

// No line of the command begins with a backtick, so no name can close its fence.
static void write_accept_command(FILE *out, const report_digest *digest) {
    size_t named = 0;
    for (size_t rank = 0; rank < digest->count && rank < MAX_LISTED; rank++) {
        if (record_can_be_accepted(digest->report, digest->findings[rank])) {
            if (named++ == 0) {
                fprintf(out, "\nTo accept what is listed:\n\n```sh\n%s ", digest->report->accept_command);
            } else {
                fputs(" \\\n  ", out);
            }
            write_accept_operand(out, digest->findings[rank]);
        }
    }
    if (named > 0) {
        fprintf(out, " %s\n```\n", digest->report->accept_flags);
    }
}

static void write_summary(FILE *out, const void *subject) {
    const summary *page = subject;
    const report_digest *digest = &page->digest;
    write_heading(out, digest->report);
    for (size_t rank = 0; rank < digest->count && rank < MAX_LISTED; rank++) {
        write_headline(out, digest->findings[rank], rank);
        if (rank < MAX_DETAILED) {
            write_notes(out, digest->findings[rank]);
        }
        if (has_strip(digest, rank)) {
            write_strip_link(out, page, rank);
        }
    }
    if (digest->count > MAX_LISTED) {
        fprintf(out, "\nAnd %zu more.\n", digest->count - MAX_LISTED);
    }
    write_orphans(out, digest->report);
    write_accept_command(out, digest);
}

// Also removes the strips that an earlier, longer summary left.
static bool save_strips(arena *memory, const report_digest *digest, const char *folder, tsr_error *error) {
    bool done = true;
    for (size_t rank = 0; done && rank < MAX_DETAILED; rank++) {
        const char *path = arena_format(memory, error, "%s/%zu.png", folder, rank + 1);
        if (path && has_strip(digest, rank)) {
            tsr_image *strip = record_draw_strip(digest->findings[rank], error);
            done = strip && tsr_image_write(strip, path, error);
            tsr_image_free(strip);
        } else if (path) {
            file_remove(path);
        }
        done = done && path;
    }
    return done;
}

bool tsr_report_write_markdown(const tsr_report *report, const char *path, const char *image_url,
                               tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    arena memory = {0};
    const char *extension = strrchr(path_file_name(path), '.');
    const size_t stem_length = extension ? (size_t)(extension - path) : strlen(path);
    const char *folder = arena_format(&memory, error, "%.*s-images", (int)stem_length, path);
    summary page = {.image_url = image_url, .image_folder = folder ? path_file_name(folder) : NULL};
    const bool done = folder && report_make_digest(report, &memory, &page.digest, error) &&
                      text_save(path, write_summary, &page, error) &&
                      save_strips(&memory, &page.digest, folder, error);
    arena_free(&memory);
    return done;
}
