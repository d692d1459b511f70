// A dense mesh of any size: rolling hills over the rectangle of 16 by 9 units in XZ, facing +Y.
#ifndef BENCH_SUPPORT_TERRAIN_H
#define BENCH_SUPPORT_TERRAIN_H

#include "support/bench.h"

// The path of a binary PLY of about this many triangles, without normals, which is written if it is missing.
bench_text terrain_file(const char *folder, int triangles);

#endif
