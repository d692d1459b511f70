// `tessera bake`: ambient occlusion into a PLY file's vertices, or into a texture.
#include "cli/options.h"

#include <string.h>
#include <strings.h>

static bool is_ply(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".ply") == 0;
}

static bool read_options(const invocation *call, const char *path, tsr_bake_options *options,
                         tsr_error *error) {
    static const char *const for_textures[] = {"--size", "--padding", "--uv-set"};
    for (size_t i = 0; is_ply(path) && i < COUNT_OF(for_textures); i++) {
        if (option_value(call, for_textures[i])) {
            return command_fail(error, "%s is for a texture, and %s is a mesh", for_textures[i], path);
        }
    }
    options->object = option_value(call, "--object");
    options->material = option_value(call, "--material");
    if (option_value(call, "--size")) { // which options_parse has checked
        parse_pair(option_value(call, "--size"), 'x', &options->width, &options->height);
    }
    return option_number(call, "--time", 0, MAX_SECONDS, &options->time, error) &&
           option_integer(call, "--padding", 0, TSR_MAX_BAKE_PADDING, &options->padding, error) &&
           option_integer(call, "--uv-set", 0, 1, &options->uv_set, error) &&
           (is_ply(path) || tsr_image_type_for_path(path, &options->type, error));
}

static bool bake(const invocation *call, const tsr_scene *scene, const tsr_bake_options *options,
                 const char *path, tsr_error *error) {
    if (is_ply(path)) {
        return tsr_bake_vertices(call->context, scene, options, path, error);
    }
    tsr_image *texture = tsr_bake_texture(call->context, scene, options, error);
    const bool written = texture && tsr_image_write(texture, path, error);
    tsr_image_free(texture);
    return written;
}

static exit_status run(const invocation *call, tsr_error *error) {
    const char *path = option_value(call, "--output");
    if (!path) {
        command_fail(error, "bake needs -o FILE: a .ply for vertex colours, or an image for a texture");
        return STATUS_ERROR;
    }
    tsr_bake_options options = tsr_default_bake_options();
    tsr_scene *scene = read_options(call, path, &options, error) ? command_load_scene(call, error) : NULL;
    const bool done = scene && command_may_write(call, path, error) && tsr_check_writable(path, error) &&
                      bake(call, scene, &options, path, error);
    tsr_scene_free(scene);
    return done ? STATUS_SUCCESS : STATUS_ERROR;
}

static const option options[] = {
    {"--output", "FILE", "a .ply gets vertex colours; an image is a texture in UV space", "-o"},
    {"--object", "NAME", "bake only the object with this name or id; the rest still occlude", NULL},
    {"--material", "NAME", "bake only the surfaces with this material", NULL},
    {"--time", "SECONDS", "the moment of an animation (default: 0)", NULL},
    {"--size", "WxH", "the texture's size (default: 1024x1024)", NULL},
    {"--padding", "N", "grow each UV island by N texels (default: 8)", NULL},
    {"--uv-set", "N", "unwrap by the model's UV set 0 or 1 (default: 0)", NULL},
};

const command bake_command = {
    .name = "bake",
    .operands = "INPUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Bake ambient occlusion into vertex colours or a texture.",
    .examples =
        "  tessera bake scan.ply -o shaded.ply\n"
        "  tessera bake room.scene.yaml --object chair --size 2048x2048 --set ao.quality=high -o chair.png\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared_options = SCENE_OPTIONS,
    .run = run,
};
