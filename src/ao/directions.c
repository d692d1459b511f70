#include "ao/directions.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static int compare_floats(float a, float b) {
    return (a > b) - (a < b);
}

// No two directions have the same z, so both orders are total.
static int by_x(const void *left, const void *right) {
    const vec3 *a = left;
    const vec3 *b = right;
    return a->x != b->x ? compare_floats(a->x, b->x) : compare_floats(a->z, b->z);
}

static int by_y(const void *left, const void *right) {
    const vec3 *a = left;
    const vec3 *b = right;
    return a->y != b->y ? compare_floats(a->y, b->y) : compare_floats(a->z, b->z);
}

static void order_compactly(vec3 *directions, int count) {
    if (count <= 4) {
        return;
    }
    box bounds = box_empty();
    for (int i = 0; i < count; i++) {
        bounds = box_include(bounds, directions[i]);
    }
    qsort(directions, (size_t)count, sizeof *directions,
          box_size(bounds).x > box_size(bounds).y ? by_x : by_y);
    int front = 4;
    while (2 * front < count) {
        front *= 2;
    }
    order_compactly(directions, front);
    order_compactly(directions + front, count - front);
}

static void fill_spiral(vec3 *directions, int count) {
    const double turn_cosine = cos_degrees(GOLDEN_ANGLE_DEGREES);
    const double turn_sine = sin_degrees(GOLDEN_ANGLE_DEGREES);
    double x = 1;
    double y = 0;
    for (int i = 0; i < count; i++) {
        const double share = (i + 0.5) / count;
        directions[i] = (vec3){(float)(sqrt(share) * x), (float)(sqrt(share) * y), (float)sqrt(1 - share)};
        const double turned_x = x * turn_cosine - y * turn_sine;
        y = x * turn_sine + y * turn_cosine;
        x = turned_x;
    }
}

static const uint32_t *masks_below(const direction_set *set, arena *memory, int axis, tsr_error *error) {
    const size_t words = (size_t)set->word_count;
    uint32_t *masks = ARENA_NEW(memory, uint32_t, (DIRECTION_STEPS + 1) * words, error);
    if (!masks) {
        return NULL;
    }
    for (int i = 0; i < set->count; i++) {
        const int step = floor_to_int((set->coordinate[axis][i] + 1) * (DIRECTION_STEPS / 2.0F));
        masks[(size_t)clamp_int(step + 1, 1, DIRECTION_STEPS) * words + (size_t)i / 32] |= 1U << (i % 32);
    }
    for (size_t i = words; i < (DIRECTION_STEPS + 1) * words; i++) {
        masks[i] |= masks[i - words];
    }
    return masks;
}

static bool add_masks(direction_set *set, arena *memory, tsr_error *error) {
    const size_t room = (size_t)set->word_count * 32;
    int32_t *terms = ARENA_NEW(memory, int32_t, DIRECTION_TERMS * room, error);
    for (size_t term = 0; terms && term < DIRECTION_TERMS; term++) {
        set->terms[term] = terms + term * room;
        for (size_t i = 0; i < (size_t)set->count; i++) {
            const float value = term < BEND_X
                                    ? set->coordinate[term][i] / max_float(set->coordinate[2][i], 0.125F)
                                    : set->coordinate[term - BEND_X][i];
            terms[term * room + i] = floor_to_int(value * TERM_UNIT + 0.5F);
        }
    }
    set->below[0] = terms ? masks_below(set, memory, 0, error) : NULL;
    set->below[1] = set->below[0] ? masks_below(set, memory, 1, error) : NULL;
    return set->below[1] != NULL;
}

bool direction_set_create(direction_set *set, arena *memory, int count, bool with_masks, tsr_error *error) {
    enum { GRAIN = 32 * MAX_LANES };
    const size_t room = ((size_t)count + GRAIN - 1) / GRAIN * GRAIN;
    *set = (direction_set){.count = count, .word_count = (int)(room / 32)};
    float *coordinates = ARENA_NEW(memory, float, 3 * room, error);
    vec3 *directions = coordinates ? ARENA_NEW(memory, vec3, (size_t)count, error) : NULL;
    if (!directions) {
        return false;
    }
    fill_spiral(directions, count);
    order_compactly(directions, count);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++) {
            coordinates[(size_t)axis * room + (size_t)i] = vec3_component(directions[i], axis);
        }
        set->coordinate[axis] = coordinates + (size_t)axis * room;
    }
    return !with_masks || add_masks(set, memory, error);
}

vec2 spin_of(uint64_t seed) {
    const double degrees = 360 * (double)hash_to_unit(hash_mix(seed));
    return (vec2){(float)cos_degrees(degrees), (float)sin_degrees(degrees)};
}

affine frame_with_spin(const surface_point *point, vec2 spin) {
    const vec3 first = vec3_perpendicular(point->normal);
    const vec3 x = vec3_add_scaled(vec3_scale(first, spin.x), vec3_cross(point->normal, first), spin.y);
    return (affine){x, vec3_cross(point->normal, x), point->normal, point->position};
}

affine frame_around(const surface_point *point, uint64_t seed) {
    return frame_with_spin(point, spin_of(seed));
}
