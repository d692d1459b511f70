// KTX2 textures. Only the first level is read: coarser ones are made as for any other image.
#include "image/formats/ktx2/blocks.h"
#include "image/formats/ktx2/container.h"
#include "image/formats/ktx2/etc1s.h"
#include "image/formats/ktx2/uastc.h"

#define IMATH_HALF_NO_LOOKUP_TABLE
#include <half.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <zstd.h>

// How pixels are stored. `sources` has, for red, green, blue and alpha, the stored channel that gives it ("r"
// is the first and "a" the fourth) or else "0" or "1".
typedef struct pixel_layout {
    int channels;
    tsr_channel_type type;
    const char *sources;
    bool half; // floats of 16 bits
} pixel_layout;

static const struct plain_format {
    uint32_t vulkan_formats[2]; // of 8 bits, UNORM and SRGB
    pixel_layout layout;
} PLAIN_FORMATS[] = {
    {{9, 15}, {1, TSR_UINT8, "rrr1", false}},  {{16, 22}, {2, TSR_UINT8, "rg01", false}},
    {{23, 29}, {3, TSR_UINT8, "rgb1", false}}, {{30, 36}, {3, TSR_UINT8, "bgr1", false}},
    {{37, 43}, {4, TSR_UINT8, "rgba", false}}, {{44, 50}, {4, TSR_UINT8, "bgra", false}},
    {{70}, {1, TSR_UINT16, "rrr1", false}},    {{77}, {2, TSR_UINT16, "rg01", false}},
    {{84}, {3, TSR_UINT16, "rgb1", false}},    {{91}, {4, TSR_UINT16, "rgba", false}},
    {{76}, {1, TSR_FLOAT, "rrr1", true}},      {{83}, {2, TSR_FLOAT, "rg01", true}},
    {{90}, {3, TSR_FLOAT, "rgb1", true}},      {{97}, {4, TSR_FLOAT, "rgba", true}},
    {{100}, {1, TSR_FLOAT, "rrr1", false}},    {{103}, {2, TSR_FLOAT, "rg01", false}},
    {{106}, {3, TSR_FLOAT, "rgb1", false}},    {{109}, {4, TSR_FLOAT, "rgba", false}},
};

// The descriptor's channel types.
enum { ETC1S_GGG = 4 };
static const char *const UASTC_SOURCES[16] = {
    [0] = "rgb1", [3] = "rgba", [4] = "rrr1", [5] = "ra01", [6] = "rg01"};

static bool is_basis(const ktx2_file *file, int model) {
    return file->vulkan_format == 0 && file->color_model == model &&
           (file->supercompression == KTX2_BASIS_LZ) == (model == KTX2_MODEL_ETC1S);
}

static bool choose_layout(const ktx2_file *file, pixel_layout *layout, tsr_error *error) {
    if (is_basis(file, KTX2_MODEL_ETC1S)) {
        const bool two = file->sample_count > 1;
        *layout = (pixel_layout){3 + two, TSR_UINT8,
                                 .sources = !two                                    ? "rgb1"
                                            : file->sample_channels[1] == ETC1S_GGG ? "ra01"
                                                                                    : "rgba"};
        return true;
    }
    if (is_basis(file, KTX2_MODEL_UASTC) && UASTC_SOURCES[file->sample_channels[0]]) {
        *layout = (pixel_layout){4, TSR_UINT8, .sources = UASTC_SOURCES[file->sample_channels[0]]};
        return true;
    }
    for (size_t i = 0; file->vulkan_format != 0 && i < COUNT_OF(PLAIN_FORMATS); i++) {
        const uint32_t *codes = PLAIN_FORMATS[i].vulkan_formats;
        if (file->vulkan_format == codes[0] || file->vulkan_format == codes[1]) {
            *layout = PLAIN_FORMATS[i].layout;
            return true;
        }
    }
    return FAIL(error,
                "has Vulkan format %u and colour model %d; only ETC1S, UASTC and plain channels of 8, 16 or "
                "32 bits can be read",
                file->vulkan_format, file->color_model);
}

static bool inflate_zlib(byte_span packed, void *bytes, size_t size) {
    struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
    const bool done = state && libdeflate_zlib_decompress(state, packed.bytes, packed.size, bytes, size,
                                                          NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(state);
    return done;
}

// The first level without its supercompression, which must leave `size` bytes.
static const uint8_t *inflate_level(arena *scratch, const ktx2_file *file, uint64_t size, tsr_error *error) {
    const uint32_t scheme = file->supercompression;
    if (scheme != KTX2_UNCOMPRESSED && scheme != KTX2_ZSTANDARD && scheme != KTX2_ZLIB) {
        error_set(error, "has supercompression scheme %u, which cannot be read for its format", scheme);
        return NULL;
    }
    const uint64_t given = scheme == KTX2_UNCOMPRESSED ? file->level.size : file->inflated_size;
    if (given != size || size != (size_t)size) {
        error_set(error, "its first level has %" PRIu64 " bytes, but %dx%d texels need %" PRIu64, given,
                  file->width, file->height, size);
        return NULL;
    }
    if (scheme == KTX2_UNCOMPRESSED) {
        return file->level.bytes;
    }
    uint8_t *bytes = ARENA_NEW(scratch, uint8_t, (size_t)size, error);
    if (bytes && !(scheme == KTX2_ZLIB
                       ? inflate_zlib(file->level, bytes, (size_t)size)
                       : ZSTD_decompress(bytes, (size_t)size, file->level.bytes, file->level.size) == size)) {
        error_set(error, "its %s data is damaged", scheme == KTX2_ZLIB ? "zlib" : "Zstandard");
        return NULL;
    }
    return bytes;
}

// Fills in the pixels of `stored`.
static bool read_pixels(arena *scratch, const ktx2_file *file, bool half, tsr_image *stored,
                        tsr_error *error) {
    const size_t count = image_pixel_count(stored) * (size_t)stored->channels;
    const size_t channel_size = image_channel_size(stored->type);
    const bool etc1s = is_basis(file, KTX2_MODEL_ETC1S);
    const bool uastc = is_basis(file, KTX2_MODEL_UASTC);
    const uint64_t size =
        uastc ? (uint64_t)block_count(file->width) * (uint64_t)block_count(file->height) * UASTC_BLOCK_SIZE
              : (uint64_t)count * (half ? 2 : channel_size);
    const uint8_t *bytes = etc1s ? file->level.bytes : inflate_level(scratch, file, size, error);
    stored->pixels = bytes ? arena_allocate(scratch, count, channel_size, error) : NULL;
    if (!stored->pixels) {
        return false;
    }
    if (etc1s || uastc) {
        return etc1s ? etc1s_decode(file->global_data, file->level_count, file->level, stored, error)
                     : uastc_decode(bytes, stored, error);
    }
    if (!half) {
        memcpy(stored->pixels, bytes, (size_t)size);
    }
    for (size_t i = 0; half && i < count; i++) {
        ((float *)stored->pixels)[i] = imath_half_to_float((uint16_t)number_at(bytes + 2 * i, 2));
    }
    return true;
}

// From 0 to 3 for a channel, and -1 for a constant.
static int channel_named(char letter) {
    static const char NAMES[] = "rgba";
    const char *found = strchr(NAMES, letter);
    return found ? (int)(found - NAMES) : -1;
}

static void copy_channel(const ktx2_file *file, const tsr_image *stored, char source, const tsr_image *image,
                         int channel) {
    const size_t size = image_channel_size(image->type);
    const int from_channel = channel_named(source);
    const uint32_t one = image->type == TSR_FLOAT ? 0x3f800000 : UINT32_MAX;
    const uint32_t constant = source == '1' ? one : 0;
    const size_t from_step = from_channel < 0 ? 0 : image_pixel_size(stored);
    const size_t to_step = image_pixel_size(image);
    const int last = image->width - 1;
    for (int y = 0; y < image->height; y++) {
        const char *from = from_channel < 0
                               ? (const char *)&constant
                               : (const char *)image_row(stored, y) + (size_t)from_channel * size;
        char *row =
            (char *)image_row(image, file->runs_up ? image->height - 1 - y : y) + (size_t)channel * size;
        for (int x = 0; x <= last; x++, from += from_step) {
            char *to = row + (size_t)(file->runs_left ? last - x : x) * to_step;
            if (size == 1) {
                *to = *from;
            } else {
                memcpy(to, from, size);
            }
        }
    }
}

// Applies the layout, the swizzle and the orientation, and leaves out the channels that say nothing.
static tsr_image *arrange(const ktx2_file *file, const char *stored_sources, const tsr_image *stored,
                          tsr_error *error) {
    char sources[4];
    for (int i = 0; i < 4; i++) {
        const int channel = channel_named(file->swizzle[i]);
        sources[i] = channel < 0 ? file->swizzle[i] : stored_sources[channel];
    }
    const int colors = sources[0] == sources[1] && sources[1] == sources[2] ? 1 : 3;
    const int channels = colors + (sources[3] != '1');
    tsr_image *image = tsr_image_create(file->width, file->height, channels, stored->type, error);
    for (int channel = 0; image && channel < channels; channel++) {
        copy_channel(file, stored, sources[channel < colors ? channel : 3], image, channel);
    }
    return image;
}

bool ktx2_decode(byte_span file, tsr_image **image, tsr_error *error) {
    ktx2_file opened;
    pixel_layout layout;
    if (!ktx2_open(file, &opened, error) || !choose_layout(&opened, &layout, error)) {
        return false;
    }
    arena scratch = {0};
    tsr_image stored = {
        .width = opened.width, .height = opened.height, .channels = layout.channels, .type = layout.type};
    if (read_pixels(&scratch, &opened, layout.half, &stored, error)) {
        *image = arrange(&opened, layout.sources, &stored, error);
    }
    arena_free(&scratch);
    return *image != NULL;
}
