// `tessera diff`: how two images, models or scenes differ, or two folders of them.
#include "cli/findings.h"
#include "cli/options.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_metrics(const tsr_difference *difference) {
    printf("  changed pixels      %" PRIu64 " of %" PRIu64 "\n", difference->changed_pixels,
           difference->compared_pixels);
    printf("  largest difference  %.6g\n", difference->max_delta);
    printf("  MAE                 %.6g\n", difference->mae);
    printf("  RMSE                %.6g\n", difference->rmse);
    if (difference->data) {
        return;
    }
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
        if (!call->quiet && check->difference &&
            (single || (check->outcome != TSR_OUTCOME_PASSED && !tsr_check_view(check, 0)))) {
            print_metrics(check->difference);
        }
    }
    if (!call->quiet && !single) {
        findings_print_totals(report);
    }
}

static bool parse_options(const invocation *call, tsr_diff_options *options, tsr_error *error) {
    options->heat_map_path = option_value(call, "--output");
    options->keep_pictures = option_value(call, "--html") || option_value(call, "--markdown");
    options->quick =
        !options->keep_pictures && !option_value(call, "--json") && !option_value(call, "--all-metrics");
    options->models_in_folders = !option_value(call, "--images-only");
    options->views = option_value(call, "--views");
    options->overrides = call->overrides;
    options->override_count = call->override_count;
    options->signed_heat_maps = option_value(call, "--signed") != NULL;
    options->tolerance.data = option_value(call, "--data") != NULL;
    if (option_value(call, "--range") && !options->signed_heat_maps && !options->tolerance.data) {
        return command_fail(error, "--range is for the linear scales of --signed and --data");
    }
    return findings_parse_options(call, &options->tolerance, error) &&
           option_number(call, "--range", 0, (double)FLT_MAX, &options->heat_range, error);
}

static tsr_report *compare(const invocation *call, tsr_error *error) {
    tsr_diff_options options = tsr_default_diff_options();
    if (!parse_options(call, &options, error)) {
        return NULL;
    }
    const char *mask_path = option_value(call, "--mask");
    tsr_image *mask = mask_path ? tsr_image_read(mask_path, error) : NULL;
    options.tolerance.mask = mask;
    tsr_report *report = mask || !mask_path
                             ? tsr_diff(call->context, call->operands[0], call->operands[1], &options, error)
                             : NULL;
    tsr_image_free(mask);
    return report;
}

static exit_status run(const invocation *call, tsr_error *error) {
    tsr_report *report = compare(call, error);
    if (!report) {
        return STATUS_ERROR;
    }
    print_report(call, report);
    const exit_status status = findings_conclude(call, report, option_value(call, "--html"), error);
    tsr_report_free(report);
    return status;
}

static const option options[] = {
    {"--output", "HEATMAP", "write a heat map; for two folders, a folder of them", "-o"},
    {"--views", "LIST", "see models from these views, such as front,top or orbit:8 (default: every side)",
     NULL},
    {"--images-only", NULL, "pass over the models and scenes in two folders", NULL},
    {"--signed", NULL, "heat maps show what rose in red and what fell in blue, with a legend", NULL},
    {"--range", "D", "the difference at the end of a --signed or --data scale (default: the largest)", NULL},
    {"--mask", "IMAGE", "compare only where this image is neither black nor transparent", NULL},
    {"--data", NULL, "the values are not colours: limits and errors are in the files' own units", NULL},
    FINDINGS_OPTIONS,
    {"--html", "FILE", "write a page that shows the differences", NULL},
    {"--all-metrics", NULL, "compute SSIM and FLIP even for wide changes above 4 million pixels", NULL},
};

const command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compare two images, models or scenes, or two folders of them.\n"
               "Models are seen from several views, each with one camera that is fitted to both.",
    .examples = "  tessera diff golden.png new.png -o heat.png\n"
                "  tessera diff before/ after/ --max-flip 0.01 --html changes.html\n"
                "  tessera diff old/chair.glb chair.glb --views orbit:6 --markdown summary.md\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
