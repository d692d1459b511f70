#include "render/inspect/planes.h"

static vec3 unscaled(const view *eye, vec3 seen) {
    return (vec3){seen.x / (eye->scale * eye->stretch), seen.y / eye->scale, seen.z};
}

const visible_plane *visible_plane_of(visible_planes *planes, int32_t id) {
    visible_plane *plane = &planes->known[(size_t)id % COUNT_OF(planes->known)];
    if (plane->owner == id + 1) {
        return plane;
    }
    const view *eye = planes->bins->view;
    const tile_entry *entry = &planes->list->entries.items[id / PATCH_TRIANGLES];
    const raster_draw *draw = &planes->bins->draws[entry->draw];
    if (draw->sprites) {
        *plane = (visible_plane){.owner = id + 1};
        return plane;
    }
    const size_t triangle = (size_t)entry->patch_in_mesh * PATCH_TRIANGLES + (size_t)(id % PATCH_TRIANGLES);
    const uint32_t *corners = &draw->mesh->indices[3 * triangle];
    const vec3 first = draw->mesh->positions[corners[0]];
    vec3 sides[2];
    for (int i = 0; i < 2; i++) {
        const vec3 side = vec3_subtract(draw->mesh->positions[corners[i + 1]], first);
        sides[i] = vec3_normalize(unscaled(eye, affine_direction(draw->view_from_object, side)));
    }
    const vec3 point = unscaled(eye, affine_point(draw->view_from_object, first));
    const vec3 normal = vec3_normalize(vec3_cross(sides[0], sides[1]));
    const float away = view_is_perspective(eye) ? vec3_dot(normal, point) : normal.z;
    *plane = (visible_plane){id + 1, draw->mirrored ? away < 0 : away > 0, point,
                             vec3_scale(normal, away > 0 ? -1 : 1)};
    return plane;
}
