#include "load/scene/extent.h"

// An instance's share of the question, in its mesh's space.
typedef struct probe {
    const mesh *shape;
    vec3 direction;
    float offset;
} probe;

static probe probe_for(const instance *placed, vec3 origin, vec3 direction) {
    const affine *to_world = &placed->world_from_object;
    return (probe){placed->mesh,
                   {vec3_dot(to_world->x, direction), vec3_dot(to_world->y, direction),
                    vec3_dot(to_world->z, direction)},
                   vec3_dot(vec3_subtract(to_world->origin, origin), direction)};
}

static float reach_of_bounds(box bounds, vec3 direction) {
    const vec3 far = vec3_max(vec3_multiply(bounds.low, direction), vec3_multiply(bounds.high, direction));
    return far.x + far.y + far.z;
}

static float reach_of_box(probe along) {
    return reach_of_bounds(along.shape->bounds, along.direction);
}

// The greater of `reach` and the patch's own.
static float reach_of_patch(probe along, size_t patch, float reach) {
    const mesh *shape = along.shape;
    if (reach_of_bounds(shape->patches[patch].bounds, along.direction) <= reach) {
        return reach;
    }
    const size_t end = 3 * (size_t)min_int((int)(patch + 1) * PATCH_TRIANGLES, (int)shape->primitive_count);
    for (size_t corner = 3 * patch * PATCH_TRIANGLES; corner < end; corner++) {
        reach = max_float(vec3_dot(shape->positions[shape->indices[corner]], along.direction), reach);
    }
    return reach;
}

// A large mesh is measured from a sample of its vertices, and then from the patches that reach past those.
static float reach_of_vertices(probe along) {
    enum { SAMPLES = 8192 };
    const int zeros = (along.direction.x == 0) + (along.direction.y == 0) + (along.direction.z == 0);
    if (zeros >= 2) {
        return reach_of_box(along);
    }
    const uint32_t step = mesh_patch_count(along.shape) > 0 && along.shape->vertex_count > 8 * SAMPLES
                              ? along.shape->vertex_count / SAMPLES
                              : 1;
    float reach = -FLT_MAX;
    for (uint32_t i = 0; i < along.shape->vertex_count; i += step) {
        reach = max_float(vec3_dot(along.shape->positions[i], along.direction), reach);
    }
    for (size_t patch = 0; step > 1 && patch < mesh_patch_count(along.shape); patch++) {
        reach = reach_of_patch(along, patch, reach);
    }
    return reach;
}

// Starting with the instance whose box reaches furthest lets the boxes rule out most others, and a run of
// copies that are turned alike is measured once.
float extent_along(const instance *instances, size_t count, vec3 origin, vec3 direction) {
    probe measured = probe_for(&instances[0], origin, direction);
    for (size_t i = 1; i < count; i++) {
        const probe next = probe_for(&instances[i], origin, direction);
        if (reach_of_box(next) + next.offset > reach_of_box(measured) + measured.offset) {
            measured = next;
        }
    }
    float measured_reach = reach_of_vertices(measured);
    float best = measured_reach + measured.offset;
    for (size_t i = 0; i < count; i++) {
        const probe next = probe_for(&instances[i], origin, direction);
        if (reach_of_box(next) + next.offset <= best) {
            continue;
        }
        if (next.shape != measured.shape ||
            vec3_length(vec3_subtract(next.direction, measured.direction)) > 0) {
            measured = next;
            measured_reach = reach_of_vertices(next);
        }
        best = max_float(best, measured_reach + next.offset);
    }
    return best;
}

static vec3 extents_along_axes(const instance *instances, size_t count, float sign) {
    const vec3 origin = {0};
    const vec3 reach = {extent_along(instances, count, origin, (vec3){sign, 0, 0}),
                        extent_along(instances, count, origin, (vec3){0, sign, 0}),
                        extent_along(instances, count, origin, (vec3){0, 0, sign})};
    return vec3_scale(reach, sign);
}

box extent_box(const instance *instances, size_t count) {
    return count ? (box){extents_along_axes(instances, count, -1), extents_along_axes(instances, count, 1)}
                 : box_empty();
}
