// What a scene says of its camera, for making it again at another size and for other views to follow.
#ifndef SCENE_VIEWPOINT_H
#define SCENE_VIEWPOINT_H

#include "scene/camera.h"
#include "scene/track.h"

// An angle or a distance that is given replaces that of the position.
typedef struct camera_rig {
    camera view; // its `up` is as the scene gives it
    vec3 target;
    orbit angles;
    float distance;
    float turntable; // seconds for one turn; 0: none
    bool has_position, has_azimuth, has_elevation, has_distance;
    track_set tracks;
} camera_rig;

typedef struct viewpoint {
    camera_rig keys; // before anything is fitted. The flags say which keys were written
    bool has_target;
    bool is_fitted;   // the camera depends on the picture's shape
    bool is_posed;    // by a matrix
    bool carries_rig; // the lights are the studio rig's, and they turn with the camera
    orbit rig_angles; // of the view that the rig is set up for
    box subject;      // what the picture is of, wherever it goes
    box travel;       // of all instances; empty if none moves
} viewpoint;

#endif
