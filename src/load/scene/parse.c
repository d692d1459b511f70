#include "load/scene/parse.h"

#include "base/array.h"
#include "base/lookup.h"
#include "load/scene/limits.h"
#include "load/scene/surrogates.h"
#include "load/scene/syntax.h"

#include <string.h>

typedef struct parser {
    node_store *store;
    const char *origin;
    bool is_file;
    bool is_respelled, met_surrogate;
    file_contents text;
    yaml_parser_t yaml;
    ARRAY(node) pending; // the items so far of every list and map that is still open
    lookup anchors;
    size_t weight; // of everything read so far
    tsr_error *error;
} parser;

static bool parse_next(parser *reader, int depth, bool *ended);

static node node_at_mark(const parser *reader, yaml_mark_t mark, node_kind kind) {
    return (node){.kind = kind,
                  .weight = 1,
                  .line = reader->is_file ? (uint32_t)mark.line + 1 : 0,
                  .column = (uint32_t)mark.column + 1,
                  .origin = reader->origin,
                  .text = ""};
}

static bool next_event(parser *reader, yaml_event_t *event) {
    if (yaml_parser_parse(&reader->yaml, event)) {
        return true;
    }
    const node place =
        node_at_mark(reader, syntax_explain(&reader->yaml, reader->text, reader->error), NODE_NULL);
    return FAIL_FROM(&place, reader->error);
}

static bool parse_scalar(parser *reader, const yaml_event_t *event, node *scalar) {
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    char *text = (char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    if (reader->is_respelled) {
        length = surrogates_finish(text, length, event->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    }
    if (strlen(text) != length) {
        return FAIL_AT(scalar, reader->error, "text cannot hold a NUL character");
    }
    for (size_t i = 0; event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && i < COUNT_OF(nulls); i++) {
        if (text[0] == nulls[i][0] && strcmp(text, nulls[i]) == 0) {
            return true;
        }
    }
    scalar->kind = NODE_SCALAR;
    scalar->text = node_store_text(reader->store, text, length, reader->error);
    return scalar->text != NULL;
}

static bool check_keys(const parser *reader, const node *map) {
    lookup seen = {0};
    bool done = true;
    for (size_t i = 0; done && i < map->count; i++) {
        const node *key = node_key(map, i);
        const uint64_t hash = hash_text(0, key->text);
        const node *earlier = lookup_find(&seen, hash);
        if (key->kind != NODE_SCALAR || !key->text[0]) {
            done = FAIL_AT(key, reader->error, "a key must be a word");
        } else if (earlier) {
            done = FAIL_AT(key, reader->error, "duplicate key '%.80s'%s", key->text, syntax_hint(key->text));
        } else {
            done = lookup_put(&seen, hash, key, reader->error);
        }
    }
    lookup_free(&seen);
    return done;
}

// YAML's "<<: *anchor" takes the entries that a map lacks from another map, or from a list of them.
static bool apply_merge_key(parser *reader, node *map, node *items) {
    const node *found = node_find(map, "<<");
    if (!found) {
        return true;
    }
    const node sources = *found;
    const size_t after = (size_t)(found - items) + 1;
    memmove(&items[after - 2], &items[after], (2 * map->count - after) * sizeof *items);
    map->count--;
    const bool several = sources.kind == NODE_LIST;
    if (several && sources.count > SCENE_MAX_NESTING) {
        return FAIL_AT(&sources, reader->error, "'<<' names more than the limit of %d maps",
                       SCENE_MAX_NESTING);
    }
    for (size_t i = 0; i < (several ? sources.count : 1); i++) {
        const node *source = several ? &sources.items[i] : &sources;
        if (source->kind != NODE_MAP) {
            return FAIL_AT(source, reader->error, "'<<' must name a map");
        }
        if (!node_merge(reader->store, source, map, map, reader->error)) {
            return false;
        }
    }
    return true;
}

static bool parse_collection(parser *reader, int depth, node_kind kind, node *collection) {
    if (depth >= SCENE_MAX_NESTING) {
        return FAIL_AT(collection, reader->error, "nested deeper than the limit of %d levels",
                       SCENE_MAX_NESTING);
    }
    const size_t first = reader->pending.count;
    for (bool ended = false; !ended;) {
        if (!parse_next(reader, depth + 1, &ended)) {
            return false;
        }
    }
    const size_t count = reader->pending.count - first;
    node *items = node_store_nodes(reader->store, count, reader->error);
    if (!items) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        items[i] = reader->pending.items[first + i];
        collection->weight += items[i].weight;
    }
    reader->pending.count = first;
    collection->kind = kind;
    collection->items = items;
    collection->count = (uint32_t)(kind == NODE_MAP ? count / 2 : count);
    return kind == NODE_LIST ||
           (check_keys(reader, collection) && apply_merge_key(reader, collection, items));
}

static bool resolve_alias(parser *reader, const char *name, node *value) {
    const node *anchored = lookup_find(&reader->anchors, hash_text(0, name));
    if (!anchored) {
        return FAIL_AT(value, reader->error, "no finished value before this has the anchor '&%.80s'", name);
    }
    reader->weight += anchored->weight;
    if (reader->weight > SCENE_MAX_VALUES) {
        return FAIL_AT(value, reader->error, "aliases expand to more than the limit of %d values",
                       SCENE_MAX_VALUES);
    }
    *value = *anchored;
    return true;
}

static bool keep_anchor(parser *reader, const yaml_char_t *name, const node *value) {
    if (!name) {
        return true;
    }
    node *kept = node_store_nodes(reader->store, 1, reader->error);
    if (kept) {
        *kept = *value;
    }
    return kept && lookup_put(&reader->anchors, hash_text(0, (const char *)name), kept, reader->error);
}

static bool parse_value(parser *reader, const yaml_event_t *event, int depth, node *value) {
    *value = node_at_mark(reader, event->start_mark, NODE_NULL);
    if (++reader->weight > SCENE_MAX_VALUES) {
        return FAIL_AT(value, reader->error, "more than the limit of %d values", SCENE_MAX_VALUES);
    }
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return resolve_alias(reader, (const char *)event->data.alias.anchor, value);
    case YAML_SCALAR_EVENT:
        return parse_scalar(reader, event, value) && keep_anchor(reader, event->data.scalar.anchor, value);
    case YAML_SEQUENCE_START_EVENT:
        return parse_collection(reader, depth, NODE_LIST, value) &&
               keep_anchor(reader, event->data.sequence_start.anchor, value);
    default:
        return parse_collection(reader, depth, NODE_MAP, value) &&
               keep_anchor(reader, event->data.mapping_start.anchor, value);
    }
}

// Adds one value to `pending`, unless the list or map ends here.
static bool parse_next(parser *reader, int depth, bool *ended) {
    yaml_event_t event;
    if (!next_event(reader, &event)) {
        return false;
    }
    *ended = event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
    node value;
    const bool done = *ended || (parse_value(reader, &event, depth, &value) &&
                                 ARRAY_PUSH(reader->pending, value, reader->error));
    yaml_event_delete(&event);
    return done;
}

// Steps over an event that carries no value.
static bool pass_boundary(parser *reader, bool *document_starts, node *place) {
    yaml_event_t event;
    if (!next_event(reader, &event)) {
        return false;
    }
    *document_starts = event.type == YAML_DOCUMENT_START_EVENT;
    *place = node_at_mark(reader, event.start_mark, NODE_NULL);
    yaml_event_delete(&event);
    return true;
}

static bool parse_stream(parser *reader, node *root) {
    bool starts = false;
    bool ended = false;
    node place;
    if (!pass_boundary(reader, &starts, root) || !pass_boundary(reader, &starts, &place)) {
        return false;
    }
    if (!starts) {
        return true;
    }
    if (!parse_next(reader, 0, &ended) || !pass_boundary(reader, &starts, root) ||
        !pass_boundary(reader, &starts, &place)) {
        return false;
    }
    *root = reader->pending.count ? reader->pending.items[0] : place;
    return !starts || FAIL_AT(&place, reader->error, "a second document starts here; a scene file holds one");
}

static bool parse_text(parser *reader, node *root) {
    if (!yaml_parser_initialize(&reader->yaml)) {
        return FAIL(reader->error, "out of memory");
    }
    yaml_parser_set_input_string(&reader->yaml, (const unsigned char *)reader->text.bytes, reader->text.size);
    const bool done = parse_stream(reader, root);
    reader->met_surrogate = syntax_met_surrogate(&reader->yaml);
    yaml_parser_delete(&reader->yaml);
    lookup_free(&reader->anchors);
    ARRAY_FREE(reader->pending);
    return done;
}

static bool parse_respelled(parser *reader, node *root) {
    char *text = node_store_text(reader->store, reader->text.bytes, reader->text.size, reader->error);
    reader->text.bytes = text;
    reader->is_respelled = true;
    return text && surrogates_respell(text) && parse_text(reader, root);
}

bool parse_yaml(node_store *store, const char *origin, bool is_file, file_contents text, node *root,
                tsr_error *error) {
    parser first = {.store = store, .origin = origin, .is_file = is_file, .text = text, .error = error};
    parser second = first;
    const bool done = parse_text(&first, root) || (first.met_surrogate && parse_respelled(&second, root));
    yaml_mark_t colour;
    if (syntax_find_bare_colour(text, &colour, error)) {
        const node place = node_at_mark(&first, colour, NODE_NULL);
        return FAIL_FROM(&place, error);
    }
    return done;
}
