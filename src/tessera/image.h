// Pixel buffers, and the files that hold them.
#ifndef TESSERA_IMAGE_H
#define TESSERA_IMAGE_H

#include "context.h"

// The longest side of a rendered image, a texture or an image file.
enum { TSR_MAX_IMAGE_SIDE = 16384 };

typedef enum tsr_channel_type { TSR_UINT8, TSR_UINT16, TSR_FLOAT } tsr_channel_type;

// Rows run from the top, with no padding. Alpha is straight.
typedef struct tsr_image {
    int width, height;
    int channels; // 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA
    tsr_channel_type type;
    int pixel_revision; // of the Tessera that rendered it; 0 if it came from elsewhere
    void *pixels;
} tsr_image;

// The pixels start at zero.
TSR_API tsr_image *tsr_image_create(int width, int height, int channels, tsr_channel_type type,
                                    tsr_error *error);
TSR_API void tsr_image_free(tsr_image *image);

// Keeps the file's channels and precision.
TSR_API tsr_image *tsr_image_read(const char *path, tsr_error *error);

// The channel type that the format named by `path`'s extension is written from: TSR_UINT8 or TSR_FLOAT.
TSR_API bool tsr_image_type_for_path(const char *path, tsr_channel_type *type, tsr_error *error);

// Writes as tsr_write_file does, in the format that the extension names.
TSR_API bool tsr_image_write(const tsr_image *image, const char *path, tsr_error *error);

// The same file, with a PNG compressed on the context's threads. The context may be rendering meanwhile.
TSR_API bool tsr_image_write_with(tsr_context *context, const tsr_image *image, const char *path,
                                  tsr_error *error);

// Covers the size, the layout and the pixels.
TSR_API uint64_t tsr_image_hash(const tsr_image *image);

#endif
