#include "image/texture.h"

#include "image/ceilings.h"
#include "image/image.h"
#include "image/mipmap.h"
#include "image/srgb.h"

#include <string.h>

enum { TEXELS_PER_TASK = 1 << 15, FEWEST_ROWS_PER_TASK = 32 };

typedef struct level_job {
    isa isa;
    texture_options options;
    const tsr_image *image;
    const uint32_t *table; // the grey texel for each value of an integer image
    mip_level fine, level;
} level_job;

static mip_level describe_level(const texture *map, int level) {
    return (mip_level){map->options.format, max_int(1, map->width >> level), max_int(1, map->height >> level),
                       NULL};
}

static uint32_t to_code(float share, int largest) {
    return (uint32_t)floor_to_int(clamp_float(share, 0, 1) * (float)largest + 0.5F);
}

// `value` is linear.
static uint32_t grey_texel(texture_format format, float value) {
    if (format == TEXTURE_SCALAR) {
        return to_code(value, UINT16_MAX);
    }
    const float stored = format == TEXTURE_COLOR ? sqrtf(max_float(value, 0)) : value;
    const uint32_t code = to_code(stored, TEXEL_XY_MAX);
    return code | code << TEXEL_Y_SHIFT | to_code(stored, TEXEL_Z_MAX) << TEXEL_Z_SHIFT;
}

static const uint32_t *make_table(arena *memory, tsr_channel_type type, texture_format format,
                                  tsr_error *error) {
    const int largest = type == TSR_UINT8 ? UINT8_MAX : type == TSR_UINT16 ? UINT16_MAX : 0;
    uint32_t *table = ARENA_NEW(memory, uint32_t, (size_t)largest + 1, error);
    for (int value = 1; table && value <= largest; value++) {
        const float share = (float)value / (float)largest;
        table[value] = grey_texel(format, format == TEXTURE_COLOR ? linear_from_srgb(share) : share);
    }
    return table;
}

static inline uint32_t grey_texel_at(const level_job *job, const void *row, int index) {
    const tsr_channel_type type = job->image->type;
    return type == TSR_UINT8    ? job->table[((const uint8_t *)row)[index]]
           : type == TSR_UINT16 ? job->table[((const uint16_t *)row)[index]]
                                : grey_texel(job->options.format, ((const float *)row)[index]);
}

static void convert_any_row(const level_job *job, int y) {
    const tsr_image image = *job->image;
    const void *row = image_row(&image, y);
    const int step = image.channels >= 3; // from one colour to the next
    uint32_t *texels = mip_texel(&job->level, 0, y);
    if (job->options.format != TEXTURE_SCALAR) {
        const uint32_t mask = TEXEL_XY_MAX;
        for (int x = 0, red = 0; x < image.width; x++, red += image.channels) {
            texels[x] = (grey_texel_at(job, row, red) & mask) |
                        (grey_texel_at(job, row, red + step) & mask << TEXEL_Y_SHIFT) |
                        (grey_texel_at(job, row, red + 2 * step) & mask << TEXEL_Z_SHIFT);
        }
    } else if (job->options.channel == CHANNEL_ALPHA && !image_has_alpha(&image)) {
        memset(texels, UINT8_MAX, (size_t)image.width * sizeof *texels);
    } else if (job->options.channel == CHANNEL_LUMINANCE) {
        for (int x = 0; x < image.width; x++) {
            const size_t pixel = (size_t)y * (size_t)image.width + (size_t)x;
            const vec3 color = {image_value(&image, pixel, 0), image_value(&image, pixel, step),
                                image_value(&image, pixel, 2 * step)};
            texels[x] = grey_texel(TEXTURE_SCALAR, vec3_dot(color, (vec3){0.2126F, 0.7152F, 0.0722F}));
        }
    } else {
        const int channel =
            job->options.channel == CHANNEL_ALPHA ? image.channels - 1 : (int)job->options.channel * step;
        for (int x = 0; x < image.width; x++) {
            texels[x] = grey_texel_at(job, row, x * image.channels + channel);
        }
    }
}

static void convert_row(const level_job *job, int y) {
    const tsr_image *image = job->image;
    const bool is_scalar = job->options.format == TEXTURE_SCALAR;
    const int channel = is_scalar ? (int)job->options.channel : CHANNEL_BLUE;
    if (image->type == TSR_UINT8 && image->channels >= 3 && channel < image->channels) {
        KERNEL_FOR(job->isa, mip_convert_row)(image, channel, job->table, &job->level, y);
    } else {
        convert_any_row(job, y);
    }
}

static void fill_rows(void *data, size_t first, size_t end) {
    const level_job *job = data;
    const mip_level *level = &job->level;
    const int last = level->width - 1;
    const bool repeats = job->options.wrap_u == WRAP_REPEAT;
    for (int y = (int)first; y < (int)end; y++) {
        if (job->fine.texels) {
            KERNEL_FOR(job->isa, mip_reduce_row)(&job->fine, level, y);
        } else if (level->format == TEXTURE_RGB9E5) {
            KERNEL_FOR(job->isa, mip_pack_rgb9e5_row)(job->image, level, y);
        } else {
            convert_row(job, y);
        }
        *mip_texel(level, -1, y) = *mip_texel(level, repeats ? last : 0, y);
        *mip_texel(level, last + 1, y) = *mip_texel(level, repeats ? 0 : last, y);
        if (level->format == TEXTURE_SCALAR && y > (int)first) {
            KERNEL_FOR(job->isa, mip_pair_row)(level, y - 1);
        }
    }
}

static void fill_level(pool *workers, level_job *job) {
    const mip_level *level = &job->level;
    const int rows_a_task = max_int(TEXELS_PER_TASK / level->width, FEWEST_ROWS_PER_TASK);
    const size_t row_size = (size_t)(level->width + 2) * sizeof(uint32_t);
    pool_run_ranges(workers, (size_t)level->height, (size_t)rows_a_task, fill_rows, job);
    const int last = level->height - 1;
    const bool repeats = job->options.wrap_v == WRAP_REPEAT;
    memcpy(mip_texel(level, -1, -1), mip_texel(level, -1, repeats ? last : 0), row_size);
    memcpy(mip_texel(level, -1, last + 1), mip_texel(level, -1, repeats ? 0 : last), row_size);
    if (level->format == TEXTURE_SCALAR) {
        // What the tasks could not pair: the upper border, and the last row of each.
        for (int y = -1; y < last; y += rows_a_task) {
            KERNEL_FOR(job->isa, mip_pair_row)(level, y);
        }
        KERNEL_FOR(job->isa, mip_pair_row)(level, last);
    }
}

// Returns the number of texels.
static size_t lay_out(texture *map) {
    for (int32_t count = 0;;) {
        const mip_level level = describe_level(map, map->level_count);
        map->level_start[map->level_count++] = count;
        count += (level.width + 2) * (level.height + 2);
        if (map->options.no_mipmaps || level.width * level.height == 1) {
            return (size_t)count;
        }
    }
}

static bool add_ceilings(isa set, texture *map, uint32_t *texels, arena *memory, arena *scratch,
                         tsr_error *error) {
    int32_t count = 0;
    for (int level = 0; level < map->level_count; level++) {
        const mip_level layout = describe_level(map, level);
        map->ceiling_start[level] = count;
        count += CEILING_CELLS(layout.width) * CEILING_CELLS(layout.height);
    }
    const mip_level finest = describe_level(map, 0);
    int32_t *planes = ARENA_NEW(scratch, int32_t, 2 * ceiling_plane_size(&finest), error);
    int32_t *ceilings = planes ? ARENA_NEW(memory, int32_t, (size_t)count + MAX_LANES, error) : NULL;
    for (int level = 0; ceilings && level < map->level_count; level++) {
        mip_level layout = describe_level(map, level);
        layout.texels = texels + map->level_start[level];
        KERNEL_FOR(set, ceilings_find)(&layout, planes, ceilings + map->ceiling_start[level]);
    }
    map->ceilings = ceilings;
    return ceilings != NULL;
}

static bool exceeds_one(const tsr_image *image) {
    for (size_t pixel = 0; image->type == TSR_FLOAT && pixel < image_pixel_count(image); pixel++) {
        for (int channel = 0; channel < image_color_channels(image); channel++) {
            if (image_value(image, pixel, channel) > 1) {
                return true;
            }
        }
    }
    return false;
}

const texture *texture_create(const tsr_context *context, arena *memory, const tsr_image *image,
                              texture_options options, tsr_error *error) {
    if (options.format == TEXTURE_COLOR && exceeds_one(image)) {
        options.format = TEXTURE_RGB9E5;
    }
    texture map = {.options = options, .width = image->width, .height = image->height};
    uint32_t *texels = ARENA_NEW(memory, uint32_t, lay_out(&map), error);
    map.texels = texels;

    arena scratch = {0};
    level_job job = {.isa = context->isa, .options = options, .image = image};
    job.table = texels ? make_table(&scratch, image->type, options.format, error) : NULL;
    for (int level = 0; job.table && level < map.level_count; level++) {
        job.fine = job.level;
        job.level = describe_level(&map, level);
        job.level.texels = texels + map.level_start[level];
        fill_level(context->workers, &job);
    }
    const bool done = job.table && (!options.has_ceilings ||
                                    add_ceilings(context->isa, &map, texels, memory, &scratch, error));
    arena_free(&scratch);
    return done ? arena_copy(memory, &map, 1, sizeof map, error) : NULL;
}

// Into [0, 1].
static float wrap_coordinate(float coordinate, texture_wrap wrap) {
    if (wrap == WRAP_REPEAT) {
        coordinate -= floorf(coordinate);
    } else if (wrap == WRAP_MIRROR) {
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate * 0.5F) - 1);
    }
    return clamp_float(coordinate, 0, 1);
}

static vec3 read_texel(const texture *map, const mip_level *layout, int level, int x, int y) {
    const int index = map->level_start[level] + (y + 1) * (layout->width + 2) + x + 1;
    const uint32_t texel = map->texels[index];
    if (layout->format == TEXTURE_SCALAR) {
        return vec3_splat((float)(texel & UINT16_MAX) / UINT16_MAX);
    }
    if (layout->format == TEXTURE_RGB9E5) {
        const vec3 mantissas = {(float)(texel & RGB9E5_MANTISSA_MAX),
                                (float)(texel >> RGB9E5_BITS & RGB9E5_MANTISSA_MAX),
                                (float)(texel >> 2 * RGB9E5_BITS & RGB9E5_MANTISSA_MAX)};
        return vec3_scale(mantissas, (float)(1U << (texel >> 3 * RGB9E5_BITS)) / (1 << RGB9E5_BIAS));
    }
    const vec3 stored = {(float)(texel & TEXEL_XY_MAX) / TEXEL_XY_MAX,
                         (float)(texel >> TEXEL_Y_SHIFT & TEXEL_XY_MAX) / TEXEL_XY_MAX,
                         (float)(texel >> TEXEL_Z_SHIFT) / TEXEL_Z_MAX};
    return layout->format == TEXTURE_COLOR ? vec3_multiply(stored, stored) : stored;
}

vec3 texture_lookup(const texture *map, vec2 uv, int level) {
    level = clamp_int(level, 0, map->level_count - 1);
    const mip_level layout = describe_level(map, level);
    const float x = wrap_coordinate(uv.x, map->options.wrap_u) * (float)layout.width;
    const float y = wrap_coordinate(uv.y, map->options.wrap_v) * (float)layout.height;
    if (map->options.nearest) {
        return read_texel(map, &layout, level, floor_to_int(x), floor_to_int(y));
    }
    const int left = floor_to_int(x - 0.5F);
    const int top = floor_to_int(y - 0.5F);
    vec3 rows[2];
    for (int row = 0; row < 2; row++) {
        rows[row] = vec3_lerp(read_texel(map, &layout, level, left, top + row),
                              read_texel(map, &layout, level, left + 1, top + row), x - 0.5F - (float)left);
    }
    return vec3_lerp(rows[0], rows[1], y - 0.5F - (float)top);
}
