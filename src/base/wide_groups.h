// Gathers for lanes that mostly read the same things, as neighbouring pixels do. A vector holds LANES / 4
// rows of four floats, so that many can be loaded once and dealt out to the lanes that want them.
#ifndef BASE_WIDE_GROUPS_H
#define BASE_WIDE_GROUPS_H

#include "base/wide_vector.h"

enum { FEW_GROUPS = LANES / 4 };

typedef enum group_count { GROUPS_ONE, GROUPS_FEW, GROUPS_MANY } group_count;

// The lanes that have equal keys. The vectors are set only for GROUPS_FEW.
typedef struct lane_groups {
    wide_int leaders; // lane g has the number of a lane in group g
    wide_int rows;    // 4 times the number of each lane's group
    group_count count;
} lane_groups;

WIDE_INLINE lane_groups lane_groups_of(wide_int keys) {
    lane_groups groups = {.count = GROUPS_ONE};
    uint32_t rest = ALL_LANE_BITS ^ wide_bits(wide_int_equal(keys, wide_int_splat(keys[0])));
    if (rest == 0) {
        return groups;
    }
    for (int group = 1; group < FEW_GROUPS; group++) {
        const wide_int leader = wide_int_splat(__builtin_ctz(rest | 1U << (LANES - 1)));
        const wide_mask members = wide_int_equal(keys, wide_permute(keys, leader));
        groups.leaders = wide_int_select(wide_mask_from_bits(1U << group), leader, groups.leaders);
        groups.rows = wide_int_select(members, wide_int_splat(4 * group), groups.rows);
        rest &= ~wide_bits(members);
    }
    groups.count = FEW_GROUPS > 1 && rest == 0 ? GROUPS_FEW : GROUPS_MANY;
    return groups;
}

// As wide_gather_rows, for the first `size` columns. The lanes of a group must have the same index.
WIDE_INLINE void gather_rows_in_groups(const lane_groups *groups, const float *floats, wide_int index,
                                       int size, wide_float columns[4]) {
    if (groups->count == GROUPS_ONE) {
        for (int i = 0; i < size; i++) {
            int32_t word;
            memcpy(&word, floats + index[0] + i, sizeof word);
            columns[i] = (wide_float)wide_int_splat(word);
        }
    } else if (FEW_GROUPS > 1 && groups->count == GROUPS_FEW) {
        const wide_int rows = (wide_int)wide_load_rows(floats, wide_permute(index, groups->leaders));
        for (int i = 0; i < size; i++) {
            columns[i] = (wide_float)wide_permute(rows, groups->rows + i);
        }
    } else {
        wide_gather_rows(floats, index, columns);
    }
}

WIDE_INLINE wide_vec3 wide3_gather_in_groups(const lane_groups *groups, const vec3 *vectors, wide_int index) {
    wide_float columns[4];
    gather_rows_in_groups(groups, &vectors->x, index + index + index, 3, columns);
    return (wide_vec3){columns[0], columns[1], columns[2]};
}

#endif
