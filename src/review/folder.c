#include "review/folder.h"

#include "base/confine.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>

typedef struct open_folder {
    const char *path;
    const char *inner_path; // within the folder that is being listed
    const char *confine_folder;
    file_identity identity;
    const struct open_folder *parent;
} open_folder;

static bool list(arena *memory, const open_folder *folder, path_list *files, tsr_error *error);

static bool list_entry(arena *memory, const open_folder *parent, const char *name, path_list *files,
                       tsr_error *error) {
    open_folder entry = {path_join(memory, parent->path, name, error),
                         path_join(memory, parent->inner_path, name, error), parent->confine_folder,
                         .parent = parent};
    path_status status;
    if (!entry.path || !entry.inner_path) {
        return false;
    }
    if (!path_examine(entry.path, &status) || status.kind != PATH_FOLDER) {
        return ARRAY_PUSH(*files, entry.inner_path, error); // whoever opens a broken link will say so
    }
    entry.identity = status.identity;
    for (const open_folder *above = parent; above; above = above->parent) {
        if (file_identity_order(&above->identity, &entry.identity) == 0) {
            return true;
        }
    }
    return list(memory, &entry, files, error);
}

static bool list(arena *memory, const open_folder *folder, path_list *files, tsr_error *error) {
    if (!confine_check(folder->confine_folder, folder->path, error)) {
        return false;
    }
    path_list names = {0};
    bool done = folder_read(memory, folder->path, &names, error);
    for (size_t index = 0; done && index < names.count; index++) {
        done = names.items[index][0] == '.' || list_entry(memory, folder, names.items[index], files, error);
    }
    ARRAY_FREE(names);
    return done;
}

bool folder_list(arena *memory, const char *folder, const char *confine_folder, path_list *files,
                 tsr_error *error) {
    open_folder top = {folder, .inner_path = "", .confine_folder = confine_folder};
    path_identity(folder, &top.identity);
    const bool done = list(memory, &top, files, error);
    path_list_sort(files);
    return done;
}

static int path_order(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void path_list_sort(path_list *paths) {
    if (paths->count == 0) {
        return;
    }
    qsort(paths->items, paths->count, sizeof *paths->items, path_order);
    size_t kept = 1;
    for (size_t index = 1; index < paths->count; index++) {
        if (strcmp(paths->items[index], paths->items[kept - 1]) != 0) {
            paths->items[kept++] = paths->items[index];
        }
    }
    paths->count = kept;
}

char *path_join(arena *memory, const char *folder, const char *name, tsr_error *error) {
    if (folder[0] == '\0' || strcmp(folder, ".") == 0) {
        return arena_format(memory, error, "%s", name);
    }
    return arena_format(memory, error, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

static bool path_has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !path_has_extension(path, *extensions)) {
        extensions++;
    }
    return *extensions != NULL;
}

bool is_scene_name(const char *path) {
    return path_has_any_extension(path,
                                  (const char *const[]){".scene.yaml", ".scene.yml", ".scene.json", NULL});
}

bool is_model_name(const char *path) {
    static const char *const extensions[] = {
        ".gltf", ".glb", ".vrm", ".obj", ".ply", ".stl", ".3mf", ".off",     ".fbx",  ".dae", ".zae", ".3ds",
        ".amf",  ".x3d", ".ifc", ".lwo", ".dxf", ".md2", ".md3", ".md5mesh", ".ms3d", ".b3d", ".x",   NULL};
    return path_has_any_extension(path, extensions);
}

bool is_image_name(const char *path) {
    static const char *const extensions[] = {".png", ".apng", ".jpg", ".jpeg", ".tga",
                                             ".bmp", ".hdr",  ".pfm", ".exr",  NULL};
    return path_has_any_extension(path, extensions);
}

bool path_is_folder(const char *path, bool *is_folder, tsr_error *error) {
    path_status status;
    if (!path_examine(path, &status)) {
        return FAIL_AS(TSR_ERROR_READ, error, "%s: %s", path, strerror(errno));
    }
    *is_folder = status.kind == PATH_FOLDER;
    return true;
}

bool path_identity(const char *path, file_identity *identity) {
    path_status status;
    if (!path_examine(path, &status)) {
        return false;
    }
    *identity = status.identity;
    return true;
}

int file_identity_order(const void *a, const void *b) {
    const file_identity *first = a;
    const file_identity *second = b;
    if (first->device != second->device) {
        return first->device < second->device ? -1 : 1;
    }
    return (first->inode > second->inode) - (first->inode < second->inode);
}
