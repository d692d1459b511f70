// The names of the files that commands write.
#ifndef CLI_OUTPUT_NAME_H
#define CLI_OUTPUT_NAME_H

#include "tessera.h"

typedef struct output_name {
    char text[4096];
    bool numbers_folders; // of a pattern for --frames, where '#' in a folder's name is a place too
} output_name;

// "a/room.scene.yaml" and ".png" give "room.png".
output_name output_name_default(const char *input, const char *ending);

// Whether the pattern has a place for the frame number: the last run of two or more '#' in the file's name.
bool output_name_is_numbered(const output_name *pattern);

#define NAME_PLACE "{name}"
#define VIEW_PLACE "{view}"

// What fills a pattern's places.
typedef struct name_parts {
    const char *input;
    const tsr_view *view; // may be NULL
    int frame;
} name_parts;

// "{name}/f####.png" gives "room/f0007.png" for frame 7, and "room/f0007.ao.pfm" with the suffix "ao" and the
// extension ".pfm". Either of those may be NULL. The pattern has an extension.
bool output_name_for(const output_name *pattern, name_parts parts, const char *suffix, const char *extension,
                     output_name *name, tsr_error *error);

// Fills in only {name}.
bool output_name_of_input(const char *pattern, const char *input, output_name *name, tsr_error *error);

bool output_name_within(const char *folder, const char *file, output_name *name, tsr_error *error);

// "out/2-of-8.shard".
bool output_name_of_shard(const char *folder, int shard, int shard_count, output_name *name,
                          tsr_error *error);

// Files appear whole or not at all, but one can be left empty when a machine loses power.
bool output_exists(const output_name *name);

#endif
