// Numbers have decimal points in our files, whatever locale the calling program has chosen.
#ifndef BASE_PLATFORM_LOCALE_H
#define BASE_PLATFORM_LOCALE_H

#include "base/error.h"

// Calls `run` with this thread in the "C" locale, and returns what it returns.
bool locale_run_plain(bool (*run)(void *argument), void *argument, tsr_error *error);

#endif
