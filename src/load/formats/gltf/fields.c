#include "load/formats/gltf/fields.h"

#include "load/formats/scan.h"

#include <stdarg.h>
#include <stdio.h>

void gltf_error(const gltf_object *object, const char *format, ...) {
    gltf_document *document = object->document;
    if (document->failed) {
        return;
    }
    document->failed = true;
    tsr_error *error = document->draft->error;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, format, arguments);
    va_end(arguments);
    error_prefix(error, "%s: %s%s", document->draft->path, object->place, *object->place ? ": " : "");
}

bool gltf_require(const gltf_object *object, const char *key) {
    return gltf_has(object, key) ? gltf_ok(object) : GLTF_FAIL(object, "'%s' is missing", key);
}

static json_t *field(const gltf_object *object, const char *key, json_type type, const char *wanted) {
    json_t *value = json_object_get(object->json, key);
    if (value && json_typeof(value) != type) {
        gltf_error(object, "'%s' should be %s", key, wanted);
    }
    return gltf_ok(object) ? value : NULL;
}

static gltf_object child_of(const gltf_object *parent, json_t *json, const char *key, size_t index) {
    gltf_object child = {parent->document, json, ""};
    const int length = snprintf(child.place, sizeof child.place, "%.62s%s%.30s", parent->place,
                                *parent->place ? "." : "", key);
    if (index != GLTF_NONE) {
        snprintf(child.place + length, sizeof child.place - (size_t)length, "[%zu]", index);
    }
    return child;
}

gltf_object gltf_member(const gltf_object *object, const char *key) {
    return child_of(object, field(object, key, JSON_OBJECT, "an object"), key, GLTF_NONE);
}

gltf_object gltf_extension(const gltf_object *object, const char *name) {
    gltf_object extensions = *object;
    extensions.json = field(object, "extensions", JSON_OBJECT, "an object");
    return gltf_member(&extensions, name);
}

size_t gltf_count(const gltf_object *object, const char *key) {
    return json_array_size(field(object, key, JSON_ARRAY, "a list"));
}

gltf_object gltf_item(const gltf_object *object, const char *key, size_t index) {
    gltf_object item =
        child_of(object, json_array_get(field(object, key, JSON_ARRAY, "a list"), index), key, index);
    if (item.json && !json_is_object(item.json)) {
        gltf_error(&item, "should be an object");
        item.json = NULL;
    }
    return item;
}

// The document is parsed with every number as a real.
static size_t size_of(const gltf_object *object, const char *key, const json_t *value, size_t fallback) {
    const double number = json_real_value(value);
    if (value && (!json_is_real(value) || number < 0 || number > 0x1p48 || number != floor(number))) {
        gltf_error(object, "'%s' should be a whole number from 0 to 2^48", key);
    } else if (number > (double)PTRDIFF_MAX) { // so that two can be added with a size_t of 32 bits
        gltf_error(object, "'%s' is %.0f, which is too large for this build", key, number);
    }
    return value && gltf_ok(object) ? (size_t)number : fallback;
}

size_t gltf_size(const gltf_object *object, const char *key, size_t fallback) {
    return size_of(object, key, json_object_get(object->json, key), fallback);
}

static size_t index_of(const gltf_object *object, const char *key, const json_t *value,
                       const char *collection) {
    const size_t index = size_of(object, key, value, GLTF_NONE);
    const size_t count = gltf_count(&object->document->root, collection);
    if (index != GLTF_NONE && index >= count) {
        gltf_error(object, "'%s' points to %s[%zu], but the file has %zu", key, collection, index, count);
    }
    return gltf_ok(object) ? index : GLTF_NONE;
}

size_t gltf_index(const gltf_object *object, const char *key, const char *collection) {
    return index_of(object, key, json_object_get(object->json, key), collection);
}

size_t gltf_index_at(const gltf_object *object, const char *key, size_t entry, const char *collection) {
    return index_of(object, key, json_array_get(field(object, key, JSON_ARRAY, "a list"), entry), collection);
}

gltf_object gltf_follow(const gltf_object *object, const char *key, const char *collection) {
    return gltf_item(&object->document->root, collection, gltf_index(object, key, collection));
}

static float float_of(const gltf_object *object, const char *key, const json_t *value, float fallback) {
    const double number = json_real_value(value);
    if (fabs(number) > (double)FLT_MAX) {
        gltf_error(object, "'%s' has the number %g, which is too large", key, number);
    }
    return value && gltf_ok(object) ? (float)number : fallback;
}

float gltf_number(const gltf_object *object, const char *key, float fallback) {
    return float_of(object, key, field(object, key, JSON_REAL, "a number"), fallback);
}

void gltf_numbers(const gltf_object *object, const char *key, float *values, size_t count) {
    const json_t *list = json_object_get(object->json, key);
    for (size_t i = 0; list && i < count; i++) {
        const json_t *value = json_array_get(list, i);
        if (json_array_size(list) != count || !json_is_real(value)) {
            gltf_error(object, "'%s' should be a list of %zu numbers", key, count);
        }
        values[i] = float_of(object, key, value, values[i]);
    }
}

vec3 gltf_vec3(const gltf_object *object, const char *key, vec3 fallback) {
    float values[] = {fallback.x, fallback.y, fallback.z};
    gltf_numbers(object, key, values, COUNT_OF(values));
    return (vec3){values[0], values[1], values[2]};
}

bool gltf_flag(const gltf_object *object, const char *key) {
    return !json_is_false(json_object_get(object->json, key)) &&
           field(object, key, JSON_TRUE, "true or false");
}

const char *gltf_text(const gltf_object *object, const char *key) {
    return json_string_value(field(object, key, JSON_STRING, "text"));
}

int gltf_choice(const gltf_object *object, const char *key, const char *const *choices) {
    const char *text = gltf_text(object, key);
    for (int i = 0; text && choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    if (text) {
        gltf_error(object, "unknown '%s': '%s'", key, span_excerpt(span_of(text)).text);
    }
    return 0;
}

const char *gltf_keep_name(const gltf_object *object) {
    const model_draft *draft = object->document->draft;
    const char *name = gltf_text(object, "name");
    const char *kept = name ? span_copy(draft->memory, span_of(name), draft->error) : NULL;
    object->document->failed |= name && !kept;
    return kept;
}
