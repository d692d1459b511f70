// The greatest heights around each part of a height map, so that a ray can skip the empty layers above them.
#ifndef IMAGE_CEILINGS_H
#define IMAGE_CEILINGS_H

#include "image/mipmap.h"

// Each level has a word for every cell of CEILING_CELL squared places (shade/texel.simd.h). Its byte n is a
// depth below white, in 256ths, that is either 0 or above every look-up within 2^n cells. It is 0 where that
// reaches past the level's edge.
enum { CEILING_CELL_BITS = 2, CEILING_CELL = 1 << CEILING_CELL_BITS, CEILING_RADII = 4 };

// Along a side of this many texels. Also for wide integers.
#define CEILING_CELLS(texels) (((texels) >> CEILING_CELL_BITS) + 1)

// While they are found, the cells lie in planes with a margin of zeros.
enum { CEILING_MARGIN = 1 << (CEILING_RADII - 2) };

static inline size_t ceiling_plane_stride(const mip_level *level) {
    return (size_t)CEILING_CELLS(level->width) + MAX_LANES + 2 * (size_t)CEILING_MARGIN;
}

static inline size_t ceiling_plane_size(const mip_level *level) {
    return ceiling_plane_stride(level) * ((size_t)CEILING_CELLS(level->height) + 2 * (size_t)CEILING_MARGIN);
}

// `planes` has room for two. `ceilings` must be zero, and have MAX_LANES words to spare.
KERNEL_DECLARE(void, ceilings_find, const mip_level *level, int32_t *planes, int32_t *ceilings);

#endif
