#include "load/scene/camera_section.h"

#include "load/scene/suggest.h"

#include <string.h>

typedef struct camera_section {
    camera view;
    vec3 target;
    orbit angles;
    float distance;
    const node *from_model;
} camera_section;

static const key keys[] = {
    {KEY("position", KEY_VECTOR, camera_section, view.position),
     .otherwise = "where the scene fits the picture", .help = "Where the camera is."},
    {KEY("target", KEY_VECTOR, camera_section, target), .otherwise = "the middle of the scene",
     .help = "The point that it looks at."},
    {KEY("up", KEY_DIRECTION, camera_section, view.up), .initial = "[0, 1, 0]",
     .help = "The direction that is upward in the picture."},
    {KEY("azimuth", KEY_NUMBER, camera_section, angles.azimuth), .otherwise = "the `position`'s, or about 35",
     .help = "Degrees around the target, from +Z towards +X."},
    {KEY("elevation", KEY_NUMBER, camera_section, angles.elevation), RANGE(-90, 90),
     .otherwise = "the `position`'s, or about 22", .help = "Degrees above the target."},
    {KEY("distance", KEY_NUMBER, camera_section, distance), RANGE_POSITIVE,
     .otherwise = "the `position`'s, or what fits", .help = "From the target."},
    {KEY("projection", KEY_CHOICE, camera_section, view.projection), CHOICES("perspective", "orthographic"),
     .initial = "perspective", .help = "Whether things further away look smaller."},
    {KEY("fov", KEY_NUMBER, camera_section, view.fov), RANGE(0.01, 179), .only = 1 << PROJECTION_PERSPECTIVE,
     .initial = "40", .help = "The vertical field of view, in degrees."},
    {KEY("height", KEY_NUMBER, camera_section, view.height), RANGE_POSITIVE,
     .only = 1 << PROJECTION_ORTHOGRAPHIC, .otherwise = "what fits",
     .help = "The height of the view, in scene units."},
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

static orbit orbit_of(vec3 direction) {
    const double level = (double)vec3_length((vec3){direction.x, 0, direction.z});
    return (orbit){level > 0 ? (float)(portable_atan2(direction.x, direction.z) * 180 / PI) : 0,
                   (float)(portable_atan2(direction.y, level) * 180 / PI)};
}

// Sets `forward` and `up`. An angle that is given replaces that of the position, or of the default view.
static bool aim(camera_section *given, const node *section, orbit usual, tsr_error *error) {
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
    vec3 right = vec3_cross(view->forward, view->up);
    if (vec3_length(right) < 1e-6F) {
        if (node_find(section, "up")) {
            return FAIL_AT(node_find(section, "up"), error, "'up' lies along the camera's line of sight");
        }
        right = orbit_direction((orbit){angles.azimuth + 90, 0});
    }
    view->up = vec3_normalize(vec3_cross(vec3_normalize(right), view->forward));
    return true;
}

// An orthographic view is the same from any distance, so it can stand clear of the floor too.
static void back_out_of(box bounds, camera *view) {
    if (!box_is_empty(bounds)) {
        const float ahead = vec3_dot(vec3_subtract(box_center(bounds), view->position), view->forward);
        const float shortfall = max_float(vec3_length(box_size(bounds)) - ahead, 0);
        view->position = vec3_add_scaled(view->position, view->forward, -shortfall);
    }
}

static void place(const tsr_scene *scene, const node *section, const subject *seen, camera_section *given) {
    camera *view = &given->view;
    const bool positioned = node_find(section, "position") != NULL;
    const bool at_distance = given->distance > 0;
    const bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    if ((!positioned && !at_distance) || (orthographic && view->height == 0)) {
        const bool on_line = positioned || at_distance || node_find(section, "target");
        camera fitted = *view;
        framing_fit(seen, (float)scene->image.width / (float)scene->image.height,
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

bool camera_section_read(loader *load, const node *section, const subject *seen) {
    camera_section given = {.target = seen->center};
    if (!keys_read(&camera_keys, section, &given, load->error)) {
        return false;
    }
    if (given.from_model) {
        return take_model_camera(load, section, given.from_model);
    }
    if (!keys_check_variant(&camera_keys, section, (int)given.view.projection, load->error) ||
        !aim(&given, section, seen->view, load->error)) {
        return false;
    }
    place(load->scene, section, seen, &given);
    load->scene->camera = given.view;
    return true;
}
