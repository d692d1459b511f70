// The command line, read by a command's table of options, and the help that the same table gives.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

// `words` follow the command's name, and `call->command` is set. Call options_free even after a failure.
bool options_parse(invocation *call, int count, char *const *words, tsr_error *error);
void options_free(invocation *call);
void options_print_help(const command *about);

// The command's own options, then its shared ones, then NULL.
const option *option_at(const command *owner, size_t index);

// The value last given for an option, such as "--output"; "" for a switch; NULL if it was not given.
const char *option_value(const invocation *call, const char *name);

// Each value of a repeatable option in turn, then NULL. `cursor` starts at 0.
const char *option_next(const invocation *call, const char *name, size_t *cursor);

// All of them, and then NULL. The caller frees the list.
const char **option_values(const invocation *call, const char *name, size_t *count, tsr_error *error);

// These leave the result as it is when the option was not given.
bool option_integer(const invocation *call, const char *name, int low, int high, int *result,
                    tsr_error *error);
bool option_number(const invocation *call, const char *name, double low, double high, double *result,
                   tsr_error *error);

// --shard I/N, where 1 <= I <= N.
bool option_shard(const invocation *call, int *shard, int *shard_count, tsr_error *error);

// Whether `text` is two whole numbers around `separator`, as in "640x480", "0-47" or "2/8".
bool parse_pair(const char *text, char separator, int *first, int *second);

#endif
