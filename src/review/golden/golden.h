// One rendered image against its golden file, in two steps: the slow one writes nothing, so any thread may
// take it, and the other runs where signals are held back while a file is half written.
#ifndef REVIEW_GOLDEN_GOLDEN_H
#define REVIEW_GOLDEN_GOLDEN_H

#include "image/codec.h"
#include "review/report/report.h"

typedef struct golden_job {
    const tsr_image *image;
    const tsr_tolerance *tolerance;
    bool update, migrate;
    check_record record;   // whose reference_path names the golden
    byte_array new_golden; // empty unless one is to be written
} golden_job;

// Concludes the record.
bool golden_compare(tsr_context *context, tsr_report *report, golden_job *job, tsr_error *error);

// Writes the new golden, and the pictures of a failure unless `out_folder` is NULL.
bool golden_write(tsr_report *report, golden_job *job, const char *out_folder, tsr_error *error);

#endif
