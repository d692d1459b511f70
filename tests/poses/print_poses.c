// Prints a scene's vertices at some time, in world space, one a line.
#include "anim/pose.h"

#include <stdio.h>

static bool print_pose(tsr_context *context, char **arguments, size_t setting_count, tsr_error *error) {
    arena memory = {0};
    tsr_scene *scene =
        tsr_scene_load(context, arguments[1], (const char *const *)arguments + 3, setting_count, error);
    const world *posed =
        scene ? scene_pose(context, &memory, scene, strtod(arguments[2], NULL), error) : NULL;
    for (size_t i = 0; posed && i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        for (uint32_t vertex = 0; vertex < placed->mesh->vertex_count; vertex++) {
            const vec3 point = affine_point(placed->world_from_object, placed->mesh->positions[vertex]);
            printf("%.9g %.9g %.9g\n", (double)point.x, (double)point.y, (double)point.z);
        }
    }
    tsr_scene_free(scene);
    arena_free(&memory);
    return posed != NULL;
}

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: print-poses INPUT SECONDS [KEY=VALUE]...\n", stderr);
        return 2;
    }
    tsr_error error;
    const tsr_context_options options = tsr_default_context_options();
    tsr_context *context = tsr_context_create(&options, &error);
    const bool done = context && print_pose(context, arguments, (size_t)count - 3, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    tsr_context_free(context);
    return done ? 0 : 2;
}
