#include "load/scene/material_keys.h"

#include "mesh/mesh.h"

const char *const pattern_names[] = {"none", "bricks", "cobbles", "checker", "noise", NULL};

static bool require_file(void *target, const node *given, tsr_error *error) {
    return ((const map_description *)target)->file || FAIL_AT(given, error, "a map needs a 'file'");
}

static const key one_map[] = {
    {KEY("file", KEY_TEXT, map_description, file), .otherwise = "required",
     .help = "An image's path, `builtin:PATTERN/MAP` such as `builtin:bricks/height`, or `none`."},
    {KEY("channel", KEY_CHOICE, map_description, channel), CHOICES("red", "green", "blue", "alpha"),
     .initial = "red", .help = "What a map of single values takes from the image."},
    {KEY("wrap", KEY_CHOICE, map_description, wrap), CHOICES("repeat", "clamp", "mirror"),
     .initial = "repeat", .help = "What lies beyond the image's edges."},
    {KEY("filter", KEY_CHOICE, map_description, filter), CHOICES("linear", "nearest"), .initial = "linear",
     .help = "Whether texels blend into each other."},
    {KEY("mipmaps", KEY_BOOL, map_description, mipmaps), .initial = "true",
     .help = "Averages the image where it is seen small."},
    {KEY("uv_set", KEY_INTEGER, map_description, uv_set), RANGE(0, MESH_UV_SETS - 1), .initial = "0",
     .help = "Which of the mesh's texture coordinates it follows."},
};

const key_table map_keys = {
    .name = "map",
    .noun = "a map",
    .help = "An image on a material. (0, 0) is its top left.",
    KEYS(one_map),
    .shorthand = true,
    .finish = require_file,
};

static bool require_map(void *target, const node *given, tsr_error *error) {
    return ((const wrinkle_description *)target)->map || FAIL_AT(given, error, "a wrinkle needs a 'map'");
}

static const key one_wrinkle[] = {
    {KEY("map", KEY_SECTION, wrinkle_description, map), .table = &map_keys, .otherwise = "required",
     .help = "A normal map in tangent space."},
    {KEY("weight", KEY_NUMBER, wrinkle_description, weight), RANGE(-100, 100), .keyable = true,
     .initial = "1", .help = "Scales its slopes."},
};

const key_table wrinkle_keys = {
    .name = "wrinkle",
    .noun = "a wrinkle",
    .help = "A normal map whose slopes add to those of a material's `normal_map`.",
    KEYS(one_wrinkle),
    .finish = require_map,
};

#define SURFACE_KEY(member, type) KEY(#member, type, material_description, values.surface.member)
#define VALUE_KEY(member, type) KEY(#member, type, material_description, values.member), .keyable = true
#define OWN_KEY(member, type) KEY(#member, type, material_description, member)
#define MAP_KEY(name, slot) KEY(name, KEY_SECTION, material_description, maps[slot]), .table = &map_keys

static const key keys[] = {
    {OWN_KEY(base, KEY_TEXT), .help = "A named material whose keys this one starts from."},
    {OWN_KEY(pattern, KEY_CHOICE), .choices = pattern_names, .initial = "none",
     .help =
         "A built-in pattern, for whichever of `color_map`, `normal_map` and `height_map` are not given."},
    {SURFACE_KEY(color, KEY_COLOR), .keyable = true, RANGE_FROM_ZERO, .initial = "[0.5, 0.5, 0.5]",
     .help = "The base colour. With a `color_map` or vertex colours the default is white."},
    {MAP_KEY("color_map", MAP_COLOR), .help = "Multiplies `color`."},
    {SURFACE_KEY(metallic, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "1 for bare metal. With a `metallic_map` the default is 1."},
    {MAP_KEY("metallic_map", MAP_METALLIC), .help = "Multiplies `metallic`."},
    {SURFACE_KEY(roughness, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0.5",
     .help = "0 is polished and 1 matt. With a `roughness_map` the default is 1."},
    {MAP_KEY("roughness_map", MAP_ROUGHNESS), .help = "Multiplies `roughness`."},
    {SURFACE_KEY(emissive, KEY_COLOR), .keyable = true, RANGE_FROM_ZERO, .initial = "[0, 0, 0]",
     .help = "The surface's own glow. With an `emissive_map` the default is white."},
    {VALUE_KEY(emissive_strength, KEY_NUMBER), RANGE_FROM_ZERO, .initial = "1",
     .help = "Multiplies `emissive`."},
    {MAP_KEY("emissive_map", MAP_EMISSIVE), .help = "Multiplies `emissive`."},
    {MAP_KEY("occlusion_map", MAP_OCCLUSION), .help = "Baked ambient occlusion."},
    {SURFACE_KEY(occlusion_strength, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "1",
     .help = "How much of the `occlusion_map` shows."},
    {SURFACE_KEY(ior, KEY_NUMBER), .keyable = true, RANGE(0, 1000), .initial = "1.5",
     .help = "The index of refraction, from 1 up. 0 stands for infinity, as in glTF."},
    {SURFACE_KEY(specular, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "1",
     .help = "Scales a non-metal's reflection; with 0 it is purely Lambertian."},
    {MAP_KEY("specular_map", MAP_SPECULAR), .help = "Multiplies `specular`."},
    {SURFACE_KEY(specular_color, KEY_COLOR), .keyable = true, RANGE_FROM_ZERO, .initial = "[1, 1, 1]",
     .help = "Tints a non-metal's reflection at normal incidence."},
    {MAP_KEY("specular_color_map", MAP_SPECULAR_COLOR), .help = "Multiplies `specular_color`."},
    {SURFACE_KEY(transmission, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "1 makes a non-metal glass, tinted by `color` at each surface."},
    {MAP_KEY("transmission_map", MAP_TRANSMISSION),
     .help = "Multiplies `transmission`, whose default is then 1."},
    {SURFACE_KEY(thickness, KEY_NUMBER), .keyable = true, RANGE_FROM_ZERO, .initial = "0",
     .help = "0 is a thin wall. Above 0 the mesh is a solid, and rays measure it; the value, in the mesh's "
             "units, serves where they cannot."},
    {MAP_KEY("thickness_map", MAP_THICKNESS), .help = "Multiplies `thickness`, whose default is then 1."},
    {SURFACE_KEY(attenuation_color, KEY_COLOR), .keyable = true, RANGE(0, 1), .initial = "[1, 1, 1]",
     .help = "What is left of white light after `attenuation_distance` within a solid."},
    {SURFACE_KEY(attenuation_distance, KEY_NUMBER), .keyable = true, RANGE_POSITIVE,
     .otherwise = "nothing is absorbed", .help = "In world units."},
    {SURFACE_KEY(dispersion, KEY_NUMBER), .keyable = true, RANGE(0, 1000), .initial = "0",
     .help = "Splits light into colours within a solid: 20 over the Abbe number."},
    {SURFACE_KEY(diffuse_transmission, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "The share of diffuse light that goes through, as in a leaf."},
    {MAP_KEY("diffuse_transmission_map", MAP_DIFFUSE_TRANSMISSION),
     .help = "Multiplies `diffuse_transmission`, whose default is then 1."},
    {SURFACE_KEY(diffuse_transmission_color, KEY_COLOR), .keyable = true, RANGE(0, 1), .initial = "[1, 1, 1]",
     .help = "Tints that light, in place of `color`."},
    {MAP_KEY("diffuse_transmission_color_map", MAP_DIFFUSE_TRANSMISSION_COLOR),
     .help = "Multiplies `diffuse_transmission_color`."},
    {SURFACE_KEY(clearcoat, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "A layer of varnish over everything else."},
    {MAP_KEY("clearcoat_map", MAP_CLEARCOAT), .help = "Multiplies `clearcoat`, whose default is then 1."},
    {SURFACE_KEY(clearcoat_roughness, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "The coat's own roughness."},
    {MAP_KEY("clearcoat_roughness_map", MAP_CLEARCOAT_ROUGHNESS),
     .help = "Multiplies `clearcoat_roughness`, whose default is then 1."},
    {MAP_KEY("clearcoat_normal_map", MAP_CLEARCOAT_NORMAL), .otherwise = "the mesh's normal",
     .help = "The coat's own normal map, in tangent space."},
    {SURFACE_KEY(clearcoat_normal_strength, KEY_NUMBER), .keyable = true, RANGE(0, 100), .initial = "1",
     .help = "Scales the slopes of the `clearcoat_normal_map`."},
    {SURFACE_KEY(sheen_color, KEY_COLOR), .keyable = true, RANGE(0, 1), .initial = "[0, 0, 0]",
     .help = "The glow of fibres at the edges of cloth."},
    {MAP_KEY("sheen_color_map", MAP_SHEEN_COLOR),
     .help = "Multiplies `sheen_color`, whose default is then white."},
    {SURFACE_KEY(sheen_roughness, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "How far it spreads from the edges."},
    {MAP_KEY("sheen_roughness_map", MAP_SHEEN_ROUGHNESS),
     .help = "Multiplies `sheen_roughness`, whose default is then 1."},
    {SURFACE_KEY(anisotropy, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "Stretches highlights along the tangent, as on brushed metal."},
    {MAP_KEY("anisotropy_map", MAP_ANISOTROPY),
     .help = "Red and green are that direction in tangent space. Blue multiplies `anisotropy`, whose default "
             "is then 1."},
    {SURFACE_KEY(anisotropy_rotation, KEY_NUMBER), .keyable = true, .initial = "0",
     .help = "Degrees to turn that direction, from +u towards the top of the image."},
    {SURFACE_KEY(iridescence, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0",
     .help = "A thin film, as of soap or oil, on the specular lobe."},
    {MAP_KEY("iridescence_map", MAP_IRIDESCENCE),
     .help = "Multiplies `iridescence`, whose default is then 1."},
    {SURFACE_KEY(iridescence_ior, KEY_NUMBER), .keyable = true, RANGE(1, 1000), .initial = "1.3",
     .help = "The film's index of refraction."},
    {SURFACE_KEY(iridescence_thickness, KEY_NUMBER), .keyable = true, RANGE(0, 1e6), .initial = "400",
     .help = "In nanometres."},
    {MAP_KEY("iridescence_thickness_map", MAP_IRIDESCENCE_THICKNESS),
     .help = "Runs from `iridescence_thickness_min` at black to `iridescence_thickness` at white."},
    {SURFACE_KEY(iridescence_thickness_min, KEY_NUMBER), .keyable = true, RANGE(0, 1e6), .initial = "100",
     .help = "In nanometres."},
    {SURFACE_KEY(alpha, KEY_CHOICE), CHOICES("opaque", "mask", "blend"),
     .otherwise =
         "`mask` with an `alpha_cutoff`, `blend` with an `opacity` below 1 or an `opacity_map`, else "
         "`opaque`",
     .help = "Whether opacity is ignored, cuts holes, or shows what is behind."},
    {SURFACE_KEY(opacity, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "1",
     .help = "0 is invisible."},
    {MAP_KEY("opacity_map", MAP_OPACITY), .otherwise = "the `color_map`'s alpha",
     .help = "Multiplies `opacity`."},
    {SURFACE_KEY(alpha_cutoff, KEY_NUMBER), .keyable = true, RANGE(0, 1), .initial = "0.5",
     .help = "A mask has holes where the opacity is below this."},
    {SURFACE_KEY(double_sided, KEY_BOOL), .initial = "true", .help = "Whether back faces are drawn."},
    {SURFACE_KEY(unlit, KEY_BOOL), .initial = "false",
     .help = "Shows its colour whatever the light; `image.unlit` says if exactly."},
    {SURFACE_KEY(shadow_only, KEY_BOOL), .initial = "false",
     .help = "Invisible but for the shadows and ambient occlusion that fall on it."},
    {MAP_KEY("normal_map", MAP_NORMAL), .otherwise = "derived from the `height_map`",
     .help = "Fine detail in the surface's direction."},
    {SURFACE_KEY(normal_strength, KEY_NUMBER), .keyable = true, RANGE(0, 100), .initial = "1",
     .help = "Scales the slopes of the `normal_map`."},
    {SURFACE_KEY(normal_green, KEY_CHOICE), CHOICES("up", "down"), .initial = "up",
     .help = "Which way green points in the image: `up` for OpenGL and glTF maps, `down` for DirectX."},
    {SURFACE_KEY(normal_space, KEY_CHOICE), CHOICES("tangent", "object"), .initial = "tangent",
     .help = "The axes of the `normal_map`."},
    {OWN_KEY(wrinkles, KEY_LIST), .table = &wrinkle_keys,
     .help = "Up to four more normal maps, blended in by weights."},
    {MAP_KEY("height_map", MAP_HEIGHT),
     .help = "White lies on the surface, and black `height_scale` below it."},
    {SURFACE_KEY(height_scale, KEY_NUMBER), RANGE_FROM_ZERO, .initial = "0.02",
     .help = "In world units, whatever the object's `scale`."},
    {SURFACE_KEY(relief, KEY_CHOICE), CHOICES("none", "parallax", "steep", "occlusion", "displace"),
     .initial = "occlusion", .help = "How the `height_map` shows."},
    {SURFACE_KEY(relief_steps, KEY_INTEGER), RANGE(0, 1024), .initial = "0",
     .help = "The number of layers that a view ray steps through; 0 adapts it to the view."},
    {OWN_KEY(relief_shadows, KEY_BOOL), .otherwise = "only from lights that cast shadows",
     .help = "Whether the relief shadows itself."},
    {SURFACE_KEY(relief_cavity, KEY_NUMBER), RANGE(0, 1), .initial = "1",
     .help = "How much `occlusion` relief darkens ambient light in its hollows."},
    {OWN_KEY(uv_scale, KEY_PAIR), .initial = "1", .help = "How many times the maps repeat, along u and v."},
    {OWN_KEY(uv_rotation, KEY_NUMBER), .initial = "0",
     .help = "Degrees to turn the scaled coordinates, as in KHR_texture_transform."},
    {VALUE_KEY(uv_offset, KEY_PAIR), .initial = "0", .help = "Added to the coordinates last."},
};

static bool check_ior(void *target, const node *given, tsr_error *error) {
    const float ior = ((const material_description *)target)->values.surface.ior;
    return ior == 0 || ior >= 1 ||
           FAIL_AT(node_find(given, "ior"), error, "'ior' is at least 1, or 0 for infinity, but is %g",
                   (double)ior);
}

const key_table material_keys = {
    .name = "material",
    .noun = "a material",
    .help = "What a surface is made of, in glTF's metallic-roughness model and its extensions, with relief.",
    KEYS(keys),
    .shorthand = true,
    .finish = check_ior,
};
