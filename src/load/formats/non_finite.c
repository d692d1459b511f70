#include "load/formats/non_finite.h"

#include <string.h>

typedef struct finite_check {
    const float *values;
    atomic_bool failed;
} finite_check;

// Only an exponent of all ones carries into the sign bit.
static void check_range(void *job, size_t first, size_t end) {
    typedef uint32_t words __attribute__((vector_size(16)));
    enum { WIDTH = sizeof(words) / sizeof(float), EXPONENT = 0x7f800000, EXPONENT_UNIT = 0x00800000 };
    finite_check *check = job;
    words carries = {0};
    for (; first + WIDTH <= end; first += WIDTH) {
        words bits;
        memcpy(&bits, check->values + first, sizeof bits);
        carries |= (bits & EXPONENT) + EXPONENT_UNIT;
    }
    bool failed = (carries[0] | carries[1] | carries[2] | carries[3]) >> 31;
    for (; first < end; first++) {
        failed |= !isfinite(check->values[first]);
    }
    if (failed) {
        atomic_store(&check->failed, true);
    }
}

static bool all_finite(const model_draft *draft, const void *floats, size_t count) {
    finite_check check = {floats, false};
    pool_run_ranges(draft->context->workers, floats ? count : 0, 1 << 18, check_range, &check);
    return !check.failed;
}

static bool touches_lost(const raw_mesh *raw, const uint32_t *vertices, size_t count) {
    bool lost = false;
    for (size_t i = 0; i < count; i++) {
        lost |= !vec3_is_finite(raw->positions[vertices[i]]);
    }
    return lost;
}

// Within an array that may be NULL.
static void move_items(void *items, size_t size, size_t to, size_t from, size_t count) {
    if (items) {
        memmove((char *)items + to * size, (char *)items + from * size, count * size);
    }
}
#define MOVE(items, to, from, count) move_items(items, sizeof *(items), to, from, count)

// These return how many they dropped.
static size_t drop_loose(const raw_mesh *raw, loose_vertices *loose, size_t width) {
    const size_t count = loose ? loose->count : 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i += width) {
        if (!touches_lost(raw, loose->vertices + i, width)) {
            MOVE(loose->vertices, kept, i, width);
            MOVE(loose->materials, kept, i, width);
            kept += width;
        }
    }
    if (loose) {
        loose->count = kept;
    }
    return (count - kept) / width;
}

static size_t drop_faces(raw_mesh *raw, vec4 *face_colors) {
    const uint32_t count = raw->face_count;
    raw->face_count = raw->corner_count = 0;
    for (uint32_t face = 0, first = 0, end = 0; face < count; face++, first = end) {
        end = raw->face_starts ? raw->face_starts[face + 1] : first + 3;
        if (touches_lost(raw, raw->corners + first, end - first)) {
            continue;
        }
        MOVE(raw->corners, raw->corner_count, first, end - first);
        MOVE(raw->corner_normals, raw->corner_count, first, end - first);
        MOVE(raw->corner_uvs, raw->corner_count, first, end - first);
        MOVE(raw->face_materials, raw->face_count, face, 1);
        MOVE(raw->face_smoothing, raw->face_count, face, 1);
        MOVE(face_colors, raw->face_count, face, 1);
        raw->corner_count += end - first;
        raw->face_count++;
        if (raw->face_starts) {
            raw->face_starts[raw->face_count] = raw->corner_count;
        }
    }
    return count - raw->face_count;
}

static size_t drop_cloud_points(raw_mesh *raw) {
    const uint32_t count = raw->position_count;
    raw->normals = raw->normal_count == count ? raw->normals : NULL;
    raw->uvs[0] = raw->uv_count == count ? raw->uvs[0] : NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (vec3_is_finite(raw->positions[i])) {
            MOVE(raw->positions, kept, i, 1);
            MOVE(raw->colors, kept, i, 1);
            MOVE(raw->normals, kept, i, 1);
            MOVE(raw->uvs[0], kept, i, 1);
            kept++;
        }
    }
    raw->position_count = kept;
    raw->normal_count = raw->normals ? kept : 0;
    raw->uv_count = raw->uvs[0] ? kept : 0;
    return count - kept;
}

// Each takes the value of the finite one before it, or else of the first.
static size_t repeat_neighbours(vec3 *vectors, size_t count) {
    vec3 last = {0};
    for (size_t i = count; i-- > 0;) {
        last = vec3_is_finite(vectors[i]) ? vectors[i] : last;
    }
    size_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        lost += !vec3_is_finite(vectors[i]);
        last = vectors[i] = vec3_is_finite(vectors[i]) ? vectors[i] : last;
    }
    return lost;
}

static size_t zero_vectors(void *vectors, size_t count, size_t width) {
    size_t lost = 0;
    for (float *vector = vectors; vector < (float *)vectors + count * width; vector += width) {
        bool finite = true;
        for (size_t i = 0; i < width; i++) {
            finite &= isfinite(vector[i]) != 0;
        }
        if (!finite) {
            memset(vector, 0, width * sizeof *vector);
            lost++;
        }
    }
    return lost;
}

static size_t blacken(vec4 *colors, size_t count) {
    size_t lost = 0;
    for (vec4 *color = colors; color < colors + count; color++) {
        if (!isfinite(color->x + color->y + color->z + color->w)) {
            *color = (vec4){0, 0, 0, 1};
            lost++;
        }
    }
    return lost;
}

static bool replace_colors(model_draft *draft, vec4 *colors, size_t count) {
    return !colors || all_finite(draft, colors, 4 * count) ||
           draft_warn(draft, WARNING_NON_FINITE, "colours that are not finite are drawn black (%zu of them)",
                      blacken(colors, count));
}

static bool is_cloud(const raw_mesh *raw, raw_companions with) {
    return raw->face_count == 0 && !(with.lines && with.lines->count) && !(with.points && with.points->count);
}

static bool remove_positions(model_draft *draft, raw_mesh *raw, raw_companions with) {
    if (is_cloud(raw, with)) {
        const size_t points = drop_cloud_points(raw);
        return raw->position_count > 0
                   ? draft_warn(draft, WARNING_NON_FINITE,
                                "points that are not finite are left out (%zu of them)", points)
                   : FAIL(draft->error, "%s: has nothing to draw: none of its points is finite", draft->path);
    }
    const size_t dropped =
        drop_faces(raw, with.face_colors) + drop_loose(raw, with.lines, 2) + drop_loose(raw, with.points, 1);
    if (is_cloud(raw, with)) {
        return FAIL(draft->error, "%s: has nothing to draw: all of it is on vertices that are not finite",
                    draft->path);
    }
    // Nothing uses them now, but bounds are taken over every position.
    const size_t vertices = repeat_neighbours(raw->positions, raw->position_count);
    return draft_warn(draft, WARNING_NON_FINITE,
                      "vertices that are not finite are left out (%zu of them), with the faces, lines and "
                      "points on them (%zu)",
                      vertices, dropped);
}

// A cloud has no faces to make normals from, but a scanner writes neighbours one after another.
static bool replace_normals(model_draft *draft, const raw_mesh *raw, bool in_cloud) {
    return in_cloud ? draft_warn(draft, WARNING_NON_FINITE,
                                 "normals that are not finite repeat the one before (%zu of them)",
                                 repeat_neighbours(raw->normals, raw->normal_count))
                    : draft_warn(draft, WARNING_NON_FINITE,
                                 "normals that are not finite are rebuilt (%zu of them)",
                                 zero_vectors(raw->normals, raw->normal_count, 3));
}

bool non_finite_remove(model_draft *draft, raw_mesh *raw, raw_companions companions) {
    return (all_finite(draft, raw->positions, 3 * (size_t)raw->position_count) ||
            remove_positions(draft, raw, companions)) &&
           (all_finite(draft, raw->normals, 3 * (size_t)raw->normal_count) ||
            replace_normals(draft, raw, is_cloud(raw, companions))) &&
           (all_finite(draft, raw->uvs[0], 2 * (size_t)raw->uv_count) ||
            draft_warn(draft, WARNING_NON_FINITE, "UVs that are not finite are taken as 0 (%zu of them)",
                       zero_vectors(raw->uvs[0], raw->uv_count, 2))) &&
           replace_colors(draft, raw->colors, raw->position_count) &&
           replace_colors(draft, companions.face_colors, raw->face_count);
}
