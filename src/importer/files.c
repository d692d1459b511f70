#include "importer/files.h"

#include "base/confine.h"
#include "importer/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct open_file {
    struct aiFile handle;
    arena memory;
    file_contents contents;
    size_t position;
} open_file;

static open_file *file_of(const struct aiFile *handle) {
    return (open_file *)handle->UserData;
}

static size_t read_items(struct aiFile *handle, char *items, size_t size, size_t count) {
    open_file *file = file_of(handle);
    const size_t available = size > 0 ? (file->contents.size - file->position) / size : 0;
    count = count < available ? count : available;
    if (count > 0) {
        memcpy(items, file->contents.bytes + file->position, count * size);
    }
    file->position += count * size;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return file_of(handle)->position;
}

static size_t measure(struct aiFile *handle) {
    return file_of(handle)->contents.size;
}

// A step back comes as an offset that wraps around.
static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = file_of(handle);
    const size_t place = offset + (origin == aiOrigin_SET   ? 0
                                   : origin == aiOrigin_CUR ? file->position
                                                            : file->contents.size);
    file->position = place <= file->contents.size ? place : file->contents.size;
    return place <= file->contents.size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static void close_file(struct aiFileIO *files, struct aiFile *handle) {
    (void)files;
    arena_free(&file_of(handle)->memory);
    free(file_of(handle));
}

static struct aiFile *open_path(struct aiFileIO *files, const char *path, const char *mode) {
    const file_access *access = (const file_access *)files->UserData;
    open_file *file = importer_allocate(1, sizeof *file);
    file->handle = (struct aiFile){.ReadProc = read_items,
                                   .TellProc = tell,
                                   .FileSizeProc = measure,
                                   .SeekProc = seek,
                                   .UserData = (char *)file};
    file->contents = (file_contents){access->model->bytes, access->model->size};
    tsr_error refusal = {0};
    if (mode[0] == 'r' && (strcmp(path, access->model->path) == 0 ||
                           (confine_check(access->folder, path, &refusal) &&
                            file_read(&file->memory, path, &file->contents, &refusal)))) {
        return &file->handle;
    }
    if (strstr(refusal.message, "Git LFS")) {
        importer_fail("%s", refusal.message);
    }
    close_file(files, &file->handle);
    return NULL;
}

struct aiFileIO importer_files(file_access *access) {
    return (struct aiFileIO){open_path, close_file, (char *)access};
}
