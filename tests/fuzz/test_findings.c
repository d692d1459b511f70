// What fuzzing has found. Without the sanitizers, some of these would pass by luck.
#include "image/codec.h"
#include "support/cache_entry.h"
#include "support/rendering.h"
#include "support/scenes.h"

#include <glob.h>

static void a_jpeg_with_more_than_256_huffman_codes_is_refused(void **state) {
    fixture *test = *state;
    // The start, a frame of one grey pixel, and a table with 255 codes of each of the first two lengths.
    static const char jpeg[600] = "\xff\xd8"
                                  "\xff\xc0\x00\x0b\x08\x00\x01\x00\x01\x01\x01\x11\x00"
                                  "\xff\xc4\x02\x11\x00\xff\xff";
    assert_null(image_decode(jpeg, sizeof jpeg, &test->error));
    assert_contains(test->error.message, "Huffman table");
}

static void render_with_cache(fixture *test) {
    fixture_restart(test, 1, test->context->isa);
    test->context->options.cache_folder = fixture_path(test, "cache");
    fixture_render(test,
                   "image: {width: 4, height: 4, samples: 1}\nao: {quality: draft}\nlights: []\n"
                   "objects: [{shape: plane, size: 2}, {shape: plane, translate: [0, 0.25, 0]}]",
                   "");
}

// The key of the first receiver is among these bytes, and one of its bits says whether it is a cell's.
static void a_forged_cache_entry_cannot_pass_a_receiver_off_as_a_cell(void **state) {
    enum { FIRST = 8, END = 28 };
    fixture *test = *state;
    render_with_cache(test);
    glob_t entries;
    assert_int_equal(glob(fixture_path(test, "cache/*.ao"), 0, NULL, &entries), 0);
    const char *path = fixture_format(test, "%s", entries.gl_pathv[0]);
    globfree(&entries);
    file_contents honest;
    assert_ok(file_read(&test->memory, path, &honest, &test->error), test->error);
    for (size_t at = FIRST; at < END; at++) {
        char *forged = arena_copy(&test->memory, honest.bytes, honest.size, 1, &test->error);
        assert_ok(forged, test->error);
        forged[at] = (char)~forged[at];
        // A cell that is missing has to be made, after which the whole entry is written again.
        forged[honest.size - 40] ^= 0x55;
        cache_entry_seal(path, forged, honest.size);
        assert_ok(tsr_write_file(path, forged, honest.size, &test->error), test->error);
        render_with_cache(test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_jpeg_with_more_than_256_huffman_codes_is_refused),
        FIXTURE_TEST(a_forged_cache_entry_cannot_pass_a_receiver_off_as_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
