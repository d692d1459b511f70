// A material as it is at particular points, with its maps looked up.
#ifndef SHADE_MATERIAL_INPUTS_SIMD_H
#define SHADE_MATERIAL_INPUTS_SIMD_H

#include "shade/relief.simd.h"

typedef struct material_inputs {
    wide_vec3 albedo, emissive;
    wide_float opacity;
    wide_float metallic, roughness;
    wide_float openness;       // to ambient light, by the occlusion map and the relief's cavities
    wide_vec3 normal;          // after normal mapping
    self_shadows self_shadows; // through `relief`
    relief relief;
} material_inputs;

// The surface must be complete.
void KERNEL(material_evaluate)(material_inputs *result, const surface *point, int anisotropy);

// Opacity alone, for masks. The surface need not be complete.
wide_float KERNEL(material_opacity)(const surface *point, int anisotropy);

#endif
