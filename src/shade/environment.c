#include "shade/environment.h"

#include "image/image.h"
#include "image/srgb.h"
#include "shade/environment_filter.h"
#include "shade/environment_sources.h"

// How finely a panorama is filtered. Sides are odd, which puts texels on the axes.
typedef struct detail {
    int tree_depth; // the panorama is resampled to twice the rows of the last tier
    int32_t level_side[ENVIRONMENT_LEVELS];
} detail;

static const detail coarse_detail = {SKY_COARSE_DEPTH, {127, 63, 31, 23, 15, 15, 23}};
static const detail fine_detail = {SKY_MAX_DEPTH, {511, 191, 95, 63, 63, 63, 127}};

enum { MAX_ROWS = SKY_ROOT_ROWS << SKY_MAX_DEPTH, ROWS_PER_TASK = 16 };

typedef struct build {
    const tsr_context *context;
    arena scratch;
    environment_map *map;
    panorama sky; // the background at the detail's size
    sky_tree tree;
    vec2 bearings[2 * MAX_ROWS]; // of its columns
} build;

// The share of pixel `index` of `count` that pixel `source` of `source_count` covers.
static float overlap(int index, int count, int source, int source_count) {
    const int length = min_int((index + 1) * source_count, (source + 1) * count) -
                       max_int(index * source_count, source * count);
    return (float)length / (float)source_count;
}

// Averages by area, which keeps a sun's energy.
static void resample_rows(void *data, size_t first, size_t end) {
    const build *job = data;
    const panorama from = job->map->background;
    const panorama to = job->sky;
    for (int y = (int)first; y < (int)end; y++) {
        for (int row = y * from.height / to.height; row * to.height < (y + 1) * from.height; row++) {
            const float row_share = overlap(y, to.height, row, from.height);
            for (int x = 0; x < to.width; x++) {
                vec3 *sum = &to.pixels[y * to.width + x];
                for (int column = x * from.width / to.width; column * to.width < (x + 1) * from.width;
                     column++) {
                    *sum = vec3_add_scaled(*sum, from.pixels[row * from.width + column],
                                           row_share * overlap(x, to.width, column, from.width));
                }
            }
        }
    }
}

static sky_patch merge_patches(const sky_patch parts[4]) {
    sky_patch merged = {0};
    for (int i = 0; i < 4; i++) {
        // The small term gives a black patch a direction too.
        const float pull =
            parts[i].power.x + parts[i].power.y + parts[i].power.z + 1e-20F * parts[i].solid_angle;
        merged.direction = vec3_add_scaled(merged.direction, parts[i].direction, pull);
        merged.power = vec3_add(merged.power, parts[i].power);
        merged.solid_angle += parts[i].solid_angle;
    }
    merged.direction = vec3_normalize(merged.direction);
    return merged;
}

static void make_leaf_rows(void *data, size_t first, size_t end) {
    const build *job = data;
    const panorama *sky = &job->sky;
    for (int y = (int)first; y < (int)end; y++) {
        const sky_row rows[] = {describe_row(sky, 2 * y), describe_row(sky, 2 * y + 1)};
        for (int x = 0; x < sky->width / 2; x++) {
            sky_patch parts[4];
            for (int i = 0; i < 4; i++) {
                const sky_row row = rows[i / 2];
                const vec3 radiance = sky->pixels[(2 * y + i / 2) * sky->width + 2 * x + i % 2];
                parts[i] = (sky_patch){pixel_direction(row, job->bearings[2 * x + i % 2]),
                                       vec3_scale(radiance, row.solid_angle), row.solid_angle};
            }
            job->tree.tiers[job->tree.depth - 1][y * sky->width / 2 + x] = merge_patches(parts);
        }
    }
}

static bool build_tree(build *job, tsr_error *error) {
    sky_tree *tree = &job->tree;
    for (int tier = 0; tier < tree->depth; tier++) {
        const size_t rows = (size_t)SKY_ROOT_ROWS << tier;
        tree->tiers[tier] = ARENA_NEW(&job->scratch, sky_patch, 2 * rows * rows, error);
        if (!tree->tiers[tier]) {
            return false;
        }
    }
    for (int x = 0; x < job->sky.width; x++) {
        job->bearings[x] = column_bearing(x, job->sky.width);
    }
    pool_run_ranges(job->context->workers, (size_t)job->sky.height / 2, ROWS_PER_TASK, make_leaf_rows, job);
    for (int tier = tree->depth - 2; tier >= 0; tier--) {
        const int columns = 2 * SKY_ROOT_ROWS << tier;
        for (int i = 0; i < columns * columns / 2; i++) {
            const sky_patch *above = &tree->tiers[tier + 1][i / columns * 4 * columns + i % columns * 2];
            const sky_patch *below = above + 2 * columns;
            tree->tiers[tier][i] = merge_patches((const sky_patch[]){above[0], above[1], below[0], below[1]});
        }
    }
    return true;
}

static int band_count(int side) {
    return (side + SKY_BLOCK_SIDE - 1) / SKY_BLOCK_SIDE;
}

// Bands are numbered through all the levels.
static void fill_band(void *data, size_t index, int worker) {
    (void)worker;
    const build *job = data;
    int band = (int)index;
    int level = 0;
    for (; band >= band_count(job->map->level_side[level]); level++) {
        band -= band_count(job->map->level_side[level]);
    }
    KERNEL_FOR(job->context->isa, environment_fill_rows)
    (job->map, &job->sky, &job->tree, level, band * SKY_BLOCK_SIDE);
}

// Each edge of the square folds onto itself, and the corners meet.
static void join_cuts(vec3 *texels, int side) {
    const int last = side - 1;
    texels[last * side] = texels[0];
    for (int i = 0; i < side / 2; i++) {
        texels[last - i] = texels[i];
        texels[last * side + last - i] = texels[last * side + i];
        texels[(last - i) * side] = texels[i * side];
        texels[(last - i) * side + last] = texels[i * side + last];
    }
}

static bool fill_levels(build *job, arena *memory, const detail *sizes, tsr_error *error) {
    environment_map *map = job->map;
    int texel_count = 0;
    int bands = 0;
    for (int level = 0; level < ENVIRONMENT_LEVELS; level++) {
        const int side = sizes->level_side[level];
        map->level_side[level] = side;
        map->level_start[level] = texel_count;
        texel_count += side * side;
        bands += band_count(side);
    }
    map->texels = ARENA_NEW(memory, vec3, (size_t)texel_count, error);
    if (!map->texels) {
        return false;
    }
    pool_run(job->context->workers, (size_t)bands, fill_band, job);
    for (int level = 0; level < ENVIRONMENT_LEVELS; level++) {
        join_cuts(map->texels + map->level_start[level], map->level_side[level]);
    }
    return true;
}

static bool resample(build *job, bool must_copy, tsr_error *error) {
    const int rows = SKY_ROOT_ROWS << job->tree.depth;
    job->sky = job->map->background;
    if (!must_copy && job->sky.width == 2 * rows && job->sky.height == rows) {
        return true;
    }
    if (!panorama_allocate(&job->sky, &job->scratch, 2 * rows, rows, error)) {
        return false;
    }
    pool_run_ranges(job->context->workers, (size_t)rows, ROWS_PER_TASK, resample_rows, job);
    return true;
}

environment_map *environment_from_panorama(const tsr_context *context, arena *memory, panorama background,
                                           bool extracts_sources, tsr_error *error) {
    const detail *sizes = background.height <= SKY_COARSE_ROWS ? &coarse_detail : &fine_detail;
    build job = {.context = context,
                 .map = ARENA_NEW(memory, environment_map, 1, error),
                 .tree.depth = sizes->tree_depth};
    if (!job.map) {
        return NULL;
    }
    job.map->background = background;
    const bool done = resample(&job, extracts_sources, error) &&
                      (!extracts_sources || environment_extract_sources(job.map, &job.sky, error)) &&
                      build_tree(&job, error) && fill_levels(&job, memory, sizes, error);
    arena_free(&job.scratch);
    return done ? job.map : NULL;
}

typedef struct conversion {
    const tsr_image *image;
    panorama sky;
    float linear_from_byte[UINT8_MAX + 1];
} conversion;

static float radiance_at(const conversion *job, size_t pixel, int color) {
    const tsr_image *image = job->image;
    const int channel = image->channels >= 3 ? color : 0;
    if (image->type == TSR_UINT8) {
        return job->linear_from_byte[((const uint8_t *)image->pixels)[pixel * image->channels + channel]];
    }
    const float value = image_value(image, pixel, channel);
    return image->type == TSR_FLOAT ? value : linear_from_srgb(value);
}

static bool convert_row(void *data, size_t y, int worker, tsr_error *error) {
    (void)worker;
    const conversion *job = data;
    for (int x = 0; x < job->sky.width; x++) {
        const size_t pixel = y * job->sky.width + x;
        const vec3 radiance = {radiance_at(job, pixel, 0), radiance_at(job, pixel, 1),
                               radiance_at(job, pixel, 2)};
        if (!vec3_is_finite(radiance) || vec3_largest(radiance) > ENVIRONMENT_MAX_RADIANCE) {
            return FAIL(error, "pixel (%d, %zu) is not a number, or is above the limit of %.0e", x, y,
                        (double)ENVIRONMENT_MAX_RADIANCE);
        }
        job->sky.pixels[pixel] = vec3_max(radiance, vec3_splat(0));
    }
    return true;
}

environment_map *environment_create(const tsr_context *context, arena *memory, const tsr_image *image,
                                    bool extracts_sources, tsr_error *error) {
    conversion job = {.image = image};
    for (int value = 0; value <= UINT8_MAX; value++) {
        job.linear_from_byte[value] = linear_from_srgb((float)value / UINT8_MAX);
    }
    const bool converted = panorama_allocate(&job.sky, memory, image->width, image->height, error) &&
                           pool_try(context->workers, (size_t)image->height, convert_row, &job, error);
    return converted ? environment_from_panorama(context, memory, job.sky, extracts_sources, error) : NULL;
}
