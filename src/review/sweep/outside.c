#include "review/sweep/outside.h"

#include <math.h>
#include <string.h>

#define OUTSIDE_KEY "against"

static bool add_row(arena *memory, const char *given, combinations *table, tsr_error *error) {
    const char *equals = strchr(given, '=');
    if (!equals || equals == given || equals[1] == '\0') {
        return FAIL(error, "cannot score against '%s': write NAME=FILE", given);
    }
    const char **settings = ARENA_NEW(memory, const char *, 1, error);
    const char *label =
        settings ? arena_format(memory, error, OUTSIDE_KEY "=%.*s", (int)(equals - given), given) : NULL;
    if (!label) {
        return false;
    }
    for (size_t index = 0; index < table->row_count; index++) {
        if (strcmp(table->rows[index].label, label) == 0) {
            return FAIL(error, "two images are named '%.*s'; rename one", (int)(equals - given), given);
        }
    }
    settings[0] = label;
    table->rows[table->row_count++] =
        (tsr_sweep_row){label, settings, 1, .flip = NAN, .ao_ms = NAN, .render_ms = NAN};
    return true;
}

bool outside_add_rows(arena *memory, const tsr_sweep_options *options, combinations *table,
                      tsr_error *error) {
    if (options->against_count == 0) {
        return true;
    }
    if (options->against_count > TSR_MAX_SWEEP_ROWS - table->row_count) {
        return FAIL(error, "the settings and the images together pass the limit of %d rows",
                    TSR_MAX_SWEEP_ROWS);
    }
    tsr_sweep_row *rows = ARENA_NEW(memory, tsr_sweep_row, table->row_count + options->against_count, error);
    const char **keys = ARENA_NEW(memory, const char *, table->key_count + 1, error);
    if (!rows || !keys) {
        return false;
    }
    table->rows = memcpy(rows, table->rows, table->row_count * sizeof *rows);
    table->keys = memcpy(keys, table->keys, table->key_count * sizeof *keys);
    keys[table->key_count++] = OUTSIDE_KEY;
    bool done = true;
    for (size_t index = 0; done && index < options->against_count; index++) {
        done = add_row(memory, options->against[index], table, error);
    }
    return done;
}

const char *outside_path(const tsr_sweep_options *options, const tsr_sweep_row *row) {
    const char *name = row_value(row, OUTSIDE_KEY);
    for (size_t index = 0; name && index < options->against_count; index++) {
        const char *given = options->against[index];
        if (strncmp(given, name, strlen(name)) == 0 && given[strlen(name)] == '=') {
            return given + strlen(name) + 1;
        }
    }
    return NULL;
}

tsr_image *outside_read(const char *path, tsr_sweep_truth truth, int width, int height, tsr_error *error) {
    tsr_image *image = tsr_image_read(path, error);
    if (image && (image->width != width || image->height != height)) {
        error_set(error, "%s: is %dx%d, but the sweep is %dx%d; give --size %dx%d", path, image->width,
                  image->height, width, height, image->width, image->height);
    } else if (image && truth == TSR_TRUTH_PATH && image->type != TSR_UINT8) {
        error_set(error, "%s: final pictures are scored as a screen shows them, so give one of 8 bits", path);
    } else {
        return image;
    }
    tsr_image_free(image);
    return NULL;
}
