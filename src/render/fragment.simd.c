#include "render/fragment.simd.h"

#include "indirect/secondary_rays.simd.h"
#include "shade/direct.simd.h"
#include "shade/medium.h"
#include "shade/vast_triangles.simd.h"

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

// The background is shown as it is, without the tone curve. So as much of it as every colour lets through is
// left to show by alpha, and the rest is added as light. Alpha stays high enough that a highlight is not
// clipped.
static void show_backdrop(const frame_job *job, const material *parameters, wide_vec3 backdrop,
                          shaded_points *shaded) {
    const float unclipped = 0.76F; // where the neutral curve begins to compress
    const vec4 given = job->settings->image.background;
    const wide_vec3 background =
        wide3_splat(vec3_scale((vec3){given.x, given.y, given.z}, 1 / job->exposure));
    const wide_vec3 tinted = given.w > 0 ? background : wide3_grey(wide_splat(1 / job->exposure));
    if (parameters->alpha == ALPHA_BLEND) {
        shaded->radiance = wide3_add(shaded->radiance, wide3_multiply(backdrop, tinted));
        return;
    }
    const wide_float grey = wide_saturate(-wide3_largest(wide3_negate(backdrop)));
    const wide_vec3 radiance =
        wide3_add(shaded->radiance, wide3_multiply(wide3_subtract(backdrop, wide3_grey(grey)), tinted));
    const wide_float passed =
        wide_min(grey, 1.0F - wide_saturate(wide3_largest(radiance) * (job->exposure / unclipped)));
    shaded->alpha = 1.0F - passed;
    shaded->radiance = wide3_scale(wide3_add_scaled(radiance, background, grey - passed),
                                   1.0F / wide_at_least(shaded->alpha, 1e-10F));
}

void KERNEL(shade_fragments)(const frame_job *job, int worker, const light_list *lights,
                             const fragments *batch, wide_float channels[SHADED_CHANNELS]) {
    const frame_lighting *lighting = &job->lighting;
    const drawable *object = batch->object;
    surface point;
    KERNEL(surface_at_pixels)
    (&point, object, &job->bins.draws[object - job->drawables], job->view, batch->triangle, &batch->place);
    KERNEL(surface_complete)(&point, lighting->has_shadows || job->rays);
    point.samples = &batch->samples;
    KERNEL(surface_refine)(&point, job->view, &batch->place);
    drawable own;
    surface on_own_mesh;
    if (object->mesh != object->source->mesh && !object->is_sprite &&
        (job->ao || lighting->casters || job->rays)) {
        own = drawable_of(object->source);
        KERNEL(surface_on_own_mesh)(&on_own_mesh, &point, &own);
        point.on_own_mesh = &on_own_mesh;
    }
    const shading_scope scope = {job->settings, lighting,    job->images[TSR_LAYER_COLOR] ? lights : NULL,
                                 job->ao,       job->bounce, worker};
    const sighting how = {batch->count, job->settings->image.anisotropy,
                          .eta =
                              object->lobes & LOBE_REFRACTION ? eta_from_camera(job, &point) : wide_splat(1)};
    shaded_points shaded;
    KERNEL(shade_points)(&scope, &point, &how, &shaded);
    if (shaded.needs_rays && job->rays) {
        const ray_sources sources = {&point, &shaded, batch->count, job->view, job->samples, batch->coverage};
        const traced_light traced = KERNEL(trace_from_fragments)(job->rays, worker, &sources);
        shaded.radiance = wide3_add(shaded.radiance, traced.radiance);
        show_backdrop(job, object->material, traced.backdrop, &shaded);
    }

    put_vec3(&channels[SHADED_COLOR], wide3_scale(finite_radiance(shaded.radiance), shaded.alpha));
    channels[SHADED_ALPHA] = shaded.alpha;
    channels[SHADED_OCCLUSION] = 1.0F - shaded.open;
    put_vec3(&channels[SHADED_NORMAL], shaded.inputs.normal);
    put_vec3(&channels[SHADED_ALBEDO], shaded.inputs.albedo);
}
