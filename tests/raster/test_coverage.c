// A half-transparent surface counts its own coverage: alpha is 0 under none, 0.5 under one and 0.75 under
// two.
#include "base/hash.h"
#include "support/rendering.h"

#include <stdio.h>

enum { WIDTH = 150, HEIGHT = 70, CELLS = 24 };

// One scene unit is one pixel, and the origin is the picture's middle.
static const char FLAT[] =
    "image: {width: 150, height: 70, samples: 1, background: transparent}\n"
    "camera: {projection: orthographic, height: 70, position: [0, 0, 9], target: [0, 0, 0]}\n"
    "ao: {method: none}\nlights: []\n"
    "objects: [{mesh: m.obj, material: {unlit: true, alpha: blend, opacity: 0.5}}]\n";

static float alpha_at(const tsr_frame *frame, int x, int y) {
    return frame_value(frame, TSR_LAYER_COLOR, x, y, 3);
}

static void assert_alpha_everywhere(const tsr_frame *frame, float alpha) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            assert_near(alpha_at(frame, x, y), alpha, 0);
        }
    }
}

// A jittered grid in z = 0. With `snap`, vertices and many edges fall exactly on samples.
static void write_grid(fixture *test, uint64_t seed, float cell, float snap) {
    FILE *file = fopen(fixture_path(test, "m.obj"), "w");
    assert_non_null(file);
    for (int i = 0; i < (CELLS + 1) * (CELLS + 1); i++) {
        for (int axis = 0; axis < 2; axis++) {
            const int place = (axis ? i / (CELLS + 1) : i % (CELLS + 1)) - CELLS / 2;
            const float value =
                cell *
                ((float)place + 0.4F * hash_to_unit(hash_pair(seed, 2 * (uint64_t)i + (uint64_t)axis)));
            fprintf(file, axis ? " %.9g 0\n" : "v %.9g",
                    (double)(snap > 0 ? rintf(value / snap) * snap : value));
        }
    }
    for (int cell_index = 0; cell_index < CELLS * CELLS; cell_index++) {
        const int a = cell_index + cell_index / CELLS + 1;
        const int c = a + CELLS + 1;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", a, a + 1, c + 1, c, c + 1, a); // wound both ways
    }
    fclose(file);
}

static void shared_edges_cover_each_sample_exactly_once(void **state) {
    fixture *test = *state;
    const int sample_counts[] = {1, 4, 8, 16};
    for (isa set = ISA_BASELINE; set < ISA_COUNT && isa_is_supported(set); set++) {
        for (uint64_t seed = 0; seed < 12; seed++) {
            fixture_restart(test, 2, set);
            write_grid(test, seed, seed % 3 == 2 ? 300 : 7, seed % 3 == 0 ? 0.5F : 0);
            const char *samples = fixture_format(test, "image.samples=%d", sample_counts[seed % 4]);
            assert_alpha_everywhere(fixture_render(test, FLAT, samples), 0.5F);
        }
    }
}

// The camera hovers over the grid, which passes behind it and far outside the guard band.
static void clipped_triangles_leave_no_crack_or_overlap(void **state) {
    fixture *test = *state;
    write_grid(test, 1, 400, 0);
    for (uint64_t seed = 0; seed < 24; seed++) {
        const double height = 0.01 * (double)(1 + seed * seed);
        const double turn = 6.28 * (double)hash_to_unit(hash_mix(seed + 1));
        const double x = 160 * (double)hash_to_unit(hash_pair(1, 2 * (CELLS / 2) * (CELLS + 2)));
        const double y = 160 * (double)hash_to_unit(hash_pair(1, 2 * (CELLS / 2) * (CELLS + 2) + 1));
        const char *camera = fixture_format(test,
                                            "image.samples=4; camera={position: [%.9g, %.9g, %g], target: "
                                            "[%.9g, %.9g, 0], up: [0, 0, 1], fov: 50}",
                                            x, y, height, x + height * cos(turn), y + height * sin(turn));
        assert_alpha_everywhere(fixture_render(test, FLAT, camera), 0.5F);
    }
}

static void samples_on_top_and_left_edges_are_inside(void **state) {
    fixture *test = *state;
    // The corners are the centres of pixels (75, 31) and (79, 34).
    fixture_write(test, "m.obj", "v 0.5 0.5 0\nv 4.5 0.5 0\nv 4.5 3.5 0\nv 0.5 3.5 0\nf 1 2 3 4\n");
    const tsr_frame *frame = fixture_render(test, FLAT, "objects.0.material.alpha=opaque");
    for (int y = 28; y < 38; y++) {
        for (int x = 72; x < 82; x++) {
            assert_near(alpha_at(frame, x, y), x >= 75 && x < 79 && y >= 31 && y < 34, 0);
        }
    }
}

static void a_pixels_alpha_is_the_share_of_it_that_is_covered(void **state) {
    fixture *test = *state;
    fixture_write(test, "m.obj", "v -20 -20 0\nv 0.25 -20 0\nv 0.25 20 0\nv -20 20 0\nf 1 2 3 4\n");
    for (int samples = 4; samples <= 16; samples *= 2) {
        const tsr_frame *frame = fixture_render(
            test, FLAT, fixture_format(test, "objects.0.material.alpha=opaque; image.samples=%d", samples));
        assert_near(alpha_at(frame, 74, 35), 1, 0);
        assert_near(alpha_at(frame, 75, 35), 0.25, 0);
        assert_near(alpha_at(frame, 76, 35), 0, 0);
    }
}

static void back_faces_go_only_when_the_material_says_so(void **state) {
    fixture *test = *state;
    fixture_write(test, "m.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
    const char *one_sided = "objects.0.material={double_sided: false}";
    assert_near(alpha_at(fixture_render(test, FLAT, one_sided), 75, 35), 1, 0);
    const char *turned = fixture_format(test, "%s; objects.0.rotate=[0, 180, 0]", one_sided);
    assert_near(alpha_at(fixture_render(test, FLAT, turned), 75, 35), 0, 0);
    const char *mirrored = fixture_format(test, "%s; objects.0.scale=[-1, 1, 1]", one_sided);
    assert_near(alpha_at(fixture_render(test, FLAT, mirrored), 75, 35), 1, 0);
    assert_near(alpha_at(fixture_render(test, FLAT, "objects.0.rotate=[0, 180, 0]"), 75, 35), 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(shared_edges_cover_each_sample_exactly_once),
        FIXTURE_TEST(clipped_triangles_leave_no_crack_or_overlap),
        FIXTURE_TEST(samples_on_top_and_left_edges_are_inside),
        FIXTURE_TEST(a_pixels_alpha_is_the_share_of_it_that_is_covered),
        FIXTURE_TEST(back_faces_go_only_when_the_material_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
