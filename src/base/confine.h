// Keeping a scene that nobody has vouched for away from files outside one folder. Whatever a scene or a model
// names is read through here.
#ifndef BASE_CONFINE_H
#define BASE_CONFINE_H

#include "base/context.h"
#include "base/file.h"
#include "base/memory_files.h"

// The folder's path with no links or dots in it, which is how the context's options hold it.
const char *confine_resolve(arena *memory, const char *folder, tsr_error *error);

// Whether `path`, with its links followed, is or would be made within a resolved `folder`. A NULL folder
// allows all. The error is the same whether or not something outside exists, so that it tells nothing about
// the machine.
bool confine_check(const char *folder, const char *path, tsr_error *error);

// Changes when the file does, or comes or goes, whether it is the caller's or on the disk.
uint64_t confine_stamp(const tsr_context *context, const char *path);

// A copy of the caller's file, or else file_read for a path that the context's folder allows. That one joins
// the context's sources.
bool confine_read(const tsr_context *context, arena *memory, const char *path, file_contents *contents,
                  tsr_error *error);

#endif
