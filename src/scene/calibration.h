// Between our cameras and those of computer vision and of OpenGL.
#ifndef SCENE_CALIBRATION_H
#define SCENE_CALIBRATION_H

#include "base/dvector.h"
#include "base/matrix.h"
#include "scene/camera.h"
#include "tessera/camera.h"

// The errors give the cause alone, to follow the name of what is at fault.

// Places and turns the camera by a world-from-camera matrix.
bool camera_set_pose(camera *view, const matrix4 *pose, camera_axes axes, tsr_error *error);

// Takes the projection, the intrinsics and the clip planes.
bool camera_set_lens(camera *view, const tsr_camera *given, tsr_error *error);

// Fills in those three from a matrix to OpenGL's clip space. `lens` has its size already.
bool lens_from_projection(tsr_camera *lens, const matrix4 *projection_matrix, tsr_error *error);

// Replaces pose and lens with the caller's. This error is a whole sentence.
// A public camera is in the scene file's coordinates, and ours are measured from the scene's `origin`.
bool camera_from_public(camera *view, const tsr_camera *given, dvec3 origin, tsr_error *error);

// For a picture of this size.
tsr_camera camera_to_public(const camera *view, dvec3 origin, int width, int height);

#endif
