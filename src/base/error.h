// Filling in a tsr_error. Its size is fixed, so its code is kept in the last byte of the message.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "tessera/context.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// The code follows from the words of the format, never from what fills it: "out of memory" gives
// TSR_ERROR_MEMORY, "the limit of" TSR_ERROR_LIMIT, and anything else TSR_ERROR_INVALID.
void error_set(tsr_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_set_list(tsr_error *error, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

void error_set_code(tsr_error *error, tsr_error_code code);

// Puts the caller's place in front of a message that a callee left, and keeps its code.
void error_prefix(tsr_error *error, const char *format, ...) PRINTF_LIKE(2);

// All are false, for `return FAIL(error, "...")`.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_AS(code, error, ...) (error_set(error, __VA_ARGS__), error_set_code(error, code), false)
#define FAIL_WITHIN(...) (error_prefix(__VA_ARGS__), false)

// Opens every public function that takes an error, since its caller may pass NULL.
#define ERROR_MAY_BE_NULL(error)                                                                             \
    tsr_error unheard_error;                                                                                 \
    (error) = (error) ? (error) : &unheard_error

#endif
