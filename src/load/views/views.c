// Named views, orbits and spheres of views.
#include "load/scene/framing.h"
#include "load/views/list.h"
#include "scene/calibration.h"

#include "base/file.h"
#include "base/lookup.h"
#include "base/platform/filesystem.h"

#include <string.h>

#define VIEW_WORDS "front, back, left, right, top, bottom, iso, default, orbit:N, sphere:N or a .json file"

static const struct named_view {
    const char *name;
    orbit angles;
} named_views[] = {
    {"front", {0, 0}}, {"back", {180, 0}},   {"left", {-90, 0}},       {"right", {90, 0}},
    {"top", {0, 90}},  {"bottom", {0, -90}}, {"iso", {45, 35.26439F}},
};

typedef struct view_maker {
    const tsr_context *context;
    const tsr_scene *scene; // NULL: only the names are wanted
    subject seen;
    tsr_views *views;
    arena scratch;
    tsr_error *error;
} view_maker;

// Fibonacci's lattice: equal steps in height, and the golden angle between neighbours.
static orbit on_sphere(size_t index, size_t count) {
    const double height = 1 - (2 * (double)index + 1) / (double)count;
    const double turns = (double)index * (3 - sqrt(5)) / 2;
    return (orbit){(float)(360 * (turns - floor(turns))),
                   (float)(portable_atan2(height, sqrt(1 - height * height)) * 180 / PI)};
}

static camera aimed(const tsr_scene *scene, orbit angles) {
    camera view = scene->camera;
    view.forward = vec3_scale(orbit_direction(angles), -1);
    view.up = (vec3){0, 1, 0};
    camera_level(&view, angles.azimuth);
    return view;
}

// The views of one group share a target and a distance, as a dataset's should.
static void place_group(const view_maker *maker, const orbit *angles, tsr_view *group, size_t count) {
    const tsr_scene *scene = maker->scene;
    const camera_rig *keys = &scene->viewpoint.keys;
    const vec3 target = scene->viewpoint.has_target ? keys->target : maker->seen.center;
    const float given = keys->has_position && !keys->has_distance
                            ? vec3_length(vec3_subtract(keys->view.position, keys->target))
                            : keys->distance;
    const bool orthographic = scene->camera.projection == PROJECTION_ORTHOGRAPHIC;
    float distance = 0;
    float height = 0;
    for (size_t i = 0; i < count; i++) {
        camera view = aimed(scene, angles[i]);
        framing_fit(&maker->seen, image_aspect(&scene->settings.image), &target, &view);
        if (orthographic) {
            framing_back_out_of(scene->bounds, &view);
        }
        distance = max_float(vec3_length(vec3_subtract(view.position, target)), distance);
        height = max_float(view.height, height);
    }
    for (size_t i = 0; i < count; i++) {
        camera view = aimed(scene, angles[i]);
        view.position = vec3_add_scaled(target, view.forward, given > 0 ? -given : -distance);
        view.height = keys->view.height > 0 ? view.height : height;
        group[i].camera =
            camera_to_public(&view, scene->origin, scene->settings.image.width, scene->settings.image.height);
    }
}

static bool add_group(view_maker *maker, const char *name, const orbit *angles, size_t count, bool numbered) {
    tsr_views *views = maker->views;
    const int digits = count <= 1000 ? 3 : 5;
    for (size_t i = 0; i < count; i++) {
        const tsr_view added = {
            .name =
                numbered ? arena_format(&views->memory, maker->error, "%s-%0*zu", name, digits, i) : name};
        if (!added.name || !ARRAY_PUSH(views->list, added, maker->error)) {
            return false;
        }
    }
    if (maker->scene) {
        place_group(maker, angles, &views->list.items[views->list.count - count], count);
    }
    return true;
}

static orbit default_angles(const view_maker *maker) {
    return maker->scene ? maker->scene->viewpoint.keys.angles : (orbit){0};
}

static bool add_series(view_maker *maker, const char *word, bool is_sphere) {
    const char *digits = strchr(word, ':') + 1;
    const size_t count = digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
    if (count < 1 || count > TSR_MAX_VIEWS) {
        return FAIL(maker->error, "the views '%.80s' need a count from 1 to the limit of %d", word,
                    TSR_MAX_VIEWS);
    }
    const orbit first = default_angles(maker);
    orbit *angles = ARENA_NEW(&maker->scratch, orbit, count, maker->error);
    for (size_t i = 0; angles && i < count; i++) {
        angles[i] = is_sphere
                        ? on_sphere(i, count)
                        : (orbit){first.azimuth + (float)(360 * (double)i / (double)count), first.elevation};
    }
    return angles && add_group(maker, is_sphere ? "sphere" : "orbit", angles, count, true);
}

static bool add_word(view_maker *maker, const char *word) {
    for (size_t i = 0; i < COUNT_OF(named_views); i++) {
        if (strcmp(word, named_views[i].name) == 0) {
            return add_group(maker, named_views[i].name, &named_views[i].angles, 1, false);
        }
    }
    if (strcmp(word, "default") == 0) {
        const orbit angles = default_angles(maker);
        return add_group(maker, "default", &angles, 1, false);
    }
    if (path_has_extension(word, ".json")) {
        return transforms_read(maker->context, maker->scene, word, maker->views, maker->error);
    }
    const bool is_sphere = strncmp(word, "sphere:", strlen("sphere:")) == 0;
    return is_sphere || strncmp(word, "orbit:", strlen("orbit:")) == 0
               ? add_series(maker, word, is_sphere)
               : FAIL(maker->error, "unknown view '%.80s'; there are " VIEW_WORDS, word);
}

static bool check_names(const tsr_views *views, tsr_error *error) {
    lookup seen = {0};
    bool done = true;
    for (size_t i = 0; done && i < views->list.count; i++) {
        const char *name = views->list.items[i].name;
        done = lookup_find(&seen, hash_text(0, name)) ? FAIL(error, "two views are named '%s'", name)
                                                      : lookup_put(&seen, hash_text(0, name), name, error);
    }
    lookup_free(&seen);
    return done;
}

static bool add_list(view_maker *maker, const char *list) {
    // A file's name may have commas in it.
    const bool is_one_file = path_has_extension(list, ".json") && path_exists(list);
    for (const char *at = list;; at++) {
        at += is_one_file ? 0 : strspn(at, " ");
        const size_t length = is_one_file ? strlen(at) : strcspn(at, ",");
        const char *word = arena_format(&maker->scratch, maker->error, "%.*s", (int)length, at);
        if (!word || !add_word(maker, word)) {
            return false;
        }
        if (maker->views->list.count > TSR_MAX_VIEWS) {
            return FAIL(maker->error, "there are more views than the limit of %d", TSR_MAX_VIEWS);
        }
        at += length;
        if (!*at) {
            return check_names(maker->views, maker->error);
        }
    }
}

static bool find_subject(view_maker *maker, const tsr_bounds *bounds) {
    if (!bounds) {
        return framing_subject_of_scene(&maker->scratch, maker->scene, &maker->seen, maker->error);
    }
    const dvec3 origin = maker->scene->origin;
    const box given = {
        dvec3_rounded(dvec3_subtract((dvec3){bounds->low[0], bounds->low[1], bounds->low[2]}, origin)),
        dvec3_rounded(dvec3_subtract((dvec3){bounds->high[0], bounds->high[1], bounds->high[2]}, origin))};
    const vec3 size = vec3_subtract(given.high, given.low);
    if (!vec3_is_finite(size) || min_float(size.x, min_float(size.y, size.z)) < 0) {
        return FAIL(maker->error, "the bounds for views must be finite, with 'low' nowhere above 'high'");
    }
    return framing_subject_of_box(&maker->scratch, given, &maker->seen, maker->error);
}

tsr_views *tsr_views_create(tsr_context *context, const tsr_scene *scene, const char *list,
                            const tsr_bounds *bounds, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    view_maker maker = {context, scene, .views = calloc(1, sizeof(tsr_views)), .error = error};
    const bool done = (maker.views || FAIL(error, "out of memory")) &&
                      (!scene || find_subject(&maker, bounds)) && add_list(&maker, list);
    arena_free(&maker.scratch);
    if (!done) {
        tsr_views_free(maker.views);
        return NULL;
    }
    return maker.views;
}

void tsr_views_free(tsr_views *views) {
    if (views) {
        arena_free(&views->memory);
        ARRAY_FREE(views->list);
        free(views);
    }
}

size_t tsr_views_count(const tsr_views *views) {
    return views->list.count;
}

const tsr_view *tsr_views_at(const tsr_views *views, size_t index) {
    return index < views->list.count ? &views->list.items[index] : NULL;
}
