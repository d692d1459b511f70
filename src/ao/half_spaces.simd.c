#include "ao/half_spaces.simd.h"

void KERNEL(half_spaces_fill_row)(void *table, size_t row, int worker) {
    (void)worker;
    const half_spaces *filled = table;
    const direction_set *set = &filled->directions;
    const float step = 2.0F / (float)(filled->side - 1);
    uint32_t *mask = filled->masks + row * (size_t)filled->side * (size_t)set->word_count;
    for (int column = 0; column < filled->side; column++, mask += set->word_count) {
        const float sum = (float)row * step - 1;
        const float difference = (float)column * step - 1;
        const wide_vec3 normal = wide3_splat((vec3){(sum + difference) / 2, (sum - difference) / 2,
                                                    1 - max_float(fabsf(sum), fabsf(difference))});
        for (int word = 0; word * 32 < set->count; word++) {
            uint32_t bits = 0;
            for (int bit = 0; bit < 32; bit += LANES) {
                bits |= wide_bits(wide_is_positive(wide3_dot(directions_at(set, word * 32 + bit), normal)))
                        << bit;
            }
            mask[word] = bits;
        }
    }
}
