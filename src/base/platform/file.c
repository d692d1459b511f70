#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_MAX_GIB = SIZE_MAX > UINT32_MAX ? 16 : 2, PIECE_BYTES = 2 << 20 };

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
            return FAIL_AS(TSR_ERROR_READ, error, "%s",
                           count < 0 ? strerror(errno) : "shrank while it was being read");
        }
        done += (size_t)count;
    }
    return true;
}

static bool read_open_file(pool *workers, arena *memory, int file, file_contents *contents,
                           tsr_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return FAIL_AS(TSR_ERROR_READ, error, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL_AS(TSR_ERROR_READ, error,
                       S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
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
    const bool done = pool_try(workers, pieces, read_piece, &job, error);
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

uint64_t file_size_hint(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

size_t file_peek(const char *path, char *bytes, size_t room) {
    struct stat status;
    const int file =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return 0;
    }
    const ssize_t count = read(file, bytes, room);
    close(file);
    return count > 0 ? (size_t)count : 0;
}

bool file_read_in_parallel(pool *workers, arena *memory, const char *path, file_contents *contents,
                           tsr_error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe must not hang the open
    if (file < 0) {
        return FAIL_AS(TSR_ERROR_READ, error, "%s: %s", path, strerror(errno));
    }
    const bool done = read_open_file(workers, memory, file, contents, error);
    close(file);
    return done || FAIL_WITHIN(error, "%s: ", path);
}
