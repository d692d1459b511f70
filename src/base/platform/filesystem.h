// What the system knows of a path. A function here that takes no tsr_error leaves the cause of a failure in
// errno.
#ifndef BASE_PLATFORM_FILESYSTEM_H
#define BASE_PLATFORM_FILESYSTEM_H

#include "base/arena.h"
#include "base/array.h"

#include <stdint.h>

enum { PATH_CAPACITY = 4096 }; // with the NUL

typedef enum path_kind { PATH_FILE, PATH_FOLDER, PATH_SPECIAL } path_kind;

// What is the same for all paths to one file.
typedef struct file_identity {
    uint64_t device, inode;
} file_identity;

typedef struct path_status {
    path_kind kind;
    uint64_t size;
    file_identity identity;
    uint64_t changed_ns; // when its contents or attributes last changed
} path_status;

typedef ARRAY(const char *) path_list;

// These follow links.
bool path_examine(const char *path, path_status *status);
bool path_exists(const char *path);
bool path_is_readable(const char *path);
bool path_is_executable(const char *path);

// Changes when the file or folder does. It is 0 if there is nothing at `path`.
uint64_t path_stamp(const char *path);

// True for a broken link too.
bool path_is_taken(const char *path);

// The absolute path with no links or dots in it.
bool path_resolve(const char *path, char real[PATH_CAPACITY]);

// The same for a path of which only the first parts need exist.
const char *path_absolute(arena *memory, const char *path, tsr_error *error);

// By the shell's rules, but `*` also passes over slashes.
bool path_matches(const char *pattern, const char *path);

bool file_remove(const char *path);
void folder_remove_if_empty(const char *path);

// Appends the names in a folder, but for "." and "..", in no set order.
bool folder_read(arena *memory, const char *folder, path_list *names, tsr_error *error);

#endif
