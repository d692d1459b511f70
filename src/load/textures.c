// Requests are grouped by the file or pattern that they need, and each group is one task. A texture's key
// covers its file's content, so a changed file gives a new texture.
#include "load/textures.h"

#include "base/lookup.h"
#include "image/image.h"
#include "image/pattern.h"
#include "load/image_source.h"

#include <string.h>

#define BUILTIN_PREFIX "builtin:"

typedef struct cached_texture {
    const texture *texture;
    bool is_grey;
} cached_texture;

typedef struct item {
    texture_request *request;
    struct item *next; // in its group
    pattern_map map;
    uint64_t source_hash;
} item;

typedef struct group {
    item *first, *last;
    pattern kind; // PATTERN_COUNT for a file
    uint64_t bytes;
} group;

typedef struct load_job {
    tsr_context *context;
    arena *holder;
    group *groups;
    size_t group_count;
    lookup group_of_source;
} load_job;

// A group's pixels, which are made only when the cache lacks one of its textures.
typedef struct source {
    arena memory;
    image_source image;
    pattern_images drawn;
} source;

static void fail_from(item *first, const tsr_error *cause) {
    for (item *entry = first; entry; entry = entry->next) {
        entry->request->failed = true;
        entry->request->cause = *cause;
    }
}

// An image in memory is told from others of its name by its bytes.
static uint64_t source_hash(const texture_request *request) {
    return hash_text(request->bytes ? hash_bytes(0, request->bytes, request->size) : 0, request->source);
}

static bool add_to_group(load_job *job, item *entry, tsr_error *error) {
    texture_request *request = entry->request;
    pattern kind = PATTERN_COUNT;
    if (!request->bytes && strncmp(request->source, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0 &&
        !pattern_parse(request->source + strlen(BUILTIN_PREFIX), &kind, &entry->map, &request->cause)) {
        error_prefix(&request->cause, "%s: ", request->source);
        request->failed = true;
        return true;
    }
    entry->source_hash = source_hash(request);
    const uint64_t hash = kind == PATTERN_COUNT ? entry->source_hash : kind;
    const group *found = lookup_find(&job->group_of_source, hash);
    if (found) {
        group *joined = &job->groups[found - job->groups];
        joined->last->next = entry;
        joined->last = entry;
        return true;
    }
    const bool is_file = kind == PATTERN_COUNT && !request->bytes;
    job->groups[job->group_count] =
        (group){entry, entry, kind, is_file ? file_size_hint(request->source) : request->size};
    return lookup_put(&job->group_of_source, hash, &job->groups[job->group_count++], error);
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
    return image_source_pixels(&pixels->image, error);
}

static cached_texture *make_texture(const tsr_context *context, arena *memory, const tsr_image *image,
                                    texture_options options, tsr_error *error) {
    cached_texture made = {.is_grey = image_is_grey(image)};
    if (options.format != TEXTURE_SCALAR || options.channel != CHANNEL_ALPHA || !image_is_opaque(image)) {
        made.texture = texture_create(context, memory, image, options, error);
        if (!made.texture) {
            return NULL;
        }
    }
    return arena_copy(memory, &made, 1, sizeof made, error);
}

// Fails when memory runs out; a bad file fails its requests instead.
static bool serve_group(load_job *job, const group *members, source *pixels, tsr_error *error) {
    const texture_request *first = members->first->request;
    pixels->image.file = (file_contents){first->bytes, first->size};
    tsr_error cause;
    const bool is_file = members->kind == PATTERN_COUNT && !first->bytes;
    if (is_file && !image_source_open(job->context, first->source, &pixels->image, &cause)) {
        fail_from(members->first, &cause);
        return true;
    }
    for (item *entry = members->first; entry; entry = entry->next) {
        texture_request *request = entry->request;
        const cache_key key = {"texture", hash_bytes(hash_pair(entry->source_hash, pixels->image.hash),
                                                     &request->options, sizeof request->options)};
        cache_entry *cached = cache_open(&job->context->cache, job->holder, key, error);
        if (!cached) {
            return false;
        }
        if (!cached->value) {
            const tsr_image *image = image_for(job, members, entry, pixels, &cause);
            if (!image) {
                error_prefix(&cause, "%s: ", request->source);
                fail_from(entry, &cause);
                return true;
            }
            cached->value = make_texture(job->context, &cached->memory, image, request->options, error);
        }
        const cached_texture *made = cached->value;
        if (!made) {
            return FAIL_WITHIN(error, "%s: ", request->source);
        }
        request->texture = made->texture;
        request->is_grey = made->is_grey;
    }
    return true;
}

static bool load_group(void *argument, size_t index, int worker, tsr_error *error) {
    (void)worker;
    load_job *job = argument;
    source pixels = {0};
    const bool done = serve_group(job, &job->groups[index], &pixels, error);
    image_source_close(&pixels.image);
    arena_free(&pixels.memory);
    return done;
}

// So that no thread is left alone with a long task at the end.
static int largest_first(const void *a, const void *b) {
    const group *left = a;
    const group *right = b;
    return left->bytes != right->bytes ? (left->bytes < right->bytes ? 1 : -1)
                                       : (left->first > right->first) - (left->first < right->first);
}

bool textures_load(tsr_context *context, arena *holder, texture_request *requests, size_t count,
                   tsr_error *error) {
    arena scratch = {0};
    item *items = ARENA_NEW(&scratch, item, count, error);
    load_job job = {context, holder, .groups = items ? ARENA_NEW(&scratch, group, count, error) : NULL};
    bool done = job.groups != NULL;
    for (size_t i = 0; done && i < count; i++) {
        requests[i].texture = NULL;
        requests[i].is_grey = requests[i].failed = false;
        items[i].request = &requests[i];
        done = add_to_group(&job, &items[i], error);
    }
    if (done) {
        qsort(job.groups, job.group_count, sizeof *job.groups, largest_first);
    }
    done = done && pool_try(context->workers, job.group_count, load_group, &job, error);
    lookup_free(&job.group_of_source);
    arena_free(&scratch);
    return done;
}
