// A light that is skipped for a whole vector would have added exact zeros, so no lane depends on its
// neighbours.
#include "shade/direct.simd.h"

#include "shade/shadow/receive.simd.h"

typedef struct incidence {
    wide_vec3 to_light;
    wide_float falloff;
} incidence;

// As in KHR_lights_punctual. False if no lane is within range.
WIDE_INLINE bool find_incidence(const shader_light *lamp, wide_vec3 position, incidence *ray) {
    const light *source = lamp->source;
    if (source->type == LIGHT_DIRECTIONAL) {
        *ray = (incidence){wide3_splat(vec3_scale(source->direction, -1)), wide_splat(1)};
        return true;
    }
    const wide_vec3 offset = wide3_subtract(wide3_splat(source->position), position);
    const wide_float distance_squared = wide_at_least(wide3_dot(offset, offset), 1e-30F);
    const wide_float reach = distance_squared * lamp->per_range_squared;
    if (!wide_any(wide_less(reach, wide_splat(1)))) {
        return false;
    }
    const wide_float per_distance = 1.0F / wide_sqrt(distance_squared);
    ray->to_light = wide3_scale(offset, per_distance);
    ray->falloff = wide_at_least(1.0F - reach * reach, 0) * per_distance * per_distance;
    if (source->type == LIGHT_SPOT) {
        const wide_float cosine = -wide3_dot(ray->to_light, wide3_splat(source->direction));
        const wide_float share = wide_saturate(cosine * lamp->cone_scale + lamp->cone_offset);
        ray->falloff *= share * share;
    }
    return true;
}

static wide_float visibility(const shader *frame, const shader_light *lamp, const surface *point,
                             const finish *look, const wide_vec3 *to_light, wide_mask lit) {
    wide_float share = wide_splat(1);
    if (point->object->source->receives_shadows && !point->object->is_sprite) {
        share = KERNEL(shadow_receive)(frame, lamp, point, to_light, lit);
    }
    if (look->shadows_itself) {
        share *= KERNEL(relief_light)(&look->relief, to_light, lit & wide_is_positive(share));
    }
    return share;
}

direct_light KERNEL(light_directly)(const shader *frame, const light_list *list, const surface *point,
                                    const finish *look, const brdf *model, wide_float diffuse_share) {
    direct_light total = {0};
    const bool shadow_only = point->object->material->shadow_only;
    for (size_t i = 0; i < list->count; i++) {
        const shader_light *lamp = list->lights[i];
        incidence ray;
        if (!find_incidence(lamp, point->position, &ray)) {
            continue;
        }
        const wide_float cosine = wide_at_least(wide3_dot(model->normal, ray.to_light), 0);
        const wide_float unshadowed = cosine * ray.falloff;
        const wide_mask lit = wide_is_positive(unshadowed);
        if (!wide_any(lit)) {
            continue;
        }
        wide_float arriving = unshadowed;
        if (lamp->source->shadows != SHADOWS_NONE) {
            const wide_vec3 to_light = ray.to_light;
            arriving = wide_keep(lit, arriving * visibility(frame, lamp, point, look, &to_light, lit));
        }
        const wide_vec3 strength = wide3_splat(lamp->strength);
        if (shadow_only) {
            total.arriving += luminance(strength) * arriving * diffuse_share;
            total.unshadowed += luminance(strength) * unshadowed;
        } else {
            const wide_vec3 reflectance = brdf_reflectance(model, ray.to_light, cosine, diffuse_share);
            total.radiance =
                wide3_add_scaled(total.radiance, wide3_multiply(reflectance, strength), arriving);
        }
    }
    return total;
}
