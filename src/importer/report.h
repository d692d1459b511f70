// Warnings and failure. Whatever fails ends the program, so nothing in it returns an error or frees memory.
#ifndef IMPORTER_REPORT_H
#define IMPORTER_REPORT_H

#include "base/error.h"
#include "base/warning.h"

void importer_warn(warning_kind kind, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void importer_fail(const char *format, ...) PRINTF_LIKE(1);

// What assimp says when it runs out of memory, and so what we do.
#define OUT_OF_MEMORY "std::bad_alloc"

// Zeroed, and never NULL.
void *importer_allocate(size_t count, size_t size);

#endif
