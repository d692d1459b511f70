#include "support/rendering.h"
#include "support/scenes.h"

#include "image/image.h"

#include <string.h>

#define FLAT "ao: {method: none}\nlights: []\nambient: {intensity: 0.9}\n"
// Ten pixels to a unit, with x = 0 and z = 0 in the middle of pixel 20.
#define FROM_ABOVE                                                                                           \
    FLAT "image: {width: 41, height: 41, edge_color: '#000000', edge_width: 1, background: '#ffffff'}\n"     \
         "camera: {projection: orthographic, height: 4.1, position: [0, 9, 0], target: [0, 0, 0], up: [0, "  \
         "0, -1]}\n"
#define SQUARE "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\n"
#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"

static bool is_black(const tsr_frame *frame, int x, int y) {
    return vec3_largest(frame_vec3(frame, TSR_LAYER_COLOR, x, y)) < 1e-3F;
}

static int count_color(const tsr_frame *frame, vec3 color) {
    const tsr_image *image = tsr_frame_layer(frame, TSR_LAYER_COLOR);
    int count = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        count += vec3_equal(frame_vec3(frame, TSR_LAYER_COLOR, i % image->width, i / image->width), color);
    }
    return count;
}

static void edges_are_the_files_own_polygons_or_its_features(void **state) {
    fixture_write(*state, "quad.obj", SQUARE "f 1 2 3 4\n");
    fixture_write(*state, "halves.obj", SQUARE "f 1 2 3\nf 1 3 4\n");
    const struct {
        const char *change;
        bool has_diagonal;
    } trials[] = {{"image.edges=all", false},
                  {"image.edges=all; objects.0={shape: plane, size: 2}", false},
                  {"image.edges=all; objects.0.mesh=halves.obj", true},
                  {"image.edges=feature; objects.0.mesh=halves.obj", false}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const tsr_frame *frame =
            fixture_render(*state, FROM_ABOVE "objects: [{mesh: quad.obj}]", trials[i].change);
        assert_true(is_black(frame, 10, 15) && is_black(frame, 25, 30) && !is_black(frame, 11, 15));
        assert_int_equal(is_black(frame, 20, 20), trials[i].has_diagonal);
    }
}

static void edges_are_antialiased_and_hidden_by_what_is_in_front(void **state) {
    const char *const scene = FROM_ABOVE "objects: [{shape: plane, size: 2, material: {unlit: true, color: "
                                         "[1, 1, 1]}}, {shape: plane, translate: [1, 0.05, 0]}]";
    const tsr_frame *frame = fixture_render(*state, scene, "image.edges=all");
    assert_true(is_black(frame, 30, 12) && !is_black(frame, 30, 20));
    frame = fixture_render(*state, scene, "image.edges=all; objects.0.translate=[0.025, 0, 0]");
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 10, 20, 0), 0.25, 1e-3);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 11, 20, 0), 0.75, 1e-3);
}

// The line down the middle of a floor that is seen at half a degree has no gaps.
static void edges_never_fight_their_faces(void **state) {
    const tsr_frame *frame =
        fixture_render(*state,
                       FLAT "image: {width: 41, height: 80, edges: all, edge_color: '#000000'}\n"
                            "camera: {position: [0, 0.1, 10], target: [0, 0, 0], fov: 1}\n"
                            "objects: [{shape: plane, size: [4, 900], translate: [-2, 0, 0], repeat: {count: "
                            "2, step: [4, 0, 0]}}]",
                       "");
    for (int y = 0; y < 80; y++) {
        assert_true(is_black(frame, 20, y));
    }
}

static void back_faces_show_exactly_and_only_when_inside_out(void **state) {
    const vec3 marked = {255, 0, 128};
    const char *const scene =
        FLAT "image: {width: 96, height: 64, samples: 1, backfaces: '#ff0080', exposure: 2}\n"
             "objects: [{shape: torus, material: {double_sided: false}}]";
    assert_int_equal(count_color(fixture_render_bytes(*state, scene, ""), marked), 0);
    assert_int_equal(
        count_color(fixture_render_bytes(*state, scene, "objects.0.scale=[-1, 1, 1]; camera.elevation=3"),
                    marked),
        0);

    fixture_write(*state, "under.obj", SQUARE "f 4 3 2 1\n");
    const tsr_frame *frame = fixture_render_bytes(
        *state, FROM_ABOVE "objects: [{mesh: under.obj, material: {double_sided: false}}]",
        "image.backfaces=#ff0080");
    assert_int_equal(count_color(frame, marked), 19 * 19);
}

static void unlit_colours_can_be_exact(void **state) {
    const char *const scene =
        FROM_ABOVE "objects: [{shape: plane, size: 2, material: {unlit: true, color: '#f0c811'}}]";
    const vec3 written = {0xf0, 0xc8, 0x11};
    assert_int_equal(count_color(fixture_render_bytes(*state, scene, ""), written), 0);
    assert_int_equal(
        count_color(fixture_render_bytes(*state, scene, "image.unlit=exact; image.exposure=1"), written),
        19 * 19);
}

static void marks_and_layers_are_the_same_over_a_traced_picture(void **state) {
    const char *const scene =
        FROM_ABOVE "objects: [{shape: plane, size: 2, material: {unlit: true, color: '#f0c811'}},\n"
                   "          {shape: plane, rotate: [180, 0, 0], translate: [0, 1, 0]}]";
    const char *const marks =
        "image.unlit=exact; image.edges=all; image.backfaces=#ff0080; image.layer_sampling=center";
    const tsr_frame *drawn = fixture_render_bytes(*state, scene, marks);
    const tsr_frame *traced = fixture_render_bytes(
        *state, scene, fixture_format(*state, "%s; image.integrator=path; path.samples=2", marks));
    assert_int_equal(count_color(traced, (vec3){255, 0, 128}), 9 * 9);
    assert_int_equal(count_color(traced, (vec3){0xf0, 0xc8, 0x11}), 19 * 19 - 11 * 11);
    assert_true(is_black(traced, 10, 12));
    for (tsr_layer layer = TSR_LAYER_DEPTH; layer <= TSR_LAYER_MATERIAL_ID; layer++) {
        assert_int_equal(tsr_image_hash(tsr_frame_layer(traced, layer)),
                         tsr_image_hash(tsr_frame_layer(drawn, layer)));
    }
}

static void a_photo_shows_as_it_is_and_gives_the_size(void **state) {
    fixture *test = *state;
    uint8_t codes[16 * 16 * 3];
    for (size_t i = 0; i < sizeof codes; i++) {
        codes[i] = (uint8_t)(i / 3 + i % 3 * 85);
    }
    assert_ok(tsr_image_write(&(tsr_image){16, 16, 3, TSR_UINT8, .pixels = codes},
                              fixture_path(test, "photo.png"), &test->error),
              test->error);
    const char *const scene = FLAT "image: {background_image: photo.png, exposure: 3}\ncamera: {position: "
                                   "[0, 0, 9], target: [0, 0, 20]}\nobjects: [{shape: box}]";
    const tsr_image *shown = tsr_frame_layer(fixture_render_bytes(test, scene, ""), TSR_LAYER_COLOR);
    assert_true(shown->width == 16 && shown->height == 16);
    assert_memory_equal(shown->pixels, codes, sizeof codes);
    shown =
        tsr_frame_layer(fixture_render_bytes(test, scene, "image.width=16; image.height=8"), TSR_LAYER_COLOR);
    assert_memory_equal(shown->pixels, codes + sizeof codes / 4, sizeof codes / 2);
}

#define HEATED_PLY                                                                                           \
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"        \
    "property double heat\nelement face 3\nproperty list uchar int vertex_indices\nproperty int "            \
    "zone\nend_header\n"                                                                                     \
    "-2 0 -1 100\n-2 0 1 100\n2 0 1 300\n2 0 -1 300\n3 0 1 2 7\n2 0 1 8\n3 0 2 3 9\n"

// The middle of the gradient has the middle of the map, and not the mean of its ends.
static void scalars_go_through_the_colour_map(void **state) {
    fixture_write(*state, "plate.ply", HEATED_PLY);
    const char *const scene = FROM_ABOVE
        "objects: [{mesh: plate.ply, scalars: {property: heat, bar: false}, material: {unlit: true}}]";
    const tsr_frame *frame = fixture_render_bytes(*state, scene, "image.unlit=exact");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 20, 15), ((vec3){0x21, 0x91, 0x8c}), 1);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 30, 15), ((vec3){0x5e, 0xc9, 0x62}), 1);
    frame = fixture_render_bytes(
        *state, scene, "image.unlit=exact; objects.0.scalars.property=zone; objects.0.scalars.map=gray");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 10, 25), vec3_splat(0), 0);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 30, 15), vec3_splat(255), 0);

    // The bar's strip runs from one end of the map to the other.
    frame = fixture_render_bytes(*state, scene, "objects.0.scalars.bar=true");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 4, 30), ((vec3){0x44, 0x01, 0x54}), 0);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 36, 30), ((vec3){0xfd, 0xe7, 0x25}), 0);
    assert_contains(fixture_scene_error(*state, scene, "objects.0.scalars.property=cold"),
                    "has no property 'cold' for 'scalars'; it has x, y, z, heat, zone");
}

static void a_callers_values_are_scalars_too(void **state) {
    fixture *test = *state;
    const tsr_mesh given = {.name = "sheet",
                            .vertex_count = 3,
                            .triangle_count = 1,
                            .positions = (float[]){-2, 0, -2, -2, 0, 6, 2, 0, -2},
                            .values = (float[]){-1, -1, 1}};
    const tsr_load_options load = {
        .text = FROM_ABOVE "objects: [{mesh: sheet, scalars: {property: values, map: coolwarm, bar: false}}]",
        .meshes = &given,
        .mesh_count = 1};
    tsr_scene *scene = tsr_scene_load_with(test->context, "scene", &load, &test->error);
    assert_ok(scene, test->error);
    tsr_frame *frame = tsr_render(test->context, scene,
                                  &(tsr_render_options){.layers = 1U << TSR_LAYER_ALBEDO}, &test->error);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_ALBEDO, 20, 10), vec3_splat(0xdd), 1);
    tsr_frame_free(frame);
    tsr_scene_free(scene);
}

static void topology_counts_what_is_wrong(void **state) {
    fixture *test = *state;
    const struct {
        const char *faces;
        tsr_topology expected;
    } trials[] = {
        {"f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 1 2\n", {.edges = 6}},
        {"f 1 3 2\nf 1 2 4\nf 2 3 4\n", {.edges = 6, .open_edges = 3}},
        {"f 1 3 2\nf 1 2 4\nf 2 3 4\nf 4 1 3\n", {.edges = 6, .inconsistent_edges = 3}},
        {"f 2 3 1\nf 4 2 1\nf 4 3 2\nf 4 1 3\n", {.edges = 6, .inside_out = true}},
        {"v 0 -1 -1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 2 5\n",
         {.edges = 8, .open_edges = 2, .non_manifold_edges = 1}},
        {"mtllib two.mtl\nusemtl a\nf 1 3 2\nf 1 2 4\nusemtl b\nf 2 3 4\nf 3 1 4\n", {.edges = 6}},
    };
    fixture_write(test, "two.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n");
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        fixture_write(test, fixture_format(test, "%zu.obj", i),
                      fixture_format(test, TETRAHEDRON "%s", trials[i].faces));
        tsr_scene *scene = fixture_scene(
            test,
            fixture_format(test, "objects: [{mesh: %zu.obj}, {shape: capsule, height: 2, segments: 8}]", i));
        tsr_topology found;
        assert_ok(tsr_scene_topology(test->context, scene, 0, &found, &test->error), test->error);
        assert_memory_equal(&found, &trials[i].expected, offsetof(tsr_topology, inside_out) + 1);
        assert_ok(tsr_scene_topology(test->context, scene, 1, &found, &test->error), test->error);
        assert_true(found.edges > 0 && found.open_edges + found.inconsistent_edges + found.inside_out == 0);
        assert_false(tsr_scene_topology(test->context, scene, 2, &found, NULL));
        tsr_scene_free(scene);
    }
}

static void objects_take_matrices_and_quaternions(void **state) {
    const char *const ways[] = {
        "rotate: [0, 90, 0], translate: [1, 2, 3]", "quaternion: [0, 2, 0, 2], translate: [1, 2, 3]",
        "matrix: [[0, 0, 1, 1], [0, 1, 0, 2], [-1, 0, 0, 3], [0, 0, 0, 1]]",
        "instances: [{matrix: [[0, 0, 1, 1], [0, 1, 0, 2], [-1, 0, 0, 3], [0, 0, 0, 1]]}]"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        tsr_scene *scene =
            fixture_scene(*state, fixture_format(*state, "objects: [{shape: box, %s}]", ways[i]));
        assert_vec3_near(affine_point(scene->instances[0].world_from_object, (vec3){1, 0, 0}),
                         ((vec3){1, 2, 2}), 1e-6);
        tsr_scene_free(scene);
    }
    const char *const mistakes[][2] = {
        {"matrix: [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "1:32: 'matrix' is singular"},
        {"matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]",
         "four rows of four numbers, but is a list of 16"},
        {"matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], scale: 2",
         "'scale' contradicts 'matrix'"},
        {"quaternion: [0, 0, 0, 0]", "zero length"},
        {"quaternion: [0, 0, 0, 1], rotate: [0, 9, 0]", "'rotate' contradicts 'quaternion'"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_contains(
            fixture_scene_error(*state, fixture_format(*state, "objects: [{shape: box, %s}]", mistakes[i][0]),
                                NULL),
            mistakes[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(edges_are_the_files_own_polygons_or_its_features),
        FIXTURE_TEST(edges_are_antialiased_and_hidden_by_what_is_in_front),
        FIXTURE_TEST(edges_never_fight_their_faces),
        FIXTURE_TEST(back_faces_show_exactly_and_only_when_inside_out),
        FIXTURE_TEST(unlit_colours_can_be_exact),
        FIXTURE_TEST(marks_and_layers_are_the_same_over_a_traced_picture),
        FIXTURE_TEST(a_photo_shows_as_it_is_and_gives_the_size),
        FIXTURE_TEST(scalars_go_through_the_colour_map),
        FIXTURE_TEST(a_callers_values_are_scalars_too),
        FIXTURE_TEST(topology_counts_what_is_wrong),
        FIXTURE_TEST(objects_take_matrices_and_quaternions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
