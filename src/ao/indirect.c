#include "ao/indirect.h"

#include "ao/traced.h"

#define PATCH_ANGLE 0.2F // a patch is up to this wide for its distance, and over half that
enum { MAX_PATCH_DIVISIONS = 1024, PATCH_RAYS = 16 };

_Static_assert(BOUNCE_CHANNELS + REFLECTION_BINS * BIN_CHANNELS <= FIELD_MAX_CHANNELS,
               "a field holds the bins");

typedef struct patch {
    store_entry entry;
    vec3 radiance;
} patch;

bool indirect_create(indirect_light *indirect, const ao_settings *settings,
                     const direction_set *most_directions, int workers, tsr_error *error) {
    indirect->has_reflections = settings->reflections;
    indirect->reach = reach_of(settings);
    for (int i = 0; i < REFLECTION_BINS; i++) {
        const double y = 1 - (2 * i + 1.0) / REFLECTION_BINS;
        const double radius = sqrt(1 - y * y);
        indirect->bin_axes[i] = (vec3){(float)(radius * cos_degrees(i * GOLDEN_ANGLE_DEGREES)), (float)y,
                                       (float)(radius * sin_degrees(i * GOLDEN_ANGLE_DEGREES))};
    }
    const size_t room = (size_t)most_directions->word_count * 32;
    indirect->scratch = ARENA_NEW(&indirect->memory, sightings, (size_t)workers, error);
    float *distances = ARENA_NEW(&indirect->memory, float, room *(size_t)workers, error);
    uint32_t *numbers = ARENA_NEW(&indirect->memory, uint32_t, 2 * room * (size_t)workers, error);
    if (!indirect->scratch || !distances || !numbers) {
        return false;
    }
    for (size_t i = 0; i < (size_t)workers; i++) {
        indirect->scratch[i] =
            (sightings){distances + i * room, numbers + 2 * i * room, numbers + (2 * i + 1) * room};
    }
    return direction_set_create(&indirect->fan, &indirect->memory, PATCH_RAYS, false, error) &&
           store_create(&indirect->patches, workers, error);
}

void indirect_free(indirect_light *indirect) {
    field_free(&indirect->receivers);
    store_free(&indirect->patches);
    arena_free(&indirect->memory);
    *indirect = (indirect_light){0};
}

static vec3 ask_radiance(const indirect_light *indirect, int worker, surface_site site, float width,
                         uint32_t seed) {
    const instance_tree *occluders = indirect->receivers.scene_tree;
    const surface_point point = surface_at(occluders->scene, site);
    vec3 bent_normal;
    const float open = KERNEL_FOR(indirect->receivers.isa, traced_open)(
        occluders, &indirect->fan, indirect->reach, &point, seed, &bent_normal);
    ao_emitters points = {.instance = site.instance, .count = 1};
    for (int lane = 0; lane < MAX_LANES; lane++) {
        points.triangle[lane] = (int32_t)site.triangle;
        points.weight[0][lane] = site.weight[0];
        points.weight[1][lane] = site.weight[1];
        points.back[lane] = site.back;
        points.width[lane] = width;
        points.open[lane] = open;
        for (int axis = 0; axis < 3; axis++) {
            points.position[axis][lane] = vec3_component(point.position, axis);
            points.normal[axis][lane] = vec3_component(point.normal, axis);
        }
    }
    float radiance[3][MAX_LANES];
    indirect->lighting.radiance(indirect->lighting.user, worker, &points, radiance);
    return (vec3){radiance[0][0], radiance[1][0], radiance[2][0]};
}

// A triangle that a receiver has seen. Neighbouring directions mostly meet the same one.
typedef struct seen_triangle {
    uint32_t instance, triangle;
    vec3 weight_planes[2],
        normal; // a direction's weights are its products with the first over that with the last
    float size;
    bool back;
} seen_triangle;

static seen_triangle see_triangle(const tsr_scene *scene, vec3 eye, uint32_t instance_index,
                                  uint32_t triangle) {
    const instance *placed = &scene->instances[instance_index];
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
static vec3 patch_radiance(indirect_light *indirect, int worker, const seen_triangle *seen, vec3 direction,
                           float distance) {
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
    const surface_site site = {
        seen->instance,
        seen->triangle,
        {((float)column + middle) / (float)divisions, ((float)row + middle) / (float)divisions},
        seen->back};
    const vec3 radiance = ask_radiance(indirect, worker, site, seen->size / (float)divisions,
                                       (uint32_t)(store_hash(&key) >> 32));
    patch *made = store_allocate(&indirect->patches, worker, sizeof *made);
    if (made) {
        made->entry.key = key;
        made->radiance = radiance;
        store_add(&indirect->patches, &made->entry);
    }
    return radiance;
}

static void add_to_bin(const indirect_light *indirect, vec3 direction, vec3 radiance, bool open,
                       float *bins) {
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

void indirect_evaluate(indirect_light *indirect, int worker, const gather_request *request, float *channels) {
    const direction_set *set = &request->table->directions;
    const tsr_scene *scene = request->occluders->scene;
    const sightings *nearest = request->nearest;
    seen_triangle seen = {.instance = UINT32_MAX};
    int counted = 0;
    for (int i = 0; i < set->count; i++) {
        const vec3 direction = affine_direction(request->frame, direction_at(set, (size_t)i));
        if (!(vec3_dot(direction, request->face_normal) > 0)) {
            continue;
        }
        const bool open = nearest->distance[i] == FLT_MAX;
        if (!open && (seen.instance != nearest->instance[i] || seen.triangle != nearest->triangle[i])) {
            seen = see_triangle(scene, request->frame.origin, nearest->instance[i], nearest->triangle[i]);
        }
        const vec3 radiance =
            open ? vec3_splat(0) : patch_radiance(indirect, worker, &seen, direction, nearest->distance[i]);
        channels[0] += radiance.x;
        channels[1] += radiance.y;
        channels[2] += radiance.z;
        if (indirect->has_reflections) {
            add_to_bin(indirect, direction, radiance, open, channels + BOUNCE_CHANNELS);
        }
        counted++;
    }
    for (int i = 0; i < indirect_channel_count(indirect); i++) {
        channels[i] /= (float)max_int(counted, 1);
    }
}
