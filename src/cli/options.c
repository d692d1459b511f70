#include "cli/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct shared_option {
    unsigned group; // 0: every command has it
    option option;
} shared[] = {
    {SIZE_OPTIONS, {"--size", "WxH", "the picture's size in pixels", NULL}},
    {SIZE_OPTIONS, {"--samples", "N", "samples a pixel: 1, 4, 8 or 16", NULL}},
    {SCENE_OPTIONS, {"--set", "KEY=VALUE", "change a key of the scene; may be repeated", NULL}},
    {SCENE_OPTIONS, {"--strict", NULL, "treat warnings as errors", NULL}},
    {SCENE_OPTIONS, {"--allow", "CODE", "but not those with this code; may be repeated", NULL}},
    {SCENE_OPTIONS, {"--cache", "DIR", "keep precomputed ambient occlusion here between runs", NULL}},
    {SCENE_OPTIONS,
     {"--cache-memory", "MIB", "keep at most this much in memory for later scenes (default: 128)", NULL}},
    {SCENE_OPTIONS,
     {"--confine", "DIR", "refuse scenes, models, textures and goldens outside this folder", NULL}},
    {0, {"--threads", "N", "use this many threads (default: one for each processor)", NULL}},
    {0, {"--quiet", NULL, "show no progress or status, only warnings and errors", "-q"}},
    {0, {"--help", NULL, "show this help", "-h"}},
};

const option *option_at(const command *owner, size_t index) {
    if (index < owner->option_count) {
        return &owner->options[index];
    }
    size_t skip = index - owner->option_count;
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if ((!shared[i].group || (shared[i].group & owner->shared_options)) && skip-- == 0) {
            return &shared[i].option;
        }
    }
    return NULL;
}

static bool is_named(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

static const option *find_option(const command *owner, const char *word, size_t length, tsr_error *error) {
    const option *similar = NULL;
    for (size_t i = 0; option_at(owner, i); i++) {
        const option *known = option_at(owner, i);
        if (is_named(known->name, word, length) || is_named(known->alias, word, length)) {
            return known;
        }
        similar = !similar && strncmp(known->name, word, strlen("--abc")) == 0 ? known : similar;
    }
    if (similar) {
        command_fail(error, "unknown option '%.*s'; did you mean '%s'?", (int)length, word, similar->name);
    } else {
        command_fail(error, "unknown option '%.*s'; see 'tessera %s --help'", (int)length, word, owner->name);
    }
    return NULL;
}

// Takes the option at words[*index], and its value from after an '=' or from the next word.
static bool take_option(invocation *call, int count, char *const *words, int *index, tsr_error *error) {
    const char *word = words[*index];
    const size_t length = strcspn(word, "=");
    const option *known = find_option(call->command, word, length, error);
    if (!known) {
        return false;
    }
    const char *value = word[length] ? word + length + 1 : "";
    if (!known->value && word[length]) {
        return command_fail(error, "%s takes no value", known->name);
    }
    if (known->value && !word[length] && *index + 1 < count && strncmp(words[*index + 1], "--", 2) != 0) {
        value = words[++*index];
    }
    if (known->value && !value[0]) {
        return command_fail(error, "%.*s needs a value: %s", (int)length, word, known->value);
    }
    call->arguments[call->argument_count++] = (argument){known, value};
    return true;
}

static void add_size_override(invocation *call, size_t slot, const char *key, int value) {
    snprintf(call->size_overrides[slot], sizeof call->size_overrides[slot], "image.%s=%d", key, value);
    call->overrides[call->override_count++] = call->size_overrides[slot];
}

static bool gather_overrides(invocation *call, tsr_error *error) {
    size_t cursor = 0;
    for (const char *value = NULL; (value = option_next(call, "--set", &cursor));) {
        call->overrides[call->override_count++] = value;
    }
    const char *size = option_value(call, "--size");
    if (size) {
        int width = 0;
        int height = 0;
        if (!parse_pair(size, 'x', &width, &height) || width < 1 || height < 1 ||
            width > TSR_MAX_IMAGE_SIDE || height > TSR_MAX_IMAGE_SIDE) {
            return command_fail(
                error, "--size %s: expected WxH, such as 1280x720, with each from 1 to the limit of %d", size,
                TSR_MAX_IMAGE_SIDE);
        }
        add_size_override(call, 0, "width", width);
        add_size_override(call, 1, "height", height);
    }
    const char *given = option_value(call, "--samples");
    if (given) {
        int samples = 0;
        if (!option_integer(call, "--samples", 1, 16, &samples, error) ||
            (samples != 1 && samples != 4 && samples % 8)) {
            return command_fail(error, "--samples %s: expected 1, 4, 8 or 16", given);
        }
        add_size_override(call, 2, "samples", samples);
    }
    return true;
}

static bool check_operands(const invocation *call, tsr_error *error) {
    const command *owner = call->command;
    if (call->operand_count < owner->least_operands) {
        return command_fail(error, "'tessera %s' needs %s; see 'tessera %s --help'", owner->name,
                            owner->operands, owner->name);
    }
    return call->operand_count <= owner->most_operands ||
           command_fail(error, "'tessera %s' takes only %s, so '%s' is one too many", owner->name,
                        owner->operands, call->operands[owner->most_operands]);
}

bool options_parse(invocation *call, int count, char *const *words, tsr_error *error) {
    const size_t room = (size_t)count + COUNT_OF(call->size_overrides);
    call->operands = calloc(room, sizeof *call->operands);
    call->arguments = calloc(room, sizeof *call->arguments);
    call->overrides = calloc(room, sizeof *call->overrides);
    if (!call->operands || !call->arguments || !call->overrides) {
        return command_fail(error, "out of memory");
    }
    call->argument_count = 0;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        if (options_ended || words[i][0] != '-' || !words[i][1]) {
            call->operands[call->operand_count++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            options_ended = true;
        } else if (!take_option(call, count, words, &i, error)) {
            return false;
        }
    }
    call->quiet = option_value(call, "--quiet") != NULL;
    return option_value(call, "--help") || (check_operands(call, error) && gather_overrides(call, error));
}

void options_free(invocation *call) {
    free(call->operands);
    free(call->arguments);
    free(call->overrides);
}

void options_print_help(const command *about) {
    printf("Usage: tessera %s %s [OPTIONS]\n\n%s\n\nOptions:\n", about->name, about->operands,
           about->summary);
    for (size_t i = 0; option_at(about, i); i++) {
        const option *known = option_at(about, i);
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", known->alias ? known->alias : "", known->alias ? ", " : "",
                 known->name, known->value ? known->value : "");
        printf("  %-24s %s\n", usage, known->help);
    }
    printf("\nExamples:\n%s", about->examples);
}

const char *option_next(const invocation *call, const char *name, size_t *cursor) {
    while (*cursor < call->argument_count) {
        const argument *given = &call->arguments[(*cursor)++];
        if (strcmp(given->option->name, name) == 0) {
            return given->value;
        }
    }
    return NULL;
}

const char **option_values(const invocation *call, const char *name, size_t *count, tsr_error *error) {
    const char **values = calloc(call->argument_count + 1, sizeof *values);
    if (!values) {
        command_fail(error, "out of memory");
        return NULL;
    }
    *count = 0;
    for (size_t cursor = 0; (values[*count] = option_next(call, name, &cursor));) {
        ++*count;
    }
    return values;
}

const char *option_value(const invocation *call, const char *name) {
    const char *last = NULL;
    size_t cursor = 0;
    for (const char *value = NULL; (value = option_next(call, name, &cursor));) {
        last = value;
    }
    return last;
}

bool option_number(const invocation *call, const char *name, double low, double high, double *result,
                   tsr_error *error) {
    const char *text = option_value(call, name);
    if (!text) {
        return true;
    }
    char *end = NULL;
    *result = strtod(text, &end);
    return (!*end && *result >= low && *result <= high) ||
           command_fail(error, "%s %s: expected a number from %.10g to %.10g", name, text, low, high);
}

bool option_integer(const invocation *call, const char *name, int low, int high, int *result,
                    tsr_error *error) {
    double number = *result;
    if (!option_number(call, name, low, high, &number, error) || number != (int)number) {
        return command_fail(error, "%s %s: expected a whole number from %d to %d", name,
                            option_value(call, name), low, high);
    }
    *result = (int)number;
    return true;
}

bool option_shard(const invocation *call, int *shard, int *shard_count, tsr_error *error) {
    const char *text = option_value(call, "--shard");
    return !text || (parse_pair(text, '/', shard, shard_count) && *shard >= 1 && *shard <= *shard_count) ||
           command_fail(error, "--shard %s: expected I/N with I from 1 to N, such as 2/8", text);
}

// Nine digits always fit an int.
static const char *parse_digits(const char *text, int *number) {
    const size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 9) {
        return NULL;
    }
    *number = (int)strtol(text, NULL, 10);
    return text + digits;
}

bool parse_pair(const char *text, char separator, int *first, int *second) {
    const char *rest = parse_digits(text, first);
    rest = rest && *rest == separator ? parse_digits(rest + 1, second) : NULL;
    return rest && !*rest;
}
