// Real models without glass, as people bring them: textured, scanned, skinned and machined.
#ifndef BENCH_SUPPORT_REAL_MODELS_H
#define BENCH_SUPPORT_REAL_MODELS_H

#include "support/bench.h"

enum { REAL_MODELS = 10 };

typedef struct real_model {
    const char *name;
    bench_text path;
} real_model;

real_model real_model_at(const char *assets, int index);

#endif
