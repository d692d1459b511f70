#include "support/command.h"

#include "review/folder.h"
#include "tessera/image.h"

#include <jansson.h>

#define SMALL "image: {width: 16, height: 12}\nao: {quality: draft}\nobjects: [{shape: box}]\n"

static void bless(fixture *test, const char *scene) {
    fixture_write(test, scene, SMALL);
    assert_status(RUN_TESSERA(test, "test", ".", "--update"), 0);
}

static void change_one_level(fixture *test, const char *golden) {
    tsr_image *image = tsr_image_read(fixture_path(test, golden), &test->error);
    assert_ok(image, test->error);
    ((uint8_t *)image->pixels)[3 * (5 * 16 + 7)] ^= 1;
    assert_ok(tsr_image_write(image, fixture_path(test, golden), &test->error), test->error);
    tsr_image_free(image);
}

// Files are replaced by renaming, so one that is written again gets another inode.
static uint64_t sum_of_inodes(fixture *test) {
    path_list files = {0};
    assert_ok(folder_list(&test->memory, test->folder, NULL, &files, &test->error), test->error);
    uint64_t sum = 0;
    for (size_t index = 0; index < files.count; index++) {
        file_identity identity;
        assert_true(path_identity(fixture_path(test, files.items[index]), &identity));
        sum += identity.inode * (index + 1);
    }
    ARRAY_FREE(files);
    return sum;
}

static void one_level_in_one_pixel_fails_with_status_1(void **state) {
    bless(*state, "room.scene.yaml");
    assert_status(RUN_TESSERA(*state, "test", "."), 0);
    assert_false(fixture_has_file(*state, "tessera-test/index.html"));

    change_one_level(*state, "golden/room.png");
    const command_result result = RUN_TESSERA(*state, "test", ".");
    assert_status(result, 1);
    assert_contains(result.output, "within 1x1 at (7, 5); largest difference 1/255");
    assert_true(fixture_has_file(*state, "tessera-test/room.actual.png"));
    assert_true(fixture_has_file(*state, "tessera-test/index.html"));
    assert_status(RUN_TESSERA(*state, "test", ".", "--max-delta", "1"), 0);
}

static void a_broken_scene_gives_2_and_does_not_stop_the_rest(void **state) {
    fixture_write(*state, "a.scene.yaml", "objects: [{shape: box, scael: 2}]");
    fixture_write(*state, "b.scene.yaml", SMALL);
    const command_result result = RUN_TESSERA(*state, "test", ".");
    assert_status(result, 2);
    assert_contains(result.errors, "a.scene.yaml:1:24: unknown key 'scael'");
    assert_contains(result.output, "1 error, 1 missing");
    assert_status(RUN_TESSERA(*state, "test", "b.scene.yaml"), 1);
}

static void a_second_update_touches_no_file(void **state) {
    bless(*state, "room.scene.yaml");
    change_one_level(*state, "golden/room.png");
    const uint64_t spoiled = sum_of_inodes(*state);
    const command_result first = RUN_TESSERA(*state, "test", ".", "--update");
    assert_status(first, 0);
    assert_contains(first.output, "updated  room.scene.yaml: 1 pixel changed");
    const uint64_t updated = sum_of_inodes(*state);
    assert_true(updated != spoiled);

    assert_status(RUN_TESSERA(*state, "test", ".", "--update"), 0);
    assert_true(sum_of_inodes(*state) == updated);
}

static void an_update_never_blesses_a_warning(void **state) {
    fixture_write(*state, "part.obj", "mtllib gone.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fixture_write(*state, "a.scene.yaml", "image: {width: 8, height: 8}\nobjects: [{mesh: part.obj}]");
    fixture_write(*state, "b.scene.yaml", "image: {width: 8, height: 8}\nobjects: [{mesh: part.obj}]");
    assert_contains(RUN_TESSERA(*state, "test", ".", "--update").output, "2 errors");
    assert_false(fixture_has_file(*state, "golden"));
    assert_status(RUN_TESSERA(*state, "test", ".", "--update", "--no-strict"), 0);
}

static void finding_no_scene_is_an_error_but_an_empty_shard_is_not(void **state) {
    assert_status(RUN_TESSERA(*state, "test", "."), 2);
    fixture_write(*state, "room.scene.yaml", SMALL);
    assert_status(RUN_TESSERA(*state, "test", ".", "--filter", "hall"), 2);
    assert_status(RUN_TESSERA(*state, "test", ".", "--shard", "0/2"), 2);
    assert_status(RUN_TESSERA(*state, "test", ".", "--shard", "2/2", "--junit", "empty.xml"), 0);
    assert_contains(fixture_read(*state, "empty.xml"), "tests=\"0\"");
}

static void names_stay_text_in_every_report(void **state) {
    bless(*state, "<b>&\"'.scene.yaml");
    change_one_level(*state, "golden/<b>&\"'.png");
    assert_status(RUN_TESSERA(*state, "test", ".", "--out", "out", "--junit", "r.xml", "--json", "r.json"),
                  1);
    assert_contains(fixture_read(*state, "out/index.html"), ">&lt;b&gt;&amp;&quot;&#39;.scene.yaml<");
    assert_contains(fixture_read(*state, "r.xml"), "<testcase name=\"&lt;b&gt;&amp;&quot;&#39;.scene.yaml\"");
    assert_contains(fixture_read(*state, "r.xml"), "tests=\"1\" failures=\"1\" errors=\"0\"");

    json_t *report = json_loads(fixture_read(*state, "r.json"), 0, NULL);
    const char *name = NULL;
    int changed = 0;
    assert_int_equal(json_unpack(report, "{s[{ss s{si}}]}", "results", "name", &name, "difference",
                                 "changed_pixels", &changed),
                     0);
    assert_string_equal(name, "<b>&\"'.scene.yaml");
    assert_int_equal(changed, 1);
    json_decref(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(one_level_in_one_pixel_fails_with_status_1),
        FIXTURE_TEST(a_broken_scene_gives_2_and_does_not_stop_the_rest),
        FIXTURE_TEST(a_second_update_touches_no_file),
        FIXTURE_TEST(an_update_never_blesses_a_warning),
        FIXTURE_TEST(finding_no_scene_is_an_error_but_an_empty_shard_is_not),
        FIXTURE_TEST(names_stay_text_in_every_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
