#include "load/formats/scan.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static bool starts_with(file_contents contents, const char *mark) {
    return strncmp(contents.bytes, mark, strlen(mark)) == 0;
}

bool text_file_open(text_file *file, const char *path, file_contents contents, tsr_error *error) {
    if (starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff")) {
        return FAIL(error, "%s: is UTF-16 text; save it as UTF-8", path);
    }
    const size_t mark = starts_with(contents, "\xef\xbb\xbf") ? 3 : 0;
    *file = (text_file){
        .path = path,
        .whole = {contents.bytes + mark, contents.bytes + contents.size},
        .newline = memchr(contents.bytes, '\n', contents.size) ? '\n' : '\r',
    };
    return true;
}

size_t text_file_line(const text_file *file, const char *at) {
    size_t line = 1;
    for (const char *letter = file->whole.at; letter < at; letter++) {
        line += *letter == file->newline;
    }
    return line;
}

void text_file_error(const text_file *file, const char *at, tsr_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, format, arguments);
    va_end(arguments);
    error_prefix(error, "%s:%zu: ", file->path, text_file_line(file, at));
}

static const char *advice_on(span word) {
    const char *comma = memchr(word.at, ',', span_length(word));
    if (comma) {
        return scan_is_digit(comma[1]) ? "; write decimals with a point, not a comma"
                                       : "; separate numbers with blanks, not commas";
    }
    const bool special =
        span_contains(word, "nan") || span_contains(word, "inf") || span_contains(word, "#ind");
    return special || span_contains(word, "e+") ? "; numbers must be finite, and within 3.4e38" : "";
}

void text_file_expected(const text_file *file, span line, const char *wanted, tsr_error *error) {
    if (!scan_more(&line)) {
        text_file_error(file, line.at, error, "expected %s, but the %s", wanted,
                        line.at == file->whole.end ? "file ends; it may be truncated" : "line ends");
        return;
    }
    const span word = scan_word(&line);
    text_file_error(file, word.at, error, "expected %s, not '%s'%s", wanted, span_excerpt(word).text,
                    advice_on(word));
}

// A comment may well end in a backslash, as a Windows folder's name does.
static inline bool is_continued(const text_file *file, const char *line_end) {
    const char *at = line_end;
    while (at > file->whole.at && at[-1] != file->newline && (unsigned char)at[-1] <= ' ') {
        at--;
    }
    if (at == file->whole.at || at[-1] != '\\') {
        return false;
    }
    while (at > file->whole.at && at[-1] != file->newline && at[-1] != '#') {
        at--;
    }
    return at == file->whole.at || at[-1] != '#';
}

static inline const char *find_line_end(const text_file *file, const char *at) {
    for (;; at++) {
        at = memchr(at, file->newline, (size_t)(file->whole.end - at));
        if (!at) {
            return file->whole.end;
        }
        if (!file->continues || !is_continued(file, at)) {
            return at;
        }
    }
}

bool scan_line(const text_file *file, span *rest, span *line) {
    scan_more(rest);
    if (rest->at >= rest->end) {
        return false;
    }
    *line = (span){rest->at, find_line_end(file, rest->at)};
    rest->at = line->end + (line->end < file->whole.end);
    return true;
}

const char *scan_next_line_start(const text_file *file, const char *at) {
    const char *end = find_line_end(file, at);
    return end + (end < file->whole.end);
}

// Powers of ten up to 1e22 are exact, so a number of up to 15 digits is rounded once, as strtod's is.
static double times_power_of_ten(double value, int64_t power) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { LAST = COUNT_OF(POWERS) - 1, BEYOND_FLOAT = 100 };
    if (power < -BEYOND_FLOAT) {
        return 0;
    }
    for (power = power < BEYOND_FLOAT ? power : BEYOND_FLOAT; power > LAST; power -= LAST) {
        value *= POWERS[LAST];
    }
    for (; power < -LAST; power += LAST) {
        value /= POWERS[LAST];
    }
    return power < 0 ? value / POWERS[-power] : value * POWERS[power];
}

// Nearly every number is a few digits, a point and a few more: at most 15 in all, which a double holds.
static inline bool scan_plain_number(span *line, double *value) {
    static const uint32_t POWERS[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const bool negative = *line->at == '-';
    const char *at = line->at + negative;
    uint64_t whole;
    uint64_t fraction = 0;
    const int whole_count = scan_few_digits(at, &whole);
    at += whole_count;
    const bool has_point = *at == '.';
    const int places = has_point ? scan_few_digits(at + 1, &fraction) : 0;
    at += has_point + places;
    if (whole_count == 0 || whole_count == 8 || (unsigned char)*at > ' ') {
        return false;
    }
    const double size = (double)(int64_t)(whole * POWERS[places] + fraction) / POWERS[places];
    *value = negative ? -size : size;
    line->at = at;
    return true;
}

static bool scan_any_number(span *line, double *value) {
    const bool negative = *line->at == '-';
    const char *const first = line->at + (negative || *line->at == '+');
    const char *at = first;
    int64_t digits = 0;
    int64_t power = 0;
    for (; scan_is_digit(*at); at++) {
        if (digits < INT64_MAX / 16) {
            digits = digits * 10 + (*at - '0');
        } else {
            power++;
        }
    }
    const bool has_point = *at == '.';
    for (at += has_point; scan_is_digit(*at); at++) {
        if (digits < INT64_MAX / 16) {
            digits = digits * 10 + (*at - '0');
            power--;
        }
    }
    if (at == first + has_point) {
        return false;
    }
    if (*at == 'e' || *at == 'E') {
        span tail = {at + 1, line->end};
        int64_t exponent;
        if (!scan_digits(&tail, &exponent)) {
            return false;
        }
        power += exponent;
        at = tail.at;
    }
    const double size = times_power_of_ten((double)digits, power);
    // Nine digits of FLT_MAX round to a little above it.
    if (!(scan_is_blank(at) || (*at == '#' && at[-1] != '.')) || size > 3.4028235e38) {
        return false;
    }
    *value = negative ? -size : size;
    line->at = at;
    return true;
}

bool scan_number(span *line, double *value) {
    return scan_more(line) && (scan_plain_number(line, value) || scan_any_number(line, value));
}

bool scan_non_finite(span *line, double *value) {
    static const char *const WORDS[] = {"nan", "inf", "infinity", "qnan", "snan"};
    span after = *line;
    span word = scan_word(&after);
    word.at += *word.at == '-' || *word.at == '+';
    // Microsoft's are "nan(ind)", and before that "1.#QNAN0" and "1.#IND00".
    const bool found = span_is_among(word, WORDS, COUNT_OF(WORDS)) || strncmp(word.at, "nan(", 4) == 0 ||
                       strncmp(word.at, "1.#", 3) == 0;
    if (found) {
        *value = (double)NAN;
        *line = after;
    }
    return found;
}

static inline bool take_floats(const text_file *file, span *line, float *values, int count, bool only_finite,
                               tsr_error *error) {
    for (int i = 0; i < count; i++) {
        double value;
        if (!(scan_more(line) && scan_plain_number(line, &value)) && !scan_number(line, &value) &&
            (only_finite || !scan_non_finite(line, &value))) {
            return FAIL_EXPECTING(file, *line, "a number", error);
        }
        values[i] = (float)value;
    }
    return true;
}

bool scan_floats(const text_file *file, span *line, float *values, int count, tsr_error *error) {
    return take_floats(file, line, values, count, true, error);
}

bool scan_vertex_floats(const text_file *file, span *line, float *values, int count, tsr_error *error) {
    return take_floats(file, line, values, count, false, error);
}

span span_trim(span text) {
    scan_more(&text);
    while (text.end > text.at && (unsigned char)text.end[-1] <= ' ') {
        text.end--;
    }
    return text;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int hex_digit(char letter) {
    const int lower = lower_case(letter);
    return scan_is_digit(letter) ? letter - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

int scan_hex_byte(const char *at) {
    return hex_digit(at[0]) < 0 || hex_digit(at[1]) < 0 ? -1 : 16 * hex_digit(at[0]) + hex_digit(at[1]);
}

bool span_is(span text, const char *word) {
    while (text.at < text.end && *word && lower_case(*text.at) == lower_case(*word)) {
        text.at++;
        word++;
    }
    return text.at == text.end && !*word;
}

bool span_is_among(span text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count && words[i]; i++) {
        if (span_is(text, words[i])) {
            return true;
        }
    }
    return false;
}

bool span_contains(span text, const char *word) {
    const size_t length = strlen(word);
    for (; span_length(text) >= length; text.at++) {
        if (span_is((span){text.at, text.at + length}, word)) {
            return true;
        }
    }
    return false;
}

char *span_copy(arena *memory, span text, tsr_error *error) {
    char *copy = ARENA_NEW(memory, char, span_length(text) + 1, error);
    return copy && text.at ? memcpy(copy, text.at, span_length(text)) : copy;
}

excerpt span_excerpt(span text) {
    excerpt shown = {{0}};
    for (size_t i = 0; i < span_length(text) && i + 1 < sizeof shown.text; i++) {
        shown.text[i] = (unsigned char)text.at[i] < ' ' ? '?' : text.at[i];
    }
    return shown;
}
