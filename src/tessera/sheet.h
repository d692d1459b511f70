// Contact sheets.
#ifndef TESSERA_SHEET_H
#define TESSERA_SHEET_H

#include "image.h"

enum { TSR_MAX_SHEET_PICTURES = 2500 };

typedef struct tsr_sheet tsr_sheet;

TSR_API tsr_sheet *tsr_sheet_create(tsr_error *error);
TSR_API void tsr_sheet_free(tsr_sheet *sheet);

// Keeps a copy of at most 256 pixels a side, and a label of one or two lines. A NULL picture leaves a gap.
// Floats are linear, and are clamped.
TSR_API bool tsr_sheet_add(tsr_sheet *sheet, const tsr_image *picture, const char *label, tsr_error *error);

// 8-bit RGB. With 0 columns, the grid is about square.
TSR_API tsr_image *tsr_sheet_draw(const tsr_sheet *sheet, int columns, tsr_error *error);

#endif
