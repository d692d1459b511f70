// The names of the files that commands write.
#ifndef CLI_OUTPUT_NAME_H
#define CLI_OUTPUT_NAME_H

#include "tessera.h"

typedef struct output_name {
    char text[4096];
    bool is_literal; // it comes from an input's name, so no '#' in it is a place for a number
} output_name;

// "a/room.scene.yaml" and ".png" give "room.png".
output_name output_name_default(const char *input, const char *ending);

// Whether the pattern has a place for the frame number: the last run of two or more '#' after its folders.
bool output_name_is_numbered(const output_name *pattern);

// "f####.png" gives "f0007.png" for frame 7, and "f0007.ao.png" for its ao layer. The pattern has an
// extension.
bool output_name_for(const output_name *pattern, int frame, tsr_layer layer, output_name *name,
                     tsr_error *error);

bool output_name_within(const char *folder, const char *file, output_name *name, tsr_error *error);

// "out/2-of-8.shard".
bool output_name_of_shard(const char *folder, int shard, int shard_count, output_name *name,
                          tsr_error *error);

// Files appear whole or not at all, but one can be left empty when a machine loses power.
bool output_exists(const output_name *name);

#endif
