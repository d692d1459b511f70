// An even sample of the pixels that show a surface, at which pictures of AO are scored. A reference for every
// pixel would take minutes.
#ifndef BENCH_AO_PROBES_H
#define BENCH_AO_PROBES_H

#include "peer.h"

typedef struct probe_set {
    size_t count;
    size_t surface_pixels; // in the whole picture
    uint32_t *pixels;
    surface_hit *sites;
    float *reference; // for the caller to fill, as are the
    float *values;    // ones to be scored
} probe_set;

typedef struct ao_errors {
    double mean, p95;
    double object_mean; // off the floor, which is each scene's first instance
} ao_errors;

// One pixel in each square of `stride` by `stride`, unless `depth` shows that the rasterizer found another
// surface there than Embree does.
bool probes_place(arena *memory, const peer *tracer, const tsr_image *depth, int stride, probe_set *probes,
                  tsr_error *error);

// By `method: traced` at `ultra`, or from the context's cache folder.
bool probes_trace_reference(tsr_context *context, const tsr_scene *scene, const probe_set *probes,
                            tsr_error *error);

// Fills `values` from a picture.
void probes_read(const probe_set *probes, const tsr_image *layer);

// Fills `values` by Embree, and returns the time that it took.
double probes_trace_peer(pool *workers, const peer *tracer, const probe_set *probes, const direction_set *fan,
                         peer_mode mode);

// Overwrites `values`.
ao_errors probes_score(const probe_set *probes);

#endif
