#include "cli/ranking.h"

#include "cli/findings.h"
#include "cli/terminal.h"

#include <math.h>

static void print_figure(double value, int width, int decimals) {
    if (isnan(value)) {
        printf(" %*s", width, "-");
    } else {
        printf(" %*.*f", width, decimals, value);
    }
}

static void print_table(const tsr_sweep *sweep) {
    printf("  %8s %8s %8s %9s %9s %8s  %s\n", "mae", "p95", "flip", "ao_ms", "render_ms", "ao_MiB",
           "settings");
    const tsr_sweep_row *row = NULL;
    for (size_t index = 0; (row = tsr_sweep_row_at(sweep, index)); index++) {
        printf("%c %8.4f %8.4f", row->unbeaten ? '*' : ' ', row->mae, row->p95);
        print_figure(row->flip, 8, 4);
        print_figure(row->ao_ms, 9, 1);
        print_figure(row->render_ms, 9, 1);
        print_figure(isnan(row->ao_ms) ? (double)NAN : (double)row->ao_bytes / (1 << 20), 8, 1);
        fputs("  ", stdout);
        print_text(row->label);
        putchar('\n');
    }
    puts("* no other row is both faster and more accurate");
    if (tsr_sweep_reference_count(sweep) > 1) {
        printf("these rows have %zu different references, since a varied key changes the picture itself\n",
               tsr_sweep_reference_count(sweep));
    }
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

bool ranking_present(const invocation *call, const tsr_sweep *sweep, const char *folder, tsr_error *error) {
    terminal_clear(call->terminal);
    if (!tsr_sweep_row_at(sweep, 0)) {
        puts("this shard has no rows");
        return tsr_sweep_write(sweep, folder, error);
    }
    print_table(sweep);
    if (tsr_sweep_target_error(sweep) >= 0) {
        print_recommendation(sweep, tsr_sweep_target_error(sweep));
    }
    const bool done = tsr_sweep_write(sweep, folder, error);
    if (done && !call->quiet) {
        printf("report: %s/index.html\n", folder);
    }
    return done;
}
