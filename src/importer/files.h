// The files that assimp asks for: the model, and any that the model names.
#ifndef IMPORTER_FILES_H
#define IMPORTER_FILES_H

#include <assimp/cfileio.h>

// Opens only regular files, and with a `folder` only those within it.
struct aiFileIO importer_files(char *folder);

#endif
