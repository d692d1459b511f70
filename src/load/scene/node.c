#include "load/scene/node.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/lookup.h"

#include <stdalign.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

static void *take(node_store *store, size_t size, tsr_error *error) {
    size = (size / alignof(node) + 1) * alignof(node);
    if (size > CHUNK_BYTES / 4) {
        return ARENA_NEW(&store->memory, char, size, error);
    }
    if (size > store->room) {
        char *chunk = ARENA_NEW(&store->memory, char, CHUNK_BYTES, error);
        if (!chunk) {
            return NULL;
        }
        store->next = chunk;
        store->room = CHUNK_BYTES;
    }
    store->next += size;
    store->room -= size;
    return store->next - size;
}

node *node_store_nodes(node_store *store, size_t count, tsr_error *error) {
    return take(store, count * sizeof(node), error);
}

char *node_store_text(node_store *store, const char *text, size_t length, tsr_error *error) {
    char *copy = take(store, length + 1, error);
    return copy ? memcpy(copy, text, length) : NULL;
}

node node_at(const node *place, node_kind kind, const char *text) {
    return (node){.kind = kind,
                  .weight = 1,
                  .line = place->line,
                  .column = place->column,
                  .origin = place->origin,
                  .text = text};
}

const node *node_find(const node *map, const char *key) {
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++) {
        if (strcmp(node_key(map, i)->text, key) == 0) {
            return node_value(map, i);
        }
    }
    return NULL;
}

uint64_t node_hash(const node *tree) {
    uint64_t hash = hash_text(hash_pair(tree->kind, (uintptr_t)tree->origin), tree->text);
    const size_t count = tree->kind == NODE_MAP ? 2 * tree->count : tree->count;
    for (size_t i = 0; i < count; i++) {
        hash = hash_pair(hash, node_hash(&tree->items[i]));
    }
    return hash;
}

bool node_merge(node_store *store, const node *under, const node *over, node *merged, tsr_error *error) {
    node *items = node_store_nodes(store, 2 * ((size_t)under->count + over->count), error);
    lookup replaced = {0};
    bool done = items != NULL;
    for (size_t i = 0; done && i < over->count; i++) {
        done = lookup_put(&replaced, hash_text(0, node_key(over, i)->text), over, error);
    }
    node result = node_at(over, NODE_MAP, "");
    for (size_t i = 0; done && i < (size_t)under->count + over->count; i++) {
        const node *entry = i < under->count ? node_key(under, i) : node_key(over, i - under->count);
        if (i >= under->count || !lookup_find(&replaced, hash_text(0, entry->text))) {
            memcpy(&items[2 * result.count++], entry, 2 * sizeof *entry);
            result.weight += 1 + entry[1].weight;
        }
    }
    lookup_free(&replaced);
    result.items = items;
    *merged = result;
    return done;
}

const char *node_path(arena *memory, const node *name, tsr_error *error) {
    return path_beside(memory, name->line ? name->origin : "", name->text, error);
}

void node_locate(const node *place, tsr_error *error) {
    if (place->line) {
        error_prefix(error, "%s:%u:%u: ", place->origin, place->line, place->column);
    } else {
        error_prefix(error, "%.300s: ", place->origin);
    }
}
