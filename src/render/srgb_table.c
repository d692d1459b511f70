#include "render/srgb_table.h"

#include "image/srgb.h"

#include <string.h>

static int32_t bits_of(float value) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void srgb_table_fill(srgb_table *table) {
    int bin = 0;
    for (int32_t code = 0; code < UINT8_MAX; code++) {
        const int32_t rise = bits_of(linear_from_srgb(((float)code + 0.5F) / UINT8_MAX));
        while (bin < SRGB_BIN(rise)) {
            table->entries[bin++] = code << 16;
        }
        table->entries[bin++] = ((code + 1) << 16) - (rise & 0xffff);
    }
    while (bin < SRGB_BINS) {
        table->entries[bin++] = UINT8_MAX << 16;
    }
}

uint8_t srgb_table_encode(const srgb_table *table, float linear) {
    const int32_t bits = bits_of(clamp_float(linear, SRGB_TABLE_LOW, 1));
    return (uint8_t)SRGB_CODE(table->entries[SRGB_BIN(bits)], bits);
}
