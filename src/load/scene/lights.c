#include "load/scene/lights.h"

#include "load/scene/keyframes.h"
#include "load/scene/moving.h"
#include "load/textures.h"

typedef struct light_description {
    light_rig rig;
    const node *name;
    int kind; // a light_type, or one of the panels that follow them
} light_description;

enum {
    DIRECTIONAL = 1 << LIGHT_DIRECTIONAL,
    POINT = 1 << LIGHT_POINT,
    SPOT = 1 << LIGHT_SPOT,
    RECTANGLE = SPOT << PANEL_RECTANGLE,
    DISC = SPOT << PANEL_DISC,
    AIMED = SPOT | RECTANGLE | DISC,
};

#define LIGHT_KEY(member, type) KEY(#member, type, light_description, rig.source.member)

static const key keys[] = {
    {KEY("type", KEY_CHOICE, light_description, kind),
     CHOICES("directional", "point", "spot", "rectangle", "disc"), .otherwise = "required",
     .help =
         "The kind of light. A rectangle or a disc shines from all of its front, and is not seen itself."},
    {KEY("name", KEY_TEXT, light_description, name), .help = "Stands for its index in `--set`."},
    {LIGHT_KEY(color, KEY_COLOR), .keyable = true, RANGE_FROM_ZERO, .initial = "[1, 1, 1]",
     .help = "Its tint."},
    {LIGHT_KEY(intensity, KEY_NUMBER), .keyable = true, RANGE_FROM_ZERO, .initial = "1",
     .help = "A white surface that faces the light shows about this over π; for all but a directional light, "
             "one unit away, were it small."},
    {LIGHT_KEY(position, KEY_VECTOR), .keyable = true, .only = POINT | AIMED, .initial = "[0, 0, 0]",
     .help = "Where it is."},
    {LIGHT_KEY(direction, KEY_DIRECTION), .keyable = true, .only = DIRECTIONAL | AIMED,
     .initial = "[0, -1, 0]", .help = "Where the light travels."},
    {KEY("target", KEY_VECTOR, light_description, rig.target), .keyable = true, .only = AIMED,
     .help = "A point to aim at, in place of a `direction`."},
    {LIGHT_KEY(range, KEY_NUMBER), .keyable = true, RANGE_FROM_ZERO, .only = POINT | AIMED, .initial = "0",
     .help = "The distance at which it has faded to nothing; 0 is unlimited. Short ranges make many lights "
             "cheap."},
    {LIGHT_KEY(inner_angle, KEY_NUMBER), .keyable = true, RANGE(0, 90), .only = SPOT, .initial = "0",
     .help = "Degrees from the axis at which it starts to fade."},
    {LIGHT_KEY(outer_angle, KEY_NUMBER), .keyable = true, RANGE(0.01, 90), .only = SPOT, .initial = "45",
     .help = "Degrees from the axis at which it ends."},
    {LIGHT_KEY(shadows, KEY_CHOICE), CHOICES("map", "traced", "none"), .initial = "map",
     .help = "Shadow maps are fast; traced shadows are the exact reference."},
    {LIGHT_KEY(size, KEY_NUMBER), RANGE_FROM_ZERO, .only = DIRECTIONAL | POINT | SPOT | DISC, .initial = "0",
     .help = "Softens shadows: the source's diameter, in degrees for a directional light and otherwise in "
             "scene units. A disc without it is 1 wide."},
    {KEY("width", KEY_NUMBER, light_description, rig.source.panel_size.x), RANGE_POSITIVE, .only = RECTANGLE,
     .initial = "1", .help = "Across `up`."},
    {KEY("height", KEY_NUMBER, light_description, rig.source.panel_size.y), RANGE_POSITIVE, .only = RECTANGLE,
     .initial = "1", .help = "Along `up`."},
    {LIGHT_KEY(up, KEY_DIRECTION), .only = RECTANGLE, .initial = "[0, 1, 0]",
     .help = "Turns it about its `direction`. Where the two are in line, the height is along Z for a level "
             "panel."},
};

// The rasterizer's shadows are those of a round light of the same area.
static bool shape_panel(light *source, const node *given, tsr_error *error) {
    const node *size = node_find(given, "size");
    if (size && source->size < (float)SCENE_MIN_POSITIVE) {
        return FAIL_AT(size, error, "a disc's 'size' must be above 0");
    }
    if (size) {
        source->panel_size = (vec2){source->size, source->size};
    }
    source->size = sqrtf(light_panel_area(source) * (4 / PI_F));
    source->outer_angle = 90;
    return true;
}

static bool finish_light(void *target, const node *given, tsr_error *error) {
    light_description *described = target;
    light *source = &described->rig.source;
    if (!node_find(given, "type")) {
        return FAIL_AT(given, error, "a light needs a 'type': directional, point, spot, rectangle or disc");
    }
    source->type = (light_type)min_int(described->kind, LIGHT_SPOT);
    source->panel = (light_panel)max_int(described->kind - LIGHT_SPOT, PANEL_NONE);
    if (!keys_check_variant(&light_keys, given, described->kind, error) ||
        (source->panel != PANEL_NONE && !shape_panel(source, given, error))) {
        return false;
    }
    if (source->inner_angle > source->outer_angle) {
        return FAIL_AT(node_find(given, "inner_angle"), error,
                       "'inner_angle' is wider than 'outer_angle', %g", (double)source->outer_angle);
    }
    if (source->type == LIGHT_DIRECTIONAL && source->size > 90) {
        return FAIL_AT(node_find(given, "size"), error, "a directional light's 'size' is at most 90 degrees");
    }
    const node *aim = node_find(given, "target");
    if (!aim) {
        return true;
    }
    if (node_find(given, "direction")) {
        return FAIL_AT(aim, error, "give a light 'target' or 'direction', not both");
    }
    described->rig.aims = true;
    source->direction = vec3_normalize(vec3_subtract(described->rig.target, source->position));
    return vec3_length(source->direction) > 0 ||
           FAIL_AT(aim, error, "the light's 'target' is the same as its 'position'");
}

const key_table light_keys = {
    .name = "light",
    .noun = "a light",
    .help =
        "A light in the units of KHR_lights_punctual. Points and spots fall off with the square of distance.",
    KEYS(keys),
    .variants = (const char *const[]){"a directional light", "a point light", "a spot light", "a rectangle",
                                      "a disc", NULL},
    .finish = finish_light,
};

static bool read_light(loader *load, const node *given) {
    light_description described = {0};
    light_rig *rig = &described.rig;
    if (!keys_read(&light_keys, given, &described, load->error) ||
        !loader_keep_text(load, described.name, &rig->source.name) ||
        !keyframes_read(load, &light_keys, given, offsetof(light_description, rig), &rig->tracks)) {
        return false;
    }
    light source = rig->source;
    return (rig->tracks.count == 0 || moving_begin_light(load, &source, rig)) &&
           ARRAY_PUSH(load->lights, source, load->error);
}

static bool read_sibling_light(loader *load, const node *given, siblings *group) {
    const contents_mark start = placing_mark(load);
    const dvec3 origin = origin_for(node_point(given, "position"));
    const node *moved = node_measured_from(load, given, "position", origin);
    moved = moved ? node_measured_from(load, moved, "target", origin) : NULL;
    return moved && read_light(load, moved) && siblings_add(load, group, start, origin);
}

bool lights_read(loader *load, const node *list, siblings *group) {
    if (list && load->lights.count + list->count > SCENE_MAX_LIGHTS) {
        return FAIL_AT(list, load->error, "more than the limit of %d lights", SCENE_MAX_LIGHTS);
    }
    for (size_t i = 0; i < node_count(list); i++) {
        if (!read_sibling_light(load, &list->items[i], group)) {
            return false;
        }
    }
    return true;
}

// Where each lamp stands, as a turn from the default view and a height. It does not follow the user's camera,
// so that the light stays put while the camera moves. The ambient light is the fill: any more would wash out
// the shadows.
static const struct lamp {
    const char *name;
    orbit place;
    vec3 color;
    float intensity;
    shadow_method shadows;
    float size;
} studio_rig[] = {
    {"key", {-58, 42}, {1, 0.95F, 0.88F}, 2.6F, SHADOWS_MAP, 3},
    {"rim", {135, 25}, {0.8F, 0.9F, 1}, 0.8F, SHADOWS_NONE, 0},
};

// A room's walls and ceiling would shut out the usual key light.
static const orbit key_into_room = {-16, 14};

#define RIG_ENVIRONMENT_INTENSITY 0.15F

static bool add_rig(loader *load, const subject *seen) {
    for (size_t i = 0; i < COUNT_OF(studio_rig); i++) {
        orbit place =
            seen->is_room && studio_rig[i].shadows == SHADOWS_MAP ? key_into_room : studio_rig[i].place;
        place.azimuth += seen->view.azimuth;
        const light lamp = {.name = studio_rig[i].name,
                            .type = LIGHT_DIRECTIONAL,
                            .color = studio_rig[i].color,
                            .intensity = studio_rig[i].intensity,
                            .direction = vec3_scale(orbit_direction(place), -1),
                            .shadows = studio_rig[i].shadows,
                            .size = studio_rig[i].size};
        if (!ARRAY_PUSH(load->lights, lamp, load->error)) {
            return false;
        }
    }
    return true;
}

// Exporters that write lux and candelas leave the exposure to the viewer, and without it all is white.
static bool check_exposure(const loader *load) {
    enum { BLINDING = 100 };
    const tsr_scene *scene = load->scene;
    const double radius = (double)vec3_length(box_size(scene->bounds)) / 2;
    double brightest = 0;
    for (size_t i = 0; i < load->lights.count; i++) {
        const light *source = &load->lights.items[i];
        const double furthest =
            (double)vec3_length(vec3_subtract(source->position, box_center(scene->bounds))) + radius;
        const double falloff = source->type == LIGHT_DIRECTIONAL || furthest == 0 ? 1 : furthest * furthest;
        const double irradiance = (double)source->intensity * (double)vec3_largest(source->color) / falloff;
        brightest = irradiance > brightest && !light_has_range(source) ? irradiance : brightest;
    }
    return brightest < BLINDING || scene->settings.image.exposure != 0 ||
           context_warn(load->context, load->error, WARNING_OVEREXPOSED,
                        "%s: the model's own lights will turn the picture white; set image.exposure to about "
                        "%.0f, or give the scene 'lights'",
                        scene->path, -portable_log2(brightest / PI));
}

bool lights_add_default(loader *load, const scene_sections *sections, const subject *seen) {
    for (size_t i = 0; i < load->model_lights.count; i++) {
        if (!ARRAY_PUSH(load->lights, load->model_lights.items[i], load->error)) {
            return false;
        }
    }
    if (load->lights.count > 0) {
        return load->model_lights.count == 0 || check_exposure(load);
    }
    load->scene->viewpoint.carries_rig = load->camera_carries_rig;
    if (sections->environment) {
        return add_rig(load, seen);
    }
    tsr_scene *scene = load->scene;
    scene->environment = (environment_light){.intensity = RIG_ENVIRONMENT_INTENSITY};
    return environment_load(load->context, &scene->memory, "studio", &scene->environment, load->error) &&
           add_rig(load, seen);
}
