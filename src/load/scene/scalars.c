#include "load/scene/scalars.h"

#include "load/scene/values.h"

#include <string.h>

enum { RAMP_TEXELS = 257, MAX_COLOR_BARS = 8 };

typedef struct scalars_description {
    const node *property, *label;
    color_scale map;
    vec2 range;
    bool bar;
} scalars_description;

static const key keys[] = {
    {KEY("property", KEY_TEXT, scalars_description, property), .otherwise = "required",
     .help = "A property of a PLY file's vertices or faces, or `values` for those of a caller's mesh."},
    {KEY("map", KEY_CHOICE, scalars_description, map), CHOICES("viridis", "inferno", "coolwarm", "gray"),
     .initial = "viridis", .help = "The colour map."},
    {KEY("range", KEY_PAIR, scalars_description, range), .otherwise = "the least and the greatest",
     .help = "The numbers at the two ends of the map. Those beyond take the end's colour."},
    {KEY("bar", KEY_BOOL, scalars_description, bar), .initial = "true",
     .help = "Draws a colour bar in the picture."},
    {KEY("label", KEY_TEXT, scalars_description, label), .otherwise = "the `property`",
     .help = "What the bar says."},
};

static bool finish_scalars(void *target, const node *given, tsr_error *error) {
    const scalars_description *described = target;
    const node *range = node_find(given, "range");
    if (!described->property || strlen(described->property->text) >= MODEL_PROPERTY_SIZE) {
        return FAIL_AT(given, error, "'scalars' needs a 'property', of at most %d bytes",
                       MODEL_PROPERTY_SIZE - 1);
    }
    return !range || fabsf(described->range.y - described->range.x) >= (float)SCENE_MIN_POSITIVE ||
           FAIL_AT(range, error, "'range' needs two different numbers");
}

const key_table scalars_keys = {
    .name = "scalars",
    .noun = "'scalars'",
    .help = "Shows a number at each vertex or face as a colour, in place of the material's.",
    KEYS(keys),
    .shorthand = true,
    .finish = finish_scalars,
};

bool scalars_request(const node *given, model_options *options, tsr_error *error) {
    scalars_description described = {0};
    if (!keys_read(&scalars_keys, given, &described, error)) {
        return false;
    }
    memcpy(options->property, described.property->text, strlen(described.property->text));
    return true;
}

static vec2 range_since(const loader *load, size_t first) {
    vec2 range = {FLT_MAX, -FLT_MAX};
    for (size_t i = first; i < load->instances.count; i++) {
        const mesh *shape = load->instances.items[i].mesh;
        for (uint32_t vertex = 0; shape->uvs[0] && vertex < shape->vertex_count; vertex++) {
            range = (vec2){min_float(range.x, shape->uvs[0][vertex].x),
                           max_float(range.y, shape->uvs[0][vertex].x)};
        }
    }
    return range.x <= range.y ? range : (vec2){0, 0};
}

static const texture *make_ramp(loader *load, color_scale scale) {
    uint8_t texels[RAMP_TEXELS][3];
    for (int i = 0; i < RAMP_TEXELS; i++) {
        color_scale_at(scale, (float)i / (RAMP_TEXELS - 1), texels[i]);
    }
    const tsr_image ramp = {RAMP_TEXELS, 1, 3, TSR_UINT8, .pixels = texels};
    const texture_options options = {.wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP, .no_mipmaps = true};
    return texture_create(load->context, &load->scene->memory, &ramp, options, load->error);
}

// The ends of the range fall on the middles of the first and last texels. With no range, all is in the
// middle.
static uv_transform ramp_transform(vec2 range) {
    const double span = (double)range.y - (double)range.x;
    const double slope = fabs(span) >= SCENE_MIN_POSITIVE ? (RAMP_TEXELS - 1) / (RAMP_TEXELS * span) : 0;
    return (uv_transform){
        .u_axis = {(float)slope, 0},
        .offset = {slope != 0 ? (float)(0.5 / RAMP_TEXELS - (double)range.x * slope) : 0.5F, 0.5F}};
}

static bool add_bar(loader *load, const node *given, const scalars_description *described) {
    tsr_scene *scene = load->scene;
    color_bar bar = {.scale = described->map, .low = described->range.x, .high = described->range.y};
    const node *label = described->label ? described->label : described->property;
    bar.label = arena_format(&scene->memory, load->error, "%s", label->text);
    if (!bar.label) {
        return false;
    }
    for (size_t i = 0; i < scene->color_bar_count; i++) {
        const color_bar *other = &scene->color_bars[i];
        if (other->scale == bar.scale && other->low == bar.low && other->high == bar.high &&
            strcmp(other->label, bar.label) == 0) {
            return true;
        }
    }
    if (scene->color_bar_count == MAX_COLOR_BARS) {
        return FAIL_AT(given, load->error,
                       "more than the limit of %d colour bars; give objects one 'range', or 'bar: false'",
                       MAX_COLOR_BARS);
    }
    scene->color_bars = scene->color_bars ? scene->color_bars
                                          : ARENA_NEW(&scene->memory, color_bar, MAX_COLOR_BARS, load->error);
    if (scene->color_bars) {
        scene->color_bars[scene->color_bar_count++] = bar;
    }
    return scene->color_bars != NULL;
}

static bool has_maps(const loader *load, const material *surface) {
    for (size_t i = 0; i < load->maps.count; i++) {
        for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
            if (load->maps.items[i].destination == &surface->maps[slot]) {
                return true;
            }
        }
    }
    return false;
}

bool scalars_apply(loader *load, const node *given, size_t first) {
    scalars_description described = {0};
    const material *base = load->instances.items[first].material;
    if (!keys_read(&scalars_keys, given, &described, load->error)) {
        return false;
    }
    if (base->rig || has_maps(load, base)) {
        return FAIL_AT(given, load->error,
                       "an object with 'scalars' cannot have a material with maps or keyframes");
    }
    described.range = node_find(given, "range") ? described.range : range_since(load, first);
    material *shown = arena_copy(&load->scene->memory, base, 1, sizeof *base, load->error);
    const texture *ramp = shown ? make_ramp(load, described.map) : NULL;
    if (!ramp) {
        return false;
    }
    shown->color = vec3_splat(1);
    shown->maps[MAP_COLOR] = (material_map){.texture = ramp, .transform = ramp_transform(described.range)};
    for (size_t i = first; i < load->instances.count; i++) {
        load->instances.items[i].material = shown;
    }
    return !described.bar || add_bar(load, given, &described);
}
