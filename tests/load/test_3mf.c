#include "support/command.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/scenes.h"

#include <string.h>
#include <zip.h>

#define ROOT "3D/3dmodel.model"
#define MODEL(attributes, resources, build)                                                                  \
    "<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02' xmlns:m='urn:m' "              \
    "xmlns:p='urn:p' " attributes "><resources>" resources "</resources><build>" build "</build></model>"
#define VERTICES                                                                                             \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='1' y='0' z='2'/>"            \
    "<vertex x='0' y='0' z='2'/></vertices>"

// Object 1, of area 2: a wall that stands on the X axis.
#define WALL(attributes, first, second)                                                                      \
    "<object id='1' " attributes "><mesh>" VERTICES "<triangles><triangle v1='0' v2='1' v3='2' " first "/>"  \
    "<triangle v1='0' v2='2' v3='3' " second "/></triangles></mesh></object>"
#define PLAIN_WALL WALL("", "", "")
#define ITEM "<item objectid='1'/>"

// Names and contents in turn. The contents of a ".png" part are in the scratch folder, under the name given.
static const char *pack(fixture *test, const char *const *parts) {
    fixture_restart(test, 2, test->context->isa);
    const char *path = fixture_path(test, "model.3mf");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *parts; parts += 2) {
        const file_contents part = path_has_extension(parts[0], ".png")
                                       ? fixture_contents(test, parts[1])
                                       : (file_contents){parts[1], strlen(parts[1])};
        assert_true(
            zip_file_add(archive, parts[0], zip_source_buffer(archive, part.bytes, part.size, 0), 0) >= 0);
    }
    assert_int_equal(zip_close(archive), 0);
    return path;
}
#define PACK(test, ...) pack(test, (const char *const[]){__VA_ARGS__, NULL})

static void components_lie_in_other_parts_and_share_their_meshes(void **state) {
    const model *loaded = fixture_model(
        *state,
        PACK(*state, "_rels/.rels",
             "<Relationships><Relationship Target='/thumbnail.png' Type='http://a/thumbnail'/>"
             "<Relationship Target='/3D/Main.model' Type='http://a/3dmodel'/></Relationships>",
             "3D/main.model",
             MODEL("",
                   "<object id='1'><components><component p:path='/3D/Objects/my%20wall.model' objectid='1' "
                   "transform='0 1 0 -1 0 0 0 0 1 5 0 0'/></components></object>",
                   ITEM "<item objectid='1' transform='2 0 0 0 2 0 0 0 2 0 0 7'/>"),
             "3D/Objects/my wall.model", MODEL("", PLAIN_WALL, ITEM)));
    assert_int_equal(loaded->part_count, 2);
    assert_ptr_equal(loaded->parts[0].mesh, loaded->parts[1].mesh);
    assert_vec3_near(front_area(loaded->parts[0].mesh), VEC3(0, -2, 0), 0);
    assert_vec3_near(affine_point(loaded->parts[1].model_from_mesh, VEC3(1, 0, 2)), VEC3(10, 2, 11), 0);
}

static void base_materials_are_srgb_and_a_triangle_may_choose_its_own(void **state) {
    const model *loaded =
        fixture_model(*state, PACK(*state, ROOT,
                                   MODEL("",
                                         "<basematerials id='5'><base name='tint' "
                                         "displaycolor='#FF000033'/><base displaycolor='#0080ff'/>"
                                         "</basematerials>" WALL("pid='5' pindex='1'", "", "p1='0'"),
                                         ITEM)));
    assert_rgb(loaded->parts[0].material->color, 0, LINEAR_128, 1);
    const material *tint = loaded->parts[1].material;
    assert_string_equal(tint->name, "tint");
    assert_true(tint->alpha == ALPHA_BLEND && tint->opacity == 0.2F);
}

#define COLORS "<m:colorgroup id='6'><m:color color='#FF0000'/><m:color color='#00008033'/></m:colorgroup>"

static void a_color_group_colors_each_corner(void **state) {
    const model_part *part =
        fixture_model(
            *state,
            PACK(*state, ROOT, MODEL("", COLORS WALL("", "pid='6' p1='0' p2='1'", "pid='6' p1='1'"), ITEM)))
            ->parts;
    assert_rgb(part->material->color, 1, 1, 1);
    assert_rgb(vertex_at(part->mesh, VEC3(1, 0, 0)).color, 0, 0, LINEAR_128);
    float red = 0;
    for (size_t corner = 0; corner < 6; corner++) {
        red += part->mesh->colors[part->mesh->indices[corner]].x;
        assert_true(part->mesh->colors[part->mesh->indices[corner]].w == 1);
    }
    assert_near(red, 2, 1e-5);
}

#define TEXTURE(path)                                                                                        \
    "<m:texture2d id='3' path='" path                                                                        \
    "' tilestyleu='mirror' filter='nearest'/><m:texture2dgroup id='4' texid='3'>"                            \
    "<m:tex2coord u='0.25' v='0.25'/><m:tex2coord u='0.75' v='0.75'/></m:texture2dgroup>"

static void a_packed_texture_has_v_pointing_up(void **state) {
    fixture *test = *state;
    fixture_write_png(test, "t.png", TEXELS(0xff, 0x00ff00ff, 0xff0000ff, 0xff));
    const char *text =
        MODEL("", TEXTURE("Textures/t.png") WALL("pid='4' pindex='0'", "p1='0' p2='1'", ""), ITEM);
    const model_part *part = fixture_model(test, PACK(test, ROOT, text, "3D/Textures/t.png", "t.png"))->parts;
    const material_map *map = &part->material->maps[MAP_COLOR];
    assert_rgb(map_at(map, vertex_at(part->mesh, VEC3(1, 0, 0)).uvs[0]), 0, 1, 0);
    assert_rgb(map_at(map, vertex_at(part->mesh, VEC3(0, 0, 2)).uvs[0]), 1, 0, 0);
    assert_true(map->texture->options.wrap_u == WRAP_MIRROR && map->texture->options.nearest);
    assert_string_equal(test->warnings, "");
    fixture_model(test, PACK(test, ROOT, text));
    assert_contains(test->warnings, "Textures/t.png, which the archive lacks");
}

static vec4 color_of_group_9(fixture *test, const char *resources) {
    const char *text = fixture_format(test,
                                      MODEL("",
                                            "<basematerials id='5'><base displaycolor='#00FF00'/>"
                                            "<base displaycolor='#0000FF'/></basematerials>" COLORS
                                            "%s" WALL("pid='9' pindex='0'", "", ""),
                                            ITEM),
                                      resources);
    return fixture_model(test, PACK(test, ROOT, text))->parts->mesh->colors[0];
}

static void composites_and_layers_mix_in_linear_light(void **state) {
    const vec4 composite = color_of_group_9(*state, "<m:compositematerials id='9' matid='5' matindices='1 0'>"
                                                    "<m:composite values='0.3 0.1'/></m:compositematerials>");
    assert_rgb(composite, 0, 0.25F, 0.75F);
    const vec4 layered = color_of_group_9(
        *state, "<m:multiproperties id='9' pids='5 6'><m:multi pindices='0 1'/></m:multiproperties>");
    assert_rgb(layered, 0, 0.8F, 0.2F * LINEAR_128);
}

static void a_slicers_modifiers_are_not_drawn(void **state) {
    fixture *test = *state;
    const model *loaded =
        fixture_model(test, PACK(test, ROOT, MODEL("", PLAIN_WALL, ITEM), "Metadata/Slic3r_PE_model.config",
                                 "<config><object id='1'><volume firstid='0' lastid='0'><metadata "
                                 "key='volume_type' value='ModelPart'/></volume>"
                                 "<volume firstid='1' lastid='1'><metadata key='volume_type' "
                                 "value='SupportBlocker'/></volume></object></config>"));
    assert_near(total_area(loaded->parts->mesh), 1, 0);
    assert_string_equal(test->warnings, "");
    loaded = fixture_model(
        test, PACK(test, ROOT,
                   MODEL("",
                         WALL("", "paint_color='4'",
                              "") "<object id='2'><components><component objectid='1'/><component "
                                  "objectid='1'/></components></object>",
                         "<item objectid='2'/>"),
                   "Metadata/model_settings.config",
                   "<config><object id='2'><part id='1' subtype='normal_part'/><part id='1' "
                   "subtype='negative_part'/></object></config>"));
    assert_int_equal(loaded->part_count, 1);
    assert_contains(test->warnings, "negative volumes are not cut out");
    assert_contains(test->warnings, "has painted");
}

static vec3 size_in_scene(fixture *test, const char *object) {
    tsr_scene *scene = fixture_scene(test, fixture_format(test, "objects: [%s]", object));
    const vec3 size =
        box_size(affine_box(scene->instances[0].world_from_object, scene->instances[0].mesh->bounds));
    tsr_scene_free(scene);
    return size;
}

static void it_is_stood_upright_once_and_converted_to_meters_when_asked(void **state) {
    fixture *test = *state;
    PACK(test, ROOT, MODEL("unit='inch'", PLAIN_WALL, ITEM));
    assert_vec3_near(size_in_scene(test, "{mesh: model.3mf}"), VEC3(1, 2, 0), 0);
    assert_vec3_near(size_in_scene(test, "{mesh: model.3mf, up: z}"), VEC3(1, 2, 0), 0);
    assert_vec3_near(size_in_scene(test, "{up: z, children: [{mesh: model.3mf}]}"), VEC3(1, 2, 0), 0);
    assert_vec3_near(size_in_scene(test, "{mesh: model.3mf, up: y}"), VEC3(1, 0, 2), 0);
    assert_vec3_near(size_in_scene(test, "{mesh: model.3mf, units: meters}"), VEC3(0.0254F, 0.0508F, 0),
                     1e-7);
    fixture_write(test, "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_vec3_near(size_in_scene(test, "{mesh: a.obj, units: meters}"), VEC3(1, 1, 0), 0);
    assert_contains(test->warnings, "a.obj states no unit");
}

static void a_bad_model_is_refused_with_the_place_and_the_cause(void **state) {
    static const char *const CASES[][2] = {
        {MODEL("",
               "<object id='1'><mesh>" VERTICES
               "<triangles>\n<triangle v1='0' v2='1' v3='4'/></triangles></mesh></object>",
               ITEM),
         ROOT ":2:1: vertex index 4 is out of range"},
        {MODEL("", "<object id='1'><mesh><vertices><vertex x='0,5'/></vertices></mesh></object>", ""),
         "with a point"},
        {MODEL("", COLORS WALL("", "", "pid='6' p1='2'"), ITEM),
         "triangle 2: property index 2 is out of range"},
        {MODEL("", PLAIN_WALL PLAIN_WALL, ITEM), "the id 1 is a duplicate"},
        {MODEL("", "", ITEM), "has no object with the id 1"},
        {MODEL("", PLAIN_WALL, ""), "its build is empty"},
        {MODEL("", "<object id='1'><mesh><beamlattice/></mesh></object>", ITEM),
         "<beamlattice> is not drawn"},
        {MODEL("", "<object id='1'><components><component objectid='1'/></components></object>", ITEM),
         "a component of itself"},
        {MODEL("", "", "<item objectid='1' p:path='/gone.model'/>"), "lacks the part '/gone.model'"},
        {MODEL("", "", "<item objectid='1' p:path='../../a.model'/>"), "leads outside the archive"},
        {MODEL("", TEXTURE("/%2e%2e/t.png"), ""), "leads outside the archive"},
        {MODEL("", TEXTURE("file:///t.png"), ""), "leads outside the archive"},
        {"<!DOCTYPE model [<!ENTITY a 'b'>]><model/>", "DOCTYPE"},
        {"<model><resources>", "truncated"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(fixture_model_error(*state, PACK(*state, ROOT, CASES[i][0])), CASES[i][1]);
    }
}

static void components_that_multiply_past_the_limit_are_refused(void **state) {
    fixture *test = *state;
    const char *objects = PLAIN_WALL;
    for (int id = 2; id <= 40; id++) {
        objects = fixture_format(
            test,
            "%s<object id='%d'><components><component objectid='%d'/><component objectid='%d'/>"
            "</components></object>",
            objects, id, id - 1, id - 1);
    }
    const char *text = fixture_format(test, MODEL("", "%s", "<item objectid='40'/>"), objects);
    assert_contains(fixture_model_error(test, PACK(test, ROOT, text)), "more parts than the limit");
}

// Changes a field of the one entry, in its own header and in the directory.
static const char *with_field(fixture *test, size_t offset, uint32_t value) {
    PACK(test, ROOT, MODEL("", PLAIN_WALL, ITEM));
    const file_contents file = fixture_contents(test, "model.3mf");
    char *bytes = arena_copy(&test->memory, file.bytes, file.size, 1, &test->error);
    assert_ok(bytes, test->error);
    uint32_t directory;
    memcpy(&directory, bytes + file.size - 6, sizeof directory);
    memcpy(bytes + offset, &value, sizeof value);
    memcpy(bytes + directory + offset + 2, &value, sizeof value);
    return fixture_write_bytes(test, "changed.3mf", bytes, file.size);
}

static void a_bad_archive_is_refused(void **state) {
    enum { CHECKSUM = 14, EXPANDED_SIZE = 22 };
    fixture *test = *state;
    assert_contains(fixture_model_error(test, with_field(test, EXPANDED_SIZE, 1 << 30)),
                    "expands past the limit of 64 MiB");
    assert_contains(fixture_model_error(test, with_field(test, EXPANDED_SIZE, 100)), "damaged");
    assert_contains(fixture_model_error(test, with_field(test, CHECKSUM, 1)), "damaged");
    const file_contents whole = fixture_contents(test, "model.3mf");
    assert_contains(
        fixture_model_error(test, fixture_write_bytes(test, "cut.3mf", whole.bytes, whole.size - 9)),
        "truncated");
    assert_contains(fixture_model_error(test, PACK(test, "../escape", "")),
                    "'../escape' leads outside the archive");
    assert_contains(fixture_model_error(test, fixture_write(test, "text.3mf", "<model/>")),
                    "not a ZIP archive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(components_lie_in_other_parts_and_share_their_meshes),
        FIXTURE_TEST(base_materials_are_srgb_and_a_triangle_may_choose_its_own),
        FIXTURE_TEST(a_color_group_colors_each_corner),
        FIXTURE_TEST(a_packed_texture_has_v_pointing_up),
        FIXTURE_TEST(composites_and_layers_mix_in_linear_light),
        FIXTURE_TEST(a_slicers_modifiers_are_not_drawn),
        FIXTURE_TEST(it_is_stood_upright_once_and_converted_to_meters_when_asked),
        FIXTURE_TEST(a_bad_model_is_refused_with_the_place_and_the_cause),
        FIXTURE_TEST(components_that_multiply_past_the_limit_are_refused),
        FIXTURE_TEST(a_bad_archive_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
