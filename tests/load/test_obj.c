#include "load/formats/scan.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/scenes.h"

#include <stdio.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n"

// Two triangles that meet along Y at about 27 degrees.
#define ROOF "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 2 0 -1\n"

static const char *write_obj(fixture *test, const char *text) {
    fixture_restart(test, 2, test->context->isa);
    return fixture_write(test, "model.obj", text);
}

static const mesh *load_mesh(fixture *test, const char *text) {
    return fixture_model(test, write_obj(test, text))->parts[0].mesh;
}

static const material *load_material(fixture *test, const char *statements) {
    fixture_write(test, "my paints.mtl",
                  fixture_format(test, "newmtl other\nKd 0 0 0\nnewmtl old paint\n%s\n", statements));
    const char *text =
        "mtllib my paints.mtl\nusemtl old paint\n" CORNERS "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
    return fixture_model(test, write_obj(test, text))->parts[0].material;
}

static void numbers_read_as_the_c_library_reads_them(void **state) {
    fixture *test = *state;
    static const char *const WORDS[] = {"0",          "-0.5",         "7.",
                                        ".25",        "+3",           "1234567.12345678",
                                        "12345678.5", "0.123456789",  "-99999999",
                                        "1e3",        "2.5E-7",       "0.000001",
                                        "00012.50",   "3.4028234e38", "123456789012345678901234567890"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        span word = span_of(fixture_format(test, "%s", WORDS[i]));
        double value = NAN;
        assert_true(scan_number(&word, &value) && word.at == word.end);
        assert_near((float)value, strtof(WORDS[i], NULL), 0);
    }
    static const char *const OTHERS[] = {"-",  ".",   "1.2.3",  "1,5",  "1:",   "1/2",
                                         "1e", "nan", "1.#IND", "1e39", "4\xb5"};
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        span word = span_of(fixture_format(test, "%s", OTHERS[i]));
        assert_false(scan_number(&word, &(double){0}));
    }
}

static void corners_name_their_own_uvs_and_normals_from_either_end(void **state) {
    const mesh *shape = load_mesh(
        *state, CORNERS "vt 0.5 0.25\nvt 0 0\nvn 0 0 1\nvn 0 3 4\nf -4/1/-1 2/-1/1 -2/2/1\nv 9 9 9\n");
    assert_vec3_near(front_area(shape), VEC3(0, 0, 0.5F), 0);
    assert_uv(vertex_at(shape, VEC3(0, 0, 0)).uvs[0], 0.5F, 0.75F);
    assert_vec3_near(vertex_at(shape, VEC3(0, 0, 0)).normal, VEC3(0, 0.6F, 0.8F), 1e-6);
}

static void a_concave_polygon_covers_just_itself(void **state) {
    const mesh *shape = load_mesh(*state, "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\n");
    assert_near(total_area(shape), 4, 1e-6);
}

static void marks_line_ends_continuations_and_comments_are_passed_over(void **state) {
    fixture *test = *state;
    const mesh *shape = load_mesh(test, "\xef\xbb\xbfv 0 0 0\r\nv 1 \\\r\n 0 0\r\n# C:\\models\\\r\nv\t0 1 0 "
                                        "# top\r\nv 1 1 0\r\nf 1 2 \\\r\n4   3 # 1 2");
    assert_vec3_near(front_area(shape), VEC3(0, 0, 1), 0);
    assert_string_equal(test->warnings, "");
}

static void smoothing_groups_choose_the_hard_edges(void **state) {
    assert_int_equal(load_mesh(*state, ROOF "s 1\nf 1 2 3\nf 2 1 4\n")->vertex_count, 4);
    assert_int_equal(load_mesh(*state, ROOF "s 1\nf 1 2 3\ns 2\nf 2 1 4\n")->vertex_count, 6);
    assert_int_equal(load_mesh(*state, ROOF "s off\nf 1 2 3\nf 2 1 4\n")->vertex_count, 6);
}

static void vertex_colors_are_srgb(void **state) {
    const vec3 origin = {0};
    assert_rgb(vertex_at(load_mesh(*state, "v 0 0 0 1 0.50196 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), origin).color,
               1, LINEAR_128, 0);
    assert_rgb(vertex_at(load_mesh(*state, "v 0 0 0 255 128 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), origin).color,
               1, LINEAR_128, 0);
    assert_rgb(vertex_at(load_mesh(*state, CORNERS "#MRGB ffff8000\nf 1 2 3\n"), origin).color, 1, LINEAR_128,
               0);
}

static void lines_and_points_are_parts_of_their_own(void **state) {
    const model *loaded = fixture_model(*state, write_obj(*state, CORNERS "l 1 2 4\np 3\nf 1 2 3\n"));
    assert_int_equal(loaded->part_count, 3);
    assert_true(loaded->parts[0].mesh->topology == MESH_LINES && loaded->parts[0].mesh->primitive_count == 2);
    assert_true(loaded->parts[1].mesh->topology == MESH_POINTS && loaded->parts[1].mesh->positions[0].y == 1);
}

static void materials_and_relative_indices_carry_across_the_chunks_of_a_long_file(void **state) {
    fixture *test = *state;
    enum { FACES = 20000, ROOM = 80 };
    char *text = ARENA_NEW(&test->memory, char, FACES *ROOM, &test->error);
    assert_ok(text, test->error);
    for (int i = 0, used = 0; i < FACES; i++) {
        used += snprintf(text + used, ROOM, "%sv %d 0 0\nv %d 0 0\nv %d 1 0\nf -3 -2 -1\n",
                         i == 3000 ? "usemtl late\n" : "", i, i + 1, i);
    }
    const model *loaded = fixture_model(test, write_obj(test, text));
    assert_near(front_area(loaded->parts[0].mesh).z, 1500, 0);
    assert_near(front_area(loaded->parts[1].mesh).z, 8500, 0);
    memcpy(text + strlen(text), "v x\n", sizeof "v x\n");
    assert_contains(fixture_model_error(test, write_obj(test, text)), "model.obj:80002:");
}

static void classic_and_pbr_terms_become_metallic_roughness(void **state) {
    const material *classic = load_material(*state, "Kd 0.1 0.2 0.3\nKs 1 1 1\nNs 30\nKe 2");
    assert_rgb(classic->color, 0.1F, 0.2F, 0.3F);
    assert_rgb(classic->emissive, 2, 2, 2);
    assert_true(classic->metallic == 0 && classic->roughness == 0.5F && classic->alpha == ALPHA_OPAQUE);
    const material *modern = load_material(*state, "Ns 30\nPr 0.25\nPm 0.75");
    assert_true(modern->metallic == 0.75F && modern->roughness == 0.25F);
}

static void glass_models_transmit_and_other_materials_ignore_ni_and_tf(void **state) {
    fixture *test = *state;
    static const char *const OPAQUE[] = {"illum 2\nNi 1.5\nd 1\nTr 0\nTf 1 1 1", "illum 4\nNi 1\nTf 1 1 1",
                                         "illum 4\nNi 1.5\nTf 1 1 1", "illum 7\nNi 1.5\nTf 0 0 0",
                                         "illum 2\nTf spectral a.rfl\nNi"};
    for (size_t i = 0; i < COUNT_OF(OPAQUE); i++) {
        const material *surface = load_material(test, OPAQUE[i]);
        assert_true(surface->transmission == 0 && surface->ior == material_default().ior &&
                    surface->opacity == 1);
    }
    const material *solid = load_material(test, "Kd 0 0 0\nNs 100\nNi 1.33\nTf 0.5 1 0.5\nillum 7");
    assert_true(solid->transmission == 1 && solid->thickness > 0 && solid->ior == 1.33F &&
                solid->roughness == 0);
    assert_rgb(solid->color, 0.5F, 1, 0.5F);
    const material *window = load_material(test, "Kd 0 0 1\nd 0.25\nillum 4");
    assert_true(window->transmission == 0.75F && window->thickness == 0 && window->alpha == ALPHA_OPAQUE);
    assert_rgb(window->color, 0.75F, 0.75F, 1);
    assert_string_equal(test->warnings, "");
}

static void blender_writes_transmission_as_tf_and_blending_as_illum_9(void **state) {
    fixture_write(*state, "m.mtl",
                  "# Blender 3.4\nnewmtl a\nNi 1.45\nTf 0.75 0.75 0.75\nPc 0.5\nPcr 0.25\nillum 2\n"
                  "newmtl b\nNi 1.45\nd 0.5\nillum 9\n");
    const model_part *parts =
        fixture_model(*state,
                      write_obj(*state, "mtllib m.mtl\n" CORNERS "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 4\n"))
            ->parts;
    const material *glass = parts[0].material;
    assert_true(glass->transmission == 0.75F && glass->ior == 1.45F && glass->clearcoat == 0.5F &&
                glass->clearcoat_roughness == 0.25F);
    assert_true(parts[1].material->transmission == 0 && parts[1].material->alpha == ALPHA_BLEND);
}

static void d_outranks_tr(void **state) {
    assert_near(load_material(*state, "Tr 0.25")->opacity, 0.75, 0);
    const material *both = load_material(*state, "d 0.5\nTr 0.1");
    assert_true(both->opacity == 0.5F && both->alpha == ALPHA_BLEND);
}

static void a_texture_is_found_however_its_exporter_named_it(void **state) {
    fixture *test = *state;
    fixture_write_png(test, "Maps/Old Wood.png", TEXELS(0xff0000ff, 0, 0, 0));
    static const char *const NAMES[] = {"Maps/Old Wood.png",
                                        ".\\Maps\\Old Wood.png",
                                        "maps/OLD WOOD.PNG",
                                        "\"Maps/Old Wood.png\"",
                                        "C:\\Users\\me\\Maps\\Old Wood.png",
                                        "/gone/project/maps/Old Wood.png"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const material *surface = load_material(test, fixture_format(test, "map_Kd %s", NAMES[i]));
        assert_rgb(map_at(&surface->maps[MAP_COLOR], (vec2){0.25F, 0.25F}), 1, 0, 0);
    }
    assert_string_equal(test->warnings, "");
}

// The file's (1/4, 1/8), which we store as (1/4, 7/8), maps to its (3/4, 3/4): the top right texel.
static void map_options_scale_offset_and_clamp(void **state) {
    fixture_write_png(*state, "a.png", TEXELS(0xff, 0x00ff00ff, 0xff, 0xff));
    const material_map *map =
        &load_material(*state, "map_Kd -s 2 4 1 -o 0.25 0.25 -clamp on a.png")->maps[MAP_COLOR];
    assert_rgb(map_at(map, (vec2){0.25F, 0.875F}), 0, 1, 0);
    assert_int_equal(map->texture->options.wrap_v, WRAP_CLAMP);
}

static void a_bump_map_is_taken_for_what_it_holds(void **state) {
    fixture_write_png(*state, "normals.png", TEXELS(0x8080ffff, 0x9080f0ff, 0x7080f0ff, 0x8080ffff));
    fixture_write_png(*state, "heights.png", TEXELS(0xff, 0x808080ff, 0xffffffff, 0xff));
    const material *bent = load_material(*state, "bump -bm 0.5 normals.png");
    assert_true(bent->maps[MAP_NORMAL].texture && !bent->maps[MAP_HEIGHT].texture &&
                bent->normal_strength == 0.5F);
    const material *raised = load_material(*state, "map_Bump heights.png -bm 2");
    assert_true(raised->maps[MAP_HEIGHT].texture && !raised->maps[MAP_NORMAL].texture);
    assert_near(raised->height_scale, 2 * 0.004 * sqrt(2), 1e-6);
}

static void a_map_of_opacity_is_the_images_alpha_or_else_its_grey(void **state) {
    fixture_write_png(*state, "leaf.png", TEXELS(0xffffff00, 0xff, 0xff, 0xff));
    fixture_write_png(*state, "veil.png", TEXELS(0x333333ff, 0x808080ff, 0x808080ff, 0x808080ff));
    const material *leaf = load_material(*state, "map_d leaf.png");
    assert_true(leaf->alpha == ALPHA_MASK && map_at(&leaf->maps[MAP_OPACITY], (vec2){0.25F, 0.25F}).x == 0);
    const material *veil = load_material(*state, "map_d veil.png");
    assert_int_equal(veil->alpha, ALPHA_BLEND);
    assert_near(map_at(&veil->maps[MAP_OPACITY], (vec2){0.25F, 0.25F}).x, 0.2, 1e-3);
}

static void a_hash_is_part_of_a_name_until_its_extension(void **state) {
    fixture *test = *state;
    fixture_write_png(test, "Map #3.png", TEXELS(0xff0000ff, 0, 0, 0));
    fixture_write_png(test, "#4.png", TEXELS(0xff0000ff, 0, 0, 0));
    fixture_write_png(test, "bare", TEXELS(0xff0000ff, 0, 0, 0));
    static const char *const NAMES[] = {"Map #3.png", "-s 1 1 Map #3.png # was old.png", "\"Map #3.png\"",
                                        "#4.png -clamp on", "bare # no extension"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const material *surface = load_material(test, fixture_format(test, "map_Kd %s", NAMES[i]));
        assert_rgb(map_at(&surface->maps[MAP_COLOR], (vec2){0.25F, 0.25F}), 1, 0, 0);
    }
    fixture_write(test, "Box #2.mtl", "newmtl Material #25\nKd 0 1 0\n");
    const char *text = "mtllib Box #2.mtl # was old.mtl\nusemtl Material #25\n" CORNERS "f 1 2 3\n";
    assert_rgb(fixture_model(test, write_obj(test, text))->parts->material->color, 0, 1, 0);
    assert_string_equal(test->warnings, "");
}

static void a_lone_material_needs_no_usemtl(void **state) {
    static const struct {
        const char *library, *statement;
        float green;
    } CASES[] = {{"newmtl a\nKd 0 1 0\n", "", 1},
                 {"newmtl a\nKd 0 1 0\nnewmtl b\n", "", 0.5F},
                 {"newmtl a\nKd 0 1 0\n", "usemtl (null)\n", 0.5F},
                 {"newmtl a\nKd 0 0 0\n", "v 0 0 0 1 0 0\n", 1}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        fixture_write(*state, "m.mtl", CASES[i].library);
        const char *text = fixture_format(*state, "mtllib m.mtl\n" CORNERS "%sf 1 2 3\n", CASES[i].statement);
        assert_near(fixture_model(*state, write_obj(*state, text))->parts->material->color.y, CASES[i].green,
                    0);
    }
}

static void a_texture_takes_the_place_of_vertex_colors(void **state) {
    fixture_write_png(*state, "a.png", TEXELS(0xff0000ff, 0, 0, 0));
    fixture_write(*state, "m.mtl", "newmtl scan\nmap_Kd a.png\nnewmtl patch\nKd 1 1 1\n");
    const model *scan = fixture_model(
        *state, write_obj(*state, "mtllib m.mtl\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nvt 0 0\n"
                                  "usemtl scan\nf 1/1 2/1 3/1\nusemtl patch\nf 1 3 2\n"));
    assert_null(scan->parts[0].mesh->colors);
    assert_rgb(scan->parts[1].mesh->colors[0], 1, 0, 0);
}

static void a_scenes_material_tints_vertex_colors_only_if_it_has_a_color(void **state) {
    write_obj(*state, "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n");
    tsr_scene *scene = fixture_scene(
        *state, "materials: {dull: {roughness: 1}}\nobjects: [{mesh: model.obj, material: dull}, "
                "{shape: box, material: dull}, {mesh: model.obj, material: {color: [0.5, 0.5, 0.5]}}]");
    for (int i = 0; i < 3; i++) {
        assert_near(scene->instances[i].material->color.x, i == 0 ? 1 : 0.5, 0);
    }
    assert_near(scene->instances[0].material->roughness, 1, 0);
    tsr_scene_free(scene);
}

static void imfchan_l_is_luminance_and_illum_0_is_unlit(void **state) {
    fixture_write_png(*state, "a.png", TEXELS(0xff0000ff, 0xff, 0xff, 0xff));
    const material *surface = load_material(*state, "illum 0\nmap_d -imfchan l a.png");
    assert_near(map_at(&surface->maps[MAP_OPACITY], (vec2){0.25F, 0.25F}).x, 0.2126, 1e-4);
    assert_true(surface->unlit);
    assert_false(load_material(*state, "illum 1")->unlit);
}

static void what_is_not_finite_is_left_out_or_rebuilt_and_counted(void **state) {
    fixture *test = *state;
    const model *loaded = fixture_model(
        test, write_obj(test, "v NaN -nan(ind) 1.#QNAN0\n" CORNERS
                              "v -inf 0 0\nvn nan nan nan\nvn 0 0 1\nvt -1.#IND00 0\n"
                              "f 1 2 3 4\nf 2/1/1 3/1/1 5/1/2 4/1/2\nf 2 3 6\nl 2 3 6\np 1 2\n"));
    assert_int_equal(loaded->part_count, 3);
    assert_true(loaded->parts[0].mesh->primitive_count == 1 && loaded->parts[1].mesh->primitive_count == 1);
    const mesh *square = loaded->parts[2].mesh;
    assert_near(total_area(square), 1, 0);
    assert_vec3_near(vertex_at(square, VEC3(0, 0, 0)).normal, VEC3(0, 0, 1), 1e-6);
    assert_contains(test->warnings, "left out (2 of them), with the faces, lines and points on them (4)");
    assert_contains(test->warnings, "normals that are not finite are rebuilt (1 of them)");
    assert_contains(test->warnings, "UVs that are not finite are taken as 0 (1 of them)");
}

static void what_is_missing_or_not_drawn_is_named_in_a_warning(void **state) {
    fixture *test = *state;
    load_material(test, "map_Kd gone.png\ndisp a.png");
    assert_contains(test->warnings, "gone.png");
    assert_contains(test->warnings, "'disp'");
    load_mesh(test, "mtllib lost.mtl\n" CORNERS "f 1 2 3\nsurf 0 1 0 1 1 2 3 4\n");
    assert_contains(test->warnings, "lost.mtl");
    assert_contains(test->warnings, "'surf'");
}

static void a_bad_file_is_refused_with_the_line_and_the_cause(void **state) {
    static const char *const CASES[][2] = {
        {CORNERS "f 1 2 5\n", ":5: vertex index 5 is out of range"},
        {CORNERS "f 0 1 2\n", "counted from 1"},
        {CORNERS "f 1 2 -5\n", "index -5 is out of range"},
        {CORNERS "f 1 2 4294967299\n", "index 4294967299 is out of range"},
        {CORNERS "f 1/1 2/1 3/1\n", "UV index 1 is out of range"},
        {CORNERS "f 1 2", "truncated"},
        {"v 0 0 0\nv 1 0", "truncated"},
        {"v 0 1e+39 0\n", ":1: expected a number, not '1e+39'; numbers must be finite"},
        {"v 0 nan 0\n", "none of its points is finite"},
        {"v 0,5 0 0\n", "with a point"},
        {"", "nothing to draw"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(fixture_model_error(*state, write_obj(*state, CASES[i][0])), CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(numbers_read_as_the_c_library_reads_them),
        FIXTURE_TEST(corners_name_their_own_uvs_and_normals_from_either_end),
        FIXTURE_TEST(a_concave_polygon_covers_just_itself),
        FIXTURE_TEST(marks_line_ends_continuations_and_comments_are_passed_over),
        FIXTURE_TEST(smoothing_groups_choose_the_hard_edges),
        FIXTURE_TEST(vertex_colors_are_srgb),
        FIXTURE_TEST(lines_and_points_are_parts_of_their_own),
        FIXTURE_TEST(materials_and_relative_indices_carry_across_the_chunks_of_a_long_file),
        FIXTURE_TEST(classic_and_pbr_terms_become_metallic_roughness),
        FIXTURE_TEST(glass_models_transmit_and_other_materials_ignore_ni_and_tf),
        FIXTURE_TEST(blender_writes_transmission_as_tf_and_blending_as_illum_9),
        FIXTURE_TEST(d_outranks_tr),
        FIXTURE_TEST(a_texture_is_found_however_its_exporter_named_it),
        FIXTURE_TEST(map_options_scale_offset_and_clamp),
        FIXTURE_TEST(a_bump_map_is_taken_for_what_it_holds),
        FIXTURE_TEST(a_map_of_opacity_is_the_images_alpha_or_else_its_grey),
        FIXTURE_TEST(a_hash_is_part_of_a_name_until_its_extension),
        FIXTURE_TEST(a_lone_material_needs_no_usemtl),
        FIXTURE_TEST(a_texture_takes_the_place_of_vertex_colors),
        FIXTURE_TEST(a_scenes_material_tints_vertex_colors_only_if_it_has_a_color),
        FIXTURE_TEST(imfchan_l_is_luminance_and_illum_0_is_unlit),
        FIXTURE_TEST(what_is_not_finite_is_left_out_or_rebuilt_and_counted),
        FIXTURE_TEST(what_is_missing_or_not_drawn_is_named_in_a_warning),
        FIXTURE_TEST(a_bad_file_is_refused_with_the_line_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
