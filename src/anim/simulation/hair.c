// Strands, each a chain of points. The first lies under the skin and the second on it; both are pinned, which
// holds the strand upright where it leaves. They are drawn as three-sided tubes that taper.
#include "anim/simulation/constraints.h"

enum { HIDDEN_POINTS = 1, PINNED_POINTS = 2, SIDES = 3, STRANDS_A_TASK = 256 };

enum { RANDOM_LENGTH, RANDOM_LEAN, RANDOM_SHADE = RANDOM_LEAN + 2, RANDOM_ROOT };

// The share of a turn between seeds that fill a disc most evenly.
#define GOLDEN_TURN 0.3819660112501051

// With a `variation` of 1, how far a strand may lean, and how much darker it may be.
#define MAX_LEAN 0.7F
#define MAX_SHADE 0.9F

#define TIP_THICKNESS 0.25F

typedef struct drawing {
    const simulation_step *now;
    const constraint_set *net;
    float share;
    const mesh *shape;
} drawing;

static uint32_t points_per_strand(const hair_settings *hair) {
    return (uint32_t)hair->segments + PINNED_POINTS;
}

static box hair_outline(const simulation *settings, const physics_settings *physics) {
    (void)physics;
    const hair_settings *hair = &settings->hair;
    if (hair->patch.x > 0) {
        return (box){{-hair->patch.x / 2, 0, -hair->patch.y / 2},
                     {hair->patch.x / 2, hair->length, hair->patch.y / 2}};
    }
    const vec3 corner = vec3_splat(hair->radius + hair->length);
    return (box){vec3_scale(corner, -1), corner};
}

static simulation_needs hair_needs(const simulation_step *first) {
    const hair_settings *hair = &first->settings->hair;
    const float length = hair->length * vec3_largest(affine_axis_lengths(first->space_from_object));
    return (simulation_needs){
        (double)hair->count * points_per_strand(hair),
        constraints_steps_per_second(first, hair->drag, hair->segments, (double)length / hair->segments), 0};
}

// Roots follow a spiral, or its like on a rectangle. Returns the skin's normal.
static vec3 find_root(const simulation_step *first, uint32_t strand, vec3 *root) {
    const hair_settings *hair = &first->settings->hair;
    const float along = ((float)strand + random_share(first, strand, RANDOM_ROOT)) / (float)hair->count;
    const double turns = strand * GOLDEN_TURN;
    const float around = (float)(turns - floor(turns));
    if (hair->patch.x > 0) {
        *root = (vec3){(around - 0.5F) * hair->patch.x, 0, (along - 0.5F) * hair->patch.y};
        return (vec3){0, 1, 0};
    }
    const vec3 normal = direction_in_cone(hair->cover, along, around);
    *root = vec3_scale(normal, hair->radius);
    return normal;
}

static void grow_strand(const simulation_step *first, constraint_set *net, uint32_t strand) {
    const hair_settings *hair = &first->settings->hair;
    vec3 root;
    const vec3 normal = find_root(first, strand, &root);
    const vec3 lean = direction_in_cone(180, random_share(first, strand, RANDOM_LEAN),
                                        random_share(first, strand, RANDOM_LEAN + 1));
    const float length = hair->length * (1 - hair->variation * random_share(first, strand, RANDOM_LENGTH));
    const vec3 link = vec3_scale(vec3_normalize(vec3_add_scaled(normal, lean, MAX_LEAN * hair->variation)),
                                 length / (float)hair->segments);
    const double link_length = vec3_length(affine_direction(first->space_from_object, link));
    const float softness = constraints_bending_softness(
        first, (double)hair->stiffness * link_length * hair->segments, link_length);
    const uint32_t start = strand * points_per_strand(hair);
    for (uint32_t i = 0; i < points_per_strand(hair); i++) {
        constraints_set_point(net, first, start + i, vec3_add_scaled(root, link, (float)i - HIDDEN_POINTS),
                              i < PINNED_POINTS);
    }
    const uint32_t end = start + points_per_strand(hair);
    for (uint32_t point = start + PINNED_POINTS; point < end; point++) {
        constraints_join(net, point - 1, point, 0);
        constraints_tether(net, point, start + HIDDEN_POINTS);
    }
    for (uint32_t point = start + PINNED_POINTS; point < end; point++) {
        constraints_stiffen(net, point - 2, point - 1, point, softness);
    }
}

static void *start_hair(const simulation_step *first, arena *memory, tsr_error *error) {
    const hair_settings *hair = &first->settings->hair;
    const size_t count = (size_t)hair_needs(first).points;
    constraint_set *net = constraints_create(memory, count, 2 * count, error);
    if (!net) {
        return NULL;
    }
    net->drag = hair->drag;
    net->radius = hair->thickness;
    for (uint32_t strand = 0; strand < (uint32_t)hair->count; strand++) {
        grow_strand(first, net, strand);
    }
    return constraints_finish(net, error) ? net : NULL;
}

static bool step_hair(const simulation_step *now, void *state, tsr_error *error) {
    (void)error;
    constraints_step(now, state);
    return true;
}

// Each ring takes its first corner from the ring before, so that the tube does not twist.
static void draw_strand(const drawing *work, uint32_t strand) {
    static const vec2 corners[SIDES] = {{1, 0}, {-0.5F, 0.8660254F}, {-0.5F, -0.8660254F}};
    const hair_settings *hair = &work->now->settings->hair;
    const mesh *shape = work->shape;
    const uint32_t segments = (uint32_t)hair->segments;
    const float shade = 1 - MAX_SHADE * hair->variation * random_share(work->now, strand, RANDOM_SHADE);
    uint32_t *indices = shape->indices + (size_t)strand * segments * SIDES * 6;
    vec3 across = affine_direction(work->now->space_from_object, (vec3){0.6F, 0.48F, 0.64F});
    for (uint32_t ring = 0; ring <= segments; ring++) {
        const size_t point = (size_t)strand * points_per_strand(hair) + HIDDEN_POINTS + ring;
        const vec3 along = vec3_normalize_or(
            vec3_subtract(constraints_place(work->net, point + (ring < segments), work->share),
                          constraints_place(work->net, point - 1, work->share)),
            (vec3){0, 1, 0});
        const vec3 side = vec3_normalize_or(vec3_cross(along, across), vec3_perpendicular(along));
        across = vec3_cross(side, along);
        const float grown = (float)ring / (float)segments;
        const float radius = hair->thickness / 2 * lerp_float(1, TIP_THICKNESS, grown * grown);
        const uint32_t first = (strand * (segments + 1) + ring) * SIDES;
        for (uint32_t corner = 0; corner < SIDES; corner++) {
            const vec3 normal =
                vec3_add_scaled(vec3_scale(across, corners[corner].x), side, corners[corner].y);
            const uint32_t vertex = first + corner;
            const uint32_t next = first + (corner + 1) % SIDES;
            shape->normals[vertex] = normal;
            shape->positions[vertex] =
                vec3_add_scaled(constraints_place(work->net, point, work->share), normal, radius);
            shape->uvs[0][vertex] = (vec2){((float)strand + 0.5F) / (float)hair->count, grown};
            shape->colors[vertex] = (vec4){shade, shade, shade, 1};
            if (ring < segments) {
                indices = put_quad(indices, vertex, next, next + SIDES, vertex + SIDES);
            }
        }
    }
}

static void draw_strands(void *job, size_t first, size_t end) {
    for (size_t strand = first; strand < end; strand++) {
        draw_strand(job, (uint32_t)strand);
    }
}

static bool draw_hair(const simulation_step *now, const void *state, float share, arena *memory, mesh *shape,
                      tsr_error *error) {
    const size_t strands = (size_t)now->settings->hair.count;
    const size_t segments = (size_t)now->settings->hair.segments;
    if (!allocate_triangles(memory, strands * (segments + 1) * SIDES, strands * segments * SIDES * 2, shape,
                            error)) {
        return false;
    }
    shape->uvs[0] = ARENA_NEW(memory, vec2, shape->vertex_count, error);
    shape->colors = ARENA_NEW(memory, vec4, shape->vertex_count, error);
    if (!shape->uvs[0] || !shape->colors) {
        return false;
    }
    pool_run_ranges(now->context->workers, strands, STRANDS_A_TASK, draw_strands,
                    &(drawing){now, state, share, shape});
    return true;
}

const solver hair_solver = {.noun = "hair",
                            .cure = "give it fewer 'segments', or less wind or gravity",
                            .outline = hair_outline,
                            .needs = hair_needs,
                            .start = start_hair,
                            .step = step_hair,
                            .draw = draw_hair};
