// AO where sizes are far apart: vast floors, thin gaps, distant objects and small pictures.
#include "support/rendering.h"

#define SMALL "image: {width: 64, height: 48, samples: 1}\nlights: []\n"
#define TRACED "ao.method=traced; ao.rays=256"

enum { WIDTH = 64, HEIGHT = 48 };

typedef struct difference {
    float mean;
    int marked; // pixels that differ by more than 0.03
} difference;

static difference ao_difference(const tsr_frame *a, const tsr_frame *b) {
    difference found = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const float error = fabsf(frame_value(a, TSR_LAYER_AO, i % WIDTH, i / WIDTH, 0) -
                                  frame_value(b, TSR_LAYER_AO, i % WIDTH, i / WIDTH, 0));
        found.mean += error / (WIDTH * HEIGHT);
        found.marked += error > 0.03F;
    }
    return found;
}

static void a_vast_floor_is_occluded_as_a_small_one(void **state) {
    const char *yaml =
        SMALL "camera: {position: [0.1, 0.2, 0.1], target: [0, 0, 0]}\n"
              "objects: [{shape: plane, size: 10}, {shape: box, size: 0.05, on_floor: true}]\n";
    const tsr_frame *small = fixture_render(*state, yaml, TRACED);
    assert_near(ao_difference(small, fixture_render(*state, yaml, "objects.0.size=100000")).mean, 0, 0.008);
    assert_near(ao_difference(small, fixture_render(*state, yaml, TRACED "; objects.0.size=100000")).mean, 0,
                0.003);
}

// Nothing rises above the rug, and from beside it the floor sees only its edge.
static void a_lifted_decal_casts_no_occlusion_around_itself(void **state) {
    const char *yaml =
        SMALL "camera: {position: [2, 3, 4], target: [0, 0, 0]}\n"
              "objects: [{shape: plane, size: 6}, {shape: plane, size: 2, rotate: [0, 20, 0]}]\n";
    const tsr_frame *open = fixture_render(*state, yaml, "objects.1.translate=[0, -1, 0]");
    const char *const lifts[] = {"objects.1.translate=[0, 1e-4, 0]", "objects.1.translate=[0, 1e-3, 0]"};
    for (size_t i = 0; i < COUNT_OF(lifts); i++) {
        // A pixel's centre can fall in the slit under the rug's edge.
        assert_in_range(ao_difference(open, fixture_render(*state, yaml, lifts[i])).marked, 0, 2);
    }
}

// The pebble regroups a tree that is built by a heuristic, and widens the ground.
static void a_distant_pebble_moves_no_receiver(void **state) {
    const char *yaml =
        SMALL "camera: {position: [2, 4, 3], target: [0, 0, 0], fov: 30}\nground: true\nobjects:\n"
              "- {shape: box, size: 0.2, on_floor: true,\n"
              "   repeat: {count: [5, 1, 5], step: [0.5, 0, 0.5], centered: true}}\n";
    const char *with_pebble =
        fixture_format(*state, "%s- {shape: sphere, radius: 0.05, translate: [40, 0.06, 60]}\n", yaml);
    const difference change =
        ao_difference(fixture_render(*state, yaml, ""), fixture_render(*state, with_pebble, ""));
    assert_near(change.mean, 0, 1.5e-4); // the wider ground rounds its receivers otherwise
    assert_int_equal(change.marked, 0);
}

static void a_small_picture_gets_closer_receivers(void **state) {
    const char *yaml = SMALL "camera: {position: [2, 2, 3], target: [0, 0.2, 0]}\n"
                             "objects: [{shape: plane, size: 6}, {shape: torus, on_floor: true}]\n";
    const tsr_frame *truth = fixture_render(*state, yaml, TRACED);
    assert_true(ao_difference(truth, fixture_render(*state, yaml, "")).mean <
                0.8F * ao_difference(truth, fixture_render(*state, yaml, "ao.spacing=33")).mean);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_vast_floor_is_occluded_as_a_small_one),
        FIXTURE_TEST(a_lifted_decal_casts_no_occlusion_around_itself),
        FIXTURE_TEST(a_distant_pebble_moves_no_receiver),
        FIXTURE_TEST(a_small_picture_gets_closer_receivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
