// Rounding linear values to 8-bit sRGB exactly, with one look-up.
//
// A float's exponent and top 7 mantissa bits choose a bin so narrow that the code rises at most once in it.
// The bin's entry is its first code << 16, plus what makes the other 16 bits carry into the code where it
// rises.
#ifndef RENDER_SRGB_TABLE_H
#define RENDER_SRGB_TABLE_H

#include <stdint.h>

#define SRGB_TABLE_LOW 0x1p-13F // everything below is code 0

enum { SRGB_FIRST_BIN = (127 - 13) << 7, SRGB_BINS = (13 << 7) + 1 };

typedef struct srgb_table {
    int32_t entries[SRGB_BINS];
} srgb_table;

void srgb_table_fill(srgb_table *table);
uint8_t srgb_table_encode(const srgb_table *table, float linear);

// Also for wide integers. `bits` are those of a float from SRGB_TABLE_LOW to 1.
#define SRGB_BIN(bits) (((bits) >> 16) - SRGB_FIRST_BIN)
#define SRGB_CODE(entry, bits) (((entry) + ((bits)&0xffff)) >> 16)

#endif
