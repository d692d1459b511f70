// The reference page, in Markdown.
#include "docgen/docgen.h"

#include "load/scene/values.h"

#include <stdio.h>

static void print_value(const key *declared) {
    if (!declared->table) {
        printf("%s%s", value_expectation(declared).text,
               declared->keyable ? "; or [keyframes](#keyframes)" : "");
        return;
    }
    const char *container = declared->type == KEY_LIST         ? "a list, each: "
                            : declared->type == KEY_DICTIONARY ? "names, each: "
                                                               : "";
    printf("%s[%s](#%s)", container, declared->table->name, declared->table->name);
}

static void print_key(const key_table *table, const key *declared) {
    printf("| `%s` | ", declared->name);
    print_value(declared);
    if (declared->initial) {
        const char *quote = declared->initial[0] == '#' ? "\"" : "";
        printf(" | `%s%s%s` | ", quote, declared->initial, quote);
    } else {
        printf(" | %s | ", declared->otherwise ? declared->otherwise : "");
    }
    fputs(declared->help, stdout);
    if (declared->only) {
        printf(" For %s.", words_join(table->variants, declared->only).text);
    }
    puts(" |");
}

static void print_table(const key_table *table) {
    printf("\n## %s\n\n%s", table->name, table->help);
    if (table->shorthand) {
        printf(" A single value in place of these keys stands for `%s`.", table->keys[0].name);
    }
    puts("\n\n| key | value | default | meaning |\n| --- | --- | --- | --- |");
    for (size_t i = 0; i < table->count; i++) {
        print_key(table, &table->keys[i]);
    }
}

void print_page(const key_table *const *tables) {
    puts("<!-- Written by `make reference` from the key tables in src/load/scene/. Edit those instead. -->\n"
         "# Scene reference\n\n"
         "Every key of a scene file. [Writing scenes](scenes.md) has the conventions and examples, and\n"
         "[scene.schema.json](scene.schema.json) gives editors the same keys. [Limits](limits.md) bounds the "
         "whole.");
    for (size_t i = 0; tables[i]; i++) {
        print_table(tables[i]);
    }
}
