#include "base/file.h"

#include "base/platform/filesystem.h"
#include "base/platform/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_MAX_GIB = 16, PIECE_BYTES = 2 << 20 };

typedef struct read_job {
    int file;
    char *bytes;
    size_t size;
} read_job;

static bool read_piece(void *data, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const read_job *job = data;
    const size_t end = job->size / PIECE_BYTES > index ? (index + 1) * PIECE_BYTES : job->size;
    for (size_t done = index * PIECE_BYTES; done < end;) {
        const ssize_t count = pread(job->file, job->bytes + done, end - done, (off_t)done);
        if (count <= 0) {
            return FAIL(error, "%s", count < 0 ? strerror(errno) : "shrank while it was being read");
        }
        done += (size_t)count;
    }
    return true;
}

static bool read_open_file(pool *workers, arena *memory, int file, file_contents *contents,
                           tsr_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
    }
    if (status.st_size > (off_t)FILE_MAX_GIB << 30) {
        return FAIL(error, "is larger than the limit of %d GiB", FILE_MAX_GIB);
    }
    const size_t size = (size_t)status.st_size;
    char *bytes = ARENA_NEW(memory, char, size + 1, error);
    if (!bytes) {
        return false;
    }
    read_job job = {file, bytes, size};
    const size_t pieces = size / PIECE_BYTES + 1;
    bool done = !workers || pool_try(workers, pieces, read_piece, &job, error);
    for (size_t i = 0; !workers && done && i < pieces; i++) {
        done = read_piece(&job, i, 0, error);
    }
    static const char LFS_MARK[] = "version https://git-lfs";
    if (done && size <= LFS_POINTER_MOST_BYTES && strncmp(bytes, LFS_MARK, strlen(LFS_MARK)) == 0) {
        return FAIL(error, "is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    }
    if (done) {
        *contents = (file_contents){bytes, size};
    }
    return done;
}

bool file_read(arena *memory, const char *path, file_contents *contents, tsr_error *error) {
    return file_read_in_parallel(NULL, memory, path, contents, error);
}

bool file_read_in_parallel(pool *workers, arena *memory, const char *path, file_contents *contents,
                           tsr_error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe must not hang the open
    if (file < 0) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    const bool done = read_open_file(workers, memory, file, contents, error);
    close(file);
    return done || FAIL_WITHIN(error, "%s: ", path);
}

// The writing steps return false with errno set.
static bool write_and_close(int file, const char *bytes, size_t size) {
    if (file < 0) {
        return false;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(file, bytes + done, size - done);
        if (count < 0) {
            const int cause = errno;
            close(file);
            errno = cause;
            return false;
        }
        done += (size_t)count;
    }
    return close(file) == 0;
}

static bool make_folders_above(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const bool exists = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists) {
            return false;
        }
    }
    return true;
}

// Other threads, processes and machines may be writing to the same folder.
static int create_beside(const char *path, char *temporary, size_t capacity) {
    const int folder_length = (int)(path_file_name(path) - path);
    for (int attempt = 0;; attempt++) {
        if ((size_t)snprintf(temporary, capacity, "%.*s.tessera-%ld-%d.tmp", folder_length, path,
                             (long)getpid(), attempt) >= capacity) {
            errno = ENAMETOOLONG;
            return -1;
        }
        if (!make_folders_above(temporary)) {
            return -1;
        }
        const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
}

typedef struct replacement {
    const char *path, *bytes;
    size_t size;
} replacement;

static bool replace(void *argument) {
    const replacement *job = argument;
    char temporary[PATH_CAPACITY];
    const int file = create_beside(job->path, temporary, sizeof temporary);
    const bool done = write_and_close(file, job->bytes, job->size) && rename(temporary, job->path) == 0;
    const int cause = errno;
    if (!done && file >= 0) {
        unlink(temporary);
    }
    errno = cause;
    return done;
}

bool tsr_write_file(const char *path, const void *bytes, size_t size, tsr_error *error) {
    // Renaming over a device, a pipe or a symbolic link would destroy it.
    struct stat status;
    const bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *target = realpath(path, NULL);
    // Signals wait until the temporary file is renamed or removed, so that Ctrl-C leaves none behind.
    const bool done =
        special ? write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size)
                : thread_without_signals(replace, &(replacement){target ? target : path, bytes, size});
    const int cause = errno;
    free(target);
    return done || FAIL(error, "%s: cannot write: %s", path, strerror(cause));
}
