// The checks that a golden run or a diff makes, kept for its reports.
#ifndef REVIEW_REPORT_REPORT_H
#define REVIEW_REPORT_REPORT_H

#include "review/folder.h"
#include "review/metrics/heat_map.h"
#include "review/picture.h"
#include "review/shard/part.h"
#include "review/text.h"
#include "tessera/review.h"

#define GOLDEN_RUN_TITLE "tessera test"

typedef enum picture_role { PICTURE_REFERENCE, PICTURE_IMAGE, PICTURE_HEAT, PICTURE_ROLES } picture_role;

typedef struct check_record {
    tsr_check check; // first, so that a check leads to its record
    picture pictures[PICTURE_ROLES];
    picture values[PICTURE_ROLES]; // of images with more than 8 bits
    heat_scale scale;
    const char *picture_stem; // of their files within an out folder; NULL: that folder is left alone
    const char *operand;      // in the command that accepts it; NULL: its name

    // For a model or a scene in a diff.
    const tsr_note *notes;
    size_t note_count;
    const struct check_record *views; // the most changed first
    size_t view_count;
} check_record;

struct tsr_report {
    arena memory; // whatever the records point to
    const char *title;
    bool quick;    // as in tsr_diff_options
    run_part part; // {0} for a diff
    ARRAY(check_record) records;
    path_list orphans;
    bool pruned;
    const char *accept_command; // what comes before the names in a command that updates goldens
    const char *accept_flags;   // and after them; NULL for a diff
};

// An image and its reference, either of which may be NULL, and how to compare them.
typedef struct compared_images {
    const tsr_image *reference, *image;
    const tsr_tolerance *tolerance;
} compared_images;

// report.c. Pool tasks may call the functions that take a record, each on one of its own.

tsr_report *report_create(const char *title, tsr_error *error);

bool report_conclude(tsr_report *report, check_record *record, tsr_outcome outcome, const char *message,
                     tsr_error *error);

// Concludes that the images pass or fail.
bool report_compare(tsr_context *context, tsr_report *report, check_record *record, compared_images images,
                    tsr_error *error);

// Whether it fails the run without being an error.
bool outcome_is_failure(tsr_outcome outcome);

// pictures.c

// Keeps the images that are there, and their heat map, on the record's scale, if they were compared.
bool report_keep_pictures(tsr_context *context, tsr_report *report, check_record *record,
                          compared_images images, tsr_error *error);

// Writes the pictures that the record has, and removes those that an earlier run left in place of the rest.
// Does nothing if `folder` is NULL.
bool report_leave_pictures(tsr_report *report, check_record *record, const char *folder, tsr_error *error);

// The record's pictures side by side, small and labelled. It must have at least one.
tsr_image *record_draw_strip(const check_record *record, tsr_error *error);

// digest.c: what the page and the Markdown summary share.

// The records that ask for attention, the most serious first.
typedef struct report_digest {
    const tsr_report *report;
    const check_record **findings;
    size_t count;
} report_digest;

bool report_make_digest(const tsr_report *report, arena *memory, report_digest *digest, tsr_error *error);
bool record_is_finding(const check_record *record);

// For qsort: by outcome, and then the larger change first.
int record_rank_order(const void *first, const void *second);

// The outcomes from the most serious to the least.
extern const tsr_outcome RANKED_OUTCOMES[TSR_OUTCOME_COUNT];

// "2 errors".
void write_outcome_count(FILE *out, tsr_outcome outcome, size_t count);

// "3.1% of pixels, FLIP 0.02", with none of the user's text.
void write_difference_brief(FILE *out, const tsr_difference *difference);

// "warning before: ", or nothing for a change.
const char *note_label(tsr_note_kind kind);

// Whether `test NAME --update` would settle it.
bool record_can_be_accepted(const tsr_report *report, const check_record *record);

// That NAME, quoted for a shell.
void write_accept_operand(FILE *out, const void *record);

#endif
