// Refusing a run of `render` in which one output would take the place of another.
#ifndef CLI_RENDER_COLLISIONS_H
#define CLI_RENDER_COLLISIONS_H

#include "cli/render_plan.h"

// Looks at every input and view, whatever the shard. Frames differ by their numbers, so one stands for all.
bool collisions_check(const invocation *call, const render_plan *plan, tsr_error *error);

#endif
