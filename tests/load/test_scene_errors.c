#include "support/scenes.h"

#include <stdio.h>
#include <string.h>

#define ONE_BOX "objects: [{shape: box}]\n"

typedef struct mistake {
    const char *text;
    const char *message;
} mistake;

static void check_all(fixture *test, const mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_contains(fixture_scene_error(test, mistakes[i].text, NULL), mistakes[i].message);
    }
}

static void slips_of_syntax_name_their_cause(void **state) {
    static const mistake mistakes[] = {
        {"", ":1:1: the file is empty"},
        {"- a\n", "this is not a scene"},
        {"image:\n  background: #30343c\n" ONE_BOX,
         ":2:15: '#' starts a comment in YAML; put the colour in quotes"},
        {"ambient: {color: #ffd9a0, intensity: 1}\n" ONE_BOX, ":1:18: '#' starts a comment"},
        {"objects:\n\t- shape: box\n", ":2:1: this line is indented with a tab"},
        {"objects:\n  - shape: box\n\tsize: 2\n", ":3:1: this line is indented with a tab"},
        {ONE_BOX "ambient:\n  intensity: 0,5\n", "decimal comma"},
        {ONE_BOX "ambient: {intensity: 0,5}\n", "decimal comma"},
        {"objects: [{shape: box, translate: [0,5, 1, 2]}]", "decimal comma"},
        {ONE_BOX "image: {width: 1}\nimage: {height: 1}", ":3:1: duplicate key 'image'"},
        {"objects: [{shape: box, translate: [0, 1", ":1:35: the text ends too early"},
        {"objects:\n  - mesh: \"a.o", ":2:11: the text ends too early"},
        {"objects:\n  - shape:",
         "'shape' must be plane, box, sphere, cylinder, cone, capsule or torus, but is empty"},
        {"objects: [{mesh: \"C:\\models\\a.obj\"}]", "write paths with '/'"},
        {ONE_BOX "# caf\xe9 au lait\n", "a scene file is UTF-8 text"},
        {ONE_BOX "---\n" ONE_BOX, ":2:1: a second document"},
        {"```yaml\n" ONE_BOX "```\n", ":1:1: this line is a Markdown fence"},
        {"{\n  // a note\n  \"objects\": []\n}", ":2:1: '//' does not start a comment"},
        {"version:\xc2\xa0"
         "1\n" ONE_BOX,
         ":1:9: a no-break space"},
        {"objects: [{shape:\xc2\xa0"
         "box}]",
         "a no-break space"},
        {"objects: &loop [*loop]", "the anchor '&loop'"},
    };
    check_all(*state, mistakes, COUNT_OF(mistakes));
}

static void wrong_keys_and_values_are_placed_and_explained(void **state) {
    static const mistake mistakes[] = {
        {ONE_BOX "materials:\n  unused:\n    rougness: 1\n",
         "test.scene.yaml:4:5: unknown key 'rougness' in a material; did you mean 'roughness'?"},
        {"camera: {fov: 30}", "no 'objects' list"},
        {"novelty: 1\nversion: 2\n", ":2:10: unknown scene version '2'"},
        {"objects: [{shape: shpere}]", "did you mean 'sphere'?"},
        {"materials: {brick: {}}\nobjects: [{shape: box, material: bricks}]", "did you mean 'brick'?"},
        {"materials: {a: {base: b}, b: {base: a}}\n" ONE_BOX, "is its own base"},
        {ONE_BOX "image: {samples: 2}", "'samples' must be 1, 4, 8 or 16, but is '2'"},
        {ONE_BOX "image: {width: 1.5}", "a whole number from 1 to 16384"},
        {ONE_BOX "image: {exposure: .nan}", "numbers must be finite"},
        {"objects: [{shape: box, translate: [0, 1e999, 0]}]", "past the limit of 1e+15"},
        {"objects: [{scale: 1e10, children: [{shape: box, scale: 1e10}]}]", "reaches past the limit"},
        {"objects: [{shape: box, scale: [1, 0, 1]}]", "a 'scale' of 0"},
        {"objects: [{shape: box, radius: 1}]", ":1:24: 'radius' does not apply to a box"},
        {"objects: [{shape: box, mesh: a.obj}]", "only one of"},
        {"objects: [{shape: box, name: a}, {children: [{shape: box, name: a}]}]", "already named 'a'"},
        {"objects:\n- mesh: gone.obj", "test.scene.yaml:2:9: "},
        {"objects:\n- shape: box\n  material: {color_map: gone.png}", "test.scene.yaml:3:25: "},
        {ONE_BOX "lights: [{intensity: 2}]", "a light needs a 'type'"},
        {ONE_BOX "lights: [{type: point, direction: [0, 1, 0]}]", "does not apply to a point light"},
        {ONE_BOX "lights: [{type: directional, direction: [0, 0, 0]}]", "zero length"},
        {ONE_BOX "camera: {position: [1, 1, 1], target: [1, 1, 1]}", "the same as its 'target'"},
        {ONE_BOX "camera: {position: [0, 5, 0], up: [0, 1, 0]}", "along the camera's line of sight"},
        {ONE_BOX "camera: {from_model: 0}", "have 0 cameras"},
        {ONE_BOX "test: {cases: {../up: {}}}", "a case's name becomes a file's"},
        {"include: test.scene.yaml\n" ONE_BOX, "makes a cycle"},
        {"objects: [{include: ./test.scene.yaml}]", "makes a cycle"},
    };
    check_all(*state, mistakes, COUNT_OF(mistakes));
}

static void a_bad_override_is_blamed_on_its_flag(void **state) {
    static const mistake mistakes[] = {
        {"ao.qualty=high", "--set ao.qualty=high: unknown key 'qualty' in 'ao'; did you mean 'quality'?"},
        {"image.width=wide", "--set image.width=wide: 'width' must be a whole number"},
        {"objects.flor.scale=2", "did you mean 'floor'?"},
        {"objects.7.scale=2", "there is no item 7 in a list of 1"},
        {"image.width", "expected KEY=VALUE"},
        {"camera.position=[1,2", "--set camera.position=[1,2: the text ends too early"},
        {"image.width.x=3", "--set image.width.x=3: "},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_contains(fixture_scene_error(*state, "objects: [{name: floor, shape: box}]", mistakes[i].text),
                        mistakes[i].message);
    }
}

static void scenes_past_a_limit_are_refused_by_name(void **state) {
    static const mistake mistakes[] = {
        {"objects: [{shape: box, repeat: {count: [9999, 9999, 9999], turn: 1}}]",
         "instances is more than the limit of 4000000"},
        {"objects: [{children: [], lights: [{type: point}], repeat: {count: 70000, turn: 1}}]",
         "the limit of 65536 lights"},
        {"objects: [{repeat: {count: 3000, turn: 1}, children: [{mesh: unread.obj, repeat: {count: 3000, "
         "turn: 1}}]}]",
         "9000000 instances"},
        {"objects: [{mesh: unread.obj}, {shape: torus, segments: 3000}, {shape: sphere, segments: 3000}]",
         "the limit of 16000000 triangles"},
        {"objects: [{shape: sphere, segments: 8000}]", "the limit of 16000000 triangles"},
        {"objects: [{shape: sphere, segments: 256, repeat: {count: 100000, turn: 1}}]",
         "the limit of 4000000000"},
    };
    check_all(*state, mistakes, COUNT_OF(mistakes));

    char text[2048] = "";
    memset(text, '[', 1000);
    assert_contains(fixture_scene_error(*state, text, NULL), "the limit of 64 levels");

    int used = snprintf(text, sizeof text, "a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
        used +=
            snprintf(text + used, sizeof text - (size_t)used, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    }
    assert_contains(fixture_scene_error(*state, text, NULL), "aliases expand to more than the limit");
}

static void includes_that_double_at_each_level_are_refused(void **state) {
    fixture_write(*state, "0.yaml", ONE_BOX);
    for (int level = 1; level <= 40; level++) {
        char name[32];
        char text[64];
        snprintf(name, sizeof name, "%d.yaml", level);
        snprintf(text, sizeof text, "include: [%d.yaml, %d.yaml]", level - 1, level - 1);
        fixture_write(*state, name, text);
    }
    assert_contains(fixture_scene_error(*state, "include: 40.yaml", NULL),
                    "includes expand to more than the limit");
}

static void a_json_scene_cut_anywhere_is_refused(void **state) {
    char text[] =
        "{\"image\": {\"background\": \"#102030\"}, \"objects\": [{\"shape\": \"box\", \"scale\": 1.5}]}";
    for (size_t length = sizeof text - 1; length-- > 0;) {
        text[length] = '\0';
        assert_contains(fixture_scene_error(*state, text, NULL), length ? "ends too early" : "empty");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(slips_of_syntax_name_their_cause),
        FIXTURE_TEST(wrong_keys_and_values_are_placed_and_explained),
        FIXTURE_TEST(a_bad_override_is_blamed_on_its_flag),
        FIXTURE_TEST(scenes_past_a_limit_are_refused_by_name),
        FIXTURE_TEST(includes_that_double_at_each_level_are_refused),
        FIXTURE_TEST(a_json_scene_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
