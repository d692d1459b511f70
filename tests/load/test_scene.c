#include "support/scenes.h"

#include "mesh/simplify.h"
#include "tessera/render.h"

#define ONE_BOX "objects: [{shape: box}]\n"

static void defaults_are_the_documented_ones(void **state) {
    tsr_scene *scene = fixture_scene(*state, ONE_BOX);
    assert_int_equal(scene->settings.image.width, 1280);
    assert_int_equal(scene->settings.image.height, 720);
    assert_int_equal(scene->settings.image.samples, 4);
    assert_false(scene->settings.image.size_given);
    assert_near(scene->settings.image.background.x, 0.029557, 1e-6); // 0x30 in sRGB
    assert_near(scene->ambient.intensity, 0.4, 1e-7);
    assert_int_equal(scene->settings.ao.quality, AO_MEDIUM);
    assert_near(tsr_scene_fps(scene), 24, 0);

    // A shape and a model without a material look alike.
    const material usual = material_default();
    const material *given = scene->instances[0].material;
    assert_vec3_near(given->color, usual.color, 0);
    assert_near(given->roughness, usual.roughness, 0);
    assert_near(given->height_scale, usual.height_scale, 0);
    assert_int_equal(given->relief_shadows, usual.relief_shadows);
    tsr_scene_free(scene);
}

static void transforms_scale_then_rotate_then_translate_from_the_inside_out(void **state) {
    tsr_scene *scene =
        fixture_scene(*state, "objects:\n"
                              "- rotate: [0, 0, 90]\n"
                              "  cast_shadows: false\n"
                              "  material: {metallic: 1}\n"
                              "  children:\n"
                              "  - {shape: box, scale: 2, rotate: [90, 90, 0], translate: [5, 0, 0]}\n"
                              "- {shape: box}\n");
    // (0, 1, 0) -> (0, 2, 0) -> (0, 0, 2) -> (2, 0, 0) -> (7, 0, 0) -> (0, 7, 0)
    const instance *inner = &scene->instances[0];
    assert_vec3_near(affine_point(inner->world_from_object, (vec3){0, 1, 0}), ((vec3){0, 7, 0}), 1e-6);
    assert_false(inner->casts_shadows);
    assert_near(inner->material->metallic, 1, 0);
    assert_int_equal(inner->object_id, 2);
    assert_int_equal(scene->objects[1].parent_id, 1);
    assert_int_equal(scene->instances[1].object_id, 3);
    assert_ptr_equal(scene->instances[1].mesh, inner->mesh);
    tsr_scene_free(scene);
}

static void repeats_lay_out_grids_and_rings_with_their_lights(void **state) {
    tsr_scene *scene = fixture_scene(
        *state, "objects: [{shape: box, repeat: {count: [100, 10, 100], step: [2, 3, 4], centered: true}}]");
    assert_int_equal(scene->instance_count, 100000);
    assert_vec3_near(scene->bounds.high, ((vec3){99.5F, 14, 198.5F}), 0);
    assert_vec3_near(scene->bounds.low, ((vec3){-99.5F, -14, -198.5F}), 0);
    tsr_scene_free(scene);

    scene = fixture_scene(*state, "objects:\n"
                                  "- shape: box\n"
                                  "  lights: [{type: point, position: [0, 1, 0]}]\n"
                                  "  instances: [{translate: [2, 0, 0]}, {translate: [3, 0, 0]}]\n"
                                  "  repeat: {count: 4, turn: 90}\n");
    assert_int_equal(scene->light_count, 8);
    assert_vec3_near(scene->lights[3].position, ((vec3){0, 1, -3}), 0);
    assert_vec3_near(scene->instances[2].world_from_object.origin, ((vec3){0, 0, -2}), 0);
    tsr_scene_free(scene);
}

static void a_model_can_be_stood_up_fitted_and_rested_on_the_floor(void **state) {
    fixture_write(*state, "wedge.obj", "v 10 10 10\nv 12 10 10\nv 10 11 18\nf 1 2 3\n");
    tsr_scene *scene = fixture_scene(
        *state,
        "ground: true\nobjects: [{mesh: wedge.obj, up: z, fit: 2, on_floor: true, translate: [0, 1, 0]}]");
    const box placed = affine_box(scene->instances[0].world_from_object, scene->instances[0].mesh->bounds);
    assert_vec3_near(placed.low, ((vec3){-0.25F, 1, -0.125F}), 1e-6);
    assert_vec3_near(placed.high, ((vec3){0.25F, 3, 0.125F}), 1e-6);
    assert_true(scene->instances[1].material->shadow_only);
    assert_near(scene->instances[1].world_from_object.origin.y, 1, 1e-3);
    tsr_scene_free(scene);

    scene = fixture_scene(*state, "objects: [{shape: sphere, rotate: [45, 0, 30], on_floor: true}]");
    assert_near(scene->instances[0].world_from_object.origin.y, 0.5, 2e-3);
    tsr_scene_free(scene);
}

static void includes_resolve_paths_and_materials_from_their_own_file(void **state) {
    fixture_write(*state, "parts/tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fixture_write(*state, "parts/part.yaml",
                  "materials: {paint: {roughness: 0.125}}\nobjects: [{mesh: tile.obj, material: paint}]");
    fixture_write(*state, "parts/stage.yaml", "image: {width: 10, height: 20}\nobjects: [{mesh: tile.obj}]");
    tsr_scene *scene = fixture_scene(*state, "include: parts/stage.yaml\n"
                                             "image: {height: 30}\n"
                                             "materials: {paint: {roughness: 1}}\n"
                                             "objects: [{include: parts/part.yaml, translate: [0, 0, 4]}]\n");
    assert_int_equal(scene->settings.image.width, 10);
    assert_int_equal(scene->settings.image.height, 30);
    assert_int_equal(scene->instance_count, 2);
    assert_near(scene->instances[1].material->roughness, 0.125, 0);
    assert_near(scene->bounds.high.z, 4, 0);
    tsr_scene_free(scene);
}

static void maps_set_their_factors_and_follow_the_uv_transform(void **state) {
    tsr_scene *scene = fixture_scene(
        *state, "lights: []\n"
                "materials: {tiles: {color_map: builtin:checker/color, uv_scale: [2, 3]}}\n"
                "objects: [{shape: plane, material: {base: tiles, uv_rotation: 90, opacity: 0.5}}]");
    const material *surface = scene->instances[0].material;
    assert_vec3_near(surface->color, vec3_splat(1), 0);
    assert_int_equal(surface->alpha, ALPHA_BLEND);
    assert_non_null(surface->maps[MAP_COLOR].texture);
    assert_null(surface->maps[MAP_NORMAL].texture);
    assert_near(surface->maps[MAP_COLOR].transform.u_axis.y, -2, 0);
    assert_near(surface->maps[MAP_COLOR].transform.v_axis.x, 3, 0);
    tsr_scene_free(scene);
}

static void a_map_on_a_mesh_without_uvs_is_a_warning(void **state) {
    fixture *test = *state;
    fixture_write(test, "bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    tsr_scene_free(
        fixture_scene(test, "objects: [{mesh: bare.obj, material: {color_map: builtin:checker/color}}]"));
    assert_contains(test->warnings, "test.scene.yaml:1:18: ");
    assert_contains(test->warnings, "bare.obj has no texture coordinates");
}

static void relief_without_heights_is_a_warning(void **state) {
    fixture *test = *state;
    tsr_scene_free(fixture_scene(test, "objects: [{shape: box, material: {relief: displace}}]"));
    assert_contains(test->warnings, "test.scene.yaml:1:43: 'relief: displace' needs a 'height_map'");
}

static void meshes_are_simplified_given_levels_and_displaced(void **state) {
    tsr_scene *scene = fixture_scene(
        *state,
        "lights: []\n"
        "objects:\n"
        "- {shape: sphere, segments: 32, lod: 2}\n"
        "- {shape: sphere, segments: 32, simplify: 0.25}\n"
        "- shape: plane\n"
        "  material: {height_map: builtin:cobbles/height, relief: displace, height_scale: 2, uv_scale: 0.2}");
    const instance *placed = scene->instances;
    assert_true(placed[0].levels->level_count > 1);
    assert_near(placed[0].level_error, 2, 0);
    assert_near(placed[1].mesh->primitive_count, placed[0].mesh->primitive_count / 4.0, 4);
    assert_non_null(placed[2].displaced);
    assert_true(scene->bounds.low.y < -1 && scene->bounds.low.y >= -2);
    tsr_scene_free(scene);
}

static void the_studio_rig_lights_only_a_scene_without_lights_and_stays_put(void **state) {
    tsr_scene *usual = fixture_scene(*state, ONE_BOX);
    tsr_scene *turned = fixture_scene(*state, ONE_BOX "camera: {azimuth: 200}\nenvironment: none");
    tsr_scene *dark = fixture_scene(*state, ONE_BOX "lights: []");
    assert_int_equal(usual->light_count, 2);
    assert_non_null(usual->environment.map);
    assert_vec3_near(turned->lights[0].direction, usual->lights[0].direction, 0);
    assert_null(turned->environment.map);
    assert_int_equal(dark->light_count, 0);
    assert_null(dark->environment.map);
    tsr_scene_free(usual);
    tsr_scene_free(turned);
    tsr_scene_free(dark);
}

static void overrides_reach_by_index_and_name_and_touch_nothing_else(void **state) {
    static const char yaml[] = "materials: {paint: {roughness: 0.25}}\n"
                               "objects:\n"
                               "- &ball {shape: sphere, material: paint}\n"
                               "- *ball\n"
                               "- children: [{<<: *ball, name: inner}]\n";
    tsr_scene *scene = fixture_scene_with(*state, yaml, "objects.1.translate=[1,2,3]");
    assert_vec3_near(scene->instances[0].world_from_object.origin, vec3_splat(0), 0);
    assert_vec3_near(scene->instances[1].world_from_object.origin, ((vec3){1, 2, 3}), 0);
    tsr_scene_free(scene);

    scene = fixture_scene_with(*state, yaml, "objects.inner.material.color=#ff0000");
    assert_vec3_near(scene->instances[2].material->color, ((vec3){1, 0, 0}), 1e-6);
    assert_near(scene->instances[2].material->roughness, 0.25, 0);
    assert_near(scene->instances[0].material->color.y, 0.5, 1e-6);
    tsr_scene_free(scene);

    scene = fixture_scene_with(*state, yaml, "objects.0=null");
    assert_int_equal(scene->instance_count, 2);
    tsr_scene_free(scene);
}

static void test_cases_inherit_tolerances_and_carry_their_settings(void **state) {
    static const char yaml[] =
        ONE_BOX "test:\n"
                "  max_pixels: 0.5%\n"
                "  ignore: [{x: 1, y: 2, width: 3, height: 4}]\n"
                "  cases:\n"
                "    plain:\n"
                "    night: {set: {ambient.intensity: 2}, time: 0.1, aov: [ao, id], max_delta: 3}\n";
    tsr_scene *scene = fixture_scene(*state, yaml);
    const test_case *night = &scene->test.cases[1];
    assert_string_equal(night->name, "night");
    assert_near(night->time, 0.1, 0);
    assert_int_equal(night->layers, 1 << TSR_LAYER_AO | 1 << TSR_LAYER_ID);
    assert_near(night->tolerance.max_delta, 3, 0);
    assert_near(night->tolerance.max_pixels, 0.5, 0);
    assert_true(night->tolerance.max_pixels_is_percentage);
    assert_int_equal(night->tolerance.ignored[0].height, 4);
    assert_near(scene->test.cases[0].tolerance.max_delta, 0, 0);

    tsr_scene *changed = fixture_scene_with(*state, yaml, night->overrides[0]);
    assert_near(changed->ambient.intensity, 2, 0);
    tsr_scene_free(changed);
    tsr_scene_free(scene);
}

static void spheres_of_every_size_share_a_mesh(void **state) {
    tsr_scene *scene =
        fixture_scene(*state, "objects: [{shape: sphere, radius: 0.25}, {shape: sphere, radius: 3}]");
    assert_ptr_equal(scene->instances[0].mesh, scene->instances[1].mesh);
    assert_vec3_near(scene->bounds.high, vec3_splat(3), 1e-6);
    tsr_scene_free(scene);
}

static void an_orthographic_camera_shows_what_its_fov_would(void **state) {
    tsr_scene *scene =
        fixture_scene_with(*state, ONE_BOX "camera: {position: [0, 3, 4], target: [0, 0, 0], fov: 90}",
                           "camera.projection=orthographic");
    assert_near(scene->camera.height, 10, 1e-5);
    tsr_scene_free(scene);
}

static void files_as_people_save_them_read_the_same(void **state) {
    static const char *const forms[] = {
        "\xef\xbb\xbfobjects:  \r\n  - shape: box \r\n    size: 2.5\t\r\n\r\n",
        "{\n\t\"objects\":[\n\t\t{\"shape\":\"box\",\"size\":25e-1}\n\t]\n}",
        "---\n# color: #ff0000\nobjects: [{shape: box, size: 2.5}] # was: #00ff00\n...\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        tsr_scene *scene = fixture_scene(*state, forms[i]);
        assert_vec3_near(scene->bounds.high, vec3_splat(1.25F), 0);
        tsr_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(defaults_are_the_documented_ones),
        FIXTURE_TEST(transforms_scale_then_rotate_then_translate_from_the_inside_out),
        FIXTURE_TEST(repeats_lay_out_grids_and_rings_with_their_lights),
        FIXTURE_TEST(a_model_can_be_stood_up_fitted_and_rested_on_the_floor),
        FIXTURE_TEST(includes_resolve_paths_and_materials_from_their_own_file),
        FIXTURE_TEST(maps_set_their_factors_and_follow_the_uv_transform),
        FIXTURE_TEST(a_map_on_a_mesh_without_uvs_is_a_warning),
        FIXTURE_TEST(relief_without_heights_is_a_warning),
        FIXTURE_TEST(meshes_are_simplified_given_levels_and_displaced),
        FIXTURE_TEST(the_studio_rig_lights_only_a_scene_without_lights_and_stays_put),
        FIXTURE_TEST(overrides_reach_by_index_and_name_and_touch_nothing_else),
        FIXTURE_TEST(test_cases_inherit_tolerances_and_carry_their_settings),
        FIXTURE_TEST(spheres_of_every_size_share_a_mesh),
        FIXTURE_TEST(an_orthographic_camera_shows_what_its_fov_would),
        FIXTURE_TEST(files_as_people_save_them_read_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
