// The ZIP archive of a 3MF file, whose entries are its parts (ECMA-376, "Open Packaging Conventions").
// Errors give the cause alone; the caller knows the file's name.
#ifndef LOAD_FORMATS_THREEMF_PACKAGE_H
#define LOAD_FORMATS_THREEMF_PACKAGE_H

#include "base/file.h"

#include <stdint.h>

typedef struct package {
    struct zip *archive;
    struct json_t *entries;   // from each part's plain name to its index
    uint64_t limit, expanded; // in bytes, of the parts that are opened
    arena *scratch;
    tsr_error *error;
} package;

typedef struct package_part {
    const char *name; // as it was referred to
    int64_t entry;    // -1 if the archive lacks it
} package_part;

// `file` must outlive it. Close it after a failure too.
bool package_open(package *zip, file_contents file, arena *scratch, tsr_error *error);
void package_close(package *zip);

// What the part `referrer` means by `name`. Fails if that is outside the archive.
bool package_find(const package *zip, const char *referrer, const char *name, package_part *part);

// Hands the part over piece by piece, and last an empty piece.
typedef bool package_consumer(void *user, const char *bytes, size_t size);
bool package_stream(package *zip, package_part part, package_consumer *consume, void *user);

// The whole part, in the scratch arena.
bool package_read(package *zip, package_part part, file_contents *contents);

#endif
