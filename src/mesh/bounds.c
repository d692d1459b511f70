// Boxes and normal cones. The loops over a cluster have a fixed length and no branches, so that compilers
// vectorise them.
#include "mesh/cluster.h"

#include "mesh/cloud.h"

enum { PATCHES_PER_TASK = 8, POINT_CHUNKS = 64, MIN_POINTS_PER_CHUNK = 16384 };

// A triangle whose first corner has a smaller sine than this has no dependable normal. Above it, rounding
// turns the normal by less than CONE_MARGIN radians.
#define THIN_SINE 1e-3F
#define CONE_MARGIN 2e-3F
#define OPEN_CONE 2.0F

typedef struct cluster_vectors {
    float x[CLUSTER_TRIANGLES], y[CLUSTER_TRIANGLES], z[CLUSTER_TRIANGLES];
} cluster_vectors;

static inline vec3 vector_at(const cluster_vectors *vectors, int i) {
    return (vec3){vectors->x[i], vectors->y[i], vectors->z[i]};
}

static inline void set_vector(cluster_vectors *vectors, int i, vec3 v) {
    vectors->x[i] = v.x;
    vectors->y[i] = v.y;
    vectors->z[i] = v.z;
}

static box bound_vectors(const cluster_vectors *vectors, int count) {
    box bounds = box_empty();
    for (int i = 0; i < count; i++) {
        bounds = box_include(bounds, vector_at(vectors, i));
    }
    return bounds;
}

static box bound_corners(const cluster_vectors corners[3]) {
    cluster_vectors low;
    cluster_vectors high;
    for (int i = 0; i < CLUSTER_TRIANGLES; i++) {
        const vec3 a = vector_at(&corners[0], i);
        const vec3 b = vector_at(&corners[1], i);
        const vec3 c = vector_at(&corners[2], i);
        set_vector(&low, i, vec3_min(a, vec3_min(b, c)));
        set_vector(&high, i, vec3_max(a, vec3_max(b, c)));
    }
    return (box){bound_vectors(&low, CLUSTER_TRIANGLES).low, bound_vectors(&high, CLUSTER_TRIANGLES).high};
}

// False if any is undependable. Edges are measured in cluster sizes, which keeps their squares in range.
static bool unit_normals(const cluster_vectors corners[3], float size, cluster_vectors *restrict normals) {
    const float scale = 1 / size;
    int dependable = 0;
    for (int i = 0; i < CLUSTER_TRIANGLES; i++) {
        const vec3 a = vector_at(&corners[0], i);
        const vec3 ab = vec3_scale(vec3_subtract(vector_at(&corners[1], i), a), scale);
        const vec3 ac = vec3_scale(vec3_subtract(vector_at(&corners[2], i), a), scale);
        const vec3 normal = vec3_cross(ab, ac);
        const float square = vec3_dot(normal, normal);
        dependable += square > THIN_SINE * THIN_SINE * vec3_dot(ab, ab) * vec3_dot(ac, ac) + 1e-30F;
        set_vector(normals, i, vec3_scale(normal, 1 / sqrtf(square)));
    }
    return dependable == CLUSTER_TRIANGLES;
}

// The axis in xyz and the sine in w.
static vec4 normal_cone(const cluster_vectors corners[3], box bounds) {
    const vec4 open = {0, 1, 0, OPEN_CONE};
    cluster_vectors normals;
    if (!unit_normals(corners, vec3_largest(box_size(bounds)), &normals)) {
        return open;
    }
    const vec3 axis = vec3_normalize(box_center(bound_vectors(&normals, CLUSTER_TRIANGLES)));
    float cosine = 1;
    for (int i = 0; i < CLUSTER_TRIANGLES; i++) {
        cosine = min_float(cosine, vec3_dot(axis, vector_at(&normals, i)));
    }
    const float sine = sqrtf(max_float(1 - cosine * cosine, 0)) + CONE_MARGIN;
    return cosine > 0 && sine < 1 ? (vec4){axis.x, axis.y, axis.z, sine} : open;
}

static void bound_cluster(const mesh *shape, size_t first, mesh_patch *patch, int slot) {
    const int count = min_int((int)(shape->primitive_count - first), CLUSTER_TRIANGLES);
    cluster_vectors corners[3];
    for (int i = 0; i < CLUSTER_TRIANGLES; i++) {
        const uint32_t *indices = &shape->indices[3 * (first + (size_t)min_int(i, count - 1))];
        set_vector(&corners[0], i, shape->positions[indices[0]]);
        set_vector(&corners[1], i, shape->positions[indices[1]]);
        set_vector(&corners[2], i, shape->positions[indices[2]]);
    }
    const box bounds = bound_corners(corners);
    const vec4 cone = normal_cone(corners, bounds);
    mesh_patch_set_cluster(patch, slot, bounds);
    for (int axis = 0; axis < 3; axis++) {
        patch->cone_axis[axis][slot] = vec3_component((vec3){cone.x, cone.y, cone.z}, axis);
    }
    patch->cone_sine[slot] = cone.w;
    patch->bounds = slot == 0 ? bounds : box_union(patch->bounds, bounds);
}

static void bound_patches(void *job, size_t first, size_t end) {
    const mesh *shape = job;
    for (size_t index = first; index < end; index++) {
        size_t triangle = index * PATCH_TRIANGLES;
        for (int slot = 0; slot < PATCH_CLUSTERS && triangle < shape->primitive_count; slot++) {
            bound_cluster(shape, triangle, &shape->patches[index], slot);
            triangle += CLUSTER_TRIANGLES;
        }
    }
}

typedef struct point_job {
    const vec3 *points;
    const uint32_t *indices; // NULL: every point in turn
    size_t grain;
    box chunks[POINT_CHUNKS];
} point_job;

static void bound_point_chunk(void *job, size_t first, size_t end) {
    point_job *work = job;
    box bounds = box_empty();
    for (size_t i = first; i < end; i++) {
        bounds = box_include(bounds, work->points[work->indices ? work->indices[i] : i]);
    }
    work->chunks[first / work->grain] = bounds;
}

static box bound_points(const tsr_context *context, const vec3 *points, const uint32_t *indices,
                        size_t count) {
    point_job work = {
        .points = points, .indices = indices, .grain = count / POINT_CHUNKS + MIN_POINTS_PER_CHUNK};
    pool_run_ranges(context->workers, count, work.grain, bound_point_chunk, &work);
    box bounds = box_empty();
    for (size_t index = 0; index * work.grain < count; index++) {
        bounds = box_union(bounds, work.chunks[index]);
    }
    return bounds;
}

box bounds_of_points(const tsr_context *context, const vec3 *points, size_t count) {
    return bound_points(context, points, NULL, count);
}

bool mesh_bound(const tsr_context *context, arena *memory, mesh *shape, tsr_error *error) {
    if (shape->topology != MESH_TRIANGLES) {
        const size_t count = (size_t)shape->primitive_count * (shape->topology == MESH_LINES ? 2 : 1);
        shape->bounds = bound_points(context, shape->positions, shape->indices, count);
        return !shape->patches || cloud_bound(context, memory, shape, error);
    }
    const uint32_t count = mesh_patch_count(shape);
    shape->patches = ARENA_NEW(memory, mesh_patch, count, error);
    if (!shape->patches) {
        return false;
    }
    pool_run_ranges(context->workers, count, PATCHES_PER_TASK, bound_patches, shape);
    shape->bounds = box_empty();
    for (uint32_t index = 0; index < count; index++) {
        shape->bounds = box_union(shape->bounds, shape->patches[index].bounds);
    }
    return true;
}
