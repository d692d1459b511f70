#include "render/layer_encode.h"

#include "base/hash.h"
#include "base/vector.h"
#include "image/image.h"
#include "image/srgb.h"
#include "render/layer_kinds.h"
#include "render/srgb_table.h"

enum { PIXELS_A_TASK = 1 << 14, MOTION_STEPS = 64 }; // a pixel, as in KITTI's flow files

typedef struct encoder {
    const tsr_image *values;
    tsr_image *codes;
    tsr_layer layer;
    double depth_unit;
    box range; // of the pixels that are not all 0, where the mapping depends on it
    srgb_table srgb;
} encoder;

static vec3 value_at(const tsr_image *values, size_t pixel) {
    const float *at = (const float *)values->pixels + pixel * (size_t)values->channels;
    return values->channels == 1 ? vec3_splat(at[0]) : (vec3){at[0], at[1], at[2]};
}

static bool is_zero(vec3 value) {
    return value.x == 0 && value.y == 0 && value.z == 0;
}

static box range_of(const tsr_image *values, bool only_positive) {
    box range = box_empty();
    for (size_t i = 0; i < image_pixel_count(values); i++) {
        const vec3 value = value_at(values, i);
        range = (only_positive ? value.x > 0 : !is_zero(value)) ? box_include(range, value) : range;
    }
    return range;
}

// The mappings that 8 and 16 bits share, from 0 to 1.
static float as_share(const encoder *job, vec3 value, int channel) {
    const float component = vec3_component(value, channel);
    switch (job->layer) {
    case TSR_LAYER_NORMAL:
    case TSR_LAYER_CAMERA_NORMAL:
        return vec3_dot(value, value) > 0 ? 0.5F * component + 0.5F : 0;
    case TSR_LAYER_UV:
        return component < 0 || component > 1 ? component - floorf(component) : component;
    default:
        return component;
    }
}

// The nearest surface is white, the farthest dark grey and the background black, evenly in 1 / depth. A
// surface that faces the camera squarely has only rounding for a range, and is shown as white.
static float viewable_depth(float depth, float nearest, float farthest) {
    return depth > 0 ? 1 - 0.85F * (1 - nearest / depth) / max_float(1 - nearest / farthest, 1e-3F) : 0;
}

static float viewable(const encoder *job, vec3 value, int channel) {
    const float component = vec3_component(value, channel);
    const box range = job->range;
    if (ID_LAYERS >> job->layer & 1) { // colours that are far apart and never black
        return component > 0
                   ? 0.2F +
                         0.8F * hash_to_unit(hash_pair((uint64_t)floor_to_int(component), (uint64_t)channel))
                   : 0;
    }
    switch (job->layer) {
    case TSR_LAYER_DEPTH:
        return viewable_depth(component, range.low.x, range.high.x);
    case TSR_LAYER_POSITION:
        return is_zero(value) ? 0
                              : 0.5F + (component - vec3_component(box_center(range), channel)) /
                                           max_float(vec3_largest(box_size(range)), FLT_MIN);
    case TSR_LAYER_MOTION: {
        const float fastest = max_float(
            max_float(-min_float(range.low.x, range.low.y), max_float(range.high.x, range.high.y)), 1);
        return is_zero(value) ? 0 : channel == 2 ? 0.5F : 0.5F + 0.5F * component / fastest;
    }
    default:
        return as_share(job, value, channel);
    }
}

static double wide_code(const encoder *job, vec3 value, int channel) {
    const float component = vec3_component(value, channel);
    if (ID_LAYERS >> job->layer & 1) {
        return (double)component;
    }
    switch (job->layer) {
    case TSR_LAYER_DEPTH: // only the background is 0
        return component > 0 && (double)component < job->depth_unit ? 1 : (double)component / job->depth_unit;
    case TSR_LAYER_MOTION:
        return channel == 2 ? (double)component : (double)component * MOTION_STEPS + (1 << 15);
    case TSR_LAYER_ALBEDO:
    case TSR_LAYER_DIRECT:
    case TSR_LAYER_INDIRECT:
        return (double)srgb_from_linear(clamp_float(component, 0, 1)) * UINT16_MAX;
    default:
        return (double)clamp_float(as_share(job, value, channel), 0, 1) * UINT16_MAX;
    }
}

static void encode_range(void *user, size_t first, size_t end) {
    const encoder *job = user;
    const int channels = job->codes->channels;
    for (size_t pixel = first; pixel < end; pixel++) {
        const vec3 value = value_at(job->values, pixel);
        for (int channel = 0; channel < channels; channel++) {
            const size_t at = pixel * (size_t)channels + (size_t)channel;
            if (job->codes->type == TSR_UINT16) {
                ((uint16_t *)job->codes->pixels)[at] =
                    (uint16_t)clamp_float((float)rint(wide_code(job, value, channel)), 0, UINT16_MAX);
            } else if (COLORED_LAYERS >> job->layer & 1) {
                ((uint8_t *)job->codes->pixels)[at] =
                    srgb_table_encode(&job->srgb, vec3_component(value, channel));
            } else {
                ((uint8_t *)job->codes->pixels)[at] =
                    (uint8_t)(clamp_float(viewable(job, value, channel), 0, 1) * UINT8_MAX + 0.5F);
            }
        }
    }
}

static bool check_wide_range(const encoder *job, tsr_error *error) {
    const char *name = tsr_layer_name(job->layer);
    if (job->layer == TSR_LAYER_POSITION) {
        return FAIL(error, "positions have no fixed range, so they need floats");
    }
    if (job->layer == TSR_LAYER_DEPTH && !(job->depth_unit > 0)) {
        return FAIL(error, "a depth unit of %g is not above 0", job->depth_unit);
    }
    const vec3 ends[2] = {job->range.low, job->range.high};
    for (int i = 0; !box_is_empty(job->range) && i < 4; i++) {
        const double code = rint(wide_code(job, ends[i / 2], i % 2));
        if (code < 0 || code > UINT16_MAX) {
            const double value = (double)vec3_component(ends[i / 2], i % 2);
            return job->layer == TSR_LAYER_DEPTH
                       ? FAIL(error,
                              "a depth of %g does not fit in 16 bits with a depth unit of %g; use a larger "
                              "unit, or floats",
                              value, job->depth_unit)
                       : FAIL(error, "the %s layer reaches %g, which does not fit in 16 bits; use floats",
                              name, value);
        }
    }
    return true;
}

tsr_image *layer_encode(pool *workers, const tsr_image *values, tsr_layer layer, tsr_channel_type type,
                        double depth_unit, tsr_error *error) {
    if (layer == TSR_LAYER_COLOR || !tsr_layer_name(layer) || values->type != TSR_FLOAT ||
        values->channels != layer_channels(layer) || (type != TSR_UINT8 && type != TSR_UINT16)) {
        error_set(error, "only the floats of a layer other than the colour can be encoded, in 8 or 16 bits");
        return NULL;
    }
    encoder job = {.values = values, .layer = layer, .depth_unit = depth_unit, .range = box_empty()};
    const bool has_ids = ID_LAYERS >> layer & 1;
    if (layer == TSR_LAYER_DEPTH || layer == TSR_LAYER_POSITION || layer == TSR_LAYER_MOTION ||
        (has_ids && type == TSR_UINT16)) {
        job.range = range_of(values, layer == TSR_LAYER_DEPTH && type == TSR_UINT8);
    }
    if (type == TSR_UINT16 && !check_wide_range(&job, error)) {
        return NULL;
    }
    job.codes = tsr_image_create(values->width, values->height,
                                 has_ids && type == TSR_UINT8 ? 3 : values->channels, type, error);
    if (!job.codes) {
        return NULL;
    }
    job.codes->pixel_revision = values->pixel_revision;
    if (COLORED_LAYERS >> layer & 1) {
        srgb_table_fill(&job.srgb);
    }
    pool_run_ranges(workers, image_pixel_count(values), PIXELS_A_TASK, encode_range, &job);
    return job.codes;
}

tsr_image *tsr_layer_encode(const tsr_image *values, tsr_layer layer, tsr_channel_type type,
                            double depth_unit, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    return layer_encode(NULL, values, layer, type, depth_unit, error);
}

const char *tsr_layer_name(tsr_layer layer) {
    static const char *const names[TSR_LAYER_COUNT] = {
        "color", "ao",     "depth",   "normal",      "albedo",      "id",     "camera_normal", "position",
        "uv",    "motion", "part_id", "instance_id", "material_id", "direct", "indirect",      "noise"};
    return (unsigned)layer < TSR_LAYER_COUNT ? names[layer] : NULL;
}
