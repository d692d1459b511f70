#include "base/platform/child.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach/mach.h>
#endif

// The time limit counts processor time, so that a busy machine does not reach it. The clock may run this much
// longer.
enum { WALL_TIME_FACTOR = 10 };

// The libraries, and a sanitizer's tables, are mapped already and do not count.
static rlim_t mapped_bytes(void) {
#ifdef __APPLE__
    struct mach_task_basic_info task = {0};
    task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&task,
              &(mach_msg_type_number_t){MACH_TASK_BASIC_INFO_COUNT});
    return task.virtual_size;
#else
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    if (status) {
        pages[fread(pages, 1, sizeof pages - 1, status)] = '\0';
        fclose(status);
    }
    return (rlim_t)strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
#endif
}

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    setrlimit(resource, &limit);
}

void child_limit_self(const char *seconds, const char *mebibytes) {
    const unsigned most_seconds = (unsigned)strtoul(seconds, NULL, 10);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, most_seconds);
    lower_limit(RLIMIT_AS, mapped_bytes() + ((rlim_t)strtoul(mebibytes, NULL, 10) << 20));
    alarm(WALL_TIME_FACTOR * most_seconds);
}
