// Sheets of reduced pictures: a sweep's contact sheet, and the strips of a Markdown summary.
#ifndef REVIEW_THUMBNAIL_H
#define REVIEW_THUMBNAIL_H

#include "review/picture.h"
#include "tessera/review.h"

enum { SHEET_GAP = 8, SHEET_PAPER = 28, SHEET_FAINT_INK = 165, SHEET_INK = 245 };

// Blank, in 8-bit RGB.
tsr_image *sheet_create(int width, int height, tsr_error *error);

// The size of an image once it is reduced, by a whole factor, to fit.
tsr_rectangle thumbnail_size(int width, int height, int max_width, int max_height);

typedef enum thumbnail_filter {
    THUMBNAIL_MEAN,
    THUMBNAIL_VIVID, // the most saturated pixel, so that a heat map keeps its lone changes
} thumbnail_filter;

// At the top left of `cell`, reduced to fit it.
void thumbnail_draw(tsr_image *sheet, tsr_rectangle cell, const tsr_image *image, thumbnail_filter filter);

#endif
