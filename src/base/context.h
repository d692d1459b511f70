// What every stage is handed: threads, the instruction set, the way to the user, and the cache.
#ifndef BASE_CONTEXT_H
#define BASE_CONTEXT_H

#include "base/array.h"
#include "base/cache.h"
#include "base/kernel.h"
#include "base/platform/machine.h"
#include "base/pool.h"
#include "base/sources.h"
#include "base/warning.h"

#include <stdint.h>

typedef struct kept_warnings {
    ARRAY(char) text; // each ends in a NUL
    size_t taken;     // bytes
} kept_warnings;

struct tsr_context {
    arena memory;
    tsr_context_options options;
    bool allowed[WARNING_KINDS]; // stands in for options.allowed_warnings
    pool *workers;
    isa isa;
    cache cache;
    source_list *sources;
    kept_warnings *warnings;
    const struct memory_files *files; // the caller's, during a load; otherwise NULL
    uint64_t scenes_loaded;
    atomic_bool cancelled;
};

// Warns the user and returns true; a strict context that does not allow the kind fails with the same message.
// Not for pool tasks.
bool context_warn(const tsr_context *context, tsr_error *error, warning_kind kind, const char *format, ...)
    PRINTF_LIKE(4);

// Fails once the caller has cancelled.
bool context_may_continue(const tsr_context *context, tsr_error *error);

// pool_try for long work: it reports progress under the name `stage`, and can be cancelled.
bool context_run(const tsr_context *context, const char *stage, size_t count, pool_fallible_task *task,
                 void *job, tsr_error *error);

#endif
