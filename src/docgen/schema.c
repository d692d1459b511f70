// The JSON Schema, for editors. It checks names, types and ranges; the loader also checks how keys combine.
#include "docgen/docgen.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static json_t *number_json(double number) {
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *reference_to(const char *name) {
    return json_pack("{ss+}", "$ref", "#/$defs/", name);
}

static json_t *number_schema(const char *type, key_range range) {
    json_t *schema = json_pack("{ss}", "type", type);
    if (range.low == SCENE_MIN_POSITIVE) {
        json_object_set_new(schema, "exclusiveMinimum", json_integer(0));
    } else if (range.low != range.high) {
        json_object_set_new(schema, "minimum", number_json(range.low));
    }
    if (range.low != range.high && range.high < SCENE_MAX_NUMBER) {
        json_object_set_new(schema, "maximum", number_json(range.high));
    }
    return schema;
}

static json_t *numbers_schema(int count, key_range range) {
    return json_pack("{ss so si si}", "type", "array", "items", number_schema("number", range), "minItems",
                     count, "maxItems", count);
}

static json_t *either(json_t *first, json_t *second) {
    return json_pack("{s[oo]}", "anyOf", first, second);
}

// A word from a table as the JSON value that YAML would make of it.
static json_t *word_json(const char *word) {
    json_t *value = json_loads(word, JSON_DECODE_ANY, NULL);
    return value ? value : json_string(word);
}

static json_t *choices_schema(const char *const *choices) {
    json_t *words = json_array();
    for (size_t i = 0; choices[i]; i++) {
        json_array_append_new(words, word_json(choices[i]));
    }
    return json_pack("{so}", "enum", words);
}

static json_t *value_schema(const key *declared) {
    switch (declared->type) {
    case KEY_BOOL:
        return json_pack("{ss}", "type", "boolean");
    case KEY_INTEGER:
    case KEY_CHOICE:
        return declared->choices ? choices_schema(declared->choices)
                                 : number_schema("integer", declared->range);
    case KEY_NUMBER:
        return number_schema("number", declared->range);
    case KEY_PAIR:
    case KEY_TRIPLE:
        return either(number_schema("number", declared->range),
                      numbers_schema(declared->type == KEY_PAIR ? 2 : 3, declared->range));
    case KEY_VECTOR:
    case KEY_DIRECTION:
        return numbers_schema(3, declared->range);
    case KEY_COLOR:
        return reference_to("color");
    case KEY_TEXT:
        return json_pack("{s[ss]}", "type", "string", "number");
    case KEY_SECTION:
        return reference_to(declared->table->name);
    case KEY_LIST:
        return json_pack("{ss so}", "type", "array", "items", reference_to(declared->table->name));
    case KEY_DICTIONARY:
        return json_pack("{ss so}", "type", "object", "additionalProperties",
                         reference_to(declared->table->name));
    default:
        return json_loads(declared->form->schema, 0, NULL);
    }
}

static json_t *table_schema(const key_table *table) {
    json_t *properties = json_object();
    for (size_t i = 0; i < table->count; i++) {
        const key *declared = &table->keys[i];
        json_t *schema = declared->keyable ? either(value_schema(declared), reference_to("keyframes"))
                                           : value_schema(declared);
        json_object_set_new(schema, "description", json_string(declared->help));
        if (declared->initial) {
            json_object_set_new(schema, "default", word_json(declared->initial));
        }
        if (json_object_set_new(properties, declared->name, schema) != 0) {
            json_decref(properties);
            return NULL;
        }
    }
    json_t *map = json_pack("{ss ss so sb}", "description", table->help, "type", "object", "properties",
                            properties, "additionalProperties", false);
    return table->shorthand ? either(value_schema(&table->keys[0]), map) : map;
}

bool print_schema(const key_table *const *tables) {
    json_t *definitions =
        json_pack("{so}", "color",
                  either(json_pack("{ss ss}", "type", "string", "pattern", "^#[0-9a-fA-F]{6}$"),
                         numbers_schema(3, (key_range){0, SCENE_MAX_NUMBER})));
    const char *root = tables[0]->name;
    bool done = true;
    for (size_t i = 0; done && tables[i]; i++) {
        done = json_object_set_new(definitions, tables[i]->name, table_schema(tables[i])) == 0;
    }
    json_t *schema = json_pack("{ss ss ss+ so}", "$schema", "https://json-schema.org/draft/2020-12/schema",
                               "title", "Tessera scene", "$ref", "#/$defs/", root, "$defs", definitions);
    done = done && json_dumpf(schema, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(10)) == 0 && puts("") >= 0;
    json_decref(schema);
    return done;
}
