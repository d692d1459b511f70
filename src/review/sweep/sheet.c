// The contact sheet. Each reference, and each row after it, is a strip: two lines of text over the final
// picture, the AO layer if that is scored, and the error map.
#include "base/elementary.h"
#include "image/codec.h"
#include "image/font.h"
#include "review/metrics/heat_map.h"
#include "review/sweep/sweep.h"
#include "review/thumbnail.h"

#include <stdio.h>

enum {
    CELLS = 3,
    TEXT_HEIGHT = 2 * FONT_LINE_HEIGHT + SHEET_GAP,
    MIN_CELL_WIDTH = 320, // three of them hold a line of figures
    MAX_CELL_WIDTH = 640,
    MAX_CELL_HEIGHT = 360,
    FEW_STRIPS = 16, // with more, pictures are half as large
};

typedef struct sheet {
    tsr_image *image;
    sweep_layer scored;
    heat_scale scale;
    int max_width, max_height; // of a picture
    int cell_width, cell_height;
    int strips_per_column, strips_drawn;
} sheet;

static int strip_width(const sheet *page) {
    return CELLS * (page->cell_width + SHEET_GAP) + SHEET_GAP;
}

static int strip_height(const sheet *page) {
    return SHEET_GAP + TEXT_HEIGHT + page->cell_height + SHEET_GAP;
}

static bool draw_picture(const sheet *page, picture shown, tsr_rectangle cell, tsr_error *error) {
    if (shown.size == 0) {
        return true;
    }
    tsr_image *image = image_decode(shown.bytes, shown.size, error);
    if (image) {
        thumbnail_draw(page->image, cell, image, THUMBNAIL_MEAN);
    }
    tsr_image_free(image);
    return image != NULL;
}

// A reference has the legend in place of an error map.
static bool draw_strip(sheet *page, const char *title, const char *figures, const sweep_pictures *pictures,
                       tsr_error *error) {
    const int x = page->strips_drawn / page->strips_per_column * strip_width(page) + SHEET_GAP;
    const int y = page->strips_drawn % page->strips_per_column * strip_height(page) + 2 * SHEET_GAP;
    page->strips_drawn++;
    font_draw(page->image, x, y, strip_width(page) - 2 * SHEET_GAP, title, SHEET_INK);
    font_draw(page->image, x, y + FONT_LINE_HEIGHT, strip_width(page) - 2 * SHEET_GAP, figures,
              SHEET_FAINT_INK);
    const int error_cell = page->scored == SWEEP_AO ? 2 : 1;
    picture shown[CELLS] = {pictures->shown[SWEEP_COLOR], pictures->shown[SWEEP_AO]};
    shown[error_cell] = pictures->errors[page->scored];
    tsr_rectangle cell = {x, y + TEXT_HEIGHT - SHEET_GAP, page->cell_width, page->cell_height};
    for (int index = 0; index <= error_cell; index++) {
        cell.x = x + index * (page->cell_width + SHEET_GAP);
        if (!draw_picture(page, shown[index], cell, error)) {
            return false;
        }
    }
    if (shown[error_cell].size == 0) {
        heat_legend_draw(page->image, cell.x, cell.y, cell.width, page->scale);
    }
    return true;
}

static bool draw_row(sheet *page, const tsr_sweep_row *row, const sweep_pictures *pictures,
                     tsr_error *error) {
    char costs[128] = "";
    if (row_is_timed(row)) {
        snprintf(costs, sizeof costs, "  FLIP %.4f  %.0f ms  %.1f MiB", row->flip, row_total_ms(row),
                 (double)row->ao_bytes / (1 << 20));
    }
    char figures[256];
    snprintf(figures, sizeof figures, "mean %.4f  p95 %.4f%s%s%s", row->mae, row->p95, costs,
             row->unbeaten ? "  unbeaten" : "", row->recommended ? "  recommended" : "");
    return draw_strip(page, row->label, figures, pictures, error);
}

static bool draw_reference_and_rows(sheet *page, const tsr_sweep *sweep, size_t reference, tsr_error *error) {
    char title[96] = "Reference: ao.method=traced ao.quality=ultra";
    if (page->scored == SWEEP_COLOR) {
        snprintf(title, sizeof title, "Reference: image.integrator=path path.samples=%d",
                 sweep->method.samples);
    }
    const char *contents =
        page->scored == SWEEP_AO ? "final picture, AO layer and error map" : "final picture and error map";
    bool done = draw_strip(page, title, contents, &sweep->references[reference].pictures, error);
    for (size_t index = 0; done && index < sweep->table.row_count; index++) {
        done = sweep->details[index].reference != reference ||
               draw_row(page, &sweep->table.rows[index], &sweep->details[index].pictures, error);
    }
    return done;
}

static sheet lay_out(const tsr_sweep *sweep, tsr_error *error) {
    const int strips = (int)(sweep->table.row_count + sweep->reference_count);
    const int shrink = strips <= FEW_STRIPS ? 1 : 2;
    const int columns = (int)ceil(sqrt(strips / 8.0));
    sheet page = {
        .scored = sweep_scored_layer(sweep),
        .scale = sweep_error_scale(sweep),
        .max_width = MAX_CELL_WIDTH / shrink,
        .max_height = MAX_CELL_HEIGHT / shrink,
        .cell_width = MIN_CELL_WIDTH,
        .cell_height = HEAT_LEGEND_HEIGHT,
        .strips_per_column = (strips + columns - 1) / columns,
    };
    for (size_t index = 0; index < sweep->reference_count; index++) {
        const sweep_pictures *pictures = &sweep->references[index].pictures;
        const tsr_rectangle size =
            thumbnail_size(pictures->width, pictures->height, page.max_width, page.max_height);
        page.cell_width = max_int(page.cell_width, size.width);
        page.cell_height = max_int(page.cell_height, size.height);
    }
    page.image =
        sheet_create(columns * strip_width(&page), page.strips_per_column * strip_height(&page), error);
    return page;
}

bool sweep_write_sheet(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    sheet page = lay_out(sweep, error);
    if (!page.image) {
        return false;
    }
    bool done = true;
    for (size_t reference = 0; done && reference < sweep->reference_count; reference++) {
        done = draw_reference_and_rows(&page, sweep, reference, error);
    }
    done = done && tsr_image_write(page.image, path, error);
    tsr_image_free(page.image);
    return done;
}
