// A report as JSON; docs/reports.md lists the fields.
#include "review/report/report.h"

static json_t *difference_json(const tsr_difference *difference) {
    if (!difference) {
        return json_null();
    }
    const tsr_rectangle area = difference->bounds;
    json_t *bounds = difference->changed_pixels == 0 ? json_null()
                                                     : json_pack("{si si si si}", "x", area.x, "y", area.y,
                                                                 "width", area.width, "height", area.height);
    json_t *place = difference->max_delta == 0
                        ? json_null()
                        : json_pack("{si si}", "x", difference->max_delta_x, "y", difference->max_delta_y);
    return json_pack("{si si sI so so so so so so so so sI sb}",               //
                     "width", difference->width, "height", difference->height, //
                     "changed_pixels", (json_int_t)difference->changed_pixels, "bounds", bounds, "max_delta",
                     number_json(difference->max_delta), "max_delta_at", place,                    //
                     "rmse", number_json(difference->rmse), "psnr", number_json(difference->psnr), //
                     "ssim", number_json(difference->ssim), "flip", number_json(difference->flip), //
                     "mae", number_json(difference->mae), "compared_pixels",
                     (json_int_t)difference->compared_pixels, //
                     "data", difference->data);
}

static json_t *notes_json(const tsr_check *check, tsr_note_kind kind) {
    json_t *texts = json_array();
    const tsr_note *note = NULL;
    for (size_t index = 0; (note = tsr_check_note(check, index)); index++) {
        texts = note->kind == kind ? json_with_item(texts, text_json(note->text)) : texts;
    }
    return texts;
}

static json_t *views_json(const tsr_check *check) {
    json_t *views = json_array();
    const tsr_check *view = NULL;
    for (size_t index = 0; (view = tsr_check_view(check, index)); index++) {
        views = json_with_item(views, json_pack("{so ss so}", "name", text_json(view->name), "status",
                                                tsr_outcome_name(view->outcome), "difference",
                                                difference_json(view->difference)));
    }
    return views;
}

static json_t *check_json(const tsr_check *check) {
    return json_pack("{so ss so so so so so so so so so sf so so s{so so}}", //
                     "name", text_json(check->name),                         //
                     "status", tsr_outcome_name(check->outcome),             //
                     "message", text_json(check->message),                   //
                     "scene", text_json(check->scene),                       //
                     "case", text_json(check->case_name),                    //
                     "layer", text_json(check->layer),                       //
                     "reference", text_json(check->reference_path),          //
                     "image", text_json(check->image_path),                  //
                     "heat_map", text_json(check->heat_map_path),            //
                     "reference_revision",
                     check->reference_revision > 0 ? json_integer(check->reference_revision) : json_null(),
                     "difference", difference_json(check->difference),                          //
                     "seconds", check->seconds,                                                 //
                     "views", views_json(check), "changes", notes_json(check, TSR_NOTE_CHANGE), //
                     "warnings", "before", notes_json(check, TSR_NOTE_REFERENCE_WARNING),       //
                     "after", notes_json(check, TSR_NOTE_WARNING));
}

static json_t *summary_json(const tsr_report *report) {
    json_t *summary = json_object();
    for (tsr_outcome outcome = 0; outcome < TSR_OUTCOME_COUNT; outcome++) {
        json_t *count = json_integer((json_int_t)tsr_report_count(report, outcome));
        if (json_object_set_new(summary, tsr_outcome_name(outcome), count) != 0) {
            json_decref(summary);
            return NULL;
        }
    }
    return summary;
}

bool tsr_report_write_json(const tsr_report *report, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    json_t *results = json_array();
    for (size_t index = 0; index < report->records.count; index++) {
        results = json_with_item(results, check_json(tsr_report_check(report, index)));
    }
    json_t *orphans = json_array();
    for (size_t index = 0; index < report->orphans.count; index++) {
        orphans = json_with_item(orphans, text_json(report->orphans.items[index]));
    }
    return text_save_json(path,
                          json_pack("{si so so so sb}", "pixel_revision", TSR_PIXEL_REVISION, "summary",
                                    summary_json(report), "results", results, "orphans", orphans, "pruned",
                                    report->pruned),
                          error);
}
