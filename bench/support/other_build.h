// Timing the frames of another build, through its command.
#ifndef BENCH_SUPPORT_OTHER_BUILD_H
#define BENCH_SUPPORT_OTHER_BUILD_H

#include "support/bench.h"

// The least `render_ms` of the frames after the first, at 960x540 on one thread. `change` is as for --set.
double bench_command_frame_ms(const char *command, const char *input, const char *change, const char *frames,
                              const char *folder);

#endif
