// Prints a line for each test case of the named scenes: its name, and then the arguments with which `tessera
// render` draws it with all layers. Tabs separate them.
//
// usage: list-cases SCENE...
#include "base/file.h"
#include "scene/scene.h"
#include "tessera.h"

#include <stdio.h>

static void print_case(const char *path, const test_case *variant) {
    printf("%s/%s\t%s\t--time=%.17g", path_file_name(path), variant->name, path, (double)variant->time);
    for (size_t i = 0; i < variant->override_count; i++) {
        printf("\t--set=%s", variant->overrides[i]);
    }
    for (tsr_layer layer = TSR_LAYER_COLOR + 1; layer < TSR_LAYER_COUNT; layer++) {
        printf("%s%s", layer == TSR_LAYER_COLOR + 1 ? "\t--aov=" : ",", tsr_layer_name(layer));
    }
    putchar('\n');
}

int main(int count, char **words) {
    tsr_error error = {""};
    const tsr_context_options options = tsr_default_context_options();
    tsr_context *context = tsr_context_create(&options, &error);
    bool done = context != NULL;
    for (int i = 1; done && i < count; i++) {
        tsr_scene *scene = tsr_scene_load(context, words[i], NULL, 0, &error);
        done = scene != NULL;
        if (done && scene->test.case_count == 0) {
            print_case(words[i], &(test_case){.name = "scene"});
        }
        for (size_t j = 0; done && j < scene->test.case_count; j++) {
            print_case(words[i], &scene->test.cases[j]);
        }
        tsr_scene_free(scene);
    }
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    tsr_context_free(context);
    return done ? 0 : 2;
}
