// Each generation of rays is traced, sorted by the instance that it hits, and shaded in full vectors.
#include "indirect/scatter.simd.h"
#include "shade/ambient.simd.h"
#include "shade/direct.simd.h"
#include "shade/environment.h"
#include "shade/environment.simd.h"
#include "shade/medium.simd.h"
#include "trace/closest_hit.simd.h"

// Also takes from each ray what is absorbed on its way.
static void trace_rays(const ray_scene *scene, secondary_ray *rays, int count) {
    const world *posed = scene->lighting.world;
    wide_ray wide = {.length = wide_splat(FLT_MAX)};
    for (int lane = 0; lane < count; lane++) {
        wide3_set_lane(&wide.origin, lane, rays[lane].origin);
        wide3_set_lane(&wide.direction, lane, rays[lane].direction);
    }
    wide_hit hits;
    const uint32_t found =
        KERNEL(trace_closest_hit)(scene->lighting.rays, &wide, wide_bits(wide_first_lanes(count)),
                                  TRACE_SKIP_BACK_FACES | TRACE_HIT_BLENDED, &hits);
    const material *through[LANES] = {0};
    for (int lane = 0; lane < count; lane++) {
        secondary_ray *ray = &rays[lane];
        ray->has_hit = found >> lane & 1;
        ray->hit = (surface_hit){(uint32_t)hits.instance[lane],
                                 (uint32_t)hits.triangle[lane],
                                 {hits.weight[0][lane], hits.weight[1][lane]},
                                 hits.back >> lane & 1};
        ray->distance = hits.distance[lane] = ray->has_hit ? hits.distance[lane] : ray->thickness;
        through[lane] = ray->has_hit ? medium_before(posed, &ray->media, ray->hit.instance, ray->hit.back)
                        : ray->media.depth > 0
                            ? posed->instances[ray->media.instances[ray->media.depth - 1]].material
                            : NULL;
    }
    const wide_vec3 left = medium_transmittance(through, hits.distance);
    for (int lane = 0; lane < count; lane++) {
        rays[lane].absorption = wide3_lane(left, lane);
        rays[lane].weight = vec3_multiply(rays[lane].weight, rays[lane].absorption);
    }
}

// What the camera would see in these directions, if the environment is the background.
static wide_vec3 background_light(const frame_lighting *lighting, wide_vec3 direction, wide_float blur) {
    const environment_light *sky = &lighting->world->environment;
    const wide_vec3 turned = wide3_transform_direction(&lighting->environment_from_world, direction);
    const wide_mask blurred = wide_is_positive(blur);
    wide_vec3 radiance =
        wide_all(blurred) ? (wide_vec3){0} : KERNEL(environment_background)(sky->map, &turned);
    if (wide_any(blurred)) {
        radiance = wide3_select(blurred, KERNEL(environment_specular)(sky->map, &turned, blur), radiance);
    }
    return wide3_scale(radiance, wide_splat(sky->intensity));
}

// Through glass, a ray sees the picture's background. Once reflected, it sees the light from all around.
static void shade_misses(ray_work *work, const secondary_ray *const *rays, int count) {
    const frame_lighting *lighting = &work->scene->lighting;
    const bool shows_sky = environment_is_background(&lighting->world->environment);
    wide_vec3 direction = {0};
    wide_float blur = {0};
    for (int lane = 0; lane < LANES; lane++) {
        wide3_set_lane(&direction, lane, rays[lane]->direction);
        blur[lane] = rays[lane]->blur;
    }
    // Up to the environment's first blurred level, some of the sharp one is mixed in.
    blur = wide_min(3.0F * blur, wide_at_least(blur, 1.0F / (ENVIRONMENT_LEVELS - 1)));
    const wide_vec3 around = KERNEL(ambient_radiance)(lighting, &direction, blur);
    const wide_vec3 behind =
        shows_sky ? background_light(lighting, direction, blur) : wide3_grey(wide_splat(1));
    for (int lane = 0; lane < count; lane++) {
        const secondary_ray *ray = rays[lane];
        const vec3 found =
            ray->just_reflected ? ray->sky : wide3_lane(ray->ever_reflected ? around : behind, lane);
        vec3 *sum =
            ray->ever_reflected || shows_sky ? &work->radiance[ray->lane] : &work->backdrop[ray->lane];
        *sum = vec3_add(*sum, vec3_multiply(ray->weight, found));
    }
}

// A ray meets it many times over, and it has little diffuse light for AO and soft shadows to darken, or for
// its maps to sharpen.
static bool is_clear(const material *parameters) {
    return material_is_glass(parameters) && parameters->transmission >= 0.5F &&
           !parameters->maps[MAP_TRANSMISSION].texture;
}

static void shade_hits(ray_work *work, scatter_points *points) {
    const world *posed = work->scene->lighting.world;
    const uint32_t index = points->rays[0]->hit.instance;
    const drawable object = drawable_of(&posed->instances[index]);
    surface_hits hits = {0};
    sighting how = {.count = points->count,
                    .anisotropy =
                        is_clear(object.material) ? 1 : work->scene->scope.settings->image.anisotropy};
    uint32_t back = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const secondary_ray *ray = points->rays[lane];
        hits.triangle[lane] = (int32_t)ray->hit.triangle;
        hits.weights.x[lane] = ray->hit.weight[0];
        hits.weights.y[lane] = ray->hit.weight[1];
        wide3_set_lane(&hits.direction, lane, ray->direction);
        hits.width[lane] = ray->width + ray->spread * ray->distance;
        hits.seed[lane] = ray->seed + 5 * ray->sample;
        how.blur[lane] = ray->blur;
        back |= (uint32_t)ray->hit.back << lane;
        if (object.lobes & LOBE_REFRACTION) {
            how.eta[lane] = medium_eta(posed, &ray->media, index, ray->hit.back, ray->channel);
        }
    }
    hits.back = wide_mask_from_bits(back);
    surface point;
    KERNEL(surface_at_hits)(&point, &object, &hits);

    shading_scope scope = work->scene->scope;
    scope.worker = (int)(work->queues - work->scene->queues);
    frame_lighting plainer = *scope.lighting;
    if (is_clear(object.material)) {
        plainer.soft_rays = 1;
        plainer.glass = NULL;
        scope.lighting = &plainer;
        scope.ao = NULL;
    }
    shaded_points shaded;
    KERNEL(shade_points)(&scope, &point, &how, &shaded);
    shaded.radiance = finite_radiance(shaded.radiance);
    points->point = &point;
    points->shaded = &shaded;
    KERNEL(scatter_hits)(work, points);
}

static int ascending(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// A ray's key is the instance that it hit above its own number, so misses come last.
static void follow_generation(ray_work *work) {
    secondary_ray *rays = work->queues->parents.items;
    uint64_t *order = work->queues->order.items;
    const size_t count = work->queues->parents.count;
    for (size_t first = 0; first < count; first += LANES) {
        trace_rays(work->scene, rays + first, count - first < LANES ? (int)(count - first) : LANES);
    }
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint64_t)rays[i].hit.instance << 32 | i;
        sorted &= i == 0 || order[i - 1] < order[i];
    }
    if (!sorted) {
        qsort(order, count, sizeof *order, ascending);
    }
    for (size_t next = 0; next < count;) {
        const uint64_t first = order[next];
        scatter_points points = {0};
        for (int lane = 0; lane < LANES; lane++) {
            const bool same = next < count && order[next] >> 32 == first >> 32;
            points.rays[lane] = &rays[(uint32_t)(same ? order[next++] : first)];
            points.count += same;
        }
        if (points.rays[0]->has_hit) {
            shade_hits(work, &points);
        } else {
            shade_misses(work, points.rays, points.count);
        }
    }
}

traced_light KERNEL(trace_from_fragments)(const ray_scene *scene, int worker, const ray_sources *sources) {
    ray_work work = {.scene = scene, .queues = &scene->queues[worker]};
    ray_queues *queues = work.queues;
    KERNEL(scatter_fragments)(&work, sources);
    while (queues->children.count > 0 && !queues->out_of_memory) {
        const ray_list spare = {.items = queues->parents.items, .capacity = queues->parents.capacity};
        queues->parents = queues->children;
        queues->children = spare;
        work.generation++;
        tsr_error ignored;
        queues->out_of_memory = !ARRAY_RESERVE(queues->order, queues->parents.count, &ignored);
        if (!queues->out_of_memory) {
            follow_generation(&work);
        }
    }
    traced_light found = {0};
    for (int lane = 0; lane < sources->count; lane++) {
        wide3_set_lane(&found.radiance, lane, work.radiance[lane]);
        wide3_set_lane(&found.backdrop, lane, work.backdrop[lane]);
    }
    return found;
}
