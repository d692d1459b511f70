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

    // Each of the rest is set only if the material has its lobe.
    unsigned lobes;
    wide_float specular;
    wide_vec3 specular_color;
    wide_float transmission;
    wide_float thickness; // in world units; with either kind of transmission
    wide_float diffuse_transmission;
    wide_vec3 diffuse_transmission_color;
    wide_float clearcoat, clearcoat_roughness;
    wide_vec3 clearcoat_normal;
    wide_vec3 sheen_color;
    wide_float sheen_roughness;
    wide_float anisotropy;
    wide_vec3 anisotropy_tangent; // of any length
    wide_float iridescence, iridescence_thickness;
} material_inputs;

// The surface must be complete.
void KERNEL(material_evaluate)(material_inputs *result, const surface *point, int anisotropy);

// Opacity alone, for masks. The surface need not be complete.
wide_float KERNEL(material_opacity)(const surface *point, int anisotropy);

#endif
