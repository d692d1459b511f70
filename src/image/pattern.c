#include "image/pattern.h"

#include "image/image.h"

#include <string.h>

enum { ROWS_PER_TASK = 16 };

static const struct {
    const char *name;
    int side; // a power of two
} patterns[PATTERN_COUNT] = {{"bricks", 1024}, {"cobbles", 1024}, {"checker", 512}, {"noise", 512}};

static const char *const map_names[PATTERN_MAP_COUNT] = {"color", "normal", "height"};

bool pattern_parse(const char *name, pattern *kind, pattern_map *map, tsr_error *error) {
    const size_t length = strcspn(name, "/");
    for (*kind = 0; *kind < PATTERN_COUNT; ++*kind) {
        if (strlen(patterns[*kind].name) == length && strncmp(name, patterns[*kind].name, length) == 0) {
            for (*map = 0; name[length] && *map < PATTERN_MAP_COUNT; ++*map) {
                if (strcmp(name + length + 1, map_names[*map]) == 0) {
                    return true;
                }
            }
            return FAIL(error, "a pattern's name must be followed by /color, /normal or /height");
        }
    }
    return FAIL(error, "unknown pattern; expected bricks, cobbles, checker or noise");
}

typedef struct pattern_job {
    isa isa;
    pattern kind;
    const pattern_images *images;
} pattern_job;

static void draw_rows(void *data, size_t first, size_t end) {
    const pattern_job *job = data;
    for (size_t y = first; y < end; y++) {
        KERNEL_FOR(job->isa, pattern_draw_row)(job->kind, job->images, (int)y);
    }
}

static void draw_normal_rows(void *data, size_t first, size_t end) {
    const pattern_job *job = data;
    for (size_t y = first; y < end; y++) {
        KERNEL_FOR(job->isa, pattern_draw_normal_row)(job->images, (int)y);
    }
}

bool pattern_draw(const tsr_context *context, arena *memory, pattern kind, pattern_images *images,
                  tsr_error *error) {
    const int side = patterns[kind].side;
    for (pattern_map map = 0; map < PATTERN_MAP_COUNT; map++) {
        // A fourth channel, opaque, lets a vector store whole pixels.
        tsr_image *image = &images->maps[map];
        *image = map == PATTERN_HEIGHT ? (tsr_image){side, side, 1, TSR_UINT16, 0, NULL}
                                       : (tsr_image){side, side, 4, TSR_UINT8, 0, NULL};
        image->pixels = arena_allocate(memory, (size_t)side, image_row_size(image), error);
        if (!image->pixels) {
            return false;
        }
    }
    pattern_job job = {context->isa, kind, images};
    pool_run_ranges(context->workers, (size_t)side, ROWS_PER_TASK, draw_rows, &job);
    pool_run_ranges(context->workers, (size_t)side, ROWS_PER_TASK, draw_normal_rows, &job);
    return true;
}
