// Finding shard files, and making sure that they are the whole of one run.
#include "base/file.h"
#include "review/report/report.h"
#include "review/shard/shard.h"
#include "review/sweep/sweep.h"

enum { MOST_NAMED_SHARDS = 32 };

static bool find_in_folder(arena *memory, const char *folder, path_list *found, tsr_error *error) {
    path_list names = {0};
    bool done = folder_list(memory, folder, NULL, &names, error);
    for (size_t index = 0; done && index < names.count; index++) {
        if (path_has_extension(names.items[index], TSR_SHARD_EXTENSION)) {
            const char *path = path_join(memory, folder, names.items[index], error);
            done = path && ARRAY_PUSH(*found, path, error);
        }
    }
    ARRAY_FREE(names);
    return done;
}

static bool find_files(arena *memory, const char *const *paths, size_t path_count, path_list *found,
                       tsr_error *error) {
    for (size_t index = 0; index < path_count; index++) {
        bool is_folder = false;
        if (!path_is_folder(paths[index], &is_folder, error) ||
            !(is_folder ? find_in_folder(memory, paths[index], found, error)
                        : ARRAY_PUSH(*found, paths[index], error))) {
            return false;
        }
    }
    path_list_sort(found);
    return found->count > 0 ||
           FAIL(error,
                "no shard (*" TSR_SHARD_EXTENSION
                ") in %s%s; 'test' and 'sweep' write them when given --shard",
                path_count > 0 ? paths[0] : "an empty list of paths", path_count > 1 ? " or the others" : "");
}

static int shard_order(const void *first, const void *second) {
    const shard_file *a = first;
    const shard_file *b = second;
    return a->part.shard != b->part.shard ? a->part.shard - b->part.shard : strcmp(a->path, b->path);
}

static bool check_one_run(const shard_file *shards, size_t count, tsr_error *error) {
    for (const shard_file *next = shards + 1; next < shards + count; next++) {
        const shard_file *last = next - 1;
        if (next->kind != last->kind || next->part.shard_count != last->part.shard_count ||
            next->part.run != last->part.run) {
            return FAIL(error,
                        "%s and %s are of different runs: their scenes, flags or numbers of shards differ",
                        last->path, next->path);
        }
        if (next->part.shard == last->part.shard) {
            return FAIL(error, "%s and %s are both shard %d; remove one", last->path, next->path,
                        next->part.shard);
        }
    }
    return true;
}

// The list suits `sbatch --array`.
static bool check_none_missing(const shard_file *shards, size_t count, tsr_error *error) {
    const size_t missing = (size_t)shards->part.shard_count - count;
    char list[MOST_NAMED_SHARDS * sizeof ",2147483647"] = "";
    size_t named = 0;
    for (size_t number = 1, next = 0; named < missing && named < MOST_NAMED_SHARDS; number++) {
        if (next < count && (size_t)shards[next].part.shard == number) {
            next++;
        } else {
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s%zu", named++ > 0 ? "," : "",
                     number);
        }
    }
    return missing == 0 ||
           FAIL(error, "%zu of the %d shards %s missing: %s%s", missing, shards->part.shard_count,
                missing == 1 ? "is" : "are", list, named < missing ? " and more" : "");
}

static shard_file *open_run(arena *memory, const path_list *files, tsr_error *error) {
    shard_file *shards = ARENA_NEW(memory, shard_file, files->count, error);
    for (size_t index = 0; shards && index < files->count; index++) {
        if (!shard_open(memory, files->items[index], &shards[index], error)) {
            return NULL;
        }
    }
    if (shards) {
        qsort(shards, files->count, sizeof *shards, shard_order);
    }
    return shards && check_one_run(shards, files->count, error) &&
                   check_none_missing(shards, files->count, error)
               ? shards
               : NULL;
}

// The result takes `memory`.
static bool merge(arena *memory, shard_file *shards, size_t count, tsr_merged *merged, tsr_error *error) {
    const run_part whole = {1, 1, shards->part.run};
    if (shards->kind == SHARD_OF_TESTS) {
        merged->report = report_create(GOLDEN_RUN_TITLE, error);
    } else {
        merged->sweep = sweep_create(error);
    }
    if (merged->report) {
        merged->report->memory = *memory;
        merged->report->part = whole;
        *memory = (arena){0};
        return merge_reports(shards, count, merged->report, error);
    }
    if (merged->sweep) {
        merged->sweep->memory = *memory;
        merged->sweep->part = whole;
        *memory = (arena){0};
        return merge_sweeps(shards, count, merged->sweep, error);
    }
    return false;
}

bool tsr_merge(const char *const *paths, size_t path_count, const char *out_folder, tsr_merged *merged,
               tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    *merged = (tsr_merged){0};
    arena memory = {0};
    path_list files = {0};
    shard_file *shards =
        find_files(&memory, paths, path_count, &files, error) ? open_run(&memory, &files, error) : NULL;
    bool done = shards && (shards->kind == SHARD_OF_PICTURE
                               ? merge_pictures(&memory, shards, files.count, out_folder, merged, error)
                               : merge(&memory, shards, files.count, merged, error));
    for (size_t index = 0; done && merged->report && index < merged->report->records.count; index++) {
        done =
            report_leave_pictures(merged->report, &merged->report->records.items[index], out_folder, error);
    }
    ARRAY_FREE(files);
    arena_free(&memory);
    if (!done) {
        tsr_report_free(merged->report);
        tsr_sweep_free(merged->sweep);
        *merged = (tsr_merged){0};
    }
    return done;
}
