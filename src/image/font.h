// A small bitmap font for labelling pictures.
#ifndef IMAGE_FONT_H
#define IMAGE_FONT_H

#include "tessera/image.h"

// In pixels.
enum { FONT_ADVANCE = 12, FONT_LINE_HEIGHT = 22 };

// Draws one line in grey into an 8-bit RGB image, which must hold `width` by FONT_LINE_HEIGHT pixels at (x,
// y). Text that does not fit ends in dots, and characters beyond printable ASCII show as a box.
void font_draw(tsr_image *image, int x, int y, int width, const char *text, uint8_t ink);

#endif
