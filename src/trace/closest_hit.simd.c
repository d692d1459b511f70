// Triangles are tested as in Woop, Benthin and Wald, Watertight ray/triangle intersection, 2013. The distance
// is taken from the triangle's plane instead, as in any_hit.simd.c: that is exact enough for a ray that
// leaves a sliver.
#include "trace/closest_hit.simd.h"

#include "trace/hit.h"
#include "trace/octet.simd.h"

#define TIE 0x1p-19F        // hits of two instances whose distances differ by this share are at one place
#define BOX_MARGIN 0x1p-18F // outweighs that, and the roundings in a box's distances (Ize, 2013)

typedef struct query {
    const ray_bvh *tree;
    unsigned options;
    unsigned hidden, tested; // traits with which a triangle is never hit, and is hit only after a closer look
    uint32_t seed;
    float distance;
    bool found;
    surface_hit hit;
} query;

// In the space of one tree.
typedef struct single_ray {
    float origin[3], direction[3];
} single_ray;

typedef struct slab_ray {
    octet_part origin[3], to_near[3], to_far[3];
    size_t near[3], far[3]; // where those planes are among a node's floats
} slab_ray;

// Its axes are turned so that the direction is longest along the last.
typedef struct sheared_ray {
    size_t axes[3];
    float origin[3], direction[3], shear[2];
} sheared_ray;

WIDE_INLINE void aim_at_boxes(const single_ray *ray, slab_ray *slabs) {
    for (size_t axis = 0; axis < 3; axis++) {
        const float along = ray->direction[axis];
        const float reciprocal = copysignf(1 / max_float(fabsf(along), 0x1p-80F), along);
        const size_t backwards = signbit(along) != 0;
        slabs->origin[axis] = part_splat(ray->origin[axis]);
        slabs->to_near[axis] = part_splat(reciprocal * (1 - BOX_MARGIN));
        slabs->to_far[axis] = part_splat(reciprocal);
        slabs->near[axis] = (2 * axis + backwards) * BVH_WIDTH;
        slabs->far[axis] = slabs->near[axis] ^ BVH_WIDTH;
    }
}

WIDE_INLINE void aim_at_triangles(const single_ray *ray, sheared_ray *sheared) {
    static const uint8_t turns[4][3] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
    const float x = fabsf(ray->direction[0]);
    const float y = fabsf(ray->direction[1]);
    const uint8_t *axes = turns[(y > x) + 2 * (fabsf(ray->direction[2]) > max_float(x, y))];
    for (int i = 0; i < 3; i++) {
        sheared->axes[i] = axes[i];
        sheared->origin[i] = ray->origin[axes[i]];
        sheared->direction[i] = ray->direction[axes[i]];
    }
    sheared->shear[0] = sheared->direction[0] / sheared->direction[2];
    sheared->shear[1] = sheared->direction[1] / sheared->direction[2];
}

// The children that the ray enters within `limit`, and where.
WIDE_INLINE uint32_t cross_boxes(const ray_node *node, const slab_ray *ray, float limit, float *entries) {
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        const float *planes = (const float *)node + first;
        octet_part near[3];
        octet_part far[3];
        for (int axis = 0; axis < 3; axis++) {
            near[axis] = (part_load(planes + ray->near[axis]) - ray->origin[axis]) * ray->to_near[axis];
            far[axis] = (part_load(planes + ray->far[axis]) - ray->origin[axis]) * ray->to_far[axis];
        }
        const octet_part enter = part_max(part_max(near[0], near[1]), part_max(near[2], part_splat(0)));
        const octet_part leave = part_min(part_min(far[0], far[1]), part_min(far[2], part_splat(limit)));
        part_store(entries + first, enter);
        crossed |= part_bits_less_equal(enter, leave) << first;
    }
    return crossed;
}

typedef struct crossings {
    float edges[3][BVH_WIDTH]; // the weights of the corners, but for a common factor
    float distance[BVH_WIDTH];
    uint32_t leaving; // those whose corners the ray sees clockwise
} crossings;

// The triangles from `first` on that the ray crosses within `limit`.
WIDE_INLINE uint32_t cross_triangles(const triangle_leaf *leaf, int first, const sheared_ray *ray,
                                     float limit, crossings *found) {
    octet_part corners[3][3];
    octet_part x[3];
    octet_part y[3];
    for (int corner = 0; corner < 3; corner++) {
        for (int i = 0; i < 3; i++) {
            corners[corner][i] = part_load(&leaf->corners[ray->axes[i]][corner][first]);
        }
        const octet_part z = corners[corner][2] - ray->origin[2];
        x[corner] = corners[corner][0] - ray->origin[0] - z * ray->shear[0];
        y[corner] = corners[corner][1] - ray->origin[1] - z * ray->shear[1];
    }
    const octet_part u = x[1] * y[2] - y[1] * x[2];
    const octet_part v = x[2] * y[0] - y[2] * x[0];
    const octet_part w = x[0] * y[1] - y[0] * x[1];
    const octet_part zero = part_splat(0);
    // All three are zero for a triangle that is seen edge on.
    const uint32_t inside = part_bits_less_equal(zero, part_min(u, part_min(v, w))) ^
                            part_bits_less_equal(part_max(u, part_max(v, w)), zero);
    if (inside == 0) {
        return 0;
    }
    octet_part height = zero;
    octet_part outward = zero;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        const octet_part normal = (corners[1][j] - corners[0][j]) * (corners[2][k] - corners[0][k]) -
                                  (corners[1][k] - corners[0][k]) * (corners[2][j] - corners[0][j]);
        height += (corners[0][i] - ray->origin[i]) * normal;
        outward += ray->direction[i] * normal;
    }
    const octet_part distance = height / outward;
    part_store(found->edges[0] + first, u);
    part_store(found->edges[1] + first, v);
    part_store(found->edges[2] + first, w);
    part_store(found->distance + first, distance);
    found->leaving |= part_bits_less_equal(zero, outward) << first;
    return (inside & part_bits_less_equal(part_splat(FLT_TRUE_MIN), distance) &
            part_bits_less_equal(distance, part_splat(limit)))
           << first;
}

static bool stops_ray(const query *asked, const surface_hit *hit, unsigned traits) {
    const unsigned skipped_by = hit->back ? TRACE_SKIP_BACK_FACES : TRACE_TOWARDS_LIGHT;
    if (traits & asked->hidden || (traits & TRAIT_ONE_SIDED && asked->options & skipped_by)) {
        return false;
    }
    return !(traits & asked->tested & (TRAIT_MASKED | TRAIT_BLENDED)) ||
           hit_stops_ray(asked->tree->world, *hit, asked->seed);
}

WIDE_INLINE bool is_closer(const query *asked, uint32_t index, uint32_t triangle, float distance) {
    if (!asked->found) {
        return true;
    }
    if (index != asked->hit.instance) {
        const unsigned glass = asked->tree->traits[index] & TRAIT_TRANSMISSIVE;
        const unsigned earlier_glass = asked->tree->traits[asked->hit.instance] & TRAIT_TRANSMISSIVE;
        const bool wins_tie = glass == earlier_glass ? index > asked->hit.instance : !glass;
        return distance < asked->distance * (wins_tie ? 1 + TIE : 1 - TIE);
    }
    return distance < asked->distance || (distance == asked->distance && triangle > asked->hit.triangle);
}

// `placed` is NULL in the merged tree. Returns whether it found a closer hit.
WIDE_INLINE bool visit_leaf(query *asked, const triangle_tree *tree, const ray_instance *placed,
                            size_t number, const sheared_ray *ray) {
    const triangle_leaf *leaf = &tree->leaves[number];
    const float limit = asked->found ? asked->distance * (1 + TIE) : asked->distance;
    crossings found;
    found.leaving = 0;
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        crossed |= cross_triangles(leaf, first, ray, limit, &found);
    }
    bool improved = false;
    FOR_EACH_BIT (slot, crossed) {
        const uint32_t index = placed ? placed->index : tree->instances[number * BVH_WIDTH + slot];
        // NOLINTBEGIN(clang-analyzer-core.*): a slot that is crossed has been filled
        if (is_closer(asked, index, leaf->triangle[slot], found.distance[slot])) {
            const unsigned traits = asked->tree->traits[index];
            const float scale = 1 / (found.edges[0][slot] + found.edges[1][slot] + found.edges[2][slot]);
            const surface_hit hit = {index,
                                     leaf->triangle[slot],
                                     {found.edges[1][slot] * scale, found.edges[2][slot] * scale},
                                     (found.leaving >> slot & 1) != (!placed && traits & TRAIT_MIRRORED)};
            if (fabsf(scale) <= FLT_MAX && (!(traits & asked->tested) || stops_ray(asked, &hit, traits))) {
                asked->hit = hit;
                asked->distance = found.distance[slot];
                asked->found = improved = true;
            }
        }
        // NOLINTEND(clang-analyzer-core.*)
    }
    return improved;
}

// The children that are still to be visited, the nearest on top. Each has the bits of its distance above its
// number, so that they compare as integers.
typedef struct child_stack {
    uint64_t entries[BVH_MAX_DEPTH * (BVH_WIDTH - 1) + 2];
} child_stack;

WIDE_INLINE uint64_t stack_entry(float distance, uint32_t child) {
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

WIDE_INLINE uint64_t take_child(const ray_node *node, const float *entries, uint32_t *crossed) {
    const int slot = __builtin_ctz(*crossed);
    *crossed &= *crossed - 1;
    return stack_entry(entries[slot], node->child[slot]);
}

WIDE_INLINE void put_in_order(uint64_t *farther, uint64_t *nearer) {
    const uint64_t swap = (*farther ^ *nearer) & -(uint64_t)(*farther < *nearer);
    *farther ^= swap;
    *nearer ^= swap;
}

// Returns the nearest of the crossed children, and pushes the others.
WIDE_INLINE uint32_t choose_child(const ray_node *node, const float *entries, uint32_t crossed, bool sorts,
                                  uint64_t **top) {
    uint64_t nearest = take_child(node, entries, &crossed);
    const uint64_t *const bottom = *top;
    while (crossed != 0) {
        uint64_t other = take_child(node, entries, &crossed);
        if (sorts) {
            put_in_order(&other, &nearest);
            **top = other;
            for (uint64_t *place = *top; place > bottom; place--) {
                put_in_order(place - 1, place);
            }
        } else {
            **top = other;
        }
        ++*top;
    }
    return (uint32_t)nearest;
}

// Goes on to the next leaf that the ray enters within `limit`; false if there is none.
WIDE_INLINE bool next_leaf(const ray_node *nodes, const slab_ray *ray, float limit, bool sorts,
                           const uint64_t *bottom, uint64_t **top, uint32_t *leaf) {
    const uint64_t farthest = stack_entry(limit, UINT32_MAX);
    while (*top > bottom) {
        const uint64_t entry = *--*top;
        if (sorts && entry > farthest) {
            continue;
        }
        for (uint32_t child = (uint32_t)entry;;) {
            if (child & RAY_LEAF) {
                *leaf = child & ~RAY_LEAF;
                return true;
            }
            float entries[BVH_WIDTH];
            const uint32_t crossed = cross_boxes(&nodes[child], ray, limit, entries);
            if (crossed == 0) {
                break;
            }
            child = choose_child(&nodes[child], entries, crossed, sorts, top);
        }
    }
    return false;
}

// Infinities and NaN would pass through the empty boxes of unused slots.
WIDE_INLINE bool is_sound(const single_ray *ray) {
    const float reach = fabsf(ray->direction[0]) + fabsf(ray->direction[1]) + fabsf(ray->direction[2]);
    return reach + fabsf(ray->origin[0]) + fabsf(ray->origin[1]) + fabsf(ray->origin[2]) < 0x1p120F;
}

WIDE_INLINE void walk_triangles(query *asked, const triangle_tree *tree, const ray_instance *placed,
                                const single_ray *ray, bool closest) {
    slab_ray slabs;
    sheared_ray sheared = {0};
    aim_at_boxes(ray, &slabs);
    bool is_sheared = false; // many rays that enter an instance reach no leaf
    child_stack stack;
    stack.entries[0] = 0;
    uint64_t *top = stack.entries + 1;
    for (uint32_t leaf;
         next_leaf(tree->nodes, &slabs, asked->distance, closest, stack.entries, &top, &leaf);) {
        if (!is_sheared) {
            aim_at_triangles(ray, &sheared);
            is_sheared = true;
        }
        if (visit_leaf(asked, tree, placed, leaf, &sheared) && !closest) {
            return;
        }
    }
}

static void find_closest(query *asked, const triangle_tree *tree, const ray_instance *placed,
                         const single_ray *ray) {
    walk_triangles(asked, tree, placed, ray, true);
}

static void find_any(query *asked, const triangle_tree *tree, const ray_instance *placed,
                     const single_ray *ray) {
    walk_triangles(asked, tree, placed, ray, false);
}

static void walk_instances(query *asked, const single_ray *ray, bool closest) {
    slab_ray slabs;
    aim_at_boxes(ray, &slabs);
    child_stack stack;
    stack.entries[0] = 0;
    uint64_t *top = stack.entries + 1;
    for (uint32_t leaf; (closest || !asked->found) && next_leaf(asked->tree->top, &slabs, asked->distance,
                                                                true, stack.entries, &top, &leaf);) {
        const ray_instance *placed = &asked->tree->instances[leaf];
        const affine *transform = &placed->object_from_world;
        const vec3 origin =
            affine_direction(*transform, vec3_subtract((vec3){ray->origin[0], ray->origin[1], ray->origin[2]},
                                                       transform->origin));
        const vec3 direction =
            affine_direction(*transform, (vec3){ray->direction[0], ray->direction[1], ray->direction[2]});
        const single_ray local = {{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}};
        if (!(asked->tree->traits[placed->index] & asked->hidden) && is_sound(&local)) {
            (closest ? find_closest : find_any)(asked, &placed->triangles, placed, &local);
        }
    }
}

WIDE_INLINE query query_for(const ray_bvh *tree, unsigned options) {
    const unsigned hidden = (options & TRACE_HIT_SHADOW_ONLY ? 0 : TRAIT_SHADOW_ONLY) |
                            (options & TRACE_TOWARDS_LIGHT ? TRAIT_CASTS_NO_SHADOW : 0) |
                            (options & TRACE_SKIP_TRANSMISSIVE ? TRAIT_TRANSMISSIVE : 0) |
                            (options & TRACE_ONLY_TRANSMISSIVE ? TRAIT_NOT_TRANSMISSIVE : 0);
    const unsigned tested = hidden | TRAIT_MASKED | (options & TRACE_HIT_BLENDED ? 0 : TRAIT_BLENDED) |
                            (options & (TRACE_SKIP_BACK_FACES | TRACE_TOWARDS_LIGHT) ? TRAIT_ONE_SIDED : 0);
    return (query){.tree = tree, .options = options, .hidden = hidden, .tested = tested};
}

WIDE_INLINE bool trace_lane(query *asked, const wide_ray *rays, uint32_t lane, bool closest) {
    const single_ray ray = {{rays->origin.x[lane], rays->origin.y[lane], rays->origin.z[lane]},
                            {rays->direction.x[lane], rays->direction.y[lane], rays->direction.z[lane]}};
    asked->seed = (uint32_t)rays->seed[lane];
    asked->distance = rays->length[lane];
    asked->found = false;
    if (!is_sound(&ray) || !(asked->distance > 0)) {
        return false;
    }
    if (asked->tree->merged.nodes) {
        (closest ? find_closest : find_any)(asked, &asked->tree->merged, NULL, &ray);
    }
    if (asked->tree->top) {
        walk_instances(asked, &ray, closest);
    }
    return asked->found;
}

uint32_t KERNEL(trace_closest_hit)(const ray_bvh *tree, const wide_ray *rays, uint32_t lanes,
                                   unsigned options, wide_hit *hits) {
    query asked = query_for(tree, options);
    *hits = (wide_hit){.instance = wide_int_splat(-1), .distance = rays->length};
    uint32_t found = 0;
    FOR_EACH_BIT (lane, lanes) {
        if (trace_lane(&asked, rays, lane, true)) {
            found |= 1U << lane;
            hits->instance[lane] = (int32_t)asked.hit.instance;
            hits->triangle[lane] = (int32_t)asked.hit.triangle;
            hits->weight[0][lane] = asked.hit.weight[0];
            hits->weight[1][lane] = asked.hit.weight[1];
            hits->distance[lane] = asked.distance;
            hits->back |= (uint32_t)asked.hit.back << lane;
        }
    }
    return found;
}

uint32_t KERNEL(trace_occluded)(const ray_bvh *tree, const wide_ray *rays, uint32_t lanes, unsigned options) {
    query asked = query_for(tree, options);
    uint32_t found = 0;
    FOR_EACH_BIT (lane, lanes) {
        found |= (uint32_t)trace_lane(&asked, rays, lane, false) << lane;
    }
    return found;
}
