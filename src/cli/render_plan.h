// What the flags of `render` ask for: which frames, which layers, and where they go.
#ifndef CLI_RENDER_PLAN_H
#define CLI_RENDER_PLAN_H

#include "cli/command.h"
#include "cli/output_name.h"

typedef enum destination { TO_FILES, TO_ANIMATED_PNG, TO_STANDARD_OUTPUT } destination;

typedef struct render_plan {
    output_name pattern;
    destination destination;
    tsr_render_options options;
    int first_frame, last_frame;
    bool by_frame; // each frame's time comes from its number, and not from the options
    int shard, shard_count;
    bool skip_existing;
} render_plan;

// Finds all that can be wrong with the flags alone, before any work is done.
bool plan_from_flags(const invocation *call, render_plan *plan, tsr_error *error);

// Loads the scene, and settles the frames that depend on it.
tsr_scene *plan_load_scene(const invocation *call, render_plan *plan, tsr_error *error);

// The frames to render, in order: start with NO_FRAME, which also follows the last.
enum { NO_FRAME = -1 };
int plan_frame_after(const render_plan *plan, int frame);

// Once the scene is loaded: whether the pictures can be written, and replace none of its files.
bool plan_check_outputs(const invocation *call, const render_plan *plan, tsr_error *error);

size_t plan_count_frames(const render_plan *plan);

#endif
