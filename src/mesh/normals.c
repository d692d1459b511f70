#include "mesh/normals.h"

enum { BATCH = 64, GRAIN = 128 * BATCH };

// Twice the area, over the square of the triangle's extent, below which rounding decides its normal.
#define DEGENERATE_AREA 1e-6F

// Faces that meet at just the crease angle, as a hexagonal prism's do at 60, are smooth whatever the
// rounding.
#define CREASE_SLACK_DEGREES 0.1

// A mean this much shorter than its parts is what rounding left of faces that lie back to back.
#define CANCELLED_SHARE 1e-3F

typedef struct face_job {
    const raw_mesh *raw;
    face_shape *faces;
} face_job;

// Side by side, so that compilers vectorise measure_batch.
typedef struct face_batch {
    float ab[3][BATCH], ac[3][BATCH];
    float normal[3][BATCH], area[BATCH], angles[2][BATCH];
} face_batch;

static void measure_batch(face_batch *batch) {
    for (int i = 0; i < BATCH; i++) {
        const vec3 long_ab = {batch->ab[0][i], batch->ab[1][i], batch->ab[2][i]};
        const vec3 long_ac = {batch->ac[0][i], batch->ac[1][i], batch->ac[2][i]};
        const float scale =
            1 / (vec3_dot(vec3_add(vec3_abs(long_ab), vec3_abs(long_ac)), vec3_splat(1)) + FLT_MIN);
        const vec3 ab = vec3_scale(long_ab, 2 * scale);
        const vec3 ac = vec3_scale(long_ac, 2 * scale);
        const vec3 cross = vec3_cross(ab, ac);
        const float area = sqrtf(vec3_dot(cross, cross));
        const vec3 normal = vec3_scale(cross, 1 / (area + FLT_MIN));
        batch->normal[0][i] = normal.x;
        batch->normal[1][i] = normal.y;
        batch->normal[2][i] = normal.z;
        batch->area[i] = area;
        batch->angles[0][i] = corner_angle(area, vec3_dot(ab, ac)) * (UINT16_MAX / PI_F) + 0.5F;
        batch->angles[1][i] =
            corner_angle(area, vec3_dot(ab, vec3_subtract(ab, ac))) * (UINT16_MAX / PI_F) + 0.5F;
    }
}

void measure_faces(const raw_mesh *raw, size_t first, size_t count, face_shape *faces) {
    const vec3 *positions = raw->positions;
    face_batch batch = {0};
    for (size_t done = 0; done < count; done += BATCH) {
        const int filled = min_int((int)(count - done), BATCH);
        for (int i = 0; i < filled; i++) {
            const uint32_t *corners = &raw->corners[3 * (first + done + (size_t)i)];
            const vec3 ab = vec3_subtract(positions[corners[1]], positions[corners[0]]);
            const vec3 ac = vec3_subtract(positions[corners[2]], positions[corners[0]]);
            batch.ab[0][i] = ab.x, batch.ab[1][i] = ab.y, batch.ab[2][i] = ab.z;
            batch.ac[0][i] = ac.x, batch.ac[1][i] = ac.y, batch.ac[2][i] = ac.z;
        }
        measure_batch(&batch);
        for (int i = 0; i < filled; i++) {
            face_shape face = {0};
            if (batch.area[i] > DEGENERATE_AREA) {
                face = (face_shape){{batch.normal[0][i], batch.normal[1][i], batch.normal[2][i]},
                                    {(uint16_t)batch.angles[0][i], (uint16_t)batch.angles[1][i]}};
            }
            faces[done + (size_t)i] = face;
        }
    }
}

static void measure_range(void *job, size_t first, size_t end) {
    const face_job *work = job;
    measure_faces(work->raw, first, end - first, work->faces + first);
}

bool smoothing_prepare(const tsr_context *context, arena *memory, const raw_mesh *raw,
                       condition_options options, smoothing *rule, tsr_error *error) {
    const double crease = (double)clamp_float(options.crease_angle, 0, 180) + CREASE_SLACK_DEGREES;
    *rule = (smoothing){
        .mode = options.normals,
        .groups = options.normals == NORMALS_AUTO ? raw->face_smoothing : NULL,
        .crease_cosine = crease < 180 ? (float)cos_degrees(crease) : -2,
        .half_crease_cosine = (float)cos_degrees(crease / 2),
        .faces = ARENA_NEW(memory, face_shape, raw->face_count, error),
    };
    if (!rule->faces) {
        return false;
    }
    pool_run_ranges(context->workers, raw->face_count, GRAIN, measure_range, &(face_job){raw, rule->faces});
    return true;
}

static bool is_zero(vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static vec3 direction_of(vec4 share) {
    return (vec3){share.x, share.y, share.z};
}

// The face's normal, and its weight in w.
static inline vec4 share_of(const smoothing *rule, uint32_t corner) {
    const face_shape *face = &rule->faces[corner / 3];
    return (vec4){face->normal.x, face->normal.y, face->normal.z, face_weight(face, corner % 3)};
}

// Zero if the faces cancel.
static vec3 mean_normal(vec3 sum, float weight) {
    const float length = sqrtf(vec3_dot(sum, sum));
    return length > CANCELLED_SHARE * weight ? (vec3){sum.x / length, sum.y / length, sum.z / length}
                                             : vec3_splat(0);
}

bool fan_common_normal(const smoothing *rule, const fan *around, vec3 *normal) {
    if (rule->mode == NORMALS_FLAT) {
        return false;
    }
    vec3 sum = vec3_splat(0);
    float weight = 0;
    for (uint32_t place = 0; place < around->count; place++) {
        const vec4 share = share_of(rule, around->members[place]);
        sum = vec3_add_scaled(sum, direction_of(share), share.w);
        weight += share.w;
    }
    const vec3 mean = mean_normal(sum, weight);
    bool common = !is_zero(mean);
    for (uint32_t place = 0; rule->mode == NORMALS_AUTO && place < around->count; place++) {
        const uint32_t face = around->members[place] / 3;
        common &= rule->groups
                      ? rule->groups[face] && rule->groups[face] == rule->groups[around->members[0] / 3]
                      : vec3_dot(rule->faces[face].normal, mean) >= rule->half_crease_cosine;
    }
    *normal = mean;
    return common;
}

static bool within_crease(const fan_corner *a, const fan_corner *b, const void *user) {
    const smoothing *rule = user;
    return vec3_dot(direction_of(a->share), direction_of(b->share)) >= rule->crease_cosine;
}

static void group_smooth_faces(const smoothing *rule, const junctions *joined, fan *around) {
    const bool by_crease = rule->mode == NORMALS_AUTO && !rule->groups;
    for (uint32_t place = 0; place < around->count; place++) {
        const uint32_t corner = around->members[place];
        around->corners[place].share = share_of(rule, corner);
        if (is_zero(rule->faces[corner / 3].normal)) {
            continue;
        }
        if (by_crease) {
            fan_add_tie(around, place, junctions_point(joined, next_corner(corner)));
            fan_add_tie(around, place, junctions_point(joined, previous_corner(corner)));
        } else if (rule->mode == NORMALS_SMOOTH || (rule->groups && rule->groups[corner / 3])) {
            fan_add_tie(around, place, rule->groups ? rule->groups[corner / 3] : 0);
        }
    }
    fan_group(around, by_crease ? within_crease : NULL, rule);
}

void fan_make_normals(const smoothing *rule, const junctions *joined, fan *around) {
    group_smooth_faces(rule, joined, around);
    for (fan_corner *corner = around->corners; corner < around->corners + around->count; corner++) {
        const vec4 share = corner->share;
        corner->share = (vec4){share.x * share.w, share.y * share.w, share.z * share.w, share.w};
    }
    fan_sum_shares(around);

    vec3 spare = {0, 1, 0}; // for degenerate triangles, which borrow a neighbour's
    for (uint32_t place = 0; place < around->count; place++) {
        vec3 *normal = &around->corners[place].vertex.normal;
        if (is_zero(*normal)) {
            const vec4 sum = around->corners[around->corners[place].group].share;
            const vec3 mean = mean_normal(direction_of(sum), sum.w);
            *normal = is_zero(mean) ? rule->faces[around->members[place] / 3].normal : mean;
        }
        spare = is_zero(*normal) ? spare : *normal;
    }
    for (fan_corner *corner = around->corners; corner < around->corners + around->count; corner++) {
        corner->vertex.normal = is_zero(corner->vertex.normal) ? spare : corner->vertex.normal;
    }
}
