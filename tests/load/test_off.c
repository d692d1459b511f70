#include "support/models.h"
#include "support/rendering.h"

#define CORNERS "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static const char *write_off(fixture *test, const char *text) {
    fixture_restart(test, 2, test->context->isa);
    return fixture_write(test, "model.off", text);
}

static const model_part *load(fixture *test, const char *text) {
    return fixture_model(test, write_off(test, text))->parts;
}

static void the_header_comes_in_several_forms(void **state) {
    static const char *const HEADERS[] = {"OFF\n4 1 0\n", "# a square\r\nOFF 4 1 4 # counts\r\n\r\n",
                                          "OFF4 1 0\n", "4 1 0\n", "nOFF\n3\n4 1\n"};
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++) {
        const model_part *part = load(*state, fixture_format(*state, "%s" CORNERS "4 0 1 2 3\n", HEADERS[i]));
        assert_vec3_near(front_area(part->mesh), VEC3(0, 0, 1), 0);
    }
}

static void vertex_colors_are_srgb_bytes_or_shares(void **state) {
    static const char *const COLORS[] = {"255 128 0 255", "255 128 0", "1 0.502 0 1", "255 128 0 1"};
    for (size_t i = 0; i < COUNT_OF(COLORS); i++) {
        const model_part *part = load(
            *state,
            fixture_format(
                *state,
                "STCNOFF\n3 1 0\n0 0 0 0 3 4 %s 0.25 0.25\n1 0 0 0 0 1 0 0 0 0 0\n0 1 0 0 0 1 0 0\n3 0 1 2\n",
                COLORS[i]));
        const mesh_vertex first = vertex_at(part->mesh, VEC3(0, 0, 0));
        assert_rgb(first.color, 1, LINEAR_128, 0);
        assert_uv(first.uvs[0], 0.25F, 0.75F);
        assert_vec3_near(first.normal, VEC3(0, 0.6F, 0.8F), 1e-6);
        assert_true(part->material->color.x == 1 && part->material->alpha == ALPHA_OPAQUE);
    }
}

static void a_face_may_have_a_color(void **state) {
    const mesh *shape = load(*state, "OFF\n4 2 0\n" CORNERS "3 0 1 2 0 128 255\n3 0 2 3\n")->mesh;
    assert_rgb(vertex_at(shape, VEC3(1, 0, 0)).color, 0, LINEAR_128, 1);
    assert_rgb(vertex_at(shape, VEC3(0, 1, 0)).color, 0.604F, 0.604F, 0.604F);
}

static void short_faces_are_lines_and_no_faces_a_cloud(void **state) {
    assert_int_equal(load(*state, "OFF\n4 1 0\n" CORNERS "2 0 1\n")->mesh->topology, MESH_LINES);
    assert_int_equal(load(*state, "OFF\n5 0 0\n" CORNERS "nan 0 0\n")->mesh->primitive_count, 4);
}

static void a_bad_file_is_refused_with_the_line_and_the_cause(void **state) {
    static const char *const CASES[][2] = {
        {"OFF\n4 1 0\n" CORNERS "3 0 1 4\n", ":7: 4 is out of range for a vertex index"},
        {"OFF\n4 2 0\n" CORNERS "3 0 1 2\n", "expected a face, but the file ends"},
        {"OFF\n400000000 1 0\n", ":2: 400000000 is out of range for a count of vertices"},
        {"OFF BINARY\n", "save it as text"},
        {"", "truncated"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(fixture_model_error(*state, write_off(*state, CASES[i][0])), CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_header_comes_in_several_forms),
        FIXTURE_TEST(vertex_colors_are_srgb_bytes_or_shares),
        FIXTURE_TEST(a_face_may_have_a_color),
        FIXTURE_TEST(short_faces_are_lines_and_no_faces_a_cloud),
        FIXTURE_TEST(a_bad_file_is_refused_with_the_line_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
