// Comparing one pair of images in a diff.
#include "base/file.h"
#include "review/diff/diff.h"

#include <string.h>

// Either path is NULL where that folder lacks the file.
typedef struct file_pair {
    const char *paths[SIDES];
    tsr_image *images[SIDES];
} file_pair;

static bool read_side(void *job, size_t side, int worker, tsr_error *error) {
    (void)worker;
    file_pair *pair = job;
    pair->images[side] = pair->paths[side] ? tsr_image_read(pair->paths[side], error) : NULL;
    return pair->images[side] || !pair->paths[side];
}

static heat_scale scale_for(const tsr_diff_options *options) {
    const heat_kind kind = options->signed_heat_maps ? HEAT_SIGNED : heat_scale_for(&options->tolerance).kind;
    return (heat_scale){kind, options->heat_range};
}

bool diff_write_heat_map(const diff_run *run, tsr_check *check, const tsr_image *reference,
                         const tsr_image *image, tsr_error *error) {
    const char *place = run->options->heat_map_path;
    if (!place || !check->difference || (run->folders && check->outcome == TSR_OUTCOME_PASSED)) {
        return true;
    }
    arena *memory = &run->report->memory;
    const char *path = run->folders ? arena_format(memory, error, "%s/%s.diff.png", place, check->name)
                                    : arena_format(memory, error, "%s", place);
    tsr_image *map = path ? heat_map_with_legend(run->context, reference, image, &run->options->tolerance,
                                                 scale_for(run->options), error)
                          : NULL;
    check->heat_map_path = map && tsr_image_write(map, path, error) ? path : NULL;
    tsr_image_free(map);
    return check->heat_map_path != NULL;
}

static bool conclude_unpaired(const diff_run *run, check_record *record, bool has_reference,
                              tsr_error *error) {
    if (run->has_models || !run->folders) {
        return report_conclude(run->report, record, has_reference ? TSR_OUTCOME_REMOVED : TSR_OUTCOME_ADDED,
                               has_reference ? "it is no longer there" : "it was not there before", error);
    }
    const char *lack =
        has_reference ? "only the reference folder has it" : "the reference folder does not have it";
    return report_conclude(run->report, record, TSR_OUTCOME_MISSING, lack, error);
}

bool diff_images(const diff_run *run, check_record *record, const tsr_image *reference,
                 const tsr_image *image, tsr_error *error) {
    const compared_images images = {reference, image, &run->options->tolerance};
    record->scale = scale_for(run->options);
    if (!(reference && image ? report_compare(run->context, run->report, record, images, error)
                             : conclude_unpaired(run, record, reference != NULL, error))) {
        return false;
    }
    return !run->options->keep_pictures || record->check.outcome == TSR_OUTCOME_PASSED ||
           report_keep_pictures(run->context, run->report, record, images, error);
}

// Only an animation's first frame is read, which cannot show that the rest are equal.
static bool check_all_was_seen(const file_pair *pair, tsr_error *error) {
    if (!path_has_extension(pair->paths[REFERENCE], ".apng") &&
        !path_has_extension(pair->paths[IMAGE], ".apng")) {
        return true;
    }
    arena scratch = {0};
    file_contents a;
    file_contents b;
    const bool same = file_read(&scratch, pair->paths[REFERENCE], &a, error) &&
                      file_read(&scratch, pair->paths[IMAGE], &b, error) &&
                      ((a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0) ||
                       FAIL(error,
                            "%s and %s differ, but animations cannot be compared past their first frame; "
                            "compare two folders of frames",
                            pair->paths[REFERENCE], pair->paths[IMAGE]));
    arena_free(&scratch);
    return same;
}

bool diff_image_files(const diff_run *run, check_record *record, tsr_error *error) {
    file_pair pair = {.paths = {record->check.reference_path, record->check.image_path}};
    const bool done =
        pool_try(run->context->workers, SIDES, read_side, &pair, error) &&
        diff_images(run, record, pair.images[REFERENCE], pair.images[IMAGE], error) &&
        (record->check.outcome != TSR_OUTCOME_PASSED || check_all_was_seen(&pair, error)) &&
        diff_write_heat_map(run, &record->check, pair.images[REFERENCE], pair.images[IMAGE], error);
    tsr_image_free(pair.images[REFERENCE]);
    tsr_image_free(pair.images[IMAGE]);
    return done;
}
