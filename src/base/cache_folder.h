// Results kept between runs in the context's cache folder, one checksummed file an entry. Entries are
// replaced whole, so runs can share the folder.
#ifndef BASE_CACHE_FOLDER_H
#define BASE_CACHE_FOLDER_H

#include "base/context.h"
#include "base/file.h"

// A key's kind is its file's extension, and the pixel revision is added to its hash.

// False if there is no cache folder, or if the entry is missing, damaged or outdated.
bool cache_folder_read(const tsr_context *context, arena *memory, cache_key key, file_contents *entry);

// Does nothing if there is no cache folder.
bool cache_folder_write(const tsr_context *context, cache_key key, const void *bytes, size_t size,
                        tsr_error *error);

#endif
