#include "ao/clusters.h"

static const int TERM_AXES[SYMMETRIC_TERMS][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
static const int TERM_AT[3][3] = {{XX, XY, XZ}, {XY, YY, YZ}, {XZ, YZ, ZZ}};

moments moments_merge(moments a, moments b) {
    if (!(a.area > 0) || !(b.area > 0)) {
        return a.area > 0 ? a : b;
    }
    const double share = b.area / (a.area + b.area);
    double step[3];
    for (int axis = 0; axis < 3; axis++) {
        step[axis] = b.mean[axis] - a.mean[axis];
        a.mean[axis] += step[axis] * share;
        a.vector_area[axis] += b.vector_area[axis];
    }
    for (int term = 0; term < SYMMETRIC_TERMS; term++) {
        const double between = step[TERM_AXES[term][0]] * step[TERM_AXES[term][1]];
        a.covariance[term] += (b.covariance[term] - a.covariance[term] + between * (1 - share)) * share;
    }
    a.area += b.area;
    return a;
}

static double length_of(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void adjugate(const double m[SYMMETRIC_TERMS], double result[SYMMETRIC_TERMS]) {
    result[XX] = m[YY] * m[ZZ] - m[YZ] * m[YZ];
    result[YY] = m[XX] * m[ZZ] - m[XZ] * m[XZ];
    result[ZZ] = m[XX] * m[YY] - m[XY] * m[XY];
    result[XY] = m[XZ] * m[YZ] - m[XY] * m[ZZ];
    result[XZ] = m[XY] * m[YZ] - m[XZ] * m[YY];
    result[YZ] = m[XY] * m[XZ] - m[XX] * m[YZ];
}

// The mean shadow of the ellipsoid whose semi-axes are two standard deviations: exact for an ellipse and for
// a sphere, and within a few percent between them.
static double ellipsoid_shadow(const double covariance[SYMMETRIC_TERMS]) {
    double minors[SYMMETRIC_TERMS];
    adjugate(covariance, minors);
    const double pairs = minors[XX] + minors[YY] + minors[ZZ];
    const double trace = covariance[XX] + covariance[YY] + covariance[ZZ];
    const double volume =
        covariance[XX] * minors[XX] + covariance[XY] * minors[XY] + covariance[XZ] * minors[XZ];
    if (!(pairs > 0)) {
        return 0;
    }
    const double roundness = clamp_float((float)(3 * (volume / pairs) * (trace / pairs)), 0, 1);
    return 2 * PI * sqrt(pairs) * (1 + 0.155 * sqrt(roundness));
}

// The share of that ellipsoid's shadow that the surface fills. A piece of a convex surface has a mean shadow
// of a quarter of its area and of the lid that would close it (Cauchy).
static double filled_share(const moments *surface) {
    const double shadow = (surface->area + length_of(surface->vector_area)) / 4;
    const double whole = ellipsoid_shadow(surface->covariance);
    return shadow < whole ? shadow / whole : 1;
}

moments moments_place(moments surface, affine world_from_object, float opacity) {
    const vec3 axes[3] = {world_from_object.x, world_from_object.y, world_from_object.z};
    double matrix[3][3];
    moments placed = {0};
    for (int row = 0; row < 3; row++) {
        placed.mean[row] = vec3_component(world_from_object.origin, row);
        for (int column = 0; column < 3; column++) {
            matrix[row][column] = vec3_component(axes[column], row);
            placed.mean[row] += matrix[row][column] * surface.mean[column];
        }
    }
    for (int term = 0; term < SYMMETRIC_TERMS; term++) {
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++) {
                placed.covariance[term] += matrix[TERM_AXES[term][0]][i] * matrix[TERM_AXES[term][1]][j] *
                                           surface.covariance[TERM_AT[i][j]];
            }
        }
    }
    placed.area = 4 * filled_share(&surface) * ellipsoid_shadow(placed.covariance) * (double)opacity;
    return placed;
}

// The adjugate's columns lean towards the eigenvector of the smallest eigenvalue; one more product refines
// it.
static vec3 thinnest_direction(const double covariance[SYMMETRIC_TERMS]) {
    double minors[SYMMETRIC_TERMS];
    adjugate(covariance, minors);
    const int column = minors[XX] >= minors[YY] && minors[XX] >= minors[ZZ] ? 0
                       : minors[YY] >= minors[ZZ]                           ? 1
                                                                            : 2;
    double direction[3] = {0};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++) {
            direction[row] += minors[TERM_AT[row][i]] * minors[TERM_AT[i][column]];
        }
    }
    const double length = length_of(direction);
    return length > 0 ? (vec3){(float)(direction[0] / length), (float)(direction[1] / length),
                               (float)(direction[2] / length)}
                      : (vec3){0, 1, 0};
}

typedef struct fit_job {
    const bvh *tree;
    cluster_source source;
    moments *of_nodes;
    node_discs *discs;
} fit_job;

static void fit_child(const fit_job *job, size_t index, int slot, const moments *surface) {
    const bvh_node *node = &job->tree->nodes[index];
    const vec3 center =
        surface->area > 0 ? (vec3){(float)surface->mean[0], (float)surface->mean[1], (float)surface->mean[2]}
                          : box_center(bvh_child_bounds(node, slot));
    const vec3 normal = thinnest_direction(surface->covariance);
    vec2 extent = {FLT_MIN, 0};
    job->source.cover(job->source.items, job->tree->order + node->first[slot], node->count[slot], center,
                      normal, &extent);

    node_discs *discs = &job->discs[index];
    const double fill = filled_share(surface);
    for (int axis = 0; axis < 3; axis++) {
        discs->center[axis][slot] = vec3_component(center, axis);
        discs->normal[axis][slot] = vec3_component(normal, axis);
    }
    for (int term = 0; term < SYMMETRIC_TERMS; term++) {
        discs->shape[term][slot] = (float)(4 * fill * surface->covariance[term] / (double)extent.x);
    }
    discs->radius[slot] = sqrtf(extent.x);
    discs->thickness[slot] = extent.y;
    discs->is_sheet[slot] = fill > 0.85 && length_of(surface->vector_area) > 0.7 * surface->area;
}

static void fit_leaves(void *argument, size_t first, size_t end) {
    const fit_job *job = argument;
    for (size_t index = first; index < end; index++) {
        const bvh_node *node = &job->tree->nodes[index];
        for (int slot = 0; slot < node->child_count; slot++) {
            if (node->child[slot] == 0) {
                const moments leaf = job->source.measure(
                    job->source.items, job->tree->order + node->first[slot], node->count[slot]);
                fit_child(job, index, slot, &leaf);
                job->of_nodes[index] = moments_merge(job->of_nodes[index], leaf);
            }
        }
    }
}

static void sum_branches(const fit_job *job) {
    for (size_t index = job->tree->node_count; index-- > 0;) {
        const bvh_node *node = &job->tree->nodes[index];
        for (int slot = 0; slot < node->child_count; slot++) {
            if (node->child[slot] != 0) {
                job->of_nodes[index] = moments_merge(job->of_nodes[index], job->of_nodes[node->child[slot]]);
            }
        }
    }
}

// One task a child, since those near the root each visit a large part of the items.
static void fit_branch(void *argument, size_t task, int worker) {
    (void)worker;
    const fit_job *job = argument;
    const uint32_t child = job->tree->nodes[task / BVH_WIDTH].child[task % BVH_WIDTH];
    if (child != 0) {
        fit_child(job, task / BVH_WIDTH, (int)(task % BVH_WIDTH), &job->of_nodes[child]);
    }
}

const node_discs *clusters_fit(pool *workers, arena *memory, const bvh *tree, cluster_source source,
                               moments *whole, tsr_error *error) {
    enum { NODES_PER_TASK = 64 };
    arena scratch = {0};
    fit_job job = {tree, source, ARENA_NEW(&scratch, moments, tree->node_count, error), NULL};
    job.discs = job.of_nodes ? ARENA_NEW(memory, node_discs, tree->node_count, error) : NULL;
    if (job.discs) {
        pool_run_ranges(workers, tree->node_count, NODES_PER_TASK, fit_leaves, &job);
        sum_branches(&job);
        if (tree->node_count > 1) {
            pool_run(workers, (size_t)tree->node_count * BVH_WIDTH, fit_branch, &job);
        }
        *whole = job.of_nodes[0];
    }
    arena_free(&scratch);
    return job.discs;
}

// Over a triangle, the mean of x x' is (a a' + b b' + c c' + s s') / 12 with s = a + b + c. The sums are
// taken about one of the corners, so that little cancels.
static moments measure_triangles(const void *items, const uint32_t *numbers, uint32_t count) {
    const mesh *shape = items;
    const vec3 origin = shape->positions[shape->indices[3 * (size_t)numbers[0]]];
    moments sums = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = shape->indices + 3 * (size_t)numbers[i];
        const vec3 a = vec3_subtract(shape->positions[corners[0]], origin);
        const vec3 b = vec3_subtract(shape->positions[corners[1]], origin);
        const vec3 c = vec3_subtract(shape->positions[corners[2]], origin);
        const vec3 s = vec3_add(vec3_add(a, b), c);
        const vec3 normal = vec3_scale(vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a)), 0.5F);
        const vec3 squares = vec3_add(vec3_add(vec3_multiply(a, a), vec3_multiply(b, b)),
                                      vec3_add(vec3_multiply(c, c), vec3_multiply(s, s)));
        const float products[SYMMETRIC_TERMS] = {squares.x,
                                                 squares.y,
                                                 squares.z,
                                                 a.x * a.y + b.x * b.y + c.x * c.y + s.x * s.y,
                                                 a.x * a.z + b.x * b.z + c.x * c.z + s.x * s.z,
                                                 a.y * a.z + b.y * b.z + c.y * c.z + s.y * s.z};
        const double area = vec3_length(normal);
        sums.area += area;
        for (int axis = 0; axis < 3; axis++) {
            sums.mean[axis] += area * (double)vec3_component(s, axis);
            sums.vector_area[axis] += (double)vec3_component(normal, axis);
        }
        for (int term = 0; term < SYMMETRIC_TERMS; term++) {
            sums.covariance[term] += area * (double)products[term];
        }
    }
    if (!(sums.area > 0)) {
        return (moments){0};
    }
    const double mean[3] = {sums.mean[0] / (3 * sums.area), sums.mean[1] / (3 * sums.area),
                            sums.mean[2] / (3 * sums.area)};
    for (int term = 0; term < SYMMETRIC_TERMS; term++) {
        sums.covariance[term] =
            sums.covariance[term] / (12 * sums.area) - mean[TERM_AXES[term][0]] * mean[TERM_AXES[term][1]];
    }
    for (int axis = 0; axis < 3; axis++) {
        sums.mean[axis] = mean[axis] + (double)vec3_component(origin, axis);
    }
    return sums;
}

static void cover_triangles(const void *items, const uint32_t *numbers, uint32_t count, vec3 center,
                            vec3 normal, vec2 *extent) {
    const mesh *shape = items;
    vec2 covered = *extent;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = shape->indices + 3 * (size_t)numbers[i];
        for (int corner = 0; corner < 3; corner++) {
            cover_point(vec3_subtract(shape->positions[corners[corner]], center), normal, &covered);
        }
    }
    *extent = covered;
}

cluster_source clusters_of_triangles(const mesh *shape) {
    return (cluster_source){shape, measure_triangles, cover_triangles};
}
