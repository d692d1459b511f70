// The `ambient`, `environment` and `ground` sections.
#include "load/scene/settings.h"

#include "load/scene/extent.h"
#include "load/scene/keyframes.h"
#include "load/textures.h"
#include "mesh/shapes.h"
#include "scene/simulation.h"

#include <string.h>

// The ground's side, as a multiple of the scene's diagonal: room for the shadows of a low sun.
#define GROUND_SPAN 8.0F

typedef struct environment_section {
    const node *map;
    environment_light light;
} environment_section;

typedef struct ground_section {
    bool enabled;
    float height, size;
} ground_section;

static const key ambient[] = {
    {KEY("color", KEY_COLOR, ambient_light, color), .keyable = true, RANGE_FROM_ZERO, .initial = "[1, 1, 1]",
     .help = "Its tint."},
    {KEY("intensity", KEY_NUMBER, ambient_light, intensity), .keyable = true, RANGE_FROM_ZERO,
     .initial = "0.4", .help = "What an open, white, diffuse surface shows."},
};

const key_table ambient_keys = {
    .name = "ambient", .noun = "'ambient'", .help = "Uniform light from all around.", KEYS(ambient)};

static const key environment[] = {
    {KEY("map", KEY_TEXT, environment_section, map), .otherwise = "`studio`",
     .help = "The path of an equirectangular image, `studio` for the built-in one, or `none`."},
    {KEY("intensity", KEY_NUMBER, environment_section, light.intensity), .keyable = true, RANGE_FROM_ZERO,
     .initial = "1", .help = "Multiplies the image."},
    {KEY("rotation", KEY_NUMBER, environment_section, light.rotation), .keyable = true, .initial = "0",
     .help = "Degrees about +Y."},
    {KEY("background", KEY_BOOL, environment_section, light.background), .initial = "false",
     .help = "Shows the image behind the scene, in place of `image.background`."},
    {KEY("shadows", KEY_BOOL, environment_section, light.shadows), .initial = "false",
     .help =
         "Makes the image's sun and lamps cast soft shadows in the rasterizer, with the same light in all."},
};

const key_table environment_keys = {
    .name = "environment",
    .noun = "'environment'",
    .help = "Light from a panorama, which adds to the ambient light and shows in reflections.",
    KEYS(environment),
    .shorthand = true,
};

static const key ground[] = {
    {KEY("enabled", KEY_BOOL, ground_section, enabled), .initial = "true", .help = "Whether it is there."},
    {KEY("height", KEY_NUMBER, ground_section, height), .otherwise = "the scene's lowest point",
     .help = "Its place along Y."},
    {KEY("size", KEY_NUMBER, ground_section, size), RANGE_POSITIVE,
     .otherwise = "8 times the scene's diagonal", .help = "The length of its sides."},
};

const key_table ground_keys = {
    .name = "ground",
    .noun = "'ground'",
    .help = "A floor that is invisible but for the shadows and ambient occlusion that fall on it.",
    KEYS(ground),
    .shorthand = true,
};

bool environment_section_read(loader *load, const node *section) {
    environment_section given = {0};
    if (!keys_read(&environment_keys, section, &given, load->error) ||
        !keyframes_read(load, &environment_keys, section, offsetof(environment_section, light),
                        &load->moves.environment)) {
        return false;
    }
    const char *source = given.map ? given.map->text : "studio";
    if (section && strcmp(source, "none") != 0) {
        if (strcmp(source, "studio") != 0) {
            source = node_path(&load->store.memory, given.map, load->error);
        }
        if (!source ||
            !environment_load(load->context, &load->scene->memory, source, &given.light, load->error)) {
            return FAIL_FROM(given.map ? given.map : section, load->error);
        }
    }
    given.light.background = given.light.background && given.light.map;
    load->scene->environment = given.light;
    return true;
}

// Unlike the scene's own diagonal, this stays the same when something small is added far away.
static float largest_diagonal(const loader *load) {
    float largest = (float)SCENE_MIN_POSITIVE;
    for (size_t i = 0; i < load->instances.count; i++) {
        const instance *placed = &load->instances.items[i];
        largest = max_float(
            largest, vec3_length(box_size(affine_box(placed->world_from_object, placed->mesh->bounds))));
    }
    return largest;
}

bool ground_section_read(loader *load, const node *section) {
    ground_section given = {0};
    if (!keys_read(&ground_keys, section, &given, load->error)) {
        return false;
    }
    if (!section || !given.enabled || load->instances.count == 0) {
        return true;
    }
    const box bounds =
        box_union(extent_box(load->instances.items, load->instances.count), load->moves.travel);
    const float diagonal = max_float(vec3_length(box_size(bounds)), (float)SCENE_MIN_POSITIVE);
    vec3 center = box_center(bounds);
    // A hair's breadth down, so that it does not fight a flat base for the same pixels.
    center.y = node_find(section, "height")
                   ? (float)((double)given.height - load->scene->origin.y)
                   : bounds.low.y - min_float(largest_diagonal(load), diagonal) * 1e-4F;

    arena *memory = &load->scene->memory;
    const shape_options plane = {.kind = SHAPE_PLANE,
                                 .size = vec3_splat(given.size > 0 ? given.size : diagonal * GROUND_SPAN)};
    material catcher = material_default();
    catcher.shadow_only = true;
    catcher.double_sided = false;
    const instance floor = {.mesh = shape_create(load->context, memory, &plane, load->error),
                            .material = arena_copy(memory, &catcher, 1, sizeof catcher, load->error),
                            .world_from_object = affine_translation(center),
                            .object_id = (uint32_t)load->objects.count + 1,
                            .receives_shadows = true,
                            .collider = COLLIDER_PLANE};
    const scene_object entry = {.source = "ground"};
    return floor.mesh && floor.material && ARRAY_PUSH(load->instances, floor, load->error) &&
           ARRAY_PUSH(load->objects, entry, load->error);
}
