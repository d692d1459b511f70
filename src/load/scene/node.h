// A scene file as a tree in which every value knows where it was written. Nodes never change once made, so
// aliases and includes share them.
#ifndef LOAD_SCENE_NODE_H
#define LOAD_SCENE_NODE_H

#include "base/arena.h"

#include <stdint.h>

typedef enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node {
    node_kind kind;
    uint32_t count;           // of a list's items or a map's entries
    uint32_t weight;          // the nodes in this tree, counting shared ones each time
    uint32_t line, column;    // from 1; 0 for what came from the command line
    const char *origin;       // the file's path, or the flag
    const char *text;         // a scalar's; "" otherwise
    const struct node *items; // a map's are key, value, key, value
} node;

// Holds the many small pieces of trees. Starts as {0}; free `memory`.
typedef struct node_store {
    arena memory;
    char *next;
    size_t room;
} node_store;

node *node_store_nodes(node_store *store, size_t count, tsr_error *error);
char *node_store_text(node_store *store, const char *text, size_t length, tsr_error *error);

static inline const node *node_key(const node *map, size_t index) {
    return &map->items[2 * index];
}

static inline const node *node_value(const node *map, size_t index) {
    return &map->items[2 * index + 1];
}

// 0 for NULL.
static inline size_t node_count(const node *collection) {
    return collection ? collection->count : 0;
}

// A node of the given kind and text, written at the same place as `place`.
node node_at(const node *place, node_kind kind, const char *text);

// The value under `key`. NULL when there is none, or `map` is NULL or not a map.
const node *node_find(const node *map, const char *key);

// Equal for trees with the same content from the same files.
uint64_t node_hash(const node *tree);

// The entries of `over`, after those of `under` whose keys it lacks.
bool node_merge(node_store *store, const node *under, const node *over, node *merged, tsr_error *error);

// The file that a scalar names: relative to its own file, or for a flag to the current folder.
const char *node_path(arena *memory, const node *name, tsr_error *error);

// Puts "FILE:LINE:COLUMN: " in front of the message.
void node_locate(const node *place, tsr_error *error);

// Both are false. FAIL_FROM passes on the message that a callee left.
#define FAIL_AT(place, error, ...) (error_set(error, __VA_ARGS__), node_locate(place, error), false)
#define FAIL_FROM(place, error) (node_locate(place, error), false)

#endif
