#include "ao/clusters.h"

#include <string.h>

// Rectangles on a curved surface stand out of its outline, so a cluster that is not flat gives up some area.
#define ROUNDED_SIZE 0.96
#define SQUARE_OF_EQUAL_AREA 0.8862 // half its side, for the unit circle

#define MOST_LAYERS 64

#define ROD_OWN_SHARE 0.6  // a long quad of two triangles has two thirds
#define ROD_GIRTH 0.2      // the most, in radii
#define TUBE_ALLOWANCE 0.5 // a tube looks like a strip from nearer, so it counts as this much thinner

static const int TERM_AXES[SYMMETRIC_TERMS][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
static const int TERM_AT[3][3] = {{XX, XY, XZ}, {XY, YY, YZ}, {XZ, YZ, ZZ}};

static double trace_of(const double m[SYMMETRIC_TERMS]) {
    return m[XX] + m[YY] + m[ZZ];
}

moments moments_merge(moments a, moments b) {
    if (!(a.area > 0) || !(b.area > 0)) {
        return a.area > 0 ? a : b;
    }
    const double share = b.area / (a.area + b.area);
    const double own =
        a.own_share * trace_of(a.covariance) * (1 - share) + b.own_share * trace_of(b.covariance) * share;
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
    a.own_share = own > 0 ? own / trace_of(a.covariance) : 0;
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

static double determinant_of(const double m[SYMMETRIC_TERMS], const double minors[SYMMETRIC_TERMS]) {
    return m[XX] * minors[XX] + m[XY] * minors[XY] + m[XZ] * minors[XZ];
}

// The mean shadow of the ellipsoid whose semi-axes are two standard deviations: exact for an ellipse and for
// a sphere, and within a few percent between them.
static double ellipsoid_shadow(const double covariance[SYMMETRIC_TERMS]) {
    double minors[SYMMETRIC_TERMS];
    adjugate(covariance, minors);
    const double pairs = trace_of(minors);
    const double trace = trace_of(covariance);
    const double volume = determinant_of(covariance, minors);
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

// Each piece of a surface casts a mean shadow of half its area.
static float layers_of(const moments *surface) {
    const double shadow = filled_share(surface) * ellipsoid_shadow(surface->covariance);
    return shadow > 0 ? clamp_float((float)(surface->area / 2 / shadow), 1, MOST_LAYERS) : 1;
}

static uint16_t upper_half(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)(bits >> 16);
}

moments moments_place(moments surface, affine world_from_object, float opacity) {
    const vec3 axes[3] = {world_from_object.x, world_from_object.y, world_from_object.z};
    double matrix[3][3];
    moments placed = {.own_share = surface.own_share};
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
    const float layers = layers_of(&surface);
    const float stopped = min_float(LAYERED_OPACITY(opacity, layers), 1);
    placed.area = 4 * filled_share(&surface) * ellipsoid_shadow(placed.covariance) * (double)stopped;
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

// A prism's mean shadow is a quarter of pi times its length and its mean width (Cauchy). Across a flat strip,
// half the width is the root of three deviations, and no cluster is solid further out.
static void fit_rod(const moments *surface, double shape_scale, cluster_disc *disc) {
    double minors[SYMMETRIC_TERMS];
    adjugate(surface->covariance, minors);
    const double trace = trace_of(surface->covariance);
    const double across = trace_of(minors) / trace; // nearly the sum of the two lesser variances
    if (!(surface->own_share > ROD_OWN_SHARE && across > 0 && across < trace * (ROD_GIRTH * ROD_GIRTH / 3))) {
        return;
    }
    const double volume = determinant_of(surface->covariance, minors);
    const double roundness = clamp_float((float)(4 * volume / trace / across / across), 0, 1);
    const double mean_deviation = sqrt(across / 2) * (0.9 + 0.1 * sqrt(sqrt(roundness)));
    const double half_width = (surface->area + length_of(surface->vector_area)) / (4 * PI * sqrt(3 * trace));
    const double tube = roundness * (1 - length_of(surface->vector_area) / surface->area);
    disc->girth = upper_half((float)(sqrt(3 * across) * (1 - TUBE_ALLOWANCE * tube)) / disc->radius);
    disc->rod_scale = min_float((float)(half_width / mean_deviation), sqrtf(3)) / (float)sqrt(shape_scale);
}

typedef struct fit_job {
    const bvh *tree;
    cluster_source source;
    moments *of_nodes;
    node_bounds *bounds;
    node_kinds *kinds;
    cluster_disc *discs;
} fit_job;

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
static void set_bit(uint8_t *bits, int slot, bool value) {
    __atomic_fetch_or(bits, (uint8_t)(value << slot), __ATOMIC_RELAXED);
}

static void fit_child(const fit_job *job, size_t index, int slot, const moments *surface) {
    const bvh_node *node = &job->tree->nodes[index];
    const vec3 center =
        surface->area > 0 ? (vec3){(float)surface->mean[0], (float)surface->mean[1], (float)surface->mean[2]}
                          : box_center(bvh_child_bounds(node, slot));
    const vec3 normal = thinnest_direction(surface->covariance);
    vec2 extent = {FLT_MIN, 0};
    job->source.cover(job->source.items, job->tree->order + node->first[slot], node->count[slot], center,
                      normal, &extent);

    cluster_disc *disc = &job->discs[index * BVH_WIDTH + (size_t)slot];
    *disc =
        (cluster_disc){.center = center, .radius = sqrtf(extent.x), .layers = upper_half(layers_of(surface))};
    const double fill = filled_share(surface);
    const bool is_sheet = fill > 0.85 && length_of(surface->vector_area) > 0.7 * surface->area;
    const double size = 2 * SQUARE_OF_EQUAL_AREA * (is_sheet ? 1 : ROUNDED_SIZE);
    for (int term = 0; term < SYMMETRIC_TERMS; term++) {
        disc->shape[term] = (float)(size * size * fill * surface->covariance[term] / (double)extent.x);
    }
    fit_rod(surface, size * size * fill, disc);

    node_bounds *bounds = &job->bounds[index];
    for (int axis = 0; axis < 3; axis++) {
        bounds->center[axis][slot] = vec3_component(center, axis);
        bounds->normal[axis][slot] = vec3_component(normal, axis);
    }
    bounds->radius[slot] = disc->radius;
    bounds->thickness[slot] = extent.y;

    node_kinds *kinds = &job->kinds[index];
    set_bit(&kinds->children, slot, true);
    set_bit(&kinds->leaves, slot, node->child[slot] == 0);
    set_bit(&kinds->sheets, slot, is_sheet);
    set_bit(&kinds->rods, slot, disc->girth > 0);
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

tree_clusters *clusters_fit(pool *workers, arena *memory, const bvh *tree, cluster_source source,
                            tsr_error *error) {
    enum { NODES_PER_TASK = 64 };
    const size_t count = tree->node_count;
    arena scratch = {0};
    fit_job job = {.tree = tree, .source = source, .of_nodes = ARENA_NEW(&scratch, moments, count, error)};
    job.bounds = job.of_nodes ? ARENA_NEW(memory, node_bounds, count, error) : NULL;
    job.kinds = job.bounds ? ARENA_NEW(memory, node_kinds, count, error) : NULL;
    job.discs = job.kinds ? ARENA_NEW(memory, cluster_disc, count * BVH_WIDTH, error) : NULL;
    tree_clusters *clusters = job.discs ? ARENA_NEW(memory, tree_clusters, 1, error) : NULL;
    if (clusters) {
        pool_run_ranges(workers, count, NODES_PER_TASK, fit_leaves, &job);
        sum_branches(&job);
        if (count > 1) {
            pool_run(workers, count * BVH_WIDTH, fit_branch, &job);
        }
        *clusters = (tree_clusters){job.bounds, job.kinds, job.discs, job.of_nodes[0]};
    }
    arena_free(&scratch);
    return clusters;
}

// Over a triangle, the mean of x x' is (a a' + b b' + c c' + s s') / 12 with s = a + b + c. The sums are
// taken about one of the corners, so that little cancels.
static moments measure_triangles(const void *items, const uint32_t *numbers, uint32_t count) {
    const mesh *shape = items;
    const vec3 origin = shape->positions[shape->indices[3 * (size_t)numbers[0]]];
    moments sums = {0};
    double own = 0;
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
        const vec3 edges[3] = {vec3_subtract(b, a), vec3_subtract(c, b), vec3_subtract(a, c)};
        own += area * (double)(vec3_dot(edges[0], edges[0]) + vec3_dot(edges[1], edges[1]) +
                               vec3_dot(edges[2], edges[2]));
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
    sums.own_share = trace_of(sums.covariance) > 0 ? own / (36 * sums.area * trace_of(sums.covariance)) : 0;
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
