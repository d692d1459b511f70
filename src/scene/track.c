#include "scene/track.h"

#include "base/quaternion.h"

#include <string.h>

// The last key that is not after `time`, or else the first.
static uint32_t key_before(const track *keys, float time) {
    uint32_t low = 0;
    uint32_t high = keys->key_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys->times[middle] <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static const float *value_of(const track *keys, size_t key) {
    return keys->values + keys->width * (keys->interpolation == INTERPOLATE_CUBIC ? 3 * key + 1 : key);
}

static quaternion quaternion_at(const float *value) {
    return (quaternion){value[0], value[1], value[2], value[3]};
}

// Hermite's cubic, written so that it is exactly level between equal keys without slopes.
static void sample_cubic(const track *keys, uint32_t key, float span, float share, float *value) {
    const float *from = value_of(keys, key);
    const float *to = value_of(keys, key + 1);
    const float *leaving = from + keys->width;
    const float *arriving = to - keys->width;
    const float rest = 1 - share;
    for (uint32_t i = 0; i < keys->width; i++) {
        value[i] = lerp_float(from[i], to[i], share * share * (3 - 2 * share)) +
                   span * share * rest * (rest * leaving[i] - share * arriving[i]);
    }
}

static void sample_linear(const track *keys, uint32_t key, float share, float *value) {
    const float *from = value_of(keys, key);
    const float *to = value_of(keys, key + 1);
    if (keys->is_rotation) {
        const quaternion turned = quaternion_slerp(quaternion_normalize(quaternion_at(from)),
                                                   quaternion_normalize(quaternion_at(to)), share);
        memcpy(value, &turned, sizeof turned);
        return;
    }
    for (uint32_t i = 0; i < keys->width; i++) {
        value[i] = lerp_float(from[i], to[i], share);
    }
}

void track_sample(const track *keys, double time, float *value) {
    const double first = keys->times[0];
    const double period = (double)keys->times[keys->key_count - 1] - first;
    if (keys->loops && period > 0 && time > first) {
        time -= period * floor((time - first) / period);
    }
    // Rounded as the keys' times were, so that a frame that falls on a key is not a hair before it.
    const float now = (float)time;
    const uint32_t key = key_before(keys, now);
    if (keys->interpolation == INTERPOLATE_STEP || key + 1 == keys->key_count || now <= keys->times[key]) {
        memcpy(value, value_of(keys, key), keys->width * sizeof *value);
    } else {
        const float span = keys->times[key + 1] - keys->times[key];
        const float share = (now - keys->times[key]) / span;
        if (keys->interpolation == INTERPOLATE_CUBIC) {
            sample_cubic(keys, key, span, share, value);
        } else {
            sample_linear(keys, key, share, value);
        }
    }
    if (keys->is_rotation) {
        const quaternion unit = quaternion_normalize(quaternion_at(value));
        memcpy(value, &unit, sizeof unit);
    }
}

void tracks_apply(track_set tracks, double time, void *target) {
    for (size_t i = 0; i < tracks.count; i++) {
        void *field = (char *)target + tracks.bindings[i].offset;
        track_sample(&tracks.bindings[i].keys, time, field);
    }
}

float tracks_end(track_set tracks) {
    float end = 0;
    for (size_t i = 0; i < tracks.count; i++) {
        const track *keys = &tracks.bindings[i].keys;
        end = max_float(keys->times[keys->key_count - 1], end);
    }
    return end;
}
