// The `path` section.
#include "load/scene/keys.h"

#include "scene/path_settings.h"

#define PATH_KEY(member, type) KEY(#member, type, path_settings, member)

static const key keys[] = {
    {PATH_KEY(samples, KEY_INTEGER), RANGE(1, PATH_MAX_SAMPLES), .initial = "64",
     .help =
         "Paths a pixel, spread evenly over its square. Powers of two are the least noisy for their cost."},
    {PATH_KEY(seed, KEY_INTEGER), RANGE(0, INT32_MAX), .initial = "0",
     .help = "Another seed gives independent noise."},
    {PATH_KEY(bounces, KEY_INTEGER), RANGE(0, PATH_MAX_BOUNCES), .initial = "64",
     .help = "The most bounces after the first hit; 0 is direct light alone, with its shadows."},
    {PATH_KEY(noise, KEY_NUMBER), RANGE(0, 1), .initial = "0",
     .help = "Stops a pixel short of `samples` once its `noise` layer and its neighbours' are down to this, "
             "such as 0.02. With 0, none stops."},
};

const key_table path_keys = {.name = "path",
                             .noun = "'path'",
                             .help = "The [path tracer](path-tracing.md), for `image.integrator: path`.",
                             KEYS(keys)};
