#include "docgen/docgen.h"
#include "load/scene/keyframes.h"

#include <stdio.h>
#include <string.h>

enum { MAX_TABLES = 64 };

// Adds a table, and then those that its keys lead to, each once.
static void collect(const key_table *table, const key_table **tables) {
    size_t count = 0;
    while (tables[count] && tables[count] != table) {
        count++;
    }
    if (tables[count] || count == MAX_TABLES) {
        return;
    }
    tables[count] = table;
    for (size_t i = 0; i < table->count; i++) {
        if (table->keys[i].keyable) {
            collect(&keyframes_keys, tables);
        }
        if (table->keys[i].table) {
            collect(table->keys[i].table, tables);
        }
    }
}

int main(int argc, char **argv) {
    const key_table *tables[MAX_TABLES + 1] = {NULL};
    collect(&scene_keys, tables);
    if (argc == 2 && strcmp(argv[1], "page") == 0) {
        print_page(tables);
        return 0;
    }
    if (argc == 2 && strcmp(argv[1], "schema") == 0) {
        return print_schema(tables) ? 0 : 1;
    }
    fputs("usage: docgen page|schema\n", stderr);
    return 2;
}
