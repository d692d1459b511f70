// The machine's processors, clock and memory.
#ifndef BASE_PLATFORM_MACHINE_H
#define BASE_PLATFORM_MACHINE_H

#include <stddef.h>

// At least 1. Containers and batch systems give a job only some of the machine's processors.
int machine_processors(void);

// For a large block that is not yet touched: faulting it in 4 KiB at a time can cost more than filling it.
void prefer_huge_pages(void *start, size_t size);

// Gives the whole pages of a block back to the system. Their contents are lost.
void discard_pages(const void *start, size_t size);

// Milliseconds since some fixed moment.
double clock_ms(void);

#endif
