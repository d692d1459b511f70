#include "mesh/fan.h"

#include <stdlib.h>

enum {
    SHORT_SORT = 32,
    MAX_RIVALS = 8, // a tie is tested against this many equal ones, so that a crowded edge takes linear time
};

static int compare_ties(const void *first, const void *second) {
    const fan_tie *a = first;
    const fan_tie *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->place > b->place) - (a->place < b->place);
}

// Ties are added in the order of their places, so both sorts give the same.
static void sort_ties(fan_tie *ties, uint32_t count) {
    if (count > SHORT_SORT) {
        qsort(ties, count, sizeof *ties, compare_ties);
        return;
    }
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        const fan_tie tie = ties[sorted];
        uint32_t i = sorted;
        for (; i > 0 && ties[i - 1].key > tie.key; i--) {
            ties[i] = ties[i - 1];
        }
        ties[i] = tie;
    }
}

static uint32_t find_group(fan_corner *corners, uint32_t place) {
    while (corners[place].group != place) {
        place = corners[place].group = corners[corners[place].group].group;
    }
    return place;
}

void fan_group(fan *around, fan_test *test, const void *user) {
    fan_corner *corners = around->corners;
    const fan_tie *ties = around->ties;
    for (uint32_t place = 0; place < around->count; place++) {
        corners[place].group = place;
    }
    sort_ties(around->ties, around->tie_count);
    for (uint32_t i = 1; i < around->tie_count; i++) {
        for (uint32_t j = i; j-- > 0 && i - j <= MAX_RIVALS && ties[j].key == ties[i].key;) {
            const uint32_t a = find_group(corners, ties[i].place);
            const uint32_t b = find_group(corners, ties[j].place);
            if (a != b && (!test || test(&corners[ties[i].place], &corners[ties[j].place], user))) {
                corners[a > b ? a : b].group = a > b ? b : a;
            }
        }
    }
    for (uint32_t place = 0; place < around->count; place++) {
        corners[place].group = corners[corners[place].group].group;
    }
    around->tie_count = 0;
}

void fan_sum_shares(const fan *around) {
    for (uint32_t place = 0; place < around->count; place++) {
        const fan_corner *corner = &around->corners[place];
        if (corner->group != place) {
            vec4 *sum = &around->corners[corner->group].share;
            *sum = (vec4){sum->x + corner->share.x, sum->y + corner->share.y, sum->z + corner->share.z,
                          sum->w + corner->share.w};
        }
    }
}
