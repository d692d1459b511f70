#include "review/golden/accept.h"

typedef struct run_settings {
    const tsr_context *context;
    const tsr_test_options *test;
} run_settings;

static void write_flags(FILE *out, const char *name, const char *const *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        fprintf(out, " %s ", name);
        text_shell_word(out, values[index]);
    }
}

static void write_limit(FILE *out, const char *name, double limit, const char *unit) {
    if (limit >= 0) {
        fprintf(out, " %s %.15g%s", name, limit, unit);
    }
}

static void write_all_flags(FILE *out, const void *subject) {
    const run_settings *run = subject;
    const tsr_tolerance *limits = &run->test->tolerance;
    fputs("--update", out);
    write_flags(out, "--golden", &run->test->golden_folder, run->test->golden_folder != NULL);
    write_flags(out, "--set", run->test->overrides, run->test->override_count);
    write_limit(out, "--max-delta", limits->max_delta, "");
    write_limit(out, "--max-pixels", limits->max_pixels, limits->max_pixels_is_percentage ? "%" : "");
    write_limit(out, "--max-flip", limits->max_flip, "");
    write_limit(out, "--max-mae", limits->max_mae > 0 ? limits->max_mae : -1, "");
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++) {
        write_flags(out, "--allow", &(const char *){warning_code(kind)}, run->context->allowed[kind]);
    }
    fputs(run->context->options.strict ? "" : " --no-strict", out);
}

bool accept_note_flags(const tsr_context *context, const tsr_test_options *options, tsr_report *report,
                       tsr_error *error) {
    report->accept_flags =
        text_print(&report->memory, write_all_flags, &(run_settings){context, options}, error);
    return report->accept_flags != NULL;
}
