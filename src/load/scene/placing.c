#include "load/scene/placing.h"

#include "load/scene/extent.h"

contents_mark placing_mark(const loader *load) {
    return (contents_mark){load->instances.count, load->lights.count, load->model_lights.count,
                           load->model_cameras.count};
}

bool placing_check_count(const loader *load, double instances, const node *place) {
    return instances <= SCENE_MAX_INSTANCES ||
           FAIL_AT(place, load->error, "%.0f instances is more than the limit of %d", instances,
                   SCENE_MAX_INSTANCES);
}

static affine transform_of(const placement *place) {
    affine transform = affine_compose(affine_rotation(place->rotate), affine_scaling(place->scale));
    transform.origin = place->translate;
    return transform;
}

// As in glTF, a light's intensity, range and size do not scale.
static light moved_light(affine transform, light source) {
    source.position = affine_point(transform, source.position);
    source.direction = vec3_normalize_or(affine_direction(transform, source.direction), source.direction);
    return source;
}

static camera moved_camera(affine transform, camera view) {
    const vec3 up = affine_direction(transform, view.up);
    view.position = affine_point(transform, view.position);
    view.forward = vec3_normalize_or(affine_direction(transform, view.forward), view.forward);
    view.up = vec3_normalize_or(vec3_cross(vec3_cross(view.forward, up), view.forward), view.up);
    view.height *= vec3_length(up);
    return view;
}

// Writes copy number `copy` of what lies between the marks. Copy 0 replaces the original, so it comes last.
// Cameras are not copied.
static void write_copy(loader *load, contents_mark start, contents_mark end, size_t copy, affine transform) {
    for (size_t i = start.instances; i < end.instances; i++) {
        instance placed = load->instances.items[i];
        placed.world_from_object = affine_compose(transform, placed.world_from_object);
        load->instances.items[i + copy * (end.instances - start.instances)] = placed;
    }
    for (size_t i = start.lights; i < end.lights; i++) {
        load->lights.items[i + copy * (end.lights - start.lights)] =
            moved_light(transform, load->lights.items[i]);
    }
    for (size_t i = start.model_lights; i < end.model_lights; i++) {
        load->model_lights.items[i + copy * (end.model_lights - start.model_lights)] =
            moved_light(transform, load->model_lights.items[i]);
    }
    for (size_t i = start.model_cameras; copy == 0 && i < end.model_cameras; i++) {
        load->model_cameras.items[i] = moved_camera(transform, load->model_cameras.items[i]);
    }
}

static void move(loader *load, contents_mark start, affine transform) {
    write_copy(load, start, placing_mark(load), 0, transform);
}

static double after_copying(size_t start, size_t end, double copies) {
    return (double)start + (double)(end - start) * copies;
}

static bool make_room(loader *load, contents_mark start, double copies, const node *place) {
    const double instances = after_copying(start.instances, load->instances.count, copies);
    const double lights = after_copying(start.lights, load->lights.count, copies);
    const double model_lights = after_copying(start.model_lights, load->model_lights.count, copies);
    if (!placing_check_count(load, instances > copies ? instances : copies, place)) {
        return false;
    }
    if (lights > SCENE_MAX_LIGHTS || model_lights > SCENE_MAX_LIGHTS) {
        return FAIL_AT(place, load->error, "more than the limit of %d lights", SCENE_MAX_LIGHTS);
    }
    if (!ARRAY_RESERVE(load->instances, (size_t)instances, load->error) ||
        !ARRAY_RESERVE(load->lights, (size_t)lights, load->error) ||
        !ARRAY_RESERVE(load->model_lights, (size_t)model_lights, load->error)) {
        return false;
    }
    load->instances.count = (size_t)instances;
    load->lights.count = (size_t)lights;
    load->model_lights.count = (size_t)model_lights;
    return true;
}

static bool copy_to_instances(loader *load, contents_mark start, const node *list) {
    const contents_mark end = placing_mark(load);
    if (!make_room(load, start, list->count, list)) {
        return false;
    }
    for (size_t i = 1; i <= list->count; i++) {
        const size_t copy = i % list->count;
        placement place;
        if (!keys_read(&instance_keys, &list->items[copy], &place, load->error)) {
            return false;
        }
        write_copy(load, start, end, copy, transform_of(&place));
    }
    return true;
}

static affine repeated_transform(const repetition *pattern, bool is_grid, size_t copy) {
    const size_t columns = (size_t)pattern->count[0];
    const size_t rows = (size_t)pattern->count[1];
    const size_t cell[3] = {copy % columns, copy / columns % rows, copy / columns / rows};
    float steps[3];
    for (int axis = 0; axis < 3; axis++) {
        const int along = is_grid ? axis : 0;
        steps[axis] = (float)cell[along] - (pattern->centered ? (float)(pattern->count[along] - 1) / 2 : 0);
    }
    affine transform = affine_rotation((vec3){0, pattern->turn * (float)copy, 0});
    transform.origin = vec3_multiply(pattern->step, (vec3){steps[0], steps[1], steps[2]});
    return transform;
}

static bool copy_in_pattern(loader *load, contents_mark start, const node *given) {
    repetition pattern = {0};
    if (!keys_read(&repeat_keys, given, &pattern, load->error)) {
        return false;
    }
    const contents_mark end = placing_mark(load);
    const node *count = node_find(given, "count");
    const double copies = (double)pattern.count[0] * pattern.count[1] * pattern.count[2];
    if (!make_room(load, start, copies, count)) {
        return false;
    }
    // Copies of nothing are no work, however many groups ask for them.
    const bool any =
        end.instances > start.instances || end.lights > start.lights || end.model_lights > start.model_lights;
    for (size_t copy = any ? (size_t)copies : 1; copy-- > 0;) {
        write_copy(load, start, end, copy, repeated_transform(&pattern, count->kind == NODE_LIST, copy));
    }
    return true;
}

static box bounds_since(const loader *load, contents_mark start) {
    return extent_box(load->instances.items + start.instances, load->instances.count - start.instances);
}

static affine fitting(box bounds, float length) {
    const float longest = vec3_largest(box_size(bounds));
    return affine_compose(affine_scaling(vec3_splat(longest > 0 ? length / longest : 1)),
                          affine_translation(vec3_scale(box_center(bounds), -1)));
}

bool placing_apply(loader *load, contents_mark start, const object_description *object) {
    const bool has_geometry = load->instances.count > start.instances;
    if (object->up == UP_Z) {
        move(load, start, affine_rotation((vec3){-90, 0, 0}));
    }
    if (object->fit > 0 && has_geometry) {
        move(load, start, fitting(bounds_since(load, start), object->fit));
    }
    move(load, start, transform_of(&object->place));
    if (object->on_floor && has_geometry) {
        const float lift = object->place.translate.y - bounds_since(load, start).low.y;
        move(load, start, affine_translation((vec3){0, lift, 0}));
    }
    return (!object->instances || copy_to_instances(load, start, object->instances)) &&
           (!object->repeat || copy_in_pattern(load, start, object->repeat));
}
