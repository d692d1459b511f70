#include "load/model.h"

#include "load/formats/draft.h"

// A model on the shelf. When its files change, it stays behind its successor: a scene may still be using it.
typedef struct kept_model {
    model result;
    arena memory;
    const char **warnings;
    size_t warning_count;
    const model_source *sources;
    size_t source_count;
    struct kept_model *older;
} kept_model;

typedef struct model_history {
    kept_model *newest;
} model_history;

static void free_kept(kept_model *kept) {
    arena_free(&kept->memory);
    free(kept);
}

static void free_history(void *value) {
    model_history *history = value;
    while (history->newest) {
        kept_model *older = history->newest->older;
        free_kept(history->newest);
        history->newest = older;
    }
    free(history);
}

static model_history *find_history(tsr_context *context, const char *path, model_options options,
                                   tsr_error *error) {
    arena scratch = {0};
    const char *key = arena_format(&scratch, error, "model %d %a %d %d %d %s", (int)options.normals,
                                   (double)options.crease_angle, options.tangents, options.skip_materials,
                                   options.scene, path);
    model_history *history = key ? shelf_find(&context->kept, key) : NULL;
    if (key && !history) {
        history = calloc(1, sizeof *history);
        if (!(history ? shelf_put(&context->kept, key, history, free_history, error)
                      : FAIL(error, "out of memory"))) {
            history = NULL;
        }
    }
    arena_free(&scratch);
    return history;
}

static bool is_current(const kept_model *kept) {
    for (size_t i = 0; i < kept->source_count; i++) {
        if (model_source_stamp(kept->sources[i].path) != kept->sources[i].stamp) {
            return false;
        }
    }
    return true;
}

static bool read_by_extension(model_draft *draft) {
    static const struct {
        const char *extension;
        bool (*read)(model_draft *draft);
    } READERS[] = {{".obj", obj_read}, {".ply", ply_read},   {".stl", stl_read}, {".3mf", threemf_read},
                   {".off", off_read}, {".gltf", gltf_read}, {".glb", gltf_read}};
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        if (path_has_extension(draft->path, READERS[i].extension)) {
            return READERS[i].read(draft);
        }
    }
    return imported_read(draft);
}

#define KEEP(draft, array)                                                                                   \
    arena_copy((draft)->memory, (array).items, (array).count, ARRAY_ITEM_SIZE(array), (draft)->error)

static bool finish(const model_draft *draft, kept_model *kept) {
    if (draft->parts.count == 0) {
        return FAIL(draft->error, "%s: has nothing to draw: no faces, lines or points", draft->path);
    }
    kept->result = (model){KEEP(draft, draft->parts),
                           draft->parts.count,
                           KEEP(draft, draft->lights),
                           draft->lights.count,
                           KEEP(draft, draft->cameras),
                           draft->cameras.count,
                           draft->rig,
                           draft->space};
    kept->warnings = KEEP(draft, draft->warnings);
    kept->warning_count = draft->warnings.count;
    kept->sources = KEEP(draft, draft->sources);
    kept->source_count = draft->sources.count;
    return kept->result.parts && kept->result.lights && kept->result.cameras && kept->warnings &&
           kept->sources;
}

static bool read_into(model_history *history, model_draft *draft) {
    kept_model *kept = calloc(1, sizeof *kept);
    if (!kept) {
        return FAIL(draft->error, "out of memory");
    }
    draft->memory = &kept->memory;
    const bool done = read_by_extension(draft) && finish(draft, kept);
    draft_free(draft);
    if (!done) {
        free_kept(kept);
        return false;
    }
    kept->older = history->newest;
    history->newest = kept;
    return true;
}

const model *model_load(tsr_context *context, const char *path, model_options options, tsr_error *error) {
    model_history *history = find_history(context, path, options, error);
    if (!history) {
        return NULL;
    }
    model_draft draft = {.context = context, .path = path, .options = options, .error = error};
    if (!(history->newest && is_current(history->newest)) && !read_into(history, &draft)) {
        return NULL;
    }
    const kept_model *kept = history->newest;
    for (size_t i = 0; i < kept->warning_count; i++) {
        if (!context_warn(context, error, "%s", kept->warnings[i])) {
            return NULL;
        }
    }
    return &kept->result;
}
