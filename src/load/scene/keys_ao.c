// The `ao` section.
#include "load/scene/keys.h"

#include "scene/ao_settings.h"

static const key keys[] = {
    {KEY("method", KEY_CHOICE, ao_settings, method), CHOICES("disc", "bunnell", "traced", "none"),
     .initial = "disc", .help = "How occlusion is computed."},
    {KEY("quality", KEY_CHOICE, ao_settings, quality), CHOICES("draft", "low", "medium", "high", "ultra"),
     .initial = "medium", .help = "Trades time for accuracy."},
    {KEY("distance", KEY_NUMBER, ao_settings, distance), RANGE_FROM_ZERO, .initial = "0",
     .help = "Occluders further away than this are ignored; 0 is unlimited."},
    {KEY("direct", KEY_NUMBER, ao_settings, direct), RANGE(0, 1), .initial = "0",
     .help = "How much occlusion also darkens direct diffuse light."},
    {KEY("bent_normals", KEY_BOOL, ao_settings, bent_normals), .initial = "false",
     .help = "Takes environment light from the directions that are open."},
    {KEY("bounce", KEY_BOOL, ao_settings, bounce), .initial = "false",
     .help = "Adds the light that occluders scatter or emit: one bounce of colour bleeding."},
    {KEY("reflections", KEY_BOOL, ao_settings, reflections), .initial = "false",
     .help = "Shows occluders as blurry reflections."},
    {KEY("directions", KEY_INTEGER, ao_settings, accuracy.directions),
     RANGE(AO_MIN_DIRECTIONS, AO_MAX_DIRECTIONS), .otherwise = "by `quality`",
     .help = "`disc`: the directions that a receiver tells apart."},
    {KEY("disc_angle", KEY_NUMBER, ao_settings, accuracy.disc_angle), RANGE(0.001, 0.5),
     .otherwise = "by `quality`",
     .help = "A cluster becomes one disc when its radius is under this share of its distance."},
    {KEY("spacing", KEY_NUMBER, ao_settings, accuracy.spacing), RANGE(1, 64), .otherwise = "by `quality`",
     .help = "The most pixels between receivers beside an occluder, at 720p; fewer in smaller pictures."},
    {KEY("spread", KEY_NUMBER, ao_settings, accuracy.spread), RANGE(0.01, 4), .otherwise = "by `quality`",
     .help = "Elsewhere, their spacing as a share of the distance to the nearest occluder."},
    {KEY("rays", KEY_INTEGER, ao_settings, accuracy.rays), RANGE(1, AO_MAX_RAYS), .otherwise = "by `quality`",
     .help = "`traced`: the rays from each pixel."},
    {KEY("discs", KEY_CHOICE, ao_settings, discs), CHOICES("poisson", "vertex"), .initial = "poisson",
     .help = "`bunnell`: discs of equal area scattered evenly, or one at each vertex."},
    {KEY("disc_count", KEY_INTEGER, ao_settings, accuracy.disc_count), RANGE(1, AO_MAX_DISCS),
     .otherwise = "by `quality`", .help = "`bunnell`: how many Poisson discs."},
    {KEY("passes", KEY_INTEGER, ao_settings, accuracy.passes), RANGE(1, AO_MAX_PASSES),
     .otherwise = "by `quality`", .help = "`bunnell`: each pass after the first corrects double shadowing."},
};

const key_table ao_keys = {
    .name = "ao",
    .noun = "'ao'",
    .help = "Ambient occlusion, which scales ambient and environment light.",
    KEYS(keys),
};
