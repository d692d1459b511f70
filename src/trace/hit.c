#include "trace/hit.h"

#include "base/hash.h"
#include "mesh/placed_triangle.h"

#define MEAN_FRESNEL_TRANSMITTANCE 0.91F // of glass, over the hemisphere
#define ROUNDING_MARGIN 0x1p-20F         // 16 roundings of a float

static vec3 blend(const vec3 corners[3], const float weight[2]) {
    const vec3 along_first = vec3_add_scaled(corners[0], vec3_subtract(corners[1], corners[0]), weight[0]);
    return vec3_add_scaled(along_first, vec3_subtract(corners[2], corners[0]), weight[1]);
}

static vec3 interpolated_normal(const instance *placed, surface_hit hit, vec3 face_normal) {
    const mesh *shape = placed->mesh;
    if (!shape->normals) {
        return face_normal;
    }
    const uint32_t *indices = shape->indices + 3 * (size_t)hit.triangle;
    const vec3 normals[3] = {shape->normals[indices[0]], shape->normals[indices[1]],
                             shape->normals[indices[2]]};
    const vec3 normal = vec3_normalize_or(
        affine_direction(affine_for_normals(placed->world_from_object), blend(normals, hit.weight)),
        face_normal);
    return vec3_dot(normal, face_normal) < 0 ? vec3_scale(normal, -1) : normal;
}

static placed_triangle triangle_of(const world *posed, surface_hit hit) {
    const instance *placed = &posed->instances[hit.instance];
    return triangle_placed(placed->mesh, &placed->world_from_object, hit.triangle);
}

// Up to 1, and 0 for a direction along an axis.
static float tilt_of(vec3 direction) {
    const vec3 size = vec3_abs(direction);
    return min_float(
        4 * (size.x + size.y + size.z - vec3_largest(size)) / max_float(vec3_largest(size), FLT_MIN), 1);
}

// How far off the triangle a ray must start. A triangle's size counts only as far as it is tilted in its
// mesh, where rays are tested, and a little as it is tilted in the world, where others may share its plane.
static float lift_of(const placed_triangle *triangle, const affine *transform, vec3 normal, vec3 sizes,
                     float edge_length) {
    const vec3 in_object = {vec3_dot(transform->x, normal), vec3_dot(transform->y, normal),
                            vec3_dot(transform->z, normal)};
    return ROUNDING_MARGIN *
           (vec3_dot(vec3_abs(normal), sizes) + corner_magnitude(triangle, transform, normal) +
            edge_length * (tilt_of(in_object) / 4 + tilt_of(normal) / 64 + 0x1p-12F));
}

// On an edge, a point would be in the plane of the next face, and see past it. So it keeps `margin` from
// each.
static void inset_weights(const placed_triangle *triangle, double margin, double weights[2]) {
    const double per_area = 1 / dvec3_length(triangle->across);
    const dvec3 opposite[3] = {triangle->edges[1], triangle->edges[0],
                               dvec3_subtract(triangle->edges[1], triangle->edges[0])};
    double all[3] = {weights[0], weights[1], 1 - weights[0] - weights[1]};
    for (int i = 0; i < 3; i++) {
        const double wanted = margin * dvec3_length(opposite[i]) * per_area;
        const double least = wanted < 1.0 / 30 ? wanted : 1.0 / 30;
        all[i] = all[i] > least ? all[i] : least;
    }
    const double per_sum = 1 / (all[0] + all[1] + all[2]);
    weights[0] = all[0] * per_sum;
    weights[1] = all[1] * per_sum;
}

static surface_point point_at(const world *posed, surface_hit hit, const placed_triangle *triangle,
                              double weights[2]) {
    const instance *placed = &posed->instances[hit.instance];
    const affine *transform = &placed->world_from_object;
    const bool reversed = hit.back != (affine_determinant(*transform) < 0);
    const double area = dvec3_length(triangle->across);
    const vec3 face_normal =
        vec3_scale(area > 0 ? dvec3_rounded(dvec3_scale(triangle->across, 1 / area)) : (vec3){0, 1, 0},
                   reversed ? -1.0F : 1.0F);

    const vec3 sizes = placing_magnitudes(transform, blend(triangle->corners, hit.weight));
    const float edge_length =
        max_float((float)dvec3_length(triangle->edges[0]), (float)dvec3_length(triangle->edges[1]));
    // No ray hits a ground, whose size follows the scene's bounds.
    const float lift =
        lift_of(triangle, transform, face_normal, sizes, placed->material->shadow_only ? 0 : edge_length);
    inset_weights(triangle, 4 * max_float(lift, ROUNDING_MARGIN * vec3_largest(sizes)), weights);
    const dvec3 on_plane = dvec3_add_scaled(dvec3_add_scaled(triangle->first, triangle->edges[0], weights[0]),
                                            triangle->edges[1], weights[1]);
    return (surface_point){
        .position = dvec3_rounded(dvec3_add_scaled(on_plane, dvec3_from(face_normal), lift)),
        .normal = interpolated_normal(placed, hit, face_normal),
        .face_normal = face_normal,
    };
}

// Also gives the hit those weights. A triangle without area has its first corner's.
static void find_weights(const placed_triangle *triangle, vec3 position, surface_hit *hit,
                         double weights[2]) {
    const dvec3 offset = dvec3_subtract(dvec3_from(position), triangle->first);
    const double squared_area = dvec3_dot(triangle->across, triangle->across);
    const double scale = squared_area > 0 ? 1 / squared_area : 0;
    weights[0] = dvec3_dot(dvec3_cross(offset, triangle->edges[1]), triangle->across) * scale;
    weights[1] = dvec3_dot(dvec3_cross(triangle->edges[0], offset), triangle->across) * scale;
    hit->weight[0] = clamp_float((float)weights[0], 0, 1);
    hit->weight[1] = clamp_float((float)weights[1], 0, 1 - hit->weight[0]);
}

surface_point hit_point(const world *posed, surface_hit hit) {
    const placed_triangle triangle = triangle_of(posed, hit);
    return point_at(posed, hit, &triangle, (double[]){hit.weight[0], hit.weight[1]});
}

surface_point hit_point_near(const world *posed, surface_hit hit, vec3 position) {
    const placed_triangle triangle = triangle_of(posed, hit);
    double weights[2];
    find_weights(&triangle, position, &hit, weights);
    return point_at(posed, hit, &triangle, weights);
}

surface_hit hit_near(const world *posed, surface_hit hit, vec3 position) {
    const placed_triangle triangle = triangle_of(posed, hit);
    double weights[2];
    find_weights(&triangle, position, &hit, weights);
    return hit;
}

vec3 triangle_area_vector(const mesh *shape, const affine *world_from_object, uint32_t triangle) {
    const uint32_t *indices = shape->indices + 3 * (size_t)triangle;
    const vec3 first = shape->positions[indices[0]];
    return vec3_cross(
        affine_direction(*world_from_object, vec3_subtract(shape->positions[indices[1]], first)),
        affine_direction(*world_from_object, vec3_subtract(shape->positions[indices[2]], first)));
}

static float map_value(const mesh *shape, const material_map *map, const uint32_t *indices,
                       const float weights[3]) {
    const vec2 *uvs = shape->uvs[map->uv_set];
    vec2 uv = {0, 0};
    for (int corner = 0; uvs && corner < 3; corner++) {
        uv.x += uvs[indices[corner]].x * weights[corner];
        uv.y += uvs[indices[corner]].y * weights[corner];
    }
    const uv_transform *transform = &map->transform;
    const vec2 place = {uv.x * transform->u_axis.x + uv.y * transform->v_axis.x + transform->offset.x,
                        uv.x * transform->u_axis.y + uv.y * transform->v_axis.y + transform->offset.y};
    return texture_lookup(map->texture, place, 0).x;
}

float hit_opacity(const instance *placed, uint32_t triangle, float second_weight, float third_weight) {
    const material *surface = placed->material;
    if (surface->alpha == ALPHA_OPAQUE) {
        return 1;
    }
    const mesh *shape = placed->mesh;
    const uint32_t *indices = shape->indices + 3 * (size_t)triangle;
    const float weights[3] = {1 - second_weight - third_weight, second_weight, third_weight};
    float alpha = surface->opacity;
    if (shape->colors) {
        alpha *= shape->colors[indices[0]].w * weights[0] + shape->colors[indices[1]].w * weights[1] +
                 shape->colors[indices[2]].w * weights[2];
    }
    if (surface->maps[MAP_OPACITY].texture) {
        alpha *= map_value(shape, &surface->maps[MAP_OPACITY], indices, weights);
    }
    return surface->alpha == ALPHA_MASK ? (float)(alpha >= surface->alpha_cutoff) : clamp_float(alpha, 0, 1);
}

// Of ambient light, through one surface.
static float hit_transmittance(const instance *placed, uint32_t triangle, float second_weight,
                               float third_weight) {
    const material *surface = placed->material;
    const uint32_t *indices = placed->mesh->indices + 3 * (size_t)triangle;
    const float weights[3] = {1 - second_weight - third_weight, second_weight, third_weight};
    static const map_slot slots[] = {MAP_METALLIC, MAP_TRANSMISSION, MAP_DIFFUSE_TRANSMISSION};
    float shares[] = {surface->metallic, surface->transmission, surface->diffuse_transmission};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const material_map *map = &surface->maps[slots[i]];
        shares[i] *= map->texture && shares[i] > 0 ? map_value(placed->mesh, map, indices, weights) : 1;
    }
    const float passed =
        lerp_float(shares[2] * vec3_dot(surface->diffuse_transmission_color, vec3_splat(1.0F / 3)),
                   vec3_dot(surface->color, vec3_splat(1.0F / 3)), shares[1]);
    return clamp_float(MEAN_FRESNEL_TRANSMITTANCE * (1 - shares[0]) * passed, 0, 1);
}

static float mean_over(const instance *placed, float (*value)(const instance *placed, uint32_t triangle,
                                                              float second_weight, float third_weight)) {
    enum { SAMPLE_COUNT = 128 };
    const mesh *shape = placed->mesh;
    const affine identity = affine_identity();
    double sum = 0;
    double total_area = 0;
    for (uint64_t i = 0; i < SAMPLE_COUNT; i++) {
        const uint32_t triangle = (uint32_t)(i * mesh_triangle_count(shape) / SAMPLE_COUNT);
        const double area = vec3_length(triangle_area_vector(shape, &identity, triangle));
        const float out = sqrtf(hash_to_unit(hash_pair(i, 0)));
        const float along = hash_to_unit(hash_pair(i, 1));
        sum += area * (double)value(placed, triangle, out * along, out * (1 - along));
        total_area += area;
    }
    return total_area > 0 ? (float)(sum / total_area) : 1;
}

float instance_mean_opacity(const instance *placed) {
    return placed->material->alpha == ALPHA_OPAQUE ? 1 : mean_over(placed, hit_opacity);
}

float instance_transmittance(const instance *placed) {
    const material *surface = placed->material;
    if (!material_transmits(surface)) {
        return 0;
    }
    const float once = mean_over(placed, hit_transmittance);
    return material_is_solid(surface) ? once * once : once;
}

bool opacity_stops_ray(float opacity, surface_hit hit, uint32_t seed) {
    if (seed == 0) {
        return opacity >= 0.5F;
    }
    return hash_to_unit(hash_pair(seed, (uint64_t)hit.instance << 32 | hit.triangle)) < opacity;
}

bool hit_stops_ray(const world *posed, surface_hit hit, uint32_t seed) {
    return opacity_stops_ray(
        hit_opacity(&posed->instances[hit.instance], hit.triangle, hit.weight[0], hit.weight[1]), hit, seed);
}
