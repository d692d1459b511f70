// Frames in sequence: as an animated PNG, or as one PNG after another in a stream.
#ifndef TESSERA_SEQUENCE_H
#define TESSERA_SEQUENCE_H

#include "image.h"

#include <stdio.h>

// An animated PNG is held in memory until it is written.
enum { TSR_MAX_APNG_MIB = 1024 };

// An animated PNG that plays for ever.
typedef struct tsr_apng tsr_apng;

TSR_API tsr_apng *tsr_apng_create(double fps, tsr_error *error);
TSR_API void tsr_apng_free(tsr_apng *animation);

// Every frame has the first one's size and layout. After a failure, the animation can only be freed.
TSR_API bool tsr_apng_add(tsr_apng *animation, const tsr_image *frame, tsr_error *error);

// Writes the frames added so far, as tsr_write_file does.
TSR_API bool tsr_apng_write(tsr_apng *animation, const char *path, tsr_error *error);

// Appends a whole PNG file to the stream, and flushes it.
TSR_API bool tsr_stream_png(const tsr_image *frame, FILE *stream, tsr_error *error);

#endif
