// A direction towards a light, chosen for next-event estimation.
#ifndef SHADE_SAMPLING_LIGHT_SAMPLE_SIMD_H
#define SHADE_SAMPLING_LIGHT_SAMPLE_SIMD_H

#include "base/wide_vector.h"

#define GREATEST_PDF 1e30F

typedef struct light_sample {
    wide_vec3 wi;
    wide_vec3 weight;  // the radiance over the pdf; 0 where there is none
    wide_float pdf;    // by solid angle; 0 for a light that no sampled BSDF finds
    wide_vec3 target;  // where its shadow ray ends, unless it is distant
    wide_mask is_lamp; // one of the scene's `lights`, and not a surface or the sky
    wide_mask is_unshadowed;
    bool is_distant;
} light_sample;

// Veach's power heuristic. It is 1 for a pdf of 0, which stands for a delta.
WIDE_INLINE wide_float mis_weight(wide_float pdf, wide_float other_pdf) {
    const wide_float ratio = wide_keep(wide_is_positive(pdf), other_pdf / pdf);
    return 1.0F / (1.0F + ratio * ratio);
}

#endif
