// A sweep as one page: the table and the pictures, from which sweep.js makes the plot and the viewer.
#include "review/page.h"
#include "review/sweep/sweep.h"

#include <math.h>
#include <string.h>

typedef struct figure {
    const char *heading;
    int decimals;
    bool minor; // left out of a narrow table
} figure;

static const figure FIGURES[] = {
    {"Mean", 4, false}, {"95th", 4, true},      {"FLIP", 4, true},   {"Total ms", 0, false},
    {"AO ms", 0, true}, {"Render ms", 0, true}, {"AO MiB", 1, true},
};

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

static void write_headings(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    fputs("<th><button>#</button>", out);
    for (size_t key = 0; key < sweep->table.key_count; key++) {
        fputs("<th class=\"name\"><button>", out);
        text_markup(out, sweep->table.keys[key]);
        fputs("</button>", out);
    }
    for (const figure *column = FIGURES; column < FIGURES + COUNT_OF(FIGURES); column++) {
        fprintf(out, "<th class=\"figure%s\"><button>%s</button>", column->minor ? " minor" : "",
                column->heading);
    }
    fputs(sweep->reference_count > 1 ? "<th class=\"figure\"><button title=\"Reference\">Ref.</button>" : "",
          out);
    fputs("<th><button>Verdict</button>", out);
}

static void write_figures(FILE *out, const tsr_sweep_row *row) {
    const double values[COUNT_OF(FIGURES)] = {row->mae,
                                              row->p95,
                                              row->flip,
                                              row_total_ms(row),
                                              row->ao_ms,
                                              row->render_ms,
                                              row_is_timed(row) ? (double)row->ao_bytes / (1 << 20)
                                                                : (double)NAN};
    for (size_t index = 0; index < COUNT_OF(FIGURES); index++) {
        fprintf(out, "<td class=\"figure%s\"", FIGURES[index].minor ? " minor" : "");
        if (isnan(values[index])) {
            fputs(">&ndash;", out);
        } else {
            fprintf(out, " data-value=\"%.9g\">%.*f", values[index], FIGURES[index].decimals, values[index]);
        }
    }
}

static void write_row(FILE *out, const tsr_sweep *sweep, size_t index) {
    const tsr_sweep_row *row = &sweep->table.rows[index];
    const size_t reference = sweep->details[index].reference;
    fprintf(out, "<tr data-error=\"%g\" data-ms=\"%g\" data-reference=\"%zu\" data-label=\"", row->mae,
            row_total_ms(row), reference);
    text_markup(out, row->label);
    fputs("\" data-series=\"", out);
    text_markup(out, row->setting_count > 0 ? row->settings[0] : "");
    fprintf(out, "\"><td>%zu", index + 1);
    for (size_t key = 0; key < sweep->table.key_count; key++) {
        const char *value = row_value(row, sweep->table.keys[key]);
        fputs("<td class=\"name\">", out);
        text_markup(out, value ? value : "");
    }
    write_figures(out, row);
    if (sweep->reference_count > 1) {
        fprintf(out, "<td class=\"figure\">%zu", reference);
    }
    fprintf(out, "<td data-value=\"%d\">%s%s\n", 2 * !row->recommended + !row->unbeaten,
            row->recommended ? "<span class=\"badge recommended\">recommended</span> " : "",
            row->unbeaten ? "<span class=\"badge unbeaten\">unbeaten</span>" : "");
}

static void write_rows(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        write_row(out, sweep, index);
    }
}

static void write_named_row(FILE *out, const tsr_sweep *sweep, const tsr_sweep_row *row) {
    fprintf(out, "row %td, <span class=\"name\">", row - sweep->table.rows + 1);
    text_markup(out, row->label);
    fputs("</span>", out);
}

static void write_verdict(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    const tsr_sweep_row *closest = sweep->table.rows;
    for (const tsr_sweep_row *row = closest; row < sweep->table.rows + sweep->table.row_count; row++) {
        if (row->recommended) {
            fputs("<b class=\"recommended\">Recommended:</b> ", out);
            write_named_row(out, sweep, row);
            fprintf(out, ", the fastest with a mean error of at most %g.", sweep->target_error);
            return;
        }
        closest = row->mae < closest->mae ? row : closest;
    }
    if (sweep->target_error >= 0) {
        fprintf(out, "<b class=\"failed\">No row of settings has a mean error of at most %g.</b> ",
                sweep->target_error);
    }
    fputs("The most accurate is ", out);
    write_named_row(out, sweep, closest);
    fputc('.', out);
}

static void write_references_note(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    if (sweep->reference_count > 1) {
        fprintf(out,
                "<p class=\"warning\" id=\"references\">These rows have %zu different references, since a "
                "varied key "
                "changes the picture itself. Errors compare only among rows with the same one.</p>",
                sweep->reference_count);
    }
}

static void write_layers(FILE *out, const tsr_sweep *sweep, const sweep_pictures *pictures, bool of_reference,
                         size_t index) {
    static const char *const names[SWEEP_LAYERS] = {[SWEEP_COLOR] = "color", [SWEEP_AO] = "ao"};
    for (sweep_layer layer = 0; layer < SWEEP_LAYERS; layer++) {
        if (pictures->shown[layer].size == 0) {
            continue;
        }
        const char *role = of_reference ? "reference" : "image";
        fprintf(out, "<div id=\"%s-%zu-%s\"", of_reference ? "reference" : "row", index, names[layer]);
        if (!of_reference) {
            fprintf(out, " data-worst=\"[%d,%d]\"", pictures->worst[layer][0], pictures->worst[layer][1]);
        }
        fputs(">\n", out);
        char caption[32];
        snprintf(caption, sizeof caption, "Row %zu", index + 1);
        page_picture(out, pictures->shown[layer], (picture){0}, role, of_reference ? "Reference" : caption);
        if (!of_reference) {
            page_picture(out, pictures->errors[layer], (picture){0}, "heat", sweep_error_name(layer));
            page_legend(out, sweep_error_name(layer), sweep_error_scale(sweep));
        }
        fputs("</div>\n", out);
    }
}

static void write_pictures(FILE *out, const void *subject) {
    const tsr_sweep *sweep = subject;
    for (size_t index = 0; index < sweep->reference_count; index++) {
        write_layers(out, sweep, &sweep->references[index].pictures, true, index);
    }
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        write_layers(out, sweep, &sweep->details[index].pictures, false, index);
    }
}

bool sweep_write_page(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    const bool scores_ao = sweep_scored_layer(sweep) == SWEEP_AO;
    const page_slot slots[] = {
        {"scene", .write = write_scene},
        {"measure", .text = sweep_error_name(sweep_scored_layer(sweep))},
        {"truth", .text = scores_ao ? "traced AO" : "path tracing"},
        {"ao_option", .text = scores_ao ? "<option value=\"ao\">AO layer" : ""},
        {"target", .write = write_target},
        {"verdict", .write = write_verdict},
        {"references_note", .write = write_references_note},
        {"headings", .write = write_headings},
        {"rows", .write = write_rows},
        {"pictures", .write = write_pictures},
        {"plot.js", .text = pages_plot_js},
        {"sweep.js", .text = pages_sweep_js},
        {0},
    };
    return page_save(path, pages_sweep_html, slots, sweep, error);
}
