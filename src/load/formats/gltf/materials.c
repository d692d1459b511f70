// glTF's materials, with their textures, samplers and images.
#include "load/formats/gltf/gltf.h"

// OpenGL's codes.
enum {
    NEAREST = 9728,
    LINEAR = 9729,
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

static texture_options read_sampler(const gltf_object *sampler) {
    const size_t minifying = gltf_size(sampler, "minFilter", LINEAR_MIPMAP_LINEAR);
    return (texture_options){.wrap_u = read_wrap(sampler, "wrapS"),
                             .wrap_v = read_wrap(sampler, "wrapT"),
                             .nearest = gltf_size(sampler, "magFilter", LINEAR) == NEAREST,
                             .no_mipmaps = minifying == NEAREST || minifying == LINEAR};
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

// KHR_texture_transform: scale, then turn, then offset. It may also choose another set of UVs.
static material_map read_placement(const gltf_object *use) {
    const gltf_object transform = gltf_extension(use, "KHR_texture_transform");
    float offset[] = {0, 0};
    float scale[] = {1, 1};
    gltf_numbers(&transform, "offset", offset, COUNT_OF(offset));
    gltf_numbers(&transform, "scale", scale, COUNT_OF(scale));
    const double angle = (double)gltf_number(&transform, "rotation", 0);
    const float sine = (float)portable_sin(angle);
    const float cosine = (float)portable_cos(angle);
    const size_t set = gltf_size(&transform, "texCoord", gltf_size(use, "texCoord", 0));
    return (material_map){.uv_set = set < MESH_UV_SETS ? (int)set : MESH_UV_SETS,
                          .transform = {.u_axis = {scale[0] * cosine, -scale[0] * sine},
                                        .v_axis = {scale[1] * sine, scale[1] * cosine},
                                        .offset = {offset[0], offset[1]}}};
}

// Where a slot's map is named, and what it takes from the image.
typedef struct map_source {
    const char *holder; // a member of the material; NULL: the material itself
    const char *key;
    texture_channel channel;
    map_guess guess;
    map_slot slot;
} map_source;

#define PBR "pbrMetallicRoughness"

static const map_source CORE_MAPS[] = {
    {PBR, "baseColorTexture", .slot = MAP_COLOR},
    {PBR, "baseColorTexture", CHANNEL_ALPHA, .slot = MAP_OPACITY},
    {PBR, "metallicRoughnessTexture", CHANNEL_BLUE, .slot = MAP_METALLIC},
    {PBR, "metallicRoughnessTexture", CHANNEL_GREEN, .slot = MAP_ROUGHNESS},
    {NULL, "occlusionTexture", CHANNEL_RED, .slot = MAP_OCCLUSION},
    {NULL, "normalTexture", .slot = MAP_NORMAL},
    {NULL, "emissiveTexture", .slot = MAP_EMISSIVE},
};

// The importer's place for the maps that other formats have.
static const map_source IMPORTED_MAPS[] = {
    {"extras", "opacityTexture", CHANNEL_ALPHA, GUESS_ALPHA_OR_GREY, MAP_OPACITY},
    {"extras", "metallicTexture", CHANNEL_GREEN, .slot = MAP_METALLIC},
    {"extras", "roughnessTexture", CHANNEL_GREEN, .slot = MAP_ROUGHNESS},
    {"extras", "bumpTexture", .guess = GUESS_NORMAL_OR_HEIGHT, .slot = MAP_NORMAL},
};

static bool want_map(gltf_reader *reader, const gltf_object *use, material *surface,
                     const map_source *source) {
    const gltf_object given = gltf_follow(use, "index", "textures");
    const gltf_object sampler = gltf_follow(&given, "sampler", "samplers");
    const size_t image = gltf_index(&given, "source", "images");
    wanted_map wanted = {surface, source->slot, read_placement(use), .guess = source->guess,
                         .request.options = read_sampler(&sampler)};
    if (!use->json || !gltf_require(use, "index")) {
        return gltf_ok(use);
    }
    if (image == GLTF_NONE) {
        return draft_warn(reader->draft, "drawn without %s, which has no 'source'", given.place);
    }
    if (wanted.placement.uv_set == MESH_UV_SETS) {
        return draft_warn(reader->draft, "drawn without %s: only the first %d sets of UVs are read",
                          use->place, MESH_UV_SETS);
    }
    const gltf_image *found = &reader->images[image];
    if (!found->source && !find_image(reader, image)) {
        return false;
    }
    wanted.request.source = found->source;
    wanted.request.bytes = found->data.bytes;
    wanted.request.size = found->data.size;
    wanted.request.options.channel = source->channel;
    return draft_want_map(reader->draft, wanted);
}

static bool want_maps(gltf_reader *reader, const gltf_object *given, material *surface,
                      const map_source *sources, size_t count) {
    bool done = true;
    for (const map_source *source = sources; done && source < sources + count; source++) {
        const gltf_object holder = source->holder ? gltf_member(given, source->holder) : *given;
        const gltf_object use = gltf_member(&holder, source->key);
        const bool shows = source->slot == MAP_OPACITY ? surface->alpha != ALPHA_OPAQUE
                                                       : source->slot == MAP_COLOR || !surface->unlit;
        done = !shows || want_map(reader, &use, surface, source);
    }
    return done;
}

static float read_share(const gltf_object *object, const char *key) {
    return clamp_float(gltf_number(object, key, 1), 0, 1);
}

static vec3 read_emission(const gltf_object *given) {
    const gltf_object extension = gltf_extension(given, "KHR_materials_emissive_strength");
    const vec3 emission = vec3_scale(gltf_vec3(given, "emissiveFactor", vec3_splat(0)),
                                     gltf_number(&extension, "emissiveStrength", 1));
    return vec3_min(vec3_max(emission, vec3_splat(0)), vec3_splat(FLT_MAX));
}

// An absent object gives glTF's default material.
static bool read_material(gltf_reader *reader, const gltf_object *given, material *surface) {
    const gltf_object pbr = gltf_member(given, PBR);
    const gltf_object normals = gltf_member(given, "normalTexture");
    const gltf_object occlusion = gltf_member(given, "occlusionTexture");
    float color[] = {1, 1, 1, 1};
    gltf_numbers(&pbr, "baseColorFactor", color, COUNT_OF(color));

    *surface = material_default();
    surface->name = gltf_keep_name(given);
    surface->color =
        (vec3){clamp_float(color[0], 0, 1), clamp_float(color[1], 0, 1), clamp_float(color[2], 0, 1)};
    surface->metallic = read_share(&pbr, "metallicFactor");
    surface->roughness = read_share(&pbr, "roughnessFactor");
    surface->occlusion_strength = read_share(&occlusion, "strength");
    surface->normal_strength = gltf_number(&normals, "scale", 1);
    surface->alpha = (alpha_mode)GLTF_CHOICE(given, "alphaMode", "OPAQUE", "MASK", "BLEND");
    surface->opacity = surface->alpha == ALPHA_OPAQUE ? 1 : clamp_float(color[3], 0, 1);
    surface->alpha_cutoff = gltf_number(given, "alphaCutoff", 0.5F);
    surface->double_sided = gltf_flag(given, "doubleSided");
    surface->unlit = gltf_extension(given, "KHR_materials_unlit").json != NULL;
    surface->emissive = surface->unlit ? vec3_splat(0) : read_emission(given);
    return want_maps(reader, given, surface, CORE_MAPS, COUNT_OF(CORE_MAPS)) &&
           (!reader->imported || want_maps(reader, given, surface, IMPORTED_MAPS, COUNT_OF(IMPORTED_MAPS)));
}

const material *gltf_read_material(gltf_reader *reader, const gltf_object *primitive) {
    model_draft *draft = reader->draft;
    const size_t index =
        draft->options.skip_materials ? GLTF_NONE : gltf_index(primitive, "material", "materials");
    material **known = index == GLTF_NONE ? &reader->default_material : &reader->materials[index];
    if (!*known) {
        const gltf_object given = gltf_item(&reader->document.root, "materials", index);
        material *surface = ARENA_NEW(draft->memory, material, 1, draft->error);
        *known = surface && read_material(reader, &given, surface) ? surface : NULL;
    }
    return gltf_ok(primitive) ? *known : NULL;
}

void gltf_finish_imported_materials(const gltf_reader *reader) {
    box bounds = box_empty();
    for (size_t i = 0; i < reader->draft->parts.count; i++) {
        const model_part *part = &reader->draft->parts.items[i];
        bounds = box_union(bounds, affine_box(part->model_from_mesh, part->mesh->bounds));
    }
    for (size_t i = 0; i < gltf_count(&reader->document.root, "materials"); i++) {
        if (reader->materials[i]) {
            reader->materials[i]->alpha = draft_alpha_mode(reader->materials[i]);
            draft_make_bumps(reader->materials[i], bounds, 1);
        }
    }
}
