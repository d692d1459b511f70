// The `image` section.
#include "load/scene/settings.h"

#include "image/image.h"
#include "load/image_source.h"
#include "load/scene/values.h"

#include <string.h>

// `nothing` is the word for no colour.
static bool read_optional_color(const key *declared, const node *value, const char *nothing, void *field,
                                tsr_error *error) {
    vec4 *background = field;
    *background = (vec4){0};
    if (strcmp(value->text, nothing) == 0) {
        return true;
    }
    background->w = 1;
    return value_color(declared, value, background, error);
}

static bool read_background(const key *declared, const node *value, void *field, tsr_error *error) {
    return read_optional_color(declared, value, "transparent", field, error);
}

static bool read_backfaces(const key *declared, const node *value, void *field, tsr_error *error) {
    return read_optional_color(declared, value, "none", field, error);
}

// The file is read once the other keys are known.
static bool check_path(const key *declared, const node *value, void *field, tsr_error *error) {
    (void)field;
    return value->text[0] || value_refuse(declared, value, error);
}

static const key_form path_form = {"a path", "{\"type\": \"string\"}", check_path};
static const key_form backfaces_form = {"a colour, \"#rrggbb\" or [r, g, b], or none",
                                        "{\"anyOf\": [{\"$ref\": \"#/$defs/color\"}, {\"const\": \"none\"}]}",
                                        read_backfaces};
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
    {KEY("background_image", KEY_SPECIAL, tsr_scene, photo), .form = &path_form,
     .help = "A photo to show behind the scene, as it is. It covers the picture, whose size is the photo's "
             "unless one is given."},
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
    {IMAGE_KEY(edges, KEY_CHOICE), CHOICES("none", "all", "feature"), .initial = "none",
     .help = "Draws the sides of the file's own polygons, or only creases, borders and non-manifold edges."},
    {IMAGE_KEY(edge_color, KEY_COLOR), RANGE_FROM_ZERO, .initial = "#101010", .help = "Shown as it is."},
    {IMAGE_KEY(edge_width, KEY_NUMBER), RANGE(0.1, 16), .initial = "1.25", .help = "In pixels."},
    {IMAGE_KEY(edge_angle, KEY_NUMBER), RANGE(0, 180), .initial = "30",
     .help = "Faces that meet at more degrees than this make a `feature` edge."},
    {IMAGE_KEY(backfaces, KEY_SPECIAL), .form = &backfaces_form, RANGE_FROM_ZERO, .initial = "none",
     .help = "Draws back faces in this colour, exactly and unlit, even where the material culls them."},
    {IMAGE_KEY(unlit, KEY_CHOICE), CHOICES("toned", "exact"), .initial = "toned",
     .help =
         "Whether unlit materials go through exposure and the tone curve, or show exactly their colours."},
    {KEY("fps", KEY_NUMBER, tsr_scene, fps), RANGE(0.001, 10000), .initial = "24",
     .help = "Frames a second, for `--frames`."},
};

const key_table image_keys = {.name = "image", .noun = "'image'", .help = "The picture to make.", KEYS(keys)};

static bool read_photo(loader *load, const node *name) {
    tsr_scene *scene = load->scene;
    image_settings *image = &scene->settings.image;
    const char *path = node_path(&load->store.memory, name, load->error);
    image_source file = {0};
    if (path && image_source_open(load->context, path, &file, load->error)) {
        const tsr_image *pixels = image_source_pixels(&file, load->error);
        scene->photo = pixels ? image_copy(&scene->memory, pixels, load->error) : NULL;
        if (!scene->photo) {
            error_prefix(load->error, "%s: ", path);
        }
    }
    image_source_close(&file);
    if (!scene->photo) {
        return FAIL_FROM(name, load->error);
    }
    image->photo_fingerprint = (uint32_t)file.hash;
    image->background.w = 1;
    if (!image->size_given) {
        image->width = scene->photo->width;
        image->height = scene->photo->height;
        image->size_given = true;
    }
    return true;
}

bool image_section_read(loader *load, const node *section) {
    load->scene->settings.image.size_given = node_find(section, "width") || node_find(section, "height");
    load->scene->settings.image.multiscatter_given = node_find(section, "multiscatter") != NULL;
    const node *photo = node_find(section, "background_image");
    return keys_read(&image_keys, section, load->scene, load->error) && (!photo || read_photo(load, photo));
}
