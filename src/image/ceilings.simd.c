#include "image/ceilings.h"

#include "base/wide.h"

_Static_assert(CEILING_CELL == 4,
               "a cell's look-ups read five texels of a row: one gathered row, and one more");

WIDE_INLINE wide_int higher_of_pair(wide_int scalars) {
    return wide_int_max(scalars & UINT16_MAX, (wide_int)((wide_uint)scalars >> 16));
}

// Over the look-ups within each of these cells alone.
WIDE_INLINE wide_int cell_ceilings(const mip_level *level, wide_int column, int row) {
    const int32_t rounding = 8; // far more, in codes, than filtering and stepping can be off by
    static const int paired_rows[] = {0, 2, 3};
    const wide_int left = column * (int32_t)CEILING_CELL;
    wide_int highest = wide_int_splat(0);
    for (size_t i = 0; i < COUNT_OF(paired_rows); i++) {
        const void *texels = mip_texel(level, -1, row * CEILING_CELL + paired_rows[i] - 1);
        wide_float words[4];
        wide_gather_rows(texels, left, words);
        for (int x = 0; x < CEILING_CELL; x++) {
            highest = wide_int_max(highest, higher_of_pair((wide_int)words[x]));
        }
        highest =
            wide_int_max(highest, higher_of_pair(wide_int_gather(texels, left + (int32_t)CEILING_CELL)));
    }
    return wide_int_max(UINT16_MAX - rounding - highest, wide_int_splat(0)) >> 8;
}

WIDE_INLINE wide_int least_around(const int32_t *cells, ptrdiff_t across, ptrdiff_t down) {
    wide_int least = wide_int_splat(UINT8_MAX);
    for (ptrdiff_t y = -1; y <= 1; y++) {
        for (ptrdiff_t x = -1; x <= 1; x++) {
            least = wide_int_min(least, wide_int_load(cells + x * across + y * down));
        }
    }
    return least;
}

// The last cell of each row and column reaches past the edge, and stays 0.
void KERNEL(ceilings_find)(const mip_level *level, int32_t *planes, int32_t *ceilings) {
    const int columns = CEILING_CELLS(level->width) - 1;
    const int rows = CEILING_CELLS(level->height) - 1;
    const ptrdiff_t stride = (ptrdiff_t)ceiling_plane_stride(level);
    memset(planes, 0, 2 * ceiling_plane_size(level) * sizeof *planes);
    int32_t *narrow = planes + CEILING_MARGIN * (stride + 1);
    int32_t *wide = narrow + ceiling_plane_size(level);
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x += LANES) {
            const wide_int column = wide_int_min(wide_lane_numbers() + x, wide_int_splat(columns - 1));
            wide_int_store(narrow + y * stride + x,
                           wide_int_select(wide_first_lanes(columns - x), cell_ceilings(level, column, y),
                                           wide_int_splat(0)));
        }
    }
    for (int radius = 0; radius < CEILING_RADII; radius++) {
        const int growth = radius == 0 ? 1 : 1 << (radius - 1);
        for (ptrdiff_t y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x += LANES) {
                const wide_int least = least_around(narrow + y * stride + x, growth, growth * stride);
                int32_t *words = ceilings + y * (columns + 1) + x;
                wide_int_store(wide + y * stride + x, least);
                wide_int_store(words, wide_int_load(words) | (wide_int)((wide_uint)least << 8 * radius));
            }
        }
        int32_t *spare = narrow;
        narrow = wide;
        wide = spare;
    }
}
