// Renders every test case of the named scenes, with all layers, as floats and as 8 bits, to
// FOLDER/SCENE/CASE.LAYER.exr and .png. The scenes share a context, and so whatever it keeps.
//
// usage: render-scenes FOLDER ISA THREADS SCENE...
#include "base/file.h"
#include "scene/scene.h"
#include "tessera.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct run {
    tsr_context *context;
    const char *folder;
    arena memory;
    tsr_error error;
} run;

static bool render_as(run *all, const tsr_scene *scene, const test_case *variant, tsr_channel_type type) {
    tsr_render_options options = tsr_default_render_options();
    options.time = variant->time;
    options.layers = (1U << TSR_LAYER_COUNT) - 1;
    options.color_type = options.layer_type = type;
    tsr_frame *frame = tsr_render(all->context, scene, &options, &all->error);
    bool done = frame != NULL;
    for (tsr_layer layer = 0; done && layer < TSR_LAYER_COUNT; layer++) {
        const char *path = arena_format(&all->memory, &all->error, "%s/%s/%s.%s.%s", all->folder,
                                        path_file_name(scene->path), variant->name, tsr_layer_name(layer),
                                        type == TSR_FLOAT ? "exr" : "png");
        done = path && tsr_image_write(tsr_frame_layer(frame, layer), path, &all->error);
    }
    tsr_frame_free(frame);
    return done;
}

static bool render_case(run *all, const tsr_scene *scene, const test_case *variant) {
    return render_as(all, scene, variant, TSR_FLOAT) && render_as(all, scene, variant, TSR_UINT8);
}

static bool render_scene(run *all, const char *path) {
    tsr_scene *base = tsr_scene_load(all->context, path, NULL, 0, &all->error);
    bool done = base && (base->test.case_count > 0 || render_case(all, base, &(test_case){.name = "scene"}));
    for (size_t i = 0; done && i < base->test.case_count; i++) {
        const test_case *variant = &base->test.cases[i];
        if (variant->override_count == 0) {
            done = render_case(all, base, variant);
            continue;
        }
        tsr_scene *changed =
            tsr_scene_load(all->context, path, variant->overrides, variant->override_count, &all->error);
        done = changed && render_case(all, changed, variant);
        tsr_scene_free(changed);
    }
    tsr_scene_free(base);
    return done;
}

int main(int count, char **words) {
    if (count < 5) {
        fputs("usage: render-scenes FOLDER ISA THREADS SCENE...\n", stderr);
        return 2;
    }
    tsr_context_options options = tsr_default_context_options();
    options.isa = words[2];
    options.threads = (int)strtol(words[3], NULL, 10);
    options.strict = true;
    run all = {.folder = words[1]};
    all.context = tsr_context_create(&options, &all.error);
    bool done = all.context != NULL;
    for (int i = 4; done && i < count; i++) {
        done = render_scene(&all, words[i]);
    }
    if (!done) {
        fprintf(stderr, "%s\n", all.error.message);
    }
    tsr_context_free(all.context);
    arena_free(&all.memory);
    return done ? 0 : 2;
}
