#include "anim/clips.h"

#include <string.h>

// Keyed weights change a blend's pace, so its travel is summed in steps of this many seconds.
#define TRAVEL_STEP (1.0 / 240)
#define MAX_TRAVEL_STEPS 100000.0

// A moment of a clip.
typedef struct playhead {
    double rounds; // whole ones before this
    double time;
} playhead;

static playhead playhead_at(const clip_layer *layer, double time) {
    const double played = (double)layer->offset + (double)layer->speed * time;
    const double duration = layer->clip->duration;
    if (!layer->loop || duration <= 0) {
        return (playhead){0, played};
    }
    // The file's duration is rounded to a float; a frame that falls on the seam starts the next round.
    const double rounds = floor(played / duration + 1e-6);
    return (playhead){rounds, played - rounds * duration};
}

static float weight_at(const clip_layer *layer, double time) {
    clip_layer now = *layer;
    tracks_apply(layer->tracks, time, &now);
    return now.weight;
}

static void mix_into(const track *kind, const float *other, float share, float *value) {
    if (share == 1) {
        memcpy(value, other, kind->width * sizeof *value);
    } else if (kind->is_rotation) {
        quaternion ends[2];
        memcpy(&ends[0], value, sizeof ends[0]);
        memcpy(&ends[1], other, sizeof ends[1]);
        const quaternion mixed = quaternion_slerp(ends[0], ends[1], share);
        memcpy(value, &mixed, sizeof mixed);
    } else {
        for (uint32_t i = 0; i < kind->width; i++) {
            value[i] = lerp_float(value[i], other[i], share);
        }
    }
}

// Four arrays, each laid out as a pose.
typedef struct mixer {
    float *values, *rest, *sampled;
    float *totals; // at the start of each channel, the weight that it has had so far
} mixer;

static void mix_layer(const mixer *mix, const clip_layer *layer, double time) {
    const float weight = weight_at(layer, time);
    const double clip_time = playhead_at(layer, time).time;
    for (size_t i = 0; weight > 0 && i < layer->clip->channels.count; i++) {
        const track_binding *channel = &layer->clip->channels.bindings[i];
        const size_t place = channel->offset / sizeof(float);
        track_sample(&channel->keys, clip_time, &mix->sampled[place]);
        mix->totals[place] += weight;
        mix_into(&channel->keys, &mix->sampled[place], weight / mix->totals[place], &mix->values[place]);
    }
}

static void fill_with_rest(const mixer *mix, const rig_clip *clip) {
    for (size_t i = 0; i < clip->channels.count; i++) {
        const track_binding *channel = &clip->channels.bindings[i];
        const size_t place = channel->offset / sizeof(float);
        if (mix->totals[place] < 1) {
            mix_into(&channel->keys, &mix->rest[place], 1 - mix->totals[place], &mix->values[place]);
            mix->totals[place] = 1;
        }
    }
}

// NULL if the clip does not move the node from place to place.
static const track *clip_translation(const rig_clip *clip, uint32_t node) {
    for (size_t i = 0; i < clip->channels.count; i++) {
        if (clip->channels.bindings[i].offset ==
            node * sizeof(node_pose) + offsetof(node_pose, translation)) {
            return &clip->channels.bindings[i].keys;
        }
    }
    return NULL;
}

static vec3 moved_by(const track *path, double time) {
    float start[3];
    float now[3];
    track_sample(path, 0, start);
    track_sample(path, time, now);
    return (vec3){now[0] - start[0], now[1] - start[1], now[2] - start[2]};
}

// How far the root has gone since the start of the round, leaving its bobbing aside.
static vec3 stride(const actor *player, const track *path, playhead at) {
    const vec3 moved = moved_by(path, at.time);
    return vec3_add_scaled(moved, player->root_up, -vec3_dot(moved, player->root_up));
}

// Whole rounds count in full, so that a clip can climb.
static vec3 travel(const actor *player, const clip_layer *layer, const track *path, double time) {
    const playhead at = playhead_at(layer, time);
    return vec3_add_scaled(stride(player, path, at), moved_by(path, layer->clip->duration), (float)at.rounds);
}

static float share_of_root(const actor *player, const track *const *paths, size_t layer, double time) {
    float total = 0;
    for (size_t i = 0; i < player->layer_count; i++) {
        total += paths[i] ? weight_at(&player->layers[i], time) : 0;
    }
    return weight_at(&player->layers[layer], time) / max_float(total, 1);
}

// Each layer adds its own pace, by its share at the time; so a walk that fades out stays where it has got to.
static vec3 accumulated_travel(const actor *player, const track *const *paths, size_t layer, double time) {
    bool keyed = false;
    for (size_t i = 0; i < player->layer_count; i++) {
        keyed = keyed || player->layers[i].tracks.count > 0;
    }
    const double short_step =
        fabs(time) < TRAVEL_STEP * MAX_TRAVEL_STEPS ? copysign(TRAVEL_STEP, time) : time / MAX_TRAVEL_STEPS;
    const double step = keyed ? short_step : time;
    const int steps = time == 0 ? 0 : (int)ceil(time / step);
    vec3 sum = {0};
    vec3 before = travel(player, &player->layers[layer], paths[layer], 0);
    for (int i = 0; i < steps; i++) {
        const double end = i + 1 == steps ? time : step * (i + 1);
        const vec3 after = travel(player, &player->layers[layer], paths[layer], end);
        const float share = share_of_root(player, paths, layer, (step * i + end) / 2);
        sum = vec3_add_scaled(sum, vec3_subtract(after, before), share);
        before = after;
    }
    return sum;
}

static bool move_root(arena *memory, const actor *player, double time, vec3 *place, tsr_error *error) {
    const track **paths = ARENA_NEW(memory, const track *, player->layer_count, error);
    for (size_t i = 0; paths && i < player->layer_count; i++) {
        paths[i] = clip_translation(player->layers[i].clip, player->root);
    }
    for (size_t i = 0; paths && i < player->layer_count; i++) {
        if (paths[i]) {
            const vec3 gone = stride(player, paths[i], playhead_at(&player->layers[i], time));
            *place = vec3_add_scaled(*place, gone, -share_of_root(player, paths, i, time));
        }
        if (paths[i] && player->root_motion == ROOT_ACCUMULATE) {
            *place = vec3_add(*place, accumulated_travel(player, paths, i, time));
        }
    }
    return paths != NULL;
}

bool clips_play(arena *memory, const actor *player, double time, model_pose *pose, tsr_error *error) {
    const model_rig *rig = player->rig;
    const size_t size = rig_weight_offset(rig, (size_t)rig->weight_count + rig->property_count);
    const size_t count = size / sizeof(float);
    void *block = arena_allocate(memory, 4, size, error);
    if (!block) {
        return false;
    }
    float *values = block;
    const mixer mix = {values, values + count, values + 2 * count, values + 3 * count};
    float *properties = values + count - rig->property_count;
    *pose = (model_pose){block, properties - rig->weight_count, properties};
    for (uint32_t i = 0; i < rig->bones.node_count; i++) {
        pose->nodes[i] = rig->bones.nodes[i].rest;
    }
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        pose->weights[i] = rig->rest_weights[i];
    }
    for (uint32_t i = 0; i < rig->property_count; i++) {
        properties[i] = rig->rest_properties[i];
    }
    memcpy(mix.rest, values, size);
    for (size_t i = 0; i < player->layer_count; i++) {
        mix_layer(&mix, &player->layers[i], time);
    }
    for (size_t i = 0; i < player->layer_count; i++) {
        fill_with_rest(&mix, player->layers[i].clip);
    }
    return player->root_motion == ROOT_AUTHORED ||
           move_root(memory, player, time, &pose->nodes[player->root].translation, error);
}
