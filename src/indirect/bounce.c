#include "indirect/bounce.h"

#include "ao/field_cache.h"
#include "ao/traced.h"
#include "indirect/bounce_field.h"
#include "world/fingerprint.h"

#define PATCH_ANGLE 0.2F    // a patch is up to this wide for its distance, and over half that
#define BOUNCE_SPACING 2.0F // indirect light is softer than occlusion, and dearer
enum { MAX_PATCH_DIVISIONS = 1024, PATCH_RAYS = 16, RECEIVER_GLOW_SAMPLES = 64 };

_Static_assert(BOUNCE_CHANNELS + REFLECTION_BINS * BIN_CHANNELS <= FIELD_MAX_CHANNELS,
               "a field holds the bins");

typedef struct patch {
    store_entry entry;
    patch_light radiance;
} patch;

static patch_light shade_patch(const bounce_field *indirect, surface_hit hit, float width, uint32_t seed) {
    const gatherer *scope = &indirect->scope;
    const surface_point point = hit_point(scope->occluders->world, hit);
    vec3 bent_normal;
    const float open = KERNEL_FOR(scope->isa, traced_open)(
        scope->occluders, &indirect->fan, reach_of(&scope->settings), &point, seed, &bent_normal);
    const vec3 glow = indirect->patch_glow.bvh
                          ? KERNEL_FOR(scope->isa, glow_sample)(&indirect->patch_glow, &point, seed)
                          : vec3_splat(0);
    return KERNEL_FOR(scope->isa, bounce_radiance)(&indirect->lighting, hit, width, open, glow);
}

// A triangle that a receiver has seen. Neighbouring directions mostly meet the same one.
typedef struct seen_triangle {
    uint32_t instance, triangle;
    vec3 weight_planes[2],
        normal; // a direction's weights are its products with the first over that with the last
    float size;
    bool back;
} seen_triangle;

static seen_triangle see_triangle(const world *posed, vec3 eye, uint32_t instance_index, uint32_t triangle) {
    const instance *placed = &posed->instances[instance_index];
    const uint32_t *indices = placed->mesh->indices + 3 * (size_t)triangle;
    const vec3 *positions = placed->mesh->positions;
    const vec3 first = affine_direction(placed->world_from_object,
                                        vec3_subtract(positions[indices[1]], positions[indices[0]]));
    const vec3 second = affine_direction(placed->world_from_object,
                                         vec3_subtract(positions[indices[2]], positions[indices[0]]));
    const vec3 to_corner = vec3_subtract(affine_point(placed->world_from_object, positions[indices[0]]), eye);
    const vec3 normal = vec3_cross(first, second);
    return (seen_triangle){instance_index,
                           triangle,
                           {vec3_cross(second, to_corner), vec3_cross(to_corner, first)},
                           normal,
                           max_float(vec3_length(first), vec3_length(second)),
                           (vec3_dot(normal, to_corner) > 0) !=
                               (affine_determinant(placed->world_from_object) < 0)};
}

// A triangle's patches are the similar triangles that dividing each edge evenly makes. A direction that met a
// disc passes beside the triangle that stands for it, and takes the nearest patch.
static patch_light patch_radiance(bounce_field *indirect, int worker, const seen_triangle *seen,
                                  vec3 direction, float distance) {
    int divisions = 1;
    while (divisions < MAX_PATCH_DIVISIONS && seen->size > (float)divisions * PATCH_ANGLE * distance) {
        divisions *= 2;
    }
    const float scale = (float)divisions / vec3_dot(direction, seen->normal);
    const float u = vec3_dot(direction, seen->weight_planes[0]) * scale;
    const float v = vec3_dot(direction, seen->weight_planes[1]) * scale;
    const int column = clamp_int(floor_to_int(u), 0, divisions - 1);
    const int row = clamp_int(floor_to_int(v), 0, divisions - 1 - column);
    const bool upper = column + row < divisions - 1 && (u - (float)column) + (v - (float)row) > 1;
    const store_key key = {{seen->instance, seen->triangle, (uint32_t)column, (uint32_t)row,
                            (uint32_t)divisions << 2 | (uint32_t)upper << 1 | seen->back}};
    const patch *known = store_find(&indirect->patches, &key);
    if (known) {
        return known->radiance;
    }
    const float middle = upper ? 2.0F / 3 : 1.0F / 3;
    const surface_hit hit = {
        seen->instance,
        seen->triangle,
        {((float)column + middle) / (float)divisions, ((float)row + middle) / (float)divisions},
        seen->back};
    const patch_light radiance =
        shade_patch(indirect, hit, seen->size / (float)divisions, (uint32_t)(store_hash(&key) >> 32));
    patch *made = store_allocate(&indirect->patches, worker, sizeof *made);
    if (made) {
        made->entry.key = key;
        made->radiance = radiance;
        store_add(&indirect->patches, &made->entry);
    }
    return radiance;
}

static void add_to_bin(const bounce_field *indirect, vec3 direction, vec3 radiance, bool open, float *bins) {
    int nearest = 0;
    float best = -1;
    for (int i = 0; i < REFLECTION_BINS; i++) {
        const float cosine = vec3_dot(direction, indirect->bin_axes[i]);
        nearest = cosine > best ? i : nearest;
        best = max_float(cosine, best);
    }
    float *bin = bins + (size_t)nearest * BIN_CHANNELS;
    bin[BIN_RED] += radiance.x;
    bin[BIN_GREEN] += radiance.y;
    bin[BIN_BLUE] += radiance.z;
    bin[BIN_OPEN] += (float)open;
    bin[BIN_TOTAL] += 1;
}

// After a gather into the worker's scratch. The channels start at zero.
static void average_radiance(bounce_field *indirect, int worker, const gather_request *request,
                             float *channels) {
    const direction_set *set = &request->table->directions;
    const world *posed = request->occluders->world;
    const sightings *nearest = request->nearest;
    seen_triangle seen = {.instance = UINT32_MAX};
    const glow_estimator *glow = &indirect->receiver_glow;
    const surface_point point = {request->frame.origin, request->frame.z, request->face_normal};
    int counted = 0;
    for (int i = 0; i < set->count; i++) {
        const vec3 direction = affine_direction(request->frame, direction_at(set, (size_t)i));
        if (!(vec3_dot(direction, request->face_normal) > 0)) {
            continue;
        }
        const bool open = nearest->distance[i] == FLT_MAX;
        if (!open && (seen.instance != nearest->instance[i] || seen.triangle != nearest->triangle[i])) {
            seen = see_triangle(posed, request->frame.origin, nearest->instance[i], nearest->triangle[i]);
        }
        const patch_light found =
            open ? (patch_light){0}
                 : patch_radiance(indirect, worker, &seen, direction, nearest->distance[i]);
        const float weight =
            glow->bvh && vec3_largest(found.emitted) > 0
                ? KERNEL_FOR(indirect->scope.isa, glow_gather_weight)(
                      glow, &point, (surface_hit){.instance = seen.instance, .triangle = seen.triangle},
                      vec3_scale(direction, nearest->distance[i]))
                : 1;
        const vec3 radiance = vec3_add_scaled(found.reflected, found.emitted, weight);
        channels[0] += radiance.x;
        channels[1] += radiance.y;
        channels[2] += radiance.z;
        if (indirect->scope.settings.reflections) {
            add_to_bin(indirect, direction, vec3_add(found.reflected, found.emitted), open,
                       channels + BOUNCE_CHANNELS);
        }
        counted++;
    }
    for (int i = 0; i < indirect->receivers.method.channel_count; i++) {
        channels[i] /= (float)max_int(counted, 1);
    }
    if (glow->bvh) {
        const uint32_t seed = (uint32_t)hash_bytes(0, &point.position, sizeof point.position);
        const vec3 sampled = KERNEL_FOR(indirect->scope.isa, glow_sample)(glow, &point, seed);
        channels[0] += sampled.x;
        channels[1] += sampled.y;
        channels[2] += sampled.z;
    }
}

static void evaluate(void *user, const receiver_task *task, receiver *result) {
    bounce_field *indirect = user;
    gather_request request = gatherer_request(&indirect->scope, task);
    request.nearest = &indirect->scratch[task->worker];
    receiver_keep(result, KERNEL_FOR(indirect->scope.isa, gather_occlusion)(&request), false);
    average_radiance(indirect, task->worker, &request, result->channels);
}

static sightings *allocate_scratch(arena *memory, const direction_set *directions, size_t workers,
                                   tsr_error *error) {
    const size_t room = (size_t)directions->word_count * 32;
    sightings *scratch = ARENA_NEW(memory, sightings, workers, error);
    float *distances = ARENA_NEW(memory, float, workers *room, error);
    uint32_t *numbers = ARENA_NEW(memory, uint32_t, 2 * room * workers, error);
    if (!scratch || !distances || !numbers) {
        return NULL;
    }
    for (size_t i = 0; i < workers; i++) {
        scratch[i] = (sightings){distances + i * room, numbers + 2 * i * room, numbers + (2 * i + 1) * room};
    }
    return scratch;
}

static bounce_field *create(const tsr_context *context, arena *memory, const gatherer *scope, uint64_t hash,
                            tsr_error *error) {
    const int workers = pool_threads(context->workers);
    bounce_field *indirect = ARENA_NEW(memory, bounce_field, 1, error);
    if (!indirect) {
        return NULL;
    }
    indirect->hash = hash;
    for (int i = 0; i < REFLECTION_BINS; i++) {
        const double y = 1 - (2 * i + 1.0) / REFLECTION_BINS;
        const double radius = sqrt(1 - y * y);
        indirect->bin_axes[i] = (vec3){(float)(radius * cos_degrees(i * GOLDEN_ANGLE_DEGREES)), (float)y,
                                       (float)(radius * sin_degrees(i * GOLDEN_ANGLE_DEGREES))};
    }
    const ao_settings *settings = &scope->settings;
    const field_method method = {
        .evaluate = evaluate,
        .user = indirect,
        .channel_count = BOUNCE_CHANNELS + (settings->reflections ? REFLECTION_BINS * BIN_CHANNELS : 0),
        .spacing = settings->accuracy.spacing * BOUNCE_SPACING,
        .spread = settings->accuracy.spread};
    indirect->scratch = allocate_scratch(memory, &scope->table->directions, (size_t)workers, error);
    if (!indirect->scratch || !direction_set_create(&indirect->fan, memory, PATCH_RAYS, false, error) ||
        !store_create(&indirect->patches, memory, workers, error) ||
        !field_create(context, memory, &indirect->receivers, scope->occluders, method, error)) {
        return NULL;
    }
    field_load(context, &indirect->receivers, hash);
    return indirect;
}

static bool prepare_glow(tsr_context *context, const world *posed, const gatherer *scope,
                         glow_estimator *glow, tsr_error *error) {
    *glow = (glow_estimator){.emitters = light_tree_prepare(context, posed, false, error),
                             .reach = scope->settings.distance > 0 ? scope->settings.distance : FLT_MAX,
                             .sample_count = RECEIVER_GLOW_SAMPLES,
                             .gather_count = scope->table->directions.count};
    return glow->emitters &&
           (glow->emitters->emitter_count == 0 || (glow->bvh = ray_bvh_prepare(context, posed, error)));
}

bounce_field *bounce_prepare(tsr_context *context, const world *posed, ao_settings settings,
                             tsr_error *error) {
    gatherer scope;
    frame_lighting lighting = {.world = posed};
    uint64_t fingerprint;
    glow_estimator glow;
    if (!gatherer_prepare(context, posed, settings, true, &scope, error) ||
        !prepare_glow(context, posed, &scope, &glow, error) || !lighting_prepare(context, &lighting, error) ||
        !world_whole_fingerprint(context, posed, &fingerprint, error)) {
        return NULL;
    }
    const cache_key key = {"bounce", hash_pair(fingerprint, ao_settings_hash(scope.settings))};
    const bounce_field *earlier = cache_peek(&context->cache, key);
    if (earlier && field_is_spent(&earlier->receivers)) {
        cache_remove(&context->cache, key);
    }
    cache_entry *entry = world_cache_open(context, posed, key, error);
    if (entry && !entry->value) {
        entry->value = create(context, &entry->memory, &scope, key.hash, error);
    }
    bounce_field *indirect = entry ? entry->value : NULL;
    if (indirect) {
        indirect->scope = scope;
        indirect->receiver_glow = glow;
        indirect->patch_glow = (glow_estimator){glow.emitters, glow.bvh, glow.reach, PATCH_RAYS, 0};
        indirect->lighting = lighting;
        indirect->receivers.occluders = scope.occluders;
    }
    return indirect;
}

bool bounce_finish(tsr_context *context, bounce_field *indirect, ao_cost *cost, tsr_error *error) {
    cost->bytes += indirect->patches.bytes;
    return field_finish(context, &indirect->receivers, indirect->hash, cost, error);
}
