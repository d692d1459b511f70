// KTX2 textures: the container, BasisLZ, UASTC and plain formats.
#include "fuzz/harness.h"
#include "image/formats/formats.h"

void fuzz(file_contents input) {
    tsr_error error;
    tsr_image *image = NULL;
    if (ktx2_decode((byte_span){(const uint8_t *)input.bytes, input.size}, &image, &error)) {
        tsr_image_hash(image);
    }
    tsr_image_free(image);
}
