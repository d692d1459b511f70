// A material as it is at particular points, with its maps looked up.
#ifndef SHADE_FINISH_SIMD_H
#define SHADE_FINISH_SIMD_H

#include "shade/relief.simd.h"

typedef struct finish {
    wide_vec3 albedo, emissive;
    wide_float opacity;
    wide_float metallic, roughness;
    wide_float openness;       // to ambient light, by the occlusion map and the relief's cavities
    wide_vec3 normal;          // after normal mapping
    self_shadows self_shadows; // through `relief`
    relief relief;
} finish;

// The surface must be complete.
void KERNEL(finish_evaluate)(finish *result, const surface *point, int anisotropy);

// Opacity alone, for masks. The surface need not be complete.
wide_float KERNEL(finish_opacity)(const surface *point, int anisotropy);

#endif
