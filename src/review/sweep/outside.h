// Rows whose AO or picture is an image from another program.
#ifndef REVIEW_SWEEP_OUTSIDE_H
#define REVIEW_SWEEP_OUTSIDE_H

#include "review/sweep/combinations.h"

// Appends a row with the setting "against=NAME" for each of the options' "NAME=FILE".
bool outside_add_rows(arena *memory, const tsr_sweep_options *options, combinations *table, tsr_error *error);

// NULL for a row that Tessera renders.
const char *outside_path(const tsr_sweep_options *options, const tsr_sweep_row *row);

// Fails unless it has this size. AO is its first channel; a final picture must have 8 bits.
tsr_image *outside_read(const char *path, tsr_sweep_truth truth, int width, int height, tsr_error *error);

#endif
