#include "importer/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void say(const char *kind, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
static void say(const char *kind, const char *format, va_list arguments) {
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *letter = text; *letter; letter++) {
        *letter = (unsigned char)*letter < ' ' ? ' ' : *letter;
    }
    printf("%s: %s\n", kind, text);
}

void importer_warn(warning_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char label[64];
    snprintf(label, sizeof label, "warning: %s", warning_code(kind));
    say(label, format, arguments);
    va_end(arguments);
}

void importer_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
    fflush(stdout);
    _exit(2);
}

void *importer_allocate(size_t count, size_t size) {
    void *items = calloc(count + 1, size);
    if (!items) {
        importer_fail(OUT_OF_MEMORY);
    }
    return items;
}
