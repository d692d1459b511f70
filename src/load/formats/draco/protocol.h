// What the library and tessera-draco say to each other, in the machine's own byte order.
//
// The program reads any number of streams, each after its size as a uint32_t. For each it writes a
// draco_mesh_header and three uint32_t for each face; then, for each attribute, a draco_attribute_header and
// four bytes for each component of each point. It stops after a stream that fails.
//
// Quantized values come as the integers that the stream holds. libdraco would turn them into floats with
// whatever rounding its compiler chose.
#ifndef LOAD_FORMATS_DRACO_PROTOCOL_H
#define LOAD_FORMATS_DRACO_PROTOCOL_H

#include <stdint.h>

enum { DRACO_MAX_COMPONENTS = 4 };

enum { DRACO_DECODED, DRACO_DAMAGED, DRACO_OUT_OF_MEMORY };

typedef struct draco_mesh_header {
    uint32_t status;
    uint32_t point_count, face_count, attribute_count;
} draco_mesh_header;

enum { DRACO_FLOATS, DRACO_INTEGERS, DRACO_QUANTIZED, DRACO_OCTAHEDRAL };

typedef struct draco_attribute_header {
    uint32_t id;
    uint32_t encoding;
    uint32_t components;                        // 2 for octahedral vectors
    uint32_t bits;                              // of quantized and octahedral values
    float range, minimum[DRACO_MAX_COMPONENTS]; // of quantized ones
} draco_attribute_header;

#endif
