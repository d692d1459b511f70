// A golden run's report into a shard file, and a run's shard files into one report.
#include "review/report/report.h"
#include "review/shard/shard.h"

#include <limits.h>

static void transfer_difference(shard_file *file, tsr_difference *found) {
    int *const lengths[] = {&found->width,       &found->height,       &found->bounds.x,
                            &found->bounds.y,    &found->bounds.width, &found->bounds.height,
                            &found->max_delta_x, &found->max_delta_y};
    for (size_t index = 0; index < COUNT_OF(lengths); index++) {
        *lengths[index] = transfer_integer(file, *lengths[index], 0, TSR_MAX_IMAGE_SIDE);
    }
    double *const figures[] = {&found->max_delta, &found->rmse, &found->psnr,
                               &found->ssim,      &found->flip, &found->mae};
    for (size_t index = 0; index < COUNT_OF(figures); index++) {
        *figures[index] = transfer_real(file, *figures[index]);
    }
    found->same_size = true;
    found->passed = transfer_integer(file, found->passed, false, true);
    found->changed_pixels = transfer_bits(file, found->changed_pixels);
    found->compared_pixels = transfer_bits(file, found->compared_pixels);
    char summary[sizeof found->summary];
    snprintf(summary, sizeof summary, "%s", transfer_text(file, found->summary));
    memcpy(found->summary, summary, sizeof summary);
}

// `difference` holds the check's, if it has one. The paths of its pictures belong to whoever writes those.
static void transfer_record(shard_file *file, check_record *record, tsr_difference *difference) {
    tsr_check *check = &record->check;
    check->name = transfer_text(file, check->name);
    check->outcome = transfer_integer(file, (int)check->outcome, 0, TSR_OUTCOME_COUNT - 1);
    check->message = transfer_text(file, check->message);
    check->scene = transfer_text(file, check->scene);
    check->case_name = transfer_text_or_null(file, check->case_name);
    check->layer = transfer_text_or_null(file, check->layer);
    check->reference_path = transfer_text_or_null(file, check->reference_path);
    check->reference_revision = transfer_integer(file, check->reference_revision, INT_MIN, INT_MAX);
    check->seconds = transfer_real(file, check->seconds);
    if (transfer_integer(file, check->difference != NULL, false, true)) {
        transfer_difference(file, difference);
        check->difference = difference;
    }
    record->picture_stem = transfer_text_or_null(file, record->picture_stem);
    for (int role = 0; role < PICTURE_ROLES; role++) {
        record->pictures[role] = transfer_picture(file, record->pictures[role]);
        record->values[role] = transfer_picture(file, record->values[role]);
    }
}

bool tsr_report_write_shard(const tsr_report *report, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (report->part.shard_count == 0) {
        return FAIL(error, "%s: only a golden run has shards", path);
    }
    shard_file file = shard_begin(path, SHARD_OF_TESTS, report->part, error);
    transfer_text(&file, report->accept_flags);
    transfer_integer(&file, report->pruned, false, true);
    transfer_count(&file, report->records.count);
    for (size_t index = 0; index < report->records.count; index++) {
        check_record record = report->records.items[index];
        tsr_difference difference = record.check.difference ? *record.check.difference : (tsr_difference){0};
        transfer_record(&file, &record, &difference);
    }
    transfer_count(&file, report->orphans.count);
    for (size_t index = 0; index < report->orphans.count; index++) {
        transfer_text(&file, report->orphans.items[index]);
    }
    return shard_save(&file);
}

static bool read_report(shard_file *file, tsr_report *report, tsr_error *error) {
    report->accept_flags = transfer_text(file, NULL);
    report->pruned = transfer_integer(file, false, false, true);
    for (size_t left = transfer_count(file, 0); left > 0 && !file->failed; left--) {
        check_record record = {0};
        tsr_difference *difference = ARENA_NEW(&report->memory, tsr_difference, 1, error);
        if (!difference) {
            return false;
        }
        transfer_record(file, &record, difference);
        if (!ARRAY_PUSH(report->records, record, error)) {
            return false;
        }
    }
    for (size_t left = transfer_count(file, 0); left > 0 && !file->failed; left--) {
        const char *orphan = transfer_text(file, NULL);
        if (!ARRAY_PUSH(report->orphans, orphan, error)) {
            return false;
        }
    }
    return !file->failed;
}

// A single run's order. One scene's checks come from one file, where their names lie in the order they had.
static int record_order(const void *first, const void *second) {
    const tsr_check *a = &((const check_record *)first)->check;
    const tsr_check *b = &((const check_record *)second)->check;
    const int by_scene = strcmp(a->scene, b->scene);
    return by_scene != 0
               ? by_scene
               : ((uintptr_t)a->name > (uintptr_t)b->name) - ((uintptr_t)a->name < (uintptr_t)b->name);
}

bool merge_reports(shard_file *shards, size_t count, tsr_report *report, tsr_error *error) {
    for (size_t index = 0; index < count; index++) {
        if (!read_report(&shards[index], report, error)) {
            return false;
        }
    }
    if (report->records.count > 0) {
        qsort(report->records.items, report->records.count, sizeof(check_record), record_order);
    }
    path_list_sort(&report->orphans);
    return true;
}
