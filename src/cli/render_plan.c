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
        plan->pattern = output_name_default(call->operands[0], renders_whole_turn(call) ? ".apng" : ".png");
    } else if (snprintf(plan->pattern.text, sizeof plan->pattern.text, "%s", output) >=
               (int)sizeof plan->pattern.text) {
        return command_fail(error, "%.200s...: the name is too long", output);
    }
    const char *name = plan->pattern.text;
    const char *extension = strrchr(name, '.');
    plan->destination = strcmp(name, "-") == 0                             ? TO_STANDARD_OUTPUT
                        : extension && strcasecmp(extension, ".apng") == 0 ? TO_ANIMATED_PNG
                                                                           : TO_FILES;
    plan->options.color_type = TSR_UINT8;
    if (plan->destination == TO_FILES && !tsr_image_type_for_path(name, &plan->options.color_type, error)) {
        return command_fail(error,
                            "%s: unknown image format; the name must end in .png, .apng, .jpg, .exr, .hdr or "
                            ".pfm, and for a video, pipe '-o -' into ffmpeg",
                            name);
    }
    plan->options.layer_type = plan->options.color_type;
    return true;
}

static bool add_layers(const char *list, unsigned *layers, tsr_error *error) {
    for (const char *name = list; *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ", ");
        int layer = 0;
        while (layer < TSR_LAYER_COUNT && (strlen(tsr_layer_name(layer)) != length ||
                                           strncmp(tsr_layer_name(layer), name, length) != 0)) {
            layer++;
        }
        if (layer == TSR_LAYER_COUNT) {
            return command_fail(error,
                                "--aov %s: unknown layer '%.*s'; there are ao, depth, normal, albedo and id",
                                list, (int)length, name);
        }
        *layers |= layer == TSR_LAYER_COLOR ? 0 : 1U << layer;
        name += length;
    }
    return true;
}

static bool plan_frames(const invocation *call, render_plan *plan, tsr_error *error) {
    const char *frames = option_value(call, "--frames");
    plan->by_frame = frames || renders_whole_turn(call);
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
    if (plan->shard_count > 1) {
        return command_fail(error, "%s: --shard needs a file for each frame, as in -o 'frames/####.png'",
                            name);
    }
    if (plan->destination == TO_STANDARD_OUTPUT) {
        return check_standard_output(call, plan, error);
    }
    return !output_name_is_numbered(&plan->pattern) ||
           command_fail(error, "%s: an animated PNG holds every frame, so its name takes no ####", name);
}

bool plan_from_flags(const invocation *call, render_plan *plan, tsr_error *error) {
    *plan = (render_plan){.options = tsr_default_render_options(),
                          .shard = 1,
                          .shard_count = 1,
                          .skip_existing = option_value(call, "--skip-existing") != NULL};
    size_t cursor = 0;
    for (const char *list = NULL; (list = option_next(call, "--aov", &cursor));) {
        if (!add_layers(list, &plan->options.layers, error)) {
            return false;
        }
    }
    return plan_destination(call, plan, error) && plan_frames(call, plan, error) &&
           option_shard(call, &plan->shard, &plan->shard_count, error) &&
           check_destination(call, plan, error);
}

// A scene that has a turntable of its own keeps its pace. The context keeps models, so loading again is
// quick.
static tsr_scene *load_turning_scene(const invocation *call, tsr_error *error) {
    tsr_scene *scene = command_load_scene(call, error);
    if (!scene || tsr_scene_turntable_seconds(scene) > 0) {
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
    scene = tsr_scene_load(call->context, call->operands[0], overrides, call->override_count + 1, error);
    free(overrides);
    return scene;
}

static int nearest_frame(const tsr_scene *scene, double seconds) {
    const double nearest = rint(seconds * tsr_scene_fps(scene));
    return nearest < MAX_FRAME ? (int)nearest : MAX_FRAME;
}

tsr_scene *plan_load_scene(const invocation *call, render_plan *plan, tsr_error *error) {
    tsr_scene *scene =
        (option_value(call, "--turntable") ? load_turning_scene : command_load_scene)(call, error);
    if (scene && renders_whole_turn(call)) {
        // The frame that completes the turn would repeat the first.
        const int repeat = nearest_frame(scene, tsr_scene_turntable_seconds(scene));
        plan->last_frame = repeat > 0 ? repeat - 1 : 0;
    } else if (scene && !plan->by_frame) {
        plan->first_frame = plan->last_frame = nearest_frame(scene, plan->options.time);
    }
    return scene;
}

static bool frame_exists(const render_plan *plan, int frame) {
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        output_name name;
        tsr_error too_long;
        if ((layer == TSR_LAYER_COLOR || plan->options.layers & 1U << layer) &&
            !(output_name_for(&plan->pattern, frame, layer, &name, &too_long) && output_exists(&name))) {
            return false;
        }
    }
    return true;
}

// Frames and shards have nine digits at most, so no sum of two overflows.
int plan_frame_after(const render_plan *plan, int frame) {
    int next = frame == NO_FRAME ? plan->first_frame + plan->shard - 1 : frame + plan->shard_count;
    if (plan->skip_existing && plan->destination == TO_ANIMATED_PNG) {
        next = frame == NO_FRAME && frame_exists(plan, next) ? plan->last_frame + 1 : next;
    } else if (plan->skip_existing) {
        while (next <= plan->last_frame && frame_exists(plan, next)) {
            next += plan->shard_count;
        }
    }
    return next <= plan->last_frame ? next : NO_FRAME;
}

bool plan_check_outputs(const invocation *call, const render_plan *plan, tsr_error *error) {
    enum { MOST_FRAMES = 1000 }; // the rest share their folder
    int frame = plan->destination == TO_STANDARD_OUTPUT ? NO_FRAME : plan_frame_after(plan, NO_FRAME);
    for (int count = 0; frame != NO_FRAME && count < (plan->destination == TO_FILES ? MOST_FRAMES : 1);
         count++) {
        for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
            output_name name;
            if ((layer == TSR_LAYER_COLOR || plan->options.layers & 1U << layer) &&
                !(output_name_for(&plan->pattern, frame, layer, &name, error) &&
                  command_may_write(call, name.text, error) &&
                  ((count > 0 && access(name.text, F_OK) != 0) || tsr_check_writable(name.text, error)))) {
                return false;
            }
        }
        frame = plan_frame_after(plan, frame);
    }
    return true;
}

size_t plan_count_frames(const render_plan *plan) {
    size_t count = 0;
    for (int frame = NO_FRAME; (frame = plan_frame_after(plan, frame)) != NO_FRAME;) {
        count++;
    }
    return count;
}
