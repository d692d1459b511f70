#include "review/listener.h"

#include <stdarg.h>
#include <stdio.h>

static void hear_warning(void *user, const char *message) {
    const listener *self = user;
    if (self->on_warning) {
        self->on_warning(self->user, message);
    } else if (self->caller.on_warning) {
        self->caller.on_warning(self->caller.user, message);
    }
}

static void hear_progress(void *user, const char *stage, size_t done, size_t total) {
    const listener *self = user;
    char label[2 * sizeof self->step];
    snprintf(label, sizeof label, "%s: %s", self->step, stage);
    self->caller.on_progress(self->caller.user, label, done, total);
}

void listener_attach(listener *self, tsr_context *context) {
    *self = (listener){context, .caller = context->options};
    context->options.on_warning = hear_warning;
    context->options.on_progress = self->caller.on_progress ? hear_progress : NULL;
    context->options.user = self;
}

void listener_detach(const listener *self) {
    self->context->options = self->caller;
}

void listener_name_step(listener *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->step, sizeof self->step, format, arguments);
    va_end(arguments);
}
