#include "load/image_source.h"

#include "base/confine.h"
#include "base/hash.h"
#include "image/codec.h"

bool image_source_open(const tsr_context *context, const char *path, image_source *source, tsr_error *error) {
    const memory_file *own = memory_files_find(context->files, path);
    if (own) {
        source->file = (file_contents){own->given->bytes, own->given->size};
        source->pixels = own->given->image;
    } else if (!confine_read(context, &source->memory, path, &source->file, error)) {
        return false;
    }
    source->hash = own ? own->stamp : hash_bytes(0, source->file.bytes, source->file.size);
    return true;
}

const tsr_image *image_source_pixels(image_source *source, tsr_error *error) {
    if (!source->pixels) {
        source->pixels = source->decoded = image_decode(source->file.bytes, source->file.size, error);
    }
    return source->pixels;
}

void image_source_close(image_source *source) {
    tsr_image_free(source->decoded);
    arena_free(&source->memory);
}
