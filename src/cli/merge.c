// `tessera merge`: the shards of a golden run or a sweep, as if one machine had done it all.
#include "cli/findings.h"
#include "cli/options.h"
#include "cli/output_name.h"
#include "cli/ranking.h"

#define DEFAULT_OUT_FOLDER "tessera-merged"

static exit_status present_report(const invocation *call, const tsr_report *report, const char *folder,
                                  tsr_error *error) {
    for (size_t index = 0; tsr_report_check(report, index); index++) {
        findings_print_check(call, tsr_report_check(report, index));
    }
    findings_print_ending(call, report);
    output_name page;
    return output_name_within(folder, "index.html", &page, error)
               ? findings_conclude(call, report, page.text, error)
               : STATUS_ERROR;
}

static exit_status present_sweep(const invocation *call, const tsr_sweep *sweep, const char *folder,
                                 tsr_error *error) {
    for (const char *const *flag = REPORT_FLAGS; *flag; flag++) {
        if (option_value(call, *flag)) {
            command_fail(error,
                         "%s is for the shards of 'test'; these are a sweep's, whose figures go to "
                         "sweep.json under --out",
                         *flag);
            return STATUS_ERROR;
        }
    }
    return ranking_present(call, sweep, folder, error) ? STATUS_SUCCESS : STATUS_ERROR;
}

static exit_status present_picture(const invocation *call, const tsr_merged *merged, const char *folder,
                                   tsr_error *error) {
    if (option_value(call, "--junit") || option_value(call, "--json") || option_value(call, "--markdown")) {
        command_fail(error, "reports are for the shards of 'test'; these are a picture's, which is now in %s",
                     folder);
        return STATUS_ERROR;
    }
    printf("wrote %d image%s to %s\n", (int)merged->image_count, merged->image_count == 1 ? "" : "s", folder);
    return STATUS_SUCCESS;
}

static exit_status run(const invocation *call, tsr_error *error) {
    const char *folder = option_value(call, "--out") ? option_value(call, "--out") : DEFAULT_OUT_FOLDER;
    tsr_merged merged;
    if (!findings_check_reports(call, error) ||
        !tsr_merge(call->operands, call->operand_count, folder, &merged, error)) {
        return STATUS_ERROR;
    }
    if (!merged.report && !merged.sweep) {
        return present_picture(call, &merged, folder, error);
    }
    const exit_status status = merged.report ? present_report(call, merged.report, folder, error)
                                             : present_sweep(call, merged.sweep, folder, error);
    tsr_report_free(merged.report);
    tsr_sweep_free(merged.sweep);
    return status;
}

static const option options[] = {
    {"--out", "DIR", "put the whole run's files here (default: " DEFAULT_OUT_FOLDER ")", NULL},
    REPORT_OPTIONS,
    UPDATE_STATUS_OPTION,
};

const command merge_command = {
    .name = "merge",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary =
        "Join the shards of a golden run, a sweep or a path-traced picture.\n"
        "Folders are searched for *.shard. The output and the exit status are those of a single run; a\n"
        "shard that is missing, damaged or of another run is an error.",
    .examples = "  tessera merge shards --out report --junit report/junit.xml\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
