// A sweep's figures as CSV and JSON, and the folder that holds all its files.
#include "review/folder.h"
#include "review/sweep/sweep.h"
#include "review/text.h"

#include <inttypes.h>

static void write_csv(FILE *out, const void *subject) {
    const combinations *table = subject;
    for (size_t key = 0; key < table->key_count; key++) {
        text_csv_field(out, table->keys[key]);
        fputc(',', out);
    }
    fputs("mae,p95,flip,ao_ms,render_ms,ao_bytes,unbeaten,recommended\n", out);
    for (const tsr_sweep_row *row = table->rows; row != END_OF(table->rows, table->row_count); row++) {
        for (size_t key = 0; key < table->key_count; key++) {
            const char *value = row_value(row, table->keys[key]);
            text_csv_field(out, value ? value : "");
            fputc(',', out);
        }
        fprintf(out, "%.9g,%.9g,", row->mae, row->p95);
        if (!isnan(row->flip)) {
            fprintf(out, "%.9g", row->flip);
        }
        if (row_is_timed(row)) {
            fprintf(out, ",%.3f,%.3f,%" PRIu64, row->ao_ms, row->render_ms, row->ao_bytes);
        }
        fprintf(out, "%s,%s,%s\n", row_is_timed(row) ? "" : ",,,", row->unbeaten ? "true" : "false",
                row->recommended ? "true" : "false");
    }
}

static bool save_csv(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    return text_save(path, write_csv, &sweep->table, error);
}

static json_t *settings_json(const combinations *table, const tsr_sweep_row *row) {
    json_t *settings = json_object();
    for (size_t index = 0; settings && index < table->key_count; index++) {
        const char *value = row_value(row, table->keys[index]);
        json_t *key = text_json(table->keys[index]);
        if (value && json_object_set_new(settings, json_string_value(key), text_json(value)) != 0) {
            json_decref(settings);
            settings = NULL;
        }
        json_decref(key);
    }
    return settings;
}

static json_t *row_json(const tsr_sweep *sweep, size_t index) {
    const tsr_sweep_row *row = &sweep->table.rows[index];
    const row_detail *detail = &sweep->details[index];
    return json_pack("{so sf sf so so so so sb sb si si sI}",                                               //
                     "settings", settings_json(&sweep->table, row),                                         //
                     "mae", row->mae, "p95", row->p95, "flip", number_json(row->flip),                      //
                     "ao_ms", number_json(row->ao_ms), "render_ms", number_json(row->render_ms),            //
                     "ao_bytes", row_is_timed(row) ? json_integer((json_int_t)row->ao_bytes) : json_null(), //
                     "unbeaten", row->unbeaten, "recommended", row->recommended,                            //
                     "width", detail->pictures.width, "height", detail->pictures.height,                    //
                     "reference", (json_int_t)detail->reference);
}

static bool save_json(const tsr_sweep *sweep, const char *path, tsr_error *error) {
    json_t *rows = json_array();
    for (size_t index = 0; index < sweep->table.row_count; index++) {
        rows = json_with_item(rows, row_json(sweep, index));
    }
    json_t *target = sweep->target_error < 0 ? json_null() : number_json(sweep->target_error);
    return text_save_json(path,
                          json_pack("{so ss so si si so}", "scene", text_json(sweep->path), "truth",
                                    sweep->method.truth == TSR_TRUTH_PATH ? "path" : "ao", "target_error",
                                    target, "shard", sweep->part.shard, "shard_count",
                                    sweep->part.shard_count, "rows", rows),
                          error);
}

// The first is reference.*, and any others are reference-1.* and so on.
static bool save_reference(arena *memory, const tsr_sweep *sweep, size_t index, const char *folder,
                           tsr_error *error) {
    const sweep_reference *reference = &sweep->references[index];
    const struct {
        const char *ending;
        picture contents;
    } files[] = {{".png", reference->pictures.shown[SWEEP_COLOR]},
                 {".ao.pfm", reference->ao_file},
                 {".mask.png", reference->mask_file}};
    char stem[32];
    snprintf(stem, sizeof stem, index > 0 ? "reference-%zu" : "reference", index);
    bool done = true;
    for (size_t file = 0; done && file < COUNT_OF(files); file++) {
        const picture contents = files[file].contents;
        const char *path = arena_format(memory, error, "%s/%s%s", folder, stem, files[file].ending);
        done = path && (contents.size == 0 || tsr_write_file(path, contents.bytes, contents.size, error));
    }
    return done;
}

bool tsr_sweep_write(const tsr_sweep *sweep, const char *folder, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    static const struct {
        const char *name;
        bool (*save)(const tsr_sweep *sweep, const char *path, tsr_error *error);
    } files[] = {
        {"sweep.json", save_json},
        {"sweep.csv", save_csv},
        {"sheet.png", sweep_write_sheet},
        {"index.html", sweep_write_page},
    };
    const size_t count = sweep->table.row_count > 0 ? COUNT_OF(files) : 2; // the others are of pictures
    arena memory = {0};
    bool done = true;
    for (size_t index = 0; done && index < count; index++) {
        const char *path = path_join(&memory, folder, files[index].name, error);
        done = path && files[index].save(sweep, path, error);
    }
    for (size_t index = 0; done && index < sweep->reference_count; index++) {
        done = save_reference(&memory, sweep, index, folder, error);
    }
    arena_free(&memory);
    return done;
}
