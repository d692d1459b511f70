// The parts of the lighting benchmark. Generated inputs go in `folder`.
#ifndef BENCH_LIGHTING_LIGHTING_H
#define BENCH_LIGHTING_LIGHTING_H

#include "support/bench.h"

enum { ROUNDS = 5 };

void compare_light_counts(tsr_context *context, const char *folder);
void compare_forward_shading(tsr_context *context, const char *folder);

void time_shadowed_sun(tsr_context *context, const char *folder);

// `model` may be NULL.
void compare_shadow_methods(tsr_context *context, const char *model);

void compare_relief_modes(tsr_context *context);

#endif
