#include "review/golden/examiner.h"

bool examiner_open(examiner *self, const tsr_context *like, tsr_report *report, tsr_error *error) {
    tsr_context_options options = tsr_default_context_options();
    options.threads = tsr_context_threads(like);
    options.isa = tsr_context_isa(like);
    options.confine_folder = like->options.confine_folder;
    *self = (examiner){tsr_context_create(&options, error), .report = report};
    return self->context != NULL;
}

void examiner_close(examiner *self) {
    examiner_wait(self);
    examiner_clear(self);
    tsr_context_free(self->context);
}

static void *judge_layers(void *argument) {
    examiner *self = argument;
    for (examined_layer *layer = self->layers; layer != END_OF(self->layers, self->layer_count); layer++) {
        const double start = clock_ms();
        layer->broken =
            layer->broken || !golden_judge(self->context, self->report, &layer->trial, &layer->cause);
        layer->trial.record.check.seconds += (clock_ms() - start) / 1000;
    }
    return NULL;
}

void examiner_begin(examiner *self) {
    self->in_background =
        tsr_context_threads(self->context) > 1 && thread_start(&self->thread, judge_layers, self) == 0;
    if (!self->in_background) {
        judge_layers(self);
    }
}

void examiner_wait(examiner *self) {
    if (self->in_background) {
        thread_join(self->thread);
        self->in_background = false;
    }
}

void examiner_clear(examiner *self) {
    for (size_t index = 0; index < self->layer_count; index++) {
        ARRAY_FREE(self->layers[index].trial.new_golden);
    }
    tsr_frame_free(self->frame);
    self->frame = NULL;
    self->layer_count = 0;
}
