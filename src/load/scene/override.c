#include "load/scene/override.h"

#include "load/scene/limits.h"
#include "load/scene/parse.h"
#include "load/scene/suggest.h"

#include <stdlib.h>
#include <string.h>

typedef struct change {
    node_store *store;
    const node *key; // the whole dotted key, and the place for errors
    const node *value;
    tsr_error *error;
} change;

static bool change_within(const change *edit, node *parent, const char *path);

static bool is_index(const char *step) {
    return step[0] && step[strspn(step, "0123456789")] == '\0';
}

// Gives `parent` a private copy of its items, with room for one more entry, since others may share them.
static node *own_items(const change *edit, node *parent) {
    const size_t count = parent->kind == NODE_MAP ? 2 * parent->count : parent->count;
    node *items = node_store_nodes(edit->store, count + 2, edit->error);
    if (items && count > 0) {
        memcpy(items, parent->items, count * sizeof *items);
    }
    parent->items = items;
    return items;
}

// `width` nodes make an entry, of which the last is its value. The entry at `parent->count` is a new one.
static bool change_entry(const change *edit, node *parent, size_t index, const char *step, const char *rest) {
    const size_t width = parent->kind == NODE_MAP ? 2 : 1;
    node *items = own_items(edit, parent);
    if (!items) {
        return false;
    }
    node *entry = &items[index * width];
    if (index == parent->count) {
        entry[0] = node_at(edit->key, NODE_SCALAR, step);
        entry[width - 1] = node_at(edit->key, NODE_NULL, "");
        parent->count++;
    }
    if (rest) {
        return change_within(edit, &entry[width - 1], rest);
    }
    if (edit->value->kind == NODE_NULL) {
        parent->count--;
        memmove(entry, entry + width, (parent->count - index) * width * sizeof *entry);
    } else {
        entry[width - 1] = *edit->value;
    }
    return true;
}

// The index of the item that has this name, or holds the one that has among its `children`.
static size_t find_named(const node *list, const char *name, int depth, bool *nested, suggestion *nearest) {
    for (size_t i = 0; i < list->count; i++) {
        const node *own = node_find(&list->items[i], "name");
        const node *children = node_find(&list->items[i], "children");
        if (own && strcmp(own->text, name) == 0) {
            return i;
        }
        if (own && nearest) {
            suggest_consider(nearest, own->text);
        }
        if (children && children->kind == NODE_LIST && depth < SCENE_MAX_NESTING &&
            find_named(children, name, depth + 1, nested, nearest) < children->count) {
            *nested = true;
            return i;
        }
    }
    return list->count;
}

static bool change_list(const change *edit, node *list, const char *path, const char *step,
                        const char *rest) {
    if (is_index(step)) {
        const size_t index = strtoul(step, NULL, 10);
        return index <= list->count ? change_entry(edit, list, index, step, rest)
                                    : FAIL_AT(edit->key, edit->error,
                                              "there is no item %.80s in a list of %u, which counts from 0",
                                              step, list->count);
    }
    bool nested = false;
    const size_t index = find_named(list, step, 0, &nested, NULL);
    if (index == list->count) {
        suggestion nearest = suggest_for(step);
        find_named(list, step, 0, &nested, &nearest);
        return FAIL_AT(edit->key, edit->error, "nothing in that list is named '%.80s'%s", step, nearest.text);
    }
    if (nested) {
        rest = arena_format(&edit->store->memory, edit->error, "children.%s", path);
    }
    return (rest || !nested) && change_entry(edit, list, index, step, rest);
}

// A scalar becomes a map that holds it under the empty key, which stands for a table's shorthand.
static bool wrap_scalar(const change *edit, node *scalar) {
    node *entry = node_store_nodes(edit->store, 2, edit->error);
    if (!entry) {
        return false;
    }
    entry[0] = node_at(scalar, NODE_SCALAR, "");
    entry[1] = *scalar;
    *scalar = node_at(edit->key, NODE_MAP, "");
    scalar->items = entry;
    scalar->count = 1;
    return true;
}

static bool change_within(const change *edit, node *parent, const char *path) {
    const size_t length = strcspn(path, ".");
    const char *rest = path[length] ? path + length + 1 : NULL;
    const char *step = node_store_text(edit->store, path, length, edit->error);
    if (!step) {
        return false;
    }
    if (length == 0) {
        return FAIL_AT(edit->key, edit->error, "the key has an empty part");
    }
    if (parent->kind == NODE_NULL) {
        parent->kind = is_index(step) ? NODE_LIST : NODE_MAP;
    }
    if (parent->kind == NODE_LIST) {
        return change_list(edit, parent, path, step, rest);
    }
    if (parent->kind == NODE_SCALAR && !wrap_scalar(edit, parent)) {
        return false;
    }
    const node *found = node_find(parent, step);
    if (!found && edit->value->kind == NODE_NULL) {
        return FAIL_AT(edit->key, edit->error, "there is no '%.80s' to remove", step);
    }
    return change_entry(edit, parent, found ? (size_t)(found - parent->items) / 2 : parent->count, step,
                        rest);
}

static bool apply(node_store *store, node *root, const node *key, const node *value, tsr_error *error) {
    int steps = 1;
    for (const char *at = key->text; *at; at++) {
        steps += *at == '.';
    }
    if (steps > SCENE_MAX_NESTING) {
        return FAIL_AT(key, error, "nested deeper than the limit of %d levels", SCENE_MAX_NESTING);
    }
    return change_within(&(change){store, key, value, error}, root, key->text);
}

static bool apply_test_case(node_store *store, node *root, const node *name, tsr_error *error) {
    const node *found = node_find(node_find(node_find(root, "test"), "cases"), name->text);
    if (!found) {
        return FAIL_AT(name, error, "the scene has no test case named '%.80s'", name->text);
    }
    const node *settings = node_find(found, "set");
    for (size_t i = 0; settings && settings->kind == NODE_MAP && i < settings->count; i++) {
        if (!apply(store, root, node_key(settings, i), node_value(settings, i), error)) {
            return false;
        }
    }
    return true;
}

bool override_apply(node_store *store, node *root, const char *assignment, tsr_error *error) {
    node key = {.kind = NODE_SCALAR, .origin = arena_format(&store->memory, error, "--set %s", assignment)};
    const size_t key_length = strcspn(assignment, "=");
    key.text = key.origin ? node_store_text(store, assignment, key_length, error) : NULL;
    if (!key.text) {
        return false;
    }
    if (!assignment[key_length] || !assignment[key_length + 1]) {
        return FAIL_AT(&key, error, "expected KEY=VALUE, such as ao.quality=high");
    }
    const char *text = key.origin + strlen("--set ") + key_length + 1;
    node value = node_at(&key, NODE_SCALAR, text);
    if (strncmp(assignment, OVERRIDE_TEST_CASE, strlen(OVERRIDE_TEST_CASE)) == 0) {
        return apply_test_case(store, root, &value, error);
    }
    const bool is_colour = text[0] == '#';
    return (is_colour ||
            parse_yaml(store, key.origin, false, (file_contents){text, strlen(text)}, &value, error)) &&
           apply(store, root, &key, &value, error);
}
