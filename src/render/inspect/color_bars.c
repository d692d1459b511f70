#include "render/inspect/color_bars.h"

#include "base/platform/locale.h"
#include "image/font.h"
#include "image/image.h"
#include "image/srgb.h"

#include <stdio.h>
#include <string.h>

enum { WIDEST = 400, MARGIN = 4, STRIP_HEIGHT = 10, PAPER = 24, INK = 230 };
enum { SMALLEST_WITH_TEXT = 128 }; // pixels a side

typedef struct bar_text {
    const color_bar *bar;
    char low[24], high[24];
} bar_text;

static bool print_ends(void *argument) {
    bar_text *text = argument;
    snprintf(text->low, sizeof text->low, "%.4g", (double)text->bar->low);
    snprintf(text->high, sizeof text->high, "%.4g", (double)text->bar->high);
    return true;
}

static int width_of(const char *text) {
    return (int)strnlen(text, WIDEST) * FONT_ADVANCE;
}

// The label goes between the numbers, where there is room.
static void draw_text(const bar_text *text, tsr_image *panel) {
    const int inner = panel->width - 2 * MARGIN;
    const int y = 2 * MARGIN + STRIP_HEIGHT;
    const int high = min_int(width_of(text->high), inner / 2);
    const int low = min_int(width_of(text->low), inner - high - FONT_ADVANCE / 2);
    font_draw(panel, MARGIN, y, low, text->low, INK);
    font_draw(panel, MARGIN + inner - high, y, high, text->high, INK);
    const int room = inner - low - high - 2 * FONT_ADVANCE;
    const int label = min_int(width_of(text->bar->label), room);
    if (label >= min_int(width_of(text->bar->label), 4 * FONT_ADVANCE)) {
        font_draw(panel, MARGIN + low + FONT_ADVANCE + (room - label) / 2, y, label, text->bar->label, INK);
    }
}

static void draw_panel(const bar_text *text, tsr_image *panel) {
    memset(panel->pixels, PAPER, image_row_size(panel) * (size_t)panel->height);
    const int inner = panel->width - 2 * MARGIN;
    for (int y = MARGIN; y < MARGIN + STRIP_HEIGHT; y++) {
        uint8_t *row = image_row(panel, y);
        for (int x = 0; x < inner; x++) {
            color_scale_at(text->bar->scale, (float)x / (float)max_int(inner - 1, 1),
                           row + 3 * (size_t)(MARGIN + x));
        }
    }
    if (panel->height > 2 * MARGIN + STRIP_HEIGHT) {
        draw_text(text, panel);
    }
}

// (left, top) is in `color`, and may be outside it.
static void paste(const tsr_image *panel, int left, int top, tsr_image *color) {
    for (int y = max_int(top, 0); y < min_int(top + panel->height, color->height); y++) {
        const uint8_t *from = image_row(panel, y - top);
        for (int x = max_int(left, 0); x < min_int(left + panel->width, color->width); x++) {
            for (int channel = 0; channel < color->channels; channel++) {
                const uint8_t code = channel < 3 ? from[3 * (x - left) + channel] : UINT8_MAX;
                const int at = x * color->channels + channel;
                if (color->type == TSR_FLOAT) {
                    ((float *)image_row(color, y))[at] = linear_from_srgb((float)code / UINT8_MAX);
                } else {
                    ((uint8_t *)image_row(color, y))[at] = code;
                }
            }
        }
    }
}

bool color_bars_draw(const render_request *request, tsr_image *color, tsr_error *error) {
    const view *eye = &request->view;
    const int width = min_int(eye->width, WIDEST);
    const int height = 2 * MARGIN + STRIP_HEIGHT +
                       (min_int(eye->width, eye->height) >= SMALLEST_WITH_TEXT ? FONT_LINE_HEIGHT : 0);
    bool done = true;
    for (size_t i = 0; done && i < request->scene->color_bar_count; i++) {
        bar_text text = {.bar = &request->scene->color_bars[i]};
        tsr_image *panel = locale_run_plain(print_ends, &text, error)
                               ? tsr_image_create(width, height, 3, TSR_UINT8, error)
                               : NULL;
        done = panel != NULL;
        if (done) {
            draw_panel(&text, panel);
            paste(panel, (eye->width - width) / 2 - request->window.left,
                  eye->height - height * ((int)i + 1) - request->window.top, color);
        }
        tsr_image_free(panel);
    }
    return done;
}
