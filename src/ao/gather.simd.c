#include "ao/gather.simd.h"

// The directions that count. The room past the last has no bits in the table, but has in a complement.
static void open_hemisphere(gather *state) {
    plane_masks face;
    find_planes(state->table, wide3_splat(state->face_normal), 0, &face);
    for (int word = 0; word < state->directions->word_count; word += LANES) {
        const uint32_t *words = state->table->masks + word;
        wide_int_store((int32_t *)state->open + word,
                       in_front_of(words, &face, 0) &
                           within_bracket(state->directions, 0, 0,
                                          DIRECTION_STEPS * state->directions->word_count, word));
    }
}

static int count_bits(const gather *state, const uint32_t *mask) {
    int count = 0;
    for (int word = 0; word < state->word_count; word++) {
        count += __builtin_popcount(mask[word]); // NOLINT(clang-analyzer-core.*): whole vectors were stored
    }
    return count;
}

// With sightings no direction is ever closed.
static void close_sighted(gather *state) {
    for (int first = 0; first < state->directions->count; first += LANES) {
        const wide_float distance = wide_load(state->request->nearest->distance + first);
        state->open[first / 32] &= ~(wide_bits(wide_less(distance, wide_splat(FLT_MAX))) << (first % 32));
    }
}

// Minus the means of consecutive terms over all directions, where only the blocked ones have any.
WIDE_INLINE vec3 mean_terms(const gather *state, const uint32_t *blocked, int first_term, int term_count) {
    const direction_set *set = state->directions;
    wide_int sums[3] = {0};
    for (int first = 0; first < set->count; first += LANES) {
        const wide_mask lanes = wide_mask_from_bits(bits_at(blocked, first));
        for (int i = 0; i < term_count; i++) {
            sums[i] +=
                wide_int_select(lanes, wide_int_load(set->terms[first_term + i] + first), wide_int_splat(0));
        }
    }
    const vec3 total = {(float)sum_lanes(sums[0]), (float)sum_lanes(sums[1]), (float)sum_lanes(sums[2])};
    return affine_direction(state->request->frame, vec3_scale(total, -1 / (float)(TERM_UNIT * set->count)));
}

// Sums are over the blocked directions, so that an open point has no noise at all.
static gather_result summarize(const gather *state, const uint32_t *counted) {
    uint32_t blocked[MASK_MAX_WORDS];
    for (int word = 0; word < state->word_count; word += LANES) {
        wide_int_store((int32_t *)blocked + word, load_words(counted, word) & ~load_words(state->open, word));
    }
    const int blocked_count = count_bits(state, blocked);
    gather_result result = {.open = 1, .clearance = state->clearance / state->per_world_unit};
    if (blocked_count > 0) {
        result.open -= (float)blocked_count / (float)count_bits(state, counted);
        result.gradient = mean_terms(state, blocked, SLOPE_X, 2);
        result.bend = state->request->with_bend ? mean_terms(state, blocked, BEND_X, 3) : result.bend;
    }
    return result;
}

gather_result KERNEL(gather_occlusion)(const gather_request *request) {
    enum { FAR = 1024 }; // local units: beyond any scene
    const affine *frame = &request->frame;
    gather state;
    state.request = request;
    state.table = request->table;
    state.directions = &request->table->directions;
    state.word_count = (state.directions->count + 31) / 32;
    state.lowest_slope = min_float(sqrtf(0.5F / (float)state.directions->count), NOTICED_SLOPE);
    state.per_world_unit = 1 / world_unit(request->occluders->world);
    state.face_normal =
        (vec3){vec3_dot(frame->x, request->face_normal), vec3_dot(frame->y, request->face_normal),
               vec3_dot(frame->z, request->face_normal)};
    state.reach = min_float(request->reach * state.per_world_unit, FAR);
    state.clearance = FAR;

    open_hemisphere(&state);
    uint32_t counted[MASK_MAX_WORDS];
    for (int word = 0; word < state.word_count; word += LANES) {
        wide_int_store((int32_t *)counted + word, load_words(state.open, word));
    }
    for (int first = 0; request->nearest && first < state.directions->count; first += LANES) {
        wide_store(request->nearest->distance + first, wide_splat(FLT_MAX));
    }
    KERNEL(gather_world)(&state);
    if (request->nearest) {
        close_sighted(&state);
    }
    return summarize(&state, counted);
}
