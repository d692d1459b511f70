#include "raster/clip.h"
#include "support/rendering.h"

#define PLAIN "ao: {method: none}\nlights: []\n"

// With a 90 degree view from height 2, the ray through row y falls (y + 0.5 - 50) / 50 for each unit ahead.
static void a_floor_that_passes_behind_the_camera_has_its_true_depth(void **state) {
    const tsr_frame *frame =
        fixture_render(*state,
                       PLAIN "image: {width: 130, height: 100, samples: 1}\n"
                             "camera: {position: [0, 2, 0], target: [0, 2, -1], fov: 90}\n"
                             "objects: [{shape: plane, size: [2000, 2000]}]\n",
                       "");
    for (int y = 0; y < 100; y++) {
        const double depth = y < 50 ? 0 : 2 * 50 / (y + 0.5 - 50);
        for (int x = 0; x < 130; x++) {
            assert_near(frame_value(frame, TSR_LAYER_DEPTH, x, y, 0), depth,
                        depth * 0.005 / fabs(y + 0.5 - 50));
        }
    }
}

static void clipping_cuts_a_triangle_at_the_near_plane(void **state) {
    (void)state;
    const view eye = {.projection = PROJECTION_PERSPECTIVE, .near = 1};
    projected_corner polygon[MAX_CLIPPED_CORNERS];
    assert_int_equal(clip_triangle(&eye, (vec3[]){{0, 0, -1}, {8, 0, 3}, {0, 4, 3}}, polygon), 4);
    const vec3 expected[] = {{4, 0, 1}, {8.0F / 3, 0, 1.0F / 3}, {0, 4.0F / 3, 1.0F / 3}, {0, 2, 1}};
    for (int i = 0; i < 4; i++) {
        const vec3 corner = {polygon[i].x / SUBPIXELS, polygon[i].y / SUBPIXELS, polygon[i].nearness};
        assert_vec3_near(corner, expected[i], 1e-6);
    }
    assert_int_equal(clip_triangle(&eye, (vec3[]){{0, 0, -1}, {8, 0, 0.5F}, {0, 4, 0.9F}}, polygon), 0);
}

static const char CROSSED[] = PLAIN
    "image: {width: 80, height: 80, samples: 1}\n"
    "camera: {projection: orthographic, height: 2, position: [0, 5, 0], target: [0, 0, 0], up: [0, 0, -1]}\n"
    "objects: [{shape: plane, size: [4, 4]}, {shape: plane, size: [4, 4], rotate: [0, 0, 45]}]\n";

static void the_nearer_of_two_crossing_planes_shows(void **state) {
    const tsr_frame *frame = fixture_render(*state, CROSSED, "");
    for (int x = 0; x < 80; x++) {
        assert_near(frame_value(frame, TSR_LAYER_ID, x, 17, 0), x < 40 ? 1 : 2, 0);
        assert_near(frame_value(frame, TSR_LAYER_DEPTH, x, 17, 0), x < 40 ? 5 : 5 - (x + 0.5 - 40) / 40,
                    1e-4);
    }
}

static void a_tie_in_depth_goes_to_the_later_object(void **state) {
    const tsr_frame *frame = fixture_render(*state, CROSSED, "objects.0.rotate=[0, 0, 45]");
    for (int x = 0; x < 80; x++) {
        assert_near(frame_value(frame, TSR_LAYER_ID, x, x, 0), 2, 0);
    }
}

// The colour runs from black at z = 0 to white at z = -20, so it tells how far away the point is.
static void attributes_are_interpolated_in_perspective(void **state) {
    fixture_write(*state, "m.obj",
                  "v -50 0 0 0 0 0\nv 50 0 0 0 0 0\nv 50 0 -20 1 1 1\nv -50 0 -20 1 1 1\nf 1 2 3 4\n");
    const tsr_frame *frame =
        fixture_render(*state,
                       PLAIN "image: {width: 20, height: 100, samples: 1}\n"
                             "camera: {position: [0, 2, 0], target: [0, 2, -1], fov: 90}\n"
                             "objects: [{mesh: m.obj, material: {color: [1, 1, 1]}}]\n",
                       "");
    for (int y = 56; y < 100; y++) {
        assert_near(frame_value(frame, TSR_LAYER_ALBEDO, 3, y, 0), 2 * 50 / (y + 0.5 - 50) / 20, 1e-5);
    }
}

// The strip lies in the plane x = -0.55 and passes the camera, so that it is clipped into diagonal needles.
static void depth_stays_exact_along_long_thin_triangles(void **state) {
    enum { SIDE = 256 };
    static const char strip[] =
        "image: {width: 256, height: 256, samples: 1}\nao: {method: none}\nlights: []\n"
        "camera: {position: [0, 0, 0], target: [0, 0, -1], fov: 90}\n"
        "objects: [{shape: plane, size: [0.04, 2.6], translate: [-0.55, 0.4, 0]}]\n";
    for (int turn = 0; turn < 360; turn += 180) {
        const tsr_frame *frame =
            fixture_render(*state, strip, fixture_format(*state, "objects.0.rotate=[0, %d, 90]", turn));
        int covered = 0;
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
            const float depth = frame_value(frame, TSR_LAYER_DEPTH, pixel % SIDE, pixel / SIDE, 0);
            if (depth > 0) {
                assert_near(depth * (127.5 - pixel % SIDE) / 128, 0.55, 1e-4);
                covered++;
            }
        }
        assert_true(covered > 300);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_floor_that_passes_behind_the_camera_has_its_true_depth),
        FIXTURE_TEST(depth_stays_exact_along_long_thin_triangles),
        cmocka_unit_test(clipping_cuts_a_triangle_at_the_near_plane),
        FIXTURE_TEST(the_nearer_of_two_crossing_planes_shows),
        FIXTURE_TEST(a_tie_in_depth_goes_to_the_later_object),
        FIXTURE_TEST(attributes_are_interpolated_in_perspective),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
