#include "base/file.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/scenes.h"

#include <string.h>

// The unit square in XY, in the order of a strip. Views 0 to 2 and accessors 0 to 2 are its positions, UVs
// and indices; view 3 is whatever a test adds.
static const struct square {
    float positions[4][3], uvs[4][2];
    uint16_t indices[6];
} SQUARE = {
    {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, {{0, 1}, {1, 1}, {0, 0}, {1, 0}}, {0, 1, 2, 2, 1, 3}};

// Pieces of JSON, with ' for ". NULL leaves the usual.
typedef struct gltf_case {
    const char *primitive, *nodes, *accessors, *view, *rest;
    const void *data;
    size_t size;
} gltf_case;

#define DATA(value) .data = &(value), .size = sizeof(value)
#define TEXTURED                                                                                             \
    "'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 1}, 'indices': 2, 'material': 0"

static const char *or_else(const char *given, const char *usual) {
    return given ? given : usual;
}

static const char *write_json(fixture *test, const char *text) {
    fixture_restart(test, 2, test->context->isa);
    return fixture_write(test, "model.gltf", double_quoted(test, text));
}

static const char *describe(fixture *test, gltf_case given, const char *first_uri) {
    const size_t size = given.data ? given.size : 1;
    fixture_write_bytes(test, "a square.bin", &SQUARE, sizeof SQUARE);
    fixture_write_bytes(test, "more.bin", given.data ? given.data : "", size);
    return fixture_format(
        test,
        "{'asset': {'version': '2.0'}, 'nodes': [%s], 'meshes': [{'primitives': [{%s}]}],\n"
        "'buffers': [{%s'byteLength': 92}, {'uri': 'more.bin', 'byteLength': %zu}],\n"
        "'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, 'byteLength': "
        "32},\n"
        "  {'buffer': 0, 'byteOffset': 80, 'byteLength': 12}, {'buffer': 1, 'byteLength': %zu%s}],\n"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
        "  {'bufferView': 1, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},\n"
        "  {'bufferView': 2, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'}%s%s]%s%s}",
        or_else(given.nodes, "{'mesh': 0}"),
        or_else(given.primitive, "'attributes': {'POSITION': 0}, 'indices': 2"), first_uri, size, size,
        or_else(given.view, ""), given.accessors ? ", " : "", or_else(given.accessors, ""),
        given.rest ? ", " : "", or_else(given.rest, ""));
}

static const char *write_case(fixture *test, gltf_case given) {
    return write_json(test, describe(test, given, "'uri': 'a%20square.bin', "));
}

#define LOAD(test, ...) fixture_model(test, write_case(test, (gltf_case){__VA_ARGS__}))

static void a_mesh_without_normals_or_material_is_flat_one_sided_metal(void **state) {
    const model_part *part = LOAD(*state, 0)->parts;
    assert_vec3_near(front_area(part->mesh), VEC3(0, 0, 1), 0);
    assert_null(part->mesh->normals);
    assert_true(!part->material->double_sided && part->material->metallic == 1 &&
                part->material->roughness == 1);
}

static void a_buffer_may_be_a_data_uri(void **state) {
    // Python: base64.b64encode(struct.pack('<9f', 0, 0, 0, 2, 0, 0, 0, -3, 0) + b'\xff')
    const model *loaded = fixture_model(
        *state,
        write_json(*state,
                   "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'meshes': [{'primitives': "
                   "[{'attributes': {'POSITION': 0}}]}],"
                   "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
                   "'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'byteLength': 37, 'uri':"
                   "'data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAQMAAAAAA/"
                   "w=='}]}"));
    assert_vec3_near(front_area(loaded->parts[0].mesh), VEC3(0, 0, -3), 0);
}

static void a_glb_holds_its_buffer_and_every_truncation_of_it_is_refused(void **state) {
    fixture *test = *state;
    const char *json = double_quoted(test, describe(test, (gltf_case){0}, ""));
    const uint32_t length = (uint32_t)strlen(json);
    char file[2048];
    const uint32_t size = 28 + length + sizeof SQUARE;
    memcpy(file, (const uint32_t[]){0x46546c67, 2, size, length, 0x4e4f534a}, 20);
    memcpy(file + 20, json, length + 1);
    memcpy(file + 20 + length, (const uint32_t[]){sizeof SQUARE, 0x004e4942}, 8);
    memcpy(file + 28 + length, &SQUARE, sizeof SQUARE);
    for (size_t kept = 4; kept < size; kept += 23) {
        assert_contains(fixture_model_error(test, fixture_write_bytes(test, "cut.glb", file, kept)),
                        "truncated");
    }
    assert_near(
        total_area(fixture_model(test, fixture_write_bytes(test, "whole.glb", file, size))->parts[0].mesh), 1,
        0);
}

static void quantized_interleaved_attributes_are_decoded(void **state) {
    static const struct {
        int16_t position[4];
        int8_t normal[4];
        uint16_t uv[2];
        uint8_t color[4];
    } VERTICES[3] = {{{-300, 0, 0}, {0, -128, 0}, {65535, 13107}, {255, 51, 0, 102}},
                     {{5, 0, 0}, .normal = {0, 0, 127}},
                     {{0, 7, 0}, .normal = {0, 0, 127}}};
    const mesh *shape =
        LOAD(*state, DATA(VERTICES), .view = ", 'byteStride': 20",
             .primitive = "'attributes': {'POSITION': 3, 'NORMAL': 4, 'TEXCOORD_1': 5, 'COLOR_0': 6}",
             .accessors = "{'bufferView': 3, 'componentType': 5122, 'count': 3, 'type': 'VEC3'},"
                          "{'bufferView': 3, 'byteOffset': 8, 'componentType': 5120, 'normalized': true, "
                          "'count': 3, 'type': 'VEC3'},"
                          "{'bufferView': 3, 'byteOffset': 12, 'componentType': 5123, 'normalized': true, "
                          "'count': 3, 'type': 'VEC2'},"
                          "{'bufferView': 3, 'byteOffset': 16, 'componentType': 5121, 'normalized': true, "
                          "'count': 3, 'type': 'VEC4'}",
             .rest = "'extensionsRequired': ['KHR_mesh_quantization']")
            ->parts[0]
            .mesh;
    const mesh_vertex first = vertex_at(shape, VEC3(-300, 0, 0));
    assert_vec3_near(first.normal, VEC3(0, -1, 0), 0);
    assert_uv(first.uvs[1], 1, 0.2F);
    assert_rgb(first.color, 1, 0.2F, 0);
    assert_near(first.color.w, 0.4, 1e-6);
    assert_near(total_area(shape), 305 * 7 / 2.0, 0);
}

#define SPARSE(base, count)                                                                                  \
    "{" base "'componentType': 5126, 'count': 4, 'type': 'VEC3', 'sparse': {'count': " #count ","            \
    "'indices': {'bufferView': 3, 'componentType': 5121}, 'values': {'bufferView': 3, 'byteOffset': 4}}}"

static void sparse_values_replace_those_of_a_view_or_zeros(void **state) {
    static const struct {
        uint8_t places[4];
        float values[2][3];
    } CHANGES = {{1, 2}, {{4, 0, 0}, {0, 5, 0}}};
    const char *primitive = "'attributes': {'POSITION': 3}, 'indices': 2";
    const mesh *over_view =
        LOAD(*state, primitive, DATA(CHANGES), .accessors = SPARSE("'bufferView': 0, ", 1))->parts[0].mesh;
    assert_near(total_area(over_view), 2 + 0.5, 0);
    const mesh *over_zeros =
        LOAD(*state, primitive, DATA(CHANGES), .accessors = SPARSE("", 2))->parts[0].mesh;
    assert_vec3_near(over_zeros->bounds.high, VEC3(4, 5, 0), 0);
}

static void a_primitive_reads_only_the_vertices_that_it_uses(void **state) {
    const mesh *shape =
        LOAD(*state, "'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'indices': 3",
             .accessors =
                 "{'bufferView': 2, 'byteOffset': 6, 'componentType': 5123, 'count': 3, 'type': 'SCALAR'}")
            ->parts[0]
            .mesh;
    assert_int_equal(shape->vertex_count, 3);
    assert_uv(vertex_at(shape, VEC3(1, 1, 0)).uvs[0], 1, 0);
}

static void every_mode_makes_its_primitives(void **state) {
    static const struct {
        mesh_topology topology;
        uint32_t count;
        float front, length;
    } MODES[] = {{MESH_POINTS, 4, 0, 0},       {MESH_LINES, 2, 0, 2},        {MESH_LINES, 4, 0, 4.82843F},
                 {MESH_LINES, 3, 0, 3.41421F}, {MESH_TRIANGLES, 1, 0.5F, 0}, {MESH_TRIANGLES, 2, 1, 0},
                 {MESH_TRIANGLES, 2, 0, 0}}; // as a fan, it folds over
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
        const mesh *shape =
            LOAD(*state,
                 .primitive = fixture_format(*state, "'attributes': {'POSITION': 0}, 'mode': %zu", mode))
                ->parts[0]
                .mesh;
        assert_int_equal(shape->topology, MODES[mode].topology);
        assert_int_equal(shape->primitive_count, MODES[mode].count);
        assert_near(front_area(shape).z, MODES[mode].front, 0);
        float length = 0;
        for (size_t i = 0; shape->topology == MESH_LINES && i < shape->primitive_count; i++) {
            length += vec3_length(vec3_subtract(shape->positions[shape->indices[2 * i]],
                                                shape->positions[shape->indices[2 * i + 1]]));
        }
        assert_near(length, MODES[mode].length, 1e-4);
    }
}

static void supplied_tangents_are_kept(void **state) {
    static const float FRAMES[4][7] = {
        {0, 0, 1, 0, 1, 0, -1}, {0, 0, 1, 1, 0, 0, 1}, {0, 0, 1, 1, 0, 0, 1}, {0, 0, 1, 1, 0, 0, 1}};
    const mesh *shape =
        LOAD(*state,
             "'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'NORMAL': 3, 'TANGENT': 4}, 'indices': 2",
             DATA(FRAMES), .view = ", 'byteStride': 28",
             .accessors =
                 "{'bufferView': 3, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
                 "{'bufferView': 3, 'byteOffset': 12, 'componentType': 5126, 'count': 4, 'type': 'VEC4'}")
            ->parts[0]
            .mesh;
    const vec4 tangent = vertex_at(shape, VEC3(0, 0, 0)).tangent;
    assert_vec3_near(VEC3(tangent.x, tangent.y, tangent.w), VEC3(0, 1, -1), 0);
}

static void transforms_apply_from_the_leaf_up_and_only_in_the_chosen_scene(void **state) {
    fixture *test = *state;
    const char *path =
        write_case(test, (gltf_case){.nodes = "{'mesh': 0, 'scale': [2, 2, 2], 'rotation': [0, 0, "
                                              "0.70710678, 0.70710678], 'translation': [1, 0, 0]},"
                                              "{'children': [0], 'matrix': [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, "
                                              "0, 0, 10, 20, 30, 1]}, {'mesh': 0}, {'mesh': 0}",
                                     .rest = "'scene': 1, 'scenes': [{'nodes': [2, 3]}, {'nodes': [1]}]"});
    const model *usual = fixture_model(test, path);
    assert_int_equal(usual->part_count, 1);
    assert_vec3_near(affine_point(usual->parts[0].model_from_mesh, VEC3(1, 0, 0)), VEC3(10, 22, 29), 1e-5);

    const model *first =
        model_load(test->context, &test->memory, path, (model_options){.scene = 0}, &test->error);
    assert_ok(first, test->error);
    assert_true(first->part_count == 2 && first->parts[0].mesh == first->parts[1].mesh);
    assert_null(model_load(test->context, &test->memory, path, (model_options){.scene = 2}, &test->error));
    assert_contains(test->error.message, "has no scene 2");
}

static void instances_are_placed_within_their_node(void **state) {
    const model *loaded =
        LOAD(*state, .nodes = "{'mesh': 0, 'scale': [3, 3, 3], 'extensions': {'EXT_mesh_gpu_instancing': "
                              "{'attributes': {'TRANSLATION': 0}}}}");
    assert_int_equal(loaded->part_count, 4);
    assert_vec3_near(affine_point(loaded->parts[2].model_from_mesh, VEC3(1, 0, 0)), VEC3(3, 3, 0), 0);
}

static void cameras_and_lights_look_along_their_nodes(void **state) {
    const model *loaded = LOAD(
        *state,
        .nodes = "{'mesh': 0}, {'name': 'side', 'camera': 0, 'translation': [5, 0, 0], 'rotation': [0, "
                 "0.70710678, 0, 0.70710678],"
                 "'scale': [2, 2, 2], 'extensions': {'KHR_lights_punctual': {'light': 0}}}, {'camera': 1}",
        .rest = "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.78539816}},"
                "{'name': 'plan', 'type': 'orthographic', 'orthographic': {'xmag': 9, 'ymag': 1.5}}],"
                "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'intensity': 7, 'range': "
                "4, 'color': [1, 0, 0],"
                "'spot': {'innerConeAngle': 0.52359878}}]}}");
    assert_true(loaded->camera_count == 2 && loaded->light_count == 1);
    assert_string_equal(loaded->cameras[0].name, "side");
    assert_vec3_near(loaded->cameras[0].forward, VEC3(-1, 0, 0), 1e-6);
    assert_near(loaded->cameras[0].fov, 45, 1e-4);
    assert_string_equal(loaded->cameras[1].name, "plan");
    assert_true(loaded->cameras[1].projection == PROJECTION_ORTHOGRAPHIC && loaded->cameras[1].height == 3);
    const light *spot = loaded->lights;
    assert_true(spot->type == LIGHT_SPOT && spot->intensity == 7 && spot->range == 4 &&
                spot->position.x == 5);
    assert_vec3_near(spot->direction, VEC3(-1, 0, 0), 1e-6);
    assert_vec3_near(VEC3(spot->inner_angle, spot->outer_angle, spot->color.y), VEC3(30, 45, 0), 1e-4);
}

static void lights_in_physical_units_are_told_the_exposure_that_they_need(void **state) {
    fixture *test = *state;
    write_case(test, (gltf_case){.nodes = "{'mesh': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}",
                                 .rest = "'extensions': {'KHR_lights_punctual': {'lights': [{'type': "
                                         "'directional', 'intensity': 3217}]}}"});
    tsr_scene_free(fixture_scene_with(test, "objects: [{mesh: model.gltf}]", "image.exposure=-10"));
    assert_string_equal(test->warnings, "");
    tsr_scene_free(fixture_scene(test, "objects: [{mesh: model.gltf}]"));
    assert_contains(test->warnings, "image.exposure to about -10");
}

static void each_texture_gives_its_own_channel(void **state) {
    fixture *test = *state;
    file_contents png;
    const char *path = fixture_write_png(test, "all.png", TEXELS(0x3380ff66, 0, 0, 0));
    assert_ok(file_read(&test->memory, path, &png, &test->error), test->error);
    const model_part *part =
        LOAD(test, TEXTURED, .data = png.bytes, .size = png.size,
             .rest = "'images': [{'bufferView': 3}], 'samplers': [{'wrapS': 33071, 'wrapT': 33648, "
                     "'magFilter': 9728, 'minFilter': 9729}],"
                     "'textures': [{'source': 0, 'sampler': 0}], 'materials': [{'alphaMode': 'MASK', "
                     "'alphaCutoff': 0.25, 'doubleSided': true,"
                     "'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 0.75], 'baseColorTexture': "
                     "{'index': 0},"
                     "'metallicRoughnessTexture': {'index': 0}}, 'occlusionTexture': {'index': 0, "
                     "'texCoord': 1, 'strength': 0.5},"
                     "'normalTexture': {'index': 0, 'scale': 2}, 'emissiveTexture': {'index': 0}, "
                     "'emissiveFactor': [1, 0.5, 0],"
                     "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 4}}}]")
            ->parts;
    const material *surface = part->material;
    static const float GREENS[] = {
        [MAP_COLOR] = LINEAR_128, [MAP_EMISSIVE] = LINEAR_128, [MAP_NORMAL] = 0.502F, [MAP_OPACITY] = 0.4F,
        [MAP_METALLIC] = 1,       [MAP_ROUGHNESS] = 0.502F,    [MAP_OCCLUSION] = 0.2F};
    for (size_t slot = 0; slot < COUNT_OF(GREENS); slot++) {
        assert_near(map_at(&surface->maps[slot], (vec2){0.25F, 0.25F}).y, GREENS[slot], 2e-3);
        assert_int_equal(surface->maps[slot].uv_set, slot == MAP_OCCLUSION);
    }
    const texture_options options = surface->maps[MAP_COLOR].texture->options;
    assert_true(options.wrap_u == WRAP_CLAMP && options.wrap_v == WRAP_MIRROR && options.nearest &&
                options.no_mipmaps);
    assert_true(surface->alpha == ALPHA_MASK && surface->alpha_cutoff == 0.25F && surface->opacity == 0.75F);
    assert_true(surface->double_sided && surface->normal_strength == 2 &&
                surface->occlusion_strength == 0.5F);
    assert_vec3_near(surface->emissive, VEC3(4, 2, 0), 0);
    assert_non_null(part->mesh->tangents);
    assert_string_equal(test->warnings, "");
}

// Scaled, (1/8, 1/4) is (1/4, 3/4); turned, (3/4, -1/4); and offset, the middle of the top right texel.
static void a_texture_is_scaled_then_turned_then_offset(void **state) {
    fixture_write_png(*state, "100%.png", TEXELS(0xff, 0x00ff00ff, 0xff, 0xff));
    const material *surface =
        LOAD(*state, TEXTURED,
             .rest = "'images': [{'uri': '100%25.png'}], 'textures': [{'source': 0}], 'materials': "
                     "[{'extensions': {'KHR_materials_unlit': {}},"
                     "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'extensions': "
                     "{'KHR_texture_transform':"
                     "{'scale': [2, 3], 'rotation': 1.57079633, 'offset': [0, 0.5], 'texCoord': 1}}}}}]")
            ->parts[0]
            .material;
    assert_rgb(map_at(&surface->maps[MAP_COLOR], (vec2){0.125F, 0.25F}), 0, 1, 0);
    assert_true(surface->unlit && surface->maps[MAP_COLOR].uv_set == 1);
}

static void what_is_left_out_is_named_in_a_warning(void **state) {
    fixture *test = *state;
    fixture_write_png(test, "there.png", TEXELS(0));
    LOAD(test, "'attributes': {'POSITION': 0}, 'material': 0",
         .rest =
             "'extensionsUsed': ['VENDOR_glitter'], 'images': [{'uri': 'gone.png'}, {'uri': "
             "'there.png'}],"
             "'textures': [{'source': 0}, {'source': 1}], 'materials': [{'emissiveTexture': {'index': 0}, "
             "'normalTexture': {'index': 1},"
             "'occlusionTexture': {'index': 1, 'texCoord': 2}, 'extensions': {'VENDOR_undeclared': {}}}]");
    static const char *const NAMED[] = {"VENDOR_glitter",   "VENDOR_undeclared", "gone.png",
                                        "occlusionTexture", "TEXCOORD_0",        "no whole triangle"};
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        assert_contains(test->warnings, NAMED[i]);
    }
}

#define OWN_POSITIONS "'attributes': {'POSITION': 3}"

static void a_bad_file_is_refused_with_the_place_and_the_cause(void **state) {
    static const uint8_t INDICES[] = {0, 1, 4};
    static const float POSITIONS[9] = {[4] = NAN};
    static const uint8_t FALLING[28] = {2, 1};
    static const uint8_t BEYOND[28] = {4};
    static const struct {
        const char *message;
        gltf_case given;
    } CASES[] = {
        {"primitives[0]: index 4 is out of range: there are 4 vertices",
         {"'attributes': {'POSITION': 0}, 'indices': 3", DATA(INDICES),
          .accessors = "{'bufferView': 3, 'componentType': 5121, 'count': 3, 'type': 'SCALAR'}"}},
        {"accessors[3]: element 1 is not a finite number",
         {OWN_POSITIONS, DATA(POSITIONS),
          .accessors = "{'bufferView': 3, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}"}},
        {"accessors[3]: 4000000000 elements end at byte 48000000000",
         {OWN_POSITIONS,
          .accessors = "{'bufferView': 0, 'componentType': 5126, 'count': 4e9, 'type': 'VEC3'}"}},
        {"'count' of 90000000 is larger than the file",
         {OWN_POSITIONS, .accessors = "{'componentType': 5126, 'count': 9e7, 'type': 'VEC3'}"}},
        {"'count' should be a whole number",
         {OWN_POSITIONS, .accessors = "{'componentType': 5126, 'count': -1, 'type': 'VEC3'}"}},
        {"sparse.indices: should rise, but 1 follows 2",
         {OWN_POSITIONS, DATA(FALLING), .accessors = SPARSE("", 2)}},
        {"sparse.indices: index 4 is out of range",
         {OWN_POSITIONS, DATA(BEYOND), .accessors = SPARSE("", 1)}},
        {"'POSITION' cannot be a VEC2", {.primitive = "'attributes': {'POSITION': 1}"}},
        {"'POSITION' points to accessors[3], but the file has 3", {.primitive = OWN_POSITIONS}},
        {"'NORMAL' has 3 elements, but 'POSITION' has 4",
         {"'attributes': {'POSITION': 0, 'NORMAL': 3}",
          .accessors = "{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}"}},
        {"unknown 'mode': 7", {.primitive = "'attributes': {'POSITION': 0}, 'mode': 7"}},
        {"nodes[0]: is its own ancestor", {.nodes = "{'mesh': 0, 'children': [0]}"}},
        {"the nodes form a cycle", {.nodes = "{'mesh': 0}, {'children': [0, 2]}, {'children': [1]}"}},
        {"nodes[0] already has a parent", {.nodes = "{'mesh': 0}, {'children': [0]}, {'children': [0]}"}},
        {"'scale' has the number 1e+39", {.nodes = "{'mesh': 0, 'scale': [1e39, 1, 1]}"}},
        {"nodes[0]: its transform",
         {.nodes = "{'mesh': 0, 'scale': [1e30, 1, 1]}, {'children': [0], 'scale': [1e30, 1, 1]}"}},
        {"'translation' should be a list of 3 numbers", {.nodes = "{'mesh': 0, 'translation': [1, 2]}"}},
        {"model.gltf:1:", {.nodes = "{'mesh': NaN}"}},
        {"nothing to draw", {.nodes = "{}"}},
        {"requires the extension VENDOR_mesh_compression",
         {.rest = "'extensionsRequired': ['VENDOR_mesh_compression']"}},
        {"unknown 'alphaMode': 'GLASS'", {TEXTURED, .rest = "'materials': [{'alphaMode': 'GLASS'}]"}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(fixture_model_error(*state, write_case(*state, CASES[i].given)), CASES[i].message);
    }
}

static void a_buffer_that_cannot_be_had_whole_is_an_error(void **state) {
    static const char *const CASES[][2] = {{"gone.bin", "gone.bin: No such file"},
                                           {"more.bin", "is truncated: it has 1 of 92 bytes"},
                                           {"data:;base64,AA*A", "not valid base64"},
                                           {"scheme://name.invalid/a.bin", "is not a local file"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *json =
            describe(*state, (gltf_case){0}, fixture_format(*state, "'uri': '%s', ", CASES[i][0]));
        assert_contains(fixture_model_error(*state, write_json(*state, json)), CASES[i][1]);
    }
    assert_contains(fixture_model_error(*state, write_json(*state, "{'asset': {'version': '1.0'}}")),
                    "is glTF 1.0");
}

static void a_name_may_hold_a_nul(void **state) {
    const model *loaded = LOAD(
        *state, TEXTURED, .rest = "'materials': [{'name': 'a\\u0000b\\\\u0000', 'extras': {'\\u0000': 1}}]");
    assert_string_equal(loaded->parts[0].material->name, "a\xef\xbf\xbd"
                                                         "b\\u0000");
}

// The texture is a ramp of 4 texels, 0, 1/4, 1/2 and 1, on a square seen in 3 or 16 pixels.
static vec3 paint_ramp(float u, float v) {
    (void)v;
    return vec3_splat(u < 0.75F ? floorf(4 * u) / 4 : 1);
}

static void each_of_a_samplers_filters_has_its_own_side_of_one_texel_a_pixel(void **state) {
    fixture *test = *state;
    const double level = log2(4.0 / 3); // in 3 pixels, where level 1 gives 1/8 for the first
    const struct {
        int magnifying, minifying, pixels, x;
        double expected;
    } trials[] = {
        {9728, 9729, 16, 3, 0},        {9729, 9728, 16, 3, 0.375 / 4},
        {9728, 9729, 3, 0, 1.0 / 24},  {9729, 9728, 3, 0, 0},
        {9729, 9984, 3, 0, 0},         {9729, 9985, 3, 0, 1.0 / 24},
        {9729, 9986, 3, 0, level / 8}, {9728, 9987, 3, 0, (1 - level) / 24 + level / 8},
    };
    fixture_write_texture(test, "ramp.pfm", 4, paint_ramp);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const char *rest =
            fixture_format(test,
                           "'images': [{'uri': 'ramp.pfm'}], 'textures': [{'source': 0, 'sampler': 0}],"
                           "'samplers': [{'magFilter': %d, 'minFilter': %d, 'wrapS': 33071}],"
                           "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]",
                           trials[i].magnifying, trials[i].minifying);
        write_case(test, (gltf_case){TEXTURED, .rest = rest});
        const char *scene = fixture_format(
            test,
            "image: {width: %d, height: %d, samples: 1}\nobjects: [{mesh: model.gltf}]\n"
            "camera: {projection: orthographic, height: 1, position: [0.5, 0.5, 1], target: [0.5, 0.5, 0]}\n"
            "ao: {method: none}\nlights: []\n",
            trials[i].pixels, trials[i].pixels);
        assert_near(frame_value(fixture_render(test, scene, ""), TSR_LAYER_ALBEDO, trials[i].x, 1, 0),
                    trials[i].expected, 2e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_mesh_without_normals_or_material_is_flat_one_sided_metal),
        FIXTURE_TEST(a_buffer_may_be_a_data_uri),
        FIXTURE_TEST(a_glb_holds_its_buffer_and_every_truncation_of_it_is_refused),
        FIXTURE_TEST(quantized_interleaved_attributes_are_decoded),
        FIXTURE_TEST(sparse_values_replace_those_of_a_view_or_zeros),
        FIXTURE_TEST(a_primitive_reads_only_the_vertices_that_it_uses),
        FIXTURE_TEST(every_mode_makes_its_primitives),
        FIXTURE_TEST(supplied_tangents_are_kept),
        FIXTURE_TEST(transforms_apply_from_the_leaf_up_and_only_in_the_chosen_scene),
        FIXTURE_TEST(instances_are_placed_within_their_node),
        FIXTURE_TEST(cameras_and_lights_look_along_their_nodes),
        FIXTURE_TEST(lights_in_physical_units_are_told_the_exposure_that_they_need),
        FIXTURE_TEST(each_texture_gives_its_own_channel),
        FIXTURE_TEST(a_texture_is_scaled_then_turned_then_offset),
        FIXTURE_TEST(what_is_left_out_is_named_in_a_warning),
        FIXTURE_TEST(a_bad_file_is_refused_with_the_place_and_the_cause),
        FIXTURE_TEST(a_buffer_that_cannot_be_had_whole_is_an_error),
        FIXTURE_TEST(a_name_may_hold_a_nul),
        FIXTURE_TEST(each_of_a_samplers_filters_has_its_own_side_of_one_texel_a_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
