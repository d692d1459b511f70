// What skins and morph targets do to the frames and the fronts of a mesh.
#include "support/posing.h"

// A square in XY that faces +Z, with u along +X and a normal map. Its target turns it a quarter about Z.
static const mesh *posed_square(fixture *test, const char *nodes, const char *keys) {
    gltf_writer file = {.test = test};
    PUT_FLOATS(&file, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    PUT_FLOATS(&file, 3, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    PUT_FLOATS(&file, 2, 0, 1, 1, 1, 0, 0, 1, 0);
    gltf_put_shorts(&file, 4, (const uint16_t[16]){0}, 16);
    PUT_FLOATS(&file, 4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    PUT_FLOATS(&file, 3, 0, 0, 0, -1, 1, 0, -1, -1, 0, -2, 0, 0);
    fixture_write_png(test, "flat.png", TEXELS(0x8080ffff, 0x8080ffff, 0x8080ffff, 0x8080ffff));
    gltf_finish(&file, fixture_format(
                           test,
                           "'nodes': [%s], 'skins': [{'joints': [0]}], 'images': [{'uri': 'flat.png'}],"
                           "'textures': [{'source': 0}], 'materials': [{'normalTexture': {'index': 0}}],"
                           "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'targets': [{'POSITION': "
                           "5}], 'attributes':"
                           "{'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2, 'JOINTS_0': 3, 'WEIGHTS_0': 4}}]}]",
                           nodes));
    return fixture_pose(test, fixture_format(test, "objects: [{mesh: model.gltf, %s}]", keys), 0)
        ->instances[0]
        .mesh;
}

static void check_frames(const mesh *shape, vec3 tangent, vec3 up_the_image) {
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        const vec4 given = shape->tangents[i];
        const vec3 along = {given.x, given.y, given.z};
        assert_vec3_near(shape->normals[i], VEC3(0, 0, 1), 1e-5);
        assert_vec3_near(along, tangent, 1e-5);
        assert_vec3_near(vec3_scale(vec3_cross(shape->normals[i], along), given.w), up_the_image, 1e-5);
    }
}

static void a_mirrored_skin_keeps_its_outside_out(void **state) {
    static const char *const METHODS[] = {"skinning: linear", "skinning: dual_quaternion"};
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        const mesh *shape = posed_square(*state, "{'scale': [-1, 1, 1]}, {'mesh': 0, 'skin': 0}", METHODS[i]);
        assert_vec3_near(front_area(shape), VEC3(0, 0, 1), 1e-5);
        check_frames(shape, VEC3(-1, 0, 0), VEC3(0, 1, 0));
    }
}

static void generated_tangents_follow_a_morph(void **state) {
    check_frames(posed_square(*state, "{'mesh': 0, 'weights': [1]}", ""), VEC3(0, 1, 0), VEC3(-1, 0, 0));
}

static void a_morph_moves_colours_and_uvs(void **state) {
    gltf_writer file = {.test = *state};
    PUT_FLOATS(&file, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    PUT_FLOATS(&file, 2, 0, 0, 1, 0, 0, 1);
    PUT_FLOATS(&file, 3, 0, 0, 0, 2, 0.5F, -1, 0, 0, 0);
    gltf_finish(
        &file,
        "'nodes': [{'mesh': 0, 'weights': [0.5]}], 'meshes': [{'primitives': [{'attributes': "
        "{'POSITION': 0, 'TEXCOORD_0': 1, 'COLOR_0': 0}, 'targets': [{'TEXCOORD_0': 1, 'COLOR_0': 2}]}]}]");
    const mesh *shape = fixture_pose(*state, "objects: [{mesh: model.gltf}]", 0)->instances[0].mesh;
    const mesh_vertex vertex = vertex_at(shape, VEC3(1, 0, 0));
    assert_uv(vertex.uvs[0], 1.5F, 0);
    assert_rgb(vertex.color, 1, 0.25F, 0);
    assert_near(vertex.color.w, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_mirrored_skin_keeps_its_outside_out),
        FIXTURE_TEST(generated_tangents_follow_a_morph),
        FIXTURE_TEST(a_morph_moves_colours_and_uvs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
