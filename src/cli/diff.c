// `tessera diff`: how two images, or two folders of them, differ.
#include "cli/findings.h"
#include "cli/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_metrics(const tsr_difference *difference) {
    printf("  changed pixels      %" PRIu64 " of %" PRId64 "\n", difference->changed_pixels,
           (int64_t)difference->width * difference->height);
    printf("  largest difference  %.6g\n", difference->max_delta);
    printf("  RMSE                %.6g\n", difference->rmse);
    printf("  PSNR                %.2f dB\n", difference->psnr);
    if (isnan(difference->flip)) {
        puts("  SSIM and FLIP are slow over so large an area; --all-metrics computes them");
    } else {
        printf("  SSIM                %.6f\n", difference->ssim);
        printf("  FLIP                %.6g\n", difference->flip);
    }
}

static void print_report(const invocation *call, const tsr_report *report) {
    const bool single = !tsr_report_check(report, 1);
    const tsr_check *check = NULL;
    for (size_t index = 0; (check = tsr_report_check(report, index)); index++) {
        findings_print_check(call, check);
        if (!call->quiet && check->difference && (single || check->outcome != TSR_OUTCOME_PASSED)) {
            print_metrics(check->difference);
        }
    }
    if (!call->quiet && !single) {
        findings_print_totals(report);
    }
}

static exit_status run(const invocation *call, tsr_error *error) {
    const char *page_path = option_value(call, "--html");
    tsr_diff_options options = tsr_default_diff_options();
    options.heat_map_path = option_value(call, "--output");
    options.keep_pictures = page_path != NULL;
    options.quick = !page_path && !option_value(call, "--json") && !option_value(call, "--all-metrics");
    tsr_report *report = findings_parse_options(call, &options.tolerance, error)
                             ? tsr_diff(call->context, call->operands[0], call->operands[1], &options, error)
                             : NULL;
    if (!report) {
        return STATUS_ERROR;
    }
    print_report(call, report);
    const exit_status status = findings_conclude(call, report, page_path, error);
    tsr_report_free(report);
    return status;
}

static const option options[] = {
    {"--output", "HEATMAP", "write a heat map; for two folders, a folder of them", "-o"},
    FINDINGS_OPTIONS,
    {"--html", "FILE", "write a page that shows the differences", NULL},
    {"--all-metrics", NULL, "compute SSIM and FLIP even for wide changes above 4 million pixels", NULL},
};

const command diff_command = {
    .name = "diff",
    .operands = "REFERENCE IMAGE",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compare two images, or two folders of images.",
    .examples = "  tessera diff golden.png new.png -o heat.png\n"
                "  tessera diff before/ after/ --max-flip 0.01 --html changes.html\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
