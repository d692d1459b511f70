#include "load/formats/gltf/textures.h"

#include "load/formats/gltf/uri.h"

// OpenGL's codes.
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static texture_wrap read_wrap(const gltf_object *sampler, const char *key) {
    const size_t code = gltf_size(sampler, key, REPEAT);
    if (code != REPEAT && code != CLAMP_TO_EDGE && code != MIRRORED_REPEAT) {
        gltf_error(sampler, "unknown '%s': %zu", key, code);
    }
    return code == CLAMP_TO_EDGE ? WRAP_CLAMP : code == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static void read_sampler(const gltf_object *sampler, texture_options *options) {
    options->wrap_u = read_wrap(sampler, "wrapS");
    options->wrap_v = read_wrap(sampler, "wrapT");
    options->nearest = gltf_size(sampler, "magFilter", LINEAR) == NEAREST;
    const size_t minifying =
        gltf_size(sampler, "minFilter", options->nearest ? NEAREST_MIPMAP_LINEAR : LINEAR_MIPMAP_LINEAR);
    const bool nearest =
        minifying == NEAREST || minifying == NEAREST_MIPMAP_NEAREST || minifying == NEAREST_MIPMAP_LINEAR;
    options->minification = nearest == options->nearest ? MINIFY_AS_MAGNIFIED
                            : nearest                   ? MINIFY_NEAREST
                                                        : MINIFY_LINEAR;
    options->nearest_level = minifying == NEAREST_MIPMAP_NEAREST || minifying == LINEAR_MIPMAP_NEAREST;
    options->no_mipmaps = minifying == NEAREST || minifying == LINEAR;
}

static bool find_image(gltf_reader *reader, size_t index) {
    model_draft *draft = reader->draft;
    const gltf_object image = gltf_item(&reader->document.root, "images", index);
    const char *path = NULL;
    gltf_view view = {0};
    if (!(gltf_has(&image, "bufferView") ? gltf_read_view(&image, &view)
                                         : gltf_resolve_uri(&image, &path, &view.data))) {
        return false;
    }
    const char *source =
        path ? path : arena_format(&draft->scratch, draft->error, "%s of %s", image.place, draft->path);
    reader->images[index] = (gltf_image){source, view.data};
    return source != NULL;
}

uv_transform_parts gltf_read_uv_transform(const gltf_object *use) {
    const gltf_object transform = gltf_extension(use, "KHR_texture_transform");
    float offset[] = {0, 0};
    float scale[] = {1, 1};
    gltf_numbers(&transform, "offset", offset, COUNT_OF(offset));
    gltf_numbers(&transform, "scale", scale, COUNT_OF(scale));
    return (uv_transform_parts){
        {offset[0], offset[1]}, gltf_number(&transform, "rotation", 0), {scale[0], scale[1]}};
}

// KHR_texture_transform may also choose another set of UVs.
static material_map read_placement(const gltf_object *use) {
    const gltf_object transform = gltf_extension(use, "KHR_texture_transform");
    const size_t set = gltf_size(&transform, "texCoord", gltf_size(use, "texCoord", 0));
    return (material_map){.uv_set = set < MESH_UV_SETS ? (int)set : MESH_UV_SETS,
                          .transform = uv_transform_from_parts(gltf_read_uv_transform(use))};
}

// An extension's image comes before the texture's own, which is there as its fallback.
static size_t choose_image(const gltf_object *given) {
    static const char *const EXTENSIONS[] = {"KHR_texture_basisu", "EXT_texture_webp"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        const gltf_object extension = gltf_extension(given, EXTENSIONS[i]);
        if (gltf_has(&extension, "source")) {
            return gltf_index(&extension, "source", "images");
        }
    }
    return gltf_index(given, "source", "images");
}

bool gltf_want_map(gltf_reader *reader, const gltf_object *use, wanted_map wanted) {
    const gltf_object given = gltf_follow(use, "index", "textures");
    const gltf_object sampler = gltf_follow(&given, "sampler", "samplers");
    const size_t image = choose_image(&given);
    wanted.placement = read_placement(use);
    read_sampler(&sampler, &wanted.request.options);
    if (!use->json || !gltf_require(use, "index")) {
        return gltf_ok(use);
    }
    if (image == GLTF_NONE) {
        return draft_warn(reader->draft, WARNING_MISSING_TEXTURE, "drawn without %s, which has no 'source'",
                          given.place);
    }
    if (wanted.placement.uv_set == MESH_UV_SETS) {
        return draft_warn(reader->draft, WARNING_UNSUPPORTED,
                          "drawn without %s: only the first %d sets of UVs are read", use->place,
                          MESH_UV_SETS);
    }
    const gltf_image *found = &reader->images[image];
    if (!found->source && !find_image(reader, image)) {
        return false;
    }
    wanted.request.source = found->source;
    wanted.request.bytes = found->data.bytes;
    wanted.request.size = found->data.size;
    return draft_want_map(reader->draft, wanted);
}
