// One rendered image against its golden file.
#ifndef REVIEW_GOLDEN_GOLDEN_H
#define REVIEW_GOLDEN_GOLDEN_H

#include "review/report/report.h"

typedef struct golden_trial {
    const tsr_image *image;
    const tsr_tolerance *tolerance;
    bool update;
    const char *out_stem; // of the images that a failure leaves; NULL: none
} golden_trial;

// Concludes the record, whose reference_path names the golden.
bool golden_check(tsr_context *context, tsr_report *report, const golden_trial *trial, check_record *record,
                  tsr_error *error);

#endif
