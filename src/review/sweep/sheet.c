// The contact sheet. Each reference, and each row after it, is a strip: two lines of text over the final
// picture, the AO layer and the error map.
#include "base/elementary.h"
#include "image/codec.h"
#include "image/font.h"
#include "review/metrics/heat_map.h"
#include "review/metrics/pair.h"
#include "review/sweep/sweep.h"

#include <string.h>

enum {
    GAP = 8,
    TEXT_HEIGHT = 2 * FONT_LINE_HEIGHT + GAP,
    MIN_CELL_WIDTH = 320, // three of them hold a line of figures
    MAX_CELL_WIDTH = 640,
    MAX_CELL_HEIGHT = 360,
    FEW_STRIPS = 16, // with more, pictures are half as large
    PAPER = 28,
    FAINT_INK = 165,
    INK = 245,
};

typedef struct sheet {
    tsr_image *image;
    int max_width, max_height; // of a picture
    int cell_width, cell_height;
    int strips_per_column, strips_drawn;
} sheet;

typedef struct place {
    int x, y;
} place;

static uint8_t *pixel_at(const sheet *page, int x, int y) {
    return (uint8_t *)image_row(page->image, y) + 3 * x;
}

static int strip_width(const sheet *page) {
    return VIEW_COUNT * (page->cell_width + GAP) + GAP;
}

static int strip_height(const sheet *page) {
    return GAP + TEXT_HEIGHT + page->cell_height + GAP;
}

static int divide_up(int amount, int divisor) {
    return (amount + divisor - 1) / divisor;
}

static int reduction(const sheet *page, int width, int height) {
    return max_int(divide_up(width, page->max_width), divide_up(height, page->max_height));
}

// The mean of a square of pixels, over the paper.
static void average(const tsr_image *image, int left, int top, int side, uint8_t rgb[3]) {
    const int right = min_int(left + side, image->width);
    const int bottom = min_int(top + side, image->height);
    float sum[3] = {0};
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            float rgba[4];
            rgba_at(image, (size_t)y * image->width + x, rgba);
            for (int channel = 0; channel < 3; channel++) {
                sum[channel] += lerp_float(PAPER, 255 * rgba[channel], rgba[3]);
            }
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] = (uint8_t)rintf(sum[channel] / (float)((right - left) * (bottom - top)));
    }
}

static bool draw_picture(const sheet *page, picture shown, place corner, tsr_error *error) {
    tsr_image *image = image_decode(shown.bytes, shown.size, error);
    if (!image) {
        return false;
    }
    const int side = reduction(page, image->width, image->height);
    for (int y = 0; y * side < image->height && y < page->cell_height; y++) {
        for (int x = 0; x * side < image->width && x < page->cell_width; x++) {
            average(image, x * side, y * side, side, pixel_at(page, corner.x + x, corner.y + y));
        }
    }
    tsr_image_free(image);
    return true;
}

static void draw_legend(const sheet *page, place corner) {
    char text[64];
    snprintf(text, sizeof text, "AO error, 0 to %g", ERROR_MAP_RANGE);
    font_draw(page->image, corner.x, corner.y, page->cell_width, text, FAINT_INK);
    for (int y = FONT_LINE_HEIGHT; y < 2 * FONT_LINE_HEIGHT; y++) {
        for (int x = 0; x < page->cell_width; x++) {
            heat_color((float)x / (float)(page->cell_width - 1), pixel_at(page, corner.x + x, corner.y + y));
        }
    }
}

static bool draw_strip(sheet *page, const char *title, const char *figures, const sweep_pictures *pictures,
                       tsr_error *error) {
    const int x = page->strips_drawn / page->strips_per_column * strip_width(page) + GAP;
    const int y = page->strips_drawn % page->strips_per_column * strip_height(page) + 2 * GAP;
    page->strips_drawn++;
    font_draw(page->image, x, y, strip_width(page) - 2 * GAP, title, INK);
    font_draw(page->image, x, y + FONT_LINE_HEIGHT, strip_width(page) - 2 * GAP, figures, FAINT_INK);
    for (int view = 0; view < VIEW_COUNT; view++) {
        const place corner = {x + view * (page->cell_width + GAP), y + TEXT_HEIGHT - GAP};
        if (pictures->views[view].size == 0) {
            draw_legend(page, corner);
        } else if (!draw_picture(page, pictures->views[view], corner, error)) {
            return false;
        }
    }
    return true;
}

static bool draw_reference_and_rows(sheet *page, const tsr_sweep *sweep, size_t reference, tsr_error *error) {
    bool done =
        draw_strip(page, "Reference: ao.method=traced ao.quality=ultra",
                   "final picture, AO layer and error map", &sweep->references[reference].pictures, error);
    for (size_t index = 0; done && index < sweep->table.row_count; index++) {
        const tsr_sweep_row *row = &sweep->table.rows[index];
        char figures[256];
        snprintf(figures, sizeof figures, "mean %.4f  p95 %.4f  FLIP %.4f  %.0f ms  %.1f MiB%s%s", row->mae,
                 row->p95, row->flip, row_total_ms(row), (double)row->ao_bytes / (1 << 20),
                 row->unbeaten ? "  unbeaten" : "", row->recommended ? "  recommended" : "");
        done = sweep->details[index].reference != reference ||
               draw_strip(page, row->label, figures, &sweep->details[index].pictures, error);
    }
    return done;
}

static sheet lay_out(const tsr_sweep *sweep, tsr_error *error) {
    const int strips = (int)(sweep->table.row_count + sweep->reference_count);
    const int shrink = strips <= FEW_STRIPS ? 1 : 2;
    const int columns = (int)ceil(sqrt(strips / 8.0));
    sheet page = {
        .max_width = MAX_CELL_WIDTH / shrink,
        .max_height = MAX_CELL_HEIGHT / shrink,
        .cell_width = MIN_CELL_WIDTH,
        .cell_height = 2 * FONT_LINE_HEIGHT, // the legend
        .strips_per_column = divide_up(strips, columns),
    };
    for (size_t index = 0; index < sweep->reference_count; index++) {
        const sweep_pictures *pictures = &sweep->references[index].pictures;
        const int side = reduction(&page, pictures->width, pictures->height);
        page.cell_width = max_int(page.cell_width, divide_up(pictures->width, side));
        page.cell_height = max_int(page.cell_height, divide_up(pictures->height, side));
    }
    page.image = tsr_image_create(columns * strip_width(&page), page.strips_per_column * strip_height(&page),
                                  3, TSR_UINT8, error);
    return page;
}

bool sweep_write_sheet(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    sheet page = lay_out(sweep, error);
    if (!page.image) {
        return false;
    }
    memset(page.image->pixels, PAPER, 3 * image_pixel_count(page.image));
    bool done = true;
    for (size_t reference = 0; done && reference < sweep->reference_count; reference++) {
        done = draw_reference_and_rows(&page, sweep, reference, error);
    }
    done = done && tsr_image_write(page.image, path, error);
    tsr_image_free(page.image);
    return done;
}
