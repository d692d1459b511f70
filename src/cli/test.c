// `tessera test`: renders scenes and compares them with their goldens.
#include "cli/findings.h"
#include "cli/options.h"
#include "cli/output_name.h"

#include <stdio.h>
#include <unistd.h>

#define DEFAULT_OUT_FOLDER "tessera-test"

static void print_check(void *call, const tsr_check *check) {
    findings_print_check(call, check);
}

static bool parse_options(const invocation *call, tsr_test_options *options, tsr_error *error) {
    const char *out_folder = option_value(call, "--out");
    options->out_folder = out_folder ? out_folder : DEFAULT_OUT_FOLDER;
    options->update = option_value(call, "--update") != NULL;
    options->migrate = option_value(call, "--migrate") != NULL;
    options->prune = option_value(call, "--prune") != NULL;
    options->golden_folder = option_value(call, "--golden");
    options->filter = option_value(call, "--filter");
    options->overrides = call->overrides;
    options->override_count = call->override_count;
    return option_shard(call, &options->shard, &options->shard_count, error) &&
           findings_parse_options(call, &options->tolerance, error);
}

// Unasked, a page is made only for something to look at, or so that an old one does not outlive its failures.
static bool wants_page(const invocation *call, const tsr_report *report, const char *page_path) {
    const size_t findings = tsr_report_count(report, TSR_OUTCOME_FAILED) +
                            tsr_report_count(report, TSR_OUTCOME_MISSING) +
                            tsr_report_count(report, TSR_OUTCOME_UPDATED);
    return findings > 0 || option_value(call, "--out") ||
           (!option_value(call, "--update") && access(page_path, F_OK) == 0);
}

static exit_status run(const invocation *call, tsr_error *error) {
    invocation printer = *call;
    tsr_test_options options = tsr_default_test_options();
    options.on_check = print_check;
    options.user = &printer;
    output_name page;
    output_name shard_file;
    if (!parse_options(call, &options, error) ||
        !output_name_within(options.out_folder, "index.html", &page, error) ||
        !output_name_of_shard(options.out_folder, options.shard, options.shard_count, &shard_file, error)) {
        return STATUS_ERROR;
    }
    const bool keeps_shard = option_value(call, "--shard") && option_value(call, "--out");
    if (keeps_shard) {
        unlink(shard_file.text); // or an earlier run's would pass for this one's, should it die
    }
    tsr_report *report = tsr_test(call->context, call->operands, call->operand_count, &options, error);
    if (!report) {
        return STATUS_ERROR;
    }
    findings_print_ending(call, report);
    const exit_status status =
        !keeps_shard || tsr_report_write_shard(report, shard_file.text, error)
            ? findings_conclude(call, report, wants_page(call, report, page.text) ? page.text : NULL, error)
            : STATUS_ERROR;
    tsr_report_free(report);
    return status;
}

static const option options[] = {
    {"--update", NULL, "write the goldens that are missing or differ", NULL},
    {"--migrate", NULL, "rewrite the goldens of an older pixel revision whose change is small", NULL},
    {"--prune", NULL, "delete the goldens that no scene owns", NULL},
    UPDATE_STATUS_OPTION,
    {"--golden", "DIR", "keep the goldens here, in place of golden/ beside each scene", NULL},
    {"--out", "DIR", "put index.html and the images of failures here (default: " DEFAULT_OUT_FOLDER ")",
     NULL},
    {"--filter", "TEXT", "only scenes whose path contains TEXT, or matches it as a pattern", NULL},
    {"--shard", "I/N", "only every Nth scene, from the Ith; with --out, also writes a file for 'merge'",
     NULL},
    FINDINGS_OPTIONS,
    {"--no-strict", NULL, "let warnings pass; here they are errors by default", NULL},
};

const command test_command = {
    .name = "test",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Render scenes and compare them with their golden images.\n"
               "Folders are searched for *.scene.yaml, .yml and .json; the golden of a/room.scene.yaml is "
               "a/golden/room.png.\n"
               "A scene's path may end in :CASE, to take that one case.",
    .examples = "  tessera test scenes --update\n"
                "  tessera test scenes/room.scene.yaml:day --update\n"
                "  tessera test scenes --shard 1/4 --junit report.xml\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS,
    .strict_by_default = true,
    .run = run,
};
