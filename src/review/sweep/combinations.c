#include "review/sweep/combinations.h"

#include <string.h>

typedef struct axis {
    const char *key;
    const char *settings[TSR_MAX_SWEEP_ROWS]; // each "KEY=VALUE"
    size_t count;
} axis;

// Up to the next comma that is outside brackets and quotes.
static size_t value_length(const char *text) {
    int depth = 0;
    size_t length = 0;
    for (; text[length] && (text[length] != ',' || depth > 0); length++) {
        const char character = text[length];
        const bool begins_value = length == 0 || strchr("[{, ", text[length - 1]);
        if ((character == '"' || character == '\'') && begins_value && strchr(text + length + 1, character)) {
            length = (size_t)(strchr(text + length + 1, character) - text);
        }
        depth += (character == '[' || character == '{') - (character == ']' || character == '}');
    }
    return length;
}

static bool parse_axis(arena *memory, const char *varied, axis *parsed, tsr_error *error) {
    const char *rest = strchr(varied, '=');
    if (!rest || rest == varied) {
        return FAIL(error, "cannot vary '%s': write KEY=A,B,C", varied);
    }
    parsed->key = arena_format(memory, error, "%.*s", (int)(rest - varied), varied);
    while (parsed->key && *rest) {
        const char *value = rest + 1 + strspn(rest + 1, " ");
        rest = value + value_length(value);
        if (rest == value) {
            return FAIL(error, "cannot vary '%s': a value is empty", varied);
        }
        if (parsed->count == TSR_MAX_SWEEP_ROWS) {
            return FAIL(error, "'%s' has more values than the limit of %d rows", parsed->key,
                        TSR_MAX_SWEEP_ROWS);
        }
        const char *setting = arena_format(memory, error, "%s=%.*s", parsed->key, (int)(rest - value), value);
        if (!setting) {
            return false;
        }
        parsed->settings[parsed->count++] = setting;
    }
    return parsed->key != NULL;
}

static bool fill_row(arena *memory, const char *const *settings, size_t count, tsr_sweep_row *row,
                     tsr_error *error) {
    *row = (tsr_sweep_row){.label = settings[0], .settings = settings, .setting_count = count};
    for (size_t index = 1; row->label && index < count; index++) {
        row->label = arena_format(memory, error, "%s %s", row->label, settings[index]);
    }
    return row->label != NULL;
}

enum { MAX_USUAL_KEYS = 4, MAX_USUAL_ROWS = 6 };

// Each list ends at its first NULL.
static const struct usual_rows {
    const char *keys[MAX_USUAL_KEYS];
    const char *settings[MAX_USUAL_ROWS][MAX_USUAL_KEYS];
} USUAL_ROWS[] = {
    [TSR_TRUTH_AO] = {{"ao.method", "ao.quality"},
                      {
                          {"ao.method=disc", "ao.quality=draft"},
                          {"ao.method=disc", "ao.quality=low"},
                          {"ao.method=disc", "ao.quality=medium"},
                          {"ao.method=disc", "ao.quality=high"},
                          {"ao.method=disc", "ao.quality=ultra"},
                          {"ao.method=bunnell"},
                      }},
    [TSR_TRUTH_PATH] = {{"image.integrator", "ao.bounce", "ao.reflections", "path.samples"},
                        {
                            {"image.integrator=raster", "ao.bounce=false", "ao.reflections=false"},
                            {"image.integrator=raster", "ao.bounce=true", "ao.reflections=false"},
                            {"image.integrator=raster", "ao.bounce=true", "ao.reflections=true"},
                            {"image.integrator=path", "path.samples=16"},
                            {"image.integrator=path", "path.samples=64"},
                        }},
};

static size_t count_texts(const char *const texts[MAX_USUAL_KEYS]) {
    size_t count = 0;
    while (count < MAX_USUAL_KEYS && texts[count]) {
        count++;
    }
    return count;
}

static bool make_usual(arena *memory, const struct usual_rows *usual, combinations *made, tsr_error *error) {
    *made = (combinations){usual->keys, count_texts(usual->keys),
                           .rows = ARENA_NEW(memory, tsr_sweep_row, MAX_USUAL_ROWS, error)};
    bool done = made->rows != NULL;
    for (size_t row = 0; done && row < MAX_USUAL_ROWS && usual->settings[row][0]; row++) {
        done = fill_row(memory, usual->settings[row], count_texts(usual->settings[row]),
                        &made->rows[made->row_count++], error);
    }
    return done;
}

static bool make_product(arena *memory, const axis *axes, combinations *made, tsr_error *error) {
    made->rows = ARENA_NEW(memory, tsr_sweep_row, made->row_count, error);
    const char **settings = ARENA_NEW(memory, const char *, made->row_count * made->key_count, error);
    bool done = made->rows && settings;
    for (size_t row = 0; done && row < made->row_count; row++, settings += made->key_count) {
        size_t rest = row;
        for (size_t key = made->key_count; key-- > 0; rest /= axes[key].count) {
            settings[key] = axes[key].settings[rest % axes[key].count];
        }
        done = fill_row(memory, settings, made->key_count, &made->rows[row], error);
    }
    return done;
}

bool combinations_make(arena *memory, const char *const *varied, size_t varied_count, tsr_sweep_truth truth,
                       combinations *made, tsr_error *error) {
    if (varied_count == 0) {
        return make_usual(memory, &USUAL_ROWS[truth], made, error);
    }
    axis *axes = ARENA_NEW(memory, axis, varied_count, error);
    const char **keys = ARENA_NEW(memory, const char *, varied_count, error);
    if (!axes || !keys) {
        return false;
    }
    *made = (combinations){keys, varied_count, .row_count = 1};
    for (size_t index = 0; index < varied_count; index++) {
        if (!parse_axis(memory, varied[index], &axes[index], error)) {
            return false;
        }
        keys[index] = axes[index].key;
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (strcmp(keys[earlier], keys[index]) == 0) {
                return FAIL(error, "'%s' is varied twice; give all its values at once", keys[index]);
            }
        }
        made->row_count *= axes[index].count;
        if (made->row_count > TSR_MAX_SWEEP_ROWS) {
            return FAIL(error, "the varied keys have more combinations than the limit of %d rows",
                        TSR_MAX_SWEEP_ROWS);
        }
    }
    return make_product(memory, axes, made, error);
}

const char *row_value(const tsr_sweep_row *row, const char *key) {
    const size_t length = strlen(key);
    for (size_t index = 0; index < row->setting_count; index++) {
        if (strncmp(row->settings[index], key, length) == 0 && row->settings[index][length] == '=') {
            return row->settings[index] + length + 1;
        }
    }
    return NULL;
}
