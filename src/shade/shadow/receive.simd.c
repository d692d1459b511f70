#include "shade/shadow/receive.simd.h"

// Where light grazes a smooth mesh, its flat faces shadow each other in steps. There the receiver moves over
// to the curved surface that the normals describe.
static shadow_receiver receiver_of(const surface *point, wide_vec3 to_light, wide_mask lanes) {
    const float grazing_cosine = 0.25F;
    shadow_receiver plane = {point->position, point->face_normal, point->depth, point->seed};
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

wide_float KERNEL(shadow_receive)(const frame_lighting *lighting, const prepared_light *lamp,
                                  const surface *point, const wide_vec3 *to_light, wide_mask lanes) {
    // A normal map can tilt towards a light that the surface itself has turned away from.
    const wide_mask facing = lanes & wide_is_positive(wide3_dot(point->normal, *to_light));
    if (!(lamp->sections || lamp->traced) || !wide_any(facing)) {
        return wide_keep(facing, wide_splat(1));
    }
    const shadow_receiver plane = receiver_of(lamp->traced ? point->on_own_mesh : point, *to_light, facing);
    return wide_keep(facing, lamp->traced ? KERNEL(shadow_from_rays)(lighting, lamp, &plane, facing)
                                          : KERNEL(shadow_from_maps)(lighting, lamp, &plane, facing));
}
