// Environment maps in the cache. As with textures, the key covers the file's content.
#include "shade/environment.h"
#include "base/hash.h"
#include "load/image_source.h"
#include "load/textures.h"

#include <string.h>

// A smaller image is taken for a few colours chosen by hand, whatever its shape.
enum { SMALLEST_PHOTOGRAPH = 64 };

static environment_map *create(const tsr_context *context, arena *memory, image_source *file, bool shadows,
                               tsr_error *error) {
    if (!file) {
        return environment_create_studio(context, memory, shadows, error);
    }
    const tsr_image *image = image_source_pixels(file, error);
    return image ? environment_create(context, memory, image, shadows, error) : NULL;
}

// With no file, the studio.
static bool find_or_create(tsr_context *context, arena *holder, image_source *file, environment_light *sky,
                           tsr_error *error) {
    const cache_key key = {"environment", hash_pair(file ? file->hash : 1, sky->shadows)};
    cache_entry *entry = cache_open(&context->cache, holder, key, error);
    if (entry && !entry->value) {
        entry->value = create(context, &entry->memory, file, sky->shadows, error);
    }
    sky->map = entry ? entry->value : NULL;
    sky->map_fingerprint = key.hash;
    return sky->map != NULL;
}

static bool check_shape(const tsr_context *context, const char *path, const panorama *sky, tsr_error *error) {
    const bool is_plausible = min_int(sky->width, sky->height) < SMALLEST_PHOTOGRAPH ||
                              abs(sky->width - 2 * sky->height) <= sky->width / 16;
    return is_plausible || context_warn(context, error, WARNING_PANORAMA_SHAPE,
                                        "%s: an equirectangular image is twice as wide as it is high, but "
                                        "this is %dx%d; it is stretched to fit",
                                        path, sky->width, sky->height);
}

bool environment_load(tsr_context *context, arena *holder, const char *source, environment_light *sky,
                      tsr_error *error) {
    if (strcmp(source, "studio") == 0) {
        return find_or_create(context, holder, NULL, sky, error);
    }
    image_source file = {0};
    const bool done =
        image_source_open(context, source, &file, error) &&
        (find_or_create(context, holder, &file, sky, error) || FAIL_WITHIN(error, "%s: ", source));
    image_source_close(&file);
    return done && check_shape(context, source, &sky->map->background, error);
}
