// The formats that assimp reads, and what the command makes of an importer that misbehaves.
#include "base/file.h"
#include "support/command.h"
#include "support/models.h"
#include "support/rendering.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void use_built_importer(fixture *test) {
    const char *path = path_beside(&test->memory, getenv("TESSERA"), "tessera-assimp", &test->error);
    assert_ok(path, test->error);
    if (access(path, X_OK) != 0) {
        skip(); // built without assimp
    }
    setenv("TESSERA_ASSIMP", path, 1);
}

typedef struct chunks {
    char bytes[512];
    size_t size;
} chunks;

static void put(chunks *file, const void *bytes, size_t size) {
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}
#define PUT(file, type, ...) put(file, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

static size_t open_chunk(chunks *file, uint16_t kind) {
    PUT(file, uint16_t, kind, 0, 0);
    return file->size - 6;
}

static void close_chunk(chunks *file, size_t start) {
    memcpy(file->bytes + start + 2, &(uint32_t){(uint32_t)(file->size - start)}, sizeof(uint32_t));
}

// Two faces that meet at a right angle along Y, with Z up, in these smoothing groups.
static const char *write_3ds(fixture *test, const char *name, uint32_t first_group, uint32_t second_group) {
    chunks file = {0};
    size_t open[6] = {open_chunk(&file, 0x4d4d)};
    open[1] = open_chunk(&file, 0x3d3d);
    open[2] = open_chunk(&file, 0x4000);
    put(&file, "roof", sizeof "roof");
    open[3] = open_chunk(&file, 0x4100);
    open[4] = open_chunk(&file, 0x4110);
    PUT(&file, uint16_t, 4);
    PUT(&file, float, 0, 0, 3, 0, 1, 3, -1, 0, 2, 1, 0, 2);
    close_chunk(&file, open[4]);
    open[4] = open_chunk(&file, 0x4120);
    PUT(&file, uint16_t, 2, 0, 1, 2, 0, 1, 0, 3, 0);
    open[5] = open_chunk(&file, 0x4150);
    PUT(&file, uint32_t, first_group, second_group);
    for (size_t i = 0; i < COUNT_OF(open); i++) {
        close_chunk(&file, open[i]);
    }
    return fixture_write_bytes(test, name, file.bytes, file.size);
}

static void a_3ds_file_is_turned_upright_and_smoothed_by_its_groups(void **state) {
    use_built_importer(*state);
    const model_part *smooth = fixture_model(*state, write_3ds(*state, "smooth.3ds", 3, 6))->parts;
    assert_near(affine_box(smooth->model_from_mesh, smooth->mesh->bounds).high.y, 3, 1e-5);
    assert_vec3_near(vertex_at(smooth->mesh, VEC3(0, 0, 3)).normal, VEC3(0, 0, 1), 1e-5);
    const mesh *hard = fixture_model(*state, write_3ds(*state, "hard.3ds", 1, 2))->parts[0].mesh;
    assert_near(vertex_at(hard, VEC3(0, 0, 3)).normal.z, sqrt(0.5), 1e-5);
}

static void a_3ds_face_of_group_0_is_flat_and_smooths_no_other(void **state) {
    use_built_importer(*state);
    for (uint32_t other = 0; other < 2; other++) {
        const char *path = write_3ds(*state, other ? "mixed.3ds" : "flat.3ds", 0, other);
        const mesh *shape = fixture_model(*state, path)->parts->mesh;
        for (uint32_t i = 0; i < shape->vertex_count; i++) {
            assert_near(shape->normals[i].z, sqrt(0.5), 1e-5);
        }
    }
}

typedef struct fbx_parts {
    const char *creator, *parent, *child, *material, *geometry, *texture;
} fbx_parts;

static const char *or_none(const char *text) {
    return text ? text : "";
}

// A node in decimetres and its child, which show one triangle. The parts are properties, but for `geometry`.
static const char *write_fbx(fixture *test, fbx_parts parts) {
    fixture_restart(test, 2, test->context->isa);
    const char *text = fixture_format(
        test,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: '%s'\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: 'UnitScaleFactor', 'double', 'Number', '',10\n}\n}\n"
        "Objects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"
        "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\nLayerElementMaterial: 0 {\nMappingInformationType: "
        "'AllSame'\n"
        "ReferenceInformationType: 'IndexToDirect'\nMaterials: *1 {\na: 0\n}\n}\n%s\n"
        "Layer: 0 {\nLayerElement: {\nType: 'LayerElementMaterial'\nTypedIndex: 0\n}\n%s}\n}\n"
        "Model: 2, 'Model::parent', 'Mesh' {\nProperties70: {\n%s\n}\n}\n"
        "Model: 3, 'Model::child', 'Mesh' {\nProperties70: {\n%s\n}\n}\n"
        "Material: 4, 'Material::m', '' {\nShadingModel: 'phong'\nProperties70: {\n%s\n}\n}\n"
        "Texture: 5, 'Texture::t', '' {\nRelativeFilename: 't.png'\nProperties70: {\n%s\n}\n}\n}\n"
        "Connections: {\nC: 'OO',2,0\nC: 'OO',3,2\nC: 'OO',1,2\nC: 'OO',1,3\nC: 'OO',4,2\nC: 'OO',4,3\n%s}\n",
        or_none(parts.creator), or_none(parts.geometry),
        parts.geometry ? "LayerElement: {\nType: 'LayerElementColor'\nTypedIndex: 0\n}\n" : "",
        or_none(parts.parent), or_none(parts.child), or_none(parts.material), or_none(parts.texture),
        parts.texture ? "C: 'OP',5,4, 'DiffuseColor'\n" : "");
    return fixture_write(test, "a.fbx", double_quoted(test, text));
}
#define WRITE_FBX(test, ...) write_fbx(test, (fbx_parts){__VA_ARGS__})
#define NUMBER(name, value) "P: '" name "', 'double', 'Number', ''," #value "\n"
#define COLOR(name, values) "P: '" name "', 'Color', '', 'A'," values "\n"

static void hidden_fbx_nodes_are_not_drawn(void **state) {
    use_built_importer(*state);
    const char *hidden = "P: 'Visibility', 'Visibility', '', 'A',0";
    const char *apart = "P: 'Visibility Inheritance', 'Visibility Inheritance', '', '',0";
    const model *whole = fixture_model(*state, WRITE_FBX(*state, .creator = "Maya"));
    assert_int_equal(whole->part_count, 2);
    assert_near(whole->space.meters_per_unit, 0.1, 1e-7);
    assert_int_equal(fixture_model(*state, WRITE_FBX(*state, .child = hidden))->part_count, 1);
    assert_int_equal(fixture_model(*state, WRITE_FBX(*state, .parent = hidden, .child = apart))->part_count,
                     1);
    assert_contains(fixture_model_error(*state, WRITE_FBX(*state, .parent = hidden)),
                    "all its meshes are hidden");
}

// The map is read where Blender's Mapping node reads it: scaled by (4, 2), then moved by (1/8, 1/4).
static void blenders_fbx_has_its_metallic_roughness_and_tiling(void **state) {
    use_built_importer(*state);
    fixture_write_png(*state, "t.png", TEXELS(0xff, 0xff, 0xff, 0xff));
    const material *gold =
        fixture_model(*state,
                      WRITE_FBX(*state, .creator = "Blender (stable FBX IO)",
                                .material = NUMBER("ReflectionFactor", 0.75) NUMBER("ShininessExponent", 81),
                                .texture = "P: 'Scaling', 'Vector', '', 'A',0.25,0.5,1\nP: 'Translation', "
                                           "'Vector', '', 'A',0.125,0.25,0"))
            ->parts->material;
    assert_near(gold->metallic, 0.75, 0);
    assert_near(gold->roughness, 0.1, 1e-6);
    const uv_transform tiling = gold->maps[MAP_COLOR].transform;
    assert_vec3_near(VEC3(tiling.u_axis.x, tiling.v_axis.y, 0), VEC3(4, 2, 0), 0);
    assert_uv(tiling.offset, 0.125F, 1 - 0.25F - 2);
}

static void vertex_colors_are_srgb_and_no_default_grey_dims_them(void **state) {
    use_built_importer(*state);
    const char *colors =
        "LayerElementColor: 0 {\nMappingInformationType: 'ByPolygonVertex'\nReferenceInformationType: "
        "'Direct'\nColors: *12 {\na: 1,0.502,0,1,1,0.502,0,1,1,0.502,0,1\n}\n}";
    const model_part *part =
        fixture_model(*state,
                      WRITE_FBX(*state, .geometry = colors, .material = COLOR("DiffuseColor", "0.8,0.8,0.8")))
            ->parts;
    assert_rgb(part->mesh->colors[0], 1, LINEAR_128, 0);
    assert_rgb(part->material->color, 1, 1, 1);
    part = fixture_model(*state, WRITE_FBX(*state, .geometry = colors,
                                           .material = COLOR("DiffuseColor", "0.8,0.5,0.8")))
               ->parts;
    assert_rgb(part->material->color, 0.8F, 0.5F, 0.8F);
}

static void a_standard_surfaces_glass_and_coat_come_through(void **state) {
    use_built_importer(*state);
    const material *glass =
        fixture_model(*state, WRITE_FBX(*state, .material = NUMBER("Maya|transmission", 0.75) NUMBER(
                                                    "Maya|specularIOR", 1.25) NUMBER("Maya|thinWalled", 0)
                                                    NUMBER("Maya|coat", 0.5) NUMBER("Maya|specular", 0.25)))
            ->parts->material;
    assert_true(glass->transmission == 0.75F && glass->ior == 1.25F && glass->thickness > 0);
    assert_true(glass->clearcoat == 0.5F && glass->specular == 0.25F);
    const material *opaque =
        fixture_model(*state, WRITE_FBX(*state, .material = NUMBER("Maya|transmission", 0)
                                                    NUMBER("Maya|specularIOR", 1.25)))
            ->parts->material;
    assert_true(opaque->transmission == 0 && opaque->ior == material_default().ior);
}

static void an_amf_file_has_srgb_colors_and_a_unit(void **state) {
    use_built_importer(*state);
    const model *loaded = fixture_model(
        *state,
        fixture_write(
            *state, "a.amf",
            "<?xml version='1.0'?><amf unit='inch'><object "
            "id='1'><color><r>1</r><g>0.502</g><b>0</b></color><mesh><vertices>"
            "<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>"
            "<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>"
            "<vertex><coordinates><x>0</x><y>1</y><z>0</z></coordinates></vertex></vertices>"
            "<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>"));
    assert_rgb(loaded->parts->mesh->colors[0], 1, LINEAR_128, 0);
    assert_rgb(loaded->parts->material->color, 1, 1, 1);
    assert_near(loaded->space.meters_per_unit, 0.0254, 1e-7);
}

static const char COLLADA[] =
    "<?xml version='1.0'?><COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"
    "<library_images><image id='i'><init_from>C:\\old\\WOOD.png</init_from></image></library_images>"
    "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse><texture "
    "texture='i' texcoord='uv'/>"
    "</diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='m'><instance_effect url='#e'/></material></library_materials>"
    "<library_geometries><geometry id='g'><mesh><source id='p'><float_array id='a' count='9'>0 0 0 .25 .75 0 "
    "-1 1 0</float_array>"
    "<technique_common><accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/><param "
    "name='Z'/></accessor></technique_common></source>"
    "<source id='t'><technique_common><accessor source='#a' count='3' stride='3'><param name='S'/><param "
    "name='T'/></accessor></technique_common></source>"
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1' material='s'>"
    "<input semantic='VERTEX' source='#v' offset='0'/><input semantic='TEXCOORD' source='#t' "
    "offset='0'/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>"
    "<library_visual_scenes><visual_scene id='w'><node><translate>5 6 7</translate><instance_geometry "
    "url='#g'><bind_material><technique_common>"
    "<instance_material symbol='s' "
    "target='#m'/></technique_common></bind_material></instance_geometry></node></visual_scene></"
    "library_visual_scenes>"
    "<scene><instance_visual_scene url='#w'/></scene></COLLADA>";

static void a_collada_file_keeps_its_place_and_its_texture(void **state) {
    use_built_importer(*state);
    fixture_write_png(*state, "wood.png", TEXELS(0x00ff00ff, 0, 0, 0));
    const model_part *part = fixture_model(*state, fixture_write(*state, "a.dae", COLLADA))->parts;
    assert_vec3_near(part->model_from_mesh.origin, VEC3(5, 6, 7), 0);
    assert_rgb(map_at(&part->material->maps[MAP_COLOR], vertex_at(part->mesh, VEC3(0.25F, 0.75F, 0)).uvs[0]),
               0, 1, 0);
    assert_contains(
        fixture_model_error(*state, fixture_write_bytes(*state, "cut.dae", COLLADA, sizeof COLLADA / 2)),
        "assimp cannot read it");
}

static void a_hidden_collada_node_is_not_drawn(void **state) {
    use_built_importer(*state);
    const char *end = strstr(COLLADA, "</visual_scene>");
    for (size_t shown = 0; shown < 2; shown++) {
        const char *text = fixture_format(
            *state,
            "%.*s<node id='n'><instance_geometry url='#g'/><extra><technique profile='FCOLLADA'>"
            "<visibility>%zu.000</visibility></technique></extra></node>%s",
            (int)(end - COLLADA), COLLADA, shown, end);
        assert_int_equal(
            fixture_model(*state, fixture_write(*state, shown ? "a.dae" : "b.dae", text))->part_count,
            1 + shown);
    }
}

static void what_is_no_model_is_named_for_what_it_is(void **state) {
    fixture *test = *state;
    static const char *const FOREIGN[][3] = {{"a.step", "ISO-10303-21;\n", "is a STEP file"},
                                             {"a.USDZ", "PK\3\4", "export it as glTF"},
                                             {"a.blend", "BLENDER-v402", "export it from Blender"}};
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++) {
        assert_contains(fixture_model_error(test, fixture_write(test, FOREIGN[i][0], FOREIGN[i][1])),
                        FOREIGN[i][2]);
    }
    static const char *const POINTERS[] = {"b.glb", "b.obj", "b.ply",  "b.stl",
                                           "b.3mf", "b.fbx", "b.step", "b.yaml"};
    for (size_t i = 0; i < COUNT_OF(POINTERS); i++) {
        fixture_write(test, POINTERS[i],
                      "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n");
        const command_result result = RUN_TESSERA(test, "render", POINTERS[i]);
        assert_status(result, 2);
        assert_contains(result.errors, "is a Git LFS pointer");
    }
}

static void a_count_that_would_fill_memory_meets_the_limit(void **state) {
    use_built_importer(*state);
    const char *path = fixture_write(*state, "huge.ac", "AC3Db\nOBJECT world\nkids 400000000\n");
    const char *message = fixture_model_error(*state, path);
    // AddressSanitizer ends a program whose allocation fails, before it can say why.
    assert_contains(message, strstr(message, "no result") ? "status 1" : "limit of 1024 MiB");
}

static void whatever_becomes_of_the_importer_is_one_error(void **state) {
    fixture *test = *state;
    static const char *const CASES[][2] = {
        {NULL, "install assimp (libassimp-dev"},
        {"ulimit -c 0; kill -s SEGV $$", "assimp crashed on it"},
        {"kill -s ALRM $$", "did not finish within the limit of 10 s"},
        {"exit 0", "no result"},
        {"printf glTF", "truncated"},
    };
    const char *importer = fixture_path(test, "importer");
    setenv("TESSERA_ASSIMP", importer, 1);
    fixture_write(test, "a.fbx", "");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        if (CASES[i][0]) {
            chmod(fixture_write(test, "importer", fixture_format(test, "#!/bin/sh\n%s\n", CASES[i][0])),
                  0700);
        }
        const command_result result = RUN_TESSERA(test, "render", "a.fbx");
        assert_status(result, 2);
        assert_contains(result.errors, "a.fbx: ");
        assert_contains(result.errors, CASES[i][1]);
        assert_false(fixture_has_file(test, "a.png"));
    }
}

static void the_importer_is_found_beside_the_command(void **state) {
    use_built_importer(*state);
    unsetenv("TESSERA_ASSIMP");
    write_3ds(*state, "roof.3ds", 1, 1);
    assert_status(RUN_TESSERA(*state, "info", "roof.3ds"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_3ds_file_is_turned_upright_and_smoothed_by_its_groups),
        FIXTURE_TEST(a_3ds_face_of_group_0_is_flat_and_smooths_no_other),
        FIXTURE_TEST(hidden_fbx_nodes_are_not_drawn),
        FIXTURE_TEST(blenders_fbx_has_its_metallic_roughness_and_tiling),
        FIXTURE_TEST(vertex_colors_are_srgb_and_no_default_grey_dims_them),
        FIXTURE_TEST(a_standard_surfaces_glass_and_coat_come_through),
        FIXTURE_TEST(an_amf_file_has_srgb_colors_and_a_unit),
        FIXTURE_TEST(a_collada_file_keeps_its_place_and_its_texture),
        FIXTURE_TEST(a_hidden_collada_node_is_not_drawn),
        FIXTURE_TEST(what_is_no_model_is_named_for_what_it_is),
        FIXTURE_TEST(a_count_that_would_fill_memory_meets_the_limit),
        FIXTURE_TEST(whatever_becomes_of_the_importer_is_one_error),
        FIXTURE_TEST(the_importer_is_found_beside_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
