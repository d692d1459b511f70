#include "render/empty_picture.h"

#include "base/bulk.h"

#define STRAY_RATIO 100 // of the scene's size to that of its bulk

static bool is_subject(const instance *placed) {
    return !placed->material->shadow_only && placed->mesh->primitive_count > 0;
}

// Of vertices taken evenly from all instances.
static bulk find_bulk(const world *posed, box *bounds) {
    uint64_t total = 0;
    *bounds = box_empty();
    for (const instance *placed = posed->instances; placed != END_OF(posed->instances, posed->instance_count);
         placed++) {
        if (is_subject(placed)) {
            total += placed->mesh->vertex_count;
            *bounds = box_union(*bounds, affine_box(placed->world_from_object, placed->mesh->bounds));
        }
    }
    vec3 points[BULK_POINTS];
    size_t count = 0;
    uint64_t next = 0;
    for (size_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (is_subject(placed)) {
            for (; next < placed->mesh->vertex_count; next += total / BULK_POINTS + 1) {
                points[count++] = affine_point(placed->world_from_object, placed->mesh->positions[next]);
            }
            next -= placed->mesh->vertex_count;
        }
    }
    return bulk_of(points, count);
}

static const char *likely_cause(const view *eye, box bounds) {
    if (box_is_empty(bounds)) {
        return "the scene has nothing to draw at this time";
    }
    const box seen = affine_box(view_from_object(eye, affine_identity()), bounds);
    const float radius = vec3_length(box_size(bounds)) / 2;
    if (seen.high.z < 0) {
        return "everything is behind the camera";
    }
    if (seen.high.z < eye->near || (eye->far != 0 && seen.low.z > eye->far)) {
        return "everything is nearer than the camera's 'near', or beyond its 'far'";
    }
    if (!view_sees_sphere(eye, (vec2){0, 0}, (vec2){(float)eye->width, (float)eye->height},
                          box_center(bounds), radius)) {
        return "the camera looks past everything";
    }
    return radius < 2 * view_pixel_size(eye, seen.low.z)
               ? "everything is smaller than a pixel from where the camera is"
               : "what is in view is seen edge on, is transparent, or is the back of one-sided faces";
}

bool warn_if_empty(const tsr_context *context, const world *posed, const view *eye, uint64_t shown,
                   tsr_error *error) {
    if (shown > few_pixels_of(eye) || environment_is_background(&posed->environment)) {
        return true;
    }
    box bounds;
    const bulk most = find_bulk(posed, &bounds);
    const float size = box_is_empty(bounds) ? 0 : vec3_length(box_size(bounds));
    const float depth = vec3_dot(vec3_subtract(most.center, eye->eye), eye->forward);
    if (most.radius > 0 && size > STRAY_RATIO * most.radius &&
        STRAY_RATIO * most.radius < (float)eye->height * view_pixel_size(eye, depth)) {
        const dvec3 center = dvec3_add(posed->origin, dvec3_from(most.center));
        return context_warn(
            context, error, WARNING_EMPTY_PICTURE,
            "%s: the picture shows %snothing: most of the scene is within %.3g of (%.9g, %.9g, "
            "%.9g), but a stray triangle or part far from it makes the whole %.3g across; remove "
            "that, or give the camera a 'target' and a 'distance'",
            posed->path, shown > 0 ? "almost " : "", (double)most.radius, center.x, center.y, center.z,
            (double)size);
    }
    return shown > 0 ||
           context_warn(context, error, WARNING_EMPTY_PICTURE, "%s: the picture shows nothing: %s",
                        posed->path, likely_cause(eye, bounds));
}
