// Compares one frame on threads of its own while the caller loads and renders the next, since decoding and
// compressing a PNG keep only one processor busy.
#ifndef REVIEW_GOLDEN_COMPARER_H
#define REVIEW_GOLDEN_COMPARER_H

#include "base/platform/thread.h"
#include "review/golden/golden.h"

typedef struct compared_layer {
    golden_job job;
    bool broken; // it could not be compared, or must not be
    tsr_error cause;
} compared_layer;

// Between comparer_begin and comparer_wait, the caller leaves all of this alone.
typedef struct comparer {
    tsr_context *context;
    tsr_report *report;
    tsr_frame *frame;
    tsr_tolerance tolerance;
    compared_layer layers[TSR_LAYER_COUNT];
    size_t layer_count;
    bool in_background;
    os_thread thread;
} comparer;

// Takes its thread count and its confinement from `like`. Call comparer_close after a failure too.
bool comparer_open(comparer *self, const tsr_context *like, tsr_report *report, tsr_error *error);
void comparer_close(comparer *self);

void comparer_begin(comparer *self);
void comparer_wait(comparer *self);

// Frees the frame, and forgets its layers.
void comparer_clear(comparer *self);

#endif
