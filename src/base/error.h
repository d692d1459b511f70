// Filling in a tsr_error.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "tessera/context.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void error_set(tsr_error *error, const char *format, ...) PRINTF_LIKE(2);

// Puts the caller's place in front of a message that a callee left.
void error_prefix(tsr_error *error, const char *format, ...) PRINTF_LIKE(2);

// Both are false, for `return FAIL(error, "...")`.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_WITHIN(...) (error_prefix(__VA_ARGS__), false)

#endif
