#include "shade/vast_triangles.simd.h"

#include "mesh/placed_triangle.h"

#define VAST_PIXELS 0x1p15F // across this many, a float's last bit is what the rasterizer snaps to
#define LEAST_COSINE 1e-4F  // a line of sight that is flatter than this on the plane keeps its point

static void meet_plane(surface *point, const view *eye, const wide_vec2 *place,
                       const placed_triangle *triangle, wide_mask lanes) {
    const dvec3 normal = dvec3_scale(triangle->across, 1 / dvec3_length(triangle->across));
    const float offset = (float)dvec3_dot(normal, dvec3_subtract(triangle->first, dvec3_from(eye->eye)));
    wide_vec3 start = wide3_splat(vec3_splat(0)); // from the eye
    if (!view_is_perspective(eye)) {
        start = wide3_add_scaled(
            wide3_scale(wide3_splat(eye->right), (place->x - eye->center.x) / (eye->scale * eye->stretch)),
            wide3_splat(eye->down), (place->y - eye->center.y) / eye->scale);
    }
    const wide_vec3 unit = wide3_splat(dvec3_rounded(normal));
    const wide_float cosine = wide3_dot(point->wo, unit);
    const wide_vec3 met = wide3_add_scaled(start, point->wo, (offset - wide3_dot(start, unit)) / cosine);
    const wide_float depth = wide3_dot(met, wide3_splat(eye->forward));
    lanes &= wide_less(wide_splat(LEAST_COSINE), wide_abs(cosine)) & wide_less(wide_splat(eye->near), depth);
    point->position = wide3_select(lanes, wide3_add(wide3_splat(eye->eye), met), point->position);
    point->depth = wide_select(lanes, depth, point->depth);
    if (view_is_perspective(eye)) {
        point->pixel_size = wide_select(lanes, depth * (1 / eye->scale), point->pixel_size);
    }
}

void KERNEL(surface_refine)(surface *point, const view *eye, const wide_vec2 *place) {
    const drawable *object = point->object;
    const affine *transform = &object->world_from_object;
    const wide_vec3 span = wide3_transform_direction(transform, point->edges[0]);
    const wide_vec3 other = wide3_transform_direction(transform, point->edges[1]);
    const wide_float vast = point->pixel_size * VAST_PIXELS;
    uint32_t lanes = wide_bits(wide_less(vast * vast, wide3_dot(span, span) + wide3_dot(other, other)));
    while (lanes != 0) {
        const int32_t number = point->triangle[__builtin_ctz(lanes)];
        const uint32_t sharing = lanes & wide_bits(wide_int_equal(point->triangle, wide_int_splat(number)));
        const placed_triangle triangle = triangle_placed(object->mesh, transform, (uint32_t)number);
        meet_plane(point, eye, place, &triangle, wide_mask_from_bits(sharing));
        lanes &= ~sharing;
    }
}
