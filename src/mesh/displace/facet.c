// Longest-edge bisection (Rivara 1984), with lengths measured in the height map.
#include "mesh/displace/facet.h"

// By then a float has no bits left to halve an edge with.
enum { MAX_GENERATION = 48 };

// Shorter edges than this add nothing that a pixel could show.
#define MIN_EDGE_PIXELS 2.0F

static vec2 middle_uv(vec2 a, vec2 b) {
    return (vec2){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static vec3 middle_of(vec3 a, vec3 b) {
    return vec3_scale(vec3_add(a, b), 0.5F);
}

static inline float world_distance(const displacement *source, vec3 from, vec3 to) {
    const vec3 offset = affine_direction(source->options.world_from_object, vec3_subtract(to, from));
    return sqrtf(vec3_dot(offset, offset));
}

// How far the displaced surface around the edge may be from the triangles on it, in world units.
static float edge_error(const displacement *source, const facet_corner *from, const facet_corner *to,
                        const facet_edge *edge) {
    const height_field *heights = source->options.heights;
    unevenness worst;
    float span = edge->span;
    if (edge->seam) {
        const unevenness a = height_field_unevenness(heights, edge->sides[0][0], edge->sides[0][1]);
        const unevenness b = height_field_unevenness(heights, edge->sides[1][0], edge->sides[1][1]);
        worst = (unevenness){max_float(a.bend, b.bend), max_float(a.rise, b.rise)};
        span = max_float(height_field_span(heights, edge->sides[0][0], edge->sides[0][1]),
                         height_field_span(heights, edge->sides[1][0], edge->sides[1][1]));
    } else {
        worst = height_field_unevenness(heights, from->uv, to->uv);
    }
    const float mismatch = span > 1 ? max_float(from->mismatch, to->mismatch) : 0;
    // Even a steady slope bends where the direction of descent changes along it.
    const float turn =
        vec3_equal(from->descent, to->descent) ? 0 : world_distance(source, from->descent, to->descent);
    return max_float(worst.bend, mismatch) * fabsf(source->options.height_scale) + worst.rise * turn / 2;
}

// Whether a ball at `offset` from the view's axis and `depth` along it is beyond one pair of its sides.
static bool beyond_sides(const displace_view *view, int pixels, float offset, float depth, float radius) {
    const float half = view->pixel_size * (float)pixels / 2;
    return view->orthographic ? fabsf(offset) - half > radius
                              : fabsf(offset) - half * depth > radius * sqrtf(1 + half * half);
}

static bool error_shows(const displacement *source, const displace_view *view, const facet_corner *from,
                        const facet_corner *to, float error) {
    const vec3 halfway_down =
        vec3_add_scaled(middle_of(from->position, to->position), middle_of(from->descent, to->descent), 0.5F);
    const vec3 offset =
        vec3_subtract(affine_point(source->options.world_from_object, halfway_down), view->position);
    const float length = world_distance(source, from->position, to->position);
    const float radius = length + fabsf(source->options.height_scale);
    const float depth = vec3_dot(offset, view->forward);
    const float pixel = view->pixel_size * (view->orthographic ? 1 : depth - length);
    return error > view->tolerance * pixel && length > MIN_EDGE_PIXELS * pixel &&
           !beyond_sides(view, view->width, vec3_dot(offset, vec3_cross(view->forward, view->up)), depth,
                         radius) &&
           !beyond_sides(view, view->height, vec3_dot(offset, view->up), depth, radius);
}

bool edge_needs_halving(const displacement *source, const displace_view *view, const facet_corner *from,
                        const facet_corner *to, const facet_edge *edge) {
    if (vec3_equal(from->position, to->position) || from->generation >= MAX_GENERATION ||
        to->generation >= MAX_GENERATION) {
        return false;
    }
    const float error = edge_error(source, from, to, edge);
    return view ? error > 0 && error_shows(source, view, from, to, error) : error > source->options.tolerance;
}

int facet_edge_to_halve(const facet *whole) {
    int chosen = -1;
    for (int edge = 0; edge < 3; edge++) {
        if (whole->edges[edge]->halve &&
            (chosen < 0 || whole->edges[edge]->span > whole->edges[chosen]->span)) {
            chosen = edge;
        }
    }
    return chosen;
}

static void halve_seam(const displacement *source, const facet_edge *seam, facet_cut *cut) {
    float depths[2];
    for (int side = 0; side < 2; side++) {
        const vec2 uv = middle_uv(seam->sides[side][0], seam->sides[side][1]);
        depths[side] = height_field_depth(source->options.heights, uv);
        cut->halves[0].sides[side][1] = cut->halves[1].sides[side][0] = uv;
    }
    cut->middle.depth = (depths[0] + depths[1]) / 2;
    cut->middle.mismatch = fabsf(depths[0] - depths[1]) / 2;
}

void facet_halve(const displacement *source, const facet *whole, int edge, facet_cut *cut) {
    const int next = edge == 2 ? 0 : edge + 1;
    const int last = 3 - edge - next;
    const facet_corner *from = whole->corners[edge];
    const facet_corner *to = whole->corners[next];
    const facet_corner *apex = whole->corners[last];
    const facet_corner *middle = &cut->middle;
    cut->middle = (facet_corner){
        .position = middle_of(from->position, to->position),
        .descent = middle_of(from->descent, to->descent),
        .uv = middle_uv(from->uv, to->uv),
        .weights = middle_uv(from->weights, to->weights),
        .depth = OWN_DEPTH,
        .generation = (from->generation > to->generation ? from->generation : to->generation) + 1,
    };
    cut->halves[0] = cut->halves[1] = *whole->edges[edge];
    if (whole->edges[edge]->seam) {
        halve_seam(source, whole->edges[edge], cut);
    }
    const height_field *heights = source->options.heights;
    cut->halves[0].span = height_field_span(heights, from->uv, middle->uv);
    cut->halves[1].span = height_field_span(heights, middle->uv, to->uv);

    // Beside a longer edge that stays whole, cutting the new edge too would make ever thinner slivers without
    // end.
    const bool longest =
        whole->edges[edge]->span >= max_float(whole->edges[next]->span, whole->edges[last]->span);
    cut->inner = (facet_edge){.span = height_field_span(heights, middle->uv, apex->uv)};
    cut->inner.halve = longest;

    cut->parts[0] = (facet){{from, middle, apex}, {&cut->halves[0], &cut->inner, whole->edges[last]}};
    cut->parts[1] = (facet){{middle, to, apex}, {&cut->halves[1], whole->edges[next], &cut->inner}};
}
