#include "trace/any_hit.simd.h"

#include "trace/opacity.simd.h"

// The rays in the space of one tree: the world's, or an instance's.
typedef struct walk {
    const world_bvh *top;
    const wide_ray *rays;
    const bvh *tree;
    const instance *placed; // NULL in the tree of instances
    wide_vec3 origin, direction, reciprocal;
} walk;

WIDE_INLINE wide_float finite_reciprocal(wide_float value) {
    return 1.0F / wide_select(wide_less(wide_abs(value), wide_splat(0x1p-80F)), wide_splat(0x1p-80F), value);
}

WIDE_INLINE void aim(walk *state, wide_vec3 origin, wide_vec3 direction) {
    state->origin = origin;
    state->direction = direction;
    state->reciprocal = (wide_vec3){finite_reciprocal(direction.x), finite_reciprocal(direction.y),
                                    finite_reciprocal(direction.z)};
}

WIDE_INLINE void clip_to_slab(float low, float high, wide_float origin, wide_float reciprocal,
                              wide_float *enter, wide_float *leave) {
    const wide_float at_low = (low - origin) * reciprocal;
    const wide_float at_high = (high - origin) * reciprocal;
    *enter = wide_max(*enter, wide_min(at_low, at_high));
    *leave = wide_min(*leave, wide_max(at_low, at_high));
}

// The factor outweighs the three roundings in each distance (Ize, Robust BVH ray traversal, 2013).
WIDE_INLINE uint32_t rays_through_child(const walk *state, const bvh_node *node, int slot) {
    wide_float enter = wide_splat(0);
    wide_float leave = state->rays->length;
    clip_to_slab(node->low[0][slot], node->high[0][slot], state->origin.x, state->reciprocal.x, &enter,
                 &leave);
    clip_to_slab(node->low[1][slot], node->high[1][slot], state->origin.y, state->reciprocal.y, &enter,
                 &leave);
    clip_to_slab(node->low[2][slot], node->high[2][slot], state->origin.z, state->reciprocal.z, &enter,
                 &leave);
    return wide_bits(wide_less_equal(enter * (1 - 0x1p-21F), leave));
}

// Which side of the edge from `a` to `b` each ray passes. Swapping the two changes only the sign, to the bit.
WIDE_INLINE wide_float edge_side(const walk *state, vec3 a, vec3 b, wide_vec3 to_a, wide_vec3 to_b) {
    return wide3_dot(wide3_cross(wide3_splat(vec3_subtract(b, a)), wide3_add(to_a, to_b)), state->direction);
}

WIDE_INLINE uint32_t rays_hitting_triangle(const walk *state, uint32_t triangle, uint32_t lanes) {
    const mesh *shape = state->placed->mesh;
    const uint32_t *indices = shape->indices + 3 * (size_t)triangle;
    const vec3 a = shape->positions[indices[0]];
    const vec3 b = shape->positions[indices[1]];
    const vec3 c = shape->positions[indices[2]];
    const wide_vec3 to_a = wide3_subtract(wide3_splat(a), state->origin);
    const wide_vec3 to_b = wide3_subtract(wide3_splat(b), state->origin);
    const wide_vec3 to_c = wide3_subtract(wide3_splat(c), state->origin);
    const wide_float first = edge_side(state, b, c, to_b, to_c);
    const wide_float second = edge_side(state, c, a, to_c, to_a);
    const wide_float third = edge_side(state, a, b, to_a, to_b);
    const wide_float sum = first + second + third;
    const wide_float slack = wide_abs(sum) * 0x1p-16F; // closes the pinholes that rounding leaves at vertices
    lanes &= wide_bits(wide_less_equal(-slack, wide_min(first, wide_min(second, third))) |
                       wide_less_equal(wide_max(first, wide_max(second, third)), slack));
    if (lanes == 0) {
        return 0;
    }
    const wide_vec3 normal = wide3_splat(vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a)));
    const wide_float outward = wide3_dot(state->direction, normal);
    const wide_float distance = wide3_dot(to_a, normal) / outward;
    if (state->top->rays == RAYS_SEEK_LIGHTS && !state->placed->material->double_sided) {
        lanes &= wide_bits(wide_is_positive(outward));
    }
    lanes &= wide_bits(wide_is_positive(distance) & wide_less_equal(distance, state->rays->length) &
                       wide_is_positive(slack));
    if (lanes == 0 || state->placed->material->alpha == ALPHA_OPAQUE || state->top->rays == RAYS_SEEK_GLASS) {
        return lanes;
    }
    const world *posed = state->top->world;
    return KERNEL(triangle_stops_rays)(posed, (uint32_t)(state->placed - posed->instances), triangle,
                                       &(wide_vec2){second / sum, third / sum}, &state->rays->seed, lanes);
}

static uint32_t unblocked_in_node(const walk *state, uint32_t index, uint32_t lanes);

static uint32_t unblocked_in_instance(const walk *above, uint32_t index, uint32_t lanes) {
    const instance_bvh *place = &above->top->instances[index];
    const uint32_t through = above->top->rays == RAYS_SEE_ALL && place->transmittance > 0
                                 ? lanes & wide_bits(rays_transmitted(above->top, index, above->rays->seed))
                                 : 0;
    const wide_vec3 offset = wide3_subtract(above->origin, wide3_splat(place->world_from_object.origin));
    walk state;
    state.top = above->top;
    state.rays = above->rays;
    state.tree = place->triangles;
    state.placed = &above->top->world->instances[index];
    aim(&state, wide3_transform_direction(&place->object_from_world, offset),
        wide3_transform_direction(&place->object_from_world, above->direction));
    return through | unblocked_in_node(&state, 0, lanes & ~through);
}

static uint32_t unblocked_in_leaf(const walk *state, const uint32_t *items, uint32_t count, uint32_t lanes) {
    if (!state->placed) {
        return unblocked_in_instance(state, items[0], lanes);
    }
    for (uint32_t i = 0; i < count && lanes != 0; i++) {
        lanes &= ~rays_hitting_triangle(state, items[i], lanes);
    }
    return lanes;
}

static uint32_t unblocked_in_node(const walk *state, uint32_t index, uint32_t lanes) {
    const bvh_node *node = &state->tree->nodes[index];
    uint32_t through[BVH_WIDTH];
    uint32_t crossed = 0;
    for (int slot = 0; slot < node->child_count; slot++) {
        through[slot] = rays_through_child(state, node, slot) & lanes;
        crossed |= (uint32_t)(through[slot] != 0) << slot;
    }
    FOR_EACH_BIT (slot, crossed) {
        const uint32_t tried =
            through[slot] & lanes; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
        if (tried != 0) {
            lanes &= ~tried | (node->child[slot] != 0
                                   ? unblocked_in_node(state, node->child[slot], tried)
                                   : unblocked_in_leaf(state, state->tree->order + node->first[slot],
                                                       node->count[slot], tried));
        }
    }
    return lanes;
}

uint32_t KERNEL(trace_any_hit)(const world_bvh *tree, const wide_ray *rays, uint32_t lanes) {
    walk state;
    state.top = tree;
    state.rays = rays;
    state.tree = &tree->top;
    state.placed = NULL;
    aim(&state, rays->origin, rays->direction);
    return lanes & ~unblocked_in_node(&state, 0, lanes);
}
