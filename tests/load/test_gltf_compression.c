// The files in samples/ are one model after gltfpack 1.3 (both meshopt bitstreams, with every mode and filter
// between them) and after gltf-transform 4.5 (Draco). It has three lines, and a grid of 17x17 vertices:
//
// - the vertex with UV (u, v) is at (u, v, uv), has that surface's normal, and has the colour (u, v, 0.5);
// - a morph target of weight 0.25 adds v to z;
// - a joint of weight u turns by 120 degrees about X in one second.
#include "base/file.h"
#include "load/formats/draco/draco.h"
#include "load/formats/meshopt/meshopt.h"
#include "support/posing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const SAMPLES[] = {"meshopt-ext.glb", "meshopt-khr.glb", "draco.glb"};

static file_contents read_file(fixture *test, const char *folder, const char *name) {
    file_contents file;
    assert_ok(file_read(&test->memory, fixture_format(test, "tests/%s/samples/%s", folder, name), &file,
                        &test->error),
              test->error);
    return file;
}

static bool can_read(fixture *test, const char *sample) {
    const char *program = NULL;
    assert_ok(draco_find_program(&test->memory, NULL, &program, &test->error), test->error);
    if (!program && strcmp(sample, "draco.glb") == 0) {
        print_message("built without libdraco, so %s is skipped\n", sample);
        return false;
    }
    return true;
}

// With the first `old` in it replaced by a text of the same length, unless that is NULL.
static const char *copy_sample(fixture *test, const char *name, const char *as, const char *old,
                               const char *replacement) {
    const file_contents file = read_file(test, "load", name);
    char *bytes = arena_copy(&test->memory, file.bytes, file.size, 1, &test->error);
    size_t at = 0;
    while (old && memcmp(bytes + at, old, strlen(old)) != 0) {
        assert_true(++at + strlen(old) <= file.size);
    }
    for (size_t i = 0; old && replacement[i]; i++) {
        bytes[at + i] = replacement[i];
    }
    fixture_restart(test, 2, test->context->isa);
    return fixture_write_bytes(test, as, bytes, file.size);
}

static void check_grid(const instance *placed) {
    const mesh *shape = placed->mesh;
    assert_true(shape->vertex_count == 17 * 17 && shape->primitive_count == 512);
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        const mesh_vertex vertex = mesh_get_vertex(shape, i);
        const float u = vertex.uvs[0].x;
        const float v = vertex.uvs[0].y;
        const affine turn = affine_rotation(VEC3(60, 0, 0));
        const vec3 rest = {u, v, u * v + 0.25F * v};
        assert_vec3_near(affine_point(placed->world_from_object, vertex.position),
                         vec3_lerp(rest, affine_point(turn, rest), u), 0.005);
        assert_vec3_near(VEC3(vertex.color.x, vertex.color.y, vertex.color.z), VEC3(u, v, 0.5F), 0.01);
        if (u == 0) {
            assert_vec3_near(vertex.normal, vec3_normalize(VEC3(-v, 0, 1)), 0.015);
        }
    }
    for (uint32_t triangle = 0; triangle < shape->primitive_count; triangle++) {
        const uint32_t *corners = &shape->indices[3 * triangle];
        const vec2 a = shape->uvs[0][corners[0]];
        const vec2 b = shape->uvs[0][corners[1]];
        const vec2 c = shape->uvs[0][corners[2]];
        assert_near(256 * ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)), 1, 0.02);
    }
}

static void a_compressed_model_keeps_its_shape_attributes_and_motion(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES) && can_read(test, SAMPLES[i]); i++) {
        copy_sample(test, SAMPLES[i], "model.glb", NULL, NULL);
        const world *posed = fixture_pose(test, "objects: [{mesh: model.glb}]", 0.5);
        assert_int_equal(posed->instance_count, 2);
        const int grid = posed->instances[1].mesh->topology == MESH_TRIANGLES;
        check_grid(&posed->instances[grid]);
        assert_int_equal(posed->instances[!grid].mesh->primitive_count, 3);
        assert_string_equal(test->warnings, "");
    }
}

static void damaged_compression_is_refused_with_the_place_and_the_cause(void **state) {
    static const struct {
        const char *name, *old, *replacement, *message;
    } DAMAGE[] = {
        {"meshopt-khr.glb", "\"count\":1536", "\"count\":1533", "]: its meshopt data is damaged"},
        {"meshopt-khr.glb", "\"count\":1536", "\"count\":1535", "is not whole triangles"},
        {"meshopt-khr.glb", "\"count\":1536", "\"count\":3e12", "bytes can hold"},
        {"meshopt-ext.glb", "\"count\":289", "\"count\":189", "]: its meshopt data is damaged"},
        {"meshopt-ext.glb", "\"byteStride\":2,", "\"byteStride\":3,", "does not go with its 'mode'"},
        {"draco.glb", "DRACO", "DRACK", "meshes[0].primitives[0]: its Draco data is damaged"},
        {"draco.glb", "\"POSITION\":0,", "\"POSITION\":9,", "'POSITION'"},
    };
    for (size_t i = 0; i < COUNT_OF(DAMAGE) && can_read(*state, DAMAGE[i].name); i++) {
        const char *path =
            copy_sample(*state, DAMAGE[i].name, "model.glb", DAMAGE[i].old, DAMAGE[i].replacement);
        assert_contains(fixture_model_error(*state, path), DAMAGE[i].message);
    }
}

static void a_missing_or_crashing_draco_program_is_an_error(void **state) {
    fixture *test = *state;
    const char *path = copy_sample(test, "draco.glb", "model.glb", NULL, NULL);
    const char *usual = getenv("TESSERA_DRACO");
    usual = usual ? fixture_format(test, "%s", usual) : NULL;
    const char *program = fixture_path(test, "decoder");
    setenv("TESSERA_DRACO", program, 1);
    const char *missing = fixture_format(test, "%s", fixture_model_error(test, path));
    fixture_write(test, "decoder", "#!/bin/sh\nkill -SEGV $$\n");
    assert_int_equal(chmod(program, 0700), 0);
    const char *crashed = fixture_model_error(test, path);
    assert_int_equal(usual ? setenv("TESSERA_DRACO", usual, 1) : unsetenv("TESSERA_DRACO"), 0);
    assert_contains(missing, "needs the program tessera-draco");
    assert_contains(crashed, "libdraco crashed");
}

// The specification's own example of a group of 4-bit deltas, as the first byte of 16 elements.
static void meshopt_deltas_are_those_of_the_specification(void **state) {
    (void)state;
    const uint8_t stream[15 + 32] = {0xa0, 2,    0x17, 0x5f, 0xf0, 0xbc,      0x77,
                                     0xa9, 0x21, 0x00, 0x34, 0xb5, [43] = 100};
    static const int DELTAS[] = {-1, -4, -3, 26, -91, 0, -6, 6, -4, -4, 5, -5, 1, -1, 0, 0};
    uint8_t elements[16][4];
    assert_true(meshopt_decode_attributes((file_contents){(const char *)stream, sizeof stream},
                                          (meshopt_elements){elements[0], 16, 4}));
    for (int i = 0, value = 100; i < 16; i++) {
        value += DELTAS[i];
        assert_int_equal(elements[i][0], value);
    }
}

static void a_model_is_told_by_its_signature_before_its_name(void **state) {
    fixture *test = *state;
    static const char *const NAMES[] = {"avatar.vrm", "download", "misnamed.obj", "misnamed.fbx"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_int_equal(
            fixture_model(test, copy_sample(test, "meshopt-ext.glb", NAMES[i], NULL, NULL))->part_count, 2);
    }
    const char *points = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float "
                         "y\nproperty float z\nend_header\n1 2 3\n";
    assert_int_equal(fixture_model(test, fixture_write(test, "points.stl", points))->parts[0].mesh->topology,
                     MESH_POINTS);
}

// The top left texel of the colour map, whose own image is white.
static vec3 color_with(fixture *test, const char *extension, const char *image, const char *declared) {
    gltf_writer file = {.test = test};
    PUT_FLOATS(&file, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    PUT_FLOATS(&file, 2, 0, 0, 1, 0, 0, 1);
    const file_contents other = read_file(test, "image", image);
    fixture_write_bytes(test, "other", other.bytes, other.size);
    fixture_write_png(test, "white.png", TEXELS(~0U, ~0U, ~0U, ~0U));
    gltf_finish(
        &file,
        fixture_format(
            test,
            "%s, 'nodes': [{'mesh': 0}], 'images': [{'uri': 'white.png'}, {'uri': 'other'}],"
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 0}]}],"
            "'textures': [{'source': 0, 'extensions': {'%s': {'source': 1}}}],"
            "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]",
            declared, extension));
    const material_map *map =
        &fixture_model(test, fixture_path(test, "model.gltf"))->parts[0].material->maps[MAP_COLOR];
    assert_string_equal(test->warnings, "");
    return map_at(map, (vec2){0.5F / (float)map->texture->width, 0.5F / (float)map->texture->height});
}

static void a_texture_takes_its_extensions_image_or_else_its_fallback_without_a_warning(void **state) {
    const char *unseen = "'extensionsRequired': ['KHR_xmp_json_ld']";
    assert_vec3_near(color_with(*state, "EXT_texture_webp", "lossless.webp", unseen), VEC3(0, 0, 1), 1e-3);
    assert_true(color_with(*state, "KHR_texture_basisu", "etc1s.ktx2", unseen).y < 0.99F);
    assert_vec3_near(color_with(*state, "EXT_texture_avif", "lossless.webp", unseen), VEC3(1, 1, 1), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_compressed_model_keeps_its_shape_attributes_and_motion),
        FIXTURE_TEST(damaged_compression_is_refused_with_the_place_and_the_cause),
        FIXTURE_TEST(a_missing_or_crashing_draco_program_is_an_error),
        FIXTURE_TEST(meshopt_deltas_are_those_of_the_specification),
        FIXTURE_TEST(a_model_is_told_by_its_signature_before_its_name),
        FIXTURE_TEST(a_texture_takes_its_extensions_image_or_else_its_fallback_without_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
