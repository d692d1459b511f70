// Writing what `render` makes: each shot's files, and the statistics, cameras and contact sheet.
#ifndef CLI_RENDER_OUTPUT_H
#define CLI_RENDER_OUTPUT_H

#include "cli/json.h"
#include "cli/render_plan.h"

// What lasts for the whole run.
typedef struct render_totals {
    size_t shots_written;
    output_name last_file;
    double load_ms;
    json_t *statistics; // an array with an entry for each shot; NULL without --stats
    tsr_sheet *sheet;   // NULL without --sheet
} render_totals;

// One input.
typedef struct render_job {
    const invocation *call;
    render_totals *totals;
    render_plan plan;
    tsr_scene *scene;
    tsr_apng *animations[TSR_LAYER_COUNT];
    shot_number last_on_sheet;
} render_job;

double job_time(const render_job *job, name_parts shot);

bool output_write_shot(render_job *job, shot_number shot, const tsr_frame *frame, tsr_error *error);

// Of every shot, rendered in this run or not, so that shards and resumed runs all write the same.
bool output_write_cameras(const render_job *job, tsr_error *error);

// Puts the pictures that were passed over before this shot on the sheet, from their files. NO_SHOT is the
// end.
bool output_catch_up_sheet(render_job *job, shot_number shot, tsr_error *error);

#endif
