// Things that a context keeps from one scene or frame to the next, found by name: models, textures, AO.
#ifndef BASE_SHELF_H
#define BASE_SHELF_H

#include "base/array.h"

typedef struct shelf_entry {
    char *key;
    void *value;
    void (*destroy)(void *value);
} shelf_entry;

// Starts as {0}. Not for use from several threads at once.
typedef struct shelf {
    ARRAY(shelf_entry) entries;
} shelf;

void *shelf_find(const shelf *store, const char *key);

// Takes the value, even on failure, and destroys the one that had this key.
bool shelf_put(shelf *store, const char *key, void *value, void (*destroy)(void *value), tsr_error *error);

// Destroys the value with this key, if there is one.
void shelf_remove(shelf *store, const char *key);

// Destroys every value, newest first.
void shelf_free(shelf *store);

#endif
