// Reviewing pictures: comparing two images, golden tests, and sweeps of settings.
//
// In a test of your own:
//     tsr_difference difference;
//     if (!tsr_compare(context, golden, image, NULL, &difference, &error)) ...  // could not compare
//     if (!difference.passed) puts(difference.summary);
#ifndef TESSERA_REVIEW_H
#define TESSERA_REVIEW_H

#include "render.h"

// Comparing two images

// Begin with tsr_default_tolerance(), which sets no limit and so asks for equal pixels, and edit. A negative
// limit is not set. Every limit that is set must hold; without max_delta and max_pixels, the limits on
// means alone decide.
typedef struct tsr_tolerance {
    double max_delta;  // a channel may differ by this many 8-bit levels without the pixel counting as changed
    double max_pixels; // changed pixels allowed
    bool max_pixels_is_percentage;
    double max_flip;              // the mean FLIP error allowed
    const tsr_rectangle *ignored; // whatever lies in these counts as equal
    size_t ignored_count;
    // Only the pixels where this is neither black nor transparent are compared, and means and shares are
    // taken over them alone. It has the images' size; NULL: every pixel.
    const tsr_image *mask;
    double max_mae; // the mean absolute error allowed; not set unless it is above 0
    // The values are not colours, but depth or the like. Limits and differences are then in the images' own
    // units (codes, or the floats themselves), and PSNR, SSIM and FLIP are NaN.
    bool data;
    uint64_t reserved[5];
} tsr_tolerance;

// Images of different sizes fail, with only `summary` filled in.
typedef struct tsr_difference {
    bool passed;
    bool same_size;
    int width, height;
    uint64_t changed_pixels;
    tsr_rectangle bounds; // of the changed pixels
    double max_delta;     // in 8-bit levels; infinite where a NaN or an infinity meets another value
    int max_delta_x, max_delta_y;
    double rmse; // where 1 is white
    double psnr; // in decibels; infinite for equal images
    double ssim; // 1 for equal images
    double flip; // the mean LDR-FLIP error, 0 to 1
    char summary[256];
    double mae;               // the mean absolute error, where 1 is white
    uint64_t compared_pixels; // all, or those that the mask chose
    bool data;                // as in the tolerance
    uint64_t reserved[5];
} tsr_difference;

TSR_API tsr_tolerance tsr_default_tolerance(void);

// Compares by value, whatever the channels and precision. A NULL tolerance is the default one.
TSR_API bool tsr_compare(tsr_context *context, const tsr_image *reference, const tsr_image *image,
                         const tsr_tolerance *tolerance, tsr_difference *difference, tsr_error *error);

// The reference in dim grey, with changed pixels from violet (one level or less) to yellow (255 or more). For
// data the scale is linear up to the largest difference, and a legend is added below the picture.
TSR_API tsr_image *tsr_heat_map(tsr_context *context, const tsr_image *reference, const tsr_image *image,
                                const tsr_tolerance *tolerance, tsr_error *error);

// Red where the image is above the reference and blue where it is below, by the channel that differs most,
// with a legend added below. `range` is the difference that takes the strongest colour, in the units of
// max_delta; 0: the largest.
TSR_API tsr_image *tsr_signed_heat_map(tsr_context *context, const tsr_image *reference,
                                       const tsr_image *image, const tsr_tolerance *tolerance, double range,
                                       tsr_error *error);

// Reports: what `tessera diff` and `tessera test` find

typedef enum tsr_outcome {
    TSR_OUTCOME_ERROR,   // a scene or an image is broken, or a file could not be written
    TSR_OUTCOME_FAILED,  // the images differ
    TSR_OUTCOME_MISSING, // one of the two is not there
    TSR_OUTCOME_UPDATED, // the golden differed, and was rewritten
    TSR_OUTCOME_CREATED, // the golden was missing, and was written
    TSR_OUTCOME_PASSED,
    // In a diff with models or scenes, these stand in for TSR_OUTCOME_MISSING.
    TSR_OUTCOME_ADDED,
    TSR_OUTCOME_REMOVED,
    TSR_OUTCOME_COUNT
} tsr_outcome;

// One image against its reference. Any string but `name` and `message` may be NULL.
typedef struct tsr_check {
    const char *name;
    tsr_outcome outcome;
    const char *message;
    const char *scene, *case_name, *layer;
    const char *reference_path, *image_path, *heat_map_path;
    int reference_revision;           // the pixel revision that the reference records, or 0
    const tsr_difference *difference; // NULL unless two images of one size were compared
    double seconds;
} tsr_check;

typedef enum tsr_note_kind {
    TSR_NOTE_CHANGE,            // "triangles: 12 -> 960"
    TSR_NOTE_REFERENCE_WARNING, // from loading or rendering the earlier model
    TSR_NOTE_WARNING,           // the same for the later one
} tsr_note_kind;

// What a diff of models or scenes finds beside the pixels.
typedef struct tsr_note {
    tsr_note_kind kind;
    const char *text;
    uint64_t reserved[4];
} tsr_note;

// For a check that the library gave; NULL past the end. The views of a model come with the most changed
// first, and the model's own check has that one's figures.
TSR_API const tsr_note *tsr_check_note(const tsr_check *check, size_t index);
TSR_API const tsr_check *tsr_check_view(const tsr_check *check, size_t index);

typedef struct tsr_report tsr_report;

enum { TSR_QUICK_DIFF_PIXELS = 4 * 1000 * 1000 };

// Begin with tsr_default_diff_options() and edit.
typedef struct tsr_diff_options {
    tsr_tolerance tolerance;
    const char *heat_map_path; // a file for two images, a folder for two folders; NULL: none is written
    bool keep_pictures;        // for tsr_report_write_html and tsr_report_write_markdown
    // SSIM and FLIP cost several times the rest. This leaves them NaN for images of more than
    // TSR_QUICK_DIFF_PIXELS that differ over a wide area, unless the tolerance needs them.
    bool quick;
    double heat_range; // for signed heat maps and those of data, as for tsr_signed_heat_map
    bool signed_heat_maps;
    // For models and scenes. Without the first, two folders' images alone are compared.
    bool models_in_folders;
    const char *views;            // as for tsr_views_create; NULL: from every side, and scenes' own cameras
    const char *const *overrides; // as for tsr_scene_load, on both sides
    size_t override_count;
    uint64_t reserved[11];
} tsr_diff_options;

TSR_API tsr_diff_options tsr_default_diff_options(void);

// Compares two images, models or scenes, or the files that have the same paths within two folders.
// "/dev/null" stands for a file that is not there. The warnings of models become notes, and do not reach the
// context's callback.
TSR_API tsr_report *tsr_diff(tsr_context *context, const char *reference_path, const char *image_path,
                             const tsr_diff_options *options, tsr_error *error);

// Begin with tsr_default_test_options() and edit.
typedef struct tsr_test_options {
    bool update;                  // writes the goldens that are missing or fail
    const char *filter;           // a part of a scene's path, or a shell pattern for it; NULL: every scene
    int shard, shard_count;       // takes every shard_count-th scene; shards count from 1
    tsr_tolerance tolerance;      // limits that are set replace the scenes' own; rectangles add to theirs
    const char *const *overrides; // as for tsr_scene_load; they follow a case's own
    size_t override_count;
    const char *out_folder; // for the images of failures; NULL: none are written
    void (*on_check)(void *user, const tsr_check *check);
    void *user;
    const char *golden_folder; // holds every scene's goldens; NULL: golden/ beside each
    bool migrate;              // rewrites the goldens of older pixel revisions whose change is small
    bool prune;                // deletes the orphans
    uint64_t reserved[14];
} tsr_test_options;

TSR_API tsr_test_options tsr_default_test_options(void);

// Renders the scenes at or under `paths`, and compares them with their goldens. A path may end in ":CASE"
// or ":CASE.LAYER", as the names of checks do. A broken scene is a check
// with TSR_OUTCOME_ERROR. Use a strict context, so that no warning ends in a golden.
TSR_API tsr_report *tsr_test(tsr_context *context, const char *const *paths, size_t path_count,
                             const tsr_test_options *options, tsr_error *error);

// A report for a test runner of your own, which has no checks yet. The command that accepts a change is
// `accept_command`, the check's `operand`, and `accept_flags`.
TSR_API tsr_report *tsr_report_create(const char *title, const char *accept_command, const char *accept_flags,
                                      tsr_error *error);

// What a runner has found of one image. Set it to {0} first. All but `name` and `message` may be NULL.
typedef struct tsr_result {
    const char *name;
    tsr_outcome outcome;
    const char *message;
    const char *operand; // as the runner names the test; NULL: `name`
    const tsr_image *reference, *image;
    const tsr_tolerance *tolerance; // for the figures and the heat map
    const char *const *changes;     // lines such as "triangles: 12 -> 960", and then NULL
    uint64_t reserved[8];
} tsr_result;

// Adds a check, with copies of the texts and pictures. Those that tsr_report_check gave earlier may move.
TSR_API bool tsr_report_add(tsr_context *context, tsr_report *report, const tsr_result *result,
                            tsr_error *error);

TSR_API void tsr_report_free(tsr_report *report);

// These return NULL past the end. An orphan is the path of a golden that no scene owns.
TSR_API const tsr_check *tsr_report_check(const tsr_report *report, size_t index);
TSR_API const char *tsr_report_orphan(const tsr_report *report, size_t index);
TSR_API bool tsr_report_pruned(const tsr_report *report); // whether the orphans were deleted

TSR_API size_t tsr_report_count(const tsr_report *report, tsr_outcome outcome);

// "error", "failed", "missing", "updated", "created", "passed", "added" or "removed".
TSR_API const char *tsr_outcome_name(tsr_outcome outcome);

TSR_API bool tsr_report_write_json(const tsr_report *report, const char *path, tsr_error *error);
TSR_API bool tsr_report_write_junit(const tsr_report *report, const char *path, tsr_error *error);
TSR_API bool tsr_report_write_html(const tsr_report *report, const char *path, tsr_error *error);

// A ranked summary for a pull request. Its pictures go into a folder beside it, NAME-images for NAME.md. It
// links to them there, or under `image_url` unless that is NULL.
TSR_API bool tsr_report_write_markdown(const tsr_report *report, const char *path, const char *image_url,
                                       tsr_error *error);

// Sweeps

enum { TSR_MAX_SWEEP_ROWS = 256, TSR_DEFAULT_REFERENCE_SAMPLES = 256 };

typedef enum tsr_sweep_truth {
    TSR_TRUTH_AO,   // the ao layer is scored, against traced AO
    TSR_TRUTH_PATH, // the final picture is scored, against path tracing
} tsr_sweep_truth;

// Begin with tsr_default_sweep_options() and edit.
typedef struct tsr_sweep_options {
    const char *const *varied; // each "KEY=A,B,C"; none: the usual choices for the truth
    size_t varied_count;
    const char *const *overrides; // as for tsr_scene_load, under every row
    size_t override_count;
    double target_error;        // the `mae` to meet; negative: none
    int shard, shard_count;     // takes every shard_count-th row; shards count from 1
    const char *const *against; // each "NAME=FILE": an image from elsewhere, to be scored as a row
    size_t against_count;
    tsr_sweep_truth truth;
    int reference_samples; // paths a pixel, for TSR_TRUTH_PATH; 0: TSR_DEFAULT_REFERENCE_SAMPLES
    uint64_t reserved[13];
} tsr_sweep_options;

// An image from elsewhere has the one setting "against=NAME". Its times are NaN, and so is an AO image's
// `flip`.
typedef struct tsr_sweep_row {
    const char *label;           // "ao.quality=low image.samples=4"
    const char *const *settings; // each "KEY=VALUE"
    size_t setting_count;
    double mae, p95; // of what is scored against the reference, over pixels that show a surface
    double flip;     // of the final picture against the reference's
    double ao_ms, render_ms;
    uint64_t ao_bytes;
    bool unbeaten;    // no other row is both faster and more accurate
    bool recommended; // the fastest that meets the target error
} tsr_sweep_row;

typedef struct tsr_sweep tsr_sweep;

TSR_API tsr_sweep_options tsr_default_sweep_options(void);

// Renders the scene at `path` with every combination of the varied keys, and scores each against the truth.
TSR_API tsr_sweep *tsr_sweep_run(tsr_context *context, const char *path, const tsr_sweep_options *options,
                                 tsr_error *error);
TSR_API void tsr_sweep_free(tsr_sweep *sweep);

// NULL past the end.
TSR_API const tsr_sweep_row *tsr_sweep_row_at(const tsr_sweep *sweep, size_t index);

// More than one if a varied key changes the picture itself.
TSR_API size_t tsr_sweep_reference_count(const tsr_sweep *sweep);

// Negative if there is none.
TSR_API double tsr_sweep_target_error(const tsr_sweep *sweep);

// Writes sweep.csv, sweep.json and, unless it is a shard with no rows, index.html, sheet.png and the
// references.
TSR_API bool tsr_sweep_write(const tsr_sweep *sweep, const char *folder, tsr_error *error);

// Shards

#define TSR_SHARD_EXTENSION ".shard"

// One file with all that tsr_merge needs of a shard, pictures too. Only the same release can read it.
TSR_API bool tsr_report_write_shard(const tsr_report *report, const char *path, tsr_error *error);
TSR_API bool tsr_sweep_write_shard(const tsr_sweep *sweep, const char *path, tsr_error *error);

// One is NULL, and the caller frees the other.
typedef struct tsr_merged {
    tsr_report *report;
    tsr_sweep *sweep;
    uint64_t
        image_count; // of a picture's shards, which give neither: the files that were written to the folder
    uint64_t reserved[7];
} tsr_merged;

typedef struct tsr_named_image {
    const char *name; // of the file that merging writes; any folders in it are dropped
    const tsr_image *image;
} tsr_named_image;

// Saves the rows that a frame's `shard` took, from each of these images: its layers, or encodings of them.
TSR_API bool tsr_frame_write_shard(const tsr_frame *frame, const tsr_named_image *images, size_t count,
                                   const char *path, tsr_error *error);

// Joins the shard files at or under `paths`, which must be the whole of one run, into what a single run
// gives. `out_folder` is as in tsr_test_options.
TSR_API bool tsr_merge(const char *const *paths, size_t path_count, const char *out_folder,
                       tsr_merged *merged, tsr_error *error);

#endif
