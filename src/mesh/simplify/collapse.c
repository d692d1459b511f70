// What one collapse costs, whether it is allowed, and carrying it out.
#include "mesh/simplify/surface.h"

// Where a surface is flat, short edges go first, which keeps the triangles well shaped.
#define LENGTH_COST 1e-6F

// A triangle may not be made thinner than this: twice its area over the squares of two sides.
#define MIN_PLUMPNESS 1e-3F

// The one or two triangles on the collapsing edge, by their corners at each end.
typedef struct hinge {
    int count;
    uint32_t from[2], to[2];
} hinge;

float collapse_cost(const collapsible_mesh *shape, uint32_t from, uint32_t to) {
    const quadric *planes = &shape->quadrics[from];
    const vec3 offset = surface_offset(shape, from, to);
    const float mean = max_float(quadric_at(planes, offset) / planes->weight, 0);
    return shape->points[from].locked || mean > shape->cost_limit
               ? NO_COLLAPSE
               : mean + LENGTH_COST * vec3_dot(offset, offset);
}

static int count_of(const uint32_t *points, int count, uint32_t point) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        found += points[i] == point;
    }
    return found;
}

// The points that the ring's own may move to: any neighbour, or on a border the two along it. None where the
// surface is not a simple sheet.
static int list_targets(const ring *around, uint32_t targets[MAX_RING]) {
    int ends = 0;
    for (int i = 0; i < around->count; i++) {
        if (count_of(around->next, i, around->next[i]) ||
            count_of(around->previous, i, around->previous[i])) {
            return 0;
        }
        if (!count_of(around->previous, around->count, around->next[i])) {
            targets[0] = around->next[i];
            ends++;
        }
    }
    for (int i = 0; i < around->count; i++) {
        if (ends == 0) {
            targets[i] = around->next[i];
        } else if (!count_of(around->next, around->count, around->previous[i])) {
            targets[1] = around->previous[i];
        }
    }
    return ends == 0 ? around->count : ends == 1 ? 2 : 0;
}

static hinge find_hinge(const ring *leaving, uint32_t to) {
    hinge found = {0};
    for (int i = 0; i < leaving->count && found.count < 2; i++) {
        const uint32_t corner = leaving->corners[i];
        if (leaving->next[i] == to || leaving->previous[i] == to) {
            found.from[found.count] = corner;
            found.to[found.count++] = leaving->next[i] == to ? next_corner(corner) : previous_corner(corner);
        }
    }
    return found;
}

static uint32_t chart_at(const collapsible_mesh *shape, uint32_t corner) {
    return shape->charts[shape->corners[corner].vertex];
}

// Each chart at the leaving point must go on as just one at the other: a seam may only shorten along itself.
static bool keeps_seams(const collapsible_mesh *shape, const ring *leaving, const hinge *edge) {
    const uint32_t first = chart_at(shape, edge->from[0]);
    const uint32_t last = chart_at(shape, edge->from[edge->count - 1]);
    for (int i = 0; i < leaving->count; i++) {
        const uint32_t chart = chart_at(shape, leaving->corners[i]);
        if (chart != first && chart != last) {
            return false;
        }
    }
    return first != last || chart_at(shape, edge->to[0]) == chart_at(shape, edge->to[edge->count - 1]);
}

static bool keeps_faces(const collapsible_mesh *shape, const collapse *plan) {
    const ring *leaving = &plan->leaving;
    const vec3 step = surface_offset(shape, plan->from, plan->to);
    for (int i = 0; i < leaving->count; i++) {
        if (leaving->next[i] == plan->to || leaving->previous[i] == plan->to) {
            continue;
        }
        const vec3 a = surface_offset(shape, plan->from, leaving->next[i]);
        const vec3 b = surface_offset(shape, plan->from, leaving->previous[i]);
        const vec3 new_a = vec3_subtract(a, step);
        const vec3 new_b = vec3_subtract(b, step);
        const vec3 before = vec3_cross(a, b);
        const vec3 after = vec3_cross(new_a, new_b);
        const float old_area = vec3_length(before);
        const float new_area = vec3_length(after);
        const bool thin = new_area <= MIN_PLUMPNESS * (vec3_dot(new_a, new_a) + vec3_dot(new_b, new_b)) &&
                          new_area < old_area;
        if (thin || vec3_dot(before, after) < shape->turn_cosine * old_area * new_area) {
            return false;
        }
    }
    return true;
}

static bool ring_has(const ring *around, uint32_t point) {
    return count_of(around->next, around->count, point) || count_of(around->previous, around->count, point);
}

// The link condition: the ends may have no neighbours in common but those on the edge's own triangles. A lone
// triangle or tetrahedron stays.
static bool keeps_topology(const collapsible_mesh *shape, const collapse *plan, const hinge *edge) {
    const ring *leaving = &plan->leaving;
    int shared = 0;
    for (int i = 0; i < leaving->count; i++) {
        shared += ring_has(&plan->staying, leaving->next[i]);
        if (edge->count == 1 && !count_of(leaving->next, leaving->count, leaving->previous[i])) {
            shared += ring_has(&plan->staying, leaving->previous[i]);
        }
    }
    const int left = leaving->count + plan->staying.count - 2 * edge->count;
    const uint32_t apex =
        shape
            ->corners[next_corner(edge->to[0]) == edge->from[0] ? previous_corner(edge->to[0])
                                                                : next_corner(edge->to[0])]
            .point;
    const bool alone = leaving->count == 1 && !(count_of(plan->staying.next, plan->staying.count, apex) &&
                                                count_of(plan->staying.previous, plan->staying.count, apex));
    uint32_t others[MAX_RING];
    const bool tetrahedron =
        leaving->count == 3 && plan->staying.count == 3 && list_targets(&plan->staying, others) == 3;
    return shared == edge->count && !alone && !(tetrahedron && edge->count == 2) && left <= MAX_RING;
}

bool collapse_plan(const collapsible_mesh *shape, uint32_t point, collapse *plan) {
    uint32_t targets[MAX_RING];
    float costs[MAX_RING];
    plan->from = point;
    surface_ring(shape, point, &plan->leaving);
    const int count = list_targets(&plan->leaving, targets);
    for (int i = 0; i < count; i++) {
        costs[i] = collapse_cost(shape, point, targets[i]);
    }
    for (;;) {
        int best = -1;
        plan->cost = NO_COLLAPSE;
        for (int i = 0; i < count; i++) {
            best = costs[i] < plan->cost ? i : best;
            plan->cost = min_float(costs[i], plan->cost);
        }
        if (best < 0) {
            return true;
        }
        costs[best] = NO_COLLAPSE;
        plan->to = targets[best];
        const hinge edge = find_hinge(&plan->leaving, plan->to);
        if (edge.count == 0 || !keeps_seams(shape, &plan->leaving, &edge) || !keeps_faces(shape, plan)) {
            continue;
        }
        if (!shape->points[plan->to].inland) {
            return false;
        }
        if (surface_ring(shape, plan->to, &plan->staying) && keeps_topology(shape, plan, &edge)) {
            return true;
        }
    }
}

// The vertex at the other end that continues this corner's: across the hinge if it touches that, else the one
// in the same chart whose normal is nearest.
static uint32_t successor(const collapsible_mesh *shape, const collapse *plan, const hinge *edge,
                          uint32_t corner) {
    const uint32_t vertex = shape->corners[corner].vertex;
    for (int side = 0; side < edge->count; side++) {
        if (shape->corners[edge->from[side]].vertex == vertex) {
            return shape->corners[edge->to[side]].vertex;
        }
    }
    const int side = chart_at(shape, corner) != chart_at(shape, edge->from[0]);
    const vec3 *normals = shape->original->normals;
    uint32_t best = shape->corners[edge->to[side]].vertex;
    for (int i = 0; normals && i < plan->staying.count; i++) {
        const uint32_t other = shape->corners[plan->staying.corners[i]].vertex;
        if (shape->charts[other] == shape->charts[best] &&
            vec3_dot(normals[other], normals[vertex]) > vec3_dot(normals[best], normals[vertex])) {
            best = other;
        }
    }
    return best;
}

// Even if this edge is too dear, another that was not allowed may be now, so the point gets a second look at
// the end.
static void offer(const collapsible_mesh *shape, uint32_t from, uint32_t to) {
    if (from != to) {
        const float cost = collapse_cost(shape, from, to);
        shape->points[from].cost =
            min_float(cost == NO_COLLAPSE ? shape->cost_limit : cost, shape->points[from].cost);
    }
}

static void rescore(const collapsible_mesh *shape, const collapse *plan, bool on_border) {
    shape->points[plan->to].cost = NO_COLLAPSE;
    for (int i = 0; i < plan->leaving.count; i++) {
        offer(shape, plan->leaving.next[i], plan->to);
        offer(shape, plan->to, plan->leaving.next[i]);
        if (on_border) {
            offer(shape, plan->leaving.previous[i], plan->to);
            offer(shape, plan->to, plan->leaving.previous[i]);
        }
    }
    for (int i = 0; i < plan->staying.count; i++) {
        if (plan->staying.next[i] != plan->from) {
            offer(shape, plan->to, plan->staying.next[i]);
        }
        if (on_border && plan->staying.previous[i] != plan->from) {
            offer(shape, plan->to, plan->staying.previous[i]);
        }
    }
}

uint32_t collapse_apply(const collapsible_mesh *shape, const collapse *plan) {
    const hinge edge = find_hinge(&plan->leaving, plan->to);
    surface_point *to = &shape->points[plan->to];
    for (int i = 0; i < plan->leaving.count; i++) {
        const uint32_t corner = plan->leaving.corners[i];
        if (plan->leaving.next[i] == plan->to || plan->leaving.previous[i] == plan->to) {
            shape->corners[corner].point = NOWHERE;
            shape->corners[next_corner(corner)].point = NOWHERE;
            shape->corners[previous_corner(corner)].point = NOWHERE;
        } else {
            shape->corners[corner] =
                (surface_corner){plan->to, successor(shape, plan, &edge, corner), to->first_corner};
            to->first_corner = corner;
        }
    }
    surface_point *from = &shape->points[plan->from];
    from->first_corner = NOWHERE;
    from->moved_to = plan->to;
    from->cost = NO_COLLAPSE;
    quadric_add(&shape->quadrics[plan->to], &shape->quadrics[plan->from],
                surface_offset(shape, plan->from, plan->to));
    rescore(shape, plan, edge.count == 1);
    return (uint32_t)edge.count;
}
