#include "cli/render_plan.h"

#include "cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_FRAME = 999999999 };

#define TURNTABLE_SETTING "camera.turntable=5"

static bool renders_whole_turn(const invocation *call) {
    return option_value(call, "--turntable") && !option_value(call, "--frames") &&
           !option_value(call, "--time");
}

static bool plan_destination(const invocation *call, render_plan *plan, tsr_error *error) {
    const char *output = option_value(call, "--output");
    if (!output) {
        snprintf(plan->pattern.text, sizeof plan->pattern.text, NAME_PLACE "%s%s",
                 plan->view_list ? "-" VIEW_PLACE : "", renders_whole_turn(call) ? ".apng" : ".png");
    } else if (snprintf(plan->pattern.text, sizeof plan->pattern.text, "%s", output) >=
               (int)sizeof plan->pattern.text) {
        return command_fail(error, "%.200s...: the name is too long", output);
    }
    const char *name = plan->pattern.text;
    const char *extension = strrchr(name, '.');
    plan->destination = strcmp(name, "-") == 0                             ? TO_STANDARD_OUTPUT
                        : extension && strcasecmp(extension, ".apng") == 0 ? TO_ANIMATED_PNG
                                                                           : TO_FILES;
    plan->pattern.numbers_folders =
        plan->destination == TO_FILES && (option_value(call, "--frames") || renders_whole_turn(call));
    plan->options.color_type = TSR_UINT8;
    if (plan->destination == TO_FILES && !tsr_image_type_for_path(name, &plan->options.color_type, error)) {
        return command_fail(error,
                            "%s: unknown image format; the name must end in .png, .apng, .jpg, .exr, .hdr or "
                            ".pfm, and for a video, pipe '-o -' into ffmpeg",
                            name);
    }
    return true;
}

static bool plan_frames(const invocation *call, render_plan *plan, tsr_error *error) {
    const char *frames = option_value(call, "--frames");
    plan->by_frame = frames || renders_whole_turn(call);
    plan->frames_need_scene =
        renders_whole_turn(call) || (!frames && output_name_is_numbered(&plan->pattern));
    if (!frames) {
        return option_number(call, "--time", 0, MAX_SECONDS, &plan->options.time, error);
    }
    if (option_value(call, "--time")) {
        return command_fail(error, "give --time or --frames, not both");
    }
    char range[64];
    const bool single = !strchr(frames, '-');
    snprintf(range, sizeof range, "%.30s%s%.30s", frames, single ? "-" : "", single ? frames : "");
    return (parse_pair(range, '-', &plan->first_frame, &plan->last_frame) &&
            plan->first_frame <= plan->last_frame) ||
           command_fail(error, "--frames %s: expected FIRST-LAST in rising order, such as 0-47", frames);
}

static bool check_standard_output(const invocation *call, const render_plan *plan, tsr_error *error) {
    const char *statistics = option_value(call, "--stats");
    if (plan->options.layers) {
        return command_fail(error, "-o -: standard output holds one picture a frame, so --aov needs files");
    }
    if (statistics && strcmp(statistics, "-") == 0) {
        return command_fail(error, "-o -: the frames go to standard output, so --stats needs a file");
    }
    if (plan->skip_existing) {
        return command_fail(error, "-o -: --skip-existing needs files to look for");
    }
    return !isatty(STDOUT_FILENO) ||
           command_fail(error, "-o -: standard output is a terminal; pipe it, as in '| ffmpeg -i - out.mp4'");
}

static bool check_destination(const invocation *call, const render_plan *plan, tsr_error *error) {
    const char *name = plan->pattern.text;
    if (plan->destination == TO_FILES) {
        return (plan->first_frame == plan->last_frame && !renders_whole_turn(call)) ||
               output_name_is_numbered(&plan->pattern) ||
               command_fail(error,
                            "%s: several frames need #### in the name, as in -o 'frames/####.png', or "
                            "an animated PNG (.apng)",
                            name);
    }
    bool has_own_formats = plan->options.labels;
    for (size_t i = 0; i < plan->layers.file_count; i++) {
        has_own_formats |= plan->layers.files[i].extension != NULL;
    }
    const char *flag = plan->cameras_pattern ? "--cameras"
                       : has_own_formats     ? "a layer with its own format or labels"
                       : plan->shard_count > 1 && !plan->shards_inputs ? "--shard"
                       : plan->sheet_path && plan->skip_existing       ? "--sheet with --skip-existing"
                                                                       : NULL;
    if (flag) {
        return command_fail(error, "%s: %s needs a file for each frame, as in -o 'frames/####.png'", name,
                            flag);
    }
    if (plan->destination == TO_STANDARD_OUTPUT) {
        return check_standard_output(call, plan, error);
    }
    return !output_name_is_numbered(&plan->pattern) ||
           command_fail(error, "%s: an animated PNG holds every frame, so its name takes no ####", name);
}

static bool check_views_and_sheet(const invocation *call, const render_plan *plan, tsr_error *error) {
    if (!plan->view_list && strstr(plan->pattern.text, VIEW_PLACE)) {
        return command_fail(error, "%s: " VIEW_PLACE " needs --views", plan->pattern.text);
    }
    if (plan->view_list && option_value(call, "--turntable")) {
        return command_fail(error, "give --views or --turntable, not both");
    }
    if (plan->cameras_pattern && strstr(plan->cameras_pattern, VIEW_PLACE)) {
        return command_fail(error, "--cameras %s: it holds every view, so its name takes no " VIEW_PLACE,
                            plan->cameras_pattern);
    }
    tsr_channel_type type = TSR_FLOAT;
    return !plan->sheet_path ||
           (tsr_image_type_for_path(plan->sheet_path, &type, error) && type == TSR_UINT8 &&
            !strstr(plan->sheet_path, NAME_PLACE)) ||
           command_fail(error, "--sheet %s: expected one .png or .jpg file for the whole run",
                        plan->sheet_path);
}

bool plan_from_flags(const invocation *call, render_plan *plan, tsr_error *error) {
    *plan = (render_plan){.options = tsr_default_render_options(),
                          .view_list = option_value(call, "--views"),
                          .cameras_pattern = option_value(call, "--cameras"),
                          .sheet_path = option_value(call, "--sheet"),
                          .shard = 1,
                          .shard_count = 1,
                          .shards_inputs = call->operand_count > 1,
                          .skip_existing = option_value(call, "--skip-existing") != NULL};
    return plan_destination(call, plan, error) &&
           layers_from_flags(call, &plan->layers, &plan->options, error) && plan_frames(call, plan, error) &&
           option_shard(call, &plan->shard, &plan->shard_count, error) &&
           check_destination(call, plan, error) && check_views_and_sheet(call, plan, error);
}

// A scene that has a turntable of its own keeps its pace. The context keeps models, so loading again is
// quick.
static tsr_scene *load_scene(const invocation *call, const char *input, tsr_error *error) {
    tsr_scene *scene = tsr_scene_load(call->context, input, call->overrides, call->override_count, error);
    if (!scene || !option_value(call, "--turntable") || tsr_scene_turntable_seconds(scene) > 0) {
        return scene;
    }
    tsr_scene_free(scene);
    const char **overrides = calloc(call->override_count + 1, sizeof *overrides);
    if (!overrides) {
        command_fail(error, "out of memory");
        return NULL;
    }
    memcpy(overrides, call->overrides, call->override_count * sizeof *overrides);
    overrides[call->override_count] = TURNTABLE_SETTING;
    scene = tsr_scene_load(call->context, input, overrides, call->override_count + 1, error);
    free(overrides);
    return scene;
}

static int nearest_frame(const tsr_scene *scene, double seconds) {
    const double nearest = rint(seconds * tsr_scene_fps(scene));
    return nearest < MAX_FRAME ? (int)nearest : MAX_FRAME;
}

tsr_scene *plan_load_scene(const invocation *call, render_plan *plan, tsr_error *error) {
    tsr_scene *scene = load_scene(call, plan->input, error);
    if (scene && renders_whole_turn(call)) {
        // The frame that completes the turn would repeat the first.
        const int repeat = nearest_frame(scene, tsr_scene_turntable_seconds(scene));
        plan->last_frame = repeat > 0 ? repeat - 1 : 0;
    } else if (scene && !plan->by_frame) {
        plan->first_frame = plan->last_frame = nearest_frame(scene, plan->options.time);
    }
    return scene;
}

static shot_number count_frames(const render_plan *plan) {
    return plan->last_frame - plan->first_frame + 1;
}

static shot_number count_views(const render_plan *plan) {
    return plan->views ? (shot_number)tsr_views_count(plan->views) : 1;
}

shot_number plan_count_shots(const render_plan *plan) {
    return count_frames(plan) * count_views(plan);
}

// A frame's views follow each other, since they share its AO; but an animation needs its frames in a row.
name_parts plan_shot(const render_plan *plan, shot_number shot) {
    const bool by_view = plan->destination != TO_FILES;
    const shot_number frame = by_view ? shot % count_frames(plan) : shot / count_views(plan);
    const shot_number view = by_view ? shot / count_frames(plan) : shot % count_views(plan);
    return (name_parts){plan->input, plan->views ? tsr_views_at(plan->views, (size_t)view) : NULL,
                        plan->first_frame + (int)frame};
}

bool plan_ends_animation(const render_plan *plan, shot_number shot) {
    return (shot + 1) %
               (strstr(plan->pattern.text, VIEW_PLACE) ? count_frames(plan) : plan_count_shots(plan)) ==
           0;
}

size_t plan_count_files(const render_plan *plan) {
    return plan->layers.file_count + plan->options.labels;
}

bool plan_file_name(const render_plan *plan, name_parts shot, size_t file, output_name *name,
                    tsr_error *error) {
    if (file == plan->layers.file_count) {
        return output_name_for(&plan->pattern, shot, "labels", ".json", name, error);
    }
    const layer_file *layer = &plan->layers.files[file];
    return output_name_for(&plan->pattern, shot, file > 0 ? tsr_layer_name(layer->layer) : NULL,
                           layer->extension, name, error);
}

bool plan_split_picture(const tsr_scene *scene, render_plan *plan, tsr_error *error) {
    if (plan->shard_count == 1 || plan->shards_inputs || plan_count_shots(plan) > 1 ||
        !tsr_scene_is_path_traced(scene)) {
        return true;
    }
    plan->options.shard = plan->shard;
    plan->options.shard_count = plan->shard_count;
    plan->shard = plan->shard_count = 1;
    return !(plan->sheet_path || plan->options.labels || plan->layers.inside) ||
           command_fail(error, "--shard splits this picture, so each layer needs a file of its own, and "
                               "there can be no --sheet or --labels");
}

bool plan_shard_name(const render_plan *plan, output_name *name, tsr_error *error) {
    output_name picture;
    return plan_file_name(plan, plan_shot(plan, 0), 0, &picture, error) &&
           (snprintf(name->text, sizeof name->text, "%s.%d-of-%d" TSR_SHARD_EXTENSION, picture.text,
                     plan->options.shard, plan->options.shard_count) < (int)sizeof name->text ||
            command_fail(error, "%.200s...: the name is too long", picture.text));
}

static bool shot_exists(const render_plan *plan, shot_number shot) {
    if (plan->options.shard_count > 0) {
        output_name name;
        tsr_error too_long;
        return plan_shard_name(plan, &name, &too_long) && output_exists(&name);
    }
    for (size_t file = 0; file < plan_count_files(plan); file++) {
        output_name name;
        tsr_error too_long;
        if (!plan_file_name(plan, plan_shot(plan, shot), file, &name, &too_long) || !output_exists(&name)) {
            return false;
        }
    }
    return true;
}

shot_number plan_shot_in_shard(const render_plan *plan, shot_number previous) {
    const shot_number next = plan->shards_inputs   ? previous + 1
                             : previous == NO_SHOT ? plan->shard - 1
                                                   : previous + plan->shard_count;
    return next < plan_count_shots(plan) ? next : NO_SHOT;
}

shot_number plan_shot_to_render(const render_plan *plan, shot_number previous) {
    shot_number next = plan_shot_in_shard(plan, previous);
    while (plan->skip_existing && next != NO_SHOT && shot_exists(plan, next)) {
        next = plan_shot_in_shard(plan, next);
    }
    return next;
}

bool plan_check_outputs(const invocation *call, const render_plan *plan, tsr_error *error) {
    enum { MOST_SHOTS = 1000 }; // the rest mostly share their folder
    shot_number shot = plan->destination == TO_STANDARD_OUTPUT ? NO_SHOT : plan_shot_to_render(plan, NO_SHOT);
    for (int count = 0; shot != NO_SHOT && count < MOST_SHOTS; count++) {
        for (size_t file = 0; file < plan_count_files(plan); file++) {
            output_name name;
            if (!(plan_file_name(plan, plan_shot(plan, shot), file, &name, error) &&
                  command_may_write(call, name.text, error) &&
                  ((count > 0 && access(name.text, F_OK) != 0) || tsr_check_writable(name.text, error)))) {
                return false;
            }
        }
        shot = plan_shot_to_render(plan, shot);
    }
    return true;
}
