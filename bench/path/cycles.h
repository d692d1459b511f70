// The peer: a scene's very triangles, rendered by Cycles.
#ifndef BENCH_PATH_CYCLES_H
#define BENCH_PATH_CYCLES_H

#include "support/bench.h"

typedef struct cycles_render {
    tsr_image *image;
    double processor_seconds;
} cycles_render;

// `panorama` is the scene's, or "". With `may_reuse`, a picture that an earlier run made of the same world
// will do.
cycles_render cycles_run(const char *folder, const tsr_scene *scene, const char *panorama, int samples,
                         int seed, bool may_reuse);

#endif
