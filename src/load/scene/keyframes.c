#include "load/scene/keyframes.h"

#include "load/scene/values.h"

#include <string.h>

typedef struct keyframes_description {
    const node *keys;
    interpolation interpolation;
    bool loop;
} keyframes_description;

static bool keep_keys(const key *declared, const node *value, void *field, tsr_error *error) {
    *(const node **)field = value;
    if (value->kind != NODE_LIST || value->count == 0) {
        return value_refuse(declared, value, error);
    }
    for (size_t i = 0; i < value->count; i++) {
        if (value->items[i].kind != NODE_LIST || value->items[i].count != 2) {
            return FAIL_AT(&value->items[i], error, "a keyframe must be a list of two: [seconds, value]");
        }
    }
    return true;
}

static const key_form keys_form = {"a list of [seconds, value]",
                                   "{\"type\": \"array\", \"minItems\": 1, \"items\": {\"type\": \"array\", "
                                   "\"minItems\": 2, \"maxItems\": 2, "
                                   "\"prefixItems\": [{\"type\": \"number\", \"minimum\": 0}]}}",
                                   keep_keys};

static const key own_keys[] = {
    {KEY("keys", KEY_SPECIAL, keyframes_description, keys), .form = &keys_form, .otherwise = "required",
     .help = "In order of time. The first value holds before its time, and the last after."},
    {KEY("interpolation", KEY_CHOICE, keyframes_description, interpolation),
     CHOICES("step", "linear", "cubic"), .initial = "linear",
     .help = "`cubic` is smooth, eases in and out, and never overshoots a key."},
    {KEY("loop", KEY_BOOL, keyframes_description, loop), .initial = "false",
     .help = "Goes back to the first key on reaching the last."},
};

static bool require_keys(void *target, const node *given, tsr_error *error) {
    return ((const keyframes_description *)target)->keys || FAIL_AT(given, error, "keyframes need 'keys'");
}

const key_table keyframes_keys = {
    .name = "keyframes",
    .noun = "keyframes",
    .help = "A value that changes with time. See [Animation](animation.md).",
    KEYS(own_keys),
    .finish = require_keys,
};

bool keyframes_under(const node *given, const char *name) {
    const node *value = node_find(given, name);
    return value && value->kind == NODE_MAP;
}

// A key's neighbours, as indices and the seconds to each.
typedef struct neighbours {
    size_t before, after;
    float since, until;
} neighbours;

// Catmull and Rom's slope, held to Fritsch and Carlson's bound so that the curve stays between its keys, and
// so within the key's range.
static float slope_at(float before, float value, float after, neighbours around) {
    const float arriving = (value - before) / around.since;
    const float leaving = (after - value) / around.until;
    if (!(arriving * leaving > 0)) {
        return 0;
    }
    const float steepest = min_float(3 * min_float(fabsf(arriving), fabsf(leaving)), (float)SCENE_MAX_NUMBER);
    return clamp_float((after - before) / (around.since + around.until), -steepest, steepest);
}

// The ends are level, unless they meet in a loop.
static void add_slopes(const track *keys, float *values) {
    const size_t width = keys->width;
    const size_t last = keys->key_count - 1;
    bool closed = keys->loops && last > 1;
    for (size_t i = 0; i < width; i++) {
        closed = closed && values[width + i] == values[(3 * last + 1) * width + i];
    }
    for (size_t index = !closed; index < last + closed; index++) {
        neighbours around = {.before = index > 0 ? index - 1 : last - 1,
                             .after = index < last ? index + 1 : 1};
        around.since = keys->times[around.before + 1] - keys->times[around.before];
        around.until = keys->times[around.after] - keys->times[around.after - 1];
        for (size_t i = 0; i < width; i++) {
            float *own = &values[3 * index * width + i];
            own[0] = own[2 * width] = slope_at(values[(3 * around.before + 1) * width + i], own[width],
                                               values[(3 * around.after + 1) * width + i], around);
        }
    }
}

static bool read_time(const node *list, size_t index, float *times, tsr_error *error) {
    static const key seconds = {.name = "a keyframe's time", .type = KEY_NUMBER, RANGE(0, MAX_SCENE_TIME)};
    const node *given = &list->items[index].items[0];
    return value_read(&seconds, given, &times[index], error) &&
           (index == 0 || times[index] > times[index - 1] ||
            FAIL_AT(given, error,
                    "keyframes must be in order of time, but this one at %g s follows one at %g s",
                    (double)times[index], (double)times[index - 1]));
}

static bool read_track(arena *memory, const key *declared, const node *value, track *keys, tsr_error *error) {
    keyframes_description described = {0};
    if (!keys_read(&keyframes_keys, value, &described, error)) {
        return false;
    }
    const size_t count = described.keys->count;
    const size_t width = declared->type == KEY_NUMBER ? 1 : declared->type == KEY_PAIR ? 2 : 3;
    const bool cubic = described.interpolation == INTERPOLATE_CUBIC;
    float *times = ARENA_NEW(memory, float, count + count * width * (cubic ? 3 : 1), error);
    if (!times) {
        return false;
    }
    float *values = times + count;
    *keys = (track){(uint32_t)count, (uint32_t)width,         times,
                    values,          described.interpolation, .loops = described.loop};
    key plain = *declared;
    plain.keyable = false;
    for (size_t i = 0; i < count; i++) {
        if (!read_time(described.keys, i, times, error) ||
            !value_read(&plain, &described.keys->items[i].items[1], &values[width * (cubic ? 3 * i + 1 : i)],
                        error)) {
            return false;
        }
    }
    if (cubic) {
        add_slopes(keys, values);
    }
    return true;
}

bool keyframes_read_first(const key *declared, const node *value, void *field, tsr_error *error) {
    arena scratch = {0};
    track keys;
    const bool done = read_track(&scratch, declared, value, &keys, error);
    if (done) {
        track_sample(&keys, 0, field);
    }
    arena_free(&scratch);
    return done;
}

bool keyframes_read_track(loader *load, const key *declared, const node *value, track *keys) {
    if (!read_track(&load->scene->memory, declared, value, keys, load->error)) {
        return false;
    }
    load->moves.keyed = true;
    load->moves.duration = max_float(keys->times[keys->key_count - 1], load->moves.duration);
    return true;
}

bool keyframes_read(loader *load, const key_table *table, const node *given, size_t base, track_set *tracks) {
    *tracks = (track_set){0};
    track_binding *bindings = NULL;
    for (const key *declared = table->keys; declared < table->keys + table->count; declared++) {
        if (!declared->keyable || !keyframes_under(given, declared->name)) {
            continue;
        }
        bindings =
            bindings ? bindings : ARENA_NEW(&load->scene->memory, track_binding, given->count, load->error);
        if (!bindings || !keyframes_read_track(load, declared, node_find(given, declared->name),
                                               &bindings[tracks->count].keys)) {
            return false;
        }
        bindings[tracks->count++].offset = declared->offset - base;
    }
    tracks->bindings = bindings;
    return true;
}
