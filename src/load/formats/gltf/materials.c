// glTF's materials.
#include "load/formats/gltf/material_extensions.h"
#include "load/formats/gltf/reader.h"
#include "load/formats/gltf/textures.h"
#include "scene/material_maps.h"

#include <string.h>

// Where a slot's map is named, and what it takes from the image.
typedef struct map_source {
    const char *holder; // as in map_kind
    const char *key;
    texture_channel channel;
    map_guess guess;
    map_slot slot;
} map_source;

#define PBR "pbrMetallicRoughness"
#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

// In place of those of the metallic-roughness model.
static const map_source SPECULAR_GLOSSINESS_MAPS[] = {
    {SPECULAR_GLOSSINESS, "diffuseTexture", .slot = MAP_COLOR},
    {SPECULAR_GLOSSINESS, "diffuseTexture", CHANNEL_ALPHA, .slot = MAP_OPACITY},
    {SPECULAR_GLOSSINESS, "specularGlossinessTexture", .slot = MAP_SPECULAR_COLOR},
    {SPECULAR_GLOSSINESS, "specularGlossinessTexture", CHANNEL_ALPHA, .slot = MAP_ROUGHNESS},
};

// The importer's place for the maps that other formats have.
static const map_source IMPORTED_MAPS[] = {
    {"extras", "opacityTexture", CHANNEL_ALPHA, GUESS_ALPHA_OR_GREY, MAP_OPACITY},
    {"extras", "metallicTexture", CHANNEL_GREEN, .slot = MAP_METALLIC},
    {"extras", "roughnessTexture", CHANNEL_GREEN, .slot = MAP_ROUGHNESS},
    {"extras", "bumpTexture", .guess = GUESS_NORMAL_OR_HEIGHT, .slot = MAP_NORMAL},
};

static bool want_maps(gltf_reader *reader, const gltf_object *given, material *surface,
                      const map_source *sources, size_t count) {
    bool done = true;
    for (const map_source *source = sources; done && source < sources + count; source++) {
        const gltf_object holder = !source->holder ? *given
                                   : strncmp(source->holder, "KHR_", 4) == 0
                                       ? gltf_extension(given, source->holder)
                                       : gltf_member(given, source->holder);
        const gltf_object use = gltf_member(&holder, source->key);
        const bool shows = source->slot == MAP_OPACITY ? surface->alpha != ALPHA_OPAQUE
                                                       : source->slot == MAP_COLOR || !surface->unlit;
        const wanted_map wanted = {surface, source->slot, .request.options.channel = source->channel,
                                   .guess = source->guess};
        done = !shows || gltf_want_map(reader, &use, wanted);
    }
    return done;
}

static bool want_listed_maps(gltf_reader *reader, const gltf_object *given, material *surface) {
    bool done = true;
    for (map_slot slot = 0; done && slot < MAP_COUNT; slot++) {
        const map_kind *kind = map_kind_of(slot);
        const map_source source = {kind->gltf_holder, kind->gltf_key, kind->gltf_channel, .slot = slot};
        const bool replaced = surface->glossiness && source.holder && strcmp(source.holder, PBR) == 0;
        done = !source.key || replaced || want_maps(reader, given, surface, &source, 1);
    }
    return done &&
           want_maps(reader, given, surface, SPECULAR_GLOSSINESS_MAPS, COUNT_OF(SPECULAR_GLOSSINESS_MAPS));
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

// Its diffuse colour lies under a dielectric whose reflectance is the specular colour.
static void read_specular_glossiness(const gltf_object *extension, material *surface) {
    surface->metallic = 0;
    surface->ior = 0;
    surface->specular_color = vec3_min(
        vec3_max(gltf_vec3(extension, "specularFactor", vec3_splat(1)), vec3_splat(0)), vec3_splat(1));
    surface->roughness = 1 - read_share(extension, "glossinessFactor");
    surface->glossiness = true;
}

// An absent object gives glTF's default material.
static bool read_material(gltf_reader *reader, const gltf_object *given, material *surface) {
    const gltf_object pbr = gltf_member(given, PBR);
    const gltf_object normals = gltf_member(given, "normalTexture");
    const gltf_object occlusion = gltf_member(given, "occlusionTexture");
    float color[] = {1, 1, 1, 1};
    const gltf_object older = gltf_extension(given, SPECULAR_GLOSSINESS);
    gltf_numbers(older.json ? &older : &pbr, older.json ? "diffuseFactor" : "baseColorFactor", color,
                 COUNT_OF(color));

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
    surface->normals_follow_winding = surface->fixed_tangent_frame = !reader->imported;
    gltf_read_material_extensions(given, surface);
    if (older.json) {
        read_specular_glossiness(&older, surface);
    }
    return want_listed_maps(reader, given, surface) &&
           (!reader->imported || want_maps(reader, given, surface, IMPORTED_MAPS, COUNT_OF(IMPORTED_MAPS)));
}

const material *gltf_read_material(gltf_reader *reader, const gltf_object *primitive) {
    model_draft *draft = reader->draft;
    const size_t index =
        draft->options.skip_materials ? GLTF_NONE : gltf_chosen_material(primitive, draft->options.variant);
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
