#include "shade/environment_filter.h"

#include "shade/environment_panorama.simd.h"

enum { BLOCK_TEXELS = SKY_BLOCK_SIDE * SKY_BLOCK_SIDE, BLOCK_VECTORS = BLOCK_TEXELS / LANES };

// A patch is split while it is larger than this share of its distance from the block plus the lobe's width.
#define SPLIT_RATIO 0.45F

typedef struct block {
    wide_vec3 directions[BLOCK_VECTORS], sums[BLOCK_VECTORS];
    wide_float weights[BLOCK_VECTORS];
    vec3 center;
    float radius; // a chord
    float alpha;  // GGX's width
} block;

// From a place on the unfolded octahedron, -1 to 1.
WIDE_INLINE wide_vec3 fold(wide_float x, wide_float z) {
    const wide_float y = 1.0F - wide_abs(x) - wide_abs(z);
    const wide_mask below = wide_is_negative(y);
    return wide3_normalize((wide_vec3){wide_select(below, with_sign_of(1.0F - wide_abs(z), x), x), y,
                                       wide_select(below, with_sign_of(1.0F - wide_abs(x), z), z)});
}

static vec3 texel_of(const wide_vec3 vectors[BLOCK_VECTORS], int texel) {
    return wide3_lane(vectors[texel / LANES], texel % LANES);
}

static void aim_block(block *texels, int side, int left, int top) {
    const float half = (float)(side - 1) / 2;
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const wide_int texel = i * LANES + wide_lane_numbers();
        const wide_int x = wide_int_min(left + texel % SKY_BLOCK_SIDE, wide_int_splat(side - 1));
        const wide_int y = wide_int_min(top + texel / SKY_BLOCK_SIDE, wide_int_splat(side - 1));
        texels->directions[i] = fold(wide_from_int(x) / half - 1.0F, wide_from_int(y) / half - 1.0F);
    }
}

static void bound_block(block *texels) {
    vec3 sum = vec3_splat(0);
    for (int texel = 0; texel < BLOCK_TEXELS; texel++) {
        sum = vec3_add(sum, texel_of(texels->directions, texel));
    }
    texels->center = vec3_normalize(sum);
    for (int texel = 0; texel < BLOCK_TEXELS; texel++) {
        texels->radius = max_float(
            texels->radius, vec3_length(vec3_subtract(texel_of(texels->directions, texel), texels->center)));
    }
}

// The weight is D(h) cos(l), with the view along the normal, less the factors that dividing by the weights
// removes.
WIDE_INLINE void add_patch(block *texels, const sky_patch *patch) {
    const float alpha_squared = texels->alpha * texels->alpha;
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const wide_float cosine =
            wide_saturate(wide3_dot(texels->directions[i], wide3_splat(patch->direction)));
        const wide_float spread = (1.0F - cosine) + alpha_squared * (1.0F + cosine);
        const wide_float weight = cosine / (spread * spread);
        texels->sums[i] = wide3_add_scaled(texels->sums[i], wide3_splat(patch->power), weight);
        texels->weights[i] += weight * patch->solid_angle;
    }
}

// Visits a rectangle of one tier's patches.
static void add_patches(block *texels, const sky_tree *tree, int tier, int left, int top, int columns,
                        int rows) {
    const int stride = 2 * SKY_ROOT_ROWS << tier;
    const float size = 2 * PI_F / (float)stride;
    const float reach = size / SPLIT_RATIO - 2 * texels->alpha;
    const float split_distance = reach + texels->radius;
    const float split_cosine =
        reach > 0 && tier + 1 < tree->depth ? 1 - split_distance * split_distance / 2 : 2;
    for (int y = top; y < top + rows; y++) {
        for (int x = left; x < left + columns; x++) {
            const sky_patch *patch = &tree->tiers[tier][y * stride + x];
            const float cosine = vec3_dot(patch->direction, texels->center);
            if (cosine > split_cosine) {
                add_patches(texels, tree, tier + 1, 2 * x, 2 * y, 2, 2);
            } else if (cosine > -texels->radius) {
                add_patch(texels, patch);
            }
        }
    }
}

static void blur_block(block *texels, const sky_tree *tree, int level, int side) {
    // A lobe narrower than the texels' spacing would let a sun fall between them.
    const float roughness = (float)level / (ENVIRONMENT_LEVELS - 1);
    texels->alpha = max_float(roughness * roughness, 2.5F / (float)side);
    bound_block(texels);
    add_patches(texels, tree, 0, 0, 0, 2 * SKY_ROOT_ROWS, SKY_ROOT_ROWS);
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        texels->sums[i] = wide3_scale(texels->sums[i], 1.0F / texels->weights[i]);
    }
}

void KERNEL(environment_fill_rows)(const environment_map *map, const panorama *sky, const sky_tree *tree,
                                   int level, int top) {
    const int side = map->level_side[level];
    for (int left = 0; left < side; left += SKY_BLOCK_SIDE) {
        block texels = {0};
        aim_block(&texels, side, left, top);
        if (level > 0) {
            blur_block(&texels, tree, level, side);
        }
        for (int i = 0; level == 0 && i < BLOCK_VECTORS; i++) {
            texels.sums[i] = panorama_lookup(sky, texels.directions[i]);
        }
        for (int texel = 0; texel < BLOCK_TEXELS; texel++) {
            const int x = left + texel % SKY_BLOCK_SIDE;
            const int y = top + texel / SKY_BLOCK_SIDE;
            if (x < side && y < side) {
                map->texels[map->level_start[level] + y * side + x] = texel_of(texels.sums, texel);
            }
        }
    }
}
