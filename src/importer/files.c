#include "importer/files.h"

#include "base/confine.h"
#include "importer/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static FILE *stream_of(const struct aiFile *file) {
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
    return fread(items, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) {
    return (size_t)ftello(stream_of(file));
}

static size_t measure(struct aiFile *file) {
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseeko(stream_of(file), (off_t)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *path, const char *mode) {
    tsr_error refusal;
    struct stat status;
    const bool allowed = mode[0] == 'r' && confine_check(files->UserData, path, &refusal) &&
                         stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *stream = allowed ? fopen(path, "rb") : NULL;
    if (!stream) {
        return NULL;
    }
    struct aiFile *file = importer_allocate(1, sizeof *file);
    *file = (struct aiFile){.ReadProc = read_items,
                            .TellProc = tell,
                            .FileSizeProc = measure,
                            .SeekProc = seek,
                            .UserData = (char *)stream};
    return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    fclose(stream_of(file));
    free(file);
}

struct aiFileIO importer_files(char *folder) {
    return (struct aiFileIO){open_file, close_file, folder};
}
