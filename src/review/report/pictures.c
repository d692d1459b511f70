// The pictures of a check: keeping them, writing them as files, and drawing them as one strip.
#include "base/elementary.h"
#include "image/codec.h"
#include "image/font.h"
#include "review/report/report.h"
#include "review/thumbnail.h"

// Three cells fit the column of a pull request's comment.
enum { MIN_CELL_WIDTH = 10 * FONT_ADVANCE, MAX_CELL_WIDTH = HEAT_LEGEND_MIN_WIDTH, MAX_CELL_HEIGHT = 256 };

bool report_keep_pictures(tsr_context *context, tsr_report *report, check_record *record,
                          compared_images images, tsr_error *error) {
    const bool compared = record->check.difference != NULL;
    tsr_image *heat = compared ? heat_map_draw(context, images.reference, images.image, images.tolerance,
                                               &record->scale, error)
                               : NULL;
    const tsr_image *shown[PICTURE_ROLES] = {images.reference, images.image, heat};
    value_range range = {INFINITY, -INFINITY};
    for (int role = 0; role < PICTURE_HEAT; role++) {
        if (shown[role] && images.tolerance->data) {
            value_range_include(&range, shown[role]);
        }
    }
    bool done = heat || !compared;
    for (int role = 0; done && role < PICTURE_ROLES; role++) {
        done = !shown[role] ||
               (picture_make(context, &report->memory, shown[role], images.tolerance->data ? &range : NULL,
                             &record->pictures[role], error) &&
                picture_pack_values(&report->memory, shown[role], &record->values[role], error));
    }
    tsr_image_free(heat);
    return done;
}

// No ".." may lead out of the folder.
static char *picture_path(arena *memory, const char *folder, const char *stem, int role, tsr_error *error) {
    static const char *const kinds[PICTURE_ROLES] = {"expected", "actual", "diff"};
    char *inner = arena_format(memory, error, "%s.%s.png", stem + strspn(stem, "/"), kinds[role]);
    for (char *up = inner ? strstr(inner, "../") : NULL; up; up = strstr(up, "../")) {
        up[0] = up[1] = '_';
    }
    return inner ? path_join(memory, folder, inner, error) : NULL;
}

bool report_leave_pictures(tsr_report *report, check_record *record, const char *folder, tsr_error *error) {
    const char *written[PICTURE_ROLES] = {0};
    for (int role = 0; folder && record->picture_stem && role < PICTURE_ROLES; role++) {
        const picture shown = record->pictures[role];
        const char *path = picture_path(&report->memory, folder, record->picture_stem, role, error);
        if (!path || (shown.size > 0 && !tsr_write_file(path, shown.bytes, shown.size, error))) {
            return false;
        }
        if (shown.size > 0) {
            written[role] = path;
        } else {
            file_remove(path);
        }
    }
    record->check.image_path = written[PICTURE_IMAGE];
    record->check.heat_map_path = written[PICTURE_HEAT];
    return true;
}

static tsr_image *draw_strip(tsr_image *const images[PICTURE_ROLES], heat_scale scale, tsr_error *error) {
    static const char *const labels[PICTURE_ROLES] = {"before", "after", "difference"};
    const bool has_legend = images[PICTURE_HEAT] && scale.kind != HEAT_LEVELS;
    tsr_rectangle cell = {SHEET_GAP, SHEET_GAP + FONT_LINE_HEIGHT,
                          has_legend ? HEAT_LEGEND_MIN_WIDTH : MIN_CELL_WIDTH, 0};
    int cells = 0;
    for (int role = 0; role < PICTURE_ROLES; role++) {
        if (images[role]) {
            const tsr_rectangle size =
                thumbnail_size(images[role]->width, images[role]->height, MAX_CELL_WIDTH, MAX_CELL_HEIGHT);
            cell.width = max_int(cell.width, size.width);
            cell.height = max_int(cell.height, size.height);
            cells++;
        }
    }
    const int bottom = cell.y + cell.height + SHEET_GAP;
    tsr_image *strip = sheet_create(SHEET_GAP + cells * (cell.width + SHEET_GAP),
                                    bottom + (has_legend ? HEAT_LEGEND_HEIGHT : 0), error);
    for (int role = 0; strip && role < PICTURE_ROLES; role++) {
        if (images[role]) {
            font_draw(strip, cell.x, SHEET_GAP, cell.width, labels[role], SHEET_FAINT_INK);
            thumbnail_draw(strip, cell, images[role],
                           role == PICTURE_HEAT ? THUMBNAIL_VIVID : THUMBNAIL_MEAN);
            if (role == PICTURE_HEAT && has_legend) {
                heat_legend_draw(strip, cell.x, bottom, cell.width, scale);
            }
            cell.x += cell.width + SHEET_GAP;
        }
    }
    return strip;
}

tsr_image *record_draw_strip(const check_record *record, tsr_error *error) {
    tsr_image *images[PICTURE_ROLES] = {0};
    bool done = true;
    for (int role = 0; done && role < PICTURE_ROLES; role++) {
        const picture shown = record->pictures[role];
        images[role] = shown.size > 0 ? image_decode(shown.bytes, shown.size, error) : NULL;
        done = images[role] || shown.size == 0;
    }
    tsr_image *strip = done ? draw_strip(images, record->scale, error) : NULL;
    for (int role = 0; role < PICTURE_ROLES; role++) {
        tsr_image_free(images[role]);
    }
    return strip;
}
