// Tessera's public API. Programs include this header alone.
//
// A function that can fail takes a tsr_error last, returns false or NULL, and leaves the reason there. The
// error may be NULL, and NULL options are the default ones.
//
// A struct that the caller holds ends in `reserved` words, which later versions turn into members. Its size
// never changes, and its tsr_default_ function gives the new members their values, so a compiled program
// keeps working. Reserved words that are not 0 are refused. A struct that the library owns grows at its end.
#ifndef TESSERA_H
#define TESSERA_H

#ifdef __cplusplus
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
extern "C" {
#endif

#include "tessera/bake.h"
#include "tessera/camera.h"
#include "tessera/context.h"
#include "tessera/image.h"
#include "tessera/render.h"
#include "tessera/review.h"
#include "tessera/scene.h"
#include "tessera/sequence.h"
#include "tessera/sheet.h"

#ifdef __cplusplus
}
#endif

#endif
