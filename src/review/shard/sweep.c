// A sweep into a shard file, and a sweep's shard files into one sweep.
#include "review/sweep/sweep.h"
#include "review/shard/shard.h"

// Takes the texts, or makes room for them and reads them.
static const char *const *transfer_texts(shard_file *file, arena *memory, const char *const *texts,
                                         size_t *count) {
    const size_t given = *count;
    *count = transfer_count(file, *count);
    const char **result = ARENA_NEW(memory, const char *, *count, file->error);
    if (!result) {
        file->failed = true;
        *count = 0;
    }
    for (size_t index = 0; index < *count; index++) {
        result[index] = transfer_text(file, index < given ? texts[index] : NULL);
    }
    return result;
}

static void transfer_pictures(shard_file *file, sweep_pictures *pictures) {
    pictures->width = transfer_integer(file, pictures->width, 1, TSR_MAX_IMAGE_SIDE);
    pictures->height = transfer_integer(file, pictures->height, 1, TSR_MAX_IMAGE_SIDE);
    for (sweep_layer layer = 0; layer < SWEEP_LAYERS; layer++) {
        pictures->shown[layer] = transfer_picture(file, pictures->shown[layer]);
        pictures->errors[layer] = transfer_picture(file, pictures->errors[layer]);
        for (int axis = 0; axis < 2; axis++) {
            pictures->worst[layer][axis] =
                transfer_integer(file, pictures->worst[layer][axis], 0, TSR_MAX_IMAGE_SIDE);
        }
    }
}

// What every shard of a sweep repeats.
static void transfer_heading(shard_file *file, arena *memory, tsr_sweep *sweep) {
    sweep->path = transfer_text(file, sweep->path);
    sweep->target_error = transfer_real(file, sweep->target_error);
    sweep->method.truth = transfer_integer(file, (int)sweep->method.truth, TSR_TRUTH_AO, TSR_TRUTH_PATH);
    sweep->method.samples = transfer_integer(file, sweep->method.samples, 1, PATH_MAX_SAMPLES);
    sweep->table.keys = transfer_texts(file, memory, sweep->table.keys, &sweep->table.key_count);
    sweep->whole_row_count =
        (size_t)transfer_integer(file, (int)sweep->whole_row_count, 1, TSR_MAX_SWEEP_ROWS);
}

// A reference's pictures follow the first of the file's rows that has it.
typedef struct stored_row {
    tsr_sweep_row row;
    sweep_pictures pictures;
    sweep_reference reference;
    bool introduces_reference;
} stored_row;

static void transfer_row(shard_file *file, arena *memory, stored_row *stored) {
    tsr_sweep_row *row = &stored->row;
    row->label = transfer_text(file, row->label);
    row->settings = transfer_texts(file, memory, row->settings, &row->setting_count);
    for (size_t index = 0; index < row->setting_count; index++) {
        shard_require(file, strchr(row->settings[index], '=') != NULL);
    }
    double *const figures[] = {&row->mae, &row->p95, &row->flip, &row->ao_ms, &row->render_ms};
    for (size_t index = 0; index < COUNT_OF(figures); index++) {
        *figures[index] = transfer_real(file, *figures[index]);
    }
    row->ao_bytes = transfer_bits(file, row->ao_bytes);
    transfer_pictures(file, &stored->pictures);
    stored->reference.key = transfer_bits(file, stored->reference.key);
    stored->introduces_reference = transfer_integer(file, stored->introduces_reference, false, true);
    if (stored->introduces_reference) {
        transfer_pictures(file, &stored->reference.pictures);
        stored->reference.ao_file = transfer_picture(file, stored->reference.ao_file);
        stored->reference.mask_file = transfer_picture(file, stored->reference.mask_file);
    }
}

bool tsr_sweep_write_shard(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    arena scratch = {0};
    shard_file file = shard_begin(path, SHARD_OF_SWEEP, sweep->part, error);
    tsr_sweep heading = *sweep;
    transfer_heading(&file, &scratch, &heading);
    size_t introduced = 0;
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        const row_detail *detail = &sweep->details[index];
        stored_row stored = {sweep->table.rows[index], detail->pictures, sweep->references[detail->reference],
                             detail->reference == introduced};
        introduced += stored.introduces_reference;
        transfer_row(&file, &scratch, &stored);
    }
    arena_free(&scratch);
    return shard_save(&file);
}

static void read_row(shard_file *file, tsr_sweep *sweep, size_t index) {
    stored_row stored = {0};
    transfer_row(file, &sweep->memory, &stored);
    const size_t reference = sweep_find_reference(sweep, stored.reference.key);
    if (reference == sweep->reference_count) {
        shard_require(file, stored.introduces_reference);
        sweep->references[sweep->reference_count++] = stored.reference;
    }
    sweep->table.rows[index] = stored.row;
    sweep->details[index] = (row_detail){reference, stored.pictures};
}

bool merge_sweeps(shard_file *shards, size_t count, tsr_sweep *sweep, tsr_error *error) {
    for (size_t index = 0; index < count; index++) {
        transfer_heading(&shards[index], &sweep->memory, sweep);
        if (shards[index].failed) {
            return false;
        }
    }
    sweep->table.row_count = sweep->whole_row_count;
    sweep->table.rows = ARENA_NEW(&sweep->memory, tsr_sweep_row, sweep->table.row_count, error);
    if (!sweep->table.rows || !sweep_make_room(sweep, error)) {
        return false;
    }
    for (size_t index = 0, shard = 0; index < sweep->table.row_count; index++) {
        read_row(&shards[shard], sweep, index);
        if (shards[shard].failed) {
            return false;
        }
        shard = shard + 1 < count ? shard + 1 : 0;
    }
    sweep_rank(sweep->table.rows, sweep->table.row_count, sweep->target_error);
    return true;
}
