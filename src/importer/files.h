// The files that assimp asks for: the model, and any that the model names.
#ifndef IMPORTER_FILES_H
#define IMPORTER_FILES_H

#include "importer/source.h"

#include <assimp/cfileio.h>

typedef struct file_access {
    const source_file *model;
    const char *folder; // if not NULL, only files within it are opened
} file_access;

// Opens only regular files.
struct aiFileIO importer_files(file_access *access);

#endif
