#include "indirect/scatter.simd.h"

#include "shade/ambient.simd.h"

// Of a fragment's first ray. A weaker reflection takes the light from all around, and a weaker transmission
// ends.
#define LEAST_REFLECTED (1.0F / 16)
#define LEAST_TRANSMITTED (1.0F / 1024)

// At four samples a pixel: the rays of a rough lobe for each unit of its width, and the most that it takes.
#define RAYS_FOR_WIDTH 100.0F
#define MOST_ROUGH_RAYS 16.0F

// Of a lobe's roughness, at which each of its rays sees lights. Any less, and a sun would sparkle.
#define BLUR_SHARE 0.8F

// Past this blur, a reflection within a solid cannot be told from the light all around.
#define MOST_REFLECTED_BLUR 0.12F

// A ray that is still being reflected after this many is taken to be trapped.
enum { MOST_REFLECTIONS = 12, MOST_GENERATIONS = 64 };

// A ray in each lane, as far as it differs from its parent.
typedef struct branch {
    wide_mask lanes;
    wide_vec3 direction, weight, sky;
    wide_float roughness;
    enum { BRANCH_REFLECTED, BRANCH_TRANSMITTED, BRANCH_UNBENT } kind;
    int channel; // of the light that a prism has split off; ALL_COLORS keeps the parent's
} branch;

// White light and its three colours, a reflection off the base and off the coat, and the way through a
// blended surface.
typedef struct branches {
    wide_vec3 position;
    wide_float clearance;
    branch items[7];
    int count;
} branches;

static uint32_t instance_of(const ray_work *work, const surface *point) {
    return (uint32_t)(point->object->source - work->scene->lighting.world->instances);
}

// A shading normal can send a ray to the wrong side of the triangle itself. `side` is 1 for the viewer's.
WIDE_INLINE wide_vec3 onto_side(const surface *point, wide_vec3 direction, float side) {
    const wide_float height = wide3_dot(direction, point->face_normal);
    return wide3_add_scaled(direction, point->face_normal,
                            wide_keep(wide_is_negative(height * side), -2.0F * height));
}

static wide_mask lanes_with_several(const scatter_points *points) {
    uint32_t lanes = 0;
    for (int lane = 0; lane < LANES; lane++) {
        lanes |= (uint32_t)(points->rays[lane]->sample_count > 1) << lane;
    }
    return wide_mask_from_bits(lanes);
}

// A fragment's only ray would be noise, so it takes the middle of each lobe, and leaves the blur to its cone.
static wide_vec3 facet_for(const scatter_points *points, const ggx_lobe *lobe, wide_vec2 u) {
    const wide_mask several = lanes_with_several(points);
    const wide_vec3 flat = wide3_splat((vec3){0, 0, 1});
    return wide_any(several) ? wide3_select(several, ggx_lobe_facet(lobe, u), flat) : flat;
}

// Two numbers in [0, 1) for each ray: a lattice over a fragment's rays, shifted by a dither over the pixels
// and turned differently in each generation. Both are Roberts's R2 sequence, in fixed point.
static wide_vec2 sample_numbers(const ray_work *work, const scatter_points *points) {
    const uint32_t turns[2] = {0xc13fa9a9U, 0x91e10da6U};
    wide_vec2 u = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const secondary_ray *ray = points->rays[lane];
        const uint32_t x = (uint32_t)ray->seed % TSR_MAX_IMAGE_SIDE + 7 * (uint32_t)work->generation;
        const uint32_t y = (uint32_t)ray->seed / TSR_MAX_IMAGE_SIDE;
        const uint32_t step = (uint32_t)ray->sample * (2 * (uint32_t)work->generation + 1);
        const uint32_t around = (x + step) * turns[0] + y * turns[1];
        const uint32_t dither = (x + 3 * y) * 0x9e3779b9U + y * turns[0];
        const uint32_t out =
            work->generation > 0
                ? dither + step * turns[1]
                : (uint32_t)((((uint64_t)ray->sample << 32) + dither) / (uint64_t)ray->sample_count);
        u.x[lane] = (float)(around >> 8) * 0x1p-24F;
        u.y[lane] = (float)(out >> 8) * 0x1p-24F;
    }
    return u;
}

static wide_float eta_for(const ray_work *work, const scatter_points *points, int channel) {
    const uint32_t back = wide_bits(points->point->back);
    wide_float eta = wide_splat(1);
    for (int lane = 0; lane < points->count; lane++) {
        eta[lane] = medium_eta(work->scene->lighting.world, &points->rays[lane]->media,
                               instance_of(work, points->point), back >> lane & 1, channel);
    }
    return eta;
}

// Light of all colours parts into three where it first meets a solid with dispersion.
static void add_transmitted(const ray_work *work, const scatter_points *points, const bsdf *model,
                            wide_vec3 h, wide_vec3 weight, branches *all) {
    const surface *point = points->point;
    uint32_t splits = 0;
    for (int lane = 0;
         model->lobes & LOBE_REFRACTION && point->object->material->dispersion > 0 && lane < LANES; lane++) {
        splits |= (uint32_t)(points->rays[lane]->channel == ALL_COLORS) << lane;
    }
    // Refraction spreads rays less than reflection does.
    const wide_float bend =
        model->lobes & LOBE_REFRACTION ? wide_sqrt(0.5F * wide_abs(1.0F - 1.0F / model->eta)) : wide_splat(1);
    for (int channel = ALL_COLORS; channel < (splits ? 3 : 0); channel++) {
        const wide_mask lanes = wide_mask_from_bits(channel == ALL_COLORS ? ~splits & ALL_LANE_BITS : splits);
        if (wide_any(lanes)) {
            const wide_float eta = channel == ALL_COLORS ? model->eta : eta_for(work, points, channel);
            const wide_vec3 direction = from_local(&model->base.frame, transmit_through(model, h, eta));
            all->items[all->count++] = (branch){.lanes = lanes,
                                                .direction = onto_side(point, direction, -1),
                                                .weight = weight,
                                                .roughness = wide_saturate(model->roughness * bend),
                                                .kind = BRANCH_TRANSMITTED,
                                                .channel = channel};
        }
    }
}

static void add_reflected(const ray_work *work, const scatter_points *points, const ggx_lobe *lobe,
                          wide_vec3 h, const specular_lobe *blurred, wide_vec3 weight, branches *all) {
    const shaded_points *shaded = points->shaded;
    all->items[all->count++] = (branch){
        .lanes = shaded->traces_reflection,
        .direction = onto_side(points->point, from_local(&lobe->frame, reflect_about(lobe->wo, h)), 1),
        .weight = wide3_scale(weight, shaded->inputs.openness),
        .sky = KERNEL(ambient_in_lobe)(&work->scene->lighting, blurred),
        .roughness = blurred->roughness,
        .kind = BRANCH_REFLECTED,
        .channel = ALL_COLORS};
}

// Each lobe takes its whole albedo, so that noise comes only from what the rays find. But from within a
// solid, it is the microfacet that decides whether any light gets out.
static void add_base(const ray_work *work, const scatter_points *points, const bsdf *model, wide_vec2 u,
                     branches *all) {
    const shaded_points *shaded = points->shaded;
    const wide_vec3 h = facet_for(points, &model->base, u);
    facet_response shares = {shaded->albedos.specular, shaded->albedos.transmission};
    const wide_mask within = shaded->traces_reflection & wide_less(model->eta, wide_splat(1));
    if (wide_any(within)) {
        const facet_response facet = KERNEL(bsdf_facet)(model, wide3_dot(model->base.wo, h));
        const wide_float kept =
            work->scene->scope.settings->image.multiscatter_given ? model->glass_albedo : wide_splat(1);
        shares.reflected = wide3_select(within, wide3_scale(facet.reflected, kept), shares.reflected);
        shares.transmitted = wide3_select(within, wide3_scale(facet.transmitted, kept), shares.transmitted);
    }
    if (model->lobes & LOBE_TRANSMISSION) {
        add_transmitted(work, points, model, h, shares.transmitted, all);
    }
    if (wide_any(shaded->traces_reflection)) {
        const specular_lobe blurred = KERNEL(base_lobe_of)(model, &shaded->inputs, points->point->wo);
        add_reflected(work, points, &model->base, h, &blurred, shares.reflected, all);
    }
}

static void add_coat(const ray_work *work, const scatter_points *points, const bsdf *model, wide_vec2 u,
                     branches *all) {
    const shaded_points *shaded = points->shaded;
    if (model->lobes & LOBE_CLEARCOAT && wide_any(shaded->traces_reflection)) {
        const specular_lobe blurred = {model->coat.frame.normal, points->point->wo,
                                       shaded->inputs.clearcoat_roughness};
        add_reflected(work, points, &model->coat, facet_for(points, &model->coat, u), &blurred,
                      wide3_grey(shaded->albedos.coat), all);
    }
}

static void queue_child(ray_work *work, const scatter_points *points, const branches *all, const branch *way,
                        int lane, vec3 weight) {
    const surface *point = points->point;
    const secondary_ray *parent = points->rays[lane];
    const bool reflected = way->kind == BRANCH_REFLECTED;
    const float roughness = way->roughness[lane] < LEAST_ROUGHNESS ? 0 : way->roughness[lane];
    const float thinning = 1 / sqrtf((float)parent->sample_count); // each ray stands for a part of its lobe
    secondary_ray child = *parent;
    child.origin = vec3_add_scaled(wide3_lane(all->position, lane), wide3_lane(point->face_normal, lane),
                                   reflected ? all->clearance[lane] : -all->clearance[lane]);
    child.direction = wide3_lane(way->direction, lane);
    child.weight = weight;
    child.width = point->pixel_size[lane];
    child.spread += 2 * roughness * roughness * thinning;
    child.blur = max_float(parent->blur, BLUR_SHARE * roughness);
    child.ever_reflected |= reflected;
    if (way->kind != BRANCH_UNBENT) {
        child.just_reflected = reflected;
        child.sky = wide3_lane(way->sky, lane);
    }
    if (way->channel != ALL_COLORS) {
        child.channel = (int16_t)way->channel;
    }
    if (way->kind == BRANCH_TRANSMITTED && point->object->lobes & LOBE_REFRACTION) {
        medium_cross(work->scene->lighting.world, &child.media, instance_of(work, point),
                     wide_bits(point->back) >> lane & 1);
        child.thickness = points->shaded->inputs.thickness[lane];
    }
    tsr_error ignored;
    work->queues->out_of_memory |= !ARRAY_PUSH(work->queues->children, child, &ignored);
}

static bool is_worth_a_ray(const ray_work *work, const secondary_ray *parent, const branch *way,
                           vec3 weight) {
    const float strength = vec3_largest(weight) * (float)parent->sample_count;
    if (way->kind != BRANCH_REFLECTED || work->generation == 0) {
        return strength >= LEAST_TRANSMITTED && work->generation < MOST_GENERATIONS;
    }
    return strength >= LEAST_REFLECTED && work->generation < MOST_REFLECTIONS &&
           (parent->media.depth == 0 || parent->blur <= MOST_REFLECTED_BLUR);
}

// A lane at a time, so that the order of one fragment's rays does not depend on how they fall into vectors.
static void queue_branches(ray_work *work, const scatter_points *points, const branches *all,
                           uint32_t lanes) {
    FOR_EACH_BIT (lane, lanes) {
        const secondary_ray *parent = points->rays[lane];
        vec3 *sum = &work->radiance[parent->lane];
        const float alpha = work->generation > 0 ? points->shaded->alpha[lane] : 1;
        if (work->generation > 0) {
            *sum = vec3_add_scaled(
                *sum, vec3_multiply(parent->weight, wide3_lane(points->shaded->radiance, (int)lane)), alpha);
        }
        for (const branch *way = all->items; way < all->items + all->count; way++) {
            if (!(wide_bits(way->lanes) >> lane & 1)) {
                continue;
            }
            vec3 weight = vec3_scale(vec3_multiply(parent->weight, wide3_lane(way->weight, (int)lane)),
                                     way->kind == BRANCH_UNBENT ? 1 - alpha : alpha);
            if (way->channel != ALL_COLORS) {
                weight =
                    vec3_multiply(weight, (vec3){way->channel == 0, way->channel == 1, way->channel == 2});
            }
            if (is_worth_a_ray(work, parent, way, weight)) {
                queue_child(work, points, all, way, (int)lane, weight);
            } else if (way->kind == BRANCH_REFLECTED) {
                // Its way out is taken to be as long as its way in.
                *sum = vec3_add_scaled(
                    *sum,
                    vec3_multiply(weight, vec3_multiply(wide3_lane(way->sky, (int)lane), parent->absorption)),
                    points->shaded->open[lane]);
            }
        }
    }
}

void KERNEL(scatter_hits)(ray_work *work, const scatter_points *points) {
    const surface *point = points->point;
    const shaded_points *shaded = points->shaded;
    branches all;
    all.count = 0;
    if (shaded->needs_rays) {
        const wide_vec2 u = sample_numbers(work, points);
        add_base(work, points, &shaded->model, u, &all);
        add_coat(work, points, &shaded->model, u, &all);
    }
    if (point->object->material->alpha == ALPHA_BLEND) {
        all.items[all.count++] = (branch){.lanes = wide_less(shaded->alpha, wide_splat(1)),
                                          .direction = wide3_negate(point->wo),
                                          .weight = wide3_grey(wide_splat(1)),
                                          .kind = BRANCH_UNBENT,
                                          .channel = ALL_COLORS};
    }
    if (all.count > 0) {
        all.position = point->position;
        all.clearance = KERNEL(surface_clearance)(point);
    }
    queue_branches(work, points, &all, wide_bits(wide_first_lanes(points->count)));
}

// A rough lobe takes more rays, as far as it is bright enough to matter. A whole pixel takes at least one for
// each sample, which smooths the edges that it shows; but a solid, whose rays cost most, one for every four.
static int count_rays(const ray_sources *sources, const ggx_lobe *lobe, wide_vec3 albedo, int lane) {
    const int samples = sources->samples->count;
    const int covered = __builtin_popcount((unsigned)sources->coverage[lane]);
    const float wanted = min_float(RAYS_FOR_WIDTH * lobe->alpha.x[lane], MOST_ROUGH_RAYS) *
                         min_float(2 * sqrtf(vec3_largest(wide3_lane(albedo, lane))), 1);
    const int for_edges = covered < samples                                 ? 1
                          : sources->point->object->lobes & LOBE_REFRACTION ? (samples + 3) / 4
                                                                            : samples;
    return max_int(floor_to_int(samples == 1 ? wanted : wanted * (float)covered / 4), for_edges);
}

// Moves a whole pixel's ray to one of its samples. The normal stays as it is at the centre.
static void aim_at_sample(const ray_sources *sources, int sample, wide_mask several, bsdf *model,
                          branches *all) {
    const surface *point = sources->point->on_own_mesh;
    const sample_pattern *pattern = sources->samples;
    const wide_float scale =
        wide_keep(several & wide_int_equal(sources->coverage, wide_int_splat((1 << pattern->count) - 1)),
                  wide_splat(1.0F / SAMPLE_GRID));
    const wide_vec2 pixels = {scale * (float)pattern->x[sample % pattern->count],
                              scale * (float)pattern->y[sample % pattern->count]};
    all->position = point == sources->point ? KERNEL(surface_nearby)(point, &pixels) : point->position;
    if (view_is_perspective(sources->eye)) {
        const wide_vec3 turn = wide3_add_scaled(wide3_scale(wide3_splat(sources->eye->right), pixels.x),
                                                wide3_splat(sources->eye->down), pixels.y);
        const wide_vec3 wo =
            wide3_normalize(wide3_add_scaled(point->wo, turn, wide_splat(-1 / sources->eye->scale)));
        model->base.wo = to_local(&model->base.frame, wo);
        model->base.wo.z = wide_at_least(model->base.wo.z, LEAST_COSINE);
    }
}

static void scatter_lobe(ray_work *work, const ray_sources *sources, bool coat) {
    const shaded_points *shaded = sources->shaded;
    const lobe_albedos *albedos = &shaded->albedos;
    bsdf model = shaded->model;
    secondary_ray first[LANES];
    scatter_points points = {sources->point, shaded, .count = sources->count};
    int most = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const int count = coat ? count_rays(sources, &model.coat, wide3_grey(albedos->coat), lane)
                               : count_rays(sources, &model.base,
                                            wide3_add(albedos->specular, albedos->transmission), lane);
        first[lane] =
            (secondary_ray){.weight = vec3_splat(1 / (float)count),
                            .absorption = vec3_splat(1),
                            .spread = view_is_perspective(sources->eye) ? 1 / sources->eye->scale : 0,
                            .seed = sources->point->seed[lane],
                            .sample_count = (int16_t)count,
                            .lane = (int16_t)lane,
                            .channel = ALL_COLORS};
        points.rays[lane] = &first[lane];
        most = max_int(most, count);
    }
    branches all;
    all.clearance = KERNEL(surface_clearance)(sources->point->on_own_mesh);
    for (int sample = 0; sample < most; sample++) {
        uint32_t lanes = 0;
        for (int lane = 0; lane < sources->count; lane++) {
            first[lane].sample = (int16_t)sample;
            lanes |= (uint32_t)(sample < first[lane].sample_count) << lane;
        }
        all.count = 0;
        aim_at_sample(sources, sample, lanes_with_several(&points), &model, &all);
        (coat ? add_coat : add_base)(work, &points, &model, sample_numbers(work, &points), &all);
        queue_branches(work, &points, &all, lanes);
    }
}

void KERNEL(scatter_fragments)(ray_work *work, const ray_sources *sources) {
    scatter_lobe(work, sources, false);
    if (sources->shaded->model.lobes & LOBE_CLEARCOAT && wide_any(sources->shaded->traces_reflection)) {
        scatter_lobe(work, sources, true);
    }
}
