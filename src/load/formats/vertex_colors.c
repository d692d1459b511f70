#include "load/formats/vertex_colors.h"

#include "load/formats/draft.h"

#include <string.h>

typedef struct decoding {
    vec4 *colors;
    float full, full_alpha;
    float of_byte[256];
} decoding;

static float linear_of(double encoded) {
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : portable_pow((encoded + 0.055) / 1.055, 2.4));
}

// Nearly every colour began as a byte, and is spared the power function.
static float decode(const decoding *job, float value) {
    const float encoded = clamp_float(value / job->full, 0, 1);
    const int byte = (int)(encoded * 255 + 0.5F);
    return fabsf(encoded * 255 - (float)byte) < 1e-3F ? job->of_byte[byte] : linear_of((double)encoded);
}

static void decode_range(void *job, size_t first, size_t end) {
    vec4 *colors = ((const decoding *)job)->colors;
    for (size_t i = first; i < end; i++) {
        const vec4 color = colors[i];
        colors[i] = (vec4){decode(job, color.x), decode(job, color.y), decode(job, color.z),
                           clamp_float(color.w / ((const decoding *)job)->full_alpha, 0, 1)};
    }
}

void vertex_colors_decode(const tsr_context *context, vec4 *colors, size_t count) {
    float most = 0;
    float most_alpha = 0;
    for (size_t i = 0; i < count; i++) {
        most = max_float(vec3_largest((vec3){colors[i].x, colors[i].y, colors[i].z}), most);
        most_alpha = max_float(colors[i].w, most_alpha);
    }
    decoding job = {colors, .full = most > 2 ? 255 : 1, .full_alpha = most_alpha > 2 ? 255 : 1};
    for (int byte = 0; byte < 256; byte++) {
        job.of_byte[byte] = linear_of(byte / 255.0);
    }
    pool_run_ranges(context->workers, count, 1 << 14, decode_range, &job);
}

bool vertex_colors_settle_alpha(vec4 *colors, size_t count) {
    float least = 1;
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        least = min_float(least, colors[i].w);
        most = max_float(most, colors[i].w);
    }
    for (size_t i = 0; most == 0 && i < count; i++) {
        colors[i].w = 1;
    }
    return most > 0 && least < 1;
}

bool vertex_colors_from_faces(raw_mesh *raw, const vec4 *face_colors, tsr_error *error) {
    array_maker maker = {&raw->memory, error, false};
    vec3 *positions = MAKE_ARRAY(&maker, vec3, raw->corner_count);
    vec4 *colors = MAKE_ARRAY(&maker, vec4, raw->corner_count);
    uint32_t *corner_normals = MAKE_ARRAY(&maker, uint32_t, raw->normals ? raw->corner_count : 0);
    uint32_t *corner_uvs =
        MAKE_ARRAY(&maker, uint32_t, raw->uvs[0] && !raw->corner_uvs ? raw->corner_count : 0);
    if (maker.failed) {
        return false;
    }
    if (corner_normals) {
        raw->corner_normals = memcpy(corner_normals, raw->corners, raw->corner_count * sizeof(uint32_t));
    }
    if (corner_uvs) {
        raw->corner_uvs = memcpy(corner_uvs, raw->corners, raw->corner_count * sizeof(uint32_t));
    }
    for (uint32_t face = 0, corner = 0; face < raw->face_count; face++) {
        for (; corner < (raw->face_starts ? raw->face_starts[face + 1] : 3 * face + 3); corner++) {
            positions[corner] = raw->positions[raw->corners[corner]];
            colors[corner] = face_colors[face];
            raw->corners[corner] = corner;
        }
    }
    raw->positions = positions;
    raw->colors = colors;
    raw->position_count = raw->corner_count;
    return true;
}
