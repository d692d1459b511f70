#include "base/memory_files.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/reserved.h"

#include <string.h>

// Goes through the parts from the end, so that ".." can cancel the one before it.
static uint64_t hash_path(const char *path, bool folds_case) {
    uint64_t hash = path[0] == '/';
    size_t climbs = 0;
    for (const char *end = path + strlen(path); end > path;) {
        const char *start = end;
        while (start > path && start[-1] != '/') {
            start--;
        }
        const size_t length = (size_t)(end - start);
        const bool is_dots = length <= 2 && strspn(start, ".") >= length;
        if (is_dots) {
            climbs += length == 2;
        } else if (climbs > 0) {
            climbs--;
        } else {
            for (const char *at = start; at < end; at++) {
                hash = hash_pair(hash, (unsigned char)(folds_case ? ascii_lower(*at) : *at));
            }
            hash = hash_pair(hash, '/');
        }
        end = start > path ? start - 1 : start;
    }
    return hash_pair(hash, climbs);
}

static bool check_file(const tsr_file *given, size_t index, tsr_error *error) {
    if (!given->name || !given->name[0]) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error, "file %zu has no name", index);
    }
    const tsr_image *image = given->image;
    if (!given->bytes == !image) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error, "%s: needs either 'bytes' or an 'image'", given->name);
    }
    if (image && !(image->pixels && image->channels >= 1 && image->channels <= 4 &&
                   (unsigned)image->type <= TSR_FLOAT && image->width >= 1 && image->height >= 1 &&
                   image->width <= TSR_MAX_IMAGE_SIDE && image->height <= TSR_MAX_IMAGE_SIDE)) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error,
                       "%s: an image needs pixels, a known type, 1 to 4 channels, and sides of 1 to %d",
                       given->name, TSR_MAX_IMAGE_SIDE);
    }
    return RESERVED_CHECK(tsr_file, given, error);
}

static uint64_t stamp_of(const tsr_file *given) {
    const tsr_image *image = given->image;
    if (!image) {
        return hash_bytes(0, given->bytes, given->size) | 1;
    }
    const size_t channel_size = image->type == TSR_UINT8 ? 1 : image->type == TSR_UINT16 ? 2 : 4;
    const int layout[] = {image->width, image->height, image->channels, (int)image->type};
    return hash_bytes(hash_bytes(0, layout, sizeof layout), image->pixels,
                      (size_t)image->width * (size_t)image->height * (size_t)image->channels * channel_size) |
           1;
}

// The first to claim a name keeps it.
static bool add_name(memory_files *files, const memory_file *file, const char *name, tsr_error *error) {
    return (memory_files_find(files, name) ||
            lookup_put(&files->by_path, hash_path(name, false), file, error)) &&
           (memory_files_find_in_any_case(files, name) ||
            lookup_put(&files->by_folded_path, hash_path(name, true), file, error));
}

bool memory_files_open(memory_files *files, const tsr_file *given, size_t count, const char *scene_path,
                       tsr_error *error) {
    memory_file *items = ARENA_NEW(&files->memory, memory_file, count, error);
    bool done = items && (given || count == 0 ||
                          FAIL_AS(TSR_ERROR_ARGUMENT, error, "'files' is NULL, but there are %zu", count));
    for (size_t i = 0; done && i < count; i++) {
        done = check_file(&given[i], i, error) &&
               (!memory_files_find(files, given[i].name) ||
                FAIL_AS(TSR_ERROR_ARGUMENT, error, "two files are named '%s'", given[i].name));
        items[i] = (memory_file){&given[i], done ? stamp_of(&given[i]) : 0};
        done = done && add_name(files, &items[i], given[i].name, error);
    }
    for (size_t i = 0; done && i < count; i++) {
        const char *beside = path_beside(&files->memory, scene_path, given[i].name, error);
        done = beside && add_name(files, &items[i], beside, error);
    }
    return done;
}

void memory_files_close(memory_files *files) {
    lookup_free(&files->by_path);
    lookup_free(&files->by_folded_path);
    arena_free(&files->memory);
}

const memory_file *memory_files_find(const memory_files *files, const char *path) {
    return files && files->by_path.count > 0 ? lookup_find(&files->by_path, hash_path(path, false)) : NULL;
}

const memory_file *memory_files_find_in_any_case(const memory_files *files, const char *path) {
    return files && files->by_path.count > 0 ? lookup_find(&files->by_folded_path, hash_path(path, true))
                                             : NULL;
}
