// A finished sweep: its rows' figures, and their pictures.
#ifndef REVIEW_SWEEP_SWEEP_H
#define REVIEW_SWEEP_SWEEP_H

#include "review/page.h"
#include "review/shard/part.h"
#include "review/sweep/combinations.h"
#include "review/sweep/reference.h"

// The AO error that takes the brightest colour in every error map, so that maps can be compared.
#define ERROR_MAP_RANGE 0.1

typedef enum sweep_view { VIEW_COLOR, VIEW_AO, VIEW_ERROR, VIEW_COUNT } sweep_view;

// The pictures of a row, or of a reference, which has no error map.
typedef struct sweep_pictures {
    picture views[VIEW_COUNT];
    int width, height;
} sweep_pictures;

typedef struct sweep_reference {
    uint64_t key;
    traced_reference traced;
    sweep_pictures pictures;
} sweep_reference;

typedef struct row_detail {
    size_t reference; // its index
    sweep_pictures pictures;
} row_detail;

struct tsr_sweep {
    arena memory;
    const char *path;
    double target_error;
    run_part part;
    size_t whole_row_count;
    combinations table;          // with only this part's rows
    row_detail *details;         // one a row
    sweep_reference *references; // in the order of their first rows
    size_t reference_count;
};

static inline double row_total_ms(const tsr_sweep_row *row) {
    return row->ao_ms + row->render_ms;
}

// sweep.c

tsr_sweep *sweep_create(tsr_error *error);

// For the details and the references of the table's rows.
bool sweep_make_room(tsr_sweep *sweep, tsr_error *error);

// The reference's index, or reference_count if there is none with this key.
size_t sweep_find_reference(const tsr_sweep *sweep, uint64_t key);

// score.c

// Fills in the row's errors and costs.
bool sweep_score(tsr_context *context, const traced_reference *reference, const tsr_frame *frame,
                 tsr_sweep_row *row, tsr_error *error);

// Marks the unbeaten rows, and the one to recommend.
void sweep_rank(tsr_sweep_row *rows, size_t count, double target_error);

// `reference` is NULL for the pictures of a reference.
bool sweep_keep_pictures(const tsr_context *context, arena *memory, const tsr_image *color,
                         const tsr_image *ao, const traced_reference *reference, sweep_pictures *pictures,
                         tsr_error *error);

// sheet.c and html.c

bool sweep_write_sheet(const tsr_sweep *sweep, const char *path, tsr_error *error);
bool sweep_write_page(const tsr_sweep *sweep, const char *path, tsr_error *error);

#endif
