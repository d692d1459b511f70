// Timing two builds through their commands. They take turns, and each is given its least time.
#ifndef BENCH_SUPPORT_OTHER_BUILD_H
#define BENCH_SUPPORT_OTHER_BUILD_H

#include "support/turns.h"

typedef struct two_builds {
    const char *folder, *commands[2];
} two_builds;

// With `frames`, its time is the least `render_ms` after the first, at 960x540 on one thread. Without, it is
// that of the whole process, on two.
typedef struct build_job {
    const char *name, *input;
    const char *change; // as for --set
    const char *frames;
} build_job;

#define NO_CHANGE "image.exposure=0"

bench_pair bench_builds(const two_builds *builds, const build_job *job, int rounds);

// Names the job with both times.
bench_text bench_describe(const build_job *job, bench_pair ms);

#endif
