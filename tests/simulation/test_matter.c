// Liquids, gases, cloth and hair.
#include "anim/simulation/liquid_surface.h"
#include "anim/simulation/neighbours.h"
#include "base/hash.h"
#include "simulation/simulated.h"
#include "support/meshes.h"

static vec3 *scattered_points(fixture *test, size_t count, vec3 size) {
    vec3 *places = ARENA_NEW(&test->memory, vec3, count, &test->error);
    assert_ok(places, test->error);
    for (size_t i = 0; i < count; i++) {
        const vec3 shares = {hash_to_unit(hash_pair(i, 0)), hash_to_unit(hash_pair(i, 1)),
                             hash_to_unit(hash_pair(i, 2))};
        places[i] = vec3_multiply(vec3_subtract(shares, vec3_splat(0.5F)), size);
    }
    return places;
}

static void keep_weight(void *job, size_t particle, const neighbour_sum *sum) {
    ((float *)job)[particle] = sum->weight;
}

static void the_grid_finds_the_neighbours_that_testing_every_pair_does(void **state) {
    enum { COUNT = 700 };
    fixture *test = *state;
    const vec3 sizes[] = {{5, 5, 5}, {200, 1, 1}, {1, 200, 1}, {15, 0.1F, 15}};
    for (size_t shape = 0; shape < COUNT_OF(sizes); shape++) {
        vec3 *places = scattered_points(test, COUNT, sizes[shape]);
        places[0].z = shape % 2 ? 1e12F : 0;
        neighbourhood near;
        assert_ok(neighbours_allocate(&test->memory, COUNT, &near, &test->error) &&
                      neighbours_find(test->context, places, COUNT, &near, &test->error),
                  test->error);
        float weights[COUNT];
        neighbours_sum(test->context, &near, SUM_CROWDING, keep_weight, weights);
        for (size_t i = 0; i < COUNT; i++) {
            float expected = 0;
            for (size_t other = 0; other < COUNT; other++) {
                const vec3 apart = vec3_subtract(places[near.source[i]], places[other]);
                const float closeness = max_float(1 - vec3_dot(apart, apart), 0);
                expected += closeness * closeness * closeness;
            }
            assert_near(weights[i], expected, 1e-4);
        }
    }
}

// How many times the surface is left, less how many it is entered, going up from the point.
static int winding_number(const mesh *shape, vec3 point) {
    int winding = 0;
    for (size_t corner = 0; corner < 3 * (size_t)shape->primitive_count; corner += 3) {
        vec3 to[3];
        for (size_t i = 0; i < 3; i++) {
            to[i] = vec3_subtract(corner_position(shape, corner + i), point);
        }
        const vec3 areas = {vec3_cross(to[1], to[2]).y, vec3_cross(to[2], to[0]).y,
                            vec3_cross(to[0], to[1]).y};
        const int side = areas.x > 0 ? 1 : -1;
        if (areas.y * (float)side > 0 && areas.z * (float)side > 0 &&
            vec3_dot(areas, (vec3){to[0].y, to[1].y, to[2].y}) * (float)side > 0) {
            winding += side;
        }
    }
    return winding;
}

static void a_liquids_surface_is_closed_and_encloses_every_particle(void **state) {
    enum { COUNT = 200 };
    fixture *test = *state;
    vec3 *places = scattered_points(test, COUNT, (vec3){8, 2, 2});
    places[0] = (vec3){-1000.3F, 77.7F, 5.9F};
    mesh shape;
    const liquid_body body = {.places = places, .count = COUNT, .reach = 1};
    assert_ok(liquid_surface(test->context, &body, &test->memory, &shape, &test->error), test->error);
    assert_near(open_edge_length(test, &shape), 0, 0);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(winding_number(&shape, places[i]), 1);
    }
}

// A block of 0.2 by 0.3 by 0.2 covers a floor of 0.3 by 0.25 to a depth of 0.16.
static void a_liquid_settles_level_at_its_volume(void **state) {
    const mesh *shape =
        mesh_at(*state,
                "objects: [{shape: plane, collider: plane}, {liquid: {size: [0.2, 0.3, 0.2], "
                "position: [0.05, 0, 0], tank: [0.3, 0.25], spacing: 0.025, viscosity: 0.5}}]",
                1.5);
    assert_mesh_sound(shape);
    assert_near(mesh_volume(shape), 0.012, 0.03 * 0.012);
    assert_near(shape->bounds.high.y, 0.16, 0.0125);
    assert_vec3_near(shape->bounds.low, ((vec3){-0.15F, 0, -0.125F}), 0.001);
}

// The post takes up pi 0.05^2 0.1 of it.
static void a_liquid_starts_around_what_stands_in_it(void **state) {
    const mesh *shape =
        mesh_at(*state,
                "objects: [{shape: capsule, radius: 0.05, collider: capsule}, {liquid: {size: [0.2, "
                "0.1, 0.2], tank: 0.2, spacing: 0.02}}]",
                0.1);
    assert_near(mesh_volume(shape), 0.004 - PI * 0.05 * 0.05 * 0.1, 0.0003);
    assert_near(shape->bounds.high.y, 0.1, 0.012);
}

static vec3 middle_of(billboard_cloud cloud, double *spread) {
    vec3 middle = {0};
    double squares = 0;
    for (size_t i = 0; i < cloud.count; i++) {
        middle = vec3_add_scaled(middle, cloud.items[i].place, 1 / (float)cloud.count);
        squares += (double)vec3_dot(cloud.items[i].place, cloud.items[i].place) / (double)cloud.count;
    }
    *spread = sqrt(squares - (double)vec3_dot(middle, middle));
    return middle;
}

// Pressure cancels within the gas, so its middle rises as one body would. A ball's spread is sqrt(3/5) radii.
static void a_gas_expands_while_its_middle_rises_by_buoyancy_alone(void **state) {
#define PUFF(keys) "objects: [{gas: {radius: 0.3, speed: 0, drag: 0, cooling: 0, buoyancy: 0.1, " keys "}}]"
    double before = 0;
    double after = 0;
    const vec3 start = middle_of(cloud_at(*state, PUFF("count: 150, expansion: 0"), 1), &before);
    const vec3 end = middle_of(cloud_at(*state, PUFF("count: 150"), 1), &after);
    assert_near(before, 0.3 * sqrt(0.6), 0.01);
    assert_near(start.y, 0.1 * GRAVITY / 2, 0.03);
    assert_vec3_near(end, start, 0.01);
    assert_true(after > 2 * before);

    // So crowded that each particle feels only a sample of its neighbours.
    const vec3 crowded = middle_of(cloud_at(*state, PUFF("count: 2500, reach: 0.4"), 0.25), &after);
    assert_vec3_near(crowded, ((vec3){0, (float)(0.1 * GRAVITY / 32), 0}), 0.01);
    assert_true(after > 1.1 * before);
}

// The threads at a lone pin carry the whole sheet, and stretch the most.
static void assert_threads_keep_their_length(const mesh *cloth, uint32_t side, float length) {
    assert_int_equal(cloth->vertex_count, side * side);
    float total = 0;
    for (uint32_t line = 0; line < side; line++) {
        for (uint32_t i = 0; i + 1 < side; i++) {
            const vec3 *in_row = &cloth->positions[line * side + i];
            const vec3 *in_column = &cloth->positions[i * side + line];
            const vec2 strains = {fabsf(distance(in_row[0], in_row[1]) / length - 1),
                                  fabsf(distance(in_column[0], in_column[side]) / length - 1)};
            assert_near(max_float(strains.x, strains.y), 0, 0.06);
            total += strains.x + strains.y;
        }
    }
    assert_near(total / (float)(2 * side * (side - 1)), 0, 0.005);
}

static void cloth_swings_from_its_pins_and_keeps_its_edge_lengths(void **state) {
    const char *yaml = "objects: [{rotate: [-90, 0, 0], cloth: {segments: 16, pins: [top_left, top_right]}}]";
    assert_threads_keep_their_length(mesh_at(*state, yaml, 0.4), 17, 1.0F / 16);
    const mesh *cloth = mesh_at(*state, yaml, 3);
    assert_mesh_sound(cloth);
    assert_threads_keep_their_length(cloth, 17, 1.0F / 16);
    assert_vec3_near(cloth->positions[0], ((vec3){-0.5F, 0, -0.5F}), 1e-6);
    assert_vec3_near(cloth->positions[16], ((vec3){0.5F, 0, -0.5F}), 1e-6);
    assert_near(cloth->positions[17 * 16].y, -1, 0.03);
}

static void cloth_lies_on_a_sphere_a_capsule_and_a_plane(void **state) {
    const mesh *cloth =
        mesh_at(*state,
                "objects:\n- {shape: plane, collider: plane}\n"
                "- {shape: sphere, radius: 0.2, translate: [-0.3, 0.2, 0], collider: sphere}\n"
                "- {shape: capsule, radius: 0.1, height: 0.6, rotate: [90, 0, 0], translate: [0.3, "
                "0.1, 0], collider: capsule}\n"
                "- {rotate: [-90, 0, 0], translate: [0, 0.5, 0], cloth: {size: 1.2, segments: 16, "
                "pins: [], thickness: 0.02}}",
                1.2);
    vec3 gaps = vec3_splat(1);
    for (uint32_t i = 0; i < cloth->vertex_count; i++) {
        const vec3 place = cloth->positions[i];
        const vec3 on_axis = {0.3F, 0.1F, clamp_float(place.z, -0.2F, 0.2F)};
        gaps = vec3_min(gaps, (vec3){place.y, distance(place, (vec3){-0.3F, 0.2F, 0}) - 0.2F,
                                     distance(place, on_axis) - 0.1F});
    }
    assert_vec3_near(gaps, vec3_splat(0.02F), 0.001);
    assert_threads_keep_their_length(cloth, 17, 1.2F / 16);
}

static void pins_and_colliders_follow_their_keyframes(void **state) {
    const mesh *cloth = mesh_at(
        *state, "objects: [{translate: {keys: [[0, [0, 0, 0]], [1, [0, 0, 2]]]}, cloth: {segments: 4}}]",
        0.7501);
    assert_vec3_near(cloth->positions[0], ((vec3){-0.5F, 0.5F, 1.5002F}), 1e-5);
    assert_true(cloth->positions[20].z < 1.4F);

    // Friction is enough for the tray to carry the sheet, but for a slip of v^2 / 2 f g.
    cloth = mesh_at(
        *state,
        "objects: [{shape: plane, collider: plane, translate: {keys: [[0, [0, 0, 0]], [1, [1, 0, 0]]]}},\n"
        "{rotate: [-90, 0, 0], translate: [0, 0.01, 0], cloth: {segments: 2, pins: [], drag: 0, friction: "
        "0.5}}]",
        1);
    assert_vec3_near(cloth->positions[4], ((vec3){(float)(1 - 1 / GRAVITY), 0.01F, 0}), 0.005);
}

// The middle of a strand's ring of three vertices.
static vec3 ring_middle(const mesh *hair, size_t ring) {
    const vec3 *corners = &hair->positions[3 * ring];
    return vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0F / 3);
}

// At rest in a wind w, drag k pulls with k (1 + w) w, which here equals gravity.
static void limp_hair_keeps_its_length_and_hangs_between_wind_and_gravity(void **state) {
    const mesh *hair =
        mesh_at(*state,
                "physics: {wind: [1, 0, 0], gravity: [0, -10, 0]}\n"
                "objects: [{hair: {count: 1, radius: 0, length: 0.8, variation: 0, stiffness: 0, drag: 5}}]",
                5);
    assert_mesh_sound(hair);
    for (size_t ring = 0; ring < 8; ring++) {
        assert_near(distance(ring_middle(hair, ring), ring_middle(hair, ring + 1)), 0.1, 0.001);
    }
    assert_vec3_near(ring_middle(hair, 8), ((vec3){0.8F * sqrtf(0.5F), -0.8F * sqrtf(0.5F), 0}), 0.005);
}

static void a_stiff_strand_that_sticks_out_level_sags_like_a_beam(void **state) {
    const mesh *hair =
        mesh_at(*state,
                "physics: {steps_per_second: 12000, gravity: [0, 0, -9.81]}\nobjects: [{hair: {count: 1, "
                "patch: 0.000001, length: 1, segments: 16, variation: 0, stiffness: 1, drag: 8}}]",
                1.5);
    assert_near(ring_middle(hair, 16).z, -1.0 / 8, 0.04);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_grid_finds_the_neighbours_that_testing_every_pair_does),
        FIXTURE_TEST(a_liquids_surface_is_closed_and_encloses_every_particle),
        FIXTURE_TEST(a_liquid_settles_level_at_its_volume),
        FIXTURE_TEST(a_liquid_starts_around_what_stands_in_it),
        FIXTURE_TEST(a_gas_expands_while_its_middle_rises_by_buoyancy_alone),
        FIXTURE_TEST(cloth_swings_from_its_pins_and_keeps_its_edge_lengths),
        FIXTURE_TEST(cloth_lies_on_a_sphere_a_capsule_and_a_plane),
        FIXTURE_TEST(pins_and_colliders_follow_their_keyframes),
        FIXTURE_TEST(limp_hair_keeps_its_length_and_hangs_between_wind_and_gravity),
        FIXTURE_TEST(a_stiff_strand_that_sticks_out_level_sags_like_a_beam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
