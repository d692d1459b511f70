// A light that is skipped for a whole vector would have added exact zeros, so no lane depends on its
// neighbours.
//
// One light is a long chain of roots and divisions, each waiting for the last. So lights go in groups,
// through three short loops whose rounds the processor can overlap.
#include "shade/direct.simd.h"

#include "shade/panel.simd.h"
#include "shade/shadow/glass.simd.h"
#include "shade/shadow/receive.simd.h"

enum { LIGHTS_A_GROUP = 32 };

typedef struct incidence {
    const prepared_light *lamp;
    wide_vec3 to_light;
    wide_float cosine;   // with the normal; not negative
    wide_float arriving; // the share of the light's strength, that cosine included
    brdf_response response;
    wide_vec3 tint; // by the glass in its way; set only if the frame has any
} incidence;

static bool find_panel_incidence(wide_vec3 position, wide_vec3 normal, incidence *ray) {
    const wide_vec3 irradiance = KERNEL(panel_irradiance)(ray->lamp->source, &position);
    const wide_vec3 offset = wide3_subtract(wide3_splat(ray->lamp->source->position), position);
    const wide_float reach = wide3_dot(offset, offset) * ray->lamp->per_range_squared;
    ray->to_light = wide3_normalize_or(irradiance, normal);
    ray->cosine = wide_at_least(wide3_dot(normal, ray->to_light), 0);
    ray->arriving = wide_at_least(wide3_dot(normal, irradiance), 0) * wide_at_least(1.0F - reach * reach, 0);
    return wide_any(wide_is_positive(ray->arriving));
}

// As in KHR_lights_punctual, before shadows. False if no lane is lit.
WIDE_INLINE bool find_incidence(const prepared_light *lamp, wide_vec3 position, wide_vec3 normal,
                                incidence *ray) {
    const light *source = lamp->source;
    ray->lamp = lamp;
    if (source->type == LIGHT_DIRECTIONAL) {
        ray->to_light = wide3_splat(vec3_scale(source->direction, -1));
        ray->arriving = ray->cosine = wide_at_least(wide3_dot(normal, ray->to_light), 0);
        return wide_any(wide_is_positive(ray->cosine));
    }
    if (source->panel != PANEL_NONE) {
        return find_panel_incidence(position, normal, ray);
    }
    const wide_vec3 offset = wide3_subtract(wide3_splat(source->position), position);
    const wide_float distance_squared = wide_at_least(wide3_dot(offset, offset), 1e-30F);
    const wide_float height = wide_at_least(wide3_dot(normal, offset), 0);
    wide_float share = height;
    if (lamp->per_range_squared > 0) {
        const wide_float reach = distance_squared * lamp->per_range_squared;
        share *= wide_at_least(1.0F - reach * reach, 0);
    }
    if (!wide_any(wide_is_positive(share))) {
        return false;
    }
    const wide_float per_square = 1.0F / distance_squared;
    const wide_float per_distance = wide_sqrt(distance_squared) * per_square;
    ray->to_light = wide3_scale(offset, per_distance);
    ray->cosine = height * per_distance;
    ray->arriving = share * per_distance * per_square;
    if (source->type != LIGHT_SPOT) {
        return true;
    }
    const wide_float on_axis = -wide3_dot(ray->to_light, wide3_splat(source->direction));
    const wide_float in_cone = wide_saturate(on_axis * lamp->cone_scale + lamp->cone_offset);
    ray->arriving *= in_cone * in_cone;
    return wide_any(wide_is_positive(in_cone));
}

static bool receives_shadows(const drawable *object) {
    return object->source->receives_shadows && !object->is_sprite;
}

static wide_float visibility(const frame_lighting *lighting, const surface *point,
                             const material_inputs *inputs, const incidence *ray) {
    const wide_mask lit = wide_is_positive(ray->arriving);
    const bool casts_shadows = ray->lamp->source->shadows != SHADOWS_NONE;
    wide_float share = wide_keep(lit, wide_splat(1));
    if (casts_shadows && receives_shadows(point->object)) {
        share = KERNEL(shadow_receive)(lighting, ray->lamp, point, &ray->to_light, lit);
    }
    if (inputs->self_shadows == SELF_SHADOWS_ALWAYS ||
        (inputs->self_shadows == SELF_SHADOWS_AS_LIGHT && casts_shadows)) {
        share *= KERNEL(relief_light)(&inputs->relief, &ray->to_light, wide_is_positive(share));
    }
    return share;
}

WIDE_INLINE void cast_shadows(const frame_lighting *lighting, const surface *point,
                              const material_inputs *inputs, incidence *ray) {
    if (ray->lamp->source->shadows != SHADOWS_NONE || inputs->self_shadows == SELF_SHADOWS_ALWAYS) {
        ray->arriving *= visibility(lighting, point, inputs, ray);
    }
    if (lighting->glass) {
        ray->tint =
            ray->lamp->source->shadows != SHADOWS_NONE && receives_shadows(point->object)
                ? KERNEL(shadow_through_glass)(lighting, ray->lamp, point, wide_is_positive(ray->arriving))
                : wide3_grey(wide_splat(1));
    }
}

WIDE_INLINE wide_vec3 tinted_strength(const frame_lighting *lighting, const incidence *ray) {
    const wide_vec3 strength = wide3_splat(ray->lamp->strength);
    return lighting->glass ? wide3_multiply(strength, ray->tint) : strength;
}

wide_vec3 KERNEL(light_directly)(const frame_lighting *lighting, const light_list *list, const surface *point,
                                 const material_inputs *inputs, const brdf *model, wide_float diffuse_share) {
    const brdf_terms terms = brdf_terms_of(model, diffuse_share);
    wide_vec3 radiance = wide3_grey(wide_splat(0));
    for (size_t next = 0; next < list->count;) {
        incidence group[LIGHTS_A_GROUP];
        incidence *end = group;
        for (; next < list->count && end < group + LIGHTS_A_GROUP; next++) {
            if (find_incidence(list->lights[next], point->position, model->normal, end)) {
                cast_shadows(lighting, point, inputs, end++);
            }
        }
        for (incidence *ray = group; ray < end; ray++) {
            ray->response = brdf_respond(model, &terms, ray->to_light, ray->cosine);
        }
        for (const incidence *ray = group; ray < end; ray++) {
            const wide_vec3 reflected = brdf_reflect(model, &terms, ray->response, ray->arriving);
            radiance = wide3_add(radiance, wide3_multiply(reflected, tinted_strength(lighting, ray)));
        }
    }
    return radiance;
}

// As for a surface that faces the light.
static bool find_arrival(const prepared_light *lamp, wide_vec3 position, incidence *ray) {
    const light *source = lamp->source;
    const wide_vec3 to_light = source->panel != PANEL_NONE
                                   ? wide3_normalize(KERNEL(panel_irradiance)(source, &position))
                               : source->type == LIGHT_DIRECTIONAL
                                   ? wide3_splat(vec3_scale(source->direction, -1))
                                   : wide3_normalize(wide3_subtract(wide3_splat(source->position), position));
    return find_incidence(lamp, position, to_light, ray);
}

// Light from behind a solid counts where a ray leaves it, and not where it enters.
static wide_mask lanes_lit_from_behind(const surface *point, unsigned lobes) {
    if (lobes & LOBE_REFRACTION && !(lobes & LOBE_DIFFUSE_TRANSMISSION)) {
        return point->back;
    }
    return wide_mask_from_bits(lobes & (LOBE_TRANSMISSION | LOBE_DIFFUSE_TRANSMISSION) ? ALL_LANE_BITS : 0);
}

wide_vec3 KERNEL(light_bsdf_directly)(const frame_lighting *lighting, const light_list *list,
                                      const surface *point, const material_inputs *inputs, const bsdf *model,
                                      wide_float diffuse_share) {
    const wide_mask translucent = lanes_lit_from_behind(point, model->lobes);
    const bool transmits = model->lobes & (LOBE_TRANSMISSION | LOBE_DIFFUSE_TRANSMISSION);
    // Behind other surfaces, glass's faintest glints are not worth rays to the light, and its brightest would
    // sparkle wherever the rays to it are scattered.
    const bool is_glint = lighting->incoherent && model->lobes & LOBE_TRANSMISSION;
    const float faintest = is_glint ? 1e-3F : 0;
    const wide_vec3 brightest = wide3_grey(
        wide_select(model->base.is_smooth, wide_splat(FLT_MAX), wide_splat(is_glint ? 1 : FLT_MAX)));
    const bool has_back = wide_any(translucent);
    surface turned;
    if (has_back) {
        KERNEL(surface_turn_over)(&turned, point);
    }
    wide_vec3 radiance = wide3_grey(wide_splat(0));
    for (size_t i = 0; i < list->count; i++) {
        incidence front;
        if (!find_arrival(list->lights[i], point->position, &front)) {
            continue;
        }
        const wide_vec3 value =
            wide3_min(KERNEL(bsdf_evaluate_punctual)(model, &front.to_light, diffuse_share), brightest);
        const wide_mask behind =
            transmits ? wide_is_negative(wide3_dot(point->normal, front.to_light)) : wide_mask_from_bits(0);
        front.arriving = wide_keep(wide_less(wide_splat(faintest), wide3_largest(value)), front.arriving);
        incidence back = front;
        front.arriving = wide_keep(~behind, front.arriving);
        cast_shadows(lighting, point, inputs, &front);
        wide_vec3 arriving = wide3_scale(tinted_strength(lighting, &front), front.arriving);
        if (has_back && wide_any(behind & translucent)) {
            back.arriving = wide_keep(behind & translucent, back.arriving);
            cast_shadows(lighting, &turned, inputs, &back);
            arriving =
                wide3_select(behind, wide3_scale(tinted_strength(lighting, &back), back.arriving), arriving);
        }
        radiance = wide3_add_scaled(radiance, wide3_multiply(value, arriving), wide_splat(PI_F));
    }
    return radiance;
}

direct_brightness KERNEL(direct_brightness_at)(const frame_lighting *lighting, const light_list *list,
                                               const surface *point, const material_inputs *inputs) {
    direct_brightness total = {wide_splat(0), wide_splat(0)};
    for (size_t i = 0; i < list->count; i++) {
        incidence ray;
        if (find_incidence(list->lights[i], point->position, inputs->normal, &ray)) {
            const wide_float strength = luminance(wide3_splat(ray.lamp->strength));
            total.unshadowed += strength * ray.arriving;
            cast_shadows(lighting, point, inputs, &ray);
            total.arriving += luminance(tinted_strength(lighting, &ray)) * ray.arriving;
        }
    }
    return total;
}
