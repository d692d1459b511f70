// The `image` section.
#include "load/scene/settings.h"

#include "load/scene/values.h"

#include <string.h>

static bool read_background(const key *declared, const node *value, void *field, tsr_error *error) {
    vec4 *background = field;
    *background = (vec4){0};
    if (strcmp(value->text, "transparent") == 0) {
        return true;
    }
    background->w = 1;
    return value_color(declared, value, background, error);
}

static const key_form background_form = {
    "a colour, \"#rrggbb\" or [r, g, b], or transparent",
    "{\"anyOf\": [{\"$ref\": \"#/$defs/color\"}, {\"const\": \"transparent\"}]}", read_background};

#define IMAGE_KEY(member, type) KEY(#member, type, tsr_scene, settings.image.member)

static const key keys[] = {
    {IMAGE_KEY(width, KEY_INTEGER), RANGE(1, TSR_MAX_IMAGE_SIDE), .initial = "1280", .help = "In pixels."},
    {IMAGE_KEY(height, KEY_INTEGER), RANGE(1, TSR_MAX_IMAGE_SIDE), .initial = "720", .help = "In pixels."},
    {IMAGE_KEY(integrator, KEY_CHOICE), CHOICES("raster", "path"), .initial = "raster",
     .help = "`path` is the [path tracer](path-tracing.md): the true light, at a price in time and noise."},
    {IMAGE_KEY(samples, KEY_INTEGER), CHOICES("1", "4", "8", "16"), .initial = "4",
     .help = "Samples a pixel, which smooth edges. A single one is at the pixel's centre."},
    {IMAGE_KEY(background, KEY_SPECIAL), .form = &background_form, RANGE_FROM_ZERO, .initial = "#30343c",
     .help = "Shown as it is, without exposure or the tone curve."},
    {IMAGE_KEY(exposure, KEY_NUMBER), RANGE(-64, 64), .initial = "0",
     .help = "In stops: each doubles the light."},
    {IMAGE_KEY(tonemap, KEY_CHOICE), CHOICES("neutral", "aces", "none"), .initial = "neutral",
     .help = "The tone curve of 8-bit files: Khronos PBR Neutral, ACES, or a clamp."},
    {IMAGE_KEY(anisotropy, KEY_INTEGER), RANGE(1, MAX_ANISOTROPY), .initial = "8",
     .help = "The most look-ups for a texture seen at a slant; 1 is plain trilinear filtering."},
    {IMAGE_KEY(multiscatter, KEY_BOOL), .otherwise = "for the rasterizer, only ambient and environment light",
     .help = "Puts back the light that rough lobes lose; `false` is glTF's equations exactly."},
    {IMAGE_KEY(reflections, KEY_CHOICE), CHOICES("environment", "traced"), .initial = "environment",
     .help = "Whether the rasterizer mirrors the scene's geometry too, by rays."},
    {IMAGE_KEY(culling, KEY_BOOL), .initial = "true",
     .help = "Skips hidden geometry. The pixels are the same either way."},
    {IMAGE_KEY(shading, KEY_CHOICE), CHOICES("deferred", "forward"), .initial = "deferred",
     .help = "Shades only what stays visible, or each surface as it is drawn. The pixels are the same."},
    {IMAGE_KEY(shadow_atlas, KEY_INTEGER), RANGE(64, TSR_MAX_IMAGE_SIDE), .initial = "8192",
     .help = "All shadow maps together have at most this many texels squared."},
    {IMAGE_KEY(point_size, KEY_NUMBER), RANGE(0.1, 64), .initial = "2",
     .help = "The width of points and lines, in pixels."},
    {IMAGE_KEY(layer_sampling, KEY_CHOICE), CHOICES("first", "center"), .initial = "first",
     .help = "`center` takes every layer but the colour at the pixel's centre, and through the ground. With "
             "`first`, ids and what follows from depth have the first sample, and the rest the mean of all."},
    {KEY("fps", KEY_NUMBER, tsr_scene, fps), RANGE(0.001, 10000), .initial = "24",
     .help = "Frames a second, for `--frames`."},
};

const key_table image_keys = {.name = "image", .noun = "'image'", .help = "The picture to make.", KEYS(keys)};

bool image_section_read(loader *load, const node *section) {
    load->scene->settings.image.size_given = node_find(section, "width") || node_find(section, "height");
    load->scene->settings.image.multiscatter_given = node_find(section, "multiscatter") != NULL;
    return keys_read(&image_keys, section, load->scene, load->error);
}
