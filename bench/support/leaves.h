// An opacity map for cards of foliage: slanted ellipses that cover about a fifth of it.
#ifndef BENCH_SUPPORT_LEAVES_H
#define BENCH_SUPPORT_LEAVES_H

#include "support/bench.h"

// Writes the map, and returns the override that gives it to the object named `leaves`.
bench_text leaves_setting(const char *folder);

#endif
