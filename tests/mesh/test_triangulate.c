#include "base/hash.h"
#include "support/meshes.h"

// The outline is in XY, and is stood up in a slanting plane if `slant` is not 0.
static const mesh *fill(fixture *test, const vec2 *outline, uint32_t count, float slant, vec2 *uvs) {
    raw_mesh raw = {.position_count = count,
                    .corner_count = count,
                    .face_count = 1,
                    .face_starts = (uint32_t[]){0, count},
                    .material_count = 1};
    raw.uvs[0] = uvs;
    raw.positions = ARENA_NEW(&test->memory, vec3, count, &test->error);
    raw.corners = ARENA_NEW(&test->memory, uint32_t, count, &test->error);
    assert_ok(raw.positions && raw.corners, test->error);
    for (uint32_t i = 0; i < count; i++) {
        raw.positions[i] = (vec3){outline[i].x, outline[i].y, slant * outline[i].x};
        raw.corners[i] = i;
    }
    const mesh *shape = test_condition(test, raw, (condition_options){.normals = NORMALS_FLAT});
    assert_int_equal(shape->primitive_count, count - 2);
    return shape;
}

// Signed areas always add up, so the unsigned ones do only if no triangle is outside or reversed.
static void assert_covered(fixture *test, const vec2 *outline, uint32_t count) {
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vec2 next = outline[(i + 1) % count];
        area += ((double)outline[i].x * (double)next.y - (double)outline[i].y * (double)next.x) / 2;
    }
    assert_near(mesh_area(fill(test, outline, count, 0, NULL)), fabs(area), 1e-5 * fabs(area));
    assert_near(mesh_area(fill(test, outline, count, -2, NULL)), sqrt(5) * fabs(area), 1e-5 * fabs(area));
}

static void assert_covered_from_every_corner(fixture *test, const vec2 *outline, uint32_t count) {
    vec2 turned[32] = {0};
    for (uint32_t start = 0; start < 2 * count; start++) {
        for (uint32_t i = 0; i < count; i++) {
            turned[i] = outline[(start < count ? start + i : start - i) % count];
        }
        assert_covered(test, turned, count);
    }
}

static void a_concave_quad_is_cut_at_its_notch(void **state) {
    const vec2 dart[] = {{0, 0}, {1, 5}, {0, 4.5F}, {-1, 5}};
    assert_covered_from_every_corner(*state, dart, COUNT_OF(dart));
}

static int uses_of_origin(const mesh *shape) {
    int uses = 0;
    for (size_t corner = 0; corner < 3 * (size_t)shape->primitive_count; corner++) {
        uses += vec3_length(corner_position(shape, corner)) == 0;
    }
    return uses;
}

static void a_convex_quad_is_cut_on_its_shorter_diagonal_in_uv_or_else_in_space(void **state) {
    const vec2 rhombus[] = {{0, 0}, {2, 0}, {3, 1}, {1, 1}};
    assert_int_equal(uses_of_origin(fill(*state, rhombus, 4, 0, NULL)), 1);
    assert_int_equal(uses_of_origin(fill(*state, rhombus, 4, 0, (vec2[]){{1, 0}, {3, 0}, {2, 1}, {0, 1}})),
                     2);
}

static void keyholes_keep_their_holes(void **state) {
    const vec2 one[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    const vec2 two[] = {{0, 0}, {7, 0}, {7, 4}, {0, 4}, {0, 1}, {1, 1}, {1, 3}, {3, 3}, {4, 3},
                        {6, 3}, {6, 1}, {4, 1}, {4, 3}, {3, 3}, {3, 1}, {1, 1}, {0, 1}};
    assert_covered_from_every_corner(*state, one, COUNT_OF(one));
    assert_covered_from_every_corner(*state, two, COUNT_OF(two));
}

static void repeated_points_spikes_and_straight_corners_do_no_harm(void **state) {
    const vec2 untidy[] = {{0, 0}, {1, 0}, {2, 0}, {2, 0}, {5, 0}, {2, 0}, {2, 1},
                           {1, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}};
    assert_covered_from_every_corner(*state, untidy, COUNT_OF(untidy));
}

static void random_stars_are_covered(void **state) {
    vec2 star[200];
    for (uint32_t count = 5; count <= COUNT_OF(star); count++) {
        for (uint32_t i = 0; i < count; i++) {
            const double radius = 0.1 + (double)hash_to_unit(hash_pair(count, i));
            star[i] =
                (vec2){(float)(radius * cos(2 * PI * i / count)), (float)(radius * sin(2 * PI * i / count))};
        }
        assert_covered(*state, star, count);
    }
}

// A strip has only two ears at any time.
static void a_long_spiral_is_covered(void **state) {
    enum { COUNT = 40000 };
    fixture *test = *state;
    vec2 *spiral = ARENA_NEW(&test->memory, vec2, COUNT, &test->error);
    assert_ok(spiral, test->error);
    for (int i = 0; i < COUNT; i++) {
        const double angle = 0.05 * min_int(i, COUNT - 1 - i);
        const double radius = 10 + angle + (i < COUNT / 2 ? 3 : 0);
        spiral[i] = (vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    }
    assert_covered(test, spiral, COUNT);
}

static void tangled_and_collapsed_outlines_still_give_all_their_triangles(void **state) {
    vec2 tangle[64];
    for (uint32_t seed = 0; seed < 200; seed++) {
        for (uint32_t i = 0; i < COUNT_OF(tangle); i++) {
            const uint64_t hash = hash_pair(seed, i);
            tangle[i] = (vec2){(float)(hash % (1 + seed % 7)), (float)((hash >> 32) % (1 + seed % 5))};
        }
        fill(*state, tangle, 5 + seed % 60, 0, NULL);
    }
}

static void faces_of_fewer_than_three_corners_are_dropped(void **state) {
    const raw_mesh raw = {.position_count = 3,
                          .positions = (vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                          .corner_count = 5,
                          .corners = (uint32_t[]){0, 1, 0, 1, 2},
                          .face_count = 3,
                          .face_starts = (uint32_t[]){0, 2, 2, 5},
                          .material_count = 1};
    const mesh *shape = test_condition(*state, raw, (condition_options){0});
    assert_int_equal(shape->primitive_count, 1);
    assert_near(mesh_area(shape), 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_concave_quad_is_cut_at_its_notch),
        FIXTURE_TEST(a_convex_quad_is_cut_on_its_shorter_diagonal_in_uv_or_else_in_space),
        FIXTURE_TEST(keyholes_keep_their_holes),
        FIXTURE_TEST(repeated_points_spikes_and_straight_corners_do_no_harm),
        FIXTURE_TEST(random_stars_are_covered),
        FIXTURE_TEST(a_long_spiral_is_covered),
        FIXTURE_TEST(tangled_and_collapsed_outlines_still_give_all_their_triangles),
        FIXTURE_TEST(faces_of_fewer_than_three_corners_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
