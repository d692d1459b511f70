// --confine, with a folder "in" beside a folder "in-side" of secrets, whose name begins the same way.
#include "support/command.h"
#include "support/rendering.h"

#include <string.h>
#include <unistd.h>

#define TINY "image: {width: 8, height: 8}\nao: {method: none}\nlights: []\n"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
#define REFUSAL "to which files are confined"

static vec3 red(float u, float v) {
    (void)u, (void)v;
    return (vec3){1, 0, 0};
}

static void link_to(fixture *test, const char *target, const char *name) {
    assert_int_equal(symlink(target, fixture_path(test, name)), 0);
}

static void lay_out(fixture *test) {
    fixture_write(test, "in-side/a.yaml", "objects: [{shape: box}]");
    fixture_write(test, "in-side/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fixture_write(test, "in-side/a.mtl", "newmtl a\n");
    fixture_write_texture(test, "in-side/a.pfm", 2, red);
    fixture_write(test, "in/library.obj", "mtllib ../in-side/a.mtl\n" TRIANGLE);
    fixture_write(test, "in/map.obj", "mtllib map.mtl\n" TRIANGLE);
    fixture_write(test, "in/map.mtl",
                  fixture_format(test, "newmtl a\nmap_Kd %s/in-side/a.pfm\n", test->folder));
    fixture_write(test, "in/case.obj", "mtllib DOOR/A.MTL\n" TRIANGLE);
    fixture_write_bytes(test, "in-side/a.bin", (const float[]){1, 2, 3}, 3 * sizeof(float));
    fixture_write(
        test, "in/buffer.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"mode\": 0}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 1, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 12}],"
        "\"buffers\": [{\"uri\": \"%2e%2e/in-side/a.bin\", \"byteLength\": 12}]}");
    link_to(test, "../in-side", "in/door");
    link_to(test, "../in-side/a.pfm", "in/link.pfm");
}

static command_result render(fixture *test, const char *keys, const char *folder) {
    fixture_write(test, "in/a.yaml", fixture_format(test, TINY "%s", keys));
    return RUN_TESSERA(test, "render", "in/a.yaml", "--strict", "--confine", folder);
}

static void nothing_that_a_scene_or_a_model_names_is_read_from_outside(void **state) {
    static const char *const scenes[] = {
        "include: ../in-side/a.yaml",
        "objects: [{include: door/a.yaml}]",
        "objects: [{mesh: door/a.obj}]",
        "objects: [{mesh: library.obj}]",
        "objects: [{mesh: map.obj}]",
        "objects: [{shape: box, material: {color_map: link.pfm}}]",
        "objects: [{shape: box}]\nenvironment: link.pfm",
    };
    lay_out(*state);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_status(render(*state, scenes[i], "."), 0);
        const command_result confined = render(*state, scenes[i], "in");
        assert_status(confined, 2);
        assert_contains(confined.errors, REFUSAL);
    }
    assert_status(render(*state, "objects: [{mesh: case.obj}]", "."), 0);
    assert_status(render(*state, "objects: [{mesh: case.obj}]", "in"), 2);
    assert_contains(RUN_TESSERA(*state, "info", "in-side/a.obj", "--confine", "in").errors, REFUSAL);
}

static void nor_does_assimp_read_from_outside(void **state) {
    fixture *test = *state;
    fixture_write(test, "in-side/a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    fixture_write(test, "in/a.lws", "LWSC\n3\n\nLoadObjectLayer 1 in/../in-side/a.off\n");
    const command_result free_to_read = RUN_TESSERA(test, "info", "in/a.lws", "--confine", ".");
    if (strstr(free_to_read.errors, "install assimp")) {
        skip();
    }
    assert_contains(free_to_read.output, "triangles 1");
    assert_status(RUN_TESSERA(test, "info", "in/a.lws", "--confine", "in"), 2);
    assert_contains(RUN_TESSERA(test, "info", "in-side/a.off", "--confine", "in").errors, REFUSAL);
}

static void links_and_dots_that_stay_inside_are_followed(void **state) {
    fixture *test = *state;
    fixture_write(test, "in/parts/box.yaml", "objects: [{shape: box}]");
    link_to(test, fixture_path(test, "in/parts"), "in/alias");
    link_to(test, "in", "shortcut");
    assert_status(render(test, "include: parts/../alias/box.yaml", "shortcut/"), 0);
    assert_status(render(test, "include: parts/box.yaml", "/"), 0);
    assert_contains(render(test, "include: parts/gone.yaml", "in").errors, "No such file");
    assert_contains(render(test, "objects: []", "gone").errors, "cannot confine files to gone");
}

static void a_refusal_does_not_tell_whether_the_file_exists(void **state) {
    fixture *test = *state;
    lay_out(test);
    const char *scene = "objects: [{shape: box, material: {color_map: link.pfm}}]";
    const char *by_link = render(test, scene, "in").errors;
    const char *by_name = render(test, "include: door/a.yaml", "in").errors;
    assert_int_equal(unlink(fixture_path(test, "in-side/a.pfm")), 0);
    assert_int_equal(unlink(fixture_path(test, "in-side/a.yaml")), 0);
    assert_string_equal(render(test, scene, "in").errors, by_link);
    assert_string_equal(render(test, "include: door/a.yaml", "in").errors, by_name);
}

static void goldens_are_neither_read_nor_written_nor_listed_through_links(void **state) {
    fixture *test = *state;
    fixture_write(test, "in-side/a.png", "secret");
    fixture_write(test, "in/a.scene.yaml", TINY "objects: []");
    fixture_write(test, "in/b.scene.yaml", TINY "objects: []");
    link_to(test, "../in-side", "in/golden");
    command_result result =
        RUN_TESSERA(test, "test", "in/a.scene.yaml", "in/b.scene.yaml", "--update", "--confine", "in");
    assert_status(result, 2);
    assert_string_equal(fixture_read(test, "in-side/a.png"), "secret");
    assert_false(fixture_has_file(test, "in-side/b.png"));

    result = RUN_TESSERA(test, "test", "in", "--confine", "in");
    assert_status(result, 2);
    assert_contains(result.errors, REFUSAL);
    assert_null(strstr(result.errors, "a.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(nothing_that_a_scene_or_a_model_names_is_read_from_outside),
        FIXTURE_TEST(nor_does_assimp_read_from_outside),
        FIXTURE_TEST(links_and_dots_that_stay_inside_are_followed),
        FIXTURE_TEST(a_refusal_does_not_tell_whether_the_file_exists),
        FIXTURE_TEST(goldens_are_neither_read_nor_written_nor_listed_through_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
