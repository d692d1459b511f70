// One scene set up for scoring: its probes with their reference, and Embree over the same triangles.
#ifndef BENCH_AO_TRIAL_H
#define BENCH_AO_TRIAL_H

#include "probes.h"
#include "support/bench.h"

enum { MAX_SETTINGS = 16 };

// A scene file and its overrides, which end with NULL.
typedef struct subject {
    const char *name, *path;
    const char *settings[MAX_SETTINGS];
} subject;

subject subject_with(subject base, const char *setting);

typedef struct trial {
    subject tried;
    tsr_context *context;
    arena memory;
    tsr_scene *scene;
    peer embree;
    probe_set probes;
    double plain_ms; // a frame without AO
} trial;

// With a probe in each square of `stride` pixels. The reference is left to the caller.
void trial_start(trial *test, tsr_context *context, subject tried, int stride);
void trial_end(trial *test);

// From `cache_folder`, if it has been traced before.
void trial_trace_reference(trial *test, const char *cache_folder);

typedef struct outcome {
    ao_errors errors;
    double ao_ms;    // as in --stats
    double added_ms; // to a frame without AO, which counts interpolation too
    double bytes;
} outcome;

// Renders from scratch with one more override, and keeps the least of the times.
outcome trial_render(trial *test, const char *setting, int runs);

// Embree's time for the whole picture, with its build, at the fewest rays that reach this mean error.
double trial_match_error(trial *test, double mean_error, int *rays);

// Embree's time for the receivers of the last trial_render, with a ray for each of their directions.
double trial_trace_receivers(trial *test, const char *setting);

#endif
