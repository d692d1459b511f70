// Changing the size of a picture.
#ifndef IMAGE_RESAMPLE_H
#define IMAGE_RESAMPLE_H

#include "image/image.h"

// Gives linear float RGBA with the colour multiplied by alpha; integers are taken to be sRGB. The picture
// covers the new size, so if that has another shape, two sides are cut off evenly. Shrinking averages areas,
// and enlarging is bilinear.
tsr_image *image_resample(const tsr_image *picture, int width, int height, tsr_error *error);

#endif
