// Lines, words and numbers of the text formats, whatever the locale. Nothing counts lines as it goes: a
// message works its line out from a position, so any part of a file can be read on any thread.
#ifndef LOAD_FORMATS_SCAN_H
#define LOAD_FORMATS_SCAN_H

#include "base/file.h"
#include "load/formats/bytes.h"

#include <stdint.h>
#include <string.h>

// Bytes of a file, which ends in a NUL and is in an arena, so that a wide load may pass its end. The scan_
// functions consume a span from its front.
typedef struct span {
    const char *at, *end;
} span;

typedef struct text_file {
    const char *path;
    span whole;     // after any byte-order mark
    char newline;   // LF, or CR in a file that has no LF
    bool continues; // a backslash at the end of a line joins the next one to it
} text_file;

bool text_file_open(text_file *file, const char *path, file_contents contents, tsr_error *error);
size_t text_file_line(const text_file *file, const char *at);

// The message begins "PATH:LINE: ".
void text_file_error(const text_file *file, const char *at, tsr_error *error, const char *format, ...)
    PRINTF_LIKE(4);
#define FAIL_AT(...) (text_file_error(__VA_ARGS__), false)

// Says what should have been at the front of `line`, and what is there instead.
void text_file_expected(const text_file *file, span line, const char *wanted, tsr_error *error);
#define FAIL_EXPECTING(...) (text_file_expected(__VA_ARGS__), false)

// The next line that is not blank, from its first word; false at the end of `rest`.
bool scan_line(const text_file *file, span *rest, span *line);

// Where the first line that begins after `at` does so.
const char *scan_next_line_start(const text_file *file, const char *at);

// Control characters are blanks, and so is the backslash that continues a line.
static inline bool scan_is_blank(const char *at) {
    return (unsigned char)at[0] <= ' ' || (at[0] == '\\' && (unsigned char)at[1] <= ' ');
}

// Skips blanks, and says whether anything but a comment follows them.
static inline bool scan_more(span *line) {
    while (line->at < line->end && scan_is_blank(line->at)) {
        line->at++;
    }
    return line->at < line->end && *line->at != '#';
}

// Empty at the end of the line.
static inline span scan_word(span *line) {
    scan_more(line);
    const char *start = line->at;
    while (line->at < line->end && !scan_is_blank(line->at)) {
        line->at++;
    }
    return (span){start, line->at};
}

static inline bool scan_is_digit(char letter) {
    return (unsigned)(letter - '0') < 10;
}

// Counts the digits at `at`, up to 8, and gives their value. All are handled at once, a byte of a word each.
static inline int scan_few_digits(const char *at, uint64_t *value) {
    const uint64_t each = 0x0101010101010101U;
    const uint64_t digits = bytes_uint64(at, false) ^ '0' * each;
    const uint64_t others = (digits | (digits + (0x80 - 10) * each)) & 0x80 * each;
    const int count = others ? __builtin_ctzll(others) / 8 : 8;
    const uint64_t aligned = count > 0 ? digits << (64 - 8 * count) : 0;
    const uint64_t pairs = (aligned * 10 + (aligned >> 8)) & 0x00ff00ff00ff00ffU;
    const uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffffU;
    *value = (uint32_t)(fours * 10000 + (fours >> 32));
    return count;
}

// A whole number that ends wherever its digits do. It saturates beyond any count or index.
static inline bool scan_digits(span *line, int64_t *value) {
    const bool negative = *line->at == '-';
    const char *at = line->at + (negative || *line->at == '+');
    if (!scan_is_digit(*at)) {
        return false;
    }
    uint64_t leading;
    at += scan_few_digits(at, &leading);
    int64_t size = (int64_t)leading;
    for (; scan_is_digit(*at); at++) {
        size = size < INT64_MAX / 16 ? size * 10 + (*at - '0') : size;
    }
    *value = negative ? -size : size;
    line->at = at;
    return true;
}

// Two hexadecimal digits, or -1.
int scan_hex_byte(const char *at);

// The next word as a number that a float can hold, within 2 units of a double's last place. Any other word
// is left where it is.
bool scan_number(span *line, double *value);

// `count` numbers, or an error that names the word that is not one.
bool scan_floats(const text_file *file, span *line, float *values, int count, tsr_error *error);

// The next word as NaN, if it is one of the ways in which C libraries print NaN or infinity.
bool scan_non_finite(span *line, double *value);

// As scan_floats, for a vertex's numbers, which need not be finite (non_finite.h).
bool scan_vertex_floats(const text_file *file, span *line, float *values, int count, tsr_error *error);

static inline size_t span_length(span text) {
    return (size_t)(text.end - text.at);
}

static inline span span_of(const char *text) {
    return (span){text, text + strlen(text)};
}

span span_trim(span text);

// These ignore the case of ASCII letters.
bool span_is(span text, const char *word);
bool span_is_among(span text, const char *const *words, size_t count); // a NULL ends the words early
bool span_contains(span text, const char *word);

char *span_copy(arena *memory, span text, tsr_error *error);

// A word fit for a message: short, and without control characters.
typedef struct excerpt {
    char text[64];
} excerpt;

excerpt span_excerpt(span text);

#endif
