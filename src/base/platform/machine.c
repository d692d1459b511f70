// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's switch for sched_getaffinity and madvise
#define _GNU_SOURCE
#include "base/platform/machine.h"

#include "tessera/context.h"

#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int machine_processors(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : online > TSR_MAX_THREADS ? TSR_MAX_THREADS : (int)online;
}

void prefer_huge_pages(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    const size_t skipped = -(uintptr_t)start & (huge_page - 1);
    if (size >= 2 * huge_page) {
        madvise((char *)start + skipped, (size - skipped) & ~(huge_page - 1), MADV_HUGEPAGE);
    }
#else
    (void)start, (void)size;
#endif
}

void discard_pages(const void *start, size_t size) {
#ifdef MADV_DONTNEED
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    const uintptr_t first = ((uintptr_t)start + page - 1) & ~(page - 1);
    const uintptr_t end = ((uintptr_t)start + size) & ~(page - 1);
    if (first < end) {
        madvise((void *)first, end - first, MADV_DONTNEED); // NOLINT(performance-no-int-to-ptr)
    }
#else
    (void)start, (void)size;
#endif
}

double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
