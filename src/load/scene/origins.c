#include "load/scene/origins.h"

#include "load/scene/extent.h"

#include <stdio.h>
#include <stdlib.h>

bool siblings_add(loader *load, siblings *group, contents_mark start, dvec3 origin) {
    const size_t count = group->runs.count;
    if (count > 0 && dvec3_is_zero(dvec3_subtract(group->runs.items[count - 1].origin, origin))) {
        group->runs.items[count - 1].end = placing_mark(load);
        return true;
    }
    return ARRAY_PUSH(group->runs, ((sibling){start, placing_mark(load), origin}), load->error);
}

static size_t instances_of(const sibling *run) {
    return run->end.instances - run->start.instances;
}

// Lights have a say only where there is nothing else.
static box origins_of(const siblings *group) {
    box of_geometry = box_empty();
    box of_lights = box_empty();
    for (size_t i = 0; i < group->runs.count; i++) {
        const sibling *run = &group->runs.items[i];
        const vec3 origin = dvec3_rounded(run->origin);
        of_geometry = instances_of(run) > 0 ? box_include(of_geometry, origin) : of_geometry;
        of_lights = run->end.lights > run->start.lights ? box_include(of_lights, origin) : of_lights;
    }
    return box_is_empty(of_geometry) ? of_lights : of_geometry;
}

dvec3 origin_of_places(box places) {
    const bool is_far =
        !box_is_empty(places) && is_far_from_origin(box_center(places), vec3_length(box_size(places)));
    return dvec3_from(is_far ? box_center(places) : vec3_splat(0));
}

dvec3 siblings_origin(const siblings *group) {
    return origin_of_places(origins_of(group));
}

// Round, so that a small change to the scene seldom moves it.
static dvec3 rounded_origin(dvec3 place) {
    const double grain = (double)power_of_two_above(vec3_largest(vec3_abs(dvec3_rounded(place)))) * 0x1p-20;
    const double step = grain > 1 ? grain : 1;
    return (dvec3){floor(place.x / step) * step, floor(place.y / step) * step, floor(place.z / step) * step};
}

dvec3 siblings_scene_origin(const loader *load, const siblings *group, const node *camera_section) {
    const char *name = node_find(camera_section, "target")     ? "target"
                       : node_find(camera_section, "position") ? "position"
                                                               : "pose";
    const dvec3 wanted = node_point(camera_section, name);
    box all = box_empty();
    double least = INFINITY;
    dvec3 nearest = {0};
    for (size_t i = 0; i < group->runs.count; i++) {
        const sibling *run = &group->runs.items[i];
        const double distance = dvec3_length(dvec3_subtract(run->origin, wanted));
        if (instances_of(run) > 0 && distance < least) {
            least = distance;
            nearest = run->origin;
        }
    }
    if (node_find(camera_section, name)) {
        return is_far_from_origin(dvec3_rounded(nearest), (float)least) ? rounded_origin(nearest)
                                                                        : (dvec3){0};
    }
    for (size_t i = 0; !dvec3_is_zero(nearest) && i < group->runs.count; i++) {
        const sibling *run = &group->runs.items[i];
        if (instances_of(run) > 0) {
            const box local = extent_box(&load->instances.items[run->start.instances], instances_of(run));
            all = box_union(all, affine_box(affine_translation(dvec3_rounded(run->origin)), local));
        }
    }
    return rounded_origin(origin_of_places(all));
}

void siblings_gather(loader *load, const siblings *group, dvec3 origin) {
    for (size_t i = 0; i < group->runs.count; i++) {
        const sibling *run = &group->runs.items[i];
        const dvec3 offset = dvec3_subtract(run->origin, origin);
        if (!dvec3_is_zero(offset)) {
            placing_shift(load, run->start, run->end, dvec3_rounded(offset));
        }
    }
}

dvec3 origin_for(dvec3 place) {
    const vec3 rounded = dvec3_rounded(place);
    return dvec3_from(is_far_from_origin(rounded, 0) && vec3_is_finite(rounded) ? rounded : vec3_splat(0));
}

static bool is_list_of(const node *value, uint32_t count) {
    return value && value->kind == NODE_LIST && value->count == count;
}

static bool is_matrix(const node *value) {
    return is_list_of(value, 4) && is_list_of(&value->items[0], 4) && is_list_of(&value->items[1], 4) &&
           is_list_of(&value->items[2], 4);
}

static bool read_number(const node *scalar, double *number) {
    char *end = NULL;
    *number = strtod(scalar->text, &end);
    return end != scalar->text && !*end && fabs(*number) <= SCENE_MAX_NUMBER;
}

dvec3 node_point(const node *map, const char *name) {
    const node *value = node_find(map, name);
    const node *keys = node_find(value, "keys");
    if (keys && keys->kind == NODE_LIST && keys->count > 0 && is_list_of(&keys->items[0], 2)) {
        value = &keys->items[0].items[1];
    }
    double numbers[3];
    bool is_point = is_list_of(value, 3) || is_matrix(value);
    for (size_t i = 0; is_point && i < 3; i++) {
        is_point = read_number(value->count == 3 ? &value->items[i] : &value->items[i].items[3], &numbers[i]);
    }
    return is_point ? (dvec3){numbers[0], numbers[1], numbers[2]} : (dvec3){0};
}

// Nodes are shared, so a collection gets items of its own before they change.
static node *own_items(loader *load, node *collection) {
    const size_t count = collection->count * (collection->kind == NODE_MAP ? 2U : 1U);
    node *items = arena_copy(&load->store.memory, collection->items, count, sizeof *items, load->error);
    collection->items = items;
    return items;
}

static bool subtract(loader *load, node *scalar, double amount) {
    double number;
    if (read_number(scalar, &number)) {
        char text[32];
        const int length = snprintf(text, sizeof text, "%.17g", number - amount);
        scalar->text = node_store_text(&load->store, text, (size_t)length, load->error);
    }
    return scalar->text != NULL;
}

static bool measure_point(loader *load, node *value, dvec3 origin) {
    const double amounts[3] = {origin.x, origin.y, origin.z};
    const bool in_rows = is_matrix(value);
    if (!in_rows && !is_list_of(value, 3)) {
        return true;
    }
    node *items = own_items(load, value);
    bool done = items != NULL;
    for (size_t i = 0; done && i < 3; i++) {
        node *row = in_rows ? own_items(load, &items[i]) : NULL;
        done = in_rows ? row && subtract(load, &row[3], amounts[i]) : subtract(load, &items[i], amounts[i]);
    }
    return done;
}

// The value of a key that the map has.
static node *own_value(loader *load, node *map, const char *name) {
    const ptrdiff_t place = node_find(map, name) - map->items;
    node *items = own_items(load, map);
    return items ? &items[place] : NULL;
}

static bool measure_value(loader *load, node *value, dvec3 origin) {
    const node *listed = node_find(value, "keys");
    if (!listed || listed->kind != NODE_LIST) {
        return measure_point(load, value, origin);
    }
    node *list = own_value(load, value, "keys");
    node *keys = list ? own_items(load, list) : NULL;
    bool done = keys != NULL;
    for (size_t i = 0; done && i < list->count; i++) {
        if (is_list_of(&keys[i], 2)) {
            node *pair = own_items(load, &keys[i]);
            done = pair && measure_point(load, &pair[1], origin);
        }
    }
    return done;
}

const node *node_measured_from(loader *load, const node *map, const char *name, dvec3 origin) {
    if (dvec3_is_zero(origin) || !node_find(map, name)) {
        return map;
    }
    node *copy = arena_copy(&load->store.memory, map, 1, sizeof *map, load->error);
    node *value = copy ? own_value(load, copy, name) : NULL;
    return value && measure_value(load, value, origin) ? copy : NULL;
}
