// glTF's typed arrays, in every layout: interleaved, normalised, sparse, or all zero.
#ifndef LOAD_FORMATS_GLTF_ACCESSOR_H
#define LOAD_FORMATS_GLTF_ACCESSOR_H

#include "load/formats/gltf/buffers.h"

// The shapes that a caller accepts: each is 1 << its number of components.
enum {
    GLTF_SCALAR = 1 << 1,
    GLTF_VEC2 = 1 << 2,
    GLTF_VEC3 = 1 << 3,
    GLTF_VEC4 = 1 << 4,
    GLTF_MAT4 = 1 << 16
};

// With one of the shapes: only unsigned integers will do.
enum { GLTF_UNSIGNED = 1 };

typedef enum gltf_component {
    GLTF_INT8 = 5120,
    GLTF_UINT8 = 5121,
    GLTF_INT16 = 5122,
    GLTF_UINT16 = 5123,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT = 5126,
} gltf_component;

static inline size_t gltf_component_size(gltf_component component) {
    return component <= GLTF_UINT8 ? 1 : component <= GLTF_UINT16 ? 2 : 4;
}

typedef struct gltf_elements {
    const char *bytes; // NULL: all zero
    size_t stride;
    gltf_component component;
} gltf_elements;

// Checked against its buffers, so that any thread may read it.
typedef struct gltf_accessor {
    size_t index; // in the file
    size_t count; // 0 only when the owner names no accessor
    int components;
    bool normalized;
    gltf_elements dense;
    size_t sparse_count;
    gltf_elements sparse_places, sparse_values; // the places rise
} gltf_accessor;

// Opens the accessor that the field `key` points to, if the field is there.
bool gltf_accessor_open(const gltf_object *owner, const char *key, unsigned shapes, gltf_accessor *accessor);

// The same, for a caller that has the elements from elsewhere: all but where they are.
bool gltf_accessor_describe(const gltf_object *owner, const char *key, unsigned shapes,
                            gltf_accessor *accessor);

// Writes `count` elements, from `first` on, `width` floats apart. Fails on a number that is not finite, with
// a message that lacks the file's name.
bool gltf_accessor_floats(const gltf_accessor *accessor, size_t first, size_t count, float *values, int width,
                          tsr_error *error);

// The same, tightly packed, for an accessor that was opened as GLTF_UNSIGNED.
void gltf_accessor_integers(const gltf_accessor *accessor, size_t first, size_t count, uint32_t *values);

#endif
