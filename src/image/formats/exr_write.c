// Writes OpenEXR files: scan lines of 32-bit floats, with ZIP compression, which loses nothing.
#include "image/formats/exr.h"

enum { ROWS_PER_CHUNK = 16, ZIP_LEVEL = 1 }; // the first is fixed by the compression

// The library skips its table of offsets and fills it in last.
static int64_t write_at(exr_const_context_t context, void *user, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    byte_array *file = user;
    tsr_error unused;
    if (!ARRAY_RESERVE(*file, offset + size, &unused)) {
        return -1;
    }
    memcpy(file->items + offset, bytes, size);
    file->count = offset + size > file->count ? offset + size : file->count;
    return (int64_t)size;
}

static exr_result_t write_header(exr_context_t context, const tsr_image *image) {
    int part = 0;
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_initialize_required_attr_simple(context, part, image->width, image->height,
                                                     EXR_COMPRESSION_ZIP);
    }
    for (int channel = 0; channel < image->channels && result == EXR_ERR_SUCCESS; channel++) {
        result = exr_add_channel(context, part, exr_channel_name(channel, image->channels), EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    return result == EXR_ERR_SUCCESS ? exr_write_header(context) : result;
}

static void fill_plane(const tsr_image *image, int channel, int top, size_t count, float *plane) {
    const bool premultiplied = image_has_alpha(image) && channel < image->channels - 1;
    const float *pixel = image_row(image, top);
    for (size_t i = 0; i < count; i++, pixel += image->channels) {
        plane[i] = premultiplied ? pixel[channel] * pixel[image->channels - 1] : pixel[channel];
    }
}

typedef exr_result_t encoding_step(exr_encode_pipeline_t *encoder);

// Readers take a chunk of its raw size to be raw, but OpenEXRCore 3.1 keeps one that deflates to exactly
// that.
static exr_result_t compress_chunk(exr_encode_pipeline_t *encoder) {
    encoding_step *const *compress = encoder->encoding_user_data;
    const exr_result_t result = (*compress)(encoder);
    if (result == EXR_ERR_SUCCESS && encoder->compressed_bytes == encoder->packed_bytes) {
        memcpy(encoder->compressed_buffer, encoder->packed_buffer, encoder->compressed_bytes);
    }
    return result;
}

static exr_result_t write_chunk(exr_context_t context, const tsr_image *image, int top, float *planes) {
    exr_chunk_info_t chunk = {0};
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_write_scanline_chunk_info(context, 0, top, &chunk);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_encoding_initialize(context, 0, &chunk, &encoder);
    }
    if (result != EXR_ERR_SUCCESS) {
        return result;
    }
    const size_t count = (size_t)chunk.width * (size_t)chunk.height;
    for (int i = 0; i < image->channels; i++) {
        // The file sorts channels by name, which reverses ours.
        fill_plane(image, image->channels - 1 - i, top, count, planes + i * count);
        exr_use_plane(&encoder.channels[i], planes + i * count);
    }
    result = exr_encoding_choose_default_routines(context, 0, &encoder);
    encoding_step *compress = encoder.compress_fn;
    encoder.encoding_user_data = (void *)&compress;
    encoder.compress_fn = compress_chunk;
    if (result == EXR_ERR_SUCCESS) {
        result = exr_encoding_run(context, 0, &encoder);
    }
    exr_encoding_destroy(context, &encoder);
    return result;
}

bool exr_encode(const tsr_image *image, byte_array *file, tsr_error *error) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = exr_stay_quiet;
    options.user_data = file;
    options.write_fn = write_at;
    options.zip_level = ZIP_LEVEL;

    exr_context_t context = NULL;
    float *planes = malloc(image_row_size(image) * ROWS_PER_CHUNK);
    exr_result_t result = planes ? exr_start_write(&context, "image", EXR_WRITE_FILE_DIRECTLY, &options)
                                 : EXR_ERR_OUT_OF_MEMORY;
    if (result == EXR_ERR_SUCCESS) {
        result = write_header(context, image);
    }
    for (int top = 0; top < image->height && result == EXR_ERR_SUCCESS; top += ROWS_PER_CHUNK) {
        result = write_chunk(context, image, top, planes);
    }
    exr_finish(&context);
    free(planes);
    return result == EXR_ERR_SUCCESS || FAIL(error, "cannot make the EXR image: %s",
                                             result == EXR_ERR_OUT_OF_MEMORY || result == EXR_ERR_WRITE_IO
                                                 ? "out of memory"
                                                 : exr_get_default_error_message(result));
}
