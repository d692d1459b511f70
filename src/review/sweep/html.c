// A sweep as one page: the table and the pictures, from which sweep.js makes the plot and the viewer.
#include "review/sweep/sweep.h"

#include <string.h>

static void write_scene(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    text_markup(out, sweep->path);
    if (sweep->part.shard_count > 1) {
        fprintf(out, " (shard %d of %d)", sweep->part.shard, sweep->part.shard_count);
    }
}

static void write_target(FILE *out, const void *subject) {
    fprintf(out, "%g", ((const tsr_sweep *)subject)->target_error);
}

static void write_error_range(FILE *out, const void *subject) {
    (void)subject;
    fprintf(out, "%g", ERROR_MAP_RANGE);
}

static void write_row(FILE *out, const tsr_sweep_row *row, const row_detail *detail) {
    fprintf(out, "<tr data-error=\"%g\" data-ms=\"%g\" data-reference=\"%zu\" data-values=\"", row->mae,
            row_total_ms(row), detail->reference);
    for (size_t index = 0; index < row->setting_count; index++) {
        fputs(index > 0 ? " " : "", out);
        text_markup(out, strchr(row->settings[index], '=') + 1);
    }
    fputs("\"><td><span class=\"name\">", out);
    text_markup(out, row->label);
    fprintf(out, "</span>%s%s", row->unbeaten ? " <span class=\"badge unbeaten\">unbeaten</span>" : "",
            row->recommended ? " <span class=\"badge recommended\">recommended</span>" : "");
    fprintf(out, "<td>%.4f<td>%.4f<td>%.4f<td>%.0f<td>%.0f<td>%.1f\n", row->mae, row->p95, row->flip,
            row->ao_ms, row->render_ms, (double)row->ao_bytes / (1 << 20));
}

static void write_rows(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        write_row(out, &sweep->table.rows[index], &sweep->details[index]);
    }
}

static void write_verdict(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    bool met = false;
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        met |= sweep->table.rows[index].recommended;
    }
    if (sweep->target_error >= 0) {
        fprintf(out, "%s a mean error of at most %g.", met ? "Recommended: the fastest with" : "No row has",
                sweep->target_error);
    }
}

static void write_views(FILE *out, const sweep_pictures *pictures, bool of_reference, size_t index) {
    static const char *const names[VIEW_COUNT] = {"color", "ao", "error"};
    for (sweep_view view = 0; view < VIEW_COUNT && pictures->views[view].size > 0; view++) {
        fprintf(out, "<div id=\"%s-%zu-%s\">", of_reference ? "reference" : "row", index, names[view]);
        if (of_reference) {
            page_picture(out, pictures->views[view], "reference", "Traced reference");
        } else if (view == VIEW_ERROR) {
            page_picture(out, pictures->views[view], "heat", "AO error");
        } else {
            page_picture(out, pictures->views[view], "image", "These settings");
        }
        fputs("</div>\n", out);
    }
}

static void write_pictures(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    for (size_t index = 0; index < sweep->reference_count; index++) {
        write_views(out, &sweep->references[index].pictures, true, index);
    }
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        write_views(out, &sweep->details[index].pictures, false, index);
    }
}

bool sweep_write_page(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    static const page_slot slots[] = {
        {"scene", .write = write_scene},       {"target", .write = write_target},
        {"rows", .write = write_rows},         {"verdict", .write = write_verdict},
        {"pictures", .write = write_pictures}, {"error_range", .write = write_error_range},
        {"script", .text = pages_sweep_js},    {0},
    };
    return page_save(path, pages_sweep_html, slots, sweep, error);
}
