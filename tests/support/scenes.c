#include "support/scenes.h"

static tsr_scene *load(fixture *test, const char *yaml, const char *override) {
    const char *path = fixture_write(test, "test.scene.yaml", yaml);
    return tsr_scene_load(test->context, path, &override, override ? 1 : 0, &test->error);
}

tsr_scene *fixture_scene(fixture *test, const char *yaml) {
    return fixture_scene_with(test, yaml, NULL);
}

tsr_scene *fixture_scene_with(fixture *test, const char *yaml, const char *override) {
    tsr_scene *scene = load(test, yaml, override);
    assert_ok(scene, test->error);
    return scene;
}

const char *fixture_scene_error(fixture *test, const char *yaml, const char *override) {
    if (load(test, yaml, override)) {
        fail_at(__FILE__, __LINE__, "this loaded, but should not have: %.500s", yaml);
    }
    return test->error.message;
}
