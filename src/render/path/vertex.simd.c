#include "render/path/vertex.simd.h"

#include "render/path/next_event.simd.h"
#include "shade/sampling/emitters.simd.h"

#define VAST 64.0F              // times a ray's coordinates and length
#define ROULETTE_THRESHOLD 0.5F // a path that is fainter may end
#define MOST_SURVIVAL 0.95F     // so that even light that nothing absorbs comes to an end,
enum { SURE_BOUNCES = 32 };     // after this many

static medium_stack media_of(const wide_path *path, uint32_t lane) {
    medium_stack media = {.depth = path->medium_depth[lane]};
    for (int i = 0; i < MAX_NESTED_MEDIA; i++) {
        media.instances[i] = (uint32_t)path->media[i][lane];
    }
    return media;
}

static vec3 absorption_within(const path_scene *scene, const medium_stack *media) {
    return media->depth > 0 ? scene->log2_transmittances[media->instances[media->depth - 1]] : vec3_splat(0);
}

// At its first solid that disperses light, a path goes on with one of the three colours.
static void choose_wavelength(wide_path *path) {
    const wide_mask is_white = wide_int_equal(path->channel, wide_int_splat(ALL_COLORS));
    const wide_int channel =
        wide_int_min(wide_truncate(sobol_pair(&path->sampler, USE_WAVELENGTH).x * 3.0F), wide_int_splat(2));
    const wide_vec3 alone = {
        wide_keep(wide_int_equal(channel, wide_int_splat(0)), path->throughput.x * 3.0F),
        wide_keep(wide_int_equal(channel, wide_int_splat(1)), path->throughput.y * 3.0F),
        wide_keep(wide_int_equal(channel, wide_int_splat(2)), path->throughput.z * 3.0F)};
    path->throughput = wide3_select(is_white, alone, path->throughput);
    path->channel = channel;
}

// Absorbs light on the way to the hits, and returns eta there.
static wide_float pass_through_media(path_vertex *vertex, const path_hits *hits, wide_path *path) {
    const path_scene *scene = vertex->work->scene;
    const material *met = vertex->point.object->material;
    const bool is_solid = material_is_solid(met);
    if (is_solid && met->dispersion > 0) {
        choose_wavelength(path);
    }
    wide_float eta = wide_splat(1);
    vertex->log2_transmittances[0] = vertex->log2_transmittances[1] = (wide_vec3){0};
    FOR_EACH_BIT (lane,
                  wide_bits(is_solid ? hits->lanes : wide_int_less(wide_int_splat(0), path->medium_depth))) {
        medium_stack media = media_of(path, lane);
        const bool back = wide_bits(hits->surface.back) >> lane & 1;
        const bool is_own = medium_before(scene->world, &media, hits->instance, back) == met;
        wide3_set_lane(&vertex->log2_transmittances[0], (int)lane,
                       is_own ? scene->log2_transmittances[hits->instance]
                              : absorption_within(scene, &media));
        if (is_solid) {
            eta[lane] = medium_eta(scene->world, &media, hits->instance, back, path->channel[lane]);
            medium_cross(scene->world, &media, hits->instance, back);
        }
        wide3_set_lane(&vertex->log2_transmittances[1], (int)lane, absorption_within(scene, &media));
    }
    path->throughput = wide3_multiply(
        path->throughput, wide3_exp2(wide3_scale(vertex->log2_transmittances[0], hits->distance)));
    return eta;
}

static void cross_into_media(const path_scene *scene, const path_hits *hits, wide_mask lanes,
                             wide_path *path) {
    FOR_EACH_BIT (lane, wide_bits(lanes)) {
        medium_stack media = media_of(path, lane);
        medium_cross(scene->world, &media, hits->instance, wide_bits(hits->surface.back) >> lane & 1);
        path->medium_depth[lane] = media.depth;
        for (int i = 0; i < MAX_NESTED_MEDIA; i++) {
            path->media[i][lane] = (int32_t)media.instances[i];
        }
    }
}

static void gather_emission(const path_vertex *vertex, const path_hits *hits) {
    const wide_path *path = vertex->path;
    wide_float weight = wide_splat(1);
    if (wide_any(wide_is_positive(path->pdf))) {
        const lit_point before = {wide3_add_scaled(path->origin, path->direction, -path->travelled),
                                  path->normal};
        const wide_vec3 offset = wide3_scale(path->direction, path->travelled + hits->distance);
        weight = mis_weight(path->pdf, KERNEL(emitters_pdf)(vertex->work->scene->lights, &before,
                                                            hits->instance, hits->surface.triangle, &offset));
    }
    add_light(vertex->work, path,
              vertex->point.object->material->double_sided ? hits->lanes : hits->lanes & ~hits->surface.back,
              wide3_scale(bsdf_emission(&vertex->model, &vertex->inputs), weight), path->depth);
}

// On a triangle that reaches far past the ray, weights are too coarse to place the hit. The ray places it,
// and the triangle gives only its plane.
static wide_vec3 position_of_hit(const path_vertex *vertex, const path_hits *hits) {
    const surface *point = &vertex->point;
    const wide_path *path = vertex->path;
    const wide_vec3 extent = wide3_transform_direction(
        &point->object->world_from_object, wide3_add(wide3_abs(point->edges[0]), wide3_abs(point->edges[1])));
    const wide_float reach = wide3_largest(wide3_abs(path->origin)) + hits->distance;
    const wide_mask is_vast = wide_less(reach * VAST, wide3_largest(wide3_abs(extent)));
    const wide_vec3 along = wide3_add_scaled(path->origin, path->direction, hits->distance);
    const wide_float depth = wide3_dot(wide3_subtract(point->position, along), point->face_normal);
    return wide3_select(is_vast, wide3_add_scaled(along, point->face_normal, depth), point->position);
}

static void describe_surface(path_vertex *vertex, const path_hits *hits) {
    surface *point = &vertex->point;
    KERNEL(surface_at_hits)(point, &vertex->work->scene->drawables[hits->instance], &hits->surface);
    point->position = position_of_hit(vertex, hits);
    KERNEL(material_evaluate)(&vertex->inputs, point, 1);
    vertex->lift = KERNEL(surface_clearance)(point);
    vertex->lit = (lit_point){point->position,
                              vertex_transmits(vertex) ? wide3_grey(wide_splat(0)) : point->face_normal};
}

static wide_mask play_roulette(wide_path *path, wide_mask lanes, wide_float u) {
    const wide_float brightness =
        wide3_largest(path->throughput) * path->eta_squared * (1 / ROULETTE_THRESHOLD);
    const wide_float most = wide_select(wide_int_less(path->depth, wide_int_splat(SURE_BOUNCES)),
                                        wide_splat(1), wide_splat(MOST_SURVIVAL));
    const wide_float survival = wide_min(most, brightness);
    path->throughput = wide3_scale(path->throughput, 1.0F / survival);
    return lanes & wide_less(u, survival);
}

// `may_scatter` are the lanes that have bounces left.
static wide_mask scatter(const path_vertex *vertex, const path_hits *hits, wide_mask may_scatter,
                         wide_path *path) {
    const path_scene *scene = vertex->work->scene;
    const wide_vec2 u = sobol_pair(&vertex->sampler, USE_BSDF);
    const wide_vec2 choices = sobol_pair(&vertex->sampler, USE_LOBE_AND_ROULETTE);
    bsdf_sample sample;
    KERNEL(bsdf_take_sample)(&vertex->model, choices.x, &u, &sample);
    const wide_mask passes = is_pane(&vertex->model) & sample.is_smooth & sample.is_transmitted;
    const wide_mask alive =
        ((hits->lanes & passes) | may_scatter) & wide_is_positive(wide3_largest(sample.weight));
    if (vertex->model.lobes & LOBE_REFRACTION) {
        const wide_float eta_squared =
            wide_select(sample.is_transmitted, vertex->model.eta * vertex->model.eta, wide_splat(1));
        sample.weight = wide3_scale(sample.weight, 1.0F / eta_squared);
        path->eta_squared *= eta_squared;
        cross_into_media(scene, hits, alive & sample.is_transmitted, path);
    }
    KERNEL(meet_lamps)(vertex, &sample, alive & ~passes);

    const wide_mask is_astray = is_under_face(vertex, sample.wi) ^ sample.is_transmitted;
    const wide_vec3 wi = wide3_select(is_astray, mirror_in_face(vertex, sample.wi), sample.wi);
    path->origin = ray_origin(vertex, sample.is_transmitted);
    path->direction = wide3_select(passes, path->direction, wide3_normalize(wi));
    path->depth = wide_int_select(passes, path->depth, path->depth + 1);
    path->pdf = wide_select(passes, wide_at_least(path->pdf, 0), sample.pdf);
    path->throughput = wide3_multiply(path->throughput, sample.weight);
    path->is_scattered = wide_int_select(sample.is_smooth, path->is_scattered, wide_int_splat(1));
    path->normal = wide3_select(passes, path->normal, vertex->lit.normal);
    // It must grow, or a path between two panes could draw the same numbers for ever.
    const wide_float further =
        wide_max(path->travelled + hits->distance, (wide_float)((wide_int)path->travelled + 1));
    path->travelled = wide_keep(passes, further);
    return play_roulette(path, alive, choices.y);
}

wide_mask KERNEL(shade_vertex)(const path_work *work, const path_hits *hits, wide_path *path) {
    const path_scene *scene = work->scene;
    const wide_mask none = wide_mask_from_bits(0);
    path_vertex vertex;
    vertex.work = work;
    vertex.path = path;
    vertex.sampler = vertex_sampler(path);
    describe_surface(&vertex, hits);
    const material *parameters = vertex.point.object->material;
    FOR_EACH_BIT (lane, wide_bits(hits->lanes & wide_is_negative(path->pdf))) {
        work->batch->results[path->slot[lane]].first =
            parameters->shadow_only ? FIRST_HIT_GROUND : FIRST_HIT_SURFACE;
    }
    const wide_float eta = scene->has_solids ? pass_through_media(&vertex, hits, path) : wide_splat(1);
    if (parameters->shadow_only) {
        KERNEL(catch_shadows)(&vertex, hits->lanes);
        return none;
    }
    if (parameters->unlit) {
        add_light(work, path, hits->lanes, vertex.inputs.albedo, path->depth);
        return none;
    }
    if (vertex.inputs.lobes & LOBE_DIFFUSE_TRANSMISSION) {
        const wide_vec3 powers =
            wide3_scale(wide3_splat(scene->log2_transmittances[hits->instance]), vertex.inputs.thickness);
        vertex.inputs.diffuse_transmission_color =
            wide3_multiply(vertex.inputs.diffuse_transmission_color, wide3_exp2(powers));
    }
    KERNEL(bsdf_prepare)(&vertex.model, &vertex.point, &vertex.inputs,
                         &(bsdf_options){&scene->tables, scene->multiscatter, eta});
    if (instance_emits(vertex.point.object->source)) {
        gather_emission(&vertex, hits);
    }
    const wide_mask may_scatter =
        hits->lanes & wide_int_less(path->depth, wide_int_splat(scene->settings.bounces + 1));
    if (wide_any(may_scatter)) {
        KERNEL(sample_lights)(&vertex, may_scatter);
    }
    return wide_any(may_scatter | is_pane(&vertex.model)) ? scatter(&vertex, hits, may_scatter, path) : none;
}
