// `tessera sweep`: scores settings against traced AO or path tracing, and prints the table.
#include "cli/options.h"
#include "cli/output_name.h"
#include "cli/outputs.h"
#include "cli/ranking.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The shard's file is written last, so that it shows that the shard is done.
static bool run_shard(const invocation *call, const tsr_sweep_options *options, tsr_error *error) {
    const bool sharded = option_value(call, "--shard") != NULL;
    char ending[32];
    snprintf(ending, sizeof ending, sharded ? "-sweep/%d" : "-sweep", options->shard);
    const output_name default_folder = output_name_default(call->operands[0], ending);
    const char *folder = option_value(call, "--out") ? option_value(call, "--out") : default_folder.text;
    output_name shard_file;
    if (!output_name_of_shard(folder, options->shard, options->shard_count, &shard_file, error)) {
        return false;
    }
    if (option_value(call, "--skip-existing") && !sharded) {
        return command_fail(error, "--skip-existing passes over a finished shard, so it needs --shard");
    }
    if (option_value(call, "--skip-existing") && output_exists(&shard_file)) {
        return true;
    }
    if (!outputs_check_folder(folder, error)) {
        return false;
    }
    if (sharded) {
        unlink(shard_file.text); // or an earlier run's would pass for this one's, should it die
    }
    tsr_sweep *sweep = tsr_sweep_run(call->context, call->operands[0], options, error);
    const bool done = sweep && ranking_present(call, sweep, folder, error) &&
                      (!sharded || tsr_sweep_write_shard(sweep, shard_file.text, error));
    tsr_sweep_free(sweep);
    return done;
}

static bool parse_reference(const invocation *call, tsr_sweep_options *options, tsr_error *error) {
    const char *truth = option_value(call, "--reference");
    if (truth && strcmp(truth, "ao") != 0 && strcmp(truth, "path") != 0) {
        return command_fail(error, "--reference %s: expected 'ao' or 'path'", truth);
    }
    options->truth = truth && strcmp(truth, "path") == 0 ? TSR_TRUTH_PATH : TSR_TRUTH_AO;
    if (options->truth != TSR_TRUTH_PATH && option_value(call, "--reference-samples")) {
        return command_fail(error, "--reference-samples counts paths, so it needs --reference path");
    }
    return option_integer(call, "--reference-samples", 1, 1 << 20, &options->reference_samples, error);
}

static exit_status run(const invocation *call, tsr_error *error) {
    tsr_sweep_options options = tsr_default_sweep_options();
    const char **varied = option_values(call, "--vary", &options.varied_count, error);
    const char **against = option_values(call, "--against", &options.against_count, error);
    options.varied = varied;
    options.against = against;
    options.overrides = call->overrides;
    options.override_count = call->override_count;
    const bool done = varied && against && parse_reference(call, &options, error) &&
                      option_number(call, "--target-error", 0, 1, &options.target_error, error) &&
                      option_shard(call, &options.shard, &options.shard_count, error) &&
                      run_shard(call, &options, error);
    free(varied);
    free(against);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--vary", "KEY=A,B,C", "try these values of a scene key; several give their product", NULL},
    {"--reference", "KIND", "ao (default) scores the AO; path scores the final picture against path tracing",
     NULL},
    {"--reference-samples", "N", "paths a pixel for --reference path (default: 256)", NULL},
    {"--against", "NAME=FILE", "also score this image from elsewhere; may be repeated", NULL},
    {"--target-error", "E", "name the cheapest row whose mean error is at most E", NULL},
    {"--out", "DIR", "put the page, the figures and the reference here (default: NAME-sweep)", NULL},
    {"--shard", "I/N", "only every Nth row, from the Ith; also writes a file for 'merge'", NULL},
    {"--skip-existing", NULL, "do nothing if this shard's file is there", NULL},
};

const command sweep_command = {
    .name = "sweep",
    .operands = "INPUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary =
        "Score settings against ray-traced ambient occlusion, or against path tracing.\n"
        "With no --vary, it tries every preset of AO and the classic method, or the kinds of indirect light.",
    .examples =
        "  tessera sweep room.scene.yaml --target-error 0.01\n"
        "  tessera sweep bunny.obj --vary ao.method=disc,traced --vary ao.quality=low,high --cache .cache\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
