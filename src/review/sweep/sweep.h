// A finished sweep: its rows' figures, and their pictures.
#ifndef REVIEW_SWEEP_SWEEP_H
#define REVIEW_SWEEP_SWEEP_H

#include "review/metrics/heat_map.h"
#include "review/picture.h"
#include "review/shard/part.h"
#include "review/sweep/combinations.h"
#include "review/sweep/reference.h"

#include <math.h>

typedef enum sweep_layer { SWEEP_COLOR, SWEEP_AO, SWEEP_LAYERS } sweep_layer;

// Of a row, or of a reference, which has no errors. An image from elsewhere has only one layer.
typedef struct sweep_pictures {
    picture shown[SWEEP_LAYERS], errors[SWEEP_LAYERS];
    int worst[SWEEP_LAYERS][2]; // x and y of the largest error
    int width, height;
} sweep_pictures;

typedef struct sweep_reference {
    uint64_t key;
    traced_reference traced; // not in a merged sweep
    sweep_pictures pictures;
    picture ao_file, mask_file; // a PFM, if AO is scored, and a PNG
} sweep_reference;

typedef struct row_detail {
    size_t reference; // its index
    sweep_pictures pictures;
} row_detail;

struct tsr_sweep {
    arena memory;
    const char *path;
    double target_error;
    reference_method method;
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

// An image from elsewhere is not.
static inline bool row_is_timed(const tsr_sweep_row *row) {
    return !isnan(row->render_ms);
}

static inline sweep_layer sweep_scored_layer(const tsr_sweep *sweep) {
    return sweep->method.truth == TSR_TRUTH_PATH ? SWEEP_COLOR : SWEEP_AO;
}

// The scale of every error map, so that maps can be compared. Missing light is a far larger error than AO's.
static inline heat_scale sweep_error_scale(const tsr_sweep *sweep) {
    return (heat_scale){HEAT_ERROR, sweep->method.truth == TSR_TRUTH_PATH ? 0.4 : 0.1};
}

static inline const char *sweep_error_name(sweep_layer layer) {
    return layer == SWEEP_AO ? "AO error" : "Colour error";
}

// sweep.c

tsr_sweep *sweep_create(tsr_error *error);

// For the details and the references of the table's rows.
bool sweep_make_room(tsr_sweep *sweep, tsr_error *error);

// The reference's index, or reference_count if there is none with this key.
size_t sweep_find_reference(const tsr_sweep *sweep, uint64_t key);

// score.c

// Fills in the row's `mae` and `p95`.
bool sweep_score_layer(const traced_reference *reference, sweep_layer layer, const tsr_image *image,
                       tsr_sweep_row *row, tsr_error *error);

// Marks the unbeaten rows, and the one to recommend.
void sweep_rank(tsr_sweep_row *rows, size_t count, double target_error);

// Keeps a picture of the image, and its error map unless `reference` is NULL.
bool sweep_keep_layer(tsr_sweep *sweep, const traced_reference *reference, sweep_layer layer,
                      const tsr_image *image, sweep_pictures *pictures, tsr_error *error);

// Makes the pictures and files of a reference that has been traced.
bool sweep_keep_reference(tsr_sweep *sweep, sweep_reference *reference, tsr_error *error);

// sheet.c and html.c

bool sweep_write_sheet(const tsr_sweep *sweep, const char *path, tsr_error *error);
bool sweep_write_page(const tsr_sweep *sweep, const char *path, tsr_error *error);

#endif
