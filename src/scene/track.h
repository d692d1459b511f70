// Values that change with time: the keyframes of a scene file, and the samplers of a glTF animation.
#ifndef SCENE_TRACK_H
#define SCENE_TRACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In seconds, on either side of 0.
#define MAX_SCENE_TIME 1e9

typedef enum interpolation { INTERPOLATE_STEP, INTERPOLATE_LINEAR, INTERPOLATE_CUBIC } interpolation;

// Holds its first value before the first key and, unless it loops, its last after the last.
typedef struct track {
    uint32_t key_count; // at least 1
    uint32_t width;     // floats in a value
    const float *times; // seconds, never falling
    // As in glTF, a cubic key has three values: the slope coming in, the value, and the slope going out.
    const float *values;
    interpolation interpolation;
    bool is_rotation; // of quaternions
    bool loops;
} track;

// Writes `width` floats.
void track_sample(const track *keys, double time, float *value);

// A track, and the place in some struct that it drives.
typedef struct track_binding {
    track keys;
    size_t offset;
} track_binding;

typedef struct track_set {
    const track_binding *bindings;
    size_t count;
} track_set;

// Overwrites the driven fields of `target`.
void tracks_apply(track_set tracks, double time, void *target);

// The time of the latest key; 0 if there is none.
float tracks_end(track_set tracks);

#endif
