#include "scene/scene.h"
#include "support/command.h"
#include "support/scenes.h"

// A sphere wholly above the horizon hides cos(angle from the normal) * (radius / distance)^2.
static const char SCENE[] = "ao: {quality: high}\n"
                            "objects:\n"
                            "  - {name: floor, shape: plane, size: 4}\n"
                            "  - {name: ball, shape: sphere, radius: 1, translate: [1, 1.5, -0.5]}\n";

static float open_on_floor(float x, float z) {
    const float distance = vec3_length((vec3){x - 1, 1.5F, z + 0.5F});
    return 1 - 1.5F / (distance * distance * distance);
}

static void read_texture(fixture *test, const char *name, int width, int height, float *texels) {
    tsr_image *image = tsr_image_read(fixture_path(test, name), &test->error);
    assert_ok(image, test->error);
    assert_true(image->width == width && image->height == height && image->channels == 1);
    for (int i = 0; i < width * height; i++) {
        texels[i] = image->type == TSR_FLOAT ? ((float *)image->pixels)[i]
                                             : (float)((uint8_t *)image->pixels)[i] / 255;
    }
    tsr_image_free(image);
}

static void a_texture_holds_the_open_share_at_each_uv(void **state) {
    enum { WIDTH = 48, HEIGHT = 32 };
    fixture_write(*state, "a.scene.yaml", SCENE);
    const char *const names[] = {"floor.png", "floor.pfm"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_status(RUN_TESSERA(*state, "bake", "a.scene.yaml", "--object", "floor", "--size", "48x32",
                                  "--strict", "-o", names[i]),
                      0);
        float texels[HEIGHT][WIDTH];
        read_texture(*state, names[i], WIDTH, HEIGHT, &texels[0][0]);
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                assert_near(
                    texels[y][x],
                    open_on_floor(4 * ((float)x + 0.5F) / WIDTH - 2, 4 * ((float)y + 0.5F) / HEIGHT - 2),
                    0.025);
            }
        }
    }
}

// The square's island is texels 4 to 7 of 16 each way, and a wide roof hides all of its sky.
static void islands_are_padded(void **state) {
    fixture_write(*state, "square.obj",
                  "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nvt 0.25 0.75\nvt 0.25 0.5\nvt 0.5 0.5\nvt 0.5 0.75\nf "
                  "1/1 2/2 3/3 4/4\n");
    fixture_write(*state, "a.scene.yaml",
                  "objects: [{mesh: square.obj}, {shape: plane, size: 100, translate: [0, 0.1, 0]}]\n");
    assert_status(RUN_TESSERA(*state, "bake", "a.scene.yaml", "--object", "1", "--size", "16x16", "--padding",
                              "2", "-o", "a.png"),
                  0);
    float texels[16][16];
    read_texture(*state, "a.png", 16, 16, &texels[0][0]);
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
            assert_near(texels[y][x], min_int(x, y) >= 2 && max_int(x, y) <= 9 ? 0 : 1, 0.01);
        }
    }
}

static void a_ply_reads_back_with_the_open_share_as_its_colour(void **state) {
    fixture_write(*state, "a.scene.yaml", SCENE);
    assert_status(RUN_TESSERA(*state, "bake", "a.scene.yaml", "--object", "floor", "--set",
                              "objects.floor.scale=[-1,1,1]", "-o", "floor.ply"),
                  0);
    tsr_scene *scene = fixture_scene(*state, "objects: [{mesh: floor.ply}]\n");
    const mesh *floor = scene->instances[0].mesh;
    assert_int_equal(floor->vertex_count, 4);
    assert_int_equal(floor->primitive_count, 2);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(floor->colors[i].y, open_on_floor(floor->positions[i].x, floor->positions[i].z), 0.02);
        assert_near(floor->uvs[0][i].y, floor->positions[i].z / 4 + 0.5F, 0);
    }
    const vec3 first = floor->positions[floor->indices[0]];
    assert_true(vec3_cross(vec3_subtract(floor->positions[floor->indices[1]], first),
                           vec3_subtract(floor->positions[floor->indices[2]], first))
                    .y > 0);
    tsr_scene_free(scene);
}

static void overlapping_uvs_are_warned_of(void **state) {
    fixture_write(*state, "a.scene.yaml", SCENE);
    const command_result result =
        RUN_TESSERA(*state, "bake", "a.scene.yaml", "--size", "15x15", "-o", "a.png");
    assert_status(result, 0);
    assert_contains(result.errors, "UVs overlap");
}

static void what_cannot_be_baked_is_refused(void **state) {
    fixture_write(*state, "a.scene.yaml", SCENE);
    fixture_write(*state, "bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fixture_write(*state, "tiled.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 9 0\nvt 0 9\nf 1/1 2/2 3/3\n");
    const char *const cases[][4] = {
        {"bare.obj", "--quiet", "a.png", "bare.obj: object 1 has no UV set 0"},
        {"tiled.obj", "--quiet", "a.png", "the UVs of object 1 repeat"},
        {"a.scene.yaml", "--object=flor", "a.png", "no object has the name or id 'flor'"},
        {"a.scene.yaml", "--material=gold", "a.png", "the material 'gold'"},
        {"a.scene.yaml", "--set=ao.method=none", "a.ply", "nothing to bake"},
        {"a.scene.yaml", "--padding=2", "a.ply", "--padding is for a texture"},
        {"a.scene.yaml", "--set=objects.ball.repeat={count: 40000, turn: 1}", "a.ply",
         "the limit is 50000000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const command_result result =
            RUN_TESSERA(*state, "bake", cases[i][0], cases[i][1], "-o", cases[i][2]);
        assert_status(result, 2);
        assert_contains(result.errors, cases[i][3]);
        assert_false(fixture_has_file(*state, cases[i][2]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_texture_holds_the_open_share_at_each_uv),
        FIXTURE_TEST(islands_are_padded),
        FIXTURE_TEST(a_ply_reads_back_with_the_open_share_as_its_colour),
        FIXTURE_TEST(overlapping_uvs_are_warned_of),
        FIXTURE_TEST(what_cannot_be_baked_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
