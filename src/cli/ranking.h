// What `sweep` and `merge` share: a sweep's table, and its files.
#ifndef CLI_RANKING_H
#define CLI_RANKING_H

#include "cli/command.h"

// Prints the table and the row that meets the target error, and writes the files into `folder`.
bool ranking_present(const invocation *call, const tsr_sweep *sweep, const char *folder, tsr_error *error);

#endif
