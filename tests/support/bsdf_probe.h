// The BSDF of a world's first instance, a plane that faces +Y, for plain code to question.
#ifndef SUPPORT_BSDF_PROBE_H
#define SUPPORT_BSDF_PROBE_H

#include "shade/albedo_tables.h"

typedef struct bsdf_setup {
    const world *world;
    albedo_tables tables;
    vec3 wo;
    float eta;
    bool multiscatter;
} bsdf_setup;

// Means over a lattice of `side` squared directions or samples. The moments are of the direction, weighted by
// the green value, and so tell apart two lobes that hold the same energy.
typedef struct bsdf_integrals {
    vec3 albedo;
    vec3 moments;
    float probability; // that a sample goes on
} bsdf_integrals;

// Of bsdf_evaluate and bsdf_pdf over the sphere.
KERNEL_DECLARE(bsdf_integrals, integrate_evaluated, const bsdf_setup *setup, int side);

// Of bsdf_take_sample.
KERNEL_DECLARE(bsdf_integrals, integrate_sampled, const bsdf_setup *setup, int side);

#endif
