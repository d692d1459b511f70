#include "load/scene/camera_fit.h"

#include "anim/keyed.h"

static void place(const tsr_scene *scene, const subject *seen, float aspect, camera_rig *given) {
    camera *view = &given->view;
    const bool positioned = given->has_position;
    const bool at_distance = given->distance > 0;
    const bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    if ((!positioned && !at_distance) || (orthographic && view->height == 0)) {
        const bool on_line = positioned || at_distance || scene->viewpoint.has_target;
        camera fitted = *view;
        framing_fit(seen, aspect, on_line ? &given->target : NULL, &fitted);
        if (orthographic) {
            framing_back_out_of(scene->bounds, &fitted);
        }
        view->height = view->height > 0 ? view->height : fitted.height;
        view->position = positioned ? view->position : fitted.position;
    }
    if (at_distance || (positioned && (given->has_azimuth || given->has_elevation))) {
        const float distance =
            at_distance ? given->distance : vec3_length(vec3_subtract(view->position, given->target));
        view->position = vec3_add_scaled(given->target, view->forward, -distance);
    }
}

// Backs off until the subject fits from every side that the camera will see it from. Its first target and
// lens are used throughout, so that a pan or a zoom is not undone.
static void fit_orbit(const tsr_scene *scene, const subject *seen, float aspect, camera_rig *rig) {
    enum { MOMENTS = 36 };
    const float duration = max_float(rig->turntable, tracks_end(rig->tracks));
    float distance = 0;
    float height = 0;
    for (int moment = 0; moment <= MOMENTS; moment++) {
        camera view;
        camera_at(rig, (double)duration * moment / MOMENTS, &view);
        view.fov = rig->view.fov;
        framing_fit(seen, aspect, &rig->target, &view);
        if (view.projection == PROJECTION_ORTHOGRAPHIC) {
            framing_back_out_of(box_union(scene->bounds, scene->viewpoint.travel), &view);
        }
        distance = max_float(vec3_length(vec3_subtract(view.position, rig->target)), distance);
        height = max_float(view.height, height);
    }
    if (!rig->has_position && rig->distance == 0) {
        rig->distance = distance;
    }
    rig->view.height = rig->view.height > 0 ? rig->view.height : height;
}

camera_rig camera_fit(const tsr_scene *scene, const subject *seen, float aspect) {
    camera_rig rig = scene->viewpoint.keys;
    if (scene->viewpoint.is_posed) {
        camera fitted = rig.view;
        if (scene->viewpoint.is_fitted) {
            framing_fit(seen, aspect, &rig.view.position, &fitted);
        }
        rig.view.height = fitted.height;
    } else if (camera_rig_moves(&rig)) {
        rig.has_azimuth |= !rig.has_position;
        rig.has_elevation |= !rig.has_position;
        rig.has_distance |= !rig.has_position;
        if (scene->viewpoint.is_fitted) {
            fit_orbit(scene, seen, aspect, &rig);
        }
    } else {
        place(scene, seen, aspect, &rig);
    }
    return rig;
}

bool camera_refit(arena *memory, const tsr_scene *scene, const image_settings *image, double time,
                  camera *view, tsr_error *error) {
    const float aspect = image_aspect(image);
    if (!scene->viewpoint.is_fitted || aspect == image_aspect(&scene->settings.image)) {
        return true;
    }
    subject seen;
    if (!framing_subject_of_scene(memory, scene, &seen, error)) {
        return false;
    }
    const camera_rig rig = camera_fit(scene, &seen, aspect);
    *view = rig.view;
    if (camera_rig_moves(&rig)) {
        camera_at(&rig, time, view);
    }
    return true;
}
