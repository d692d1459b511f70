#include "load/scene/surrogates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAIR_LENGTH = 12,
    HIGH = 0xd800,
    LOW = 0xdc00,
    SHARE_BITS = 10,
    SHARE = 0x3ff,
    FIRST_PAIRED = 0x10000
};

// The number of an escape such as "\u00e9", or 0.
static unsigned escape_at(const char *at, char letter, size_t digits) {
    char number[9] = "";
    if (at[0] != '\\' || at[1] != letter ||
        strspn(strncpy(number, at + 2, digits), "0123456789abcdefABCDEF") != digits) {
        return 0;
    }
    return (unsigned)strtoul(number, NULL, 16);
}

bool surrogates_respell(char *text) {
    bool found = false;
    for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        const unsigned high = escape_at(at, 'u', 4) - HIGH;
        const unsigned low = high <= SHARE ? escape_at(at + PAIR_LENGTH / 2, 'u', 4) - LOW : ~0U;
        if (low <= SHARE) {
            char spelling[PAIR_LENGTH + 1];
            snprintf(spelling, sizeof spelling, "\\U%08x\\0", FIRST_PAIRED + (high << SHARE_BITS | low));
            memcpy(at, spelling, PAIR_LENGTH);
            found = true;
        }
    }
    return found;
}

static void restore_pairs(char *text) {
    for (char *at = text; (at = strchr(at, '\\')); at++) {
        const unsigned offset = escape_at(at, 'U', 8) - FIRST_PAIRED;
        if (offset >> SHARE_BITS <= SHARE && strncmp(at + PAIR_LENGTH - 2, "\\0", 2) == 0) {
            char pair[PAIR_LENGTH + 1];
            snprintf(pair, sizeof pair, "\\u%04x\\u%04x", HIGH + (offset >> SHARE_BITS & SHARE),
                     LOW + (offset & SHARE));
            memcpy(at, pair, PAIR_LENGTH);
        }
    }
}

size_t surrogates_finish(char *scalar, size_t length, bool has_escapes) {
    enum { FIRST_OF_FOUR_BYTES = 0xf0 };
    if (!has_escapes) {
        restore_pairs(scalar);
        return length;
    }
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (scalar[i] || kept < 4 || (unsigned char)scalar[kept - 4] < FIRST_OF_FOUR_BYTES) {
            scalar[kept++] = scalar[i];
        }
    }
    scalar[kept] = '\0';
    return kept;
}
