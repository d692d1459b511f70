// Tessera's public API. Programs include this header alone.
//
// A function that can fail takes a tsr_error last, returns false or NULL, and leaves the reason there.
#ifndef TESSERA_H
#define TESSERA_H

#include "tessera/context.h"
#include "tessera/image.h"
#include "tessera/render.h"
#include "tessera/review.h"
#include "tessera/scene.h"

#endif
