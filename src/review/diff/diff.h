// A diff of two files or two folders, whose pairs of files are compared by their kind.
#ifndef REVIEW_DIFF_DIFF_H
#define REVIEW_DIFF_DIFF_H

#include "review/report/report.h"

enum { REFERENCE, IMAGE, SIDES };

typedef struct diff_run {
    tsr_context *context;
    const tsr_diff_options *options;
    tsr_report *report;
    bool folders;
    bool has_models; // or scenes
} diff_run;

// models.c

// As diff_image_files, for models and scenes. Not for pool tasks.
bool diff_model_files(const diff_run *run, check_record *record, tsr_error *error);

// images.c

// Concludes a record from the files at its two paths, of which one may be NULL. Pool tasks may call it.
bool diff_image_files(const diff_run *run, check_record *record, tsr_error *error);

// Concludes a record, and keeps its pictures if they are wanted. One of the images may be NULL.
bool diff_images(const diff_run *run, check_record *record, const tsr_image *reference,
                 const tsr_image *image, tsr_error *error);

// Does nothing unless the options ask for this check's heat map.
bool diff_write_heat_map(const diff_run *run, tsr_check *check, const tsr_image *reference,
                         const tsr_image *image, tsr_error *error);

#endif
