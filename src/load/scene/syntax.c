#include "load/scene/syntax.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define NO_BREAK_SPACE_MESSAGE "a no-break space, as web pages have, stands where an ordinary one must"

static yaml_mark_t mark_at_offset(file_contents text, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < text.size; i++) {
        const bool breaks = text.bytes[i] == '\n';
        mark.line += breaks;
        mark.column = breaks ? 0 : mark.column + 1;
    }
    return mark;
}

// The end of the text, if it has fewer lines.
static const char *line_start(file_contents text, size_t line) {
    const char *start = text.bytes;
    for (; line > 0 && *start; line--) {
        start += strcspn(start, "\n");
        start += *start == '\n';
    }
    return start;
}

bool syntax_met_surrogate(const yaml_parser_t *parser) {
    return parser->problem && strstr(parser->problem, "invalid Unicode character escape");
}

yaml_mark_t syntax_explain(const yaml_parser_t *parser, file_contents text, tsr_error *error) {
    if (parser->error == YAML_MEMORY_ERROR) {
        error_set(error, "out of memory");
        return parser->mark;
    }
    if (parser->error == YAML_READER_ERROR) {
        error_set(error, "%s; a scene file is UTF-8 text", parser->problem);
        return mark_at_offset(text, parser->problem_offset);
    }
    const char *line = line_start(text, parser->problem_mark.line);
    const char *previous = line_start(text, parser->problem_mark.line - (parser->problem_mark.line > 0));
    const size_t indent = strspn(line, " ");
    const bool in_brackets = parser->context && strstr(parser->context, "flow");
    const bool at_end = !*line || (parser->eof && strstr(parser->problem, "end of stream"));
    if (at_end && parser->context) {
        error_set(error, "the text ends too early, %s: it is cut short, or lacks a closing bracket or quote",
                  parser->context);
        return parser->context_mark;
    }
    if (line[indent] == '\t' && !in_brackets) {
        error_set(error, "this line is indented with a tab; YAML needs spaces");
        return (yaml_mark_t){.line = parser->problem_mark.line, .column = indent};
    }
    if (strncmp(line + indent, "//", 2) == 0 || strncmp(previous + strspn(previous, " \t"), "//", 2) == 0) {
        error_set(error, "'//' does not start a comment; '#' does, in JSON scenes too");
        return (yaml_mark_t){.line = parser->problem_mark.line - (line[indent] != '/')};
    }
    const char *odd_space = strstr(previous, NO_BREAK_SPACE);
    if (odd_space && odd_space < line + strcspn(line, "\n")) {
        error_set(error, NO_BREAK_SPACE_MESSAGE);
        return mark_at_offset(text, (size_t)(odd_space - text.bytes));
    }
    if (line[indent] == '`') {
        error_set(error, "this line is a Markdown fence; remove it");
    } else if (syntax_met_surrogate(parser)) {
        error_set(error, "this escape is no character; a surrogate needs its pair, as in \\ud83d\\ude00");
    } else if (strstr(parser->problem, "escape")) {
        error_set(error, "a backslash within double quotes starts an escape; write paths with '/'");
    } else if (parser->context) {
        error_set(error, "%s %s that starts on line %zu", parser->problem, parser->context,
                  parser->context_mark.line + 1);
    } else {
        error_set(error, "%s", parser->problem);
    }
    return parser->problem_mark;
}

// Only a line's first '#' outside quotes counts: any later one is within a comment.
static const char *find_comment(const char *line) {
    char quote = '\0';
    for (const char *at = line; *at && *at != '\n'; at++) {
        if (quote) {
            quote = *at == quote ? '\0' : quote;
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (*at == '#') {
            return at;
        }
    }
    return NULL;
}

static bool is_colour_after_key(const char *line, const char *hash) {
    const char *before = hash;
    while (before > line && (before[-1] == ' ' || before[-1] == '\t')) {
        before--;
    }
    // strchr also finds the NUL that ends the text.
    return before > line && before[-1] == ':' && strspn(hash + 1, "0123456789abcdefABCDEF") == 6 &&
           strchr(" \t\r\n,}]", hash[7]);
}

// Whether the key of this line has its value on the lines below.
static bool has_block_below(const char *line, const char *hash) {
    const size_t key_column = strspn(line, " -");
    if (line + strcspn(line, "{[#") < hash) {
        return false;
    }
    size_t indent = 0;
    do {
        line = line_start((file_contents){.bytes = line}, 1);
        indent = strspn(line, " ");
    } while (line[indent] && strchr("#\r\n", line[indent]));
    return line[indent] && (indent > key_column || (indent == key_column && line[indent] == '-'));
}

// Such as "#facade of the house". Colours without a digit begin with a doubled letter, as white does.
static bool begins_a_sentence(const char *hash) {
    return strspn(hash + 1, "abcdefABCDEF") == 6 && hash[1] != hash[2] && hash[7] == ' ' &&
           !strchr(" \r\n#,}]", hash[8]);
}

bool syntax_find_bare_colour(file_contents text, yaml_mark_t *place, tsr_error *error) {
    for (const char *line = strchr(text.bytes, '#') ? text.bytes : ""; *line;
         line = line_start((file_contents){.bytes = line}, 1)) {
        const char *hash = find_comment(line);
        if (hash && is_colour_after_key(line, hash) && !begins_a_sentence(hash) &&
            !has_block_below(line, hash)) {
            *place = mark_at_offset(text, (size_t)(hash - text.bytes));
            error_set(error, "'#' starts a comment in YAML; put the colour in quotes: \"%.7s\"", hash);
            return true;
        }
    }
    return false;
}

const char *syntax_hint(const char *text) {
    if (strstr(text, NO_BREAK_SPACE)) {
        return "; " NO_BREAK_SPACE_MESSAGE;
    }
    const bool numeric = text[strspn(text, "0123456789,+-%")] == '\0' && strpbrk(text, "0123456789");
    return numeric ? "; if that is a decimal comma, write a point, as in 0.5" : "";
}
