// Writing whole files. The steps return false with errno set.
#include "base/file.h"
#include "base/platform/filesystem.h"
#include "base/platform/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAME_BYTES = 255 };

// Renaming over anything but a regular file would destroy it, and over one that a descriptor has open would
// lose all else that is written there.
typedef enum output_kind { OUTPUT_FILE, OUTPUT_DESCRIPTOR, OUTPUT_IN_PLACE } output_kind;

typedef struct output {
    output_kind kind;
    char path[PATH_CAPACITY]; // where its links end
    int descriptor;
    bool exists;
    struct stat status;
    const char *bytes;
    size_t size;
} output;

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

// Notes whether the path is in a folder of descriptors: /dev/fd, which on Linux leads into /proc.
static void find_descriptor(output *to) {
    const char *name = path_file_name(to->path);
    char folder[PATH_CAPACITY];
    char real[PATH_CAPACITY];
    char own[PATH_CAPACITY];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - to->path), to->path);
    if (!name[0] || name[strspn(name, "0123456789")] || strlen(name) > 9 || !path_resolve(folder, real)) {
        return;
    }
    if (path_resolve("/dev/fd", own) && strcmp(real, own) == 0) {
        to->kind = OUTPUT_DESCRIPTOR;
        to->descriptor = (int)strtol(name, NULL, 10);
    } else if (path_matches("/proc/*/fd", real)) {
        to->kind = OUTPUT_IN_PLACE;
    }
}

static bool follow_links(output *to) {
    for (int count = 0; count < MOST_LINKS; count++) {
        char link[PATH_CAPACITY];
        find_descriptor(to);
        const ssize_t length = to->kind == OUTPUT_FILE ? readlink(to->path, link, sizeof link - 1) : -1;
        if (length <= 0) {
            return true;
        }
        const size_t kept = link[0] == '/' ? 0 : (size_t)(path_file_name(to->path) - to->path);
        if (kept + (size_t)length >= sizeof to->path) {
            return fail_with(ENAMETOOLONG);
        }
        memcpy(to->path + kept, link, (size_t)length);
        to->path[kept + (size_t)length] = '\0';
    }
    return fail_with(ELOOP);
}

static bool examine(const char *path, output *to) {
    if (!path[0] || (size_t)snprintf(to->path, sizeof to->path, "%s", path) >= sizeof to->path) {
        return fail_with(path[0] ? ENAMETOOLONG : ENOENT);
    }
    if (!follow_links(to)) {
        return false;
    }
    to->exists = stat(to->path, &to->status) == 0;
    if (to->kind != OUTPUT_FILE || !to->exists) {
        return to->kind != OUTPUT_FILE || errno == ENOENT;
    }
    to->kind = S_ISREG(to->status.st_mode) ? OUTPUT_FILE : OUTPUT_IN_PLACE;
    for (int stream = STDOUT_FILENO; to->kind == OUTPUT_FILE && stream <= STDERR_FILENO; stream++) {
        struct stat open_file;
        if (fstat(stream, &open_file) == 0 && open_file.st_dev == to->status.st_dev &&
            open_file.st_ino == to->status.st_ino) {
            to->kind = OUTPUT_DESCRIPTOR;
            to->descriptor = stream;
        }
    }
    return !S_ISDIR(to->status.st_mode) || fail_with(EISDIR);
}

// Someone else may have made the descriptor non-blocking.
static bool write_all(int file, const output *from) {
    for (size_t done = 0; done < from->size;) {
        const ssize_t count = write(file, from->bytes + done, from->size - done);
        if (count < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        } else if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_and_close(int file, const output *from) {
    if (file < 0) {
        return false;
    }
    if (!write_all(file, from)) {
        const int cause = errno;
        close(file);
        return fail_with(cause);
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
static int create_beside(const char *path, mode_t mode, char *temporary, size_t capacity) {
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
        const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
}

// Only root may give a file away, and some file systems have no modes, so neither failure stops the write.
static void keep_permissions(int file, const struct stat *earlier) {
    const bool keeps_group =
        fchown(file, earlier->st_uid, earlier->st_gid) == 0 || fchown(file, (uid_t)-1, earlier->st_gid) == 0;
    const mode_t others = earlier->st_mode & S_IRWXO;
    fchmod(file,
           (earlier->st_mode & S_IRWXU) | (keeps_group ? earlier->st_mode & S_IRWXG : others << 3) | others);
}

static bool replace(void *argument) {
    const output *to = argument;
    char temporary[PATH_CAPACITY];
    const int file = create_beside(to->path, to->exists ? to->status.st_mode & S_IRWXU : 0666, temporary,
                                   sizeof temporary);
    if (file >= 0 && to->exists) {
        keep_permissions(file, &to->status);
    }
    const bool done = write_and_close(file, to) && rename(temporary, to->path) == 0;
    const int cause = errno;
    if (!done && file >= 0) {
        unlink(temporary);
    }
    return done || fail_with(cause);
}

static bool write_output(output *to) {
    if (to->kind == OUTPUT_FILE) {
        // Signals wait until the temporary file is renamed or removed, so that Ctrl-C leaves none behind.
        return thread_without_signals(replace, to);
    }
    fflush(stdout); // what was printed comes first
    return to->kind == OUTPUT_DESCRIPTOR
               ? write_all(to->descriptor, to)
               : write_and_close(
                     open(to->path, O_WRONLY | O_CLOEXEC | (S_ISREG(to->status.st_mode) ? O_APPEND : 0)), to);
}

bool tsr_write_file(const char *path, const void *bytes, size_t size, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    output to = {.bytes = bytes, .size = size};
    return (examine(path, &to) && write_output(&to)) ||
           FAIL_AS(TSR_ERROR_WRITE, error, "%s: cannot write: %s", path, strerror(errno));
}

// Makes and removes a file in the nearest folder that exists: permissions alone do not tell, least of all for
// root.
static bool probe(void *argument) {
    char *path = ((output *)argument)->path;
    if (!*path_file_name(path)) {
        return fail_with(EISDIR);
    }
    for (;;) {
        char *name = path + (path_file_name(path) - path);
        if (strlen(name) > MOST_NAME_BYTES) {
            return fail_with(ENAMETOOLONG);
        }
        *name = '\0';
        if (name == path || path_exists(path)) {
            break;
        }
        name[-1] = '\0';
    }
    char temporary[PATH_CAPACITY];
    const int file = create_beside(path, S_IRUSR, temporary, sizeof temporary);
    return file >= 0 && close(file) == 0 && unlink(temporary) == 0;
}

static bool can_write(output *to) {
    if (to->kind == OUTPUT_DESCRIPTOR) {
        const int flags = fcntl(to->descriptor, F_GETFL);
        return (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY) || fail_with(EBADF);
    }
    return to->kind == OUTPUT_FILE ? thread_without_signals(probe, to) : access(to->path, W_OK) == 0;
}

bool tsr_check_writable(const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    output to = {0};
    return (examine(path, &to) && can_write(&to)) ||
           FAIL_AS(TSR_ERROR_WRITE, error, "%s: cannot write: %s", path, strerror(errno));
}
