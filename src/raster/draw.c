#include "raster/draw.h"

raster_draw raster_draw_of(const view *eye, const mesh *shape, const affine *world_from_object,
                           bool cull_back) {
    // A few triangles are as quickly culled singly.
    const double determinant = affine_determinant(*world_from_object);
    raster_draw draw = {.mesh = shape,
                        .world_from_object = world_from_object,
                        .view_from_object = view_from_object(eye, *world_from_object),
                        .mirrored = determinant < 0,
                        .cull_back = cull_back,
                        .cull_clusters =
                            cull_back && determinant != 0 && shape->primitive_count > CLUSTER_TRIANGLES};
    if (draw.cull_clusters) {
        const affine object_from_world = affine_inverse(*world_from_object);
        draw.viewpoint = view_is_perspective(eye)
                             ? affine_point(object_from_world, eye->eye)
                             : vec3_normalize(affine_direction(object_from_world, eye->forward));
    }
    return draw;
}
