// Rendering all the shots of one input.
#ifndef CLI_RENDER_INPUT_H
#define CLI_RENDER_INPUT_H

#include "cli/render_output.h"

bool render_input(const invocation *call, const render_plan *plan, render_totals *totals, tsr_error *error);

#endif
