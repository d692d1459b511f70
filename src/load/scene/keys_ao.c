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
};

const key_table ao_keys = {
    .name = "ao",
    .noun = "'ao'",
    .help = "Ambient occlusion, which scales ambient and environment light.",
    KEYS(keys),
};
