#include "load/scene/camera_section.h"

#include "anim/keyed.h"
#include "load/scene/keyframes.h"
#include "load/scene/suggest.h"

#include <string.h>

typedef struct camera_section {
    camera_rig rig;
    const node *from_model;
} camera_section;

static const key keys[] = {
    {KEY("position", KEY_VECTOR, camera_section, rig.view.position), .keyable = true,
     .otherwise = "where the scene fits the picture", .help = "Where the camera is."},
    {KEY("target", KEY_VECTOR, camera_section, rig.target), .keyable = true,
     .otherwise = "the middle of the scene", .help = "The point that it looks at."},
    {KEY("up", KEY_DIRECTION, camera_section, rig.view.up), .keyable = true, .initial = "[0, 1, 0]",
     .help = "The direction that is upward in the picture."},
    {KEY("azimuth", KEY_NUMBER, camera_section, rig.angles.azimuth), .keyable = true,
     .otherwise = "the `position`'s, or about 35", .help = "Degrees around the target, from +Z towards +X."},
    {KEY("elevation", KEY_NUMBER, camera_section, rig.angles.elevation), .keyable = true, RANGE(-90, 90),
     .otherwise = "the `position`'s, or about 22", .help = "Degrees above the target."},
    {KEY("distance", KEY_NUMBER, camera_section, rig.distance), .keyable = true, RANGE_POSITIVE,
     .otherwise = "the `position`'s, or what fits", .help = "From the target."},
    {KEY("projection", KEY_CHOICE, camera_section, rig.view.projection),
     CHOICES("perspective", "orthographic"), .initial = "perspective",
     .help = "Whether things further away look smaller."},
    {KEY("fov", KEY_NUMBER, camera_section, rig.view.fov), .keyable = true, RANGE(0.01, 179), .initial = "40",
     .help = "The vertical field of view, in degrees. An orthographic camera takes it, in place of a "
             "`height`, to show as much of its target as a perspective one would."},
    {KEY("height", KEY_NUMBER, camera_section, rig.view.height), .keyable = true, RANGE_POSITIVE,
     .only = 1 << PROJECTION_ORTHOGRAPHIC, .otherwise = "what fits",
     .help = "The height of the view, in scene units."},
    {KEY("turntable", KEY_NUMBER, camera_section, rig.turntable), RANGE(0, 1e6), .initial = "0",
     .help = "The seconds that it takes to circle its target once, about `up`; 0 stays still."},
    {KEY("from_model", KEY_TEXT, camera_section, from_model),
     .help = "Takes a camera of the scene's models, by name or by index from 0, in place of all other keys."},
};

const key_table camera_keys = {
    .name = "camera",
    .noun = "'camera'",
    .help = "The viewpoint. Whatever is left out is chosen so that the scene fills the picture; a wide floor "
            "does not count. Near and far planes are automatic.",
    KEYS(keys),
    .variants = (const char *const[]){"a perspective camera", "an orthographic camera", NULL},
};

static bool take_model_camera(loader *load, const node *section, const node *name) {
    if (section->count > 1) {
        return FAIL_AT(name, load->error, "'from_model' cannot be combined with other camera keys");
    }
    const camera *cameras = load->model_cameras.items;
    const size_t count = load->model_cameras.count;
    size_t index = name->text[strspn(name->text, "0123456789")] ? count : strtoul(name->text, NULL, 10);
    suggestion nearest = suggest_for(name->text);
    for (size_t i = 0; index >= count && i < count; i++) {
        if (cameras[i].name) {
            suggest_consider(&nearest, cameras[i].name);
            index = strcmp(cameras[i].name, name->text) == 0 ? i : index;
        }
    }
    if (index >= count) {
        return FAIL_AT(name, load->error, "the scene's models have %zu camera%s, and none is '%.80s'%s",
                       count, count == 1 ? "" : "s", name->text, nearest.text);
    }
    load->scene->camera = cameras[index];
    return true;
}

// Sets `forward` and `up`. An angle that is given replaces that of the position, or of the default view.
static bool aim(camera_rig *given, const node *section, orbit usual, tsr_error *error) {
    camera *view = &given->view;
    const node *position = node_find(section, "position");
    const node *azimuth = node_find(section, "azimuth");
    const node *elevation = node_find(section, "elevation");
    if (position) {
        view->forward = vec3_normalize(vec3_subtract(given->target, view->position));
        if (vec3_length(view->forward) == 0) {
            return FAIL_AT(position, error, "the camera's 'position' is the same as its 'target'");
        }
        usual = orbit_of(vec3_scale(view->forward, -1));
    }
    const orbit angles = {azimuth ? given->angles.azimuth : usual.azimuth,
                          elevation ? given->angles.elevation : usual.elevation};
    if (!position || azimuth || elevation) {
        view->forward = vec3_scale(orbit_direction(angles), -1);
    }
    given->angles = angles;
    return camera_level(view, angles.azimuth) || !node_find(section, "up") ||
           FAIL_AT(node_find(section, "up"), error, "'up' lies along the camera's line of sight");
}

// An orthographic view is the same from any distance, so it can stand clear of the floor too.
static void back_out_of(box bounds, camera *view) {
    if (!box_is_empty(bounds)) {
        const float ahead = vec3_dot(vec3_subtract(box_center(bounds), view->position), view->forward);
        const float shortfall = max_float(vec3_length(box_size(bounds)) - ahead, 0);
        view->position = vec3_add_scaled(view->position, view->forward, -shortfall);
    }
}

static void place(const tsr_scene *scene, const node *section, const subject *seen, camera_rig *given) {
    camera *view = &given->view;
    const bool positioned = node_find(section, "position") != NULL;
    const bool at_distance = given->distance > 0;
    const bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    if ((!positioned && !at_distance) || (orthographic && view->height == 0)) {
        const bool on_line = positioned || at_distance || node_find(section, "target");
        camera fitted = *view;
        framing_fit(seen, (float)scene->settings.image.width / (float)scene->settings.image.height,
                    on_line ? &given->target : NULL, &fitted);
        if (orthographic) {
            back_out_of(scene->bounds, &fitted);
        }
        view->height = view->height > 0 ? view->height : fitted.height;
        view->position = positioned ? view->position : fitted.position;
    }
    if (at_distance || (positioned && (node_find(section, "azimuth") || node_find(section, "elevation")))) {
        const float distance =
            at_distance ? given->distance : vec3_length(vec3_subtract(view->position, given->target));
        view->position = vec3_add_scaled(given->target, view->forward, -distance);
    }
}

// Backs off until the subject fits from every side that the camera will see it from. Its first target and
// lens are used throughout, so that a pan or a zoom is not undone.
static void fit_orbit(const loader *load, const subject *seen, camera_rig *rig) {
    enum { MOMENTS = 36 };
    const tsr_scene *scene = load->scene;
    const float duration = max_float(rig->turntable, tracks_end(rig->tracks));
    float distance = 0;
    float height = 0;
    for (int moment = 0; moment <= MOMENTS; moment++) {
        camera view;
        camera_at(rig, (double)duration * moment / MOMENTS, &view);
        view.fov = rig->view.fov;
        framing_fit(seen, (float)scene->settings.image.width / (float)scene->settings.image.height,
                    &rig->target, &view);
        if (view.projection == PROJECTION_ORTHOGRAPHIC) {
            back_out_of(box_union(scene->bounds, load->moves.travel), &view);
        }
        distance = max_float(vec3_length(vec3_subtract(view.position, rig->target)), distance);
        height = max_float(view.height, height);
    }
    if (!rig->has_position && rig->distance == 0) {
        rig->distance = distance;
    }
    rig->view.height = rig->view.height > 0 ? rig->view.height : height;
}

// `rig` is as the scene gives it, and `angles` are those of time 0.
static bool set_in_motion(loader *load, const node *section, const subject *seen, camera_rig rig,
                          orbit angles) {
    rig.angles = angles;
    rig.has_position = node_find(section, "position") != NULL;
    rig.has_azimuth = !rig.has_position || node_find(section, "azimuth");
    rig.has_elevation = !rig.has_position || node_find(section, "elevation");
    rig.has_distance = !rig.has_position || rig.distance > 0;
    if ((rig.has_distance && rig.distance == 0) ||
        (rig.view.projection == PROJECTION_ORTHOGRAPHIC && rig.view.height == 0)) {
        fit_orbit(load, seen, &rig);
    }
    camera_at(&rig, 0, &load->scene->camera);
    load->moves.camera = arena_copy(&load->scene->memory, &rig, 1, sizeof rig, load->error);
    return load->moves.camera != NULL;
}

// So that `projection` can be switched alone. With no distance to go by, the view is fitted either way.
static bool take_height_from_fov(camera_rig *rig, const node *section, tsr_error *error) {
    const node *fov = node_find(section, "fov");
    if (!fov || rig->view.projection != PROJECTION_ORTHOGRAPHIC) {
        return true;
    }
    if (fov->kind != NODE_SCALAR || node_find(section, "height")) {
        return FAIL_AT(fov, error,
                       "an orthographic camera takes 'fov' only as one number, in place of 'height'");
    }
    const bool by_position = rig->distance == 0 && node_find(section, "position");
    const float distance =
        by_position ? vec3_length(vec3_subtract(rig->view.position, rig->target)) : rig->distance;
    rig->view.height = 2 * distance * (float)tan_degrees((double)rig->view.fov / 2);
    return true;
}

bool camera_section_read(loader *load, const node *section, const subject *seen) {
    camera_section given = {.rig.target = seen->center};
    if (!keys_read(&camera_keys, section, &given, load->error)) {
        return false;
    }
    if (given.from_model) {
        return take_model_camera(load, section, given.from_model);
    }
    if (!take_height_from_fov(&given.rig, section, load->error)) {
        return false;
    }
    camera_rig aimed = given.rig;
    if (!keys_check_variant(&camera_keys, section, (int)aimed.view.projection, load->error) ||
        !aim(&aimed, section, seen->view, load->error) ||
        !keyframes_read(load, &camera_keys, section, offsetof(camera_section, rig), &given.rig.tracks)) {
        return false;
    }
    if (given.rig.tracks.count > 0 || given.rig.turntable > 0) {
        return set_in_motion(load, section, seen, given.rig, aimed.angles);
    }
    place(load->scene, section, seen, &aimed);
    load->scene->camera = aimed.view;
    return true;
}
