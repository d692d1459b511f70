#include "image/codec.h"

#include "base/context.h"
#include "base/file.h"
#include "image/formats/formats.h"

typedef struct input_format {
    const char *signature;
    image_decoder *decode;
    const char *description; // of a file that we know and cannot read
} input_format;

static const input_format input_formats[] = {
    {"\x89PNG\r\n\x1a\n", png_decode, NULL},
    {"\xff\xd8", jpeg_decode, NULL},
    {"#?", hdr_decode, NULL},
    {"PF", pfm_decode, NULL},
    {"Pf", pfm_decode, NULL},
    {"\x76\x2f\x31\x01", exr_decode, NULL},
    {"RIFF", webp_decode, NULL},
    {"\xabKTX 20\xbb\r\n\x1a\n", ktx2_decode, NULL},
    {"GIF8", NULL, "a GIF image"},
    {"II*", NULL, "a TIFF image"},
    {"MM", NULL, "a TIFF image"},
    {"DDS ", NULL, "a DDS texture"},
    {"\xabKTX", NULL, "a KTX 1 texture"},
    {"8BPS", NULL, "a Photoshop document"},
};

typedef struct output_format {
    const char *extension;
    image_encoder *encode;
    tsr_channel_type type;
    bool holds_alpha;
} output_format;

static const output_format output_formats[] = {
    {".png", png_encode, TSR_UINT8, true},    {".jpg", jpeg_encode, TSR_UINT8, false},
    {".jpeg", jpeg_encode, TSR_UINT8, false}, {".hdr", hdr_encode, TSR_FLOAT, false},
    {".pfm", pfm_encode, TSR_FLOAT, false},   {".exr", exr_encode, TSR_FLOAT, true},
};

static bool starts_with(byte_span file, const char *signature) {
    return file.size >= strlen(signature) && memcmp(file.bytes, signature, strlen(signature)) == 0;
}

static bool decode(byte_span file, tsr_image **image, tsr_error *error) {
    if (file.size == 0) {
        return FAIL(error, "the file is empty");
    }
    if (starts_with(file, "version https://git-lfs")) {
        return FAIL(error, "is a Git LFS pointer, not the image; run 'git lfs pull'");
    }
    for (size_t i = 0; i < COUNT_OF(input_formats); i++) {
        const input_format *format = &input_formats[i];
        if (starts_with(file, format->signature)) {
            return format->decode ? format->decode(file, image, error)
                                  : FAIL(error, "is %s, which Tessera cannot read; convert it to PNG",
                                         format->description);
        }
    }
    return stb_decode(file, image, error);
}

tsr_image *image_decode(const void *bytes, size_t size, tsr_error *error) {
    tsr_image *image = NULL;
    if (!decode((byte_span){bytes, size}, &image, error)) {
        tsr_image_free(image);
        return NULL;
    }
    return image;
}

tsr_image *tsr_image_read(const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    arena scratch = {0};
    file_contents file;
    tsr_image *image = NULL;
    if (file_read(&scratch, path, &file, error)) {
        image = image_decode(file.bytes, file.size, error);
        if (!image) {
            error_prefix(error, "%s: ", path);
        }
    }
    arena_free(&scratch);
    return image;
}

static const output_format *find_output_format(const char *name, tsr_error *error) {
    for (size_t i = 0; i < COUNT_OF(output_formats); i++) {
        if (path_has_extension(name, output_formats[i].extension)) {
            return &output_formats[i];
        }
    }
    error_set(error, "unknown image format; the name must end in .png, .jpg, .exr, .hdr or .pfm");
    return NULL;
}

bool tsr_image_type_for_path(const char *path, tsr_channel_type *type, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const output_format *format = find_output_format(path, error);
    if (!format) {
        return FAIL_WITHIN(error, "%s: ", path);
    }
    *type = format->type;
    return true;
}

static bool encode_on(pool *workers, const tsr_image *image, const char *name, byte_array *file,
                      tsr_error *error) {
    static const char *const type_names[] = {"8-bit", "16-bit", "float"};
    const output_format *format = find_output_format(name, error);
    if (!format || !image_check_size(image->width, image->height, error)) {
        return false;
    }
    const char *alternative = image->type == TSR_FLOAT ? ".exr" : ".png";
    if (image->type != format->type && !(image->type == TSR_UINT16 && format->encode == png_encode)) {
        return FAIL(error, "a %s file cannot hold %s pixels; use %s", format->extension,
                    type_names[image->type], alternative);
    }
    if (!format->holds_alpha && !image_is_opaque(image)) {
        return FAIL(error, "a %s file cannot hold transparency; use %s, or an opaque background",
                    format->extension, alternative);
    }
    return format->encode(workers, image, file, error);
}

bool image_encode(const tsr_image *image, const char *name, byte_array *file, tsr_error *error) {
    return encode_on(NULL, image, name, file, error);
}

static bool write_on(pool *workers, const tsr_image *image, const char *path, tsr_error *error) {
    byte_array file = {0};
    const bool done = encode_on(workers, image, path, &file, error)
                          ? tsr_write_file(path, file.items, file.count, error)
                          : FAIL_WITHIN(error, "%s: ", path);
    ARRAY_FREE(file);
    return done;
}

bool tsr_image_write(const tsr_image *image, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    return write_on(NULL, image, path, error);
}

bool tsr_image_write_with(tsr_context *context, const tsr_image *image, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    return write_on(context->workers, image, path, error);
}
