#include "shade/shadow/receive.simd.h"

// For a light with a size: the rays of an edge, the first of a point without a map, and the most of either.
enum { EDGE_RAYS = 2, UNMAPPED_RAYS = 8, PENUMBRA_RAYS = 16 };

// Where light grazes a smooth mesh, its flat faces shadow each other in steps. There the receiver moves over
// to the curved surface that the normals describe.
static shadow_receiver receiver_of(const surface *point, wide_vec3 to_light, wide_mask lanes) {
    const float grazing_cosine = 0.25F;
    shadow_receiver plane = {point, point->position, point->face_normal};
    const wide_float curved =
        1.0F - wide_saturate(wide3_dot(point->face_normal, to_light) * (1 / grazing_cosine));
    const wide_mask grazed = lanes & wide_is_positive(curved);
    if (wide_any(grazed)) {
        const wide_vec3 lifted = wide3_add_scaled(plane.position, KERNEL(surface_bulge)(point), curved);
        plane.position = wide3_select(grazed, lifted, plane.position);
        plane.normal = wide3_select(grazed, wide3_normalize(wide3_lerp(plane.normal, point->normal, curved)),
                                    plane.normal);
    }
    return plane;
}

static wide_float light_by_maps(const frame_lighting *lighting, const prepared_light *lamp,
                                const surface *point, wide_vec3 to_light, wide_mask lanes) {
    shadow_receiver plane = receiver_of(point, to_light, lanes);
    map_verdict verdict;
    KERNEL(shadow_from_maps)(lighting, lamp, &plane, lanes, &verdict);
    wide_mask traced = verdict.unmapped | verdict.undecided;
    if (!wide_any(traced | verdict.doubtful)) {
        return verdict.light;
    }
    if (point->on_own_mesh != point) {
        plane = receiver_of(point->on_own_mesh, to_light, lanes);
    }
    if (wide_any(verdict.doubtful)) {
        traced |= KERNEL(shadow_refuted)(lighting, lamp, &plane, &verdict);
    }
    if (!wide_any(traced)) {
        return verdict.light;
    }
    const wide_int least =
        wide_int_select(verdict.undecided, wide_int_splat(EDGE_RAYS), wide_int_splat(UNMAPPED_RAYS));
    return wide_select(traced, KERNEL(shadow_from_rays)(lighting, lamp, &plane, traced, least, PENUMBRA_RAYS),
                       verdict.light);
}

wide_float KERNEL(shadow_receive)(const frame_lighting *lighting, const prepared_light *lamp,
                                  const surface *point, const wide_vec3 *to_light, wide_mask lanes) {
    // A normal map can tilt towards a light that the surface itself has turned away from.
    const wide_mask facing = lanes & wide_is_positive(wide3_dot(point->normal, *to_light));
    if (!(lamp->sections || lamp->traced) || !wide_any(facing)) {
        return wide_keep(facing, wide_splat(1));
    }
    if (!lamp->traced) {
        return wide_keep(facing, light_by_maps(lighting, lamp, point, *to_light, facing));
    }
    const shadow_receiver plane = receiver_of(point->on_own_mesh, *to_light, facing);
    return wide_keep(facing,
                     KERNEL(shadow_from_rays)(lighting, lamp, &plane, facing,
                                              wide_int_splat(lighting->soft_rays), lighting->soft_rays));
}
