// Finding an output that cannot be written before the work that would fill it.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/command.h"

// Every option that names one file or folder to write. Each command checks its own --output.
bool outputs_check_options(const invocation *call, tsr_error *error);

bool outputs_check_folder(const char *folder, tsr_error *error);

#endif
