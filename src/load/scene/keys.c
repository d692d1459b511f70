#include "load/scene/keys.h"

#include "load/scene/suggest.h"
#include "load/scene/syntax.h"
#include "load/scene/values.h"

#include <stdio.h>
#include <string.h>

static const key *find_key(const key_table *table, const char *name) {
    for (size_t i = 0; i < table->count; i++) {
        if (table->keys[i].name[0] == name[0] && strcmp(table->keys[i].name, name) == 0) {
            return &table->keys[i];
        }
    }
    return NULL;
}

static bool refuse_unknown(const key_table *table, const node *name, tsr_error *error) {
    suggestion nearest = suggest_for(name->text);
    for (size_t i = 0; i < table->count; i++) {
        suggest_consider(&nearest, table->keys[i].name);
    }
    const char *hint = syntax_hint(name->text)[0] ? syntax_hint(name->text)
                       : strchr(name->text, ':')  ? "; a colon needs a space after it"
                                                  : nearest.text;
    return FAIL_AT(name, error, "unknown key '%.80s' in %s%s", name->text, table->noun, hint);
}

// A default is a scalar or "[a, b, c]", so it needs no parser.
static bool read_initial(const key *declared, void *target, tsr_error *error) {
    node value = {.kind = NODE_SCALAR, .origin = "a default", .text = declared->initial};
    node items[3];
    char words[3][16];
    if (declared->initial[0] == '[') {
        const char *rest = declared->initial;
        for (; *rest != ']' && value.count < COUNT_OF(items); value.count++) {
            rest += strspn(rest, "[, ");
            const size_t length = strcspn(rest, ",]");
            snprintf(words[value.count], sizeof words[0], "%.*s", (int)length, rest);
            items[value.count] = node_at(&value, NODE_SCALAR, words[value.count]);
            rest += length;
        }
        value.kind = NODE_LIST;
        value.items = items;
    }
    return value_read(declared, &value, (char *)target + declared->offset, error);
}

const node *keys_shorthand(const node *given) {
    return given && given->kind == NODE_SCALAR ? given : node_find(given, "");
}

static bool keys_amend(const key_table *table, const node *given, void *target, tsr_error *error) {
    const node *lone = keys_shorthand(given);
    if (given && (lone ? !table->shorthand : given->kind != NODE_MAP)) {
        return FAIL_AT(lone ? lone : given, error, "%s must be a map of keys, such as {%s: ...}", table->noun,
                       table->keys[0].name);
    }
    if (lone && !value_read(&table->keys[0], lone, (char *)target + table->keys[0].offset, error)) {
        return false;
    }
    for (size_t i = 0; i < node_count(given); i++) {
        if (node_value(given, i) == lone) {
            continue;
        }
        const key *declared = find_key(table, node_key(given, i)->text);
        if (!declared) {
            return refuse_unknown(table, node_key(given, i), error);
        }
        if (!value_read(declared, node_value(given, i), (char *)target + declared->offset, error)) {
            return false;
        }
    }
    return !table->finish || table->finish(target, given, error);
}

bool keys_read(const key_table *table, const node *given, void *target, tsr_error *error) {
    for (size_t i = 0; i < table->count; i++) {
        if (table->keys[i].initial && !read_initial(&table->keys[i], target, error)) {
            return false;
        }
    }
    return keys_amend(table, given, target, error);
}

bool keys_check_variant(const key_table *table, const node *given, int variant, tsr_error *error) {
    for (size_t i = 0; i < node_count(given); i++) {
        const key *declared = find_key(table, node_key(given, i)->text);
        if (declared && declared->only && !(declared->only >> variant & 1)) {
            return FAIL_AT(node_key(given, i), error, "'%s' does not apply to %s; it is for %s",
                           declared->name, table->variants[variant],
                           words_join(table->variants, declared->only).text);
        }
    }
    return true;
}
