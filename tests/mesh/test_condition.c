#include "base/hash.h"
#include "support/meshes.h"

static const condition_options usual = {.crease_angle = DEFAULT_CREASE_ANGLE};
static const condition_options with_tangents = {.crease_angle = DEFAULT_CREASE_ANGLE, .tangents = true};

static void *allocate(fixture *test, size_t count, size_t size) {
    void *items = arena_allocate(&test->memory, count, size, &test->error);
    assert_ok(items, test->error);
    return items;
}

// Each corner gets a position of its own, moved by up to `jitter`.
static raw_mesh soup_of(fixture *test, const mesh *shape, float scale, float jitter) {
    const uint32_t count = 3 * shape->primitive_count;
    raw_mesh raw = {
        .position_count = count, .corner_count = count, .face_count = count / 3, .material_count = 1};
    raw.positions = allocate(test, count, sizeof(vec3));
    raw.corners = allocate(test, count, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const vec3 noise = {hash_to_unit(hash_pair(i, 0)), hash_to_unit(hash_pair(i, 1)),
                            hash_to_unit(hash_pair(i, 2))};
        raw.positions[i] = vec3_scale(vec3_add_scaled(corner_position(shape, i), noise, jitter), scale);
        raw.corners[i] = i;
    }
    return raw;
}

static void add_uvs(fixture *test, raw_mesh *soup, const mesh *shape) {
    soup->uvs[0] = allocate(test, soup->position_count, sizeof(vec2));
    for (uint32_t i = 0; i < soup->position_count; i++) {
        soup->uvs[0][i] = shape->uvs[0][shape->indices[i]];
    }
}

static raw_mesh cube(fixture *test) {
    return soup_of(test, test_shape(test, SHAPE_BOX, 0), 1, 0);
}

static void assert_faceted(const mesh *shape) {
    for (size_t corner = 0; corner < 3 * (size_t)shape->primitive_count; corner++) {
        assert_vec3_near(shape->normals[shape->indices[corner]],
                         vec3_normalize(triangle_area_vector(shape, corner / 3)), 1e-6);
    }
}

static void assert_radial(const mesh *shape, double tolerance) {
    for (uint32_t vertex = 0; vertex < shape->vertex_count; vertex++) {
        assert_vec3_near(shape->normals[vertex], vec3_normalize(shape->positions[vertex]), tolerance);
    }
}

static void a_cube_keeps_its_hard_edges(void **state) {
    const mesh *shape = test_condition(*state, cube(*state), usual);
    assert_int_equal(shape->vertex_count, 24);
    assert_faceted(shape);
}

static void a_smooth_cube_has_diagonal_normals_however_its_faces_were_cut(void **state) {
    const condition_options ways[] = {{.normals = NORMALS_SMOOTH}, {.crease_angle = 90}};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        const mesh *shape = test_condition(*state, cube(*state), ways[way]);
        assert_int_equal(shape->vertex_count, 8);
        assert_radial(shape, 1e-4);
    }
}

static void a_cylinder_is_smooth_around_and_hard_at_its_rims(void **state) {
    const mesh *shape =
        test_condition(*state, soup_of(*state, test_shape(*state, SHAPE_CYLINDER, 12), 1, 0), usual);
    assert_int_equal(shape->vertex_count, 4 * 12 + 2);
    for (uint32_t vertex = 0; vertex < shape->vertex_count; vertex++) {
        const vec3 at = shape->positions[vertex];
        const bool cap = fabsf(shape->normals[vertex].y) > 0.5F;
        assert_vec3_near(shape->normals[vertex], (cap ? (vec3){0, at.y, 0} : (vec3){at.x, 0, at.z}), 1e-4);
    }
}

static void smoothing_groups_outrank_the_crease_angle(void **state) {
    uint32_t groups[12] = {0};
    raw_mesh raw = cube(*state);
    raw.face_smoothing = groups;
    assert_faceted(test_condition(*state, raw, (condition_options){.crease_angle = 180}));

    // The top and bottom come first.
    for (int face = 0; face < 12; face++) {
        groups[face] = face < 4 ? 7 : 9;
    }
    const mesh *shape = test_condition(*state, raw, usual);
    assert_int_equal(shape->vertex_count, 16);
}

static void the_files_normals_are_kept_and_gaps_in_them_filled(void **state) {
    raw_mesh raw = {.position_count = 3,
                    .positions = (vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                    .normal_count = 2,
                    .normals = (vec3[]){{0, 3, 4}, {0, 0, 0}},
                    .corner_count = 3,
                    .corners = (uint32_t[]){0, 1, 2},
                    .corner_normals = (uint32_t[]){0, 1, RAW_NONE},
                    .face_count = 1,
                    .material_count = 1};
    const mesh *shape = test_condition(*state, raw, usual);
    assert_vec3_near(shape->normals[0], ((vec3){0, 0.6F, 0.8F}), 1e-6);
    assert_vec3_near(shape->normals[1], ((vec3){0, 0, 1}), 1e-6);
    assert_vec3_near(shape->normals[2], ((vec3){0, 0, 1}), 1e-6);
    assert_faceted(test_condition(*state, raw, (condition_options){.normals = NORMALS_SMOOTH}));
    assert_null(test_condition(*state, raw, (condition_options){.normals = NORMALS_FLAT})->normals);
}

static void a_jittered_soup_welds_into_one_smooth_sphere_at_any_scale(void **state) {
    const mesh *sphere = test_shape(*state, SHAPE_SPHERE, 32);
    const float scales[] = {1, 1e-4F, 1e4F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const mesh *shape = test_condition(*state, soup_of(*state, sphere, scales[i], 1e-5F), usual);
        assert_int_equal(shape->vertex_count, 32 * 15 + 2);
        assert_near(open_edge_length(*state, shape), 0, 0);
        assert_radial(shape, 0.01);
    }
}

static void fine_detail_in_a_huge_model_is_not_welded_away(void **state) {
    raw_mesh raw = test_terrain(*state, 16, NULL);
    // The first cell goes, and its outer corner widens the bounds until the tolerance is the whole grid.
    raw.positions[0] = (vec3){-1e5F, 0, 0};
    raw.corners += 6;
    raw.face_count -= 2;
    assert_int_equal(test_condition(*state, raw, usual)->vertex_count, 17 * 17 - 1);
}

static void normals_are_smooth_across_uv_seams_and_material_borders(void **state) {
    const mesh *sphere = test_shape(*state, SHAPE_SPHERE, 32);
    raw_mesh raw = soup_of(*state, sphere, 1, 0);
    add_uvs(*state, &raw, sphere);
    raw.material_count = 3;
    raw.face_materials = allocate(*state, raw.face_count, sizeof(uint32_t));
    for (uint32_t face = 0; face < raw.face_count; face++) {
        raw.face_materials[face] = triangle_area_vector(sphere, face).y > 0 ? 2 : 0;
    }
    const mesh *parts = test_condition(*state, raw, usual);
    assert_int_equal(parts[0].primitive_count, raw.face_count / 2);
    assert_int_equal(parts[1].primitive_count, 0);
    assert_near(parts[2].bounds.low.y, 0, 0);
    assert_radial(&parts[0], 0.01);
    assert_radial(&parts[2], 0.01);
}

static void tangents_run_along_u_at_any_scale(void **state) {
    const mesh *torus = test_shape(*state, SHAPE_TORUS, 64);
    const float scales[] = {1, 1e-4F, 1e4F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        raw_mesh raw = soup_of(*state, torus, scales[i], 0);
        add_uvs(*state, &raw, torus);
        const mesh *shape = test_condition(*state, raw, with_tangents);
        assert_int_equal(shape->vertex_count, torus->vertex_count);
        for (uint32_t vertex = 0; vertex < shape->vertex_count; vertex++) {
            const vec4 tangent = shape->tangents[vertex];
            const vec3 around = vec3_normalize(vec3_cross((vec3){0, 1, 0}, shape->positions[vertex]));
            assert_vec3_near(((vec3){tangent.x, tangent.y, tangent.z}), around, 0.06);
            assert_near(tangent.w, 1, 0);
        }
    }
}

static void mirrored_uvs_split_the_vertices_on_the_mirror(void **state) {
    raw_mesh raw = test_terrain(*state, 2, NULL);
    for (uint32_t i = 0; i < raw.position_count; i++) {
        raw.uvs[0][i].x = fabsf(raw.uvs[0][i].x - 0.5F);
    }
    const mesh *shape = test_condition(*state, raw, with_tangents);
    assert_int_equal(shape->vertex_count, 9 + 3);
    for (uint32_t corner = 0; corner < 3 * shape->primitive_count; corner++) {
        const uint32_t first = corner - corner % 3;
        const float side = corner_position(shape, first).x + corner_position(shape, first + 2).x < 1 ? -1 : 1;
        assert_near(shape->tangents[shape->indices[corner]].x, side, 1e-6);
        assert_near(shape->tangents[shape->indices[corner]].w, side, 0);
    }
}

// At the origin, a right angle with its tangent along X meets 45 degrees of a larger face with its own along
// (1, 1).
static void tangents_are_weighted_by_angle_not_area(void **state) {
    const raw_mesh raw = {.position_count = 4,
                          .positions = (vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-5, 5, 0}},
                          .uvs = {(vec2[]){{0, 0}, {1, 0}, {0, -1}, {-5, -10}}},
                          .corner_count = 6,
                          .corners = (uint32_t[]){0, 1, 2, 0, 2, 3},
                          .face_count = 2,
                          .material_count = 1};
    const vec4 tangent = test_condition(*state, raw, with_tangents)->tangents[0];
    const vec3 expected = vec3_normalize((vec3){2 + sqrtf(0.5F), sqrtf(0.5F), 0});
    assert_vec3_near(((vec3){tangent.x, tangent.y, tangent.z}), expected, 1e-4);
}

// The check is test_condition's: every normal and tangent is unit.
static void degenerate_triangles_never_give_nan(void **state) {
    const float sizes[] = {0, 1e-30F, 1, 1e15F};
    for (uint32_t seed = 0; seed < 240; seed++) {
        raw_mesh raw = test_terrain(*state, 3, NULL);
        for (uint32_t i = 0; i < raw.position_count; i++) {
            const uint64_t hash = hash_pair(seed, i);
            raw.positions[i] = vec3_scale(
                (vec3){(float)(hash & 3), (float)(hash >> 2 & 1), (float)(hash >> 3 & 1)}, sizes[seed % 4]);
            raw.uvs[0][i] = (vec2){(float)(hash >> 4 & 1), (float)(hash >> 5 & 1) * sizes[seed / 4 % 4]};
        }
        const condition_options options = {(normal_mode)(seed % 3), DEFAULT_CREASE_ANGLE, true, 0};
        assert_int_equal(test_condition(*state, raw, options)->primitive_count, 18);
    }
}

static void an_empty_mesh_gives_an_empty_part(void **state) {
    const raw_mesh raw = {.positions = &(vec3){0}, .corners = &(uint32_t){0}, .material_count = 1};
    assert_int_equal(test_condition(*state, raw, usual)->primitive_count, 0);
}

static float crags(float x, float z) {
    return 0.2F * fabsf(sinf(20 * x) * sinf(31 * z));
}

static float creased_hills(float x, float z) {
    return 0.02F * sinf(9 * x) * sinf(7 * z) + 2 * fabsf(x - 0.5F);
}

// Weighted by position, so that each normal must also be in its right place.
static vec3 normal_checksum(const mesh *shape) {
    double sum[3] = {0, 0, 0};
    for (size_t corner = 0; corner < 3 * (size_t)shape->primitive_count; corner++) {
        const uint64_t hash = hash_bytes(0, &shape->positions[shape->indices[corner]], sizeof(vec3));
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += (double)((hash_to_unit(hash) - 0.5F) *
                                  vec3_component(shape->normals[shape->indices[corner]], axis));
        }
    }
    return (vec3){(float)sum[0], (float)sum[1], (float)sum[2]};
}

static void a_large_indexed_mesh_comes_out_as_its_soup_does(void **state) {
    fixture *test = *state;
    const mesh *indexed = test_condition(test, test_terrain(test, 160, creased_hills), usual);
    raw_mesh raw = soup_of(test, indexed, 1, 0);
    add_uvs(test, &raw, indexed);
    const mesh *soup = test_condition(test, raw, usual);
    assert_int_equal(indexed->vertex_count, 162 * 161);
    assert_int_equal(soup->vertex_count, 162 * 161);
    assert_vec3_near(normal_checksum(indexed), normal_checksum(soup), 1e-3);
    fixture_restart(test, 7, test->context->isa);
    assert_int_equal(mesh_fingerprint(test_condition(test, test_terrain(test, 160, creased_hills), usual)),
                     mesh_fingerprint(indexed));
}

static void the_result_is_the_same_on_any_number_of_threads(void **state) {
    fixture *test = *state;
    const uint64_t expected =
        mesh_fingerprint(test_condition(test, test_terrain(test, 190, crags), with_tangents));
    for (int threads = 1; threads <= 7; threads += 6) {
        fixture_restart(test, threads, test->context->isa);
        assert_int_equal(
            mesh_fingerprint(test_condition(test, test_terrain(test, 190, crags), with_tangents)), expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_cube_keeps_its_hard_edges),
        FIXTURE_TEST(a_smooth_cube_has_diagonal_normals_however_its_faces_were_cut),
        FIXTURE_TEST(a_cylinder_is_smooth_around_and_hard_at_its_rims),
        FIXTURE_TEST(smoothing_groups_outrank_the_crease_angle),
        FIXTURE_TEST(the_files_normals_are_kept_and_gaps_in_them_filled),
        FIXTURE_TEST(a_jittered_soup_welds_into_one_smooth_sphere_at_any_scale),
        FIXTURE_TEST(fine_detail_in_a_huge_model_is_not_welded_away),
        FIXTURE_TEST(normals_are_smooth_across_uv_seams_and_material_borders),
        FIXTURE_TEST(tangents_run_along_u_at_any_scale),
        FIXTURE_TEST(mirrored_uvs_split_the_vertices_on_the_mirror),
        FIXTURE_TEST(tangents_are_weighted_by_angle_not_area),
        FIXTURE_TEST(degenerate_triangles_never_give_nan),
        FIXTURE_TEST(an_empty_mesh_gives_an_empty_part),
        FIXTURE_TEST(a_large_indexed_mesh_comes_out_as_its_soup_does),
        FIXTURE_TEST(the_result_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
