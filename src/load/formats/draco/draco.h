// Draco's compressed meshes, decoded by the program tessera-draco (src/draco_decoder).
#ifndef LOAD_FORMATS_DRACO_DRACO_H
#define LOAD_FORMATS_DRACO_DRACO_H

#include "base/file.h"
#include "load/formats/draco/protocol.h"

#define DRACO_PROGRAM "tessera-draco"

typedef struct draco_attribute {
    uint32_t id;
    int components;
    bool is_integer;
    const char *values; // floats, or else integers of 32 bits
} draco_attribute;

typedef struct draco_mesh {
    // Given.
    file_contents stream;
    const char *place; // for messages

    uint32_t point_count, face_count, attribute_count;
    const char *indices; // three uint32_t a face, not yet checked against the points
    const draco_attribute *attributes;
} draco_mesh;

// NULL in `*program` if it is not installed.
bool draco_find_program(arena *memory, const char *folder, const char **program, tsr_error *error);

// Fills in the rest of each mesh. The error is "PLACE: cause".
bool draco_decode(pool *workers, arena *memory, const char *program, draco_mesh *meshes, size_t count,
                  tsr_error *error);

#endif
