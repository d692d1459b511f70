// The keys have not been read yet. Whatever is malformed counts for little here, and is reported later.
#include "load/scene/census.h"

#include "base/hash.h"
#include "load/scene/files.h"
#include "load/scene/placing.h"

#include <string.h>

typedef struct census {
    loader *load;
    lookup shapes; // those that have been counted
    size_t objects, included_values;
    double instances, triangles, shape_triangles;
} census;

static bool count_list(census *totals, const node *list, double copies, int depth);

static const char *text_under(const node *map, const char *name) {
    const node *value = node_find(map, name);
    return value ? value->text : "";
}

static double count_or(const char *text, double otherwise) {
    const double number = strtod(text, NULL);
    return number >= 1 && number <= SCENE_MAX_NUMBER ? number : otherwise;
}

static double copies_of(const node *object) {
    const node *instances = node_find(object, "instances");
    const node *count = node_find(node_find(object, "repeat"), "count");
    double copies = instances ? instances->count : 1;
    if (!count) {
        return copies;
    }
    copies *= count_or(count->text, 1);
    for (size_t i = 0; i < count->count && i < 3; i++) {
        copies *= count_or(count->items[i].text, 1);
    }
    return copies;
}

// Of a round shape, a little short of the true number. Others have too few to matter.
static double triangles_of(const node *object) {
    const char *shape = text_under(object, "shape");
    const double segments = count_or(text_under(object, "segments"), strtod(DEFAULT_SEGMENTS, NULL));
    if (segments > SHAPE_MAX_SEGMENTS) {
        return 0;
    }
    if (strcmp(shape, "sphere") == 0 || strcmp(shape, "capsule") == 0 || strcmp(shape, "torus") == 0) {
        return segments * (segments - 3);
    }
    return strcmp(shape, "cylinder") == 0 || strcmp(shape, "cone") == 0 ? 2 * segments : 0;
}

static bool count_shape(census *totals, const node *object, double copies) {
    static const char *const identity[] = {"radius", "shape", "height", "tube_radius", "segments", "normals"};
    tsr_error *error = totals->load->error;
    const double triangles = triangles_of(object);
    totals->triangles += node_find(object, "simplify") ? 0 : triangles * copies;
    uint64_t hash = 0;
    const bool any_radius =
        strcmp(text_under(object, "shape"), "sphere") == 0 && !node_find(object, "simplify");
    for (size_t i = any_radius; i < COUNT_OF(identity); i++) {
        hash = hash_text(hash_pair(hash, i), text_under(object, identity[i]));
    }
    totals->shape_triangles += lookup_find(&totals->shapes, hash) ? 0 : triangles;
    if (totals->shape_triangles > SCENE_MAX_SHAPE_TRIANGLES) {
        return FAIL_AT(object, error,
                       "the scene's different shapes have more than the limit of %d triangles; use fewer "
                       "'segments', or 'scale' copies of one shape",
                       SCENE_MAX_SHAPE_TRIANGLES);
    }
    return placing_check_triangles(totals->load, totals->triangles, object) &&
           lookup_put(&totals->shapes, hash, object, error);
}

static bool count_include(census *totals, const node *name, double copies, int depth) {
    const node *root = files_open(totals->load, name);
    if (!root) {
        return false;
    }
    totals->included_values += root->weight;
    if (totals->included_values > SCENE_MAX_VALUES) {
        return FAIL_AT(name, totals->load->error,
                       "includes expand to more than the limit of %d values; use 'instances'",
                       SCENE_MAX_VALUES);
    }
    const bool done = count_list(totals, node_find(root, "objects"), copies, depth);
    files_close(totals->load);
    return done;
}

static bool count_object(census *totals, const node *object, double copies, int depth) {
    if (++totals->objects > SCENE_MAX_OBJECTS) {
        return FAIL_AT(object, totals->load->error,
                       "more than the limit of %d objects; use 'instances' or 'repeat'", SCENE_MAX_OBJECTS);
    }
    copies *= copies_of(object);
    if (node_find(object, "children")) {
        return count_list(totals, node_find(object, "children"), copies, depth + 1);
    }
    if (is_scene_file(text_under(object, "include"))) {
        return count_include(totals, node_find(object, "include"), copies, depth + 1);
    }
    totals->instances += copies;
    return placing_check_count(totals->load, totals->instances, object) &&
           count_shape(totals, object, copies);
}

static bool count_list(census *totals, const node *list, double copies, int depth) {
    if (!list || list->kind != NODE_LIST) {
        return true;
    }
    if (depth >= SCENE_MAX_NESTING) {
        return FAIL_AT(list, totals->load->error, "groups are nested deeper than the limit of %d levels",
                       SCENE_MAX_NESTING);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (!count_object(totals, &list->items[i], copies, depth)) {
            return false;
        }
    }
    return true;
}

bool census_check(loader *load, const node *objects) {
    census totals = {.load = load};
    const bool done = count_list(&totals, objects, 1, 0);
    lookup_free(&totals.shapes);
    return done;
}
