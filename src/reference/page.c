// The reference page, in Markdown.
#include "reference/reference.h"

#include "load/scene/values.h"
#include "mesh/displace.h"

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

static void print_limits(void) {
    static const struct {
        const char *what;
        double most;
    } limits[] = {
        {"A scene file's size, in MiB", SCENE_MAX_FILE_BYTES >> 20},
        {"Values in a file, with its aliases and includes expanded", SCENE_MAX_VALUES},
        {"Nesting of lists and maps, of groups, of includes, and of base materials", SCENE_MAX_NESTING},
        {"Different scene files", SCENE_MAX_FILES},
        {"Objects, groups included", SCENE_MAX_OBJECTS},
        {"Instances: each copy of a shape or of a part of a model", SCENE_MAX_INSTANCES},
        {"Moving instances and lights, and again for each keyed transform that carries one",
         SCENE_MAX_MOTION_LINKS},
        {"Lights", SCENE_MAX_LIGHTS},
        {"Triangles, counting every instance", SCENE_MAX_TRIANGLES},
        {"Triangles in all the different spheres and tori, at `segments` squared each",
         SCENE_MAX_SHAPE_TRIANGLES},
        {"Triangles made by displacement", DISPLACE_MAX_TRIANGLES},
        {"A side of the picture or of a texture, in pixels", TSR_MAX_IMAGE_SIDE},
        {"Any number, and any coordinate after transforms", SCENE_MAX_NUMBER},
    };
    puts("\n## Limits\n\nA scene past one of these is refused with a message that names it.\n");
    puts("| what | at most |\n| --- | --- |");
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        printf("| %s | %.10g |\n", limits[i].what, limits[i].most);
    }
}

void print_page(const key_table *const *tables) {
    puts("<!-- Written by `make reference` from the key tables in src/load/scene/. Edit those instead. -->\n"
         "# Scene reference\n\n"
         "Every key of a scene file. [Writing scenes](scenes.md) has the conventions and examples, and\n"
         "[scene.schema.json](scene.schema.json) gives editors the same keys.");
    for (size_t i = 0; tables[i]; i++) {
        print_table(tables[i]);
    }
    print_limits();
}
