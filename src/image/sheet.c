// Contact sheets: small copies of many pictures in a grid, each above its label.
#include "tessera/sheet.h"

#include "base/array.h"
#include "image/font.h"
#include "image/resample.h"
#include "image/srgb.h"

#include <stdio.h>
#include <string.h>

enum { CELL_SIDE = 256, GAP = 8, PAPER = 24, INK = 230, CHECKER_SIDE = 8 };

typedef struct sheet_cell {
    tsr_image *thumbnail; // 8-bit RGB; may be NULL
    char *label;
} sheet_cell;

struct tsr_sheet {
    ARRAY(sheet_cell) cells;
};

tsr_sheet *tsr_sheet_create(tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    tsr_sheet *sheet = calloc(1, sizeof *sheet);
    if (!sheet) {
        error_set(error, "out of memory");
    }
    return sheet;
}

void tsr_sheet_free(tsr_sheet *sheet) {
    for (size_t i = 0; sheet && i < sheet->cells.count; i++) {
        tsr_image_free(sheet->cells.items[i].thumbnail);
        free(sheet->cells.items[i].label);
    }
    if (sheet) {
        ARRAY_FREE(sheet->cells);
        free(sheet);
    }
}

// A checkerboard shows through whatever is transparent.
static void encode(const tsr_image *linear, tsr_image *thumbnail) {
    for (int y = 0; y < linear->height; y++) {
        const float *from = image_row(linear, y);
        uint8_t *to = image_row(thumbnail, y);
        for (int x = 0; x < linear->width; x++, from += 4) {
            const float behind = (x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 ? 0.05F : 0.08F;
            for (int channel = 0; channel < 3; channel++) {
                const float value = clamp_float(from[channel] + (1 - from[3]) * behind, 0, 1);
                *to++ = (uint8_t)(srgb_from_linear(value) * UINT8_MAX + 0.5F);
            }
        }
    }
}

static tsr_image *thumbnail_of(const tsr_image *picture, tsr_error *error) {
    const int longest = max_int(max_int(picture->width, picture->height), CELL_SIDE);
    const int width = max_int((picture->width * CELL_SIDE + longest / 2) / longest, 1);
    const int height = max_int((picture->height * CELL_SIDE + longest / 2) / longest, 1);
    tsr_image *linear = image_resample(picture, width, height, error);
    tsr_image *thumbnail = linear ? tsr_image_create(width, height, 3, TSR_UINT8, error) : NULL;
    if (thumbnail) {
        encode(linear, thumbnail);
    }
    tsr_image_free(linear);
    return thumbnail;
}

bool tsr_sheet_add(tsr_sheet *sheet, const tsr_image *picture, const char *label, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (sheet->cells.count == TSR_MAX_SHEET_PICTURES) {
        return FAIL(error, "a contact sheet has room for the limit of %d pictures", TSR_MAX_SHEET_PICTURES);
    }
    const sheet_cell cell = {picture ? thumbnail_of(picture, error) : NULL, strdup(label ? label : "")};
    if ((picture && !cell.thumbnail) || !(cell.label || FAIL(error, "out of memory")) ||
        !ARRAY_PUSH(sheet->cells, cell, error)) {
        tsr_image_free(cell.thumbnail);
        free(cell.label);
        return false;
    }
    return true;
}

// The size of a cell, without its gaps. A label may have a second line.
typedef struct cell_layout {
    int width, picture_height, height;
} cell_layout;

static cell_layout measure_cells(const tsr_sheet *sheet) {
    cell_layout layout = {FONT_ADVANCE, 0, 0};
    int lines = 1;
    for (size_t i = 0; i < sheet->cells.count; i++) {
        const sheet_cell *cell = &sheet->cells.items[i];
        const size_t first = strcspn(cell->label, "\n");
        const size_t second = strlen(cell->label + first);
        const size_t longer = first > second ? first : second;
        lines = second > 0 ? 2 : lines;
        layout.width =
            max_int(layout.width, longer > CELL_SIDE / FONT_ADVANCE ? CELL_SIDE : (int)longer * FONT_ADVANCE);
        if (cell->thumbnail) {
            layout.width = max_int(layout.width, cell->thumbnail->width);
            layout.picture_height = max_int(layout.picture_height, cell->thumbnail->height);
        }
    }
    layout.height = layout.picture_height + lines * FONT_LINE_HEIGHT;
    return layout;
}

static void draw_cell(tsr_image *page, int x, int y, cell_layout layout, const sheet_cell *cell) {
    const tsr_image *picture = cell->thumbnail;
    for (int row = 0; picture && row < picture->height; row++) {
        uint8_t *start = image_row(page, y + layout.picture_height - picture->height + row);
        memcpy(start + 3 * (size_t)x, image_row(picture, row), image_row_size(picture));
    }
    char line[CELL_SIDE];
    const size_t first = strcspn(cell->label, "\n");
    snprintf(line, sizeof line, "%.*s", (int)first, cell->label);
    font_draw(page, x, y + layout.picture_height, layout.width, line, INK);
    if (cell->label[first]) {
        font_draw(page, x, y + layout.picture_height + FONT_LINE_HEIGHT, layout.width,
                  cell->label + first + 1, INK);
    }
}

tsr_image *tsr_sheet_draw(const tsr_sheet *sheet, int columns, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const int count = max_int((int)sheet->cells.count, 1);
    columns = columns > 0 ? min_int(columns, count) : (int)ceil(sqrt(count));
    const cell_layout layout = measure_cells(sheet);
    const int rows = (count + columns - 1) / columns;
    tsr_image *page = tsr_image_create(GAP + columns * (layout.width + GAP),
                                       GAP + rows * (layout.height + GAP), 3, TSR_UINT8, error);
    if (page) {
        memset(page->pixels, PAPER, image_row_size(page) * (size_t)page->height);
    }
    for (int i = 0; page && i < (int)sheet->cells.count; i++) {
        draw_cell(page, GAP + i % columns * (layout.width + GAP), GAP + i / columns * (layout.height + GAP),
                  layout, &sheet->cells.items[i]);
    }
    return page;
}
