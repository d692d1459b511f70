// A scene's `test:` block: the cases that `tessera test` renders, and how far they may be from their goldens.
#ifndef SCENE_TEST_SETTINGS_H
#define SCENE_TEST_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

// In pixels, from the top left.
typedef struct ignored_rectangle {
    int x, y, width, height;
} ignored_rectangle;

typedef struct test_tolerance {
    float max_delta;   // in 8-bit levels
    double max_pixels; // a count, or a percentage
    bool max_pixels_is_percentage;
    float max_flip; // the mean FLIP error allowed; negative when not given
    const ignored_rectangle *ignored;
    size_t ignored_count;
} test_tolerance;

typedef struct test_case {
    const char *name;             // usable as a file name
    const char *const *overrides; // "KEY=VALUE", for tsr_scene_load
    size_t override_count;
    double time;
    unsigned layers;          // as in tsr_render_options
    test_tolerance tolerance; // the block's, with what the case changes
} test_case;

typedef struct test_settings {
    test_tolerance tolerance;
    const test_case *cases;
    size_t case_count; // 0: the scene as it stands is the only case
} test_settings;

#endif
