// Looking up the bounce.
#ifndef INDIRECT_BOUNCE_SIMD_H
#define INDIRECT_BOUNCE_SIMD_H

#include "indirect/bounce.h"
#include "shade/ambient.simd.h"

// Fills in the bounce and the reflection, as far as the settings ask for them.
void KERNEL(bounce_look_up)(bounce_field *indirect, int worker, const ao_query *query,
                            const specular_lobe *lobe, surroundings *seen);

#endif
