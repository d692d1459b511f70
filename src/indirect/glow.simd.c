#include "indirect/glow.h"

#include "shade/direct.simd.h"
#include "shade/sampling/emitters.simd.h"
#include "shade/sampling/sobol.simd.h"
#include "trace/closest_hit.simd.h"

static lit_point lit_point_of(const surface_point *point) {
    return (lit_point){wide3_splat(point->position), wide3_splat(point->normal)};
}

// Each way's pdf counts as often as it is sampled.
static wide_float sample_weight(const glow_estimator *glow, wide_float pdf, wide_float cosine) {
    return wide_keep(wide_is_positive(pdf), mis_weight(pdf * (float)glow->sample_count,
                                                       cosine * ((float)glow->gather_count / PI_F)));
}

vec3 KERNEL(glow_sample)(const glow_estimator *glow, const surface_point *point, uint32_t seed) {
    const emitter_scope scope = {glow->emitters, glow->bvh->world, NULL};
    const lit_point lit = lit_point_of(point);
    vec3 sum = vec3_splat(0);
    for (int first = 0; first < glow->sample_count; first += LANES) {
        const sobol_sampler sampler = {reverse_bits((wide_uint)(wide_lane_numbers() + first)),
                                       mix_bits(seed + (wide_uint){0})};
        const wide_vec2 u = sobol_pair(&sampler, 0);
        light_sample sample;
        KERNEL(emitters_sample)(&scope, &lit, &u, sobol_pair(&sampler, 1).x, &sample);
        const wide_float cosine = wide3_dot(sample.wi, lit.normal);
        const wide_vec3 value =
            finite_radiance(wide3_scale(sample.weight, cosine * sample_weight(glow, sample.pdf, cosine)));
        const wide_ray rays = {lit.position, wide3_subtract(sample.target, lit.position), wide_splat(1),
                               sobol_hash(&sampler, 2)};
        const uint32_t lanes =
            wide_bits(wide_is_positive(wide3_largest(value)) &
                      wide_is_positive(wide3_dot(sample.wi, wide3_splat(point->face_normal))) &
                      wide_less(wide3_length(rays.direction), wide_splat(glow->reach)));
        FOR_EACH_BIT (lane,
                      lanes & ~KERNEL(trace_occluded)(glow->bvh, &rays, lanes, TRACE_SKIP_TRANSMISSIVE)) {
            sum = vec3_add(sum, wide3_lane(value, (int)lane));
        }
    }
    return vec3_scale(sum, 1 / (PI_F * (float)glow->sample_count));
}

float KERNEL(glow_gather_weight)(const glow_estimator *glow, const surface_point *point, surface_hit hit,
                                 vec3 offset) {
    const lit_point lit = lit_point_of(point);
    const wide_vec3 offsets = wide3_splat(offset);
    const wide_float pdf = KERNEL(emitters_pdf)(glow->emitters, &lit, hit.instance,
                                                wide_int_splat((int32_t)hit.triangle), &offsets);
    return 1 - sample_weight(glow, pdf, wide3_dot(wide3_normalize(offsets), lit.normal))[0];
}
