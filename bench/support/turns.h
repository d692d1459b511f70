// Comparing frame times. The contenders take turns, so that a change in the machine's load meets all of them,
// and each is given its least `render_ms`.
#ifndef BENCH_SUPPORT_TURNS_H
#define BENCH_SUPPORT_TURNS_H

#include "support/bench.h"

// As for bench_scene.
typedef struct bench_input {
    const char *path;
    const char *const *overrides;
} bench_input;

typedef struct bench_pair {
    double first, second;
} bench_pair;

bench_pair bench_two(tsr_context *context, bench_input first, bench_input second, int rounds);

typedef struct machine_times {
    double with_set[ISA_COUNT]; // on two threads; 0 for a set that the CPU lacks
    double thread_gain;         // the speed of two threads over that of one, with the best set
} machine_times;

// Also prints them. The gain compares mean times: on a shared host, one thread finds an idle core far more
// often than two do at once, so their least times are not alike.
machine_times bench_machines(const char *name, bench_input input, int rounds);

#endif
