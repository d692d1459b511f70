#include "render/tone_image.h"

#include "base/context.h"
#include "base/reserved.h"
#include "image/image.h"
#include "tessera/render.h"

_Static_assert((int)TSR_TONE_NEUTRAL == TONE_NEUTRAL && (int)TSR_TONE_ACES == TONE_ACES &&
                   (int)TSR_TONE_NONE == TONE_NONE,
               "the curves are numbered alike");

enum { PIXELS_A_TASK = 1 << 14 };

tsr_tone_options tsr_default_tone_options(void) {
    return (tsr_tone_options){.curve = TSR_TONE_NEUTRAL};
}

static bool check(const tsr_image *linear, const tsr_tone_options *options, tsr_error *error) {
    if (linear->type != TSR_FLOAT || linear->channels < 1 || linear->channels > 4) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error,
                       "only an image of 1 to 4 channels of floats can be tone mapped");
    }
    const float *behind = options->background;
    if ((unsigned)options->curve > TSR_TONE_NONE || !(fabs(options->exposure) <= 64) ||
        !isfinite(behind[0] + behind[1] + behind[2])) {
        return FAIL_AS(
            TSR_ERROR_ARGUMENT, error,
            "tone mapping needs a known curve, an exposure from -64 to 64, and a finite background");
    }
    return RESERVED_CHECK(tsr_tone_options, options, error);
}

tsr_image *tsr_tone_map(tsr_context *context, const tsr_image *linear, const tsr_tone_options *options,
                        tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_tone_options defaults = tsr_default_tone_options();
    options = options ? options : &defaults;
    if (!check(linear, options, error)) {
        return NULL;
    }
    const float *behind = options->background;
    tone_job job = {.linear = linear,
                    .display = tsr_image_create(linear->width, linear->height,
                                                image_has_alpha(linear) && !options->has_background ? 4 : 3,
                                                TSR_UINT8, error),
                    .curve = (tone_curve)options->curve,
                    .exposure = (float)portable_exp2(options->exposure),
                    .background =
                        options->has_background ? (vec4){behind[0], behind[1], behind[2], 1} : (vec4){0}};
    if (job.display) {
        job.display->pixel_revision = linear->pixel_revision;
        srgb_table_fill(&job.srgb);
        pool_run_ranges(context->workers, image_pixel_count(linear), PIXELS_A_TASK,
                        KERNEL_FOR(context->isa, tone_map_pixels), &job);
    }
    return job.display;
}
