// The checks that a golden run or a diff makes, kept for its reports.
#ifndef REVIEW_REPORT_REPORT_H
#define REVIEW_REPORT_REPORT_H

#include "review/folder.h"
#include "review/page.h"
#include "review/shard/part.h"
#include "tessera/review.h"

#define GOLDEN_RUN_TITLE "tessera test"

typedef enum picture_role { PICTURE_REFERENCE, PICTURE_IMAGE, PICTURE_HEAT, PICTURE_ROLES } picture_role;

typedef struct check_record {
    tsr_check check;
    picture pictures[PICTURE_ROLES];
    const char *picture_stem; // of their files within an out folder; NULL: that folder is left alone
} check_record;

struct tsr_report {
    arena memory; // whatever the records point to
    const char *title;
    bool quick;    // as in tsr_diff_options
    run_part part; // {0} for a diff
    ARRAY(check_record) records;
    path_list orphans;
};

tsr_report *report_create(const char *title, tsr_error *error);

// Pool tasks may call the rest, each on a record of its own.

bool report_conclude(tsr_report *report, check_record *record, tsr_outcome outcome, const char *message,
                     tsr_error *error);

// Concludes that the images pass or fail.
bool report_compare(tsr_context *context, tsr_report *report, check_record *record,
                    const tsr_image *reference, const tsr_image *image, const tsr_tolerance *tolerance,
                    tsr_error *error);

// Keeps those that are not NULL, and their heat map if they were compared.
bool report_keep_pictures(tsr_context *context, tsr_report *report, check_record *record,
                          const tsr_image *reference, const tsr_image *image, const tsr_tolerance *tolerance,
                          tsr_error *error);

// Writes the pictures that the record has, and removes those that an earlier run left in place of the rest.
// Does nothing if `folder` is NULL.
bool report_leave_pictures(tsr_report *report, check_record *record, const char *folder, tsr_error *error);

#endif
