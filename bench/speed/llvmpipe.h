// The peer: Mesa's llvmpipe, through surfaceless EGL, drawing a Tessera scene with the shaders beside this
// file.
//
// The scene's first light is a sun and the others are unlimited point lights. Its meshes have normals, and
// its materials all have the same maps: none; colour, normal and height on a plane; or all five of glTF's
// core.
#ifndef BENCH_SPEED_LLVMPIPE_H
#define BENCH_SPEED_LLVMPIPE_H

#include "scene/scene.h"
#include "support/bench.h"

typedef struct llvmpipe llvmpipe;

// Uploads everything, and compiles the shaders by drawing once. A process may have only one.
llvmpipe *llvmpipe_create(const tsr_scene *scene, int threads);
void llvmpipe_free(llvmpipe *peer);

// Mesa's version, LLVM's and the vector width.
bench_text llvmpipe_name(void);

// The milliseconds from clearing to finished pixels.
double llvmpipe_draw(const llvmpipe *peer);

// The last picture drawn, as 8-bit RGB. The caller frees it.
tsr_image *llvmpipe_picture(const llvmpipe *peer);

#endif
