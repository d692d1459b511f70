// "Did you mean": the known word that is nearest to an unknown one.
#ifndef LOAD_SCENE_SUGGEST_H
#define LOAD_SCENE_SUGGEST_H

#include <stddef.h>

typedef struct suggestion {
    const char *unknown;
    size_t distance; // a candidate must be nearer than this
    char text[128];  // "; did you mean 'WORD'?", or "" while nothing is near
} suggestion;

suggestion suggest_for(const char *unknown);
void suggest_consider(suggestion *best, const char *candidate);

#endif
