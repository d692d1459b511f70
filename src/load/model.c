#include "load/model.h"

#include "base/confine.h"
#include "load/formats/choose_reader.h"

typedef struct cached_model {
    model result;
    const model_warning *warnings;
    size_t warning_count;
    const model_source *sources;
    size_t source_count;
} cached_model;

static cache_key key_of(const char *path, model_options options) {
    return (cache_key){"model", hash_text(hash_bytes(0, &options, sizeof options), path)};
}

static bool is_current(const tsr_context *context, const cached_model *cached) {
    for (size_t i = 0; i < cached->source_count; i++) {
        if (confine_stamp(context, cached->sources[i].path) != cached->sources[i].stamp) {
            return false;
        }
    }
    return true;
}

// A file that cannot be looked at is left for its reader to complain of.
static bool read_any_format(model_draft *draft) {
    char head[CHOOSE_READER_HEAD_SIZE];
    tsr_error ignored;
    const bool allowed = confine_check(draft->context->options.confine_folder, draft->path, &ignored);
    const size_t size = allowed ? file_peek(draft->path, head, sizeof head) : 0;
    return choose_reader(draft->path, (file_contents){head, size})(draft);
}

#define KEEP(draft, array)                                                                                   \
    arena_copy((draft)->memory, (array).items, (array).count, ARRAY_ITEM_SIZE(array), (draft)->error)

static bool finish(const model_draft *draft, cached_model *cached) {
    if (draft->options.property[0] && !draft->has_scalars) {
        return FAIL(draft->error, "%s: only PLY files have properties for 'scalars'", draft->path);
    }
    if (draft->parts.count == 0) {
        return FAIL(draft->error, "%s: has nothing to draw: no faces, lines or points", draft->path);
    }
    cached->result = (model){KEEP(draft, draft->parts),
                             draft->parts.count,
                             KEEP(draft, draft->lights),
                             draft->lights.count,
                             KEEP(draft, draft->cameras),
                             draft->cameras.count,
                             draft->rig,
                             draft->space,
                             draft->variants,
                             draft->variant_count,
                             .faces = draft->faces};
    cached->warnings = KEEP(draft, draft->warnings);
    cached->warning_count = draft->warnings.count;
    cached->sources = KEEP(draft, draft->sources);
    cached->source_count = draft->sources.count;
    return cached->result.parts && cached->result.lights && cached->result.cameras && cached->warnings &&
           cached->sources;
}

static cached_model *read_model(model_draft *draft) {
    cached_model *cached = ARENA_NEW(draft->memory, cached_model, 1, draft->error);
    const bool done = cached && read_any_format(draft) && finish(draft, cached);
    draft_free(draft);
    return done ? cached : NULL;
}

const model *model_load(tsr_context *context, arena *holder, const char *path, model_options options,
                        tsr_error *error) {
    const cache_key key = key_of(path, options);
    const cached_model *earlier = cache_peek(&context->cache, key);
    if (!earlier || !is_current(context, earlier)) {
        cache_remove(&context->cache, key);
    }
    cache_entry *entry = cache_open(&context->cache, holder, key, error);
    if (entry && !entry->value) {
        model_draft draft = {
            .context = context, .memory = &entry->memory, .path = path, .options = options, .error = error};
        entry->value = read_model(&draft);
    }
    const cached_model *cached = entry ? entry->value : NULL;
    if (!cached) {
        return NULL;
    }
    for (size_t i = 0; i < cached->warning_count; i++) {
        if (!context_warn(context, error, cached->warnings[i].kind, "%s", cached->warnings[i].message)) {
            return NULL;
        }
    }
    return &cached->result;
}
