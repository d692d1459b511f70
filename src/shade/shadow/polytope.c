#include "shade/shadow/polytope.h"

// In double, because a floor may be a million times larger than the shadow on it.
typedef struct point {
    double x, y, z;
} point;

static point point_of(vec3 v) {
    return (point){v.x, v.y, v.z};
}

static point normal_of(half_space plane) {
    return (point){plane.x, plane.y, plane.z};
}

static double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

void polytope_cut(polytope *region, vec3 through, vec3 inward) {
    const point normal = point_of(vec3_normalize(inward));
    region->planes[region->count++] =
        (half_space){normal.x, normal.y, normal.z, -dot(normal, point_of(through))};
}

void polytope_cut_to_box(polytope *region, box bounds, affine world_from_box) {
    const affine normals = affine_for_normals(world_from_box);
    const vec3 axes[3] = {normals.x, normals.y, normals.z};
    const vec3 low = affine_point(world_from_box, bounds.low);
    const vec3 high = affine_point(world_from_box, bounds.high);
    const double slack = 1e-6 * (double)vec3_length(vec3_max(vec3_abs(low), vec3_abs(high)));
    for (int axis = 0; axis < 3; axis++) {
        polytope_cut(region, low, axes[axis]);
        polytope_cut(region, high, vec3_scale(axes[axis], -1));
        region->planes[region->count - 2].offset += slack;
        region->planes[region->count - 1].offset += slack;
    }
}

// Keeps what projects past `pixels` from the view's centre in the direction `across`.
static void cut_to_side(polytope *region, const view *eye, vec3 across, float pixels) {
    if (view_is_perspective(eye)) {
        polytope_cut(region, eye->eye, vec3_add_scaled(across, eye->forward, -pixels / eye->scale));
    } else {
        polytope_cut(region, vec3_add_scaled(eye->eye, across, pixels / eye->scale), across);
    }
}

void polytope_cut_to_view(polytope *region, const view *eye, vec2 low, vec2 high, float near) {
    cut_to_side(region, eye, eye->right, (low.x - eye->center.x) / eye->stretch);
    cut_to_side(region, eye, eye->down, low.y - eye->center.y);
    cut_to_side(region, eye, vec3_scale(eye->right, -1), (eye->center.x - high.x) / eye->stretch);
    cut_to_side(region, eye, vec3_scale(eye->down, -1), eye->center.y - high.y);
    polytope_cut(region, eye->eye, eye->forward);
    region->planes[region->count - 1].offset -= (double)near;
}

static bool meeting_point(half_space a, half_space b, half_space c, point *corner) {
    const point bc = cross(normal_of(b), normal_of(c));
    const point ca = cross(normal_of(c), normal_of(a));
    const point ab = cross(normal_of(a), normal_of(b));
    const double volume = dot(normal_of(a), bc);
    if (fabs(volume) < 1e-9) {
        return false;
    }
    const point offsets = {-a.offset / volume, -b.offset / volume, -c.offset / volume};
    *corner = (point){dot(offsets, (point){bc.x, ca.x, ab.x}), dot(offsets, (point){bc.y, ca.y, ab.y}),
                      dot(offsets, (point){bc.z, ca.z, ab.z})};
    return true;
}

static bool contains(const polytope *region, point p) {
    const double slack = 1e-9 * sqrt(dot(p, p));
    for (int i = 0; i < region->count; i++) {
        if (dot(normal_of(region->planes[i]), p) + region->planes[i].offset < -slack) {
            return false;
        }
    }
    return true;
}

static vec3 project(const view *eye, point p) {
    const point from = point_of(eye->eye);
    const point offset = {p.x - from.x, p.y - from.y, p.z - from.z};
    const float z = (float)dot(offset, point_of(eye->forward));
    const float per_pixel = view_pixel_size(eye, max_float(z, eye->near));
    return (vec3){eye->center.x + (float)dot(offset, point_of(eye->right)) / per_pixel * eye->stretch,
                  eye->center.y + (float)dot(offset, point_of(eye->down)) / per_pixel, z};
}

// With so few planes, trying every three is quick enough.
void polytope_extend(const polytope *region, const view *eye, box *bounds) {
    const half_space *planes = region->planes;
    for (int i = 0; i < region->count; i++) {
        for (int j = 0; j < i; j++) {
            for (int k = 0; k < j; k++) {
                point corner;
                if (meeting_point(planes[i], planes[j], planes[k], &corner) && contains(region, corner)) {
                    *bounds = box_include(*bounds, project(eye, corner));
                }
            }
        }
    }
}
