// Where paths meet a surface: the light that they gather there, and where they go next.
#ifndef RENDER_PATH_VERTEX_SIMD_H
#define RENDER_PATH_VERTEX_SIMD_H

#include "render/path/paths.simd.h"

typedef struct path_hits {
    surface_hits surface;
    wide_float distance;
    wide_mask lanes; // the rest are copies
    uint32_t instance;
} path_hits;

typedef struct path_vertex {
    const path_work *work;
    const wide_path *path;
    sobol_sampler sampler;
    surface point;
    material_inputs inputs;
    bsdf model;
    lit_point lit;
    wide_float lift;                  // how far from the surface a ray must start
    wide_vec3 log2_transmittances[2]; // in a world with solids: on the viewer's side, and on the other
} path_vertex;

// Returns the paths that go on.
wide_mask KERNEL(shade_vertex)(const path_work *work, const path_hits *hits, wide_path *path);

WIDE_INLINE bool vertex_transmits(const path_vertex *vertex) {
    return vertex->point.object->lobes & (LOBE_TRANSMISSION | LOBE_DIFFUSE_TRANSMISSION);
}

WIDE_INLINE wide_mask is_under_face(const path_vertex *vertex, wide_vec3 wi) {
    return wide_is_negative(wide3_dot(wi, vertex->point.face_normal));
}

// Where a shading normal puts a direction on the wrong side of the triangle, it is mirrored in the triangle's
// plane. So no light is lost, and normal maps have no black fringes.
WIDE_INLINE wide_vec3 mirror_in_face(const path_vertex *vertex, wide_vec3 wi) {
    return wide3_add_scaled(wi, vertex->point.face_normal, -2.0F * wide3_dot(wi, vertex->point.face_normal));
}

WIDE_INLINE wide_vec3 ray_origin(const path_vertex *vertex, wide_mask under) {
    return wide3_add_scaled(vertex->point.position, vertex->point.face_normal,
                            wide_select(under, -vertex->lift, vertex->lift));
}

// Smooth, thin glass does not turn light, so shadow rays pass through it.
WIDE_INLINE wide_mask is_pane(const bsdf *model) {
    return (model->lobes & (LOBE_TRANSMISSION | LOBE_REFRACTION)) == LOBE_TRANSMISSION
               ? model->base.is_smooth
               : wide_mask_from_bits(0);
}

#endif
