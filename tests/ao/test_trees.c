// Trees over random boxes and triangles, against brute force.
#include "ao/gather.h"
#include "ao/sight_lines.h"
#include "ao/stage.h"
#include "ao/traced.h"
#include "base/hash.h"

enum { SEEDS = 12 };

static float draw(uint64_t *state) {
    return hash_to_unit(hash_pair(++*state, 0));
}

static vec3 draw_vector(uint64_t *state, float size) {
    vec3 v;
    v.x = (2 * draw(state) - 1) * size;
    v.y = (2 * draw(state) - 1) * size;
    v.z = (2 * draw(state) - 1) * size;
    return v;
}

// Scattered, all in one place, along a line, or ever further apart: the last three defeat naive splits.
static box draw_box(uint64_t *state, uint64_t kind, uint32_t number) {
    const vec3 scattered = draw_vector(state, 1);
    const vec3 centers[] = {
        scattered, {1, 2, 3}, {0, scattered.y, 0}, vec3_splat(ldexpf(1, (int)(number % 100)))};
    const vec3 half = kind == 1 ? vec3_splat(0) : vec3_abs(draw_vector(state, 0.05F));
    return (box){vec3_subtract(centers[kind], half), vec3_add(centers[kind], half)};
}

typedef struct inspection {
    const bvh *tree;
    const box *boxes;
    uint32_t leaf_size;
    uint32_t *found; // how often each item has been
} inspection;

static box inspect(const inspection *check, uint32_t index, int depth) {
    assert_true(index < check->tree->node_count && depth < BVH_MAX_DEPTH);
    const bvh_node *node = &check->tree->nodes[index];
    box whole = box_empty();
    for (int slot = 0; slot < node->child_count; slot++) {
        box run = box_empty();
        for (uint32_t i = 0; i < node->count[slot]; i++) {
            const uint32_t number = check->tree->order[node->first[slot] + i];
            run = box_union(run, check->boxes[number]);
            check->found[number] += node->child[slot] == 0;
        }
        assert_true(node->child[slot] == 0 ? node->count[slot] <= check->leaf_size
                                           : node->child[slot] > index);
        const box bounds = bvh_child_bounds(node, slot);
        const box below = node->child[slot] == 0 ? run : inspect(check, node->child[slot], depth + 1);
        assert_memory_equal(&bounds, &run, sizeof run);
        assert_memory_equal(&bounds, &below, sizeof below);
        whole = box_union(whole, bounds);
    }
    return whole;
}

static void every_item_is_in_one_leaf_and_every_box_is_tight(void **state) {
    fixture *test = *state;
    const uint32_t counts[] = {0, 1, 8, 9, 65, 513, 3000, 70000};
    for (uint64_t seed = 0; seed < 4 * COUNT_OF(counts); seed++) {
        uint64_t random = seed << 32;
        const uint32_t count = counts[seed / 4];
        box *boxes = ARENA_NEW(&test->memory, box, count, &test->error);
        bvh_item *items = ARENA_NEW(&test->memory, bvh_item, count, &test->error);
        bvh tree;
        const inspection check = {&tree, boxes, draw(&random) < 0.5F ? 1 : BVH_WIDTH,
                                  ARENA_NEW(&test->memory, uint32_t, count, &test->error)};
        assert_ok(boxes && items && check.found, test->error);
        for (uint32_t i = 0; i < count; i++) {
            boxes[i] = draw_box(&random, seed % 4, i);
            items[i] = (bvh_item){boxes[i], i};
        }
        assert_ok(bvh_build(test->context->workers, &test->memory, items, count, check.leaf_size, &tree,
                            &test->error),
                  test->error);
        inspect(&check, 0, 0);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(check.found[i], 1);
        }
    }
}

static const mesh *draw_soup(fixture *test, uint64_t *random, uint32_t count) {
    mesh *soup = ARENA_NEW(&test->memory, mesh, 1, &test->error);
    uint32_t *indices = ARENA_NEW(&test->memory, uint32_t, 3 * (size_t)count, &test->error);
    vec3 *positions = ARENA_NEW(&test->memory, vec3, 3 * (size_t)count, &test->error);
    assert_ok(soup && indices && positions, test->error);
    *soup = (mesh){.vertex_count = 3 * count,
                   .primitive_count = count,
                   .indices = indices,
                   .positions = positions,
                   .bounds = box_empty()};
    for (uint32_t i = 0; i < 3 * count; i++) {
        indices[i] = i;
        positions[i] = i % 3 == 0 ? draw_vector(random, 1)
                                  : vec3_add(positions[i - 1], draw_vector(random, 5 / sqrtf((float)count)));
        soup->bounds = box_include(soup->bounds, positions[i]);
    }
    return soup;
}

// Three placements of one soup, which are turned, stretched and perhaps mirrored.
static stage *draw_stage(fixture *test, uint64_t *random, ao_method method) {
    stage *set = stage_create(test, method);
    const mesh *soup = draw_soup(test, random, 20 + (uint32_t)(draw(random) * 700));
    for (int i = 0; i < 3; i++) {
        const vec3 scale =
            vec3_multiply(vec3_add(vec3_splat(1), draw_vector(random, 0.6F)), (vec3){i == 1 ? -1 : 1, 1, 1});
        const affine turned =
            affine_compose(affine_rotation(draw_vector(random, 180)), affine_scaling(scale));
        stage_add(set, soup, affine_compose(affine_translation(draw_vector(random, 1)), turned));
    }
    return set;
}

// After Moeller and Trumbore, which the tracer is not.
static bool meets_triangle(const instance *placed, size_t triangle, vec3 origin, vec3 direction,
                           float reach) {
    const vec3 *corners = placed->mesh->positions + 3 * triangle;
    const vec3 first = affine_direction(placed->world_from_object, vec3_subtract(corners[1], corners[0]));
    const vec3 second = affine_direction(placed->world_from_object, vec3_subtract(corners[2], corners[0]));
    const vec3 offset = vec3_subtract(origin, affine_point(placed->world_from_object, corners[0]));
    const float volume = vec3_dot(first, vec3_cross(direction, second));
    const float u = vec3_dot(offset, vec3_cross(direction, second)) / volume;
    const float v = vec3_dot(direction, vec3_cross(offset, first)) / volume;
    const float distance = vec3_dot(second, vec3_cross(offset, first)) / volume;
    return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 && distance <= reach;
}

static bool is_blocked(const tsr_scene *scene, vec3 origin, vec3 direction, float reach) {
    for (const instance *placed = scene->instances; placed < scene->instances + scene->instance_count;
         placed++) {
        for (size_t triangle = 0; triangle < placed->mesh->primitive_count; triangle++) {
            if (meets_triangle(placed, triangle, origin, direction, reach)) {
                return true;
            }
        }
    }
    return false;
}

static float open_by_brute_force(const tsr_scene *scene, const direction_set *fan, const affine *frame,
                                 float reach) {
    int open = 0;
    for (size_t ray = 0; ray < (size_t)fan->count; ray++) {
        open += !is_blocked(scene, frame->origin, affine_direction(*frame, direction_at(fan, ray)), reach);
    }
    return (float)open / (float)fan->count;
}

static surface_point draw_point(uint64_t *random) {
    const vec3 normal = vec3_normalize(draw_vector(random, 1));
    return (surface_point){draw_vector(random, 1), normal, normal};
}

static void rays_are_blocked_as_by_brute_force(void **state) {
    fixture *test = *state;
    direction_set fan;
    assert_ok(direction_set_create(&fan, &test->memory, 37, false, &test->error), test->error);
    float total = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed << 32;
        stage *set = draw_stage(test, &random, AO_TRACED);
        const occluder_tree *tree =
            occluder_tree_prepare(test->context, stage_world(set), false, &test->error);
        assert_ok(tree, test->error);
        for (uint32_t spin = 0; spin < 8; spin++) {
            const surface_point point = draw_point(&random);
            const affine frame = frame_around(&point, spin);
            const float reach = spin % 2 ? FLT_MAX : 0.7F;
            vec3 bent;
            const float open =
                KERNEL_FOR(test->context->isa, traced_open)(tree, &fan, reach, &point, spin, &bent);
            assert_near(open, open_by_brute_force(&set->scene, &fan, &frame, reach), 1e-6);
            total += open;
        }
    }
    assert_near(total / (8 * SEEDS), 0.5, 0.3); // the rays were neither all open nor all blocked
}

// With no cluster taken as a disc, only the table's rounding of edges is left to differ.
static void a_gather_misses_no_triangle(void **state) {
    fixture *test = *state;
    const half_spaces *table = half_spaces_prepare(test->context, &test->memory, 256, &test->error);
    assert_ok(table, test->error);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed << 32;
        stage *set = draw_stage(test, &random, AO_DISC);
        const surface_point point = draw_point(&random);
        const gather_request request = {
            .occluders = occluder_tree_prepare(test->context, stage_world(set), true, &test->error),
            .table = table,
            .reach = seed % 2 ? FLT_MAX : 0.7F,
            .frame = frame_around(&point, seed),
            .face_normal = point.normal};
        assert_ok(request.occluders, test->error);
        assert_near(KERNEL_FOR(test->context->isa, gather_occlusion)(&request).open,
                    open_by_brute_force(&set->scene, &table->directions, &request.frame, request.reach),
                    0.03);
    }
}

static void lines_of_sight_are_blocked_as_by_brute_force(void **state) {
    fixture *test = *state;
    enum { POINTS = 4 };
    int blocked = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed << 32;
        stage *set = draw_stage(test, &random, AO_DISC);
        const world_bvh *tree =
            world_bvh_prepare(test->context, stage_world(set), RAYS_SEE_ALL, &test->error);
        assert_ok(tree, test->error);
        sight_lines lines = {.points_used = (1U << POINTS) - 1, .target_count = SIGHT_TARGETS};
        for (int i = 0; i < POINTS; i++) {
            lines.points[i] = draw_vector(&random, 0.5F);
            lines.targets[i] = draw_vector(&random, 0.5F);
        }
        uint32_t hidden[SIGHT_TARGETS];
        KERNEL_FOR(test->context->isa, find_hidden)(tree, &lines, hidden);
        for (int i = 0; i < POINTS * SIGHT_TARGETS; i++) {
            const vec3 from = lines.points[i % POINTS];
            const bool expected =
                is_blocked(&set->scene, from, vec3_subtract(lines.targets[i / POINTS], from), 1);
            assert_int_equal(hidden[i / POINTS] >> i % POINTS & 1, expected);
            blocked += expected;
        }
    }
    assert_near(blocked / (double)(SEEDS * POINTS * SIGHT_TARGETS), 0.5, 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_item_is_in_one_leaf_and_every_box_is_tight),
        FIXTURE_TEST(rays_are_blocked_as_by_brute_force),
        FIXTURE_TEST(a_gather_misses_no_triangle),
        FIXTURE_TEST(lines_of_sight_are_blocked_as_by_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
