// Seeded soups of triangles, against rays cast in double precision through each pixel's centre.
#include "base/hash.h"
#include "support/rendering.h"

#include <stdio.h>

enum { WIDTH = 80, HEIGHT = 40, TRIANGLES = 8, SEEDS = 40 };

// At a depth of 1, a pixel is 2 / HEIGHT wide.
static const char SCENE[] = "image: {width: 80, height: 40, samples: 1}\n"
                            "camera: {position: [0, 0, 0], target: [0, 0, -1], fov: 90}\n"
                            "ao: {method: none}\nlights: []\nobjects: [{mesh: soup.obj}]\n";

// Corners snap to 1/256 of a pixel, so the picture may be that of a ray this many pixels away.
#define SLACK 0.02

// Rays that meet something nearer than this might have been clipped, and are not judged.
#define NEAREST_JUDGED 0.05

typedef struct soup {
    double corners[TRIANGLES][3][3];
} soup;

static double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// Of the nearest hit, or 0. The ray is a sum of the corners; it hits where no corner's weight is negative.
static double depth_along_ray(const soup *shapes, double x, double y) {
    const double ray[3] = {(2 * x - WIDTH) / HEIGHT, (HEIGHT - 2 * y) / HEIGHT, -1};
    double nearest = 0;
    for (int i = 0; i < TRIANGLES; i++) {
        const double(*corner)[3] = shapes->corners[i];
        const double volume = determinant(corner[0], corner[1], corner[2]);
        double sum = 0;
        bool hits = true;
        for (int k = 0; hits && k < 3; k++) {
            const double weight = determinant(ray, corner[(k + 1) % 3], corner[(k + 2) % 3]) / volume;
            hits = weight >= 0;
            sum += weight;
        }
        nearest = hits && (nearest == 0 || 1 / sum < nearest) ? 1 / sum : nearest;
    }
    return nearest;
}

// Each triangle starts from a point in view, and its corners lie up to `reach` from there.
static soup write_soup(fixture *test, uint64_t seed, float reach) {
    soup shapes;
    FILE *file = fopen(fixture_path(test, "soup.obj"), "w");
    assert_non_null(file);
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        double *corner = shapes.corners[i / 3][i % 3];
        for (int axis = 0; axis < 3; axis++) {
            const float start =
                6 * hash_to_unit(hash_pair(seed, (uint64_t)i / 3 * 3 + (uint64_t)axis)) - (axis == 2 ? 9 : 3);
            const float step = 2 * hash_to_unit(hash_pair(~seed, 3 * (uint64_t)i + (uint64_t)axis)) - 1;
            corner[axis] = (double)(start + step * (i % 3 ? reach : 0));
        }
        fprintf(file, "v %.9g %.9g %.9g\n%s", corner[0], corner[1], corner[2],
                i % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    fclose(file);
    return shapes;
}

// The number of pixels that show a triangle.
static int check_soup(fixture *test, uint64_t seed, float reach) {
    fixture_restart(test, 1, test->context->isa);
    const soup shapes = write_soup(test, seed, reach);
    const tsr_frame *frame = fixture_render(test, SCENE, "");
    int shown = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const int x = pixel % WIDTH;
        const int y = pixel / WIDTH;
        double low = INFINITY;
        double high = 0;
        for (int ray = 0; ray < 5; ray++) {
            static const double offsets[][2] = {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
            const double depth = depth_along_ray(&shapes, x + 0.5 + SLACK * offsets[ray][0],
                                                 y + 0.5 + SLACK * offsets[ray][1]);
            low = fmin(low, depth);
            high = fmax(high, depth);
        }
        const double drawn = (double)frame_value(frame, TSR_LAYER_DEPTH, x, y, 0);
        const bool on_edge = high > 1.02 * low;
        if (!on_edge && (high == 0 || low > NEAREST_JUDGED) &&
            !(drawn >= 0.999 * low && drawn <= 1.001 * high)) {
            fail_at(__FILE__, __LINE__, "seed %d, reach %g: pixel (%d, %d) has depth %g, not %g to %g",
                    (int)seed, (double)reach, x, y, drawn, low, high);
        }
        shown += !on_edge && low > NEAREST_JUDGED;
    }
    return shown;
}

static void triangles_in_view_cover_the_pixels_that_rays_hit(void **state) {
    int shown = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        shown += check_soup(*state, seed, seed % 2 ? 2.5F : 0.4F);
    }
    assert_true(shown > SEEDS * 10);
}

static void so_do_triangles_that_pass_behind_the_camera_and_the_guard_band(void **state) {
    int shown = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        shown += check_soup(*state, seed, (float)(10 << seed % 8));
    }
    assert_true(shown > SEEDS * WIDTH * HEIGHT / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(triangles_in_view_cover_the_pixels_that_rays_hit),
        FIXTURE_TEST(so_do_triangles_that_pass_behind_the_camera_and_the_guard_band),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
