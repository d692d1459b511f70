// Letting a path-traced render put its samples in the cache before Ctrl-C, or a batch system, ends the
// program.
#ifndef CLI_INTERRUPTION_H
#define CLI_INTERRUPTION_H

#include "tessera.h"

// From now on the first SIGINT or SIGTERM only cancels the context.
void interruption_defer(tsr_context *context);

// Undoes that, and ends the program by the signal if one has come.
void interruption_deliver(void);

#endif
