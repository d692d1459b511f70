// The `test` section.
#include "load/scene/settings.h"

#include "load/scene/override.h"
#include "load/scene/values.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_CASE_NAME = 100 };

// The section and each of its cases are read into one of these.
typedef struct test_entry {
    test_case settings;
    const node *ignore, *cases, *set;
} test_entry;

static bool read_pixel_allowance(const key *declared, const node *value, void *field, tsr_error *error) {
    test_tolerance *tolerance = field;
    const size_t length = strlen(value->text);
    char digits[32];
    tolerance->max_pixels_is_percentage =
        length > 1 && length < sizeof digits && value->text[length - 1] == '%';
    if (!tolerance->max_pixels_is_percentage) {
        int count = 0;
        const bool done = value_integer(declared, value, &count, error);
        tolerance->max_pixels = count;
        return done;
    }
    snprintf(digits, sizeof digits, "%.*s", (int)length - 1, value->text);
    const node number = node_at(value, NODE_SCALAR, digits);
    return (value_number(declared, &number, &tolerance->max_pixels, error) && tolerance->max_pixels <= 100) ||
           value_refuse(declared, value, error);
}

static bool read_seconds(const key *declared, const node *value, void *field, tsr_error *error) {
    return value_number(declared, value, field, error);
}

static bool read_layers(const key *declared, const node *value, void *field, tsr_error *error) {
    for (size_t i = 0; i < (value->kind == NODE_LIST ? value->count : 1); i++) {
        int index = 0;
        if (!value_choice(declared, value->kind == NODE_LIST ? &value->items[i] : value, &index, error)) {
            return false;
        }
        *(unsigned *)field |= 2U << index; // the layers after the colour
    }
    return true;
}

static bool read_settings(const key *declared, const node *value, void *field, tsr_error *error) {
    *(const node **)field = value;
    return value->kind == NODE_MAP || value_refuse(declared, value, error);
}

static const key_form allowance_form = {
    "a count, or a percentage such as \"0.1%\"",
    "{\"type\": [\"integer\", \"string\"], \"minimum\": 0, \"pattern\": \"^[0-9.eE+-]+%$\"}",
    read_pixel_allowance};
static const key_form seconds_form = {"a number from 0 up", "{\"type\": \"number\", \"minimum\": 0}",
                                      read_seconds};
#define LAYER_NAMES                                                                                          \
    "ao", "depth", "normal", "albedo", "id", "camera_normal", "position", "uv", "motion", "part_id",         \
        "instance_id", "material_id", "direct", "indirect", "noise"
#define QUOTED(...) #__VA_ARGS__
#define AS_TEXT(...) QUOTED(__VA_ARGS__)

static const key_form layers_form = {
    "a list of layers, as for --aov",
    "{\"type\": [\"array\", \"string\"], \"items\": {\"enum\": [" AS_TEXT(LAYER_NAMES) "]}}", read_layers};
static const key_form settings_form = {"a map from keys, as for --set, to values", "{\"type\": \"object\"}",
                                       read_settings};

#define RECTANGLE_KEY(member, least)                                                                         \
    KEY(#member, KEY_INTEGER, ignored_rectangle, member), RANGE(least, TSR_MAX_IMAGE_SIDE)

static bool require_size(void *target, const node *given, tsr_error *error) {
    const ignored_rectangle *rectangle = target;
    return (rectangle->width > 0 && rectangle->height > 0) ||
           FAIL_AT(given, error, "an ignored rectangle needs a 'width' and a 'height'");
}

static const key rectangle[] = {
    {RECTANGLE_KEY(x, 0), .initial = "0", .help = "Pixels from the left."},
    {RECTANGLE_KEY(y, 0), .initial = "0", .help = "Pixels from the top."},
    {RECTANGLE_KEY(width, 1), .otherwise = "required", .help = "In pixels."},
    {RECTANGLE_KEY(height, 1), .otherwise = "required", .help = "In pixels."},
};

static const key_table rectangle_keys = {
    .name = "rectangle",
    .noun = "an ignored rectangle",
    .help = "A part of the picture that a test does not compare.",
    KEYS(rectangle),
    .finish = require_size,
};

// The section's tolerances are the defaults of its cases'.
// clang-format off
#define TOLERANCE_KEYS(exact, unset)                                                                         \
    {KEY("max_delta", KEY_NUMBER, test_entry, settings.tolerance.max_delta), RANGE(0, 255), exact,           \
     .help = "A channel may differ by this many 8-bit levels without the pixel counting as changed."},       \
    {KEY("max_pixels", KEY_SPECIAL, test_entry, settings.tolerance), .form = &allowance_form,                \
     RANGE_FROM_ZERO, exact, .help = "The changed pixels allowed."},                                         \
    {KEY("max_flip", KEY_NUMBER, test_entry, settings.tolerance.max_flip), RANGE(0, 1), unset,               \
     .help = "The mean FLIP error allowed."},                                                                \
    {KEY("ignore", KEY_LIST, test_entry, ignore), .table = &rectangle_keys, unset,                           \
     .help = "Rectangles that are not compared."}
// clang-format on

static const key one_case[] = {
    {KEY("set", KEY_SPECIAL, test_entry, set), .form = &settings_form,
     .help = "Changes to the scene, such as `{lights.sun.intensity: 0}`."},
    {KEY("time", KEY_SPECIAL, test_entry, settings.time), .form = &seconds_form, RANGE_FROM_ZERO,
     .initial = "0", .help = "In seconds."},
    {KEY("aov", KEY_SPECIAL, test_entry, settings.layers), .form = &layers_form, CHOICES(LAYER_NAMES),
     .help = "Layers to compare beside the colour."},
    TOLERANCE_KEYS(.otherwise = "the section's", .otherwise = "the section's"),
};

static const key_table case_keys = {
    .name = "case",
    .noun = "a test case",
    .help =
        "One picture that `tessera test` checks. `--set test.case=NAME` applies its `set` in any command.",
    KEYS(one_case),
};

static const key section_keys[] = {
    TOLERANCE_KEYS(.initial = "0", .otherwise = "none"),
    {KEY("cases", KEY_DICTIONARY, test_entry, cases), .table = &case_keys, .otherwise = "the scene as it is",
     .help = "The pictures to check, by name."},
};

const key_table test_keys = {
    .name = "test",
    .noun = "'test'",
    .help = "What `tessera test` renders, and how far it may be from its goldens.",
    KEYS(section_keys),
};

static bool read_entry(loader *load, const key_table *table, const node *given, test_entry *entry) {
    if (!keys_read(table, given, entry, load->error)) {
        return false;
    }
    if (!entry->ignore) {
        return true;
    }
    const size_t count = entry->ignore->count;
    ignored_rectangle *ignored = ARENA_NEW(&load->scene->memory, ignored_rectangle, count, load->error);
    for (size_t i = 0; ignored && i < count; i++) {
        if (!keys_read(&rectangle_keys, &entry->ignore->items[i], &ignored[i], load->error)) {
            return false;
        }
    }
    entry->settings.tolerance.ignored = ignored;
    entry->settings.tolerance.ignored_count = count;
    return ignored != NULL;
}

// A dot would make the golden of one case look like a layer of another.
static bool is_case_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("/\\.", *at)) {
            return false;
        }
    }
    return strlen(name) <= LONGEST_CASE_NAME;
}

static bool read_case(loader *load, const node *name, const node *given, test_case *result) {
    if (!is_case_name(name->text)) {
        return FAIL_AT(name, load->error,
                       "a case's name becomes a file's, so it has at most %d bytes and no '/', '\\' or '.'",
                       LONGEST_CASE_NAME);
    }
    test_entry entry = {.settings.tolerance = load->scene->test.tolerance};
    if (!read_entry(load, &case_keys, given->kind == NODE_NULL ? NULL : given, &entry) ||
        !loader_keep_text(load, name, &entry.settings.name)) {
        return false;
    }
    *result = entry.settings;
    if (node_count(entry.set) == 0) {
        return true;
    }
    arena *memory = &load->scene->memory;
    const char *override = arena_format(memory, load->error, OVERRIDE_TEST_CASE "%s", name->text);
    result->overrides = override ? arena_copy(memory, &override, 1, sizeof override, load->error) : NULL;
    result->override_count = 1;
    return result->overrides != NULL;
}

bool test_section_read(loader *load, const node *section) {
    test_entry entry = {.settings.tolerance.max_flip = -1};
    if (!read_entry(load, &test_keys, section, &entry)) {
        return false;
    }
    const size_t count = node_count(entry.cases);
    test_case *cases = ARENA_NEW(&load->scene->memory, test_case, count, load->error);
    load->scene->test = (test_settings){entry.settings.tolerance, cases, count};
    for (size_t i = 0; cases && i < count; i++) {
        if (!read_case(load, node_key(entry.cases, i), node_value(entry.cases, i), &cases[i])) {
            return false;
        }
    }
    return cases != NULL;
}
