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

static void a_count_that_would_fill_memory_meets_the_limit(void **state) {
    use_built_importer(*state);
    const char *path = fixture_write(*state, "huge.off", "OFF\n400000000 1 0\n0 0 0\n");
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
        FIXTURE_TEST(a_collada_file_keeps_its_place_and_its_texture),
        FIXTURE_TEST(a_count_that_would_fill_memory_meets_the_limit),
        FIXTURE_TEST(whatever_becomes_of_the_importer_is_one_error),
        FIXTURE_TEST(the_importer_is_found_beside_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
