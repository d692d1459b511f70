// The peer: Mesa's llvmpipe, through OSMesa, drawing a Tessera scene with the shaders beside this file.
//
// The scene's first light is a sun and the others are unlimited point lights. Its meshes have normals, and
// its materials either have no maps, or all have the same colour, normal and height maps on a plane.
#ifndef BENCH_SPEED_LLVMPIPE_H
#define BENCH_SPEED_LLVMPIPE_H

#include "scene/scene.h"
#include "support/bench.h"

typedef struct llvmpipe llvmpipe;

// Uploads everything, and compiles the shaders by drawing once. Only one may exist at a time, and the first
// one's thread count holds for the whole process.
llvmpipe *llvmpipe_create(const tsr_scene *scene, int threads);
void llvmpipe_free(llvmpipe *peer);

const char *llvmpipe_name(void);

// The milliseconds from clearing to finished pixels.
double llvmpipe_draw(const llvmpipe *peer);

// The last picture drawn, as 8-bit RGB. The caller frees it.
tsr_image *llvmpipe_picture(const llvmpipe *peer);

#endif
