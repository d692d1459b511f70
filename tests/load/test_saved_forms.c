// The fuzzers' seeds, saved again as other editors and systems would, must give the same pixels.
#include "base/file.h"
#include "support/command.h"
#include "support/rendering.h"
#include "tessera/review.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#define SEEDS "tests/fuzz/seeds/"

typedef struct form {
    const char *folder, *start, *line_end;
    bool drops_last_line_end, shouts_extension;
} form;

static const form CLEAN = {"clean", "", "\n", false, false};
static const char *const INPUTS[] = {"room.yaml", "house.obj", "tent.ply", "tent.stl", "flag.gltf"};

static file_contents seed(fixture *test, const char *name) {
    file_contents contents;
    assert_ok(file_read(&test->memory, fixture_format(test, SEEDS "%s", name), &contents, &test->error),
              test->error);
    return contents;
}

static const char *save_text(fixture *test, const form *saved, const char *name, bool is_input) {
    char new_name[64];
    snprintf(new_name, sizeof new_name, "%s", name);
    for (char *letter = strchr(new_name, '.'); is_input && saved->shouts_extension && *letter; letter++) {
        *letter = (char)toupper(*letter);
    }
    const char *path = fixture_path(test, fixture_format(test, "%s/%s", saved->folder, new_name));
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(saved->start, file);
    for (const char *at = seed(test, name).bytes; *at; at++) {
        if (*at != '\n') {
            fputc(*at, file);
        } else if (at[1] || !saved->drops_last_line_end) {
            fputs(saved->line_end, file);
        }
    }
    fclose(file);
    return path;
}

static const char *save_with_companions(fixture *test, const form *saved, const char *input) {
    static const char *const images[] = {"tile.png", "grey16.png", "palette.png"};
    static const char *const texts[] = {"furniture.json", "house.obj", "house.mtl"};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        const file_contents image = seed(test, images[i]);
        fixture_write_bytes(test, fixture_format(test, "%s/%s", saved->folder, images[i]), image.bytes,
                            image.size);
        save_text(test, saved, texts[i], false);
    }
    return save_text(test, saved, input, true);
}

static uint64_t hash_of_picture(fixture *test, const form *saved, const char *input) {
    const char *overrides[] = {"image={width: 32, height: 24}", "ao={method: none}", "ambient.intensity=0.75",
                               "lights=[{type: directional, direction: [1, -2, -3], shadows: none}]"};
    const char *path = save_with_companions(test, saved, input);
    tsr_scene *scene = tsr_scene_load(test->context, path, overrides, COUNT_OF(overrides), &test->error);
    assert_ok(scene, test->error);
    assert_string_equal(test->warnings, "");
    const tsr_render_options options = tsr_default_render_options();
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    assert_ok(frame, test->error);
    const uint64_t hash = tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR));
    tsr_frame_free(frame);
    tsr_scene_free(scene);
    return hash;
}

static void line_ends_marks_blanks_and_names_change_no_pixel(void **state) {
    static const form forms[] = {
        {"windows", "", "\r\n", false, false},
        {"old mac", "", "\r", false, false},
        {"marked", "\xef\xbb\xbf", "\n", false, false},
        {"blanks", "", " \t\n", false, false},
        {"unfinished", "", "\n", true, false},
        {"mod\xc3\xa8les \xe6\xa8\xa1\xe5\x9e\x8b #1 100%s", "\xef\xbb\xbf", " \r\n", true, true},
    };
    for (size_t input = 0; input < COUNT_OF(INPUTS); input++) {
        const uint64_t clean = hash_of_picture(*state, &CLEAN, INPUTS[input]);
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            if (hash_of_picture(*state, &forms[i], INPUTS[input]) != clean) {
                fail_at(__FILE__, __LINE__, "%s/%s looks different", forms[i].folder, INPUTS[input]);
            }
        }
    }
}

// Few machines have such a locale installed, so the C library's own tool makes one. It complains of all that
// the definition leaves out, which does no harm.
static void choose_decimal_comma(fixture *test) {
    fixture_write(test, "letters", "CHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n");
    fixture_write(test, "definition",
                  "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\n"
                  "grouping 3\nEND LC_NUMERIC\n");
    setenv("LOCPATH", test->folder, true);
    const int status =
        system("cd \"$LOCPATH\" && localedef -c -f ./letters -i ./definition ./comma 2>complaints");
    const bool chosen = status != -1 && setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    if (!chosen) {
        skip();
    }
    assert_string_equal(fixture_format(test, "%.1f", 0.5), "0,5");
}

static void a_programs_decimal_comma_changes_no_pixel_and_no_report(void **state) {
    fixture *test = *state;
    uint64_t clean[COUNT_OF(INPUTS)];
    for (size_t input = 0; input < COUNT_OF(INPUTS); input++) {
        clean[input] = hash_of_picture(test, &CLEAN, INPUTS[input]);
    }
    choose_decimal_comma(test);
    fixture_restart(test, 2, test->context->isa);
    for (size_t input = 0; input < COUNT_OF(INPUTS); input++) {
        assert_int_equal(hash_of_picture(test, &CLEAN, INPUTS[input]), clean[input]);
    }
    const char *varied = "ao.distance=0.25";
    tsr_sweep_options options = tsr_default_sweep_options();
    options.varied = &varied;
    options.varied_count = 1;
    tsr_sweep *sweep = tsr_sweep_run(test->context, SEEDS "cached.yaml", &options, &test->error);
    assert_ok(sweep && tsr_sweep_write(sweep, fixture_path(test, "comma-sweep"), &test->error), test->error);
    assert_string_equal(fixture_format(test, "%.1f", 0.5), "0,5");
    setlocale(LC_NUMERIC, "C");
    assert_ok(tsr_sweep_write(sweep, fixture_path(test, "plain-sweep"), &test->error), test->error);
    tsr_sweep_free(sweep);
    assert_string_equal(fixture_read(test, "comma-sweep/sweep.csv"),
                        fixture_read(test, "plain-sweep/sweep.csv"));
    assert_string_equal(fixture_read(test, "comma-sweep/sweep.json"),
                        fixture_read(test, "plain-sweep/sweep.json"));
}

static void a_decimal_comma_in_a_model_is_named(void **state) {
    static const char *const files[][2] = {
        {"a.obj", "v 0,5 0 0\n"},
        {"a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0,5 0 0\n"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
                  "property float z\nend_header\n0,5 0 0\n"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = fixture_write(test, files[i][0], files[i][1]);
        assert_null(tsr_scene_load(test->context, path, NULL, 0, &test->error));
        assert_contains(test->error.message, "'0,5'; write decimals with a point");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(line_ends_marks_blanks_and_names_change_no_pixel),
        FIXTURE_TEST(a_decimal_comma_in_a_model_is_named),
        FIXTURE_TEST(a_programs_decimal_comma_changes_no_pixel_and_no_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
