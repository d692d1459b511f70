// Interference in a thin film: Belcour and Barla, "A Practical Extension to Microfacet Theory for the
// Modeling of Varying Iridescence" (2017), without polarisation, as KHR_materials_iridescence has it.
#ifndef SHADE_THIN_FILM_SIMD_H
#define SHADE_THIN_FILM_SIMD_H

#include "base/wide_vector.h"

typedef struct thin_film {
    float ior;
    wide_float thickness; // in nanometres
    wide_float cosine;    // of the view, in the air
} thin_film;

// The reflectance of the film over a base that would have this one at normal incidence.
wide_vec3 KERNEL(thin_film_reflectance)(const thin_film *film, const wide_vec3 *base_f0);

#endif
