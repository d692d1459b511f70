// The C library's calls on files, answered by Node.js through host.js. Emscripten's own would send each to
// one thread, drop times below a second, and resolve ".." before links.
#include "npm/host.h"

#include <dirent.h>
#include <emscripten/threading.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wasi/api.h>

// In the order in which host.js writes them.
typedef struct host_status {
    uint64_t device, inode, mode, user, group, size, changed_ns;
} host_status;

HOST(open, const char *path, int writes, int creates, int appends, mode_t mode)
HOST(close, int file)
HOST(read, int file, void *bytes, size_t size, double offset)
HOST(write, int file, const void *bytes, size_t size)
HOST(stat, const char *path, host_status *status)
HOST(lstat, const char *path, host_status *status)
HOST(fstat, int file, host_status *status)
HOST(access, const char *path, int mode)
HOST(fchmod, int file, mode_t mode)
HOST(fchown, int file, uid_t user, gid_t group)
HOST(mkdir, const char *path, mode_t mode)
HOST(rmdir, const char *path)
HOST(unlink, const char *path)
HOST(rename, const char *from, const char *to)
HOST(readlink, const char *path, char *text, size_t room)
HOST(realpath, const char *path, char *text, size_t room)
HOST(list, const char *path)
HOST(listed, int index, char *text, size_t room)
HOST(isatty, int file)
HOST(columns, int file)
HOST(getpid, void)
HOST(processors, void)

static atomic_bool output_is_broken;

static int checked(int result) {
    if (result < 0) {
        errno = -result;
    }
    return result < 0 ? -1 : result;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// Tessera creates a file only under a new name.
int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return checked(host_open(path, flags & O_WRONLY, flags & O_CREAT, flags & O_APPEND, mode));
}

int close(int file) {
    return checked(host_close(file));
}

ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    return checked(host_read(file, bytes, size, (double)offset));
}

ssize_t read(int file, void *bytes, size_t size) {
    return pread(file, bytes, size, -1);
}

ssize_t write(int file, const void *bytes, size_t size) {
    const int count = host_write(file, bytes, size);
    if (count == -EPIPE && file == STDOUT_FILENO) {
        output_is_broken = true;
    }
    return checked(count);
}

// What <stdio.h> writes with.
__wasi_errno_t __wasi_fd_write(__wasi_fd_t file, const __wasi_ciovec_t *pieces, size_t count,
                               __wasi_size_t *written) {
    const size_t first = count > 1 && pieces[0].buf_len == 0;
    const ssize_t size = write((int)file, pieces[first].buf, pieces[first].buf_len);
    *written = size < 0 ? 0 : (size_t)size;
    return size < 0 ? (__wasi_errno_t)errno : 0;
}

// Writes never come back early, so all there is to ask is whether the reader has left.
int poll(struct pollfd *files, nfds_t count, int milliseconds) {
    (void)count, (void)milliseconds;
    files->revents = files->fd == STDOUT_FILENO && output_is_broken ? POLLERR : POLLOUT;
    return 1;
}

static int convert(int result, const host_status *found, struct stat *status) {
    *status = (struct stat){
        .st_dev = (dev_t)found->device,
        .st_ino = found->inode,
        .st_mode = (mode_t)found->mode,
        .st_uid = (uid_t)found->user,
        .st_gid = (gid_t)found->group,
        .st_size = (off_t)found->size,
        .st_ctim = {(time_t)(found->changed_ns / 1000000000), (long)(found->changed_ns % 1000000000)},
    };
    return checked(result);
}

int stat(const char *path, struct stat *status) {
    host_status found = {0};
    return convert(host_stat(path, &found), &found, status);
}

int lstat(const char *path, struct stat *status) {
    host_status found = {0};
    return convert(host_lstat(path, &found), &found, status);
}

int fstat(int file, struct stat *status) {
    host_status found = {0};
    return convert(host_fstat(file, &found), &found, status);
}

// Only for F_GETFL. Node.js cannot tell a descriptor's mode, so a wrong one shows at the first write.
int fcntl(int file, int request, ...) {
    (void)request;
    return fstat(file, &(struct stat){0}) == 0 ? O_RDWR : -1;
}

// Only for TIOCGWINSZ.
int ioctl(int file, int request, ...) {
    va_list rest;
    va_start(rest, request);
    const int columns = checked(host_columns(file));
    va_arg(rest, struct winsize *)->ws_col = (unsigned short)(columns < 0 ? 0 : columns);
    va_end(rest);
    return columns < 0 ? -1 : 0;
}

int isatty(int file) {
    return host_isatty(file) == 1;
}

int access(const char *path, int mode) {
    return checked(host_access(path, mode));
}

int fchmod(int file, mode_t mode) {
    return checked(host_fchmod(file, mode));
}

int fchown(int file, uid_t user, gid_t group) {
    return checked(host_fchown(file, user, group));
}

int mkdir(const char *path, mode_t mode) {
    return checked(host_mkdir(path, mode));
}

int rmdir(const char *path) {
    return checked(host_rmdir(path));
}

int unlink(const char *path) {
    return checked(host_unlink(path));
}

int rename(const char *from, const char *to) {
    return checked(host_rename(from, to));
}

ssize_t readlink(const char *path, char *text, size_t room) {
    return checked(host_readlink(path, text, room));
}

char *realpath(const char *path, char *real) {
    return checked(host_realpath(path, real, PATH_MAX)) < 0 ? NULL : real;
}

// Neither filters nor sorts.
int scandir(const char *path, struct dirent ***entries, int (*filter)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
    (void)filter, (void)compare;
    const int count = checked(host_list(path));
    struct dirent **made = count < 0 ? NULL : calloc((size_t)count + 1, sizeof(struct dirent *));
    for (int i = 0; made && i < count; i++) {
        // A name of Windows or macOS can pass NAME_MAX in UTF-8.
        made[i] = calloc(1, sizeof(struct dirent) + 2 * NAME_MAX);
        if (!made[i] || checked(host_listed(i, made[i]->d_name, 3 * NAME_MAX + 1)) < 0) {
            while (i >= 0) {
                free(made[i--]);
            }
            free(made);
            return -1;
        }
    }
    *entries = made;
    return made ? count : -1;
}

pid_t getpid(void) {
    return host_getpid();
}

int emscripten_num_logical_cores(void) {
    return host_processors();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
