// Choosing what a scene's camera keys leave open, so that the subject fills the picture.
#ifndef LOAD_SCENE_CAMERA_FIT_H
#define LOAD_SCENE_CAMERA_FIT_H

#include "load/scene/framing.h"

static inline bool camera_rig_moves(const camera_rig *rig) {
    return rig->tracks.count > 0 || rig->turntable > 0;
}

// The scene's viewpoint for a picture of this shape. The result's `view` is the camera, unless the rig moves.
camera_rig camera_fit(const tsr_scene *scene, const subject *seen, float aspect);

// The scene's camera at a time, as if the scene had given this size. `view` is the camera at its own size.
bool camera_refit(arena *memory, const tsr_scene *scene, const image_settings *image, double time,
                  camera *view, tsr_error *error);

#endif
