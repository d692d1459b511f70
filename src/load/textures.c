// Requests are grouped by the file or pattern that they need, and each group is one task. Tasks only read the
// shelf; what they made is put there afterwards. A texture's key covers its file's content, so a changed file
// gives a new texture, and the old one stays for the scenes that use it.
#include "load/textures.h"

#include "base/confine.h"
#include "base/hash.h"
#include "image/codec.h"
#include "image/pattern.h"

#include <inttypes.h>
#include <string.h>

#define BUILTIN_PREFIX "builtin:"

typedef struct kept_texture {
    arena memory;
    const texture *texture;
    bool is_grey;
} kept_texture;

typedef struct item {
    texture_request *request;
    struct item *next; // in its group
    pattern_map map;
    const char *key;
    kept_texture *made; // and not yet on the shelf
} item;

typedef struct group {
    item *first, *last;
    pattern kind; // PATTERN_COUNT for a file
} group;

typedef struct load_job {
    const tsr_context *context;
    arena memory;
    group *groups;
    size_t group_count;
} load_job;

// A group's pixels, which are made only when the shelf lacks one of its textures.
typedef struct source {
    arena memory;
    file_contents file;
    tsr_image *decoded;
    pattern_images drawn;
} source;

static void destroy_kept(void *value) {
    kept_texture *kept = value;
    arena_free(&kept->memory);
    free(kept);
}

static void fail_from(item *first, const tsr_error *cause) {
    for (item *entry = first; entry; entry = entry->next) {
        entry->request->failed = true;
        entry->request->cause = *cause;
    }
}

static bool is_same_file(const texture_request *a, const texture_request *b) {
    return strcmp(a->source, b->source) == 0 &&
           (a->bytes == b->bytes ||
            (a->bytes && b->bytes && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0));
}

static void add_to_group(load_job *job, item *entry) {
    texture_request *request = entry->request;
    pattern kind = PATTERN_COUNT;
    if (!request->bytes && strncmp(request->source, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0 &&
        !pattern_parse(request->source + strlen(BUILTIN_PREFIX), &kind, &entry->map, &request->cause)) {
        error_prefix(&request->cause, "%s: ", request->source);
        request->failed = true;
        return;
    }
    for (group *joined = job->groups; joined != END_OF(job->groups, job->group_count); joined++) {
        if (joined->kind == kind &&
            (kind != PATTERN_COUNT || is_same_file(joined->first->request, request))) {
            joined->last->next = entry;
            joined->last = entry;
            return;
        }
    }
    job->groups[job->group_count++] = (group){entry, entry, kind};
}

static const tsr_image *image_for(const load_job *job, const group *members, const item *entry,
                                  source *pixels, tsr_error *error) {
    if (members->kind != PATTERN_COUNT) {
        const tsr_image *image = &pixels->drawn.maps[entry->map];
        return image->pixels ||
                       pattern_draw(job->context, &pixels->memory, members->kind, &pixels->drawn, error)
                   ? image
                   : NULL;
    }
    if (!pixels->decoded) {
        pixels->decoded = image_decode(pixels->file.bytes, pixels->file.size, error);
    }
    return pixels->decoded;
}

static bool make_texture(const tsr_context *context, const tsr_image *image, item *entry, tsr_error *error) {
    kept_texture *kept = calloc(1, sizeof *kept);
    if (!kept) {
        return FAIL(error, "out of memory");
    }
    const texture_options options = entry->request->options;
    kept->is_grey = image_is_grey(image);
    if (options.format != TEXTURE_SCALAR || options.channel != CHANNEL_ALPHA || !image_is_opaque(image)) {
        kept->texture = texture_create(context, &kept->memory, image, options, error);
        if (!kept->texture) {
            destroy_kept(kept);
            return false;
        }
    }
    entry->made = kept;
    return true;
}

static const kept_texture *find_texture(const load_job *job, const group *members, const char *key) {
    for (const item *entry = members->first; entry; entry = entry->next) {
        if (entry->made && strcmp(entry->key, key) == 0) {
            return entry->made;
        }
    }
    return shelf_find(&job->context->kept, key);
}

// Fails when memory runs out; a bad file fails its requests instead.
static bool serve_group(load_job *job, const group *members, source *pixels, tsr_error *error) {
    const texture_request *first = members->first->request;
    pixels->file = (file_contents){first->bytes, first->size};
    tsr_error cause;
    if (members->kind == PATTERN_COUNT && !first->bytes &&
        !confine_read(job->context, &pixels->memory, first->source, &pixels->file, &cause)) {
        fail_from(members->first, &cause);
        return true;
    }
    const uint64_t content =
        members->kind == PATTERN_COUNT ? hash_bytes(0, pixels->file.bytes, pixels->file.size) : 0;
    for (item *entry = members->first; entry; entry = entry->next) {
        texture_request *request = entry->request;
        const texture_options options = request->options;
        entry->key = arena_format(&job->memory, error, "texture %s %" PRIx64 " %d%d%d%d%d%d%d%d %s",
                                  request->bytes ? "bytes" : "file", content, options.format, options.channel,
                                  options.wrap_u, options.wrap_v, options.nearest, options.no_mipmaps,
                                  options.minification, options.nearest_level, request->source);
        if (!entry->key) {
            return false;
        }
        const kept_texture *kept = find_texture(job, members, entry->key);
        if (!kept) {
            const tsr_image *image = image_for(job, members, entry, pixels, &cause);
            if (!image) {
                error_prefix(&cause, "%s: ", request->source);
                fail_from(entry, &cause);
                return true;
            }
            if (!make_texture(job->context, image, entry, error)) {
                return FAIL_WITHIN(error, "%s: ", request->source);
            }
            kept = entry->made;
        }
        request->texture = kept->texture;
        request->is_grey = kept->is_grey;
    }
    return true;
}

static bool load_group(load_job *job, const group *members, tsr_error *error) {
    source pixels = {0};
    const bool done = serve_group(job, members, &pixels, error);
    tsr_image_free(pixels.decoded);
    arena_free(&pixels.memory);
    return done;
}

static bool load_if_file(void *data, size_t index, int worker, tsr_error *error) {
    (void)worker;
    load_job *job = data;
    return job->groups[index].kind != PATTERN_COUNT || load_group(job, &job->groups[index], error);
}

// Files take a thread each. A pattern, or a lone file, has the whole pool for its rows.
static bool load_groups(load_job *job, tsr_error *error) {
    const bool lone = job->group_count == 1;
    bool done = lone || pool_try(job->context->workers, job->group_count, load_if_file, job, error);
    for (size_t i = 0; done && i < job->group_count; i++) {
        if (lone || job->groups[i].kind != PATTERN_COUNT) {
            done = load_group(job, &job->groups[i], error);
        }
    }
    return done;
}

bool textures_load(tsr_context *context, texture_request *requests, size_t count, tsr_error *error) {
    load_job job = {.context = context};
    item *items = ARENA_NEW(&job.memory, item, count, error);
    job.groups = items ? ARENA_NEW(&job.memory, group, count, error) : NULL;
    for (size_t i = 0; job.groups && i < count; i++) {
        requests[i].texture = NULL;
        requests[i].is_grey = requests[i].failed = false;
        items[i].request = &requests[i];
        add_to_group(&job, &items[i]);
    }
    bool done = job.groups && load_groups(&job, error);
    for (size_t i = 0; items && i < count; i++) {
        done &= !items[i].made || shelf_put(&context->kept, items[i].key, items[i].made, destroy_kept, error);
    }
    arena_free(&job.memory);
    return done;
}
