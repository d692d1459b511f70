// Stands in for a context's callbacks during a run of many renders, to say which one is in progress and to
// collect its warnings.
#ifndef REVIEW_LISTENER_H
#define REVIEW_LISTENER_H

#include "base/context.h"

typedef struct listener {
    tsr_context *context;
    tsr_context_options caller;
    char step[96];                                       // goes before the name of each stage
    void (*on_warning)(void *user, const char *message); // NULL: warnings go to the caller
    void *user;
} listener;

// `self` stays where it is until listener_detach.
void listener_attach(listener *self, tsr_context *context);
void listener_detach(const listener *self);

void listener_name_step(listener *self, const char *format, ...) PRINTF_LIKE(2);

#endif
