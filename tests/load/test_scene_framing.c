#include "support/scenes.h"

#include <stdio.h>

// The extent of the first instance's vertices in the picture, whose edges are at -1 and 1.
static box projected_bounds(const tsr_scene *scene) {
    const camera *view = &scene->camera;
    const instance *placed = &scene->instances[0];
    const vec3 right = vec3_cross(view->forward, view->up);
    const float aspect = (float)scene->settings.image.width / (float)scene->settings.image.height;
    box seen = box_empty();
    for (uint32_t i = 0; i < placed->mesh->vertex_count; i++) {
        const vec3 offset = vec3_subtract(affine_point(placed->world_from_object, placed->mesh->positions[i]),
                                          view->position);
        const float depth = vec3_dot(offset, view->forward);
        const float half = view->projection == PROJECTION_PERSPECTIVE ? depth * tanf(view->fov * PI_F / 360)
                                                                      : view->height / 2;
        seen = box_include(
            seen, (vec3){vec3_dot(offset, right) / half / aspect, vec3_dot(offset, view->up) / half, depth});
    }
    return seen;
}

static void check_fills_the_picture(tsr_scene *scene) {
    const box seen = projected_bounds(scene);
    assert_true(seen.low.z > 0);
    assert_near(max_float(max_float(seen.high.x, seen.high.y), max_float(-seen.low.x, -seen.low.y)), 0.88,
                0.01);
    tsr_scene_free(scene);
}

static void the_subject_fills_the_picture_at_any_scale_aspect_and_angle(void **state) {
    static const char *const settings[] = {"image.width=200",     "image.height=100",
                                           "camera.fov=100",      "camera.elevation=90",
                                           "camera.azimuth=-120", "objects.0.scale=1e-4",
                                           "objects.0.scale=1e4", "camera.target=[5,0,0]",
                                           "ground=true",         "camera.projection=orthographic"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        check_fills_the_picture(fixture_scene_with(
            *state, "lights: []\nobjects: [{shape: cone, height: 3, rotate: [20, 0, 50]}]", settings[i]));
    }
}

static void a_wide_floor_does_not_shrink_the_subject(void **state) {
    check_fills_the_picture(fixture_scene(
        *state, "lights: []\nobjects: [{shape: sphere, on_floor: true}, {shape: plane, size: 500}]"));
}

static void a_flat_thing_is_never_seen_edge_on(void **state) {
    for (int turn = 0; turn < 180; turn += 5) {
        char yaml[128];
        snprintf(yaml, sizeof yaml, "lights: []\nobjects: [{shape: plane, rotate: [%d, %d, 0]}]",
                 turn ? 90 : 0, turn);
        tsr_scene *scene = fixture_scene(*state, yaml);
        assert_true(fabsf(vec3_dot(scene->camera.forward, scene->instances[0].world_from_object.y)) > 0.38F);
        tsr_scene_free(scene);
    }
}

static void a_room_is_seen_through_its_open_side(void **state) {
    fixture_write(*state, "room.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                  "f 1 2 3 4\nf 1 4 8 5\nf 2 6 7 3\nf 1 5 6 2\nf 4 3 7 8\n");
    static const char yaml[] = "lights: []\nobjects: [{mesh: room.obj}]";
    tsr_scene *scene = fixture_scene(*state, yaml);
    assert_true(scene->camera.forward.z < -0.98F);
    tsr_scene_free(scene);
    scene = fixture_scene_with(*state, yaml, "objects.0.rotate=[0,180,0]");
    assert_true(scene->camera.forward.z > 0.98F);
    tsr_scene_free(scene);
}

static void angles_and_distance_orbit_the_target(void **state) {
    static const char yaml[] = "lights: []\nobjects: []\ncamera: {position: [1, 0, 4], target: [1, 0, 0]}";
    tsr_scene *scene = fixture_scene_with(*state, yaml, "camera.azimuth=90");
    assert_vec3_near(scene->camera.position, ((vec3){5, 0, 0}), 1e-6);
    tsr_scene_free(scene);
    scene = fixture_scene_with(*state, yaml, "camera={azimuth: 0, elevation: 30, distance: 2}");
    assert_vec3_near(scene->camera.position, ((vec3){0, 1, 1.7320508F}), 1e-6);
    assert_vec3_near(scene->camera.up, ((vec3){0, 0.8660254F, -0.5F}), 1e-6);
    tsr_scene_free(scene);
}

static void a_models_camera_and_light_move_with_it(void **state) {
    // One triangle: (0, 0, 0), (1, 0, 0), (0, 1, 0).
    fixture_write(
        *state, "set.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1, 2]}],"
        "\"nodes\": [{\"mesh\": 0}, {\"camera\": 0, \"name\": \"near\", \"translation\": [0, 0, 3]},"
        "{\"extensions\": {\"KHR_lights_punctual\": {\"light\": 0}}}],"
        "\"extensionsUsed\": [\"KHR_lights_punctual\"],"
        "\"extensions\": {\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"point\"}]}},"
        "\"cameras\": [{\"name\": \"near\", \"type\": \"perspective\","
        "\"perspective\": {\"yfov\": 0.5, \"znear\": 0.1}}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    static const char *const choices[] = {"camera.from_model=near", "camera.from_model=0"};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        tsr_scene *scene = fixture_scene_with(
            *state, "objects: [{mesh: set.gltf, rotate: [0, 90, 0], translate: [0, 1, 0]}]", choices[i]);
        assert_vec3_near(scene->camera.position, ((vec3){3, 1, 0}), 1e-6);
        assert_vec3_near(scene->camera.forward, ((vec3){-1, 0, 0}), 1e-6);
        assert_int_equal(scene->light_count, 1);
        assert_vec3_near(scene->lights[0].position, ((vec3){0, 1, 0}), 1e-6);
        tsr_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_subject_fills_the_picture_at_any_scale_aspect_and_angle),
        FIXTURE_TEST(a_wide_floor_does_not_shrink_the_subject),
        FIXTURE_TEST(a_flat_thing_is_never_seen_edge_on),
        FIXTURE_TEST(a_room_is_seen_through_its_open_side),
        FIXTURE_TEST(angles_and_distance_orbit_the_target),
        FIXTURE_TEST(a_models_camera_and_light_move_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
