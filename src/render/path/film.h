// What a picture's paths add up to. Each pixel sums its samples in order, so a film that is taken up again
// comes to the bits of one that never stopped.
#ifndef RENDER_PATH_FILM_H
#define RENDER_PATH_FILM_H

#include "render/path/wavefront.h"

enum { BLOCK_SIDE = 16 };

_Static_assert(BLOCK_SIDE *BLOCK_SIDE == BATCH_PIXELS, "a batch is of one block");

BEGIN_UNPADDED
typedef struct film_pixel {
    double light[LIGHT_PARTS][3];
    double luminance_squares;
    double sky[3], arriving, unshadowed; // as in ground_result
    int32_t samples, on_surface, on_ground, unused;
} film_pixel;

// A pixel that has fewer samples than its block has stopped for good.
typedef struct film_block {
    int32_t left, top, width, height;
    int64_t samples;
    film_pixel pixels[BATCH_PIXELS]; // in rows of BLOCK_SIDE
} film_block;
END_UNPADDED

// Sets up the block's next batch, which may have no pixels. `exposure` is a factor.
void film_plan_batch(const film_block *block, const path_settings *settings, float exposure,
                     path_batch *batch);
void film_add_batch(film_block *block, const path_batch *batch);

// The means, before exposure. The light is multiplied by alpha.
typedef struct developed_pixel {
    vec3 light[LIGHT_PARTS];
    float alpha;
} developed_pixel;

developed_pixel film_develop(const film_pixel *pixel, bool has_sky_behind);

// The standard error of the luminance, over the luminance or NOISE_FLOOR, whichever is more after exposure.
// It takes the samples to be independent, so it overstates the error of stratified ones.
#define NOISE_FLOOR 0.05
float film_noise(const film_pixel *pixel, float exposure);

#endif
