// Automatic framing: what the picture is of, the side to see it from, and where to stand so that it fits.
#ifndef LOAD_SCENE_FRAMING_H
#define LOAD_SCENE_FRAMING_H

#include "load/scene/loader.h"

typedef struct subject {
    const instance *instances; // the scene's, wherever they go, without any wide floor under the rest
    size_t count;
    box bounds;
    vec3 center;
    float diagonal; // above 0
    orbit view;     // where the default camera stands
    bool is_room;   // walled on three sides, and seen through the fourth
} subject;

bool framing_find_subject(loader *load, subject *found);

// For fitting more views once the scene is loaded. These leave `view` and `is_room` unset.
bool framing_subject_of_scene(arena *memory, const tsr_scene *scene, subject *found, tsr_error *error);
bool framing_subject_of_box(arena *memory, box bounds, subject *found, tsr_error *error);

// An orthographic view is the same from any distance, so it can stand clear of the floor too.
void framing_back_out_of(box bounds, camera *view);

// Moves a camera, without turning it, so that the subject fills its view. With a `target`, it stays on the
// line through that point. Sets an orthographic camera's height.
void framing_fit(const subject *seen, float aspect, const vec3 *target, camera *view);

#endif
