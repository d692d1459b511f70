// Textures and the built-in patterns.
#include "base/hash.h"
#include "image/ceilings.h"
#include "image/image.h"
#include "image/pattern.h"
#include "image/srgb.h"
#include "image/texture.h"
#include "support/testing.h"

static const texture *make(fixture *test, tsr_image image, texture_options options) {
    const texture *map = texture_create(test->context, &test->memory, &image, options, &test->error);
    assert_ok(map, test->error);
    return map;
}

static void every_srgb_level_survives_a_colour_texture(void **state) {
    uint8_t levels[256];
    for (int level = 0; level < 256; level++) {
        levels[level] = (uint8_t)level;
    }
    const texture *map = make(*state, (tsr_image){256, 1, 1, TSR_UINT8, 0, levels}, (texture_options){0});
    for (int level = 0; level < 256; level++) {
        const vec3 linear = texture_lookup(map, (vec2){((float)level + 0.5F) / 256, 0.5F}, 0);
        assert_near(255 * srgb_from_linear(linear.x), level, 0.49);
        assert_near(255 * srgb_from_linear(linear.z), level, 0.49);
    }
    assert_near(texture_lookup(map, (vec2){128.5F / 256, 0.5F}, 0).y, 0.2158605, 3e-4);
}

static void mip_levels_average_light_not_codes(void **state) {
    uint8_t checker[] = {0, 255, 255, 0};
    const tsr_image image = {2, 2, 1, TSR_UINT8, 0, checker};
    const texture *map = make(*state, image, (texture_options){0});
    assert_int_equal(map->level_count, 2);
    assert_vec3_near(texture_lookup(map, (vec2){0.1F, 0.8F}, 1), vec3_splat(0.5F), 1e-3);
    assert_int_equal(make(*state, image, (texture_options){.no_mipmaps = true})->level_count, 1);
}

static void the_last_level_of_an_odd_size_counts_every_texel(void **state) {
    float values[7][5] = {[6][4] = 1};
    const texture *map =
        make(*state, (tsr_image){5, 7, 1, TSR_FLOAT, 0, values}, (texture_options){.format = TEXTURE_SCALAR});
    assert_near(texture_lookup(map, (vec2){0.5F, 0.5F}, map->level_count - 1).x, 1.0 / 35, 1e-4);
}

static void each_wrap_mode_decides_what_lies_past_the_edge(void **state) {
    float ramp[] = {0, 0.2F, 0.4F, 1};
    const struct {
        texture_wrap wrap;
        bool nearest;
        float place, expected;
    } trials[] = {
        {WRAP_REPEAT, false, 0, 0.5F},       {WRAP_REPEAT, false, -1.625F, 0.2F},
        {WRAP_CLAMP, false, 0, 0},           {WRAP_CLAMP, false, 7, 1},
        {WRAP_MIRROR, false, 1.375F, 0.4F},  {WRAP_MIRROR, false, -0.375F, 0.2F},
        {WRAP_CLAMP, false, 0.6875F, 0.55F}, {WRAP_CLAMP, true, 0.6875F, 0.4F},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const texture_options options = {TEXTURE_SCALAR, .wrap_u = trials[i].wrap, .wrap_v = trials[i].wrap,
                                         .nearest = trials[i].nearest};
        const texture *row = make(*state, (tsr_image){4, 1, 1, TSR_FLOAT, 0, ramp}, options);
        const texture *column = make(*state, (tsr_image){1, 4, 1, TSR_FLOAT, 0, ramp}, options);
        assert_near(texture_lookup(row, (vec2){trials[i].place, 0.5F}, 0).x, trials[i].expected, 1e-4);
        assert_near(texture_lookup(column, (vec2){0.5F, trials[i].place}, 0).x, trials[i].expected, 1e-4);
    }
}

static void a_scalar_texture_keeps_all_16_bits_of_its_channel(void **state) {
    uint16_t pixel[] = {1001, 2002, 3003, 4004};
    const int expected[4][4] = {{1001, 1001, 1001, 65535},
                                {1001, 1001, 1001, 2002},
                                {1001, 2002, 3003, 65535},
                                {1001, 2002, 3003, 4004}};
    for (int channels = 1; channels <= 4; channels++) {
        for (texture_channel channel = CHANNEL_RED; channel <= CHANNEL_ALPHA; channel++) {
            const texture *map = make(*state, (tsr_image){1, 1, channels, TSR_UINT16, 0, pixel},
                                      (texture_options){TEXTURE_SCALAR, .channel = channel});
            assert_near(65535 * texture_lookup(map, (vec2){0, 0}, 0).x, expected[channels - 1][channel],
                        0.01);
        }
    }
}

static float height_at(const tsr_image *heights, int x, int y) {
    const int side = heights->width;
    return image_value(heights, (size_t)((y + side) % side) * (size_t)side + (size_t)((x + side) % side), 0);
}

// A step across the edge of the tile is like those beside it.
static void check_tiling(const tsr_image *heights) {
    float steps[3] = {0};
    for (int along = 0; along < heights->width; along++) {
        for (int at = -1; at <= 1; at++) {
            steps[at + 1] += fabsf(height_at(heights, at, along) - height_at(heights, at - 1, along)) +
                             fabsf(height_at(heights, along, at) - height_at(heights, along, at - 1));
        }
    }
    assert_true(steps[1] <= steps[0] + steps[2]);
}

static void check_normals(const tsr_image *heights, const tsr_image *normals) {
    const float per_step = PATTERN_DEPTH * (float)heights->width / 2;
    float steepest = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(heights); pixel += 211) {
        const int x = (int)pixel % heights->width;
        const int y = (int)pixel / heights->width;
        const vec3 expected = vec3_normalize(
            (vec3){(height_at(heights, x - 1, y) - height_at(heights, x + 1, y)) * per_step,
                   (height_at(heights, x, y + 1) - height_at(heights, x, y - 1)) * per_step, 1});
        for (int axis = 0; axis < 3; axis++) {
            assert_near(2 * image_value(normals, pixel, axis) - 1, vec3_component(expected, axis), 0.01);
        }
        steepest = max_float(steepest, fabsf(expected.y));
    }
    assert_true(steepest > 0.1F);
}

// A place counts texels from the centre of the border's, so a texel's centre is one past its number.
static void no_look_up_within_a_radius_is_above_its_ceiling(void **state) {
    enum { WIDTH = 93, HEIGHT = 77 };
    float heights[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        heights[i / WIDTH][i % WIDTH] = hash_to_unit(hash_mix((uint64_t)i)) * (i % 211 == 0 ? 0.9F : 0.3F);
    }
    const texture *map = make(*state, (tsr_image){WIDTH, HEIGHT, 1, TSR_FLOAT, 0, heights},
                              (texture_options){.format = TEXTURE_SCALAR, .has_ceilings = true});
    int skips[CEILING_RADII] = {0};
    for (uint64_t trial = 0; trial < 200000; trial++) {
        const int x = (int)(hash_pair(trial, 0) % (WIDTH + 1));
        const int y = (int)(hash_pair(trial, 1) % (HEIGHT + 1));
        const int radius = (int)(trial % CEILING_RADII);
        const int32_t word = map->ceilings[y / CEILING_CELL * CEILING_CELLS(WIDTH) + x / CEILING_CELL];
        const float ceiling = (float)((uint32_t)word >> 8 * radius & UINT8_MAX) / 256;
        const int reach = CEILING_CELL << radius;
        const int column = x - 1 - reach + (int)(hash_pair(trial, 2) % (uint64_t)(2 * reach + 2));
        const int row = y - 1 - reach + (int)(hash_pair(trial, 3) % (uint64_t)(2 * reach + 2));
        const vec2 uv = {((float)column + 0.5F) / WIDTH, ((float)row + 0.5F) / HEIGHT};
        assert_true(ceiling < 1 - texture_lookup(map, uv, 0).x);
        skips[radius] += ceiling > 0;
    }
    for (int radius = 0; radius < CEILING_RADII; radius++) {
        assert_true(skips[radius] > 0);
    }
}

static void patterns_tile_and_their_normals_are_those_of_their_heights(void **state) {
    fixture *test = *state;
    for (pattern kind = 0; kind < PATTERN_COUNT; kind++) {
        pattern_images images;
        assert_ok(pattern_draw(test->context, &test->memory, kind, &images, &test->error), test->error);
        check_tiling(&images.maps[PATTERN_HEIGHT]);
        check_normals(&images.maps[PATTERN_HEIGHT], &images.maps[PATTERN_NORMAL]);
    }
}

static void a_pattern_is_named_with_its_map(void **state) {
    fixture *test = *state;
    pattern kind;
    pattern_map map;
    assert_true(pattern_parse("cobbles/height", &kind, &map, &test->error));
    assert_true(kind == PATTERN_COBBLES && map == PATTERN_HEIGHT);
    assert_false(pattern_parse("cobbles", &kind, &map, &test->error));
    assert_contains(test->error.message, "/color, /normal or /height");
    assert_false(pattern_parse("brick/color", &kind, &map, &test->error));
    assert_contains(test->error.message, "unknown pattern");
}

static void a_float_colour_texture_keeps_values_above_one(void **state) {
    float colors[][3] = {{5000, 2500, 0}, {0.01F, 0.02F, 0.015F}, {1.999F, NAN, -1}, {INFINITY, 0, 0}};
    const vec3 expected[] = {{5000, 2500, 0}, {0.01F, 0.02F, 0.015F}, {1.999F, 0, 0}, {65408, 0, 0}};
    const texture *map = make(*state, (tsr_image){4, 1, 3, TSR_FLOAT, 0, colors}, (texture_options){0});
    for (int x = 0; x < 4; x++) {
        assert_vec3_near(texture_lookup(map, (vec2){((float)x + 0.5F) / 4, 0.5F}, 0), expected[x],
                         vec3_largest(expected[x]) / 400);
    }
    assert_near(texture_lookup(map, (vec2){0.25F, 0.5F}, 1).x, 2500, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_srgb_level_survives_a_colour_texture),
        FIXTURE_TEST(mip_levels_average_light_not_codes),
        FIXTURE_TEST(the_last_level_of_an_odd_size_counts_every_texel),
        FIXTURE_TEST(each_wrap_mode_decides_what_lies_past_the_edge),
        FIXTURE_TEST(a_scalar_texture_keeps_all_16_bits_of_its_channel),
        FIXTURE_TEST(no_look_up_within_a_radius_is_above_its_ceiling),
        FIXTURE_TEST(patterns_tile_and_their_normals_are_those_of_their_heights),
        FIXTURE_TEST(a_pattern_is_named_with_its_map),
        FIXTURE_TEST(a_float_colour_texture_keeps_values_above_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
