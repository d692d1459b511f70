// What reading and writing OpenEXR files share. Their colours are multiplied by alpha; a tsr_image's are not.
#ifndef IMAGE_FORMATS_EXR_H
#define IMAGE_FORMATS_EXR_H

#include "image/formats/formats.h"

#include <openexr.h>

// The name of one of an image's channels in the file.
static inline const char *exr_channel_name(int channel, int channels) {
    static const char *const names[4][4] = {{"Y"}, {"Y", "A"}, {"R", "G", "B"}, {"R", "G", "B", "A"}};
    return names[channels - 1][channel];
}

// Without a handler the library prints, and its result codes say enough.
static inline void exr_stay_quiet(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

// Has the library see a channel as rows of floats that begin at `plane`.
static inline void exr_use_plane(exr_coding_channel_info_t *channel, float *plane) {
    channel->decode_to_ptr = (uint8_t *)plane;
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = sizeof(float);
    channel->user_line_stride = channel->width * (int32_t)sizeof(float);
}

#endif
