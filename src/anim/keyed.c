#include "anim/keyed.h"

bool camera_at(const camera_rig *rig, double time, camera *view) {
    camera_rig now = *rig;
    tracks_apply(rig->tracks, time, &now);
    const vec3 offset = vec3_subtract(now.view.position, now.target);
    const orbit own = orbit_of(offset);
    const orbit angles = {now.has_azimuth ? now.angles.azimuth : own.azimuth,
                          now.has_elevation ? now.angles.elevation : own.elevation};
    const float distance = now.has_distance ? now.distance : vec3_length(offset);
    const vec3 up = vec3_normalize_or(now.view.up, rig->view.up);

    *view = now.view;
    view->up = up;
    view->forward = vec3_scale(
        now.has_azimuth || now.has_elevation ? orbit_direction(angles) : vec3_normalize(offset), -1);
    camera_level(view, angles.azimuth);
    if (now.turntable > 0) {
        const double turns = time / (double)now.turntable;
        const quaternion turn = quaternion_about(up, (float)(2 * PI * (turns - floor(turns))));
        view->forward = quaternion_rotate(turn, view->forward);
        view->up = quaternion_rotate(turn, view->up);
    }
    view->position = vec3_add_scaled(now.target, view->forward, -distance);
    return distance > 0 && vec3_length(view->forward) > 0;
}

light light_at(const light_rig *rig, double time) {
    light_rig now = *rig;
    tracks_apply(rig->tracks, time, &now);
    light *source = &now.source;
    const vec3 direction = now.aims ? vec3_subtract(now.target, source->position) : source->direction;
    source->direction = vec3_normalize_or(direction, rig->source.direction);
    source->inner_angle = min_float(source->inner_angle, source->outer_angle);
    return *source;
}

material material_at(const material_rig *rig, double time) {
    material_values now = {*rig->loaded, rig->emissive_strength, rig->uv_offset};
    now.surface.emissive = rig->emissive;
    tracks_apply(rig->tracks, time, &now);
    now.surface.emissive = vec3_scale(now.surface.emissive, now.emissive_strength);
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        now.surface.maps[slot].transform.offset = now.uv_offset;
    }
    return now.surface;
}
