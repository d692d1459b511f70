// Environment maps on the shelf. As with textures, the key covers the file's content.
#include "shade/environment.h"
#include "base/confine.h"
#include "base/hash.h"
#include "image/codec.h"
#include "load/textures.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A smaller image is taken for a few colours chosen by hand, whatever its shape.
enum { SMALLEST_PHOTOGRAPH = 64 };

typedef struct kept_environment {
    arena memory;
    const environment_map *map;
} kept_environment;

static void destroy_kept(void *value) {
    kept_environment *kept = value;
    arena_free(&kept->memory);
    free(kept);
}

static const environment_map *create(const tsr_context *context, arena *memory, const file_contents *file,
                                     tsr_error *error) {
    if (!file) {
        return environment_create_studio(context, memory, error);
    }
    tsr_image *image = image_decode(file->bytes, file->size, error);
    const environment_map *map = image ? environment_create(context, memory, image, error) : NULL;
    tsr_image_free(image);
    return map;
}

// With no file, the studio.
static const environment_map *find_or_create(tsr_context *context, const file_contents *file,
                                             tsr_error *error) {
    char key[64] = "environment studio";
    if (file) {
        snprintf(key, sizeof key, "environment %" PRIx64, hash_bytes(0, file->bytes, file->size));
    }
    kept_environment *kept = shelf_find(&context->kept, key);
    if (kept) {
        return kept->map;
    }
    kept = calloc(1, sizeof *kept);
    if (!kept) {
        error_set(error, "out of memory");
        return NULL;
    }
    kept->map = create(context, &kept->memory, file, error);
    if (!kept->map) {
        destroy_kept(kept);
        return NULL;
    }
    return shelf_put(&context->kept, key, kept, destroy_kept, error) ? kept->map : NULL;
}

static bool check_shape(const tsr_context *context, const char *path, const panorama *sky, tsr_error *error) {
    const bool is_plausible = min_int(sky->width, sky->height) < SMALLEST_PHOTOGRAPH ||
                              abs(sky->width - 2 * sky->height) <= sky->width / 16;
    return is_plausible || context_warn(context, error,
                                        "%s: an equirectangular image is twice as wide as it is high, but "
                                        "this is %dx%d; it is stretched to fit",
                                        path, sky->width, sky->height);
}

const environment_map *environment_load(tsr_context *context, const char *source, tsr_error *error) {
    if (strcmp(source, "studio") == 0) {
        return find_or_create(context, NULL, error);
    }
    arena scratch = {0};
    file_contents file;
    const environment_map *map = NULL;
    if (confine_read(context, &scratch, source, &file, error)) {
        map = find_or_create(context, &file, error);
        if (!map) {
            error_prefix(error, "%s: ", source);
        }
    }
    arena_free(&scratch);
    return map && check_shape(context, source, &map->background, error) ? map : NULL;
}
