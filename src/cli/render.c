// `tessera render`: scenes and models to image files, animated PNGs or standard output.
#include "cli/options.h"
#include "cli/render_collisions.h"
#include "cli/render_input.h"
#include "cli/terminal.h"

static size_t count_own_inputs(const invocation *call, const render_plan *plan) {
    const size_t others = (size_t)plan->shard_count - (size_t)plan->shard;
    return plan->shards_inputs ? (call->operand_count + others) / (size_t)plan->shard_count : 1;
}

static bool begin(const invocation *call, const render_plan *plan, render_totals *totals, tsr_error *error) {
    const double pictures = (double)count_own_inputs(call, plan) * (double)plan_count_shots(plan) /
                            (plan->shards_inputs ? 1 : plan->shard_count);
    if (plan->sheet_path && pictures > TSR_MAX_SHEET_PICTURES) {
        return command_fail(error, "--sheet: %.0f pictures is more than the limit of %d", pictures,
                            TSR_MAX_SHEET_PICTURES);
    }
    if (option_value(call, "--stats") && !(totals->statistics = json_array())) {
        return command_fail(error, "out of memory");
    }
    return collisions_check(call, plan, error) &&
           (!plan->sheet_path || (totals->sheet = tsr_sheet_create(error)));
}

// Each failure is reported as it happens, and leaves a gap on the sheet. Returns their number.
static size_t render_several(const invocation *call, render_plan *plan, render_totals *totals) {
    const size_t count = count_own_inputs(call, plan);
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        terminal_frames(call->terminal, i, count);
        plan->input = call->operands[(size_t)plan->shard - 1 + i * (size_t)plan->shard_count];
        tsr_error error;
        if (!render_input(call, plan, totals, &error)) {
            terminal_error(call->terminal, error.message);
            failures++;
            if (totals->sheet) {
                tsr_sheet_add(totals->sheet, NULL, output_name_default(plan->input, "\nfailed").text, &error);
            }
        }
    }
    return failures;
}

static bool write_sheet(const invocation *call, const render_plan *plan, const tsr_sheet *sheet, bool whole,
                        tsr_error *error) {
    // A row for each input lets views be compared, while the sheet is not too long or too wide.
    const shot_number shots = plan_count_shots(plan);
    const bool in_rows =
        whole && plan->shards_inputs && shots >= 3 && shots <= 12 && count_own_inputs(call, plan) <= 48;
    tsr_image *page = command_may_write(call, plan->sheet_path, error)
                          ? tsr_sheet_draw(sheet, in_rows ? (int)shots : 0, error)
                          : NULL;
    const bool done = page && tsr_image_write(page, plan->sheet_path, error);
    tsr_image_free(page);
    return done;
}

static bool write_statistics(const invocation *call, const render_totals *totals, tsr_error *error) {
    return json_write(json_pack("{ss si sf sO}", "isa", tsr_context_isa(call->context), "threads",
                                tsr_context_threads(call->context), "load_ms", totals->load_ms, "frames",
                                totals->statistics),
                      option_value(call, "--stats"), error);
}

static void print_status(const invocation *call, const render_plan *plan, const render_totals *totals) {
    terminal_clear(call->terminal);
    if (totals->shots_written == 0) {
        fputs("no frame is left to render\n", stderr);
    } else if (totals->shots_written == 1 ||
               (plan->destination == TO_ANIMATED_PNG && !plan->shards_inputs && !plan->views)) {
        fprintf(stderr, "wrote %s\n", totals->last_file.text);
    } else {
        fprintf(stderr, "wrote %zu frames to %s\n", totals->shots_written, plan->pattern.text);
    }
}

static bool render_all(const invocation *call, render_plan *plan, render_totals *totals, tsr_error *error) {
    plan->input = call->operands[0];
    if (!plan->shards_inputs && !render_input(call, plan, totals, error)) {
        return false;
    }
    const size_t failures = plan->shards_inputs ? render_several(call, plan, totals) : 0;
    if ((totals->sheet && !write_sheet(call, plan, totals->sheet, failures == 0, error)) ||
        (totals->statistics && !write_statistics(call, totals, error))) {
        return false;
    }
    if (call->terminal->shows_progress && plan->destination != TO_STANDARD_OUTPUT) {
        print_status(call, plan, totals);
    }
    return failures == 0 ||
           command_fail(error, "%zu of %zu inputs failed", failures, count_own_inputs(call, plan));
}

static exit_status run(const invocation *call, tsr_error *error) {
    render_plan plan;
    if (!plan_from_flags(call, &plan, error)) {
        return STATUS_ERROR;
    }
    tsr_views *names =
        plan.view_list ? tsr_views_create(call->context, NULL, plan.view_list, NULL, error) : NULL;
    plan.views = names;
    render_totals totals = {0};
    const bool done = (names || !plan.view_list) && begin(call, &plan, &totals, error) &&
                      render_all(call, &plan, &totals, error);
    json_decref(totals.statistics);
    tsr_sheet_free(totals.sheet);
    tsr_views_free(names);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--output", "FILE", ".png, .apng, .jpg, .exr, .hdr, .pfm or - (default: NAME.png)", "-o"},
    {"--aov", "LAYERS", "also write these layers, each NAME or NAME:FORMAT, as in depth:pfm,id:png16", NULL},
    {"--multilayer", NULL, "put the layers that name no format in the colour's EXR file", NULL},
    {"--depth-unit", "LENGTH", "what 1 stands for in depth:png16 (default: 0.001)", NULL},
    {"--labels", NULL, "write the names and 2D boxes of the ids beside each picture, as JSON", NULL},
    {"--views", "LIST", "front, back, left, right, top, bottom, iso, orbit:N, sphere:N or a transforms.json",
     NULL},
    {"--cameras", "PATH", "write the cameras: to a .json file for Nerfstudio, or a folder for COLMAP", NULL},
    {"--sheet", "FILE", "also write a labelled contact sheet", NULL},
    {"--time", "SECONDS", "render this moment", NULL},
    {"--frames", "A-B", "render these frames, both ends included, at image.fps", NULL},
    {"--turntable", NULL, "orbit the camera; without --frames or --time, for one whole turn", NULL},
    {"--shard", "I/N",
     "only every Nth picture, or Nth input, from the Ith; or a part of one path-traced picture", NULL},
    {"--skip-existing", NULL, "pass over pictures whose files are there", NULL},
    {"--stats", "FILE", "write timings, pixel hashes and cameras as JSON; - is standard output", NULL},
};

const command render_command = {
    .name = "render",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Render scene files or models to images or animations.\n"
               "In the output's name, #### becomes the frame number, {name} the input's name and {view} the "
               "view's.\n"
               "The name - sends each frame to standard output as a PNG.",
    .examples =
        "  tessera render model.obj\n"
        "  tessera render part.stl --set objects.0.up=z --set ground=true --set camera.azimuth=120\n"
        "  tessera render room.scene.yaml -o out/room.png --size 1920x1080 --set ao.quality=high\n"
        "  tessera render room.scene.yaml -o room.exr --aov depth,normal\n"
        "  tessera render *.glb --views front,top,iso -o 'views/{name}-{view}.png' --sheet all.png\n"
        "  tessera render model.glb --views sphere:100 -o 'data/{view}.png' --cameras data/transforms.json\n"
        "  tessera render model.obj --turntable -o turn.apng --size 480x480\n"
        "  tessera render walk.scene.yaml --frames 0-239 -o 'frames/####.png' --shard 1/4 --skip-existing\n"
        "  tessera render walk.scene.yaml --frames 0-239 -o - | ffmpeg -r 24 -i - -pix_fmt yuv420p "
        "walk.mp4\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS | SIZE_OPTIONS,
    .run = run,
};
