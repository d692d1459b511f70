#include "review/golden/comparer.h"

bool comparer_open(comparer *self, const tsr_context *like, tsr_report *report, tsr_error *error) {
    tsr_context_options options = tsr_default_context_options();
    options.threads = tsr_context_threads(like);
    options.isa = tsr_context_isa(like);
    options.confine_folder = like->options.confine_folder;
    *self = (comparer){tsr_context_create(&options, error), .report = report};
    return self->context != NULL;
}

void comparer_close(comparer *self) {
    comparer_wait(self);
    comparer_clear(self);
    tsr_context_free(self->context);
}

static void *compare_layers(void *argument) {
    comparer *self = argument;
    for (compared_layer *layer = self->layers; layer != END_OF(self->layers, self->layer_count); layer++) {
        const double start = clock_ms();
        layer->broken =
            layer->broken || !golden_compare(self->context, self->report, &layer->job, &layer->cause);
        layer->job.record.check.seconds += (clock_ms() - start) / 1000;
    }
    return NULL;
}

void comparer_begin(comparer *self) {
    self->in_background =
        tsr_context_threads(self->context) > 1 && thread_start(&self->thread, compare_layers, self) == 0;
    if (!self->in_background) {
        compare_layers(self);
    }
}

void comparer_wait(comparer *self) {
    if (self->in_background) {
        thread_join(self->thread);
        self->in_background = false;
    }
}

void comparer_clear(comparer *self) {
    for (size_t index = 0; index < self->layer_count; index++) {
        ARRAY_FREE(self->layers[index].job.new_golden);
    }
    tsr_frame_free(self->frame);
    self->frame = NULL;
    self->layer_count = 0;
}
