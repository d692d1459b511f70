#include "shade/surface.simd.h"

#include "mesh/simplify.h"
#include "raster/point_sprites.simd.h"

// The first `size` floats of one corner's entry in a stream.
WIDE_INLINE void fetch(const surface *point, const void *stream, int size, int corner,
                       wide_float columns[4]) {
    gather_rows_in_groups(&point->groups, stream, point->vertex[corner] * size, size, columns);
}

WIDE_INLINE wide_vec3 fetch_vec3(const surface *point, const vec3 *stream, int corner) {
    return wide3_gather_in_groups(&point->groups, stream, point->vertex[corner]);
}

WIDE_INLINE wide_float interpolate(const surface *point, wide_float a, wide_float b, wide_float c) {
    return a + (b - a) * point->weights.at.x + (c - a) * point->weights.at.y;
}

WIDE_INLINE wide_vec3 interpolate3(const surface *point, wide_vec3 a, wide_vec3 b, wide_vec3 c) {
    return (wide_vec3){interpolate(point, a.x, b.x, c.x), interpolate(point, a.y, b.y, c.y),
                       interpolate(point, a.z, b.z, c.z)};
}

// Every corner has the attributes of the point.
static __attribute__((noinline)) void fetch_sprites(surface *point) {
    wide_vec3 corners[3];
    point->vertex[0] = sprite_corners(point->object->sprites, point->object->mesh, point->triangle, corners);
    point->vertex[1] = point->vertex[2] = point->vertex[0];
    point->first = corners[0];
    point->edges[0] = wide3_subtract(corners[1], corners[0]);
    point->edges[1] = wide3_subtract(corners[2], corners[0]);
}

// The cloud's normals are in its own space.
static __attribute__((noinline)) void turn_sprite_normals(const point_sprites *sprites, wide_vec3 *normals) {
    for (int lane = 0; lane < LANES; lane++) {
        const vec3 turned = vec3_normalize_or(
            affine_direction(sprites->world_from_normal, wide3_lane(*normals, lane)), sprites->eye->down);
        normals->x[lane] = turned.x;
        normals->y[lane] = turned.y;
        normals->z[lane] = turned.z;
    }
}

WIDE_INLINE void fetch_triangles(surface *point, const drawable *object, wide_int triangle) {
    point->object = object;
    point->on_own_mesh = point;
    point->samples = NULL;
    point->triangle = triangle;
    point->groups = lane_groups_of(triangle);
    if (object->sprites) {
        fetch_sprites(point);
        return;
    }
    wide_float corners[4];
    gather_rows_in_groups(&point->groups, (const void *)object->mesh->indices, triangle * 3, 3, corners);
    for (int corner = 0; corner < 3; corner++) {
        point->vertex[corner] = (wide_int)corners[corner];
    }
    point->first = fetch_vec3(point, object->mesh->positions, 0);
    point->edges[0] = wide3_subtract(fetch_vec3(point, object->mesh->positions, 1), point->first);
    point->edges[1] = wide3_subtract(fetch_vec3(point, object->mesh->positions, 2), point->first);
}

WIDE_INLINE void put_point(surface *point, wide_vec2 weights) {
    point->weights.at = weights;
    point->in_object = wide3_add_scaled(wide3_add_scaled(point->first, point->edges[0], weights.x),
                                        point->edges[1], weights.y);
}

// One coordinate of view space, as a function on object space.
typedef struct view_row {
    vec3 slope;
    float offset;
} view_row;

WIDE_INLINE view_row row_of(const affine *view_from_object, int axis) {
    return (view_row){{vec3_component(view_from_object->x, axis), vec3_component(view_from_object->y, axis),
                       vec3_component(view_from_object->z, axis)},
                      vec3_component(view_from_object->origin, axis)};
}

// The points that land on one column of pixels, or one row, are those where across - pixel * w is 0. Returns
// that at the triangle's first corner, and its change along each edge.
WIDE_INLINE wide_vec3 distance_from_sight(const surface *point, view_row across, view_row w,
                                          wide_float pixel) {
    const wide_vec3 slope =
        wide3_subtract(wide3_splat(across.slope), wide3_scale(wide3_splat(w.slope), pixel));
    return (wide_vec3){wide3_dot(slope, point->first) + (across.offset - w.offset * pixel),
                       wide3_dot(slope, point->edges[0]), wide3_dot(slope, point->edges[1])};
}

// Also clears any NaN.
WIDE_INLINE wide_vec2 inside_triangle(wide_float second, wide_float third) {
    second = wide_saturate(second);
    return (wide_vec2){second, wide_min(wide_at_least(third, 0), 1.0F - second)};
}

void KERNEL(surface_at_pixels)(surface *point, const drawable *object, const raster_draw *draw,
                               const view *eye, wide_int triangle, const wide_vec2 *place) {
    const bool perspective = view_is_perspective(eye);
    const view_row z = row_of(&draw->view_from_object, 2);
    const view_row w = perspective ? z : (view_row){.offset = 1};
    const wide_vec2 pixel = {place->x - eye->center.x, place->y - eye->center.y};
    point->wo = perspective ? wide3_negate(view_rays(eye, pixel)) : wide3_splat(vec3_scale(eye->forward, -1));
    fetch_triangles(point, object, triangle);

    // Both distances are 0 at the weights sought, which Cramer's rule gives. The rasterizer snaps corners, so
    // a sample that it found inside can be a hair outside.
    const wide_vec3 a = distance_from_sight(point, row_of(&draw->view_from_object, 0), w, pixel.x);
    const wide_vec3 b = distance_from_sight(point, row_of(&draw->view_from_object, 1), w, pixel.y);
    const wide_float area = a.y * b.z - a.z * b.y;
    const wide_float per_area = 1.0F / area;
    put_point(point, inside_triangle((a.z * b.x - a.x * b.z) * per_area, (a.x * b.y - a.y * b.x) * per_area));
    point->depth = wide3_dot(wide3_splat(z.slope), point->in_object) + z.offset;

    const wide_float w_here = perspective ? point->depth : wide_splat(1);
    const wide_float rate = w_here * per_area;
    point->weights.dx = (wide_vec2){b.z * rate, -b.y * rate};
    point->weights.dy = (wide_vec2){-a.z * rate, a.y * rate};
    const wide_mask clockwise = wide_is_positive(area);
    point->back = draw->cull_back ? wide_mask_from_bits(0) : draw->mirrored ? ~clockwise : clockwise;
    point->pixel_size = w_here * (1 / eye->scale);
    point->seed = wide_floor_int(place->y) * TSR_MAX_IMAGE_SIDE + wide_floor_int(place->x);
}

// In object space, towards the front. In units of the mesh's size, its square is in range at any scale.
WIDE_INLINE wide_vec3 across_face(const surface *point) {
    const wide_float per_size = wide_splat(point->object->per_mesh_size);
    return wide3_cross(wide3_scale(point->edges[0], per_size), wide3_scale(point->edges[1], per_size));
}

// Some files wind faces at random but have good normals. So where the two clearly agree or disagree that
// decides; where the normal lies along the face, as on foliage, the winding does.
WIDE_INLINE wide_mask points_away(const surface *point, wide_vec3 given) {
    const float clear_cosine = 0.3F;
    const wide_vec3 across = across_face(point);
    const wide_float agreement = wide3_dot(given, across);
    const wide_float clear =
        wide3_dot(given, given) * wide3_dot(across, across) * (clear_cosine * clear_cosine);
    return point->back ^ (wide_is_negative(agreement) & wide_less(clear, agreement * agreement));
}

void KERNEL(surface_complete)(surface *point, bool with_face_normal) {
    const drawable *object = point->object;
    const mesh *shape = object->mesh;
    point->position = wide3_transform_point(&object->world_from_object, point->in_object);
    if (with_face_normal || !shape->normals) {
        const wide_vec3 across = wide3_transform_direction(&object->world_from_normal, across_face(point));
        point->face_normal = wide3_normalize_or(wide3_negate_where(point->back, across), point->wo);
    }
    if (!shape->normals) {
        point->normal = point->face_normal;
        point->normal_length = wide_splat(1);
        point->flipped = point->back;
        return;
    }
    wide_vec3 given =
        interpolate3(point, fetch_vec3(point, shape->normals, 0), fetch_vec3(point, shape->normals, 1),
                     fetch_vec3(point, shape->normals, 2));
    if (object->sprites) {
        wide_vec3 normals = given;
        turn_sprite_normals(object->sprites, &normals);
        given = normals;
    }
    if (shape->tangents) {
        point->normal_length = wide3_length(given);
    }
    point->flipped = wide_mask_from_bits(0);
    if (object->material->double_sided && !object->is_sprite) {
        point->flipped = object->material->normals_follow_winding ? point->back : points_away(point, given);
        given = wide3_negate_where(point->flipped, given);
    }
    point->normal =
        wide3_normalize_or(wide3_transform_direction(&object->world_from_normal, given), point->wo);
}

void KERNEL(surface_at_weights)(surface *point, const drawable *object, wide_int triangle,
                                const wide_vec2 *weights, wide_mask back, wide_float pixel_size) {
    fetch_triangles(point, object, triangle);
    const wide_float second =
        wide3_length(wide3_transform_direction(&object->world_from_object, point->edges[0]));
    const wide_float third =
        wide3_length(wide3_transform_direction(&object->world_from_object, point->edges[1]));
    point->weights = (varying2){.dx.x = pixel_size / second, .dy.y = pixel_size / third};
    put_point(point, *weights);
    point->back = back;
    point->wo = wide3_splat((vec3){0, 1, 0});
    point->depth = point->pixel_size = pixel_size;
    point->seed = wide_int_splat(0);
    KERNEL(surface_complete)(point, true);
    point->wo = point->normal;
}

// The weights of a step across the ray, once it is carried along the ray onto the triangle.
WIDE_INLINE wide_vec2 weights_of_step(wide_vec3 step, const wide_vec3 planes[2], wide_float scale) {
    return (wide_vec2){wide3_dot(step, planes[0]) * scale, wide3_dot(step, planes[1]) * scale};
}

void KERNEL(surface_at_hits)(surface *point, const drawable *object, const surface_hits *hits) {
    fetch_triangles(point, object, hits->triangle);
    put_point(point, hits->weights);
    point->back = hits->back;
    point->wo = wide3_negate(hits->direction);
    point->depth = point->pixel_size = hits->width;
    point->seed = hits->seed;
    KERNEL(surface_complete)(point, true);
    if (object->mesh->normals && !object->material->double_sided) {
        // No pixel sees the back of such a face, but a ray within a solid does.
        point->flipped = point->back;
        point->normal = wide3_negate_where(point->back, point->normal);
    }

    const wide_vec3 second = wide3_transform_direction(&object->world_from_object, point->edges[0]);
    const wide_vec3 third = wide3_transform_direction(&object->world_from_object, point->edges[1]);
    const wide_vec3 planes[2] = {wide3_cross(third, hits->direction), wide3_cross(hits->direction, second)};
    const wide_float area = wide3_dot(second, planes[0]);
    const wide_float scale = wide_keep(wide_less(wide_splat(1e-30F), wide_abs(area)), hits->width / area);
    const wide_vec3 level =
        wide3_normalize_or(wide3_cross(hits->direction, point->face_normal), wide3_normalize(second));
    point->weights.dx = weights_of_step(level, planes, scale);
    point->weights.dy = weights_of_step(wide3_cross(hits->direction, level), planes, scale);
}

WIDE_INLINE wide_float tilt_of(wide_vec3 size) {
    const wide_float largest = wide_at_least(wide3_largest(size), FLT_MIN);
    return wide_saturate(4.0F * (size.x + size.y + size.z - largest) / largest);
}

// As in hit_point.
wide_float KERNEL(surface_clearance)(const surface *point) {
    const affine *transform = &point->object->world_from_object;
    const affine sizes = {vec3_abs(transform->x), vec3_abs(transform->y), vec3_abs(transform->z),
                          vec3_abs(transform->origin)};
    const wide_vec3 normal = wide3_abs(point->face_normal);
    const wide_vec3 in_object =
        wide3_abs((wide_vec3){wide3_dot(point->face_normal, wide3_splat(transform->x)),
                              wide3_dot(point->face_normal, wide3_splat(transform->y)),
                              wide3_dot(point->face_normal, wide3_splat(transform->z))});
    const wide_vec3 extent = wide3_add(wide3_abs(point->edges[0]), wide3_abs(point->edges[1]));
    const wide_float placing = wide3_dot(normal, wide3_transform_point(&sizes, wide3_abs(point->in_object)));
    const wide_float corners = wide3_dot(in_object, wide3_add(wide3_abs(point->first), extent));
    const wide_float length = wide3_largest(wide3_transform_direction(&sizes, extent));
    return 0x1p-20F * (placing + corners +
                       length * (tilt_of(in_object) * (1.0F / 4) + tilt_of(normal) * (1.0F / 64) + 0x1p-12F));
}

wide_vec3 KERNEL(surface_nearby)(const surface *point, const wide_vec2 *pixels) {
    const varying2 *weights = &point->weights;
    const wide_vec2 moved =
        wide2_add_scaled(wide2_add_scaled(weights->at, weights->dx, pixels->x), weights->dy, pixels->y);
    // On an edge, a ray would start in the plane of the next face.
    const wide_vec2 inside = inside_triangle(moved.x, moved.y);
    const wide_float inset = wide_splat(0x1p-14F);
    return wide3_transform_point(
        &point->object->world_from_object,
        wide3_add_scaled(
            wide3_add_scaled(point->first, point->edges[0], wide_lerp(inside.x, wide_splat(1.0F / 3), inset)),
            point->edges[1], wide_lerp(inside.y, wide_splat(1.0F / 3), inset)));
}

void KERNEL(surface_turn_over)(surface *behind, const surface *point) {
    *behind = *point;
    behind->on_own_mesh = behind;
    behind->samples = NULL;
    behind->back = ~point->back;
    behind->flipped = ~point->flipped;
    behind->normal = wide3_negate(point->normal);
    behind->face_normal = wide3_negate(point->face_normal);
    behind->wo = wide3_negate(point->wo);
}

void KERNEL(surface_on_own_mesh)(surface *moved, const surface *point, const drawable *own) {
    const drawable *drawn = point->object;
    const wide_vec3 place = point->in_object;
    wide_int triangle = {0};
    for (int lane = 0; lane < LANES; lane++) {
        triangle[lane] = (int32_t)(drawn->parents ? drawn->parents[point->triangle[lane]]
                                                  : detail_chain_nearest_triangle(own->source->levels,
                                                                                  wide3_lane(place, lane)));
    }
    *moved = *point;
    fetch_triangles(moved, own, triangle);

    // Project along the triangle's normal, in units of its size.
    const wide_float per_size = 1.0F / wide3_length(moved->edges[0]);
    const wide_vec3 second = wide3_scale(moved->edges[0], per_size);
    const wide_vec3 third = wide3_scale(moved->edges[1], per_size);
    const wide_vec3 offset = wide3_scale(wide3_subtract(place, moved->first), per_size);
    const wide_vec3 across = wide3_cross(second, third);
    const wide_float per_area = 1.0F / wide3_dot(across, across);
    put_point(moved, inside_triangle(wide3_dot(wide3_cross(offset, third), across) * per_area,
                                     wide3_dot(wide3_cross(second, offset), across) * per_area));
    KERNEL(surface_complete)(moved, true);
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
    const wide_vec3 second = wide3_transform_direction(&point->object->world_from_object, point->edges[0]);
    const wide_vec3 third = wide3_transform_direction(&point->object->world_from_object, point->edges[1]);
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
        const wide_vec3 corner = wide3_transform_point(
            &object->world_from_object, i == 0 ? point->first : wide3_add(point->first, point->edges[i - 1]));
        lifts[i] =
            wide3_scale(normal, wide_at_least(wide3_dot(wide3_subtract(corner, point->position), normal), 0));
    }
    return interpolate3(point, lifts[0], lifts[1], lifts[2]);
}
