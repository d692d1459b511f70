// Scenes as programs and people write them.
#include "support/models.h"
#include "support/scenes.h"

static void json_may_escape_a_character_as_a_surrogate_pair(void **state) {
    static const char *const CASES[][2] = {
        {"{\"objects\": [{\"name\": \"a \\ud83d\\ude00\\uD83C\\uDF0D \\u00e9\", \"shape\": \"box\"}]}",
         "a \U0001f600\U0001f30d \u00e9"},
        {"{\n\t\"objects\":[\n\t\t{\"name\":\"\\\\\\ud83d\\ude00\\/\",\"shape\":\"box\"}\n\t]\n}",
         "\\\U0001f600/"},
        {"objects: [{name: '\\ud83d\\ude00', shape: box}, {name: \"\\ud83d\\ude00\", shape: box}]",
         "\\ud83d\\ude00"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        tsr_scene *scene = fixture_scene(*state, CASES[i][0]);
        assert_string_equal(scene->objects[0].name, CASES[i][1]);
        tsr_scene_free(scene);
    }
    assert_contains(fixture_scene_error(*state, "objects: [{name: \"\\ud83d\\ude00\", shap: box}]", NULL),
                    ":1:34: ");
    assert_contains(fixture_scene_error(*state, "objects: [{name: \"\\ud83d\", shape: box}]", NULL),
                    "needs its pair");
}

static void a_comment_that_begins_like_a_colour_is_a_comment(void **state) {
    static const char *const SCENES[] = {
        "objects: #facade of the house\n  - {shape: box}\n",
        "objects: #facade\n\n# one\n- shape: box\n  material: #202612, darker\n    roughness: 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        tsr_scene *scene = fixture_scene(*state, SCENES[i]);
        assert_int_equal(scene->instance_count, 1);
        tsr_scene_free(scene);
    }
    static const char *const MISTAKES[] = {"lights:\n- color: #facade\n- type: point\n",
                                           "image:\n  background: #ffffff white\n",
                                           "image: {background: #102030,\n  width: 4}\n"};
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        assert_contains(fixture_scene_error(*state, MISTAKES[i], NULL), "put the colour in quotes");
    }
}

static void null_has_three_spellings(void **state) {
    assert_contains(fixture_scene_error(*state, "objects: [{name: NULL, shape: box}]", NULL), "is empty");
    tsr_scene *scene = fixture_scene_with(
        *state, "camera: {fov: bad}\nobjects: [{name: 'Null', shape: box}]\n", "camera=Null");
    assert_string_equal(scene->objects[0].name, "Null");
    tsr_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(json_may_escape_a_character_as_a_surrogate_pair),
        FIXTURE_TEST(a_comment_that_begins_like_a_colour_is_a_comment),
        FIXTURE_TEST(null_has_three_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
