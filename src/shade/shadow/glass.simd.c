// Quick rays find how much of the light is behind glass, and one that is followed from surface to surface
// finds what the glass lets through.
#include "shade/shadow/glass.simd.h"

#include "shade/bsdf.simd.h"
#include "shade/medium.simd.h"
#include "shade/shadow/light_rays.simd.h"
#include "trace/closest_hit.simd.h"

enum { COVER_RAYS = 12, MOST_SURFACES = 24 };

typedef struct glass_walk {
    const frame_lighting *lighting;
    wide_ray ray; // with a unit direction
    wide_float width;
    wide_hit hits;
    wide_vec3 left;
    medium_stack media[LANES];
} glass_walk;

// As from the air on both sides: a ray that is not bent would be wholly reflected where the true one is not.
static wide_vec3 surface_transmittance(const glass_walk *walk, const surface *point) {
    const material *parameters = point->object->material;
    material_inputs inputs;
    bsdf model;
    KERNEL(material_evaluate)(&inputs, point, 1);
    inputs.lobes &= ~(unsigned)(LOBE_REFRACTION | LOBE_ROUGH_REFRACTION);
    KERNEL(bsdf_prepare)(&model, point, &inputs,
                         &(bsdf_options){&walk->lighting->tables, true, wide_splat(1)});
    return parameters->alpha == ALPHA_BLEND
               ? wide3_lerp(wide3_grey(wide_splat(1)), model.albedos.transmission, inputs.opacity)
               : model.albedos.transmission;
}

// For the lanes that have hit this instance.
static void pass_instance(glass_walk *walk, uint32_t index, wide_mask lanes) {
    const world *posed = walk->lighting->world;
    const drawable object = drawable_of(&posed->instances[index]);
    const int any = __builtin_ctz(wide_bits(lanes));
    const surface_hits hits = {
        wide_int_select(lanes, walk->hits.triangle, wide_int_splat(walk->hits.triangle[any])),
        {walk->hits.weight[0], walk->hits.weight[1]},
        wide_mask_from_bits(walk->hits.back),
        walk->ray.direction,
        walk->width,
        wide_int_splat(0)};
    surface point;
    KERNEL(surface_at_hits)(&point, &object, &hits);

    const material *through[LANES] = {0};
    FOR_EACH_BIT (lane, wide_bits(lanes)) {
        const bool back = walk->hits.back >> lane & 1;
        through[lane] = medium_before(posed, &walk->media[lane], index, back);
        if (object.lobes & LOBE_REFRACTION) {
            medium_cross(posed, &walk->media[lane], index, back);
        }
    }
    const wide_vec3 passed = wide3_multiply(surface_transmittance(walk, &point),
                                            medium_transmittance(through, walk->hits.distance));
    walk->left = wide3_select(lanes, wide3_multiply(walk->left, passed), walk->left);
    walk->ray.origin = wide3_select(
        lanes, wide3_add_scaled(point.position, point.face_normal, -KERNEL(surface_clearance)(&point)),
        walk->ray.origin);
    walk->ray.length -= wide_keep(lanes, walk->hits.distance);
}

static void walk_to_light(glass_walk *walk, uint32_t lanes) {
    const unsigned options = TRACE_TOWARDS_LIGHT | TRACE_ONLY_TRANSMISSIVE | TRACE_HIT_BLENDED;
    for (int count = 0; lanes != 0 && count < MOST_SURFACES; count++) {
        lanes = KERNEL(trace_closest_hit)(walk->lighting->rays, &walk->ray, lanes, options, &walk->hits);
        for (uint32_t rest = lanes; rest != 0;) {
            const int32_t index = walk->hits.instance[__builtin_ctz(rest)];
            const wide_mask same =
                wide_mask_from_bits(rest) & wide_int_equal(walk->hits.instance, wide_int_splat(index));
            pass_instance(walk, (uint32_t)index, same);
            rest &= ~wide_bits(same);
        }
        lanes &= wide_bits(wide_less(wide_splat(0x1p-12F), wide3_largest(walk->left)));
    }
}

wide_vec3 KERNEL(shadow_through_glass)(const frame_lighting *lighting, const prepared_light *lamp,
                                       const surface *point, wide_mask lanes) {
    const surface *own = point->on_own_mesh;
    light_rays rays = light_rays_from(
        lamp, wide3_add_scaled(own->position, own->face_normal, KERNEL(surface_clearance)(own)), point->seed,
        lighting->incoherent ? 1 : COVER_RAYS);
    wide_vec3 through = rays.to_center;
    wide_float covered = wide_splat(0);
    while (light_rays_next(&rays)) {
        const wide_mask above = lanes & wide_is_positive(wide3_dot(rays.ray.direction, own->face_normal));
        const wide_mask hit =
            lighting->incoherent
                ? above
                : wide_mask_from_bits(KERNEL(trace_any_hit)(lighting->glass, &rays.ray, wide_bits(above)));
        through = wide3_select(hit & ~wide_is_positive(covered), rays.ray.direction, through);
        covered += wide_keep(hit, wide_splat(1));
    }
    const wide_vec3 white = wide3_grey(wide_splat(1));
    if (!wide_any(wide_is_positive(covered))) {
        return white;
    }
    glass_walk walk = {lighting, rays.ray, point->pixel_size, .left = white};
    walk.ray.direction = wide3_normalize(through);
    walk.ray.length = wide_min(walk.ray.length * wide3_length(through), wide_splat(FLT_MAX));
    walk_to_light(&walk, wide_bits(wide_is_positive(covered)));
    return wide3_lerp(white, walk.left, covered / (float)rays.points.count);
}
