#include "support/testing.h"

#include "review/text.h"

#include <string.h>

static void assert_written(void (*write)(FILE *, const char *), const char *text, const char *expected) {
    char written[256] = "";
    FILE *out = fmemopen(written, sizeof written, "w");
    write(out, text);
    fclose(out);
    assert_string_equal(written, expected);
}

static void markup_characters_become_entities(void **state) {
    (void)state;
    assert_written(text_markup, "<a b=\"c\">&'é\n", "&lt;a b=&quot;c&quot;&gt;&amp;&#39;é&#10;");
}

static void what_xml_cannot_hold_becomes_a_sign(void **state) {
    (void)state;
    assert_written(text_markup, "\x01\x1b", "&#9217;&#9243;");
    assert_written(text_markup, "caf\xe9.png", "caf\uFFFD.png");       // Latin-1
    assert_written(text_markup, "\xc0\xbc", "\uFFFD\uFFFD");           // an overlong '<'
    assert_written(text_markup, "\xed\xa0\x80", "\uFFFD\uFFFD\uFFFD"); // a surrogate
    assert_written(text_markup, "\xef\xbf\xbf", "\uFFFD");             // U+FFFF
    assert_written(text_markup, "\xf0\x9f", "\uFFFD\uFFFD");           // cut short
    assert_written(text_markup, "\U0001F600", "\U0001F600");
}

static void csv_fields_are_quoted_when_they_must_be(void **state) {
    (void)state;
    assert_written(text_csv_field, "low", "low");
    assert_written(text_csv_field, "", "");
    assert_written(text_csv_field, "[1,\"2\"]", "\"[1,\"\"2\"\"]\"");
}

static void csv_fields_never_begin_a_formula(void **state) {
    (void)state;
    assert_written(text_csv_field, "=1+1", "\"'=1+1\"");
    assert_written(text_csv_field, "+A1", "\"'+A1\"");
    assert_written(text_csv_field, "-1+A1", "\"'-1+A1\"");
    assert_written(text_csv_field, "\t@x", "\"'\t@x\"");
    assert_written(text_csv_field, "-0.5", "-0.5");
}

static void a_code_span_cannot_be_closed_from_within(void **state) {
    (void)state;
    assert_written(text_markdown_code, "<b>@me #1", "`<b>@me #1`");
    assert_written(text_markdown_code, "`a``b", "``` `a``b ```");
    assert_written(text_markdown_code, "a\n\n# b\xff", "`a\u240A\u240A# b\uFFFD`");
}

static void a_shell_word_stays_one_word_on_one_line(void **state) {
    (void)state;
    assert_written(text_shell_word, "a/b.yaml:day", "a/b.yaml:day");
    assert_written(text_shell_word, "", "''");
    assert_written(text_shell_word, "it's $(x)", "'it'\\''s $(x)'");
    assert_written(text_shell_word, "a\nb", "'a'$'\\012''b'");
    assert_written(text_shell_path, "--prune", "./--prune");
}

static void json_strings_are_valid_for_any_bytes(void **state) {
    (void)state;
    json_t *string = text_json("a\xff\"");
    assert_string_equal(json_string_value(string), "a\uFFFD\"");
    json_decref(string);
}

static void write_base64(FILE *out, const char *text) {
    text_base64(out, (const uint8_t *)text, strlen(text));
}

static void base64_matches_rfc_4648(void **state) {
    (void)state;
    assert_written(write_base64, "foob", "Zm9vYg==");
    assert_written(write_base64, "fooba", "Zm9vYmE=");
    assert_written(write_base64, "foobar", "Zm9vYmFy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_characters_become_entities),
        cmocka_unit_test(what_xml_cannot_hold_becomes_a_sign),
        cmocka_unit_test(csv_fields_are_quoted_when_they_must_be),
        cmocka_unit_test(csv_fields_never_begin_a_formula),
        cmocka_unit_test(a_code_span_cannot_be_closed_from_within),
        cmocka_unit_test(a_shell_word_stays_one_word_on_one_line),
        cmocka_unit_test(json_strings_are_valid_for_any_bytes),
        cmocka_unit_test(base64_matches_rfc_4648),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
