// A scene of overlapping spheres and tori in no order, of 1,900 triangles each, under a sun and some point
// lights: at 1920x1080 and one sample, with no AO or shadows.
#ifndef BENCH_SUPPORT_CROWD_H
#define BENCH_SUPPORT_CROWD_H

#include "support/bench.h"

typedef struct crowd {
    int meshes, point_lights;
    double range; // of the point lights; 0 is unlimited
} crowd;

// Writes the scene file and returns its path.
bench_text crowd_file(const char *folder, crowd wanted);

#endif
