#include "shade/thin_film.simd.h"

#include "shade/microfacet.simd.h"

// A Gaussian of the fit to CIE's colour matching functions, over wavenumber in turns a metre.
typedef struct gaussian {
    double height, center, variance;
} gaussian;

static const gaussian MATCHING[] = {{5.4856e-13, 1.6810e6, 4.3278e9},
                                    {4.4201e-13, 1.7953e6, 9.3046e9},
                                    {5.2481e-13, 2.2084e6, 6.6121e9},
                                    {9.7470e-14, 2.2399e6, 4.5282e9}}; // X has a second

// Its Fourier transform, at a path difference in nanometres.
static wide_float response(const gaussian *curve, wide_float difference) {
    const float area = (float)(curve->height * sqrt(2 * PI * curve->variance) / 1.0685e-7);
    const float decay = (float)(4 * PI * PI * 1e-18 * curve->variance);
    return area * wide_on_circle(difference * (float)(1e-9 * curve->center)).x *
           wide_exp(-decay * difference * difference);
}

// In linear Rec. 709. Each of X, Y and Z is multiplied by its `sign`, which stands for a phase shift of pi.
static wide_vec3 sensitivity(wide_float difference, wide_vec3 sign) {
    static const affine rgb_from_xyz = {.x = {3.2404542F, -0.9692660F, 0.0556434F},
                                        .y = {-1.5371385F, 1.8760108F, -0.2040259F},
                                        .z = {-0.4985314F, 0.0415560F, 1.0572252F}};
    const wide_vec3 xyz = {response(&MATCHING[0], difference) + response(&MATCHING[3], difference),
                           response(&MATCHING[1], difference), response(&MATCHING[2], difference)};
    return wide3_transform_direction(&rgb_from_xyz, wide3_multiply(xyz, sign));
}

WIDE_INLINE wide_float schlick_between(wide_float far_ior, float near_ior, wide_float cosine) {
    const wide_float amplitude = (far_ior - near_ior) / (far_ior + near_ior);
    return wide_lerp(amplitude * amplitude, wide_splat(1), schlick_weight(cosine));
}

WIDE_INLINE wide_float ior_of(wide_float f0) {
    const wide_float amplitude = wide_sqrt(wide_clamp(f0, 0, 0.9999F));
    return (1.0F + amplitude) / (1.0F - amplitude);
}

// A round trip in the film shifts the phase by pi, unless the base has the lower index.
WIDE_INLINE wide_float phase_sign(wide_float base_ior, float film_ior) {
    return wide_select(wide_less(base_ior, wide_splat(film_ior)), wide_splat(1), wide_splat(-1));
}

// The Airy sum of one colour, to the second order.
static wide_float airy_sum(wide_float top, wide_float bottom, wide_float first, wide_float second) {
    const wide_float through = 1.0F - top;
    const wide_float round_trip = wide_clamp(top * bottom, 1e-5F, 0.9999F);
    const wide_float inner = through * through * bottom / (1.0F - round_trip);
    return wide_at_least(
        top + inner + 2.0F * (inner - through) * (wide_sqrt(round_trip) * first + round_trip * second), 0);
}

wide_vec3 KERNEL(thin_film_reflectance)(const thin_film *film, const wide_vec3 *base_f0) {
    const wide_float inner_cosine = refracted_cosine(film->cosine, wide_splat(film->ior));
    const wide_float top = schlick_between(wide_splat(film->ior), 1, film->cosine);
    const wide_vec3 base = {ior_of(base_f0->x), ior_of(base_f0->y), ior_of(base_f0->z)};
    const wide_float difference = 2 * film->ior * film->thickness * inner_cosine;
    const wide_vec3 first =
        sensitivity(difference, (wide_vec3){phase_sign(base.x, film->ior), phase_sign(base.y, film->ior),
                                            phase_sign(base.z, film->ior)});
    const wide_vec3 second = sensitivity(2.0F * difference, wide3_grey(wide_splat(1)));
    return (wide_vec3){airy_sum(top, schlick_between(base.x, film->ior, inner_cosine), first.x, second.x),
                       airy_sum(top, schlick_between(base.y, film->ior, inner_cosine), first.y, second.y),
                       airy_sum(top, schlick_between(base.z, film->ior, inner_cosine), first.z, second.z)};
}
