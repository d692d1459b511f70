#include "support/meshes.h"

static void shapes_have_the_volumes_of_their_solids(void **state) {
    fixture *test = *state;
    assert_near(mesh_area(test_shape(test, SHAPE_PLANE, 0)), 4, 0);
    assert_near(mesh_volume(test_shape(test, SHAPE_BOX, 0)), 8, 1e-6);
    assert_near(mesh_volume(test_shape(test, SHAPE_SPHERE, 128)), 4 * PI / 3, 0.005);
    assert_near(mesh_volume(test_shape(test, SHAPE_CYLINDER, 128)), 2 * PI, 0.005);
    assert_near(mesh_volume(test_shape(test, SHAPE_CONE, 128)), 2 * PI / 3, 0.005);
    assert_near(mesh_volume(test_shape(test, SHAPE_TORUS, 128)), 2 * PI * PI / 16, 0.005);
}

static void solids_are_closed_bit_for_bit(void **state) {
    for (shape_kind kind = SHAPE_BOX; kind <= SHAPE_TORUS; kind++) {
        for (int segments = SHAPE_MIN_SEGMENTS; segments < 24; segments++) {
            const mesh *shape = test_shape(*state, kind, segments);
            assert_mesh_sound(shape);
            assert_near(open_edge_length(*state, shape), 0, 0);
        }
    }
}

static void the_plane_has_u_along_x_and_v_along_z(void **state) {
    const mesh *plane = test_shape(*state, SHAPE_PLANE, 0);
    for (uint32_t vertex = 0; vertex < plane->vertex_count; vertex++) {
        const vec2 uv = plane->uvs[0][vertex];
        assert_vec3_near(plane->positions[vertex], ((vec3){2 * uv.x - 1, 0, 2 * uv.y - 1}), 0);
        assert_vec3_near(plane->normals[vertex], ((vec3){0, 1, 0}), 0);
    }
}

static void check_triangle_frame(const mesh *shape, size_t triangle, bool upright) {
    const uint32_t *index = &shape->indices[3 * triangle];
    const vec3 a = vec3_subtract(shape->positions[index[1]], shape->positions[index[0]]);
    const vec3 b = vec3_subtract(shape->positions[index[2]], shape->positions[index[0]]);
    const vec2 *uvs = shape->uvs[0];
    const vec2 s = {uvs[index[1]].x - uvs[index[0]].x, uvs[index[1]].y - uvs[index[0]].y};
    const vec2 t = {uvs[index[2]].x - uvs[index[0]].x, uvs[index[2]].y - uvs[index[0]].y};
    // With v down, a counter-clockwise triangle has a negative area in an unmirrored image.
    assert_true(s.x * t.y - s.y * t.x < 0);
    const vec3 right = vec3_normalize(vec3_subtract(vec3_scale(b, s.y), vec3_scale(a, t.y)));
    const vec3 up = vec3_normalize(vec3_subtract(vec3_scale(b, s.x), vec3_scale(a, t.x)));
    for (int i = 0; i < 3; i++) {
        const vec4 tangent = shape->tangents[index[i]];
        const vec3 along = {tangent.x, tangent.y, tangent.z};
        assert_true(vec3_dot(shape->normals[index[i]], vec3_normalize(vec3_cross(a, b))) > 0.98F);
        assert_true(vec3_dot(along, right) > 0.98F);
        assert_true(tangent.w * vec3_dot(vec3_cross(shape->normals[index[i]], along), up) > 0.98F);
    }
    assert_true(!upright || up.y >= 0);
}

static void images_are_upright_and_unmirrored_and_frames_follow_them(void **state) {
    for (shape_kind kind = SHAPE_PLANE; kind <= SHAPE_TORUS; kind++) {
        const mesh *shape = test_shape(*state, kind, 48);
        for (size_t triangle = 0; triangle < shape->primitive_count; triangle++) {
            const vec3 area = triangle_area_vector(shape, triangle);
            const vec3 place = corner_position(shape, 3 * triangle);
            check_triangle_frame(shape, triangle, area.x * place.x + area.z * place.z > 0);
        }
    }
}

static void too_many_segments_are_refused(void **state) {
    fixture *test = *state;
    const shape_options options = {.kind = SHAPE_SPHERE, .radius = 1, .segments = SHAPE_MAX_SEGMENTS + 1};
    assert_null(shape_create(test->context, &test->memory, &options, &test->error));
    assert_contains(test->error.message, "3 to 8192 segments");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(shapes_have_the_volumes_of_their_solids),
        FIXTURE_TEST(solids_are_closed_bit_for_bit),
        FIXTURE_TEST(the_plane_has_u_along_x_and_v_along_z),
        FIXTURE_TEST(images_are_upright_and_unmirrored_and_frames_follow_them),
        FIXTURE_TEST(too_many_segments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
