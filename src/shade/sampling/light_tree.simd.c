#include "shade/sampling/light_tree.simd.h"

#include "shade/sampling/sobol.simd.h"

enum { NODE_WORDS = sizeof(light_node) / 4, EMITTER_WORDS = sizeof(emitter) / 4 };

// As a cosine and a sine, from 0 to 180 degrees.
WIDE_INLINE wide_vec2 angle_of(wide_float cosine) {
    return (wide_vec2){cosine, wide_sqrt(wide_at_least(1.0F - cosine * cosine, 0))};
}

// But not below 0.
WIDE_INLINE wide_vec2 subtract_angle(wide_vec2 a, wide_vec2 b) {
    const wide_mask is_larger = wide_less(a.x, b.x);
    return (wide_vec2){wide_select(is_larger, a.x * b.x + a.y * b.y, wide_splat(1)),
                       wide_keep(is_larger, a.y * b.x - a.x * b.y)};
}

// It is 0 only if no light arrives. A shading normal may see what is just under the horizon.
WIDE_INLINE wide_float importance(const light_tree *tree, wide_int node, const lit_point *point,
                                  wide_int *children) {
    wide_float sphere[4];
    wide_float cone[4];
    wide_float rest[4];
    const float *words = (const float *)tree->nodes;
    wide_gather_rows(words, node * NODE_WORDS, sphere);
    wide_gather_rows(words + 4, node * NODE_WORDS, cone);
    wide_gather_rows(words + 8, node * NODE_WORDS, rest);
    *children = (wide_int)rest[3];

    const wide_vec3 offset = wide3_subtract((wide_vec3){sphere[0], sphere[1], sphere[2]}, point->position);
    const wide_float distance = wide_sqrt(wide_at_least(wide3_dot(offset, offset), 1e-30F));
    const wide_float per_distance = 1.0F / distance;
    const wide_float sine = sphere[3] * per_distance;
    const wide_mask outside = wide_less(sine, wide_splat(1));
    const wide_vec2 subtended = {wide_select(outside, angle_of(sine).y, wide_splat(-1)),
                                 wide_keep(outside, sine)};

    const wide_vec2 off_axis =
        angle_of(-wide3_dot((wide_vec3){cone[0], cone[1], cone[2]}, offset) * per_distance);
    const wide_float leaving = subtract_angle(subtract_angle(off_axis, angle_of(cone[3])), subtended).x;
    const wide_float facing =
        wide3_dot(point->normal, offset) * per_distance + (1.0F - wide3_dot(point->normal, point->normal));
    const wide_float arriving = wide_at_least(subtract_angle(angle_of(facing), subtended).x, 0.01F);
    const wide_float nearest = wide_max(distance, sphere[3] * 0.5F);
    const wide_mask reaches = wide_less(rest[1] - 1e-6F, leaving) & wide_less(distance - sphere[3], rest[2]);
    return wide_keep(reaches, wide_clamp(rest[0] * leaving * arriving / (nearest * nearest), 1e-30F, 1e30F));
}

typedef struct fork {
    wide_float chances[2];
    wide_int children[2]; // of each child
} fork;

// Lanes that are at a leaf get nonsense.
static void weigh_children(const light_tree *tree, const lit_point *point, wide_int first, fork *ways) {
    first = wide_int_max(first, wide_int_splat(1));
    const wide_float left = importance(tree, first, point, &ways->children[0]);
    const wide_float right = importance(tree, first + 1, point, &ways->children[1]);
    const wide_float total = wide_at_least(left + right, 1e-30F);
    ways->chances[0] = left / total;
    ways->chances[1] = right / total;
}

emitter_choice KERNEL(light_tree_choose)(const light_tree *tree, const lit_point *point, wide_float u) {
    wide_int children = wide_int_splat(tree->nodes->children);
    wide_float chance = wide_splat(1);
    for (wide_mask inner; wide_any(inner = wide_int_less(wide_int_splat(0), children));) {
        fork ways;
        weigh_children(tree, point, children, &ways);
        const wide_mask first = wide_less(u, ways.chances[0]);
        const wide_float taken = wide_select(first, ways.chances[0], ways.chances[1]);
        u = wide_select(inner,
                        wide_clamp(wide_select(first, u, u - ways.chances[0]) / taken, 0, JUST_UNDER_ONE), u);
        chance = wide_select(inner, chance * taken, chance);
        children =
            wide_int_select(inner, wide_int_select(first, ways.children[0], ways.children[1]), children);
    }
    return (emitter_choice){~children, chance, u};
}

wide_float KERNEL(light_tree_chance)(const light_tree *tree, const lit_point *point, wide_int chosen) {
    wide_int trail = wide_int_gather((const int32_t *)&tree->emitters->trail, chosen * EMITTER_WORDS);
    wide_int children = wide_int_splat(tree->nodes->children);
    wide_float chance = wide_splat(1);
    for (wide_mask inner; wide_any(inner = wide_int_less(wide_int_splat(0), children)); trail >>= 1) {
        fork ways;
        weigh_children(tree, point, children, &ways);
        const wide_mask first = wide_int_equal(trail & 1, wide_int_splat(0));
        chance = wide_select(inner, chance * wide_select(first, ways.chances[0], ways.chances[1]), chance);
        children =
            wide_int_select(inner, wide_int_select(first, ways.children[0], ways.children[1]), children);
    }
    return chance;
}
