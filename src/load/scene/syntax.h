// Says what is wrong with text that is not the YAML its author meant.
#ifndef LOAD_SCENE_SYNTAX_H
#define LOAD_SCENE_SYNTAX_H

#include "base/file.h"

#include <yaml.h>

// Words the parser's failure in `error`, and returns its place.
yaml_mark_t syntax_explain(const yaml_parser_t *parser, file_contents text, tsr_error *error);

// Finds "key: #rrggbb", where YAML sees a comment and no value. If there is one, says so in `error`.
bool syntax_find_bare_colour(file_contents text, yaml_mark_t *place, tsr_error *error);

// A remark to add to a message if `text` could come from a number with a decimal comma, or holds a no-break
// space; otherwise "".
const char *syntax_hint(const char *text);

// Whether libyaml stopped at an escape that is no character by itself.
bool syntax_met_surrogate(const yaml_parser_t *parser);

#endif
