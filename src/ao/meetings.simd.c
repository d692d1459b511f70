#include "ao/meetings.h"

#include "trace/octet.simd.h"

typedef struct line_search {
    const mesh *shape;
    const bvh *tree;
    const cell_lines *lines;
    float across[2][2], low, high; // the lines' own, rounded
    meeting *found;
} line_search;

// In doubles, since a triangle may be vast beside the cell.
WIDE_INLINE void meet_triangle(const cell_lines *lines, int line, bvh_leaf leaf, uint32_t slot,
                               meeting *found) {
    const double place[3] = {lines->across[0][line & 1], lines->across[1][line >> 1], lines->middle};
    double offsets[3][3];
    for (int corner = 0; corner < 3; corner++) {
        for (int i = 0; i < 3; i++) {
            offsets[corner][i] = (double)leaf_row(leaf, corner, lines->axes[i])[slot] - place[i];
        }
    }
    const double first = (offsets[1][0] * offsets[2][1] - offsets[1][1] * offsets[2][0]) * lines->facing;
    const double second = (offsets[2][0] * offsets[0][1] - offsets[2][1] * offsets[0][0]) * lines->facing;
    const double third = (offsets[0][0] * offsets[1][1] - offsets[0][1] * offsets[1][0]) * lines->facing;
    const double sum = first + second + third;
    if ((first < 0) | (second < 0) | (third < 0) | !(sum > 0)) {
        return;
    }
    const float distance =
        (float)fabs((first * offsets[0][2] + second * offsets[1][2] + third * offsets[2][2]) / sum);
    if (distance < found->distance) {
        *found = (meeting){distance, leaf.triangles[slot], {second / sum, third / sum}};
    }
}

// Eight bits for each line: the boxes that it crosses. Their axes are in the lines' order.
WIDE_INLINE uint32_t lines_through(const line_search *search, const part_boxes *boxes) {
    uint32_t across[2][2];
    for (int i = 0; i < 2; i++) {
        for (int side = 0; side < 2; side++) {
            const float place = search->across[i][side];
            across[i][side] = intervals_meet(boxes->low[i], boxes->high[i], place, place);
        }
    }
    const uint32_t along = intervals_meet(boxes->low[2], boxes->high[2], search->low, search->high);
    return (across[0][0] * 0x00010001U | across[0][1] * 0x01000100U) &
           (across[1][0] * 0x00000101U | across[1][1] * 0x01010000U) & along * 0x01010101U;
}

static void search_leaf(const line_search *search, bvh_leaf leaf) {
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        const part_boxes boxes = boxes_of_triangles(leaf, first, search->lines->axes);
        crossed |= lines_through(search, &boxes) << first;
    }
    FOR_EACH_BIT (bit, crossed & ((1U << leaf.count) - 1) * 0x01010101U) {
        const int line = (int)(bit / BVH_WIDTH);
        meet_triangle(search->lines, line, leaf, bit % BVH_WIDTH, &search->found[line]);
    }
}

static void search_node(const line_search *search, uint32_t index) {
    const bvh_node *node = &search->tree->nodes[index];
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        const part_boxes boxes = boxes_of_children(node, first, search->lines->axes);
        crossed |= lines_through(search, &boxes) << first;
    }
    crossed |= crossed >> 16;
    FOR_EACH_BIT (slot, (crossed | crossed >> 8) & ((1U << node->child_count) - 1)) {
        if (node->child[slot] != 0) {
            search_node(search, node->child[slot]);
        } else {
            float scratch[LEAF_ROOM];
            search_leaf(search, bvh_leaf_at(search->tree, search->shape, node, slot, scratch));
        }
    }
}

void KERNEL(find_meetings)(const mesh *shape, const bvh *tree, const cell_lines *lines, meeting found[4]) {
    line_search search = {shape,
                          tree,
                          lines,
                          .low = (float)(lines->middle - (double)lines->range),
                          .high = (float)(lines->middle + (double)lines->range),
                          .found = found};
    for (int line = 0; line < 4; line++) {
        search.across[line / 2][line % 2] = (float)lines->across[line / 2][line % 2];
        found[line].distance = lines->range;
    }
    search_node(&search, 0);
}
