// What the flags of `render` ask for: which frames, views and layers, and where they go.
#ifndef CLI_RENDER_PLAN_H
#define CLI_RENDER_PLAN_H

#include "cli/output_name.h"
#include "cli/render_layers.h"

typedef enum destination { TO_FILES, TO_ANIMATED_PNG, TO_STANDARD_OUTPUT } destination;

// A shot is one frame of one input from one view. An input's shots are numbered from 0.
typedef struct render_plan {
    output_name pattern;
    destination destination;
    tsr_render_options options;
    layer_plan layers;
    const char *view_list; // may be NULL, as may the next two
    const char *cameras_pattern, *sheet_path;
    int first_frame, last_frame;
    bool by_frame;          // each frame's time comes from its number, and not from the options
    bool frames_need_scene; // their numbers matter, and depend on its pace
    int shard, shard_count;
    bool shards_inputs; // or else the one input's shots
    bool skip_existing;

    const tsr_views *views; // NULL: the scene's camera
    const char *input;
} render_plan;

// Finds all that can be wrong with the flags alone, before any work is done.
bool plan_from_flags(const invocation *call, render_plan *plan, tsr_error *error);

// Loads the plan's input, and settles the frames that depend on it.
tsr_scene *plan_load_scene(const invocation *call, render_plan *plan, tsr_error *error);

typedef int64_t shot_number;
shot_number plan_count_shots(const render_plan *plan);

// Its view is NULL without --views.
name_parts plan_shot(const render_plan *plan, shot_number shot);

// This shard's shots in order: start with NO_SHOT, which also follows the last.
enum { NO_SHOT = -1 };
shot_number plan_shot_in_shard(const render_plan *plan, shot_number previous);

// The same without those that --skip-existing passes over.
shot_number plan_shot_to_render(const render_plan *plan, shot_number previous);

// Whether the shot is the last that goes into its animated PNG.
bool plan_ends_animation(const render_plan *plan, shot_number shot);

// A shot's files are those of its layers, and then that of its labels.
size_t plan_count_files(const render_plan *plan);
bool plan_file_name(const render_plan *plan, name_parts shot, size_t file, output_name *name,
                    tsr_error *error);

// Once the scene is loaded: makes --shard split a lone path-traced picture, into a file of this name.
bool plan_split_picture(const tsr_scene *scene, render_plan *plan, tsr_error *error);
bool plan_shard_name(const render_plan *plan, output_name *name, tsr_error *error);

// Once the scene is loaded: whether the pictures can be written, and replace none of its files.
bool plan_check_outputs(const invocation *call, const render_plan *plan, tsr_error *error);

#endif
