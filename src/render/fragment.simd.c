#include "render/fragment.simd.h"

#include "indirect/radiance.simd.h"
#include "shade/direct.simd.h"
#include "shade/medium.h"

WIDE_INLINE void put_vec3(wide_float *channels, wide_vec3 v) {
    channels[0] = v.x;
    channels[1] = v.y;
    channels[2] = v.z;
}

// The camera is in the air, unless it sees the inside of a solid.
static wide_float eta_from_camera(const frame_job *job, const surface *point) {
    const uint32_t solid = (uint32_t)(point->object->source - job->world->instances);
    const medium_stack air = {0};
    return wide_select(point->back, wide_splat(medium_eta(job->world, &air, solid, true, ALL_COLORS)),
                       wide_splat(medium_eta(job->world, &air, solid, false, ALL_COLORS)));
}

void KERNEL(shade_fragments)(const frame_job *job, int worker, const light_list *lights,
                             const fragments *batch, wide_float channels[SHADED_CHANNELS]) {
    const frame_lighting *lighting = &job->lighting;
    const drawable *object = batch->object;
    surface point;
    KERNEL(surface_at_pixels)
    (&point, object, &job->bins.draws[object - job->drawables], job->view, batch->triangle, &batch->place);
    KERNEL(surface_complete)(&point, lighting->has_shadows || object->lobes);
    drawable own;
    surface on_own_mesh;
    if (object->mesh != object->source->mesh && !object->is_sprite && (job->ao || lighting->casters)) {
        own = drawable_of(object->source);
        KERNEL(surface_on_own_mesh)(&on_own_mesh, &point, &own);
        point.on_own_mesh = &on_own_mesh;
    }
    const shading_scope scope = {job->settings, lighting,    job->images[TSR_LAYER_COLOR] ? lights : NULL,
                                 job->ao,       job->bounce, worker};
    shaded_points shaded;
    KERNEL(shade_points)(&scope, &point, batch->count,
                         object->lobes & LOBE_REFRACTION ? eta_from_camera(job, &point) : wide_splat(1),
                         &shaded);

    put_vec3(&channels[SHADED_COLOR], wide3_scale(finite_radiance(shaded.radiance), shaded.alpha));
    channels[SHADED_ALPHA] = shaded.alpha;
    channels[SHADED_OCCLUSION] = 1.0F - shaded.open;
    put_vec3(&channels[SHADED_NORMAL], shaded.inputs.normal);
    put_vec3(&channels[SHADED_ALBEDO], shaded.inputs.albedo);
}
