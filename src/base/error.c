#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum { CODE_PLACE = sizeof(tsr_error) - 1, TEXT_SIZE = CODE_PLACE };

tsr_error_code tsr_error_code_of(const tsr_error *error) {
    return (tsr_error_code)error->message[CODE_PLACE];
}

void error_set_code(tsr_error *error, tsr_error_code code) {
    error->message[CODE_PLACE] = (char)code;
}

void error_set_list(tsr_error *error, const char *format, va_list arguments) {
    vsnprintf(error->message, TEXT_SIZE, format, arguments);
    error_set_code(error, strstr(format, "out of memory")  ? TSR_ERROR_MEMORY
                          : strstr(format, "the limit of") ? TSR_ERROR_LIMIT
                                                           : TSR_ERROR_INVALID);
}

void error_set(tsr_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, format, arguments);
    va_end(arguments);
}

void error_prefix(tsr_error *error, const char *format, ...) {
    const tsr_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, TEXT_SIZE, format, arguments);
    va_end(arguments);

    const size_t used = strlen(error->message);
    const size_t kept = strnlen(cause.message, TEXT_SIZE - 1 - used);
    memcpy(error->message + used, cause.message, kept);
    error->message[used + kept] = '\0';
}
