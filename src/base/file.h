// Whole files in and out, and their names. tsr_write_file, in the public API, is the only writer.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/arena.h"
#include "base/pool.h"

// A NUL follows the bytes.
typedef struct file_contents {
    const char *bytes;
    size_t size;
} file_contents;

enum { LFS_POINTER_MOST_BYTES = 1024 };

// Reads a regular file, and refuses the pointer that Git LFS leaves in place of one. The error is "PATH:
// cause".
bool file_read(arena *memory, const char *path, file_contents *contents, tsr_error *error);

// The same, with the copying shared among `workers` unless that is NULL.
bool file_read_in_parallel(pool *workers, arena *memory, const char *path, file_contents *contents,
                           tsr_error *error);

// 0 if it cannot be told.
uint64_t file_size_hint(const char *path);

// Reads up to `room` bytes from the start of a regular file, and returns how many; 0 if it cannot.
size_t file_peek(const char *path, char *bytes, size_t room);

// The same in every locale.
static inline char ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

// The part after the last slash.
const char *path_file_name(const char *path);

// Whether `path` ends in `extension` (".png"), in any letter case.
bool path_has_extension(const char *path, const char *extension);

// Where `name` is when the file `referrer` names it.
char *path_beside(arena *memory, const char *referrer, const char *name, tsr_error *error);

#endif
