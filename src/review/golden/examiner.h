// Judges one frame on threads of its own while the caller loads and renders the next, since decoding and
// compressing a PNG keep only one processor busy.
#ifndef REVIEW_GOLDEN_EXAMINER_H
#define REVIEW_GOLDEN_EXAMINER_H

#include "base/platform/thread.h"
#include "review/golden/golden.h"

typedef struct examined_layer {
    golden_trial trial;
    bool broken; // it could not be judged, or must not be
    tsr_error cause;
} examined_layer;

// Between examiner_begin and examiner_wait, the caller leaves all of this alone.
typedef struct examiner {
    tsr_context *context;
    tsr_report *report;
    tsr_frame *frame;
    tsr_tolerance tolerance;
    examined_layer layers[TSR_LAYER_COUNT];
    size_t layer_count;
    bool in_background;
    os_thread thread;
} examiner;

// Takes its thread count and its confinement from `like`. Call examiner_close after a failure too.
bool examiner_open(examiner *self, const tsr_context *like, tsr_report *report, tsr_error *error);
void examiner_close(examiner *self);

void examiner_begin(examiner *self);
void examiner_wait(examiner *self);

// Frees the frame, and forgets its layers.
void examiner_clear(examiner *self);

#endif
