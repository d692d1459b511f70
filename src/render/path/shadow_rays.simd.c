#include "render/path/shadow_rays.simd.h"

#include "trace/closest_hit.simd.h"

enum { MAX_PANES = 64 }; // behind more, it is dark

// The share of light that goes straight through one instance.
static wide_vec3 pane_transmittance(const path_scene *scene, const drawable *object,
                                    const surface_hits *hits) {
    if ((object->lobes & (LOBE_TRANSMISSION | LOBE_REFRACTION)) != LOBE_TRANSMISSION) {
        return (wide_vec3){0};
    }
    surface point;
    material_inputs inputs;
    bsdf model;
    KERNEL(surface_at_hits)(&point, object, hits);
    KERNEL(material_evaluate)(&inputs, &point, 1);
    KERNEL(bsdf_prepare)(&model, &point, &inputs,
                         &(bsdf_options){&scene->tables, scene->multiscatter, wide_splat(1)});
    return wide3_select(is_pane(&model), KERNEL(bsdf_facet)(&model, model.base.wo.z).transmitted,
                        (wide_vec3){0});
}

static void filter_by_hits(const path_scene *scene, const wide_ray *rays, const wide_hit *found,
                           uint32_t lanes, wide_vec3 *share) {
    while (lanes != 0) {
        const int32_t index = found->instance[__builtin_ctz(lanes)];
        const wide_mask same =
            wide_mask_from_bits(lanes) & wide_int_equal(found->instance, wide_int_splat(index));
        const surface_hits hits = {.triangle = wide_int_select(same, found->triangle, wide_int_splat(0)),
                                   .weights = {found->weight[0], found->weight[1]},
                                   .back = wide_mask_from_bits(found->back),
                                   .direction = wide3_normalize(rays->direction)};
        *share = wide3_select(
            same, wide3_multiply(*share, pane_transmittance(scene, &scene->drawables[index], &hits)), *share);
        lanes &= ~wide_bits(same);
    }
}

static void cast(const path_scene *scene, wide_ray rays, uint32_t lanes, unsigned options, wide_vec3 *share) {
    uint32_t blocked = 0;
    if (!scene->has_panes) {
        blocked = KERNEL(trace_occluded)(scene->bvh, &rays, lanes, options);
        lanes = 0;
    }
    for (int panes = 0; lanes != 0 && panes < MAX_PANES; panes++) {
        wide_hit found;
        lanes = KERNEL(trace_closest_hit)(scene->bvh, &rays, lanes, options, &found);
        filter_by_hits(scene, &rays, &found, lanes, share);
        lanes &= wide_bits(wide_is_positive(wide3_largest(*share)));
        const wide_vec3 place = wide3_add_scaled(rays.origin, rays.direction, found.distance);
        const wide_float step =
            found.distance * (1 + 0x1p-16F) + 0x1p-16F * wide3_length(place) / wide3_length(rays.direction);
        rays.origin = wide3_add_scaled(rays.origin, rays.direction, step);
        rays.length -= step;
    }
    *share = wide3_select(wide_mask_from_bits(blocked | lanes), (wide_vec3){0}, *share);
}

wide_vec3 KERNEL(light_transmittance)(const path_vertex *vertex, const light_sample *arrival, wide_mask under,
                                      wide_mask lanes) {
    const path_scene *scene = vertex->work->scene;
    const drawable *object = vertex->point.object;
    wide_vec3 share = wide3_grey(wide_keep(lanes, wide_splat(1)));
    const wide_mask to_lamp = object->source->receives_shadows
                                  ? lanes & arrival->is_lamp & ~arrival->is_unshadowed
                                  : wide_mask_from_bits(0);
    wide_ray rays = {.origin = ray_origin(vertex, under),
                     .seed = sobol_hash(&vertex->sampler, USE_SHADOW_ALPHA)};
    if (wide_any(to_lamp & ~under) && object->mesh->normals) {
        rays.origin = wide3_select(
            to_lamp & ~under, wide3_add(rays.origin, KERNEL(surface_bulge)(&vertex->point)), rays.origin);
    }
    rays.direction = arrival->is_distant ? arrival->wi : wide3_subtract(arrival->target, rays.origin);
    rays.length = wide_splat(arrival->is_distant ? FLT_MAX : 1);
    if (wide_any(to_lamp)) {
        cast(scene, rays, wide_bits(to_lamp), TRACE_TOWARDS_LIGHT, &share);
    }
    if (wide_any(lanes & ~arrival->is_lamp)) {
        cast(scene, rays, wide_bits(lanes & ~arrival->is_lamp), 0, &share);
    }
    if (scene->has_solids && !arrival->is_distant) {
        const wide_vec3 rate =
            wide3_select(under, vertex->log2_transmittances[1], vertex->log2_transmittances[0]);
        share = wide3_multiply(share, wide3_exp2(wide3_scale(rate, wide3_length(rays.direction))));
    }
    return share;
}
