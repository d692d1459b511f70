// `tessera sweep`: scores settings against traced AO, and prints the table.
#include "cli/findings.h"
#include "cli/options.h"
#include "cli/output_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_table(const tsr_sweep *sweep) {
    printf("  %8s %8s %8s %9s %9s %8s  %s\n", "mae", "p95", "flip", "ao_ms", "render_ms", "ao_MiB",
           "settings");
    const tsr_sweep_row *row = NULL;
    for (size_t index = 0; (row = tsr_sweep_row_at(sweep, index)); index++) {
        printf("%c %8.4f %8.4f %8.4f %9.1f %9.1f %8.1f  ", row->unbeaten ? '*' : ' ', row->mae, row->p95,
               row->flip, row->ao_ms, row->render_ms, (double)row->ao_bytes / (1 << 20));
        print_text(row->label);
        putchar('\n');
    }
    puts("* no other row is both faster and more accurate");
}

static void print_recommendation(const tsr_sweep *sweep, double target_error) {
    const tsr_sweep_row *row = NULL;
    for (size_t index = 0; (row = tsr_sweep_row_at(sweep, index)); index++) {
        if (row->recommended) {
            printf("cheapest with a mean error of at most %g: ", target_error);
            print_text(row->label);
            putchar('\n');
            return;
        }
    }
    printf("no row has a mean error of at most %g\n", target_error);
}

static bool present(const invocation *call, const tsr_sweep *sweep, double target_error, tsr_error *error) {
    print_table(sweep);
    if (target_error >= 0) {
        print_recommendation(sweep, target_error);
    }
    const output_name default_folder = output_name_default(call->operands[0], "-sweep");
    const char *folder = option_value(call, "--out") ? option_value(call, "--out") : default_folder.text;
    const bool done = tsr_sweep_write(sweep, folder, error);
    if (done && !call->quiet) {
        printf("report: %s/index.html\n", folder);
    }
    return done;
}

static exit_status run(const invocation *call, tsr_error *error) {
    const char **varied = calloc(call->argument_count + 1, sizeof *varied);
    if (!varied) {
        command_fail(error, "out of memory");
        return STATUS_ERROR;
    }
    tsr_sweep_options options = tsr_default_sweep_options();
    options.overrides = call->overrides;
    options.override_count = call->override_count;
    options.varied = varied;
    for (size_t cursor = 0; (varied[options.varied_count] = option_next(call, "--vary", &cursor));) {
        options.varied_count++;
    }
    tsr_sweep *sweep = option_number(call, "--target-error", 0, 1, &options.target_error, error)
                           ? tsr_sweep_run(call->context, call->operands[0], &options, error)
                           : NULL;
    const bool done = sweep && present(call, sweep, options.target_error, error);
    tsr_sweep_free(sweep);
    free(varied);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--vary", "KEY=A,B,C", "try these values of a scene key; several give their product", NULL},
    {"--target-error", "E", "name the cheapest row whose mean error is at most E", NULL},
    {"--out", "DIR", "put index.html, sheet.png, sweep.csv and sweep.json here (default: NAME-sweep)", NULL},
};

const command sweep_command = {
    .name = "sweep",
    .operands = "INPUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Score ambient occlusion settings against ray tracing.\n"
               "With no --vary, it tries every preset and the classic method.",
    .examples =
        "  tessera sweep room.scene.yaml --target-error 0.01\n"
        "  tessera sweep bunny.obj --vary ao.method=disc,traced --vary ao.quality=low,high --cache .cache\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
