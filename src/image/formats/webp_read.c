// WebP, through libwebp. Its decoder is all integer arithmetic, which the format fixes to the last bit.
#include "image/formats/formats.h"

#include <webp/decode.h>

static bool check(VP8StatusCode status, tsr_error *error) {
    switch (status) {
    case VP8_STATUS_OK:
        return true;
    case VP8_STATUS_OUT_OF_MEMORY:
        return FAIL(error, "out of memory");
    case VP8_STATUS_NOT_ENOUGH_DATA:
        return FAIL(error, TRUNCATED_MESSAGE);
    default:
        return FAIL(error, "the WebP data is damaged");
    }
}

bool webp_decode(byte_span file, tsr_image **image, tsr_error *error) {
    if (file.size >= 12 && memcmp(file.bytes + 8, "WEBP", 4) != 0) {
        return FAIL(error, "is a RIFF file, but not a WebP image");
    }
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) {
        return FAIL(error, "the installed libwebp is not the version that Tessera was built with");
    }
    if (!check(WebPGetFeatures(file.bytes, file.size, &config.input), error)) {
        return false;
    }
    if (config.input.has_animation) {
        return FAIL(error, "is an animated WebP; only a still image can be read");
    }
    const bool alpha = config.input.has_alpha;
    *image = tsr_image_create(config.input.width, config.input.height, alpha ? 4 : 3, TSR_UINT8, error);
    if (!*image) {
        return false;
    }
    const size_t row_size = image_row_size(*image);
    config.output.colorspace = alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){(*image)->pixels, (int)row_size, row_size * (size_t)(*image)->height};
    return check(WebPDecode(file.bytes, file.size, &config), error);
}
