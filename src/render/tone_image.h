// Tone mapping an image of floats.
#ifndef RENDER_TONE_IMAGE_H
#define RENDER_TONE_IMAGE_H

#include "base/kernel.h"
#include "render/srgb_table.h"
#include "scene/image_settings.h"
#include "tessera/image.h"

typedef struct tone_job {
    const tsr_image *linear;
    tsr_image *display;
    tone_curve curve;
    float exposure;  // as a factor
    vec4 background; // as in image_settings
    srgb_table srgb;
} tone_job;

// A pool task over ranges of pixels, whose job is a tone_job.
KERNEL_DECLARE(void, tone_map_pixels, void *job, size_t first, size_t end);

#endif
