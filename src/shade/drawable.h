// An instance as one frame draws it.
#ifndef SHADE_DRAWABLE_H
#define SHADE_DRAWABLE_H

#include "raster/point_sprites.h"
#include "world/world.h"

typedef struct drawable {
    const instance *source;
    const mesh *mesh; // triangles: the instance's own, or what stands for them in this frame
    const material *material;
    unsigned lobes; // the material's
    affine world_from_object;
    affine world_from_normal;
    bool mirrored;
    float per_mesh_size;     // 1 over the mesh's longest side, or about
    const uint32_t *parents; // for a mesh cut finer than the instance's: the triangle there that each is from

    const point_sprites *sprites; // NULL unless the mesh is a large cloud's
    bool is_sprite; // made from points or lines to face the camera, so it has no place in shadows or AO
} drawable;

static inline float per_size_of(const mesh *shape) {
    return 1 / max_float(vec3_largest(box_size(shape->bounds)), FLT_MIN);
}

static inline drawable drawable_of(const instance *source) {
    return (drawable){.source = source,
                      .mesh = source->mesh,
                      .material = source->material,
                      .lobes = material_lobes(source->material),
                      .world_from_object = source->world_from_object,
                      .world_from_normal = affine_for_normals(source->world_from_object),
                      .mirrored = affine_determinant(source->world_from_object) < 0,
                      .per_mesh_size = per_size_of(source->mesh)};
}

#endif
