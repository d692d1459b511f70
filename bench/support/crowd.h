// A scene of 96 overlapping spheres and tori in no order, 184,000 triangles in all, under a sun and some
// point lights: at 1920x1080, one sample, with no AO or shadows.
#ifndef BENCH_SUPPORT_CROWD_H
#define BENCH_SUPPORT_CROWD_H

#include "support/bench.h"

// Writes the scene file and returns its path. A `range` of 0 is unlimited.
bench_text crowd_file(const char *folder, int point_lights, double range);

#endif
