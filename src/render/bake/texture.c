// Baking into a texture, which repeats, as materials' do.
#include "base/reserved.h"
#include "render/bake/baker.h"
#include "render/bake/padding.h"

#define MAX_UV_SPAN 1.01F // of one triangle; more, and the texture repeats within it
#define MAX_UV 1024.0F
#define EDGE_WEIGHT 1e-4 // a texel this near to an edge may belong to both its triangles

enum { BAND_COUNT = 64 };

typedef struct texture_job {
    const baker *bake;
    const tsr_bake_options *options;
    float *texels;
    atomic_uint_least64_t covered, overlaps;
} texture_job;

// One task's rows.
typedef struct band {
    texture_job *job;
    int worker;
    int top, bottom;
    uint64_t covered, overlaps;
} band;

// In texels.
typedef struct uv_triangle {
    uint32_t instance, triangle;
    vec2 corners[3];
    vec2 low, high;
} uv_triangle;

static uv_triangle unwrap(const texture_job *job, size_t place, uint32_t triangle) {
    const mesh *shape = baker_instance(job->bake, place)->mesh;
    uv_triangle flat = {job->bake->chosen[place], triangle, .low = {FLT_MAX, FLT_MAX},
                        .high = {-FLT_MAX, -FLT_MAX}};
    for (size_t i = 0; i < 3; i++) {
        const vec2 uv = shape->uvs[job->options->uv_set][shape->indices[3 * (size_t)triangle + i]];
        const vec2 corner = {uv.x * (float)job->options->width, uv.y * (float)job->options->height};
        flat.corners[i] = corner;
        flat.low = (vec2){min_float(flat.low.x, corner.x), min_float(flat.low.y, corner.y)};
        flat.high = (vec2){max_float(flat.high.x, corner.x), max_float(flat.high.y, corner.y)};
    }
    return flat;
}

static double twice_area(vec2 a, vec2 b, vec2 c) {
    return (double)(b.x - a.x) * (double)(c.y - a.y) - (double)(b.y - a.y) * (double)(c.x - a.x);
}

// In world units.
static float texel_width(const world *posed, const uv_triangle *flat) {
    const instance *placed = &posed->instances[flat->instance];
    const double texels = fabs(twice_area(flat->corners[0], flat->corners[1], flat->corners[2]));
    const float area =
        vec3_length(triangle_area_vector(placed->mesh, &placed->world_from_object, flat->triangle));
    return (float)sqrt((double)area / (texels > 0.25 ? texels : 0.25));
}

// NULL outside the band.
static float *row_at(const band *rows, int y) {
    const tsr_bake_options *options = rows->job->options;
    const int row = wrap_texel(y, options->height);
    return row >= rows->top && row < rows->bottom ? rows->job->texels + (size_t)row * (size_t)options->width
                                                  : NULL;
}

static float open_at(const band *rows, const uv_triangle *flat, double second, double third) {
    const baker *bake = rows->job->bake;
    const surface_hit site = {flat->instance, flat->triangle, {(float)second, (float)third}, false};
    return baker_open(bake, rows->worker, site,
                      texel_width(bake->world, flat) / 2); // a texture is often magnified
}

static void fill_centers(band *rows, const uv_triangle *flat) {
    const vec2 *corners = flat->corners;
    const double area = twice_area(corners[0], corners[1], corners[2]);
    for (int y = floor_to_int(flat->low.y); area != 0 && (float)y < flat->high.y; y++) {
        float *row = row_at(rows, y);
        for (int x = floor_to_int(flat->low.x); row && (float)x < flat->high.x; x++) {
            const vec2 center = {(float)x + 0.5F, (float)y + 0.5F};
            const double second = twice_area(center, corners[2], corners[0]) / area;
            const double third = twice_area(center, corners[0], corners[1]) / area;
            const double first = twice_area(center, corners[1], corners[2]) / area;
            float *texel = &row[wrap_texel(x, rows->job->options->width)];
            if (*texel != EMPTY_TEXEL) {
                rows->overlaps += first > EDGE_WEIGHT && second > EDGE_WEIGHT && third > EDGE_WEIGHT;
            } else if (first >= 0 && second >= 0 && third >= 0) {
                *texel = open_at(rows, flat, second, third);
                rows->covered++;
            }
        }
    }
}

// For an island so small that it holds no texel's centre.
static void fill_middle(band *rows, const uv_triangle *flat) {
    const vec2 *corners = flat->corners;
    float *row = row_at(rows, floor_to_int((corners[0].y + corners[1].y + corners[2].y) / 3));
    const int x =
        wrap_texel(floor_to_int((corners[0].x + corners[1].x + corners[2].x) / 3), rows->job->options->width);
    if (row && row[x] == EMPTY_TEXEL) {
        row[x] = open_at(rows, flat, 1.0 / 3, 1.0 / 3);
    }
}

static void for_each_triangle(band *rows, void (*fill)(band *rows, const uv_triangle *flat)) {
    const baker *bake = rows->job->bake;
    for (size_t place = 0; place < bake->chosen_count; place++) {
        for (uint32_t triangle = 0; triangle < baker_instance(bake, place)->mesh->primitive_count;
             triangle++) {
            const uv_triangle flat = unwrap(rows->job, place, triangle);
            fill(rows, &flat);
        }
    }
}

static bool bake_band(void *argument, size_t task, int worker, tsr_error *error) {
    (void)error;
    texture_job *job = argument;
    const int height = job->options->height;
    const size_t width = (size_t)job->options->width;
    band rows = {job, worker, .top = (int)task * height / BAND_COUNT,
                 .bottom = ((int)task + 1) * height / BAND_COUNT};
    for (size_t i = (size_t)rows.top * width; i < (size_t)rows.bottom * width; i++) {
        job->texels[i] = EMPTY_TEXEL;
    }
    for_each_triangle(&rows, fill_centers);
    for_each_triangle(&rows, fill_middle);
    job->covered += rows.covered;
    job->overlaps += rows.overlaps;
    return true;
}

// The boxes around the triangles bound the work, and UVs that hardly overlap leave them small.
static bool check_uvs(const texture_job *job, tsr_error *error) {
    enum { MAX_LAYERS = 1024 };
    const world *posed = job->bake->world;
    const vec2 size = {(float)job->options->width, (float)job->options->height};
    double layers = 0;
    for (size_t place = 0; place < job->bake->chosen_count; place++) {
        const instance *placed = baker_instance(job->bake, place);
        if (!placed->mesh->uvs[job->options->uv_set]) {
            return FAIL(error, "%s: object %u has no UV set %d; bake another object, or a .ply", posed->path,
                        placed->object_id, job->options->uv_set);
        }
        for (uint32_t triangle = 0; triangle < placed->mesh->primitive_count; triangle++) {
            const uv_triangle flat = unwrap(job, place, triangle);
            const vec2 span = {(flat.high.x - flat.low.x) / size.x, (flat.high.y - flat.low.y) / size.y};
            layers += (double)(span.x * span.y);
            if (!(max_float(span.x, span.y) <= MAX_UV_SPAN) || layers > MAX_LAYERS ||
                max_float(fabsf(flat.low.x / size.x), fabsf(flat.low.y / size.y)) > MAX_UV) {
                return FAIL(
                    error,
                    "%s: the UVs of object %u repeat, so no texture can hold its occlusion; bake a .ply",
                    posed->path, placed->object_id);
            }
        }
    }
    return true;
}

static bool warn_of_overlaps(const texture_job *job, tsr_error *error) {
    return job->overlaps <= job->covered / 100 ||
           context_warn(
               job->bake->context, error, WARNING_OVERLAPPING_UVS,
               "%s: UVs overlap, and %.0f%% of the surface shows the occlusion of another part; bake one "
               "object or material at a time, or unwrap the model",
               job->bake->world->path, 100 * (double)job->overlaps / (double)(job->covered + job->overlaps));
}

static tsr_image *image_of(const float *texels, const tsr_bake_options *options, tsr_error *error) {
    tsr_image *image = tsr_image_create(options->width, options->height, 1, options->type, error);
    for (size_t i = 0; image && i < (size_t)options->width * (size_t)options->height; i++) {
        const float open = texels[i] == EMPTY_TEXEL ? 1 : texels[i];
        if (options->type == TSR_FLOAT) {
            ((float *)image->pixels)[i] = open;
        } else {
            ((uint8_t *)image->pixels)[i] = (uint8_t)(open * 255 + 0.5F);
        }
    }
    return image;
}

static tsr_image *bake_texture(baker *bake, const tsr_bake_options *options, tsr_error *error) {
    texture_job job = {.bake = bake, .options = options};
    job.texels = check_uvs(&job, error)
                     ? ARENA_NEW(&bake->memory, float, (size_t)options->width *(size_t)options->height, error)
                     : NULL;
    if (!job.texels || !baker_run(bake, BAND_COUNT, bake_band, &job, error) ||
        !warn_of_overlaps(&job, error)) {
        return NULL;
    }
    const float *padded = pad_islands(bake->context->workers, &bake->memory, job.texels, options->width,
                                      options->height, options->padding, error);
    return padded ? image_of(padded, options, error) : NULL;
}

static bool check_options(const tsr_bake_options *options, tsr_error *error) {
    if (min_int(options->width, options->height) < 1 ||
        max_int(options->width, options->height) > TSR_MAX_IMAGE_SIDE) {
        return FAIL(error, "a baked texture's sides must be from 1 to %d", TSR_MAX_IMAGE_SIDE);
    }
    if (options->padding < 0 || options->padding > TSR_MAX_BAKE_PADDING) {
        return FAIL(error, "a baked texture's padding must be from 0 to %d", TSR_MAX_BAKE_PADDING);
    }
    if (options->uv_set < 0 || options->uv_set >= MESH_UV_SETS) {
        return FAIL(error, "the UV set to bake must be 0 or 1");
    }
    return options->type == TSR_UINT8 || options->type == TSR_FLOAT ||
           FAIL(error, "a baked texture's channel type must be TSR_UINT8 or TSR_FLOAT");
}

tsr_image *tsr_bake_texture(tsr_context *context, const tsr_scene *scene, const tsr_bake_options *options,
                            tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_bake_options defaults = tsr_default_bake_options();
    options = options ? options : &defaults;
    if (!RESERVED_CHECK(tsr_bake_options, options, error)) {
        return NULL;
    }
    baker bake = {0};
    tsr_image *image = check_options(options, error) && baker_choose(&bake, context, scene, options, error)
                           ? bake_texture(&bake, options, error)
                           : NULL;
    baker_free(&bake);
    if (image) {
        image->pixel_revision = TSR_PIXEL_REVISION;
    }
    return image;
}
