#include "image/formats/ktx2/container.h"

#include "image/formats/ktx2/blocks.h"

// Offsets in the header, and then in the index of the first level.
enum {
    VULKAN_FORMAT = 12,
    WIDTH = 20,
    HEIGHT = 24,
    DEPTH = 28,
    LAYER_COUNT = 32,
    FACE_COUNT = 36,
    LEVEL_COUNT = 40,
    SUPERCOMPRESSION = 44,
    DESCRIPTOR = 48,
    METADATA = 56,
    GLOBAL_DATA = 64,
    FIRST_LEVEL = 80,
    INFLATED_SIZE = 96,
    HEADER_SIZE = 104,
};

// Offsets in the descriptor, and in one of its samples.
enum {
    DESCRIPTOR_BLOCK_SIZE = 10,
    COLOR_MODEL = 12,
    FLAGS = 15,
    FIRST_SAMPLE = 28,
    SAMPLE_CHANNEL = 3,
    SAMPLE_SIZE = 16
};

enum { MAX_LEVELS = 32, PREMULTIPLIED_FLAG = 1 };

static bool read_descriptor(byte_span descriptor, ktx2_file *opened, tsr_error *error) {
    const size_t end = descriptor.size < FIRST_SAMPLE
                           ? 0
                           : 4 + (size_t)number_at(descriptor.bytes + DESCRIPTOR_BLOCK_SIZE, 2);
    if (end < FIRST_SAMPLE + SAMPLE_SIZE || end > descriptor.size) {
        return FAIL(error, "its data format descriptor is damaged");
    }
    opened->color_model = descriptor.bytes[COLOR_MODEL];
    opened->sample_count = (int)((end - FIRST_SAMPLE) / SAMPLE_SIZE);
    for (int i = 0; i < opened->sample_count && i < (int)COUNT_OF(opened->sample_channels); i++) {
        opened->sample_channels[i] = descriptor.bytes[FIRST_SAMPLE + i * SAMPLE_SIZE + SAMPLE_CHANNEL] & 15;
    }
    return !(descriptor.bytes[FLAGS] & PREMULTIPLIED_FLAG) ||
           FAIL(error, "has premultiplied alpha; only straight alpha can be read");
}

// Leaves the value, if the entry has this key.
static bool take_key(byte_span *entry, const char *key) {
    const size_t size = strlen(key) + 1;
    return entry->size >= size && memcmp(entry->bytes, key, size) == 0 && span_take(entry, size);
}

static bool read_metadata(byte_span entries, ktx2_file *opened, tsr_error *error) {
    for (const uint8_t *length; (length = span_take(&entries, 4));) {
        byte_span entry = {entries.bytes, (size_t)number_at(length, 4)};
        if (!span_take(&entries, entry.size)) {
            return FAIL(error, "its metadata is damaged");
        }
        span_take(&entries, -entry.size % 4);
        if (take_key(&entry, "KTXorientation")) {
            opened->runs_left = entry.size > 0 && entry.bytes[0] == 'l';
            opened->runs_up = entry.size > 1 && entry.bytes[1] == 'u';
        } else if (take_key(&entry, "KTXswizzle")) {
            for (size_t i = 0; i < sizeof opened->swizzle; i++) {
                if (i >= entry.size || !entry.bytes[i] || !strchr("rgba01", entry.bytes[i])) {
                    return FAIL(error, "its KTXswizzle should be four of r, g, b, a, 0 and 1");
                }
                opened->swizzle[i] = (char)entry.bytes[i];
            }
        }
    }
    return true;
}

// From an offset and a length, each of `size` bytes.
static bool find_section(byte_span file, size_t field, size_t size, byte_span *section) {
    return span_part(file, number_at(file.bytes + field, size), number_at(file.bytes + field + size, size),
                     section);
}

static uint32_t word(byte_span file, size_t field) {
    return (uint32_t)number_at(file.bytes + field, 4);
}

bool ktx2_open(byte_span file, ktx2_file *opened, tsr_error *error) {
    if (file.size < HEADER_SIZE) {
        return FAIL(error, TRUNCATED_MESSAGE);
    }
    const char *kind = word(file, FACE_COUNT) != 1   ? "a cube map"
                       : word(file, DEPTH) > 1       ? "a 3D texture"
                       : word(file, LAYER_COUNT) > 1 ? "an array of textures"
                                                     : NULL;
    if (kind) {
        return FAIL(error, "is %s; only a single 2D image can be read", kind);
    }
    const uint32_t height = word(file, HEIGHT) > 0 ? word(file, HEIGHT) : 1;
    if (!image_check_size(word(file, WIDTH), height, error)) {
        return false;
    }
    *opened = (ktx2_file){.vulkan_format = word(file, VULKAN_FORMAT),
                          .supercompression = word(file, SUPERCOMPRESSION),
                          .width = (int)word(file, WIDTH),
                          .height = (int)height,
                          .level_count = word(file, LEVEL_COUNT) > 0 ? word(file, LEVEL_COUNT) : 1,
                          .inflated_size = number_at(file.bytes + INFLATED_SIZE, 8),
                          .swizzle = {'r', 'g', 'b', 'a'}};
    if (opened->level_count > MAX_LEVELS) {
        return FAIL(error, "has %u levels, more than any image can", opened->level_count);
    }
    byte_span descriptor;
    byte_span metadata;
    if (!find_section(file, DESCRIPTOR, 4, &descriptor) || !find_section(file, METADATA, 4, &metadata) ||
        !find_section(file, GLOBAL_DATA, 8, &opened->global_data) ||
        !find_section(file, FIRST_LEVEL, 8, &opened->level)) {
        return FAIL(error, TRUNCATED_MESSAGE);
    }
    return read_descriptor(descriptor, opened, error) && read_metadata(metadata, opened, error);
}
