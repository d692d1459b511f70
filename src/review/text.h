// Writing reports, in which users' names and messages stay text whatever characters they hold.
#ifndef REVIEW_TEXT_H
#define REVIEW_TEXT_H

#include "base/arena.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

typedef void text_writer(FILE *out, const void *subject);

// Saves what `write` prints, as tsr_write_file does. Numbers have decimal points in any locale.
bool text_save(const char *path, text_writer *write, const void *subject, tsr_error *error);

// The same into a string.
const char *text_print(arena *memory, text_writer *write, const void *subject, tsr_error *error);

// Takes `root`, which is NULL if building it ran out of memory.
bool text_save_json(const char *path, json_t *root, tsr_error *error);

// The length of the UTF-8 sequence that begins `text`, or 0 if that is not a valid one.
int text_character_size(const char *text);

// For HTML and XML, in an element or a quoted attribute. What XML cannot hold becomes a visible sign.
void text_markup(FILE *out, const char *text);

// As a code span of CommonMark, on one line, and cut short if it is long.
void text_markdown_code(FILE *out, const char *text);

// Percent-encodes all but letters, digits, "-._" and the characters in `kept`.
void text_url(FILE *out, const char *text, const char *kept);

// As one word of a shell command, on one line. The second keeps a path from passing for an option.
void text_shell_word(FILE *out, const char *text);
void text_shell_path(FILE *out, const char *path);

// Quoted, and with an apostrophe before what a spreadsheet would take for a formula.
void text_csv_field(FILE *out, const char *text);

// JSON's null for NULL. Bytes that are not UTF-8 become U+FFFD.
json_t *text_json(const char *text);

// JSON's null for infinity and NaN, which it cannot spell.
json_t *number_json(double number);

// Takes both. NULL if either is, or if memory runs out.
json_t *json_with_item(json_t *array, json_t *item);

void text_base64(FILE *out, const uint8_t *bytes, size_t size);

#endif
