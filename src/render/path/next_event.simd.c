#include "render/path/next_event.simd.h"

#include "render/path/shadow_rays.simd.h"
#include "shade/sampling/emitters.simd.h"
#include "shade/sampling/sky.simd.h"

enum { SUN_SAMPLES = 4, SKY_SAMPLE = 0, TREE_SAMPLE, FIRST_SUN_SAMPLE };

// A sun shares its sample with those that are a multiple of SUN_SAMPLES from it.
static int suns_sharing(const path_scene *scene, int index) {
    return (scene->sun_count - index % SUN_SAMPLES + SUN_SAMPLES - 1) / SUN_SAMPLES;
}

static void sample_suns(const path_vertex *vertex, int first, wide_vec2 u, light_sample *arrival) {
    const path_scene *scene = vertex->work->scene;
    const int count = suns_sharing(scene, first);
    const wide_int chosen = wide_int_min(wide_truncate(u.x * (float)count), wide_int_splat(count - 1));
    u.x = u.x * (float)count - wide_from_int(chosen);
    KERNEL(sun_sample)(&scene->suns[first], &u, arrival);
    for (uint32_t left = wide_bits(wide_int_less(wide_int_splat(0), chosen)); left != 0;) {
        const int32_t rank = chosen[__builtin_ctz(left)];
        const wide_mask same = wide_int_equal(chosen, wide_int_splat(rank));
        light_sample other;
        KERNEL(sun_sample)(&scene->suns[first + rank * SUN_SAMPLES], &u, &other);
        arrival->wi = wide3_select(same, other.wi, arrival->wi);
        arrival->weight = wide3_select(same, other.weight, arrival->weight);
        arrival->pdf = wide_select(same, other.pdf, arrival->pdf);
        arrival->is_unshadowed = (same & other.is_unshadowed) | (~same & arrival->is_unshadowed);
        left &= ~wide_bits(same);
    }
    arrival->weight = wide3_scale(arrival->weight, wide_splat((float)count));
    arrival->pdf *= 1 / (float)count;
}

static int light_sample_count(const path_scene *scene) {
    return FIRST_SUN_SAMPLE + min_int(scene->sun_count, SUN_SAMPLES);
}

// False if the world has no light of that kind.
static bool take_light_sample(const path_vertex *vertex, int number, light_sample *arrival) {
    const path_scene *scene = vertex->work->scene;
    if ((number == SKY_SAMPLE && scene->sky.distribution.rows == 0) ||
        (number == TREE_SAMPLE && scene->lights->emitter_count == 0)) {
        return false;
    }
    const wide_vec2 u = sobol_pair(&vertex->sampler, USE_LIGHTS + (uint32_t)number);
    if (number == SKY_SAMPLE) {
        KERNEL(sky_sample)(&scene->sky, &u, arrival);
    } else if (number == TREE_SAMPLE) {
        const emitter_scope scope = {scene->lights, scene->world, &scene->tables};
        const wide_float choice = scene->lights->emitter_count > SMALL_LIGHT_TREE
                                      ? sobol_pair(&vertex->sampler, USE_LIGHT_CHOICE).x
                                      : wide_splat(0);
        KERNEL(emitters_sample)(&scope, &vertex->lit, &u, choice, arrival);
    } else {
        sample_suns(vertex, number - FIRST_SUN_SAMPLE, u, arrival);
    }
    return true;
}

// Where a lamp behind glass has already lit the path's last rough surface by a shadow ray, or is not to be
// seen.
static wide_mask is_counted_already(const path_vertex *vertex, const light_sample *arrival) {
    const wide_mask is_scattered = wide_int_equal(vertex->path->is_scattered, wide_int_splat(1));
    return is_pane(&vertex->model) |
           (vertex->point.object->source->casts_shadows ? is_scattered & arrival->is_unshadowed
                                                        : is_scattered);
}

WIDE_INLINE wide_mask is_behind(const path_vertex *vertex, wide_vec3 wi) {
    return vertex_transmits(vertex) ? wide_is_negative(wide3_dot(wi, vertex->model.base.frame.normal))
                                    : wide_mask_from_bits(0);
}

// A lamp lights what its shading normal faces, even just past the triangle's own horizon.
WIDE_INLINE wide_mask lamp_is_on_side(const path_vertex *vertex, wide_vec3 wi, wide_mask behind) {
    const wide_mask under = is_under_face(vertex, wi);
    return (behind & under) | (~behind & (~under | wide_is_positive(wide3_dot(wi, vertex->point.normal))));
}

WIDE_INLINE wide_vec3 weighted_bsdf(const path_vertex *vertex, wide_vec3 wi, wide_float light_pdf,
                                    wide_mask lanes) {
    const bsdf_value found = KERNEL(bsdf_evaluate)(&vertex->model, &wi);
    return wide3_select(lanes, wide3_scale(found.value, mis_weight(light_pdf, found.pdf)), (wide_vec3){0});
}

// With its weight. `through` is set where the light crosses the surface.
static wide_vec3 respond(const path_vertex *vertex, const light_sample *arrival, wide_mask lanes,
                         wide_mask *through) {
    const wide_mask behind = is_behind(vertex, arrival->wi);
    const wide_mask under = is_under_face(vertex, arrival->wi);
    const wide_mask from_lamp = lanes & arrival->is_lamp & lamp_is_on_side(vertex, arrival->wi, behind);
    const wide_mask from_rest = lanes & ~arrival->is_lamp & (vertex_transmits(vertex) ? lanes : ~under);
    const wide_mask is_punctual =
        from_lamp & ~wide_is_positive(arrival->pdf) & ~(behind & is_counted_already(vertex, arrival));
    const wide_mask is_plain = (from_lamp & ~is_punctual) | (from_rest & ~(behind ^ under));
    *through = (from_lamp & behind) | (from_rest & under);

    wide_vec3 value =
        wide_any(is_plain) ? weighted_bsdf(vertex, arrival->wi, arrival->pdf, is_plain) : (wide_vec3){0};
    if (wide_any(is_punctual)) {
        value = wide3_select(
            is_punctual, KERNEL(bsdf_evaluate_punctual)(&vertex->model, &arrival->wi, wide_splat(1)), value);
    }
    const wide_vec3 mirrored = mirror_in_face(vertex, arrival->wi);
    const wide_mask is_folded =
        from_rest & ~(wide_is_negative(wide3_dot(mirrored, vertex->model.base.frame.normal)) ^ under);
    if (wide_any(is_folded)) {
        value = wide3_select(
            is_folded, wide3_add(value, weighted_bsdf(vertex, mirrored, arrival->pdf, is_folded)), value);
    }
    if (vertex->model.lobes & LOBE_REFRACTION) {
        value =
            wide3_select(*through, wide3_scale(value, 1.0F / (vertex->model.eta * vertex->model.eta)), value);
    }
    return value;
}

static void add_shadowed(const path_vertex *vertex, const light_sample *arrival, wide_vec3 value,
                         wide_mask through, wide_mask lanes) {
    value = wide3_multiply(value, arrival->weight);
    lanes &= wide_is_positive(wide3_largest(value));
    if (wide_any(lanes)) {
        add_light(vertex->work, vertex->path, lanes,
                  wide3_multiply(value, KERNEL(light_transmittance)(vertex, arrival, through, lanes)),
                  vertex->path->depth + 1);
    }
}

void KERNEL(sample_lights)(const path_vertex *vertex, wide_mask lanes) {
    for (int number = 0; number < light_sample_count(vertex->work->scene); number++) {
        light_sample arrival;
        if (take_light_sample(vertex, number, &arrival)) {
            wide_mask through;
            const wide_vec3 value = respond(vertex, &arrival, lanes, &through);
            add_shadowed(vertex, &arrival, value, through, lanes);
        }
    }
}

// The light's pdf must include its choice.
static void add_met_lamp(const path_vertex *vertex, const bsdf_sample *sample, const light_sample *arrival,
                         wide_mask lanes) {
    lanes &= ~(sample->is_transmitted & sample->is_smooth & is_counted_already(vertex, arrival));
    add_shadowed(vertex, arrival, wide3_scale(sample->weight, mis_weight(sample->pdf, arrival->pdf)),
                 sample->is_transmitted, lanes);
}

static void meet_lamps_under(const path_vertex *vertex, const bsdf_sample *sample, int32_t index,
                             wide_mask lanes) {
    const light_tree *tree = vertex->work->scene->lights;
    const light_node *node = &tree->nodes[index];
    const wide_vec3 offset = wide3_subtract(wide3_splat(node->center), vertex->point.position);
    const wide_vec3 aside = wide3_cross(offset, sample->wi);
    const float radius = node->radius * 1.01F;
    lanes &= wide_less(wide3_dot(aside, aside), wide_splat(radius * radius)) &
             wide_less(wide_splat(-radius), wide3_dot(offset, sample->wi));
    if (!wide_any(lanes)) {
        return;
    }
    if (node->children > 0) {
        meet_lamps_under(vertex, sample, node->children, lanes);
        meet_lamps_under(vertex, sample, node->children + 1, lanes);
        return;
    }
    light_sample arrival;
    lanes &= KERNEL(lamp_meet)(tree, ~node->children, &vertex->point.position, &sample->wi, &arrival);
    if (wide_any(lanes)) {
        arrival.pdf *= KERNEL(light_tree_chance)(tree, &vertex->lit, wide_int_splat(~node->children));
        add_met_lamp(vertex, sample, &arrival, lanes);
    }
}

void KERNEL(meet_lamps)(const path_vertex *vertex, const bsdf_sample *sample, wide_mask lanes) {
    const path_scene *scene = vertex->work->scene;
    lanes &= lamp_is_on_side(vertex, sample->wi, sample->is_transmitted);
    for (int i = 0; i < scene->sun_count; i++) {
        light_sample arrival;
        const wide_mask meets = lanes & KERNEL(sun_meet)(&scene->suns[i], &sample->wi, &arrival);
        if (wide_any(meets)) {
            arrival.pdf *= 1 / (float)suns_sharing(scene, i);
            add_met_lamp(vertex, sample, &arrival, meets);
        }
    }
    if (scene->lights->lamps_root >= 0) {
        meet_lamps_under(vertex, sample, scene->lights->lamps_root, lanes);
    }
}

static void catch_light(const path_vertex *vertex, const light_sample *arrival, wide_float factor,
                        wide_mask lanes, direct_brightness *total) {
    const wide_vec3 value = finite_radiance(wide3_scale(arrival->weight, factor));
    const wide_vec3 share = KERNEL(light_transmittance)(vertex, arrival, wide_mask_from_bits(0),
                                                        lanes & wide_is_positive(wide3_largest(value)));
    total->arriving += luminance(wide3_multiply(value, share));
    total->unshadowed += luminance(value);
}

void KERNEL(catch_shadows)(const path_vertex *vertex, wide_mask lanes) {
    const path_scene *scene = vertex->work->scene;
    const wide_vec3 normal = vertex->point.face_normal;
    direct_brightness total = {0};
    for (int number = 0; number < light_sample_count(scene); number++) {
        light_sample arrival;
        if (take_light_sample(vertex, number, &arrival)) {
            const wide_float cosine = wide_at_least(wide3_dot(arrival.wi, normal), 0) * (1 / PI_F);
            catch_light(vertex, &arrival,
                        number == SKY_SAMPLE ? cosine * mis_weight(arrival.pdf, cosine) : cosine, lanes,
                        &total);
        }
    }
    const wide_vec2 u = sobol_pair(&vertex->sampler, USE_BSDF);
    const wide_vec2 around = wide_on_circle(u.x);
    const wide_vec3 local = {around.x * wide_sqrt(u.y), around.y * wide_sqrt(u.y), wide_sqrt(1.0F - u.y)};
    const shading_frame frame = frame_of_normal(normal);
    light_sample open = {.wi = from_local(&frame, local), .is_distant = true};
    const sky_value sky = KERNEL(sky_evaluate)(&scene->sky, &open.wi);
    open.weight = wide3_add(sky.panorama, wide3_splat(scene->sky.ambient));
    catch_light(vertex, &open, mis_weight(local.z * (1 / PI_F), sky.pdf), lanes, &total);

    const wide_vec3 behind = environment_is_background(&scene->world->environment)
                                 ? KERNEL(sky_evaluate)(&scene->sky, &vertex->path->direction).panorama
                                 : (wide_vec3){0};
    FOR_EACH_BIT (lane, wide_bits(lanes)) {
        vertex->work->batch->ground[vertex->path->slot[lane]] =
            (ground_result){wide3_lane(behind, (int)lane), total.arriving[lane], total.unshadowed[lane]};
    }
}
