// What the benchmarks share: timing frames and processes, and printing a figure beside its target. Whatever
// fails here ends the program with status 2.
#ifndef BENCH_SUPPORT_BENCH_H
#define BENCH_SUPPORT_BENCH_H

#include "base/context.h"
#include "tessera.h"

#include <stdio.h>

_Noreturn void bench_fail(const tsr_error *error);

static inline void bench_require(bool succeeded, const tsr_error *error) {
    if (!succeeded) {
        bench_fail(error);
    }
}

// 0 threads and a NULL `set` are the defaults. The context is strict.
tsr_context *bench_context(int threads, const char *set);

// The overrides, as for --set, end with NULL.
tsr_scene *bench_scene(tsr_context *context, const char *path, const char *const *overrides);
#define OVERRIDES(...) ((const char *const[]){__VA_ARGS__, NULL})

// With 8-bit colour, and these layers as floats.
tsr_frame *bench_frame(tsr_context *context, const tsr_scene *scene, unsigned layers);
tsr_frame *bench_linear_frame(tsr_context *context, const tsr_scene *scene);

tsr_frame_stats bench_statistics(tsr_context *context, const tsr_scene *scene);

typedef struct process_cost {
    double ms;
    double processor_ms; // summed over its threads
    double peak_bytes;   // of the largest process that it ran
} process_cost;

// Runs a program, whose arguments end with NULL, without a shell and with its output dropped.
process_cost bench_process(const char *const *arguments);
#define RUN(...) bench_process((const char *const[]){__VA_ARGS__, NULL})

typedef struct bench_text {
    char text[4096];
} bench_text;

// Lasts until the end of the full expression, unless it is stored.
bench_text bench_format(const char *format, ...) PRINTF_LIKE(1);

// The processor's name, with the family and model that tell which one a virtual machine has.
bench_text bench_processor(void);

// For writing a generated input.
FILE *bench_open(const char *path);
void bench_close(FILE *out);

// Each prints one line, which ends in "met" or "MISSED".
void bench_at_least(const char *what, double figure, double target);
void bench_at_most(const char *what, double figure, double target);

#endif
