#include "render/path/vertex.simd.h"
#include "shade/sampling/sky.simd.h"
#include "trace/closest_hit.simd.h"

enum { HIT_INSTANCE, HIT_TRIANGLE, HIT_SECOND_WEIGHT, HIT_THIRD_WEIGHT, HIT_DISTANCE, HIT_BACK };

typedef struct path_pool {
    int32_t (*planes)[POOL_PLANE];
    int count;
} path_pool;

static int words_in_use(const path_scene *scene) {
    return scene_has_glass(scene) ? PATH_WORDS : OPAQUE_PATH_WORDS;
}

static void append_paths(const path_scene *scene, path_pool *paths, const wide_path *path, wide_mask lanes) {
    for (int word = 0; word < words_in_use(scene); word++) {
        wide_int_store(paths->planes[word] + paths->count, wide_pack(lanes, path->words[word]));
    }
    paths->count += __builtin_popcount(wide_bits(lanes));
}

// A thin lens: the rays of one place on the film meet at the depth of focus.
static void aim_from_camera(const path_scene *scene, wide_vec2 place, wide_path *path) {
    const view *eye = &scene->view;
    const wide_vec3 aside = wide3_add_scaled(
        wide3_scale(wide3_splat(eye->right), (place.x - eye->center.x) / (eye->scale * eye->stretch)),
        wide3_splat(eye->down), (place.y - eye->center.y) / eye->scale);
    wide_vec3 origin =
        view_is_perspective(eye) ? wide3_splat(eye->eye) : wide3_add(wide3_splat(eye->eye), aside);
    wide_vec3 step =
        view_is_perspective(eye) ? wide3_add(wide3_splat(eye->forward), aside) : wide3_splat(eye->forward);
    if (scene->settings.aperture > 0) {
        const wide_vec2 u = sobol_pair(&path->sampler, USE_LENS);
        const wide_vec2 around = wide_on_circle(u.x);
        const wide_float radius = wide_sqrt(u.y) * (scene->settings.aperture / 2);
        const wide_vec3 on_lens = wide3_add_scaled(wide3_scale(wide3_splat(eye->right), radius * around.x),
                                                   wide3_splat(eye->down), radius * around.y);
        origin = wide3_add(origin, on_lens);
        step = wide3_add_scaled(step, on_lens, wide_splat(-1 / scene->settings.focus_distance));
    }
    path->origin = wide3_add_scaled(origin, step, wide_splat(eye->near));
    path->direction = wide3_normalize(step);
}

static void start_paths(const path_work *work, path_pool *paths, int first_slot, int count) {
    const path_batch *batch = work->batch;
    const wide_int slot = first_slot + wide_int_min(wide_lane_numbers(), wide_int_splat(count - 1));
    const wide_int pixel = wide_truncate((wide_from_int(slot) + 0.5F) / (float)batch->sample_count);
    const wide_int x = wide_int_gather(batch->x, pixel);
    const wide_int y = wide_int_gather(batch->y, pixel);
    const wide_int sample = slot - pixel * batch->sample_count + batch->first_sample;
    const uint32_t seed = (uint32_t)hash_pair((uint64_t)work->scene->settings.seed, 0);
    wide_path path = {.sampler = {reverse_bits((wide_uint)sample),
                                  mix_bits(mix_bits((wide_uint)y << 16 | (wide_uint)x) + seed)},
                      .pdf = wide_splat(CAMERA_PDF),
                      .throughput = wide3_grey(wide_splat(1)),
                      .slot = slot,
                      .eta_squared = wide_splat(1),
                      .channel = wide_int_splat(ALL_COLORS)};
    const wide_vec2 u = sobol_pair(&path.sampler, USE_FILM);
    aim_from_camera(work->scene, (wide_vec2){wide_from_int(x) + u.x, wide_from_int(y) + u.y}, &path);
    append_paths(work->scene, paths, &path, wide_first_lanes(count));
}

// The camera's rays see what the rasterizer draws, and the rest see both sides of all but the ground.
static void trace_range(const path_work *work, const path_pool *paths, int first, int end, bool from_camera) {
    const path_scene *scene = work->scene;
    const view *eye = &scene->view;
    for (; first < end; first += LANES) {
        wide_path path;
        for (int word = 0; word < RAY_WORDS; word++) {
            path.words[word] = wide_int_load(paths->planes[word] + first);
        }
        wide_ray rays = {path.origin, path.direction, wide_splat(FLT_MAX), wide_int_splat(0)};
        path.travelled = wide_splat(0);
        const sobol_sampler sampler = vertex_sampler(&path);
        rays.seed = sobol_hash(&sampler, USE_ALPHA);
        if (from_camera && eye->far != 0) {
            rays.length = (eye->far - eye->near) / wide3_dot(rays.direction, wide3_splat(eye->forward));
        }
        wide_hit found;
        KERNEL(trace_closest_hit)(scene->bvh, &rays, wide_bits(wide_first_lanes(end - first)),
                                  from_camera ? TRACE_SKIP_BACK_FACES | TRACE_HIT_SHADOW_ONLY : 0, &found);
        const wide_int words[HIT_WORDS] = {
            found.instance,
            found.triangle,
            (wide_int)found.weight[0],
            (wide_int)found.weight[1],
            (wide_int)found.distance,
            wide_int_select(wide_mask_from_bits(found.back), wide_int_splat(1), wide_int_splat(0))};
        for (int word = 0; word < HIT_WORDS; word++) {
            wide_int_store(work->batch->hits[word] + first, words[word]);
        }
    }
}

// A radix sort by instance, with the misses first.
static const int32_t *sort_by_instance(const path_work *work, int count) {
    enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };
    const int32_t *instances = work->batch->hits[HIT_INSTANCE];
    const int32_t *from = NULL;
    for (int pass = 0; pass == 0 || work->scene->world->instance_count >> pass * DIGIT_BITS != 0; pass++) {
        int32_t *to = work->batch->orders[pass % 2];
        int starts[DIGITS + 1] = {0};
        for (int i = 0; i < count; i++) {
            starts[((instances[i] + 1) >> pass * DIGIT_BITS) % DIGITS + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = 0; i < count; i++) {
            const int32_t index = from ? from[i] : i;
            to[starts[((instances[index] + 1) >> pass * DIGIT_BITS) % DIGITS]++] = index;
        }
        from = to;
    }
    return from;
}

static void leave_world(const path_work *work, const wide_path *path, wide_mask lanes) {
    const path_scene *scene = work->scene;
    const wide_mask from_camera = wide_is_negative(path->pdf);
    const sky_value sky = KERNEL(sky_evaluate)(&scene->sky, &path->direction);
    const wide_vec3 radiance =
        wide3_scale(wide3_add(sky.panorama, wide3_splat(scene->sky.ambient)), mis_weight(path->pdf, sky.pdf));
    const bool is_background = environment_is_background(&scene->world->environment);
    add_light(work, path, is_background ? lanes : lanes & ~from_camera,
              wide3_select(from_camera, sky.panorama, radiance), path->depth);
    FOR_EACH_BIT (lane, is_background ? wide_bits(lanes & from_camera) : 0) {
        work->batch->results[path->slot[lane]].first = FIRST_HIT_SURFACE;
    }
}

// These paths have all hit one instance, or none. Spare lanes repeat the last.
static void shade_paths(const path_work *work, const path_pool *paths, const int32_t *order, int count,
                        path_pool *survivors) {
    const wide_mask lanes = wide_first_lanes(count);
    const wide_int index = wide_int_select(lanes, wide_int_load(order), wide_int_splat(order[count - 1]));
    wide_path path;
    path.travelled = wide_splat(0);
    path.eta_squared = wide_splat(1);
    for (int word = 0; word < words_in_use(work->scene); word++) {
        path.words[word] = wide_int_gather(paths->planes[word], index);
    }
    const path_batch *batch = work->batch;
    const int32_t instance_index = batch->hits[HIT_INSTANCE][*order];
    if (instance_index < 0) {
        leave_world(work, &path, lanes);
        return;
    }
    const path_hits hits = {
        .instance = (uint32_t)instance_index,
        .lanes = lanes,
        .distance = (wide_float)wide_int_gather(batch->hits[HIT_DISTANCE], index),
        .surface = {.triangle = wide_int_gather(batch->hits[HIT_TRIANGLE], index),
                    .weights = {(wide_float)wide_int_gather(batch->hits[HIT_SECOND_WEIGHT], index),
                                (wide_float)wide_int_gather(batch->hits[HIT_THIRD_WEIGHT], index)},
                    .back = wide_int_equal(wide_int_gather(batch->hits[HIT_BACK], index), wide_int_splat(1)),
                    .direction = path.direction}};
    const wide_mask alive = KERNEL(shade_vertex)(work, &hits, &path);
    if (wide_any(alive)) {
        append_paths(work->scene, survivors, &path, alive);
    }
}

void KERNEL(trace_batch)(const path_scene *scene, path_batch *batch) {
    const path_work work = {scene, batch};
    const int total = batch->pixel_count * batch->sample_count;
    memset(batch->results, 0, (size_t)total * sizeof *batch->results);
    path_pool paths = {batch->pools[0], 0};
    for (int started = 0, round = 1; started < total || paths.count > 0; round++) {
        const int survivor_count = paths.count;
        for (int count; (count = min_int(LANES, min_int(total - started, POOL_PATHS - paths.count))) > 0;
             started += count) {
            start_paths(&work, &paths, started, count);
        }
        trace_range(&work, &paths, 0, survivor_count, false);
        trace_range(&work, &paths, survivor_count, paths.count, true);
        const int32_t *order = sort_by_instance(&work, paths.count);
        const int32_t *instances = batch->hits[HIT_INSTANCE];
        path_pool survivors = {batch->pools[round % 2], 0};
        for (int first = 0, count; first < paths.count; first += count) {
            count = min_int(LANES, paths.count - first);
            while (instances[order[first + count - 1]] != instances[order[first]]) {
                count--;
            }
            shade_paths(&work, &paths, order + first, count, &survivors);
        }
        paths = survivors;
    }
}
