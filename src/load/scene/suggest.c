#include "load/scene/suggest.h"

#include "base/elementary.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 63 };

static bool same_letter(const char *a, const char *b) {
    return strncasecmp(a, b, 1) == 0;
}

// Insertions, deletions, replacements and swaps of neighbours each count 1; letter case is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = min_int(min_int(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(&a[i - 1], &b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(&a[i - 1], &b[j - 2]) && same_letter(&a[i - 2], &b[j - 1])) {
                best = min_int(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return (size_t)cost[a_length][b_length];
}

suggestion suggest_for(const char *unknown) {
    return (suggestion){.unknown = unknown, .distance = (strlen(unknown) + 1) / 3 + 1};
}

void suggest_consider(suggestion *best, const char *candidate) {
    const size_t unknown_length = strlen(best->unknown);
    const size_t length = strlen(candidate);
    if (unknown_length > LONGEST_WORD || length > LONGEST_WORD) {
        return;
    }
    const size_t distance = edit_distance(best->unknown, unknown_length, candidate, length);
    // "base_color" for "color", or "ortho" for "orthographic", will do until something nearer comes.
    const bool overlaps = length > 3 && unknown_length > 2 &&
                          (strstr(best->unknown, candidate) || strstr(candidate, best->unknown));
    if (distance < best->distance || (overlaps && !best->text[0])) {
        best->distance = distance < best->distance ? distance : best->distance;
        snprintf(best->text, sizeof best->text, "; did you mean '%s'?", candidate);
    }
}
