// Finding the files that a model names, which were often named on another machine.
#include "base/confine.h"
#include "base/platform/filesystem.h"
#include "load/formats/draft.h"
#include "load/formats/scan.h"
#include "load/formats/spelling.h"

#include <stdio.h>

static bool is_readable(const model_draft *draft, const char *path) {
    tsr_error ignored;
    return memory_files_find(draft->context->files, path) ||
           (path_exists(path) && confine_check(draft->context->options.confine_folder, path, &ignored));
}

// Respells the last part of `path` as its folder has it.
static bool correct_case(const model_draft *draft, const char *path, char *part) {
    char folder[PATH_CAPACITY + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(part - path), path);
    return spelling_correct(draft->context, folder, part);
}

// Whether `name`, in some letter case, is a file in the folder that the first bytes of `path` name.
static bool find_below(const model_draft *draft, char *path, size_t folder_length, const char *prefix,
                       const char *name) {
    const size_t room = PATH_CAPACITY - folder_length;
    if ((size_t)snprintf(path + folder_length, room, "%s%s", prefix, name) >= room) {
        return false;
    }
    const memory_file *own = memory_files_find_in_any_case(draft->context->files, path);
    if (own) {
        return (size_t)snprintf(path, PATH_CAPACITY, "%s", own->given->name) < PATH_CAPACITY;
    }
    for (char *part = path + folder_length;;) {
        char *slash = strchr(part, '/');
        if (slash) {
            *slash = '\0';
        }
        if (*part && !path_exists(path) && !correct_case(draft, path, part)) {
            return false;
        }
        if (!slash) {
            return *part != '\0';
        }
        *slash = '/';
        part = slash + 1;
    }
}

// Tries the name with ever fewer of its leading folders, then the folder that exporters put images in.
static bool search(const model_draft *draft, char *path, const char *referrer, const char *name) {
    const size_t folder_length = (size_t)(path_file_name(referrer) - referrer);
    if (folder_length >= PATH_CAPACITY) {
        return false;
    }
    memcpy(path, referrer, folder_length);
    for (const char *tail = name; tail; tail = strchr(tail, '/')) {
        tail += *tail == '/';
        if (find_below(draft, path, folder_length, "", tail) && is_readable(draft, path)) {
            return true;
        }
    }
    return find_below(draft, path, folder_length, "textures/", path_file_name(name)) &&
           is_readable(draft, path);
}

static char *with_forward_slashes(model_draft *draft, const char *name) {
    span text = span_of(name);
    if (span_length(text) >= 2 && text.at[0] == '"' && text.end[-1] == '"') {
        text = (span){text.at + 1, text.end - 1};
    }
    char *clean = span_copy(&draft->scratch, text, draft->error);
    for (char *at = clean; at && (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return clean;
}

const char *draft_find_file(model_draft *draft, const char *referrer, const char *name) {
    const char *clean = with_forward_slashes(draft, name);
    const char *literal = clean ? path_beside(&draft->scratch, referrer, clean, draft->error) : NULL;
    char path[PATH_CAPACITY];
    if (!literal || is_readable(draft, literal) || !search(draft, path, referrer, clean)) {
        return literal;
    }
    return arena_format(&draft->scratch, draft->error, "%s", path);
}
