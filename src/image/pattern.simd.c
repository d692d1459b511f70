// The patterns, as functions of a point in the unit square. Colours are mixed in sRGB, as a painter would.
#include "image/pattern.h"

#include "image/image.h"
#include "image/noise.simd.h"

enum { BRICKS_ACROSS = 4, BRICK_COURSES = 12, CHECKER_SQUARES = 8 };

// The stones of the cobbles lie on a grid, which is stored with a margin that repeats it.
enum { STONES_ACROSS = 7, STONE_MARGIN = 2, STONE_STRIDE = STONES_ACROSS + 2 * STONE_MARGIN };

#define STONE_ROUNDING 0.36F

typedef struct stone {
    float x, y; // in cells of the grid
    float hue, shade;
} stone;

typedef struct point {
    wide_float u, v;
    wide_float broad, medium, fine; // noise the size of a stain, a chip and a pore
    wide_float grain;               // different at each texel, within +-1
} point;

typedef struct pattern_sample {
    wide_vec3 color;
    wide_float height;
} pattern_sample;

typedef uint16_t wide_short __attribute__((vector_size(2 * LANES)));

// Within +-1.
WIDE_INLINE wide_float random_at(wide_int index, uint32_t stream) {
    wide_uint bits = ((wide_uint)index + stream * 0x632be5abU) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return wide_from_int((wide_int)bits >> 8) * 0x1p-23F;
}

// Eases from 0 at `from` to 1 at `to`.
WIDE_INLINE wide_float ramp(wide_float value, float from, float to) {
    const wide_float share = wide_saturate((value - from) * (1 / (to - from)));
    return share * share * (3.0F - 2.0F * share);
}

// Rises steeply from 0 and levels out at 1, like a worn edge.
WIDE_INLINE wide_float shoulder(wide_float value) {
    const wide_float rest = 1.0F - wide_saturate(value);
    return 1.0F - rest * rest * rest;
}

WIDE_INLINE wide_vec3 rgb(float red, float green, float blue) {
    return wide3_splat(vec3_scale((vec3){red, green, blue}, 1.0F / UINT8_MAX));
}

// Whichever is higher shows, and the joint is darker where it meets the block.
WIDE_INLINE pattern_sample set_in_joint(pattern_sample block, pattern_sample joint) {
    const wide_float rise = block.height - joint.height;
    const wide_float dirt = 0.72F + 0.28F * ramp(wide_abs(rise), 0, 0.22F);
    return (pattern_sample){
        wide3_scale(wide3_lerp(joint.color, block.color, ramp(rise, -0.03F, 0.09F)), dirt),
        wide_max(block.height, joint.height)};
}

static pattern_sample bricks(const point *at) {
    const wide_int course = wide_floor_int(at->v * (float)BRICK_COURSES);
    const wide_float along = at->u * (float)BRICKS_ACROSS + 0.5F * wide_from_int(course & 1) + 0.25F +
                             0.05F * random_at(course, 1);
    const wide_int column = wide_floor_int(along);
    const wide_int brick = course * BRICKS_ACROSS + (column & (BRICKS_ACROSS - 1));

    // From the brick's centre, in courses.
    const float length = (float)BRICK_COURSES / BRICKS_ACROSS;
    const wide_float x = (along - wide_from_int(column) - 0.5F) * length;
    const wide_float y =
        at->v * (float)BRICK_COURSES - wide_from_int(course) - 0.5F + 0.012F * x * random_at(brick, 2);
    const wide_float past_x = wide_at_least(wide_abs(x) - (length / 2 - 0.22F), 0);
    const wide_float past_y = wide_at_least(wide_abs(y) - 0.28F, 0);
    const wide_float chips = 0.012F * at->medium + 0.006F * at->fine + 0.05F * ramp(at->medium, 0.35F, 1.2F);
    const wide_float inside = 0.172F - wide_sqrt(past_x * past_x + past_y * past_y) - chips;

    const wide_float pits = ramp(at->fine + 0.35F * at->medium, 0.8F, 1.3F);
    const wide_float face = 0.88F + 0.06F * random_at(brick, 3) + 0.025F * x * random_at(brick, 4) +
                            0.03F * at->medium + 0.012F * at->fine + 0.004F * at->grain - 0.07F * pits;
    const wide_float firing = random_at(brick, 5) + 0.35F * at->broad + 0.2F * x * random_at(brick, 6);
    wide_vec3 clay = wide3_lerp(rgb(158, 82, 60), rgb(190, 120, 84), ramp(firing, -0.1F, 1.3F));
    clay = wide3_lerp(clay, rgb(104, 66, 60), ramp(-firing, 0.2F, 1.4F));
    clay = wide3_lerp(clay, rgb(200, 180, 160),
                      0.3F * ramp(0.6F * at->broad - at->medium + 0.4F * at->fine, 0.3F, 1.5F));
    const wide_float mottle = 1.0F + 0.06F * random_at(brick, 7) + 0.06F * at->medium + 0.05F * at->fine +
                              0.05F * at->grain - 0.28F * pits;

    const pattern_sample mortar = {
        wide3_scale(rgb(178, 170, 156), 1.0F + 0.1F * at->broad + 0.07F * at->fine + 0.1F * at->grain),
        0.3F + 0.1F * at->broad + 0.05F * at->medium + 0.025F * at->fine + 0.012F * at->grain};
    return set_in_joint((pattern_sample){wide3_scale(clay, mottle), face * shoulder(inside * 7.0F)}, mortar);
}

static void lay_stones(stone stones[STONE_STRIDE * STONE_STRIDE]) {
    for (int i = 0; i < STONE_STRIDE * STONE_STRIDE; i++) {
        const int column = i % STONE_STRIDE;
        const int row = i / STONE_STRIDE;
        const uint64_t seed = hash_pair((uint64_t)(column % STONES_ACROSS), (uint64_t)(row % STONES_ACROSS));
        stones[i] = (stone){(float)column + 0.19F + 0.62F * hash_to_unit(hash_pair(seed, 0)),
                            (float)row + 0.19F + 0.62F * hash_to_unit(hash_pair(seed, 1)),
                            hash_to_unit(hash_pair(seed, 2)), hash_to_unit(hash_pair(seed, 3))};
    }
}

WIDE_INLINE void gather_neighbour(const stone *stones, wide_int index, int neighbour, wide_float fields[4]) {
    wide_gather_rows(&stones->x, (index + ((neighbour / 3 - 1) * STONE_STRIDE + neighbour % 3 - 1)) * 4,
                     fields);
}

static wide_int nearest_stone(const stone *stones, wide_float x, wide_float y) {
    const wide_int cell = wide_floor_int(y) * STONE_STRIDE + wide_floor_int(x);
    wide_int nearest = cell;
    wide_float least = wide_splat(FLT_MAX);
    for (int neighbour = 0; neighbour < 9; neighbour++) {
        wide_float other[4];
        gather_neighbour(stones, cell, neighbour, other);
        const wide_float squared = (other[0] - x) * (other[0] - x) + (other[1] - y) * (other[1] - y);
        nearest = wide_int_select(wide_less(squared, least),
                                  cell + ((neighbour / 3 - 1) * STONE_STRIDE + neighbour % 3 - 1), nearest);
        least = wide_min(squared, least);
    }
    return nearest;
}

// A soft minimum of the distances to the sides of a stone's Voronoi cell, which rounds its corners.
static wide_float distance_inside(const stone *stones, wide_int index, const wide_float own[4], wide_float x,
                                  wide_float y) {
    wide_float sum = wide_splat(0);
    for (int neighbour = 0; neighbour < 9; neighbour += neighbour == 3 ? 2 : 1) {
        wide_float other[4];
        gather_neighbour(stones, index, neighbour, other);
        const wide_float apart_x = other[0] - own[0];
        const wide_float apart_y = other[1] - own[1];
        const wide_float distance =
            (apart_x * (0.5F * (other[0] + own[0]) - x) + apart_y * (0.5F * (other[1] + own[1]) - y)) /
            wide_sqrt(apart_x * apart_x + apart_y * apart_y);
        const wide_float past = wide_at_least(STONE_ROUNDING - distance, 0);
        sum += past * past * past * past;
    }
    return STONE_ROUNDING - wide_sqrt(wide_sqrt(sum));
}

static pattern_sample cobbles(const point *at, const stone *stones) {
    const wide_float x = at->u * (float)STONES_ACROSS + (float)STONE_MARGIN;
    const wide_float y = at->v * (float)STONES_ACROSS + (float)STONE_MARGIN;
    const wide_int index = nearest_stone(stones, x, y);
    wide_float own[4];
    wide_gather_rows(&stones->x, index * 4, own);
    const wide_float hue = own[2];
    const wide_float shade = own[3];
    const wide_float inside =
        distance_inside(stones, index, own, x, y) - 0.008F + 0.008F * at->medium + 0.01F * at->broad;

    const wide_float tilt = (x - own[0]) * (hue - 0.5F) + (y - own[1]) * (shade - 0.5F);
    const wide_float top =
        0.83F + 0.08F * shade + 0.2F * tilt + 0.03F * at->medium + 0.008F * at->fine + 0.003F * at->grain;
    wide_vec3 rock =
        wide3_lerp(rgb(116, 120, 126), rgb(140, 134, 124), ramp(hue + 0.15F * at->broad, 0.1F, 0.6F));
    rock = wide3_lerp(rock, rgb(152, 128, 108), ramp(hue + 0.15F * at->medium, 0.65F, 1.1F));
    const wide_float mottle = 0.8F + 0.3F * shade + 0.07F * at->medium + 0.06F * at->fine +
                              0.08F * at->grain + 0.12F * ramp(inside, 0.03F, 0.2F);

    const wide_vec3 earth =
        wide3_lerp(rgb(98, 88, 74), rgb(76, 90, 50), ramp(at->broad + 0.5F * at->medium, 0.1F, 0.7F));
    const pattern_sample joint = {wide3_scale(earth, 1.0F + 0.18F * at->fine + 0.2F * at->grain),
                                  0.2F + 0.08F * at->broad + 0.05F * at->medium + 0.035F * at->fine +
                                      0.012F * at->grain};
    return set_in_joint((pattern_sample){wide3_scale(rock, mottle), top * shoulder(inside * 4.2F)}, joint);
}

// Flat tiles with a narrow groove between them.
static pattern_sample checker(const point *at) {
    const wide_int column = wide_floor_int(at->u * (float)CHECKER_SQUARES);
    const wide_int row = wide_floor_int(at->v * (float)CHECKER_SQUARES);
    const wide_float x = wide_abs(at->u * (float)CHECKER_SQUARES - wide_from_int(column) - 0.5F);
    const wide_float y = wide_abs(at->v * (float)CHECKER_SQUARES - wide_from_int(row) - 0.5F);
    return (pattern_sample){
        wide3_lerp(rgb(220, 220, 220), rgb(80, 80, 80), wide_from_int((column + row) & 1)),
        1.0F - 0.15F * ramp(wide_max(x, y), 0.45F, 0.5F)};
}

static pattern_sample noise(const point *at) {
    const wide_float value = 0.5F + 0.36F * at->broad + 0.07F * at->medium + 0.008F * at->fine;
    return (pattern_sample){wide3_grey(0.42F + 0.5F * value + 0.025F * at->fine), value};
}

WIDE_INLINE wide_int to_code(wide_float share, float largest) {
    return wide_nearest_int(wide_saturate(share) * largest);
}

WIDE_INLINE void store_pixels(const tsr_image *image, int x, int y, wide_vec3 color) {
    wide_int_store((int32_t *)image_row(image, y) + x, to_code(color.x, UINT8_MAX) |
                                                           to_code(color.y, UINT8_MAX) << 8 |
                                                           to_code(color.z, UINT8_MAX) << 16 | ~0xffffff);
}

void KERNEL(pattern_draw_row)(pattern kind, const pattern_images *images, int y) {
    const int side = images->maps[PATTERN_COLOR].width;
    const float v = ((float)y + 0.5F) / (float)side;
    noise_row broad;
    noise_row medium;
    noise_row fine;
    noise_begin_row(&broad, (noise_shape){1, 4, 3, 0.55F}, v);
    noise_begin_row(&medium, (noise_shape){2, 23, 3, 0.55F}, v);
    noise_begin_row(&fine, (noise_shape){3, 125, 2, 0.8F}, v);
    stone stones[STONE_STRIDE * STONE_STRIDE];
    lay_stones(stones);

    for (int x = 0; x < side; x += LANES) {
        const wide_int columns = x + wide_lane_numbers();
        point at = {.u = (wide_from_int(columns) + 0.5F) / (float)side, .v = wide_splat(v)};
        if (kind != PATTERN_CHECKER) {
            at.broad = noise_at(&broad, at.u);
            at.medium = noise_at(&medium, at.u);
            at.fine = noise_at(&fine, at.u);
            at.grain = random_at(columns + y * side, 0);
        }
        const pattern_sample drawn = kind == PATTERN_BRICKS    ? bricks(&at)
                                     : kind == PATTERN_COBBLES ? cobbles(&at, stones)
                                     : kind == PATTERN_CHECKER ? checker(&at)
                                                               : noise(&at);
        store_pixels(&images->maps[PATTERN_COLOR], x, y, drawn.color);
        const wide_short heights = __builtin_convertvector(to_code(drawn.height, UINT16_MAX), wide_short);
        memcpy((uint16_t *)image_row(&images->maps[PATTERN_HEIGHT], y) + x, &heights, sizeof heights);
    }
}

WIDE_INLINE wide_float heights_at(const tsr_image *heights, wide_int x, int y) {
    const int wrap = heights->width - 1;
    return wide_from_int(wide_gather_bytes(image_row(heights, y & wrap), (x & wrap) * 2) & UINT16_MAX);
}

void KERNEL(pattern_draw_normal_row)(const pattern_images *images, int y) {
    const tsr_image *heights = &images->maps[PATTERN_HEIGHT];
    const float slope =
        PATTERN_DEPTH * (float)heights->width / (2 * UINT16_MAX); // of one code over two texels
    for (int x = 0; x < heights->width; x += LANES) {
        const wide_int columns = x + wide_lane_numbers();
        const wide_float rightwards =
            heights_at(heights, columns + 1, y) - heights_at(heights, columns - 1, y);
        const wide_float upwards = heights_at(heights, columns, y - 1) - heights_at(heights, columns, y + 1);
        const wide_vec3 normal =
            wide3_normalize((wide_vec3){-slope * rightwards, -slope * upwards, wide_splat(1)});
        store_pixels(&images->maps[PATTERN_NORMAL], x, y,
                     wide3_add_scaled(wide3_grey(wide_splat(0.5F)), normal, wide_splat(0.5F)));
    }
}
