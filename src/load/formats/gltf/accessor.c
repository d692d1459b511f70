#include "load/formats/gltf/accessor.h"

#include "load/formats/bytes.h"

// An accessor with no buffer view costs the file nothing, so its count is held to this or the buffers' size.
enum { FREE_ELEMENTS = 65536 };

static uint32_t unsigned_at(const char *at, gltf_component component) {
    return component == GLTF_UINT8    ? (uint8_t)*at
           : component == GLTF_UINT16 ? bytes_uint16(at, false)
                                      : bytes_uint32(at, false);
}

static uint32_t unsigned_element(const gltf_elements *elements, size_t index) {
    return unsigned_at(elements->bytes + index * elements->stride, elements->component);
}

static gltf_component read_component(const gltf_object *object, bool only_unsigned) {
    const size_t code = gltf_size(object, "componentType", 0);
    const bool is_unsigned = code == GLTF_UINT8 || code == GLTF_UINT16 || code == GLTF_UINT32;
    const bool is_signed = code == GLTF_INT8 || code == GLTF_INT16 || code == GLTF_FLOAT;
    if (is_unsigned || (is_signed && !only_unsigned)) {
        return (gltf_component)code;
    }
    gltf_require(object, "componentType");
    gltf_error(object, "'componentType' %zu is %s", code,
               is_signed ? "not an unsigned integer, as it must be here" : "unknown");
    return GLTF_UINT8;
}

// Finds `count` elements in the buffer view that `owner` names.
static bool locate(const gltf_object *owner, size_t count, int components, gltf_elements *elements) {
    gltf_view view;
    const size_t offset = gltf_size(owner, "byteOffset", 0);
    const size_t size = (size_t)components * gltf_component_size(elements->component);
    if (!gltf_read_view(owner, &view)) {
        return false;
    }
    elements->stride = view.stride ? view.stride : size;
    if (elements->stride < size) {
        return GLTF_FAIL(owner, "its elements of %zu bytes overlap at a 'byteStride' of %zu", size,
                         view.stride);
    }
    const uint64_t end = offset + (uint64_t)(count - 1) * elements->stride + size;
    if (end > view.data.size) {
        return GLTF_FAIL(owner, "%zu elements end at byte %llu, but its buffer view has only %zu", count,
                         (unsigned long long)end, view.data.size);
    }
    elements->bytes = view.data.bytes + offset;
    return true;
}

static bool open_sparse(const gltf_object *sparse, gltf_accessor *accessor) {
    const gltf_object places = gltf_member(sparse, "indices");
    const gltf_object values = gltf_member(sparse, "values");
    const size_t count = accessor->sparse_count = gltf_size(sparse, "count", 0);
    if (count == 0) {
        return gltf_ok(sparse);
    }
    accessor->sparse_places.component = read_component(&places, true);
    accessor->sparse_values.component = accessor->dense.component;
    if (!locate(&places, count, 1, &accessor->sparse_places) ||
        !locate(&values, count, accessor->components, &accessor->sparse_values)) {
        return false;
    }
    for (size_t i = 0, least = 0; i < count; i++) {
        const size_t place = unsigned_element(&accessor->sparse_places, i);
        if (place >= accessor->count) {
            return GLTF_FAIL(&places, "index %zu is out of range: the accessor has %zu elements", place,
                             accessor->count);
        }
        if (place < least) {
            return GLTF_FAIL(&places, "should rise, but %zu follows %zu", place, least - 1);
        }
        least = place + 1;
    }
    return true;
}

bool gltf_accessor_describe(const gltf_object *owner, const char *key, unsigned shapes,
                            gltf_accessor *accessor) {
    static const int COMPONENTS[] = {1, 2, 3, 4, 16, 31, 31}; // nothing in glTF's core takes the last two
    *accessor = (gltf_accessor){.index = gltf_index(owner, key, "accessors")};
    if (accessor->index == GLTF_NONE) {
        return gltf_ok(owner);
    }
    const gltf_object given = gltf_follow(owner, key, "accessors");
    accessor->count = gltf_size(&given, "count", 0);
    accessor->components =
        COMPONENTS[GLTF_CHOICE(&given, "type", "SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3")];
    accessor->normalized = gltf_flag(&given, "normalized");
    accessor->dense.component = read_component(&given, shapes & GLTF_UNSIGNED);
    if (!gltf_require(&given, "type") || !gltf_require(&given, "count")) {
        return false;
    }
    if (!(shapes >> accessor->components & 1)) {
        return GLTF_FAIL(owner, "'%s' cannot be a %s, as %s is", key, gltf_text(&given, "type"), given.place);
    }
    return accessor->count > 0 || GLTF_FAIL(&given, "'count' should be at least 1");
}

bool gltf_accessor_open(const gltf_object *owner, const char *key, unsigned shapes, gltf_accessor *accessor) {
    if (!gltf_accessor_describe(owner, key, shapes, accessor) || accessor->index == GLTF_NONE) {
        return gltf_ok(owner);
    }
    const gltf_object given = gltf_follow(owner, key, "accessors");
    const gltf_object sparse = gltf_member(&given, "sparse");
    if (gltf_has(&given, "bufferView")) {
        if (!locate(&given, accessor->count, accessor->components, &accessor->dense)) {
            return false;
        }
    } else if (accessor->count > FREE_ELEMENTS && accessor->count > owner->document->buffer_bytes) {
        return GLTF_FAIL(&given, "its 'count' of %zu is larger than the file", accessor->count);
    }
    return open_sparse(&sparse, accessor);
}

// The first replacement at or after `element`.
static size_t first_sparse(const gltf_accessor *accessor, size_t element) {
    size_t low = 0;
    for (size_t high = accessor->sparse_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (unsigned_element(&accessor->sparse_places, middle) < element) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Walks an accessor's elements in order, with the sparse ones in their places.
typedef struct cursor {
    const gltf_accessor *accessor;
    size_t element, replacement;
} cursor;

static inline const char *next_element(cursor *at) {
    static const char ZEROS[sizeof(float[16])];
    const gltf_accessor *accessor = at->accessor;
    const size_t element = at->element++;
    if (at->replacement < accessor->sparse_count &&
        unsigned_element(&accessor->sparse_places, at->replacement) == element) {
        return accessor->sparse_values.bytes + at->replacement++ * accessor->sparse_values.stride;
    }
    return accessor->dense.bytes ? accessor->dense.bytes + element * accessor->dense.stride : ZEROS;
}

static float integer_as_float(const char *at, gltf_component component, bool normalized) {
    const bool is_signed = component == GLTF_INT8 || component == GLTF_INT16;
    const float value = component == GLTF_INT8    ? (float)(int8_t)*at
                        : component == GLTF_INT16 ? (float)(int16_t)bytes_uint16(at, false)
                                                  : (float)unsigned_at(at, component);
    const float largest = (float)(((uint64_t)1 << (8 * gltf_component_size(component) - is_signed)) - 1);
    return normalized ? max_float(value / largest, -1) : value;
}

bool gltf_accessor_floats(const gltf_accessor *accessor, size_t first, size_t count, float *values, int width,
                          tsr_error *error) {
    const gltf_component component = accessor->dense.component;
    const size_t size = gltf_component_size(component);
    cursor at = {accessor, first, first_sparse(accessor, first)};
    for (size_t i = 0; i < count; i++, values += width) {
        const char *element = next_element(&at);
        for (int axis = 0; axis < accessor->components; axis++, element += size) {
            values[axis] = component == GLTF_FLOAT
                               ? bytes_float(element, false)
                               : integer_as_float(element, component, accessor->normalized);
            if (!isfinite(values[axis])) {
                return FAIL(error, "accessors[%zu]: element %zu is not a finite number", accessor->index,
                            first + i);
            }
        }
    }
    return true;
}

void gltf_accessor_integers(const gltf_accessor *accessor, size_t first, size_t count, uint32_t *values) {
    const gltf_component component = accessor->dense.component;
    const size_t size = gltf_component_size(component);
    const int components = accessor->components;
    cursor at = {accessor, first, first_sparse(accessor, first)};
    for (size_t i = 0; i < count; i++) {
        const char *element = next_element(&at);
        for (int axis = 0; axis < components; axis++, element += size) {
            *values++ = unsigned_at(element, component);
        }
    }
}
