#include "shade/surface.simd.h"

#include "mesh/simplify.h"
#include "raster/patch.simd.h"

// The first `size` floats of one corner's entry in a stream.
WIDE_INLINE void fetch(const surface *point, const void *stream, int size, int corner,
                       wide_float columns[4]) {
    if (point->one_triangle) {
        const float *entry = (const float *)stream + (ptrdiff_t)point->vertex[corner][0] * size;
        for (int i = 0; i < size; i++) {
            columns[i] = wide_splat(entry[i]);
        }
    } else {
        wide_gather_rows(stream, point->vertex[corner] * size, columns);
    }
}

WIDE_INLINE wide_vec3 fetch_vec3(const surface *point, const vec3 *stream, int corner) {
    wide_float columns[4];
    fetch(point, stream, 3, corner, columns);
    return (wide_vec3){columns[0], columns[1], columns[2]};
}

WIDE_INLINE wide_float interpolate(const surface *point, wide_float a, wide_float b, wide_float c) {
    return a + (b - a) * point->weights.at.x + (c - a) * point->weights.at.y;
}

WIDE_INLINE wide_vec3 interpolate3(const surface *point, wide_vec3 a, wide_vec3 b, wide_vec3 c) {
    return (wide_vec3){interpolate(point, a.x, b.x, c.x), interpolate(point, a.y, b.y, c.y),
                       interpolate(point, a.z, b.z, c.z)};
}

WIDE_INLINE void fetch_triangles(surface *point, const drawable *object, wide_int triangle) {
    point->object = object;
    point->on_own_mesh = point;
    point->triangle = triangle;
    point->one_triangle = wide_all(wide_int_equal(triangle, wide_int_splat(triangle[0])));
    if (point->one_triangle) {
        for (int corner = 0; corner < 3; corner++) {
            point->vertex[corner] = wide_int_splat((int32_t)object->mesh->indices[triangle[0] * 3 + corner]);
        }
    } else {
        gather_corner_indices(object->mesh, triangle, point->vertex);
    }
    for (int corner = 0; corner < 3; corner++) {
        point->corner[corner] = fetch_vec3(point, object->mesh->positions, corner);
    }
}

// Seen along a pixel's ray, the areas that the ray's point makes with each side. They are the barycentric
// weights but for a common factor, perspective included, and linear in the pixel's place.
typedef struct side_areas {
    wide_float at[3], dx[3], dy[3];
} side_areas;

WIDE_INLINE side_areas measure_sides(const wide_vec3 corners[3], bool perspective, wide_vec2 pixel) {
    wide_vec3 sheared[3];
    for (int i = 0; i < 3; i++) {
        const wide_float w = perspective ? corners[i].z : wide_splat(1);
        sheared[i] = (wide_vec3){corners[i].x - pixel.x * w, corners[i].y - pixel.y * w, w};
    }
    side_areas areas;
    for (int i = 0; i < 3; i++) {
        const wide_vec3 product = wide3_cross(sheared[(i + 1) % 3], sheared[(i + 2) % 3]);
        areas.at[i] = product.z;
        areas.dx[i] = product.x;
        areas.dy[i] = product.y;
    }
    return areas;
}

WIDE_INLINE wide_vec2 weights_slope(const wide_float slopes[3], wide_vec2 weights, wide_float per_sum) {
    const wide_float total = slopes[0] + slopes[1] + slopes[2];
    return (wide_vec2){(slopes[1] - weights.x * total) * per_sum, (slopes[2] - weights.y * total) * per_sum};
}

// Also clears any NaN.
WIDE_INLINE wide_vec2 inside_triangle(wide_float second, wide_float third) {
    second = wide_saturate(second);
    return (wide_vec2){second, wide_min(wide_at_least(third, 0), 1.0F - second)};
}

// The rasterizer snaps corners, so a sample that it found inside can be a hair outside.
WIDE_INLINE varying2 weights_of(const side_areas *areas) {
    const wide_float per_sum = 1.0F / (areas->at[0] + areas->at[1] + areas->at[2]);
    const wide_vec2 at = inside_triangle(areas->at[1] * per_sum, areas->at[2] * per_sum);
    return (varying2){at, weights_slope(areas->dx, at, per_sum), weights_slope(areas->dy, at, per_sum)};
}

void KERNEL(surface_at_pixels)(surface *point, const drawable *object, const raster_draw *draw,
                               const view *eye, wide_int triangle, const wide_vec2 *place) {
    fetch_triangles(point, object, triangle);
    wide_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = wide3_transform_point(&draw->view_from_object, point->corner[i]);
    }
    const bool perspective = view_is_perspective(eye);
    const wide_vec2 pixel = {place->x - eye->center.x, place->y - eye->center.y};
    const side_areas areas = measure_sides(corners, perspective, pixel);
    const wide_mask clockwise = wide_is_positive(areas.at[0] + areas.at[1] + areas.at[2]);
    point->weights = weights_of(&areas);
    point->back = draw->cull_back ? wide_mask_from_bits(0) : draw->mirrored ? ~clockwise : clockwise;
    point->depth = interpolate(point, corners[0].z, corners[1].z, corners[2].z);
    point->pixel_size = (perspective ? point->depth : wide_splat(1)) * (1 / eye->scale);
    point->seed = wide_floor_int(place->y) * TSR_MAX_IMAGE_SIDE + wide_floor_int(place->x);
    point->to_eye =
        perspective ? wide3_negate(view_rays(eye, pixel)) : wide3_splat(vec3_scale(eye->forward, -1));
}

WIDE_INLINE wide_vec3 edge_of(const surface *point, int corner) {
    return wide3_subtract(point->corner[corner], point->corner[0]);
}

void KERNEL(surface_complete)(surface *point) {
    const drawable *object = point->object;
    const mesh *shape = object->mesh;
    point->position =
        wide3_transform_point(&object->world_from_object,
                              interpolate3(point, point->corner[0], point->corner[1], point->corner[2]));

    // In units of the mesh's size, the square of a cross product is in range at any scale.
    const float per_size = 1 / max_float(vec3_largest(box_size(shape->bounds)), FLT_MIN);
    const wide_vec3 across = wide3_cross(wide3_scale(edge_of(point, 1), wide_splat(per_size)),
                                         wide3_scale(edge_of(point, 2), wide_splat(per_size)));
    point->face_normal = wide3_normalize_or(
        wide3_negate_where(point->back, wide3_transform_direction(&object->world_from_normal, across)),
        point->to_eye);
    if (!shape->normals) {
        point->normal = point->face_normal;
        point->normal_length = wide_splat(1);
        point->flipped = point->back;
        return;
    }
    const wide_vec3 given =
        interpolate3(point, fetch_vec3(point, shape->normals, 0), fetch_vec3(point, shape->normals, 1),
                     fetch_vec3(point, shape->normals, 2));
    const wide_vec3 normal =
        wide3_normalize_or(wide3_transform_direction(&object->world_from_normal, given), point->face_normal);
    if (shape->tangents) {
        point->normal_length = wide3_length(given);
    }

    // Some files wind faces at random but have good normals. So where the two clearly agree or disagree that
    // decides; where the normal lies along the face, as on foliage, the winding does.
    const wide_float agreement = wide3_dot(normal, point->face_normal);
    const wide_mask unclear = wide_less(wide_abs(agreement), wide_splat(0.3F));
    point->flipped = object->material->double_sided && !object->is_sprite
                         ? (unclear & point->back) | (~unclear & wide_is_negative(agreement))
                         : wide_mask_from_bits(0);
    point->normal = wide3_negate_where(point->flipped, normal);
}

void KERNEL(surface_at_weights)(surface *point, const drawable *object, wide_int triangle,
                                const wide_vec2 *weights, wide_mask back, wide_float pixel_size) {
    fetch_triangles(point, object, triangle);
    const wide_float second =
        wide3_length(wide3_transform_direction(&object->world_from_object, edge_of(point, 1)));
    const wide_float third =
        wide3_length(wide3_transform_direction(&object->world_from_object, edge_of(point, 2)));
    point->weights = (varying2){.at = *weights, .dx.x = pixel_size / second, .dy.y = pixel_size / third};
    point->back = back;
    point->to_eye = wide3_splat((vec3){0, 1, 0});
    point->depth = point->pixel_size = pixel_size;
    point->seed = wide_int_splat(0);
    KERNEL(surface_complete)(point);
    point->to_eye = point->normal;
}

void KERNEL(surface_on_own_mesh)(surface *moved, const surface *point, const drawable *own) {
    const drawable *drawn = point->object;
    const wide_vec3 place = interpolate3(point, point->corner[0], point->corner[1], point->corner[2]);
    wide_int triangle = {0};
    for (int lane = 0; lane < LANES; lane++) {
        triangle[lane] = (int32_t)(drawn->parents ? drawn->parents[point->triangle[lane]]
                                                  : detail_chain_nearest_triangle(own->source->levels,
                                                                                  wide3_lane(place, lane)));
    }
    *moved = *point;
    fetch_triangles(moved, own, triangle);

    // Project along the triangle's normal, in units of its size.
    const wide_float per_size = 1.0F / wide3_length(edge_of(moved, 1));
    const wide_vec3 second = wide3_scale(edge_of(moved, 1), per_size);
    const wide_vec3 third = wide3_scale(edge_of(moved, 2), per_size);
    const wide_vec3 offset = wide3_scale(wide3_subtract(place, moved->corner[0]), per_size);
    const wide_vec3 across = wide3_cross(second, third);
    const wide_float per_area = 1.0F / wide3_dot(across, across);
    moved->weights.at = inside_triangle(wide3_dot(wide3_cross(offset, third), across) * per_area,
                                        wide3_dot(wide3_cross(second, offset), across) * per_area);
    KERNEL(surface_complete)(moved);
}

// The first corner's UV, and the way from it to the other two.
typedef struct uv_triangle {
    wide_vec2 origin, second, third;
} uv_triangle;

WIDE_INLINE uv_triangle fetch_uvs(const surface *point, int set) {
    const vec2 *stream = point->object->mesh->uvs[set];
    if (!stream) {
        return (uv_triangle){0};
    }
    wide_float a[4];
    wide_float b[4];
    wide_float c[4];
    fetch(point, stream, 2, 0, a);
    fetch(point, stream, 2, 1, b);
    fetch(point, stream, 2, 2, c);
    return (uv_triangle){{a[0], a[1]}, {b[0] - a[0], b[1] - a[1]}, {c[0] - a[0], c[1] - a[1]}};
}

WIDE_INLINE wide_vec2 uv_offset(const uv_triangle *uvs, wide_vec2 weights) {
    return (wide_vec2){uvs->second.x * weights.x + uvs->third.x * weights.y,
                       uvs->second.y * weights.x + uvs->third.y * weights.y};
}

varying2 KERNEL(surface_uv)(const surface *point, int set) {
    const uv_triangle uvs = fetch_uvs(point, set);
    return (varying2){wide2_add(uvs.origin, uv_offset(&uvs, point->weights.at)),
                      uv_offset(&uvs, point->weights.dx), uv_offset(&uvs, point->weights.dy)};
}

uv_gradients KERNEL(surface_uv_gradients)(const surface *point, int set) {
    const wide_vec3 second = wide3_transform_direction(&point->object->world_from_object, edge_of(point, 1));
    const wide_vec3 third = wide3_transform_direction(&point->object->world_from_object, edge_of(point, 2));
    const wide_vec3 towards_second = wide3_cross(third, point->normal);
    const wide_vec3 towards_third = wide3_cross(point->normal, second);
    const wide_float area = wide3_dot(second, towards_second);
    const wide_float per_area = wide_keep(wide_less(wide_splat(1e-30F), wide_abs(area)), 1.0F / area);

    const uv_triangle uvs = fetch_uvs(point, set);
    return (uv_gradients){wide3_add_scaled(wide3_scale(towards_second, uvs.second.x * per_area),
                                           towards_third, uvs.third.x * per_area),
                          wide3_add_scaled(wide3_scale(towards_second, uvs.second.y * per_area),
                                           towards_third, uvs.third.y * per_area)};
}

void KERNEL(surface_vec4)(const surface *point, const vec4 *stream, wide_vec3 *xyz, wide_float *w) {
    wide_float a[4];
    wide_float b[4];
    wide_float c[4];
    fetch(point, stream, 4, 0, a);
    fetch(point, stream, 4, 1, b);
    fetch(point, stream, 4, 2, c);
    *xyz = interpolate3(point, (wide_vec3){a[0], a[1], a[2]}, (wide_vec3){b[0], b[1], b[2]},
                        (wide_vec3){c[0], c[1], c[2]});
    *w = interpolate(point, a[3], b[3], c[3]);
}

// Hanika, "Hacking the Shadow Terminator" (2021): lift the point onto each corner's tangent plane, and blend.
wide_vec3 KERNEL(surface_bulge)(const surface *point) {
    const drawable *object = point->object;
    wide_vec3 lifts[3] = {0};
    for (int i = 0; i < 3 && object->mesh->normals; i++) {
        const wide_vec3 given = fetch_vec3(point, object->mesh->normals, i);
        const wide_vec3 normal = wide3_negate_where(
            point->flipped, wide3_normalize(wide3_transform_direction(&object->world_from_normal, given)));
        const wide_vec3 corner = wide3_transform_point(&object->world_from_object, point->corner[i]);
        lifts[i] =
            wide3_scale(normal, wide_at_least(wide3_dot(wide3_subtract(corner, point->position), normal), 0));
    }
    return interpolate3(point, lifts[0], lifts[1], lifts[2]);
}
