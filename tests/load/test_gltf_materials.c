// glTF's material extensions and conventions.
#include "support/posing.h"

// A square in XY that faces +Z, with these vertex normals, tangents along +X, and two materials.
static void write_square(fixture *test, float normal_z, const char *first, const char *primitive,
                         const char *rest) {
    gltf_writer file = {.test = test};
    PUT_FLOATS(&file, 3, -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
    PUT_FLOATS(&file, 3, 0, 0, normal_z, 0, 0, normal_z, 0, 0, normal_z, 0, 0, normal_z);
    PUT_FLOATS(&file, 2, 0, 1, 1, 1, 0, 0, 1, 0);
    PUT_FLOATS(&file, 4, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1);
    fixture_write_png(test, "map.png", TEXELS(0xda80da40, 0xda80da40, 0xda80da40, 0xda80da40));
    gltf_finish(
        &file,
        fixture_format(test,
                       "'nodes': [{'mesh': 0}], 'images': [{'uri': 'map.png'}], 'textures': [{'source': 0}], "
                       "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': "
                       "2, 'TANGENT': 3}, "
                       "'material': 0, %s}]}], 'materials': [{%s}, {'name': 'second'}]%s",
                       primitive, first, rest));
}

#define STRIP "'mode': 5"

static const material *material_with(fixture *test, const char *extensions) {
    write_square(test, 1, fixture_format(test, "'extensions': {%s}", extensions), STRIP, "");
    const material *found = fixture_model(test, fixture_path(test, "model.gltf"))->parts[0].material;
    assert_string_equal(test->warnings, "");
    return found;
}

static void each_extension_gives_its_factors_and_maps(void **state) {
    const material *given = material_with(
        *state,
        "'KHR_materials_ior': {'ior': 1.4}, 'KHR_materials_dispersion': {'dispersion': 2}, "
        "'KHR_materials_transmission': {'transmissionFactor': 0.9, 'transmissionTexture': {'index': 0}}, "
        "'KHR_materials_volume': {'thicknessFactor': 3, 'attenuationColor': [0.1, 0.2, 0.3], "
        "'attenuationDistance': 4}, "
        "'KHR_materials_sheen': {'sheenColorFactor': [1, 0, 0], 'sheenRoughnessTexture': {'index': 0}}, "
        "'KHR_materials_clearcoat': {'clearcoatFactor': 7, 'clearcoatRoughnessTexture': {'index': 0}}, "
        "'KHR_materials_anisotropy': {'anisotropyStrength': 0.5, 'anisotropyRotation': 1.5707963}");
    assert_vec3_near(VEC3(given->ior, given->dispersion, given->transmission), VEC3(1.4F, 2, 0.9F), 1e-6);
    assert_vec3_near(VEC3(given->thickness, given->attenuation_distance, given->clearcoat), VEC3(3, 4, 1), 0);
    assert_vec3_near(given->attenuation_color, VEC3(0.1F, 0.2F, 0.3F), 1e-6);
    assert_near(given->anisotropy_rotation, 90, 1e-4);
    assert_near(map_at(&given->maps[MAP_TRANSMISSION], (vec2){0}).x, 0xda / 255.0, 1e-3);
    assert_near(map_at(&given->maps[MAP_CLEARCOAT_ROUGHNESS], (vec2){0}).x, 0x80 / 255.0, 1e-3);
    assert_near(map_at(&given->maps[MAP_SHEEN_ROUGHNESS], (vec2){0}).x, 0x40 / 255.0, 1e-3);
    assert_int_equal(
        material_lobes(material_with(*state, "'KHR_materials_specular': {}, 'KHR_materials_volume': {}")), 0);
}

#define FRONT_VIEW                                                                                           \
    "image: {width: 3, height: 3, samples: 1}\nao: {method: none}\nambient: {intensity: 0}\n"                \
    "camera: {projection: orthographic, height: 1, position: [0, 0, 5], target: [0, 0, 0]}\n"                \
    "lights: [{type: directional, direction: [0, 0, -1], intensity: 1}]\nobjects: [{mesh: model.gltf}]\n"

static vec3 seen(fixture *test, tsr_layer layer) {
    return frame_vec3(fixture_render(test, FRONT_VIEW, ""), layer, 1, 1);
}

// Head on: (1 - the largest specular) * diffuse / pi + specular / (4 pi alpha^2), with alpha = (1 -
// glossiness)^2.
static void specular_glossiness_is_a_tinted_dielectric(void **state) {
    material_with(*state, "'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [1, 0.5, 0, 1], "
                          "'specularFactor': [0.5, 0, 0.5], 'specularGlossinessTexture': {'index': 0}}");
    const float specular = 0.5F * 0.70110F;
    const float highlight = specular / (4 * PI_F * powf(1 - 0x40 / 255.0F, 4));
    assert_vec3_near(seen(*state, TSR_LAYER_COLOR),
                     VEC3((1 - specular) / PI_F + highlight, (1 - specular) * 0.5F / PI_F, highlight), 0.001);
}

static void a_variant_is_chosen_by_name(void **state) {
    fixture *test = *state;
    write_square(
        test, 1, "'name': 'first'",
        STRIP ", 'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [1]}]}}",
        ", 'extensions': {'KHR_materials_variants': {'variants': [{'name': 'plain'}, {'name': 'fancy'}]}}");
    const world *posed = fixture_pose(test,
                                      "objects: [{mesh: model.gltf}, {mesh: model.gltf, variant: fancy}, "
                                      "{mesh: model.gltf, variant: plain}]",
                                      0);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(posed->instances[i].material->name, i == 1 ? "second" : "first");
    }
    assert_contains(fixture_scene_error(test, "objects: [{mesh: model.gltf, variant: fency}]", NULL),
                    "'fancy'");
}

static void a_front_face_keeps_the_normal_that_it_was_given(void **state) {
    write_square(*state, -1, "'doubleSided': true", STRIP, "");
    assert_vec3_near(seen(*state, TSR_LAYER_NORMAL), VEC3(0, 0, -1), 1e-6);
}

static void a_texture_transform_does_not_turn_the_bumps(void **state) {
    write_square(*state, 1,
                 "'normalTexture': {'index': 0, 'extensions': {'KHR_texture_transform': {'rotation': 1.57}}}",
                 STRIP, "");
    assert_vec3_near(seen(*state, TSR_LAYER_NORMAL), VEC3(0.7071F, 0, 0.7071F), 0.01);
}

static void a_line_without_normals_keeps_its_emission(void **state) {
    fixture *test = *state;
    gltf_writer file = {.test = test};
    PUT_FLOATS(&file, 3, -1, 0, 0, 1, 0, 0);
    gltf_finish(
        &file,
        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 1, "
        "'material': 0}]}], 'materials': [{'emissiveFactor': [0, 1, 0], 'pbrMetallicRoughness': "
        "{'baseColorFactor': [1, 0, 0, 1]}}]");
    assert_vec3_near(seen(test, TSR_LAYER_COLOR), VEC3(1, 1, 0), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_extension_gives_its_factors_and_maps),
        FIXTURE_TEST(specular_glossiness_is_a_tinted_dielectric),
        FIXTURE_TEST(a_variant_is_chosen_by_name),
        FIXTURE_TEST(a_front_face_keeps_the_normal_that_it_was_given),
        FIXTURE_TEST(a_texture_transform_does_not_turn_the_bumps),
        FIXTURE_TEST(a_line_without_normals_keeps_its_emission),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
