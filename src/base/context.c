#include "base/context.h"

#include "base/confine.h"
#include "base/reserved.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tsr_reset_float_environment(void) {
    fesetenv(FE_DFL_ENV);
}

tsr_context_options tsr_default_context_options(void) {
    return (tsr_context_options){0};
}

const char *tsr_version(void) {
    return TSR_VERSION;
}

int tsr_pixel_revision(void) {
    return TSR_PIXEL_REVISION;
}

const char *tsr_warning_code(size_t index) {
    return index < WARNING_KINDS ? warning_code((warning_kind)index) : NULL;
}

static bool allow_warnings(tsr_context *context, const char *const *codes, tsr_error *error) {
    for (; codes && *codes; codes++) {
        const warning_kind kind = warning_kind_of(*codes, strlen(*codes));
        if (kind == WARNING_KINDS) {
            char known[sizeof error->message / 2] = "";
            for (size_t index = 0; index < WARNING_KINDS; index++) {
                const size_t used = strlen(known);
                snprintf(known + used, sizeof known - used, "%s%s", index > 0 ? ", " : "",
                         tsr_warning_code(index));
            }
            return FAIL(error, "no warning has the code '%.80s'; the codes are %s", *codes, known);
        }
        context->allowed[kind] = true;
    }
    return true;
}

// Replaces the caller's text, unless it is NULL, with a copy.
static bool keep_text(tsr_context *context, const char **text, tsr_error *error) {
    return !*text || (*text = arena_format(&context->memory, error, "%s", *text)) != NULL;
}

static bool start(tsr_context *context, const tsr_context_options *options, tsr_error *error) {
    if (options->threads < 0 || options->threads > TSR_MAX_THREADS) {
        return FAIL(error, "%d threads is outside the limit of 1 to %d", options->threads, TSR_MAX_THREADS);
    }
    if (!RESERVED_CHECK(tsr_context_options, options, error) ||
        !isa_choose(options->isa, &context->isa, error) ||
        !allow_warnings(context, options->allowed_warnings, error)) {
        return false;
    }
    context->sources = ARENA_NEW(&context->memory, source_list, 1, error);
    context->warnings = ARENA_NEW(&context->memory, kept_warnings, 1, error);
    if (!context->sources || !context->warnings) {
        return false;
    }
    context->options = *options;
    context->options.allowed_warnings = NULL;
    context->cache.budget = options->cache_bytes > 0 ? options->cache_bytes : TSR_DEFAULT_CACHE_BYTES;
    context->options.isa = isa_name(context->isa);
    if (!keep_text(context, &context->options.cache_folder, error) ||
        !keep_text(context, &context->options.helper_folder, error)) {
        return false;
    }
    if (options->confine_folder) {
        context->options.confine_folder = confine_resolve(&context->memory, options->confine_folder, error);
        if (!context->options.confine_folder) {
            return false;
        }
    }
    context->workers = pool_create(options->threads > 0 ? options->threads : machine_processors(), error);
    return context->workers != NULL;
}

tsr_context *tsr_context_create(const tsr_context_options *options, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_context_options defaults = tsr_default_context_options();
    tsr_context *context = calloc(1, sizeof *context);
    if (!(context ? start(context, options ? options : &defaults, error) : FAIL(error, "out of memory"))) {
        tsr_context_free(context);
        return NULL;
    }
    return context;
}

void tsr_context_free(tsr_context *context) {
    if (context) {
        cache_free(&context->cache);
        pool_free(context->workers);
        if (context->sources) {
            arena_free(&context->sources->memory);
        }
        if (context->warnings) {
            ARRAY_FREE(context->warnings->text);
        }
        arena_free(&context->memory);
        free(context);
    }
}

int tsr_context_threads(const tsr_context *context) {
    return pool_threads(context->workers);
}

const char *tsr_context_isa(const tsr_context *context) {
    return isa_name(context->isa);
}

uint64_t tsr_context_trim(tsr_context *context, uint64_t bytes) {
    cache_trim(&context->cache, bytes);
    return context->cache.bytes;
}

bool tsr_context_has_read(const tsr_context *context, const char *path) {
    return sources_include(context->sources, path);
}

void tsr_context_cancel(tsr_context *context) {
    context->cancelled = true;
}

void tsr_context_resume(tsr_context *context) {
    context->cancelled = false;
}

bool context_may_continue(const tsr_context *context, tsr_error *error) {
    return !context->cancelled || FAIL_AS(TSR_ERROR_CANCELLED, error, "cancelled");
}

static bool keep_warning(kept_warnings *kept, const char *message, tsr_error *error) {
    const size_t size = strlen(message) + 1;
    if (!ARRAY_RESERVE(kept->text, kept->text.count + size, error)) {
        return false;
    }
    memcpy(kept->text.items + kept->text.count, message, size);
    kept->text.count += size;
    return true;
}

const char *tsr_context_take_warning(tsr_context *context) {
    kept_warnings *kept = context->warnings;
    if (kept->taken == kept->text.count) {
        kept->taken = kept->text.count = 0;
        return NULL;
    }
    const char *message = kept->text.items + kept->taken;
    kept->taken += strlen(message) + 1;
    return message;
}

bool context_warn(const tsr_context *context, tsr_error *error, warning_kind kind, const char *format, ...) {
    enum { CODE_ROOM = 32 };
    char text[sizeof error->message - CODE_ROOM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tsr_error warning;
    error_set(&warning, "%s [%s]", text, warning_code(kind));

    if (context->options.strict && !context->allowed[kind]) {
        *error = warning;
        error_set_code(error, TSR_ERROR_WARNING);
        return false;
    }
    if (context->options.on_warning) {
        context->options.on_warning(context->options.user, warning.message);
    }
    return !context->options.keep_warnings || keep_warning(context->warnings, warning.message, error);
}

typedef struct reported_job {
    const tsr_context *context;
    const char *stage;
    size_t count;
    pool_fallible_task *task;
    void *job;
} reported_job;

static void report(const reported_job *reported, size_t done) {
    const tsr_context_options *options = &reported->context->options;
    if (options->on_progress) {
        options->on_progress(options->user, reported->stage, done, reported->count);
    }
}

static bool run_reported(void *job, size_t index, int worker, tsr_error *error) {
    const reported_job *reported = job;
    if (worker == 0) {
        report(reported, index);
    }
    return context_may_continue(reported->context, error) &&
           reported->task(reported->job, index, worker, error);
}

bool context_run(const tsr_context *context, const char *stage, size_t count, pool_fallible_task *task,
                 void *job, tsr_error *error) {
    reported_job reported = {context, stage, count, task, job};
    const bool done = pool_try(context->workers, count, run_reported, &reported, error);
    report(&reported, count);
    return done;
}
