// Finding the files under a folder.
#ifndef REVIEW_FOLDER_H
#define REVIEW_FOLDER_H

#include "base/platform/filesystem.h"

// Appends the path within `folder` of every file at any depth, and sorts the list. Names that begin with a
// dot are passed over. Symbolic links are followed, except back into a folder that holds them. A
// folder outside `confine_folder`, unless that is NULL, is an error.
bool folder_list(arena *memory, const char *folder, const char *confine_folder, path_list *files,
                 tsr_error *error);

// By bytes, so the same in every locale, and without repeats.
void path_list_sort(path_list *paths);

// "a" and "b" give "a/b"; "." or "" and "b" give "b".
char *path_join(arena *memory, const char *folder, const char *name, tsr_error *error);

// What a search of a folder takes a file for.
bool is_scene_name(const char *path);
bool is_model_name(const char *path);
bool is_image_name(const char *path);

// Fails if there is nothing at `path`.
bool path_is_folder(const char *path, bool *is_folder, tsr_error *error);

// False if there is nothing at `path`.
bool path_identity(const char *path, file_identity *identity);
int file_identity_order(const void *a, const void *b);

#endif
