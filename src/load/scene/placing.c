#include "load/scene/placing.h"

#include "load/scene/extent.h"
#include "load/scene/keyframes.h"
#include "load/scene/moving.h"

contents_mark placing_mark(const loader *load) {
    return (contents_mark){load->instances.count,     load->lights.count,       load->model_lights.count,
                           load->model_cameras.count, load->moves.actors.count, load->moves.links.count};
}

bool placing_check_count(const loader *load, double instances, const node *place) {
    return instances <= SCENE_MAX_INSTANCES ||
           FAIL_AT(place, load->error, "%.0f instances is more than the limit of %d", instances,
                   SCENE_MAX_INSTANCES);
}

bool placing_check_triangles(const loader *load, double triangles, const node *place) {
    return triangles <= SCENE_MAX_TRIANGLES ||
           FAIL_AT(place, load->error, "more than the limit of %u triangles, counting every instance",
                   SCENE_MAX_TRIANGLES);
}

// What a transform does to the links of things that move.
typedef enum link_change { LINKS_FOLLOW, LINKS_STAY } link_change;

static void copy_lights(loader *load, light *lights, size_t count, size_t copy, affine transform,
                        link_change links) {
    for (size_t i = 0; i < count; i++) {
        light *source = &lights[i + copy * count];
        *source = light_moved(transform, lights[i]);
        if (links == LINKS_FOLLOW) {
            moving_move(load, &source->motion, transform, copy > 0);
        }
    }
}

// Writes copy number `copy` of what lies between the marks. Copy 0 replaces the original, so it comes last.
// Cameras and actors are not copied.
static void write_copy(loader *load, contents_mark start, contents_mark end, size_t copy, affine transform,
                       link_change links) {
    for (size_t i = start.instances; i < end.instances; i++) {
        instance placed = load->instances.items[i];
        placed.world_from_object = affine_compose(transform, placed.world_from_object);
        if (links == LINKS_FOLLOW) {
            moving_move(load, &placed.motion, transform, copy > 0);
        }
        load->instances.items[i + copy * (end.instances - start.instances)] = placed;
    }
    if (end.lights > start.lights) {
        copy_lights(load, &load->lights.items[start.lights], end.lights - start.lights, copy, transform,
                    links);
    }
    if (end.model_lights > start.model_lights) {
        copy_lights(load, &load->model_lights.items[start.model_lights],
                    end.model_lights - start.model_lights, copy, transform, links);
    }
    for (size_t i = start.model_cameras; copy == 0 && i < end.model_cameras; i++) {
        camera *view = &load->model_cameras.items[i];
        *view = camera_moved(transform, *view);
        if (links == LINKS_FOLLOW) {
            moving_move(load, &view->motion, transform, false);
        }
    }
    for (size_t i = start.actors; copy == 0 && links == LINKS_FOLLOW && i < end.actors; i++) {
        moving_move(load, &load->moves.actors.items[i].motion, transform, false);
    }
}

static void move(loader *load, contents_mark start, affine transform) {
    write_copy(load, start, placing_mark(load), 0, transform, LINKS_FOLLOW);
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
    const size_t things = load->instances.count - start.instances + load->lights.count - start.lights +
                          load->model_lights.count - start.model_lights;
    if (load->moves.links.count > start.links && !moving_reserve(load, (double)things * copies, place)) {
        return false;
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
        placement place = {0};
        if (!keys_read(&instance_keys, &list->items[copy], &place, load->error)) {
            return false;
        }
        write_copy(load, start, end, copy, affine_from_placement(&place), LINKS_FOLLOW);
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
        write_copy(load, start, end, copy, repeated_transform(&pattern, count->kind == NODE_LIST, copy),
                   LINKS_FOLLOW);
    }
    return true;
}

static box bounds_since(const loader *load, contents_mark start) {
    return extent_box(END_OF(load->instances.items, start.instances),
                      load->instances.count - start.instances);
}

static affine fitting(box bounds, float length) {
    const float longest = vec3_largest(box_size(bounds));
    return affine_compose(affine_scaling(vec3_splat(longest > 0 ? length / longest : 1)),
                          affine_translation(vec3_scale(box_center(bounds), -1)));
}

// What is keyed is also put where it is at time 0, for the groups around it to measure.
static bool apply_placement(loader *load, contents_mark start, const node *given, const placement *place) {
    keyed_placement keyed = {.place = *place};
    if (!keyframes_read(load, &object_keys, given, offsetof(object_description, place), &keyed.tracks)) {
        return false;
    }
    if (keyed.tracks.count == 0) {
        move(load, start, affine_from_placement(place));
        return true;
    }
    const keyed_placement *kept = arena_copy(&load->scene->memory, &keyed, 1, sizeof keyed, load->error);
    if (!kept || !moving_put_under(load, start, kept)) {
        return FAIL_FROM(given, load->error);
    }
    write_copy(load, start, placing_mark(load), 0, affine_from_placement(place), LINKS_STAY);
    return true;
}

bool placing_apply(loader *load, contents_mark start, const node *given, const object_description *object) {
    const bool has_geometry = load->instances.count > start.instances;
    if (object->unit_scale > 0) {
        move(load, start, affine_scaling(vec3_splat(object->unit_scale)));
    }
    if (object->up == UP_Z) {
        move(load, start, affine_rotation((vec3){-90, 0, 0}));
    }
    if (object->fit > 0 && has_geometry) {
        move(load, start, fitting(bounds_since(load, start), object->fit));
    }
    if (!apply_placement(load, start, given, &object->place)) {
        return false;
    }
    if (object->on_floor && has_geometry) {
        const float lift = object->place.translate.y - bounds_since(load, start).low.y;
        move(load, start, affine_translation((vec3){0, lift, 0}));
    }
    return (!object->instances || copy_to_instances(load, start, object->instances)) &&
           (!object->repeat || copy_in_pattern(load, start, object->repeat));
}
