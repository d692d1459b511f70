#include "load/scene/placing.h"

#include "load/scene/extent.h"
#include "load/scene/keyframes.h"
#include "load/scene/moving.h"
#include "load/scene/origins.h"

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

void placing_shift(loader *load, contents_mark start, contents_mark end, vec3 offset) {
    write_copy(load, start, end, 0, affine_translation(offset), LINKS_FOLLOW);
}

// For a transform that is exact as it stands.
static void move_with_origin(loader *load, contents_mark start, affine transform, dvec3 *origin) {
    move(load, start, transform);
    *origin = affine_dpoint(&transform, *origin);
}

static const char *translation_key(const node *given) {
    return node_find(given, "matrix") ? "matrix" : "translate";
}

// Where a placement puts a point, with its translation and pivot as they were written.
static dvec3 exactly_placed(const node *given, const affine *transform, dvec3 point) {
    const dvec3 pivot = node_point(given, "pivot");
    return dvec3_add(dvec3_add(node_point(given, translation_key(given)), pivot),
                     affine_ddirection(transform, dvec3_subtract(point, pivot)));
}

// The same transform, between coordinates that are measured from these origins.
static affine between_origins(const node *given, affine transform, dvec3 from, dvec3 to) {
    if (!dvec3_is_zero(from) || !dvec3_is_zero(to)) {
        transform.origin = dvec3_rounded(dvec3_subtract(exactly_placed(given, &transform, from), to));
    }
    return transform;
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

// Zero, unless the copies lie far out together. A fault in the list is left for its reader.
static dvec3 origin_of_instances(const node *list, dvec3 from) {
    box places = box_empty();
    for (size_t i = 0; i < list->count; i++) {
        placement place = {0};
        tsr_error ignored;
        if (!dvec3_is_zero(from) && !keys_read(&instance_keys, &list->items[i], &place, &ignored)) {
            break;
        }
        const affine transform = dvec3_is_zero(from) ? affine_identity() : affine_from_placement(&place);
        places = box_include(places, dvec3_rounded(exactly_placed(&list->items[i], &transform, from)));
    }
    return origin_of_places(places);
}

static bool copy_to_instances(loader *load, contents_mark start, const node *list, dvec3 *origin) {
    const contents_mark end = placing_mark(load);
    if (!make_room(load, start, list->count, list)) {
        return false;
    }
    const dvec3 from = *origin;
    *origin = origin_of_instances(list, from);
    for (size_t i = 1; i <= list->count; i++) {
        const size_t copy = i % list->count;
        placement place = {0};
        if (!keys_read(&instance_keys, &list->items[copy], &place, load->error)) {
            return false;
        }
        write_copy(load, start, end, copy,
                   between_origins(&list->items[copy], affine_from_placement(&place), from, *origin),
                   LINKS_FOLLOW);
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

static bool copy_in_pattern(loader *load, contents_mark start, const node *given, dvec3 *origin) {
    repetition pattern = {0};
    if (!keys_read(&repeat_keys, given, &pattern, load->error)) {
        return false;
    }
    if (pattern.turn != 0 && !dvec3_is_zero(*origin)) { // the copies then stand around the true origin
        move(load, start, affine_translation(dvec3_rounded(*origin)));
        *origin = (dvec3){0};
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

// Keyframes are read as floats, so the keys are first rewritten to run between the origins. What turns or
// grows must do so about its pivot, and the rest needs none.
static const node *keys_between_origins(loader *load, const node *given, placement *place, dvec3 *origin) {
    const bool has_pivot = keyframes_under(given, "rotate") || keyframes_under(given, "scale") ||
                           keyframes_under(given, "shear") || keyframes_under(given, "pivot");
    const affine transform = affine_from_placement(place);
    const dvec3 from = *origin;
    const dvec3 translation = node_point(given, "translate");
    const dvec3 placed = exactly_placed(given, &transform, from);
    *origin = origin_for(placed);
    if (dvec3_is_zero(from) && dvec3_is_zero(*origin)) {
        return given;
    }
    const dvec3 shift = dvec3_subtract(*origin, has_pivot ? from : dvec3_subtract(placed, translation));
    place->translate = dvec3_rounded(dvec3_subtract(translation, shift));
    place->pivot =
        has_pivot ? dvec3_rounded(dvec3_subtract(node_point(given, "pivot"), from)) : vec3_splat(0);
    const node *moved = node_measured_from(load, given, "translate", shift);
    return moved ? node_measured_from(load, moved, "pivot", from) : NULL;
}

// What is keyed is also put where it is at time 0, for the groups around it to measure.
static bool apply_placement(loader *load, contents_mark start, const node *given, const placement *place,
                            dvec3 *origin) {
    keyed_placement keyed = {.place = *place};
    if (!keyframes_read(load, &object_keys, given, offsetof(object_description, place), &keyed.tracks)) {
        return false;
    }
    if (keyed.tracks.count == 0) {
        const affine transform = affine_from_placement(place);
        const dvec3 from = *origin;
        *origin = origin_for(exactly_placed(given, &transform, from));
        move(load, start, between_origins(given, transform, from, *origin));
        return true;
    }
    const node *moved = keys_between_origins(load, given, &keyed.place, origin);
    if (!moved || (moved != given && !keyframes_read(load, &object_keys, moved,
                                                     offsetof(object_description, place), &keyed.tracks))) {
        return false;
    }
    const keyed_placement *kept = arena_copy(&load->scene->memory, &keyed, 1, sizeof keyed, load->error);
    if (!kept || !moving_put_under(load, start, kept)) {
        return FAIL_FROM(given, load->error);
    }
    write_copy(load, start, placing_mark(load), 0, affine_from_placement(&keyed.place), LINKS_STAY);
    return true;
}

bool placing_apply(loader *load, contents_mark start, const node *given, const object_description *object,
                   dvec3 *origin) {
    const bool has_geometry = load->instances.count > start.instances;
    if (object->unit_scale > 0) {
        move_with_origin(load, start, affine_scaling(vec3_splat(object->unit_scale)), origin);
    }
    if (object->up == UP_Z) {
        move_with_origin(load, start, affine_rotation((vec3){-90, 0, 0}), origin);
    }
    if (object->fit > 0 && has_geometry) {
        move(load, start, fitting(bounds_since(load, start), object->fit));
        *origin = (dvec3){0};
    }
    if (!apply_placement(load, start, given, &object->place, origin)) {
        return false;
    }
    if (object->on_floor && has_geometry) {
        float floor_height = object->place.translate.y;
        if (!dvec3_is_zero(*origin)) {
            const dvec3 exact = {origin->x, node_point(given, translation_key(given)).y, origin->z};
            *origin = dvec3_is_zero(origin_for(exact)) ? (dvec3){origin->x, 0, origin->z} : exact;
            floor_height = (float)(exact.y - origin->y);
        }
        move(load, start, affine_translation((vec3){0, floor_height - bounds_since(load, start).low.y, 0}));
    }
    return (!object->instances || copy_to_instances(load, start, object->instances, origin)) &&
           (!object->repeat || copy_in_pattern(load, start, object->repeat, origin));
}
