#include "review/text.h"

#include "base/platform/locale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

// NULL when memory runs out; otherwise the caller frees it.
static char *print_to_memory(text_writer *write, const void *subject, size_t *size) {
    char *bytes = NULL;
    FILE *out = open_memstream(&bytes, size);
    if (!out) {
        return NULL;
    }
    write(out, subject);
    const bool complete = !ferror(out);
    if (fclose(out) != 0 || !complete) {
        free(bytes);
        return NULL;
    }
    return bytes;
}

typedef struct printing {
    text_writer *write;
    const void *subject;
    char *bytes;
    size_t size;
} printing;

static bool print(void *argument) {
    printing *job = argument;
    job->bytes = print_to_memory(job->write, job->subject, &job->size);
    return job->bytes != NULL;
}

bool text_save(const char *path, text_writer *write, const void *subject, tsr_error *error) {
    printing job = {.write = write, .subject = subject};
    const bool done = locale_run_plain(print, &job, error) ? tsr_write_file(path, job.bytes, job.size, error)
                                                           : FAIL(error, "%s: out of memory", path);
    free(job.bytes);
    return done;
}

const char *text_print(arena *memory, text_writer *write, const void *subject, tsr_error *error) {
    printing job = {.write = write, .subject = subject};
    const bool done = locale_run_plain(print, &job, error) || FAIL(error, "out of memory");
    const char *text = done ? arena_format(memory, error, "%s", job.bytes) : NULL;
    free(job.bytes);
    return text;
}

static void write_line(FILE *out, const void *text) {
    fprintf(out, "%s\n", (const char *)text);
}

bool text_save_json(const char *path, json_t *root, tsr_error *error) {
    char *text = root ? json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) : NULL;
    const bool done =
        text ? text_save(path, write_line, text, error) : FAIL(error, "%s: out of memory", path);
    free(text);
    json_decref(root);
    return done;
}

int text_character_size(const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    const int size = bytes[0] < 0xc0 || bytes[0] > 0xf4 ? 0 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (int index = 1; index < size; index++) {
        if ((bytes[index] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[index] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[size] || code > 0x10ffff || surrogate ? 0 : size;
}

// Writes the first character, and returns what follows it.
static const char *write_character(FILE *out, const char *text) {
    const int size = text_character_size(text);
    const bool forbidden_in_xml = size == 3 && memcmp(text, "\xef\xbf", 2) == 0 && (uint8_t)text[2] >= 0xbe;
    if (size == 0 || forbidden_in_xml) {
        fputs(REPLACEMENT_CHARACTER, out);
    } else {
        fwrite(text, 1, (size_t)size, out);
    }
    return text + (size == 0 ? 1 : size);
}

void text_markup(FILE *out, const char *text) {
    static const char *const entities[UINT8_MAX + 1] = {
        ['<'] = "&lt;",   ['>'] = "&gt;",  ['&'] = "&amp;",  ['"'] = "&quot;",
        ['\''] = "&#39;", ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
    };
    const unsigned control_pictures = 0x2400;
    while (*text) {
        const uint8_t byte = (uint8_t)*text;
        if (entities[byte]) {
            fputs(entities[byte], out);
            text++;
        } else if (byte < ' ') {
            fprintf(out, "&#%u;", control_pictures + byte);
            text++;
        } else {
            text = write_character(out, text);
        }
    }
}

static void write_fence(FILE *out, size_t length) {
    for (size_t index = 0; index < length; index++) {
        fputc('`', out);
    }
}

void text_markdown_code(FILE *out, const char *text) {
    enum { MAX_BYTES = 240 };
    const char *end = text + strnlen(text, MAX_BYTES);
    size_t fence = 1; // longer than any run of backticks within
    size_t run = 0;
    for (const char *at = text; at < end; at++) {
        run = *at == '`' ? run + 1 : 0;
        fence += run == fence;
    }
    const char *padding = fence > 1 || text == end ? " " : "";
    write_fence(out, fence);
    fputs(padding, out);
    while (text < end) {
        if ((uint8_t)*text < ' ') {
            fprintf(out, "\xe2\x90%c", 0x80 + *text++); // its sign among Unicode's control pictures
        } else {
            text = write_character(out, text);
        }
    }
    fprintf(out, "%s%s", *text ? "..." : "", padding);
    write_fence(out, fence);
}

void text_url(FILE *out, const char *text, const char *kept) {
    for (; *text; text++) {
        if (strchr(LETTERS_AND_DIGITS "-._", *text) || strchr(kept, *text)) {
            fputc(*text, out);
        } else {
            fprintf(out, "%%%02X", (uint8_t)*text);
        }
    }
}

// Control characters, and bytes that are not UTF-8, go in the shell's $'...' quotes.
void text_shell_word(FILE *out, const char *text) {
    if (*text && text[strspn(text, LETTERS_AND_DIGITS "-._/:=+,%@")] == '\0') {
        fputs(text, out);
        return;
    }
    fputc('\'', out);
    while (*text) {
        if (*text == '\'') {
            fputs("'\\''", out);
            text++;
        } else if ((uint8_t)*text < ' ' || text_character_size(text) == 0) {
            fprintf(out, "'$'\\%03o''", (uint8_t)*text++);
        } else {
            text = write_character(out, text);
        }
    }
    fputc('\'', out);
}

void text_shell_path(FILE *out, const char *path) {
    fputs(path[0] == '-' ? "./" : "", out);
    text_shell_word(out, path);
}

static bool could_be_formula(const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    const bool number = (*start == '-' || *start == '+') && start[1] != '\0' &&
                        start[1 + strspn(start + 1, "0123456789.")] == '\0';
    return *start != '\0' && strchr("=+-@", *start) && !number;
}

void text_csv_field(FILE *out, const char *text) {
    const bool guarded = could_be_formula(text);
    const char *quote = guarded || strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(out, "%s%s", quote, guarded ? "'" : "");
    while (*text) {
        if (*text == '"') {
            fputc('"', out);
        }
        text = write_character(out, text);
    }
    fputs(quote, out);
}

static void write_characters(FILE *out, const void *text) {
    for (const char *rest = text; *rest;) {
        rest = write_character(out, rest);
    }
}

json_t *text_json(const char *text) {
    if (!text) {
        return json_null();
    }
    size_t size = 0;
    char *valid = print_to_memory(write_characters, text, &size);
    json_t *string = json_stringn(valid, size);
    free(valid);
    return string;
}

json_t *number_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_with_item(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

void text_base64(FILE *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = LETTERS_AND_DIGITS "+/";
    flockfile(out);
    for (size_t at = 0; at < size; at += 3) {
        const size_t left = size - at;
        const int group =
            bytes[at] << 16 | (left > 1 ? bytes[at + 1] << 8 : 0) | (left > 2 ? bytes[at + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++) {
            putc_unlocked(digit <= left ? digits[group >> (18 - 6 * digit) & 63] : '=', out);
        }
    }
    funlockfile(out);
}
