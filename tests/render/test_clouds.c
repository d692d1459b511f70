// A large cloud's sprites are made as they are needed, and a small one's are stored as a mesh.
#include "base/hash.h"
#include "mesh/cloud.h"
#include "support/models.h"
#include "support/rendering.h"

#include <stdio.h>
#include <string.h>

// Points at random in the unit cube, with normals and colours. The first of all is far astray.
static const char *write_cloud(fixture *test, const char *name, uint32_t first, uint32_t count) {
    enum { HEADER_ROOM = 512, RECORD_SIZE = sizeof(float[3]) + 6 };
    char *bytes = ARENA_NEW(&test->memory, char, HEADER_ROOM + (size_t)count * RECORD_SIZE, &test->error);
    assert_ok(bytes, test->error);
    char *end =
        bytes +
        snprintf(
            bytes, HEADER_ROOM,
            "ply\nformat binary_little_endian 1.0\nelement vertex %u\nproperty float x\nproperty float y\n"
            "property float z\nproperty uchar nx\nproperty uchar ny\nproperty uchar nz\nproperty uchar red\n"
            "property uchar green\nproperty uchar blue\nend_header\n",
            count);
    for (uint32_t i = first; i < first + count; i++, end += RECORD_SIZE) {
        const vec3 place = {hash_to_unit(hash_pair(i, 0)), hash_to_unit(hash_pair(i, 1)),
                            i == 0 ? -1e6F : hash_to_unit(hash_pair(i, 2))};
        memcpy(end, &place, sizeof place);
        memcpy(end + sizeof place, &(uint64_t){hash_pair(i, 3) | 1}, RECORD_SIZE - sizeof place);
    }
    return fixture_write_bytes(test, name, bytes, (size_t)(end - bytes));
}

static void a_large_cloud_is_in_compact_clusters_despite_a_stray_point(void **state) {
    const mesh *cloud =
        fixture_model(*state, write_cloud(*state, "a.ply", 0, CLOUD_LEAST_POINTS + 5))->parts->mesh;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < cloud->primitive_count; i++) {
        sum += hash_mix(cloud->indices[i]) - hash_mix(i);
    }
    assert_int_equal(sum, 0);
    uint32_t compact = 0;
    for (uint32_t i = 0; i < cloud_patch_count(cloud); i++) {
        compact += cloud->patches[i].high[0][0] - cloud->patches[i].low[0][0] < 0.25F;
    }
    assert_true(compact > cloud_patch_count(cloud) * 3 / 4);
}

#define SCENE                                                                                                \
    "image: {width: 80, height: 24, samples: 1}\nao: {method: none}\nlights: [{type: directional, "          \
    "direction: [-1, -2, -3]}]\n"                                                                            \
    "camera: {position: [0.5, 1, 2], target: [-1, 0.5, 0.5]}\n"                                              \
    "objects: [{scale: [-2, 1, 1], rotate: [10, 20, 0], children: [%s]}]\n"

static void a_large_cloud_looks_as_its_two_halves_do(void **state) {
    static const tsr_layer LAYERS[] = {TSR_LAYER_COLOR, TSR_LAYER_DEPTH, TSR_LAYER_NORMAL, TSR_LAYER_UV,
                                       TSR_LAYER_ALBEDO};
    fixture *test = *state;
    write_cloud(test, "whole.ply", 1, CLOUD_LEAST_POINTS);
    write_cloud(test, "a.ply", 1, CLOUD_LEAST_POINTS / 2);
    write_cloud(test, "b.ply", 1 + CLOUD_LEAST_POINTS / 2, CLOUD_LEAST_POINTS / 2);
    const tsr_frame *whole = fixture_render(test, fixture_format(test, SCENE, "{mesh: whole.ply}"), "");
    const tsr_frame *halves =
        fixture_render(test, fixture_format(test, SCENE, "{mesh: a.ply}, {mesh: b.ply}"), "");
    assert_true(frame_value(whole, TSR_LAYER_ID, 40, 12, 0) > 0);
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++) {
        assert_int_equal(tsr_image_hash(tsr_frame_layer(whole, LAYERS[i])),
                         tsr_image_hash(tsr_frame_layer(halves, LAYERS[i])));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_large_cloud_is_in_compact_clusters_despite_a_stray_point),
        FIXTURE_TEST(a_large_cloud_looks_as_its_two_halves_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
