// Keyframes: what any key that is declared `keyable` may have in place of a value.
#ifndef LOAD_SCENE_KEYFRAMES_H
#define LOAD_SCENE_KEYFRAMES_H

#include "load/scene/loader.h"
#include "scene/track.h"

extern const key_table keyframes_keys;

// Whether `given` has keyframes under this key.
bool keyframes_under(const node *given, const char *name);

// Checks them all, and stores the first, which is the value at time 0.
bool keyframes_read_first(const key *declared, const node *value, void *field, tsr_error *error);

// One key's track, in the scene's memory.
bool keyframes_read_track(loader *load, const key *declared, const node *value, track *keys);

// The tracks of all the keys in `given` that have keyframes. They drive the struct that begins `base` bytes
// into the one that the table fills.
bool keyframes_read(loader *load, const key_table *table, const node *given, size_t base, track_set *tracks);

#endif
