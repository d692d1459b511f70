#include "load/scene/values.h"

#include "base/vector.h"
#include "image/srgb.h"
#include "load/scene/keyframes.h"
#include "load/scene/suggest.h"
#include "load/scene/syntax.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

PRINTF_LIKE(2) static void phrase_add(phrase *so_far, const char *format, ...) {
    const size_t used = strlen(so_far->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(so_far->text + used, sizeof so_far->text - used, format, arguments);
    va_end(arguments);
}

phrase words_join(const char *const *words, unsigned mask) {
    phrase joined = {""};
    int last = 0;
    for (int i = 0; words[i]; i++) {
        last = mask >> i & 1 ? i : last;
    }
    for (int i = 0; words[i]; i++) {
        if (mask >> i & 1) {
            phrase_add(&joined, "%s%s", !joined.text[0] ? "" : i == last ? " or " : ", ", words[i]);
        }
    }
    return joined;
}

phrase value_expectation(const key *declared) {
    static const char *const descriptions[] = {
        [KEY_BOOL] = "true or false",
        [KEY_INTEGER] = "a whole number",
        [KEY_NUMBER] = "a number",
        [KEY_PAIR] = "one number or a list of two",
        [KEY_TRIPLE] = "one number or a list of three",
        [KEY_VECTOR] = "a list of three numbers",
        [KEY_DIRECTION] = "a list of three numbers, not all 0",
        [KEY_COLOR] = "a colour, \"#rrggbb\" or [r, g, b]",
        [KEY_TEXT] = "text",
        [KEY_SECTION] = "a map",
        [KEY_LIST] = "a list",
        [KEY_DICTIONARY] = "a map of names",
    };
    if (declared->choices && !declared->form) {
        return words_join(declared->choices, ~0U);
    }
    phrase expected = {""};
    phrase_add(&expected, "%s", declared->form ? declared->form->description : descriptions[declared->type]);
    const key_range range = declared->range;
    if (declared->form || range.low == range.high) {
        return expected;
    }
    if (range.high < SCENE_MAX_NUMBER) {
        phrase_add(&expected, " from %.10g to %.10g", range.low, range.high);
    } else if (range.low == SCENE_MIN_POSITIVE) {
        phrase_add(&expected, " above 0");
    } else {
        phrase_add(&expected, " from %.10g up", range.low);
    }
    return expected;
}

static bool refuse_with_hint(const key *declared, const node *value, const char *hint, tsr_error *error) {
    phrase found = {""};
    if (value->kind == NODE_SCALAR) {
        phrase_add(&found, "'%.*s'", min_int(80, (int)strcspn(value->text, "\n")), value->text);
    } else if (value->kind == NODE_LIST) {
        phrase_add(&found, "a list of %u", value->count);
    } else {
        phrase_add(&found, value->kind == NODE_MAP ? "a map" : "empty");
    }
    return FAIL_AT(value, error, "'%s' must be %s, but is %s%s", declared->name,
                   value_expectation(declared).text, found.text, hint);
}

bool value_refuse(const key *declared, const node *value, tsr_error *error) {
    const bool mere_digits = value->text[strspn(value->text, "0123456789+-%")] == '\0';
    return refuse_with_hint(declared, value, mere_digits ? "" : syntax_hint(value->text), error);
}

bool value_number(const key *declared, const node *value, double *number, tsr_error *error) {
    const char *text = value->text;
    char *end = NULL;
    *number = strtod(text, &end);
    if (end == text || *end || text[strspn(text, "0123456789+-.eE")]) {
        const char *word = text + strspn(text, "+-.");
        const bool non_finite = strncasecmp(word, "inf", 3) == 0 || strcasecmp(word, "nan") == 0;
        return non_finite ? refuse_with_hint(declared, value, "; numbers must be finite", error)
                          : value_refuse(declared, value, error);
    }
    const key_range range = declared->range;
    if (fabs(*number) > SCENE_MAX_NUMBER) {
        return FAIL_AT(value, error, "'%s' is %.80s, which is past the limit of %g on any number",
                       declared->name, text, SCENE_MAX_NUMBER);
    }
    return range.low == range.high || (*number >= range.low && *number <= range.high) ||
           value_refuse(declared, value, error);
}

bool value_integer(const key *declared, const node *value, int *integer, tsr_error *error) {
    double number = 0;
    if (!value_number(declared, value, &number, error)) {
        return false;
    }
    if (number != floor(number) || fabs(number) > INT32_MAX) {
        return value_refuse(declared, value, error);
    }
    *integer = (int)number;
    bool allowed = !declared->choices;
    for (int i = 0; !allowed && declared->choices[i]; i++) {
        allowed = strtol(declared->choices[i], NULL, 10) == *integer;
    }
    return allowed || value_refuse(declared, value, error);
}

bool value_choice(const key *declared, const node *value, int *index, tsr_error *error) {
    for (int i = 0; declared->choices[i]; i++) {
        if (strcmp(declared->choices[i], value->text) == 0) {
            *index = i;
            return true;
        }
    }
    suggestion nearest = suggest_for(value->text);
    for (int i = 0; declared->choices[i]; i++) {
        suggest_consider(&nearest, declared->choices[i]);
    }
    return nearest.text[0] ? refuse_with_hint(declared, value, nearest.text, error)
                           : value_refuse(declared, value, error);
}

static bool value_numbers(const key *declared, const node *value, size_t count, float *numbers,
                          tsr_error *error) {
    if (value->kind != NODE_LIST) {
        return value_refuse(declared, value, error);
    }
    if (value->count != count) {
        return refuse_with_hint(declared, value, value->count > count ? syntax_hint("0,5") : "", error);
    }
    for (size_t i = 0; i < count; i++) {
        double number = 0;
        if (!value_number(declared, &value->items[i], &number, error)) {
            return false;
        }
        numbers[i] = (float)number;
    }
    return true;
}

// Fills `count` floats from a list of as many, or from one number.
static bool read_spread(const key *declared, const node *value, size_t count, float *numbers,
                        tsr_error *error) {
    if (value->kind == NODE_LIST && count > 1) {
        return value_numbers(declared, value, count, numbers, error);
    }
    double number = 0;
    const bool done = value_number(declared, value, &number, error);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (float)number;
    }
    return done;
}

static bool read_direction(const key *declared, const node *value, vec3 *direction, tsr_error *error) {
    float given[3];
    if (!value_numbers(declared, value, 3, given, error)) {
        return false;
    }
    *direction = vec3_normalize((vec3){given[0], given[1], given[2]});
    return vec3_length(*direction) > 0 ||
           FAIL_AT(value, error, "'%s' has zero length, so it points nowhere", declared->name);
}

static float linear_from_code(unsigned long code) {
    return linear_from_srgb((float)code / 255);
}

bool value_color(const key *declared, const node *value, void *color, tsr_error *error) {
    const char *text = value->text;
    if (text[0] != '#') {
        return value_numbers(declared, value, 3, color, error);
    }
    if (strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        return value_refuse(declared, value, error);
    }
    const unsigned long code = strtoul(text + 1, NULL, 16);
    const vec3 linear = {linear_from_code(code >> 16), linear_from_code(code >> 8 & 255),
                         linear_from_code(code & 255)};
    memcpy(color, &linear, sizeof linear);
    return true;
}

static bool read_bool(const key *declared, const node *value, bool *truth, tsr_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(value->text, words[i]) == 0) {
            *truth = i % 2;
            return true;
        }
    }
    return value_refuse(declared, value, error);
}

static bool keep_node(const key *declared, const node *value, const node **field, tsr_error *error) {
    *field = value;
    const bool fits = declared->type == KEY_TEXT   ? value->text[0] != '\0'
                      : declared->type == KEY_LIST ? value->kind == NODE_LIST
                      : declared->type == KEY_SECTION && declared->table->shorthand
                          ? value->kind == NODE_MAP || value->kind == NODE_SCALAR
                          : value->kind == NODE_MAP;
    return fits || value_refuse(declared, value, error);
}

bool value_read(const key *declared, const node *value, void *field, tsr_error *error) {
    if (declared->keyable && value->kind == NODE_MAP) {
        return keyframes_read_first(declared, value, field, error);
    }
    switch (declared->type) {
    case KEY_BOOL:
        return read_bool(declared, value, field, error);
    case KEY_INTEGER:
        return value_integer(declared, value, field, error);
    case KEY_CHOICE:
        return value_choice(declared, value, field, error);
    case KEY_NUMBER:
        return read_spread(declared, value, 1, field, error);
    case KEY_PAIR:
        return read_spread(declared, value, 2, field, error);
    case KEY_TRIPLE:
        return read_spread(declared, value, 3, field, error);
    case KEY_VECTOR:
        return value_numbers(declared, value, 3, field, error);
    case KEY_DIRECTION:
        return read_direction(declared, value, field, error);
    case KEY_COLOR:
        return value_color(declared, value, field, error);
    case KEY_SPECIAL:
        return declared->form->read(declared, value, field, error);
    default:
        return keep_node(declared, value, field, error);
    }
}
