// JSON escapes a character beyond U+FFFF as a pair of surrogates, "\ud83d\ude00", which libyaml refuses. Each
// pair is respelled "\U0001f600\0" for it: that is as long, so columns hold, and no other text may have a
// NUL.
#ifndef LOAD_SCENE_SURROGATES_H
#define LOAD_SCENE_SURROGATES_H

#include <stdbool.h>
#include <stddef.h>

// Whether there were any.
bool surrogates_respell(char *text);

// Takes the NULs out of a scalar, or restores the pairs in one that has no escapes. Returns its new length.
size_t surrogates_finish(char *scalar, size_t length, bool has_escapes);

#endif
