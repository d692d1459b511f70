#include "base/platform/filesystem.h"

#include "base/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= PATH_CAPACITY, "realpath may fill PATH_MAX bytes");

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

bool path_examine(const char *path, path_status *status) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return false;
    }
    *status = (path_status){
        .kind = S_ISREG(found.st_mode)   ? PATH_FILE
                : S_ISDIR(found.st_mode) ? PATH_FOLDER
                                         : PATH_SPECIAL,
        .size = (uint64_t)found.st_size,
        .identity = {found.st_dev, found.st_ino},
        .changed_ns = (uint64_t)found.st_ctim.tv_sec * 1000000000U + (uint64_t)found.st_ctim.tv_nsec,
    };
    return true;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

bool path_is_executable(const char *path) {
    return access(path, X_OK) == 0;
}

uint64_t path_stamp(const char *path) {
    path_status status;
    if (!path_examine(path, &status)) {
        return 0;
    }
    const uint64_t facts[] = {status.identity.device, status.identity.inode, status.size, status.changed_ns};
    return hash_bytes(0, facts, sizeof facts);
}

bool path_is_taken(const char *path) {
    struct stat found;
    return lstat(path, &found) == 0;
}

bool path_resolve(const char *path, char real[PATH_CAPACITY]) {
    return realpath(path, real) != NULL;
}

const char *path_absolute(arena *memory, const char *path, tsr_error *error) {
    char real[PATH_CAPACITY];
    const char *slash = strrchr(path, '/');
    const char *last = slash ? slash + 1 : path;
    const bool names_folder = !*last || strcmp(last, ".") == 0 || strcmp(last, "..") == 0;
    if (strlen(path) >= PATH_CAPACITY) {
        error_set(error, "%.200s...: the name is too long", path);
        return NULL;
    }
    if (names_folder && path_resolve(*path ? path : ".", real)) {
        return arena_format(memory, error, "%s", real);
    }
    if (!slash && names_folder) {
        error_set(error, "cannot find the current folder: %s", strerror(errno));
        return NULL;
    }
    // With a dot after it, a folder that exists has its links followed.
    const int length = names_folder ? (int)(slash - path) : (int)(last - path);
    const char *above = arena_format(memory, error, "%.*s%s", length, path, names_folder ? "" : ".");
    above = above ? path_absolute(memory, above, error) : NULL;
    if (above && strcmp(last, "..") == 0) {
        return arena_format(memory, error, "%.*s", (int)(strrchr(above, '/') - above), above);
    }
    return !above || names_folder
               ? above
               : arena_format(memory, error, "%s/%s", strcmp(above, "/") == 0 ? "" : above, last);
}

bool path_matches(const char *pattern, const char *path) {
    return fnmatch(pattern, path, 0) == 0;
}

bool file_remove(const char *path) {
    return unlink(path) == 0;
}

void folder_remove_if_empty(const char *path) {
    rmdir(path);
}

bool folder_read(arena *memory, const char *folder, path_list *names, tsr_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, NULL);
    bool done = count >= 0 || FAIL_AS(TSR_ERROR_READ, error, "%s: %s", folder, strerror(errno));
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        if (done && strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            name = arena_copy(memory, name, strlen(name) + 1, 1, error);
            done = name && ARRAY_PUSH(*names, name, error);
        }
        free(entries[index]);
    }
    free(entries);
    return done;
}
