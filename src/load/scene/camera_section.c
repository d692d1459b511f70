#include "load/scene/camera_section.h"

#include "anim/keyed.h"
#include "load/scene/camera_fit.h"
#include "load/scene/keyframes.h"
#include "load/scene/matrix_keys.h"
#include "load/scene/origins.h"
#include "load/scene/suggest.h"
#include "scene/calibration.h"

#include <string.h>

typedef struct camera_section {
    camera_rig rig;
    const node *from_model, *intrinsics;
    matrix4 pose, projection_matrix;
    bool carries_rig;
    float aperture, focus_distance;
} camera_section;

static bool require_intrinsics(void *target, const node *given, tsr_error *error) {
    (void)target;
    return node_find(given, "fx") || FAIL_AT(given, error, "'intrinsics' needs at least 'fx'");
}

#define INTRINSIC_KEY(member) KEY(#member, KEY_SPECIAL, tsr_camera, member), .form = &double_form

static const key intrinsic_values[] = {
    {INTRINSIC_KEY(fx), .otherwise = "required", .help = "The focal length, in pixels across."},
    {INTRINSIC_KEY(fy), .otherwise = "`fx`", .help = "The same, in pixels down."},
    {INTRINSIC_KEY(cx), .otherwise = "the picture's middle", .help = "The principal point's column."},
    {INTRINSIC_KEY(cy), .otherwise = "the picture's middle", .help = "Its row."},
};

static const key_table intrinsics_keys = {
    .name = "intrinsics",
    .noun = "'intrinsics'",
    .help = "A pinhole camera as OpenCV has it: the centre of the top left pixel is (0, 0).",
    KEYS(intrinsic_values),
    .finish = require_intrinsics,
};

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
    {KEY("pose", KEY_SPECIAL, camera_section, pose), .form = &matrix_form,
     .help = "World from camera, in place of the keys that place and aim it. It must be rigid."},
    {KEY("axes", KEY_CHOICE, camera_section, rig.view.axes), CHOICES("opengl", "opencv"), .initial = "opengl",
     .help = "Of `pose` and the `camera_normal` layer: looking down -Z with +Y up, or down +Z with +Y down."},
    {KEY("intrinsics", KEY_SECTION, camera_section, intrinsics), .table = &intrinsics_keys,
     .only = 1 << PROJECTION_PERSPECTIVE, .help = "Focal lengths and a principal point, in place of `fov`."},
    {KEY("projection_matrix", KEY_SPECIAL, camera_section, projection_matrix), .form = &matrix_form,
     .help = "From the camera to OpenGL's clip space, in place of the other keys of the lens and the clip "
             "planes."},
    {KEY("near", KEY_NUMBER, camera_section, rig.view.near), RANGE_FROM_ZERO, .otherwise = "automatic",
     .help = "Nothing at a smaller depth is seen."},
    {KEY("far", KEY_NUMBER, camera_section, rig.view.far), RANGE_POSITIVE, .otherwise = "none",
     .help = "Nothing at a greater depth is seen."},
    {KEY("aperture", KEY_NUMBER, camera_section, aperture), RANGE_FROM_ZERO, .initial = "0",
     .help = "The lens's diameter in scene units, which gives the path tracer depth of field."},
    {KEY("focus_distance", KEY_NUMBER, camera_section, focus_distance), RANGE_POSITIVE,
     .otherwise = "the `target`'s", .help = "The depth that is sharp."},
    {KEY("carries_rig", KEY_BOOL, camera_section, carries_rig), .initial = "false",
     .help = "Turns the studio rig's lamps with the camera, so that no view is dark."},
    {KEY("from_model", KEY_TEXT, camera_section, from_model),
     .help = "Takes a camera of the scene's models, by name or by index from 0, in place of all other keys."},
};

const key_table camera_keys = {
    .name = "camera",
    .noun = "'camera'",
    .help = "The viewpoint. Whatever is left out is chosen so that the scene fills the picture; a wide floor "
            "does not count.",
    KEYS(keys),
    .variants = (const char *const[]){"a perspective camera", "an orthographic camera", NULL},
};

static bool take_model_camera(loader *load, const node *section, const node *name) {
    if (node_count(section) > 1U + !!node_find(section, "carries_rig") + !!node_find(section, "axes") +
                                  !!node_find(section, "aperture") + !!node_find(section, "focus_distance")) {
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

static bool read_intrinsics(const node *given, tsr_camera *lens, tsr_error *error) {
    lens->cx = (lens->width - 1) / 2.0;
    lens->cy = (lens->height - 1) / 2.0;
    const bool done = keys_read(&intrinsics_keys, given, lens, error);
    lens->fy = node_find(given, "fy") ? lens->fy : lens->fx;
    return done;
}

static bool calibrate(const tsr_scene *scene, const node *section, camera_section *given, tsr_error *error) {
    camera *view = &given->rig.view;
    if (!keys_check_exclusive(section, "intrinsics", OTHER_KEYS("fov", "height"), error) ||
        !keys_check_exclusive(section, "projection_matrix",
                              OTHER_KEYS("intrinsics", "projection", "fov", "height", "near", "far"),
                              error)) {
        return false;
    }
    if (view->far != 0 && view->far <= view->near) {
        return FAIL_AT(node_find(section, "far"), error, "'far' must be beyond 'near', which is %g",
                       (double)view->near);
    }
    const char *name = given->intrinsics ? "intrinsics" : "projection_matrix";
    const node *place = node_find(section, name);
    tsr_camera lens = {.width = scene->settings.image.width,
                       .height = scene->settings.image.height,
                       .near = (double)view->near,
                       .far = (double)view->far};
    if (given->intrinsics && !(keys_check_variant(&camera_keys, section, (int)view->projection, error) &&
                               read_intrinsics(given->intrinsics, &lens, error))) {
        return false;
    }
    if (place && !((given->intrinsics || lens_from_projection(&lens, &given->projection_matrix, error)) &&
                   camera_set_lens(view, &lens, error))) {
        error_prefix(error, "'%s' ", name);
        return FAIL_FROM(place, error);
    }
    return true;
}

static bool take_pose(const node *section, camera_section *given, tsr_error *error) {
    camera *view = &given->rig.view;
    if (!keys_check_exclusive(
            section, "pose",
            OTHER_KEYS("position", "target", "up", "azimuth", "elevation", "distance", "turntable"), error)) {
        return false;
    }
    if (keyframes_under(section, "fov") || keyframes_under(section, "height")) {
        return FAIL_AT(node_find(section, "pose"), error, "a camera with a 'pose' cannot have keyframes");
    }
    if (!camera_set_pose(view, &given->pose, view->axes, error)) {
        error_prefix(error, "'pose' ");
        return FAIL_FROM(node_find(section, "pose"), error);
    }
    return true;
}

// A rig that moves keeps its `up` as it was given, and has the angles of time 0.
static bool take_aim(loader *load, const node *section, const subject *seen, camera_rig *rig) {
    camera_rig aimed = *rig;
    if (!aim(&aimed, section, seen->view, load->error) ||
        !keyframes_read(load, &camera_keys, section, offsetof(camera_section, rig), &rig->tracks)) {
        return false;
    }
    rig->view = camera_rig_moves(rig) ? rig->view : aimed.view;
    rig->angles = aimed.angles;
    rig->has_position = node_find(section, "position") != NULL;
    rig->has_azimuth = node_find(section, "azimuth") != NULL;
    rig->has_elevation = node_find(section, "elevation") != NULL;
    rig->has_distance = rig->distance > 0;
    return true;
}

static bool settle(loader *load, const subject *seen) {
    tsr_scene *scene = load->scene;
    viewpoint *given = &scene->viewpoint;
    given->is_fitted =
        !(given->is_posed || given->keys.has_position || given->keys.has_distance) ||
        (given->keys.view.projection == PROJECTION_ORTHOGRAPHIC && given->keys.view.height == 0);
    const camera_rig rig = camera_fit(scene, seen, image_aspect(&scene->settings.image));
    scene->camera = rig.view;
    if (!camera_rig_moves(&rig)) {
        return true;
    }
    camera_at(&rig, 0, &scene->camera);
    load->moves.camera = arena_copy(&scene->memory, &rig, 1, sizeof rig, load->error);
    return load->moves.camera != NULL;
}

bool camera_section_read(loader *load, const node *section, const subject *seen) {
    tsr_scene *scene = load->scene;
    camera_section given = {.rig = {.target = seen->center, .angles = seen->view}};
    static const char *const places[] = {"position", "target", "pose"};
    for (size_t i = 0; section && i < COUNT_OF(places); i++) {
        section = node_measured_from(load, section, places[i], scene->origin);
        if (!section) {
            return false;
        }
    }
    if (!keys_read(&camera_keys, section, &given, load->error)) {
        return false;
    }
    scene->settings.path.aperture = given.aperture;
    scene->settings.path.focus_distance = given.focus_distance;
    load->camera_carries_rig = given.carries_rig;
    scene->viewpoint = (viewpoint){.keys = given.rig,
                                   .has_target = node_find(section, "target") != NULL,
                                   .is_posed = node_find(section, "pose") != NULL,
                                   .rig_angles = seen->view,
                                   .subject = seen->bounds,
                                   .travel = load->moves.travel};
    if (given.from_model) {
        return take_model_camera(load, section, given.from_model);
    }
    if (!calibrate(scene, section, &given, load->error) ||
        !take_height_from_fov(&given.rig, section, load->error) ||
        !keys_check_variant(&camera_keys, section, (int)given.rig.view.projection, load->error) ||
        !(scene->viewpoint.is_posed ? take_pose(section, &given, load->error)
                                    : take_aim(load, section, seen, &given.rig))) {
        return false;
    }
    scene->viewpoint.keys = given.rig;
    return settle(load, seen);
}
