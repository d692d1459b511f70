// Whatever a context has drawn before, it gives the pixels of a new one. The edits come from the key tables,
// so a new key is tried without a word here.
#include "base/hash.h"
#include "load/scene/keys.h"
#include "support/rendering.h"
#include "support/scenes.h"

#include <string.h>
#include <unistd.h>

enum { SEEDS = 2 };

// Shadow maps and rays, a level of detail, a mask, bounce light, and something that moves.
#define SCENE                                                                                                \
    "image: {width: 12, height: 8, samples: 1}\n"                                                            \
    "camera: {position: [%g, 2, 4], target: [0, 0.4, 0]}\n"                                                  \
    "ao: {quality: draft, directions: 32, bounce: true}\n"                                                   \
    "lights:\n"                                                                                              \
    "- {type: spot, position: [2, 4, 1], direction: [-2, -4, -1], intensity: 40}\n"                          \
    "- {type: directional, direction: [1, -2, 0.5], shadows: traced}\n"                                      \
    "objects:\n"                                                                                             \
    "- {shape: sphere, segments: 12, translate: [%g, 0.8, 0], lod: 1, material: {color: [0.9, 0.2, 0.1], "   \
    "%s}}\n"                                                                                                 \
    "- {shape: plane, size: 6}\n"                                                                            \
    "- {shape: box, size: 0.5, translate: {keys: [[0, [-1, 0.3, 0]], [1, [-1, 0.3, %g]]]}}\n"

static const struct {
    const char *path;
    const key_table *table;
} SECTIONS[] = {{"image", &image_keys},
                {"camera", &camera_keys},
                {"ambient", &ambient_keys},
                {"ao", &ao_keys},
                {"lights.0", &light_keys},
                {"objects.0", &object_keys},
                {"objects.0.material", &material_keys}};

static double draw(uint64_t *random) {
    return hash_to_unit(hash_mix(++*random));
}

// Small, so that no render is slow. NULL for a key that takes more than a plain value.
static const char *value_for(fixture *test, const key *declared, uint64_t *random) {
    const double low = fmax(declared->range.low, 0);
    const double high = declared->range.high > low ? fmin(declared->range.high, low + 2) : low + 1;
    const double values[3] = {draw(random), draw(random), draw(random)};
    size_t choices = 0;
    while (declared->choices && declared->choices[choices]) {
        choices++;
    }
    if (choices > 0) {
        return declared->choices[(size_t)(values[0] * (double)(choices < 3 ? choices : 3))];
    }
    switch (declared->type) {
    case KEY_BOOL:
        return declared->initial && strcmp(declared->initial, "true") == 0 ? "false" : "true";
    case KEY_INTEGER:
        return fixture_format(test, "%d", (int)high);
    case KEY_NUMBER:
    case KEY_PAIR:
    case KEY_TRIPLE:
        return fixture_format(test, "%g", low + (high - low) * values[0]);
    case KEY_VECTOR:
    case KEY_DIRECTION:
    case KEY_COLOR:
        return fixture_format(test, "[%g, %g, %g]", values[0], values[1], values[2]);
    default:
        return strstr(declared->name, "_map") ? "ramp.pfm" : NULL;
    }
}

// 0 if the edit makes no sense for this scene.
static uint64_t pixels_of(tsr_context *context, const char *path, const char *edit, double time) {
    tsr_render_options options = tsr_default_render_options();
    options.time = time;
    options.color_type = options.layer_type = TSR_FLOAT;
    options.layers = 1U << TSR_LAYER_AO;
    tsr_error error;
    tsr_scene *scene = tsr_scene_load(context, path, &edit, edit != NULL, &error);
    tsr_frame *frame = scene ? tsr_render(context, scene, &options, &error) : NULL;
    const uint64_t hash = frame ? hash_pair(tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)),
                                            tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_AO)))
                                : 0;
    tsr_frame_free(frame);
    tsr_scene_free(scene);
    return hash;
}

static vec3 ramp(float u, float v) {
    return (vec3){u, v, 0.8F};
}

// Returns how many of the table's edits changed the picture.
static int try_edits(fixture *test, tsr_context *cold, const char *path, size_t section, uint64_t *random) {
    int changes = 0;
    const key_table *table = SECTIONS[section].table;
    for (size_t i = 0; i < table->count; i++) {
        const char *value = value_for(test, &table->keys[i], random);
        if (!value) {
            continue;
        }
        const char *edit =
            fixture_format(test, "%s.%s=%s", SECTIONS[section].path, table->keys[i].name, value);
        const uint64_t before = pixels_of(test->context, path, NULL, 0);
        const double time = draw(random) < 0.75 ? 0 : 1;
        const uint64_t warm = pixels_of(test->context, path, edit, time);
        tsr_context_trim(cold, 0);
        if (warm != pixels_of(cold, path, edit, time)) {
            fail_at(__FILE__, __LINE__, "%s gives other pixels in a warm context", edit);
        }
        changes += warm != 0 && warm != before && time == 0;
    }
    return changes;
}

static void any_edit_gives_the_pixels_of_a_cold_context(void **state) {
    fixture *test = *state;
    fixture_write_texture(test, "ramp.pfm", 4, ramp);
    assert_int_equal(chdir(test->folder), 0);
    tsr_context *cold = tsr_context_create(NULL, &test->error);
    assert_ok(cold, test->error);
    int changes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed << 32;
        const double places[3] = {draw(&random), draw(&random), draw(&random)};
        const char *path = fixture_write(test, "edited.scene.yaml",
                                         fixture_format(test, SCENE, places[0], places[1],
                                                        seed ? "opacity: 0.6" : "metallic: 0.3", places[2]));
        for (size_t section = 0; section < COUNT_OF(SECTIONS); section++) {
            changes += try_edits(test, cold, path, section, &random);
        }
    }
    tsr_context_free(cold);
    assert_true(changes > 30 * SEEDS);
}

// The far camera chooses a coarse sphere, and the spot's map is fitted the same for both.
static void shadow_maps_follow_the_level_of_detail(void **state) {
    const char *yaml = "image: {width: 64, height: 48, samples: 1}\nao: {method: none}\n"
                       "camera: {position: [0, 2, 4], target: [0, 0, 0]}\n"
                       "lights: [{type: spot, position: [2, 4, 1], direction: [-2, -4, -1], intensity: 40}]\n"
                       "objects:\n- {shape: plane, size: 8}\n"
                       "- {shape: sphere, segments: 48, radius: 0.7, translate: [0, 1, 0], lod: 1}\n";
    const uint64_t alone = frame_hash(fixture_render(*state, yaml, ""));
    fixture_render(*state, yaml, "objects.1.lod=40");
    assert_int_equal(frame_hash(fixture_render(*state, yaml, "")), alone);
}

static void a_long_run_keeps_to_the_budget(void **state) {
    fixture *test = *state;
    tsr_context_options options = tsr_default_context_options();
    options.cache_bytes = 1 << 20;
    tsr_context *context = tsr_context_create(&options, &test->error);
    assert_ok(context, test->error);
    for (int i = 0; i < 30; i++) {
        fixture_write_texture(test, fixture_format(test, "%d.pfm", i), 128, ramp);
        const char *path = fixture_write(
            test, "one.scene.yaml",
            fixture_format(
                test, LOOKING_DOWN(4) "lights: []\nobjects: [{shape: plane, material: {color_map: %d.pfm}}]",
                i));
        assert_int_not_equal(pixels_of(context, path, NULL, 0), 0);
    }
    assert_in_range(tsr_context_trim(context, UINT64_MAX), 1 << 19, 1 << 20);
    assert_int_equal(tsr_context_trim(context, 0), 0);
    tsr_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_edit_gives_the_pixels_of_a_cold_context),
        FIXTURE_TEST(shadow_maps_follow_the_level_of_detail),
        FIXTURE_TEST(a_long_run_keeps_to_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
