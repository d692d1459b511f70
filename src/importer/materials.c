#include "importer/materials.h"

#include "base/elementary.h"
#include "importer/lobes.h"
#include "importer/report.h"

#include <string.h>

static struct aiColor4D color_or(const imported_material *source, const char *key, unsigned type,
                                 unsigned index, float grey) {
    struct aiColor4D color;
    const bool given = aiGetMaterialColor(source, key, type, index, &color) == aiReturn_SUCCESS &&
                       isfinite(color.r + color.g + color.b);
    return given ? color : (struct aiColor4D){grey, grey, grey, 1};
}

// As for MTL: a Blinn-Phong exponent gives the roughness whose lobe is as wide. Blender wrote
// 100 (1 - roughness)^2.
static float roughness_of(const glb *file, const imported_material *source) {
    const float exponent = number_or(source, AI_MATKEY_SHININESS, -1);
    if (is_blender_fbx(&file->traits) && exponent >= 0) {
        return 1 - sqrtf(exponent) / 10;
    }
    const struct aiColor4D specular = color_or(source, AI_MATKEY_COLOR_SPECULAR, 1);
    const bool shines = exponent > 0 && specular.r + specular.g + specular.b > 0;
    return shines ? sqrtf(sqrtf(2 / (exponent + 2))) : number_or(source, AI_MATKEY_ROUGHNESS_FACTOR, 1);
}

// Blender wrote it as reflectivity.
static float metallic_of(const glb *file, const imported_material *source) {
    return number_or(source, AI_MATKEY_METALLIC_FACTOR,
                     file->traits.is_from_blender ? number_or(source, AI_MATKEY_REFLECTIVITY, 0) : 0);
}

// The one that assimp makes up has no colour from the file.
static struct aiColor4D linear_color(const glb *file, const char *name, struct aiColor4D color) {
    const bool is_made_up = strcmp(name, "%%%DEFAULT") == 0 || strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
    return file->traits.has_srgb_materials && !is_made_up
               ? (struct aiColor4D){glb_linear(color.r), glb_linear(color.g), glb_linear(color.b), color.a}
               : color;
}

static struct aiColor4D base_color_of(const glb *file, const imported_material *source, const char *name) {
    struct aiColor4D color = color_or(source, AI_MATKEY_COLOR_DIFFUSE, NAN);
    aiGetMaterialColor(source, AI_MATKEY_BASE_COLOR, &color);
    return isnan(color.r) ? (struct aiColor4D){0.5F, 0.5F, 0.5F, 1} : linear_color(file, name, color);
}

// Formats disagree on which way transparency runs, so it may not hide a surface altogether.
static float opacity_of(const imported_material *source, const char *name, bool has_map) {
    const float opacity = number_or(source, AI_MATKEY_OPACITY, 1);
    if (opacity <= 0 && !has_map) {
        importer_warn(WARNING_INVISIBLE_MATERIAL,
                      "material '%s' has an opacity of 0, which would hide it; it is drawn opaque", name);
    }
    return opacity > 0 ? opacity : 1;
}

static void warn_of_undrawn_maps(const imported_material *source, enum aiTextureType drawn) {
    static const enum aiTextureType KINDS[] = {aiTextureType_SPECULAR, aiTextureType_SHININESS,
                                               aiTextureType_DISPLACEMENT, aiTextureType_LIGHTMAP,
                                               aiTextureType_REFLECTION};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        struct aiString path;
        if (KINDS[i] != drawn &&
            aiGetMaterialString(source, AI_MATKEY_TEXTURE(KINDS[i], 0), &path) == aiReturn_SUCCESS &&
            path.length > 0) {
            importer_warn(WARNING_UNSUPPORTED, "drawn without %s: %s maps are not supported", path.data,
                          aiTextureTypeToString(KINDS[i]));
        }
    }
}

// In these formats a map takes the place of its value, and does not multiply it.
static json_t *describe_material(glb *file, const imported_material *source) {
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    const enum aiTextureType other_roughness =
        is_blender_fbx(&file->traits) ? aiTextureType_SHININESS : aiTextureType_NONE;
    warn_of_undrawn_maps(source, other_roughness);
    json_t *color_map = find_map(file, source, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    json_t *emissive_map = find_map(file, source, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    json_t *opacity_map = find_map(file, source, aiTextureType_OPACITY, aiTextureType_NONE);
    json_t *metallic_map = find_map(file, source, aiTextureType_METALNESS, aiTextureType_NONE);
    json_t *roughness_map = find_map(file, source, aiTextureType_DIFFUSE_ROUGHNESS, other_roughness);
    json_t *normal_map = find_map(file, source, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA);
    json_t *bump_map = normal_map ? NULL : find_map(file, source, aiTextureType_HEIGHT, aiTextureType_NONE);

    const struct aiColor4D white = {1, 1, 1, 1};
    const struct aiColor4D color = color_map ? white : base_color_of(file, source, name.data);
    const struct aiColor4D emission =
        emissive_map ? white : linear_color(file, name.data, color_or(source, AI_MATKEY_COLOR_EMISSIVE, 0));
    const float opacity = opacity_of(source, name.data, opacity_map != NULL);

    json_t *pbr = json_pack("{soso*sfsf}", "baseColorFactor", GLB_NUMBERS(color.r, color.g, color.b, opacity),
                            "baseColorTexture", color_map, "metallicFactor",
                            metallic_map ? 1 : (double)metallic_of(file, source), "roughnessFactor",
                            roughness_map ? 1 : (double)roughness_of(file, source));
    json_t *extras = json_pack("{so*so*so*so*}", "opacityTexture", opacity_map, "metallicTexture",
                               metallic_map, "roughnessTexture", roughness_map, "bumpTexture", bump_map);
    return json_pack("{so*sososo*so*so*sssbsoso*}", "name", json_string(name.data), "pbrMetallicRoughness",
                     pbr, "emissiveFactor", GLB_NUMBERS(emission.r, emission.g, emission.b),
                     "emissiveTexture", emissive_map, "normalTexture", normal_map, "occlusionTexture",
                     find_map(file, source, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_NONE), "alphaMode",
                     opacity < 1 || opacity_map ? "BLEND" : "OPAQUE", "doubleSided", true, "extras", extras,
                     "extensions", describe_lobes(file, source));
}

void glb_add_materials(glb *file) {
    for (unsigned i = 0; i < file->scene->mNumMaterials; i++) {
        glb_add(file, "materials", describe_material(file, file->scene->mMaterials[i]));
    }
}

// The greys that assimp, Blender, Maya and 3ds Max give a new material, which nobody chose.
static bool has_default_grey(const imported_material *source) {
    static const float GREYS[] = {0.3F, 0.4F, 0.5F, 150.0F / 255, 0.6F, 0.64F, 0.8F};
    const struct aiColor4D color = color_or(source, AI_MATKEY_COLOR_DIFFUSE, 0.5F);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(GREYS); i++) {
        found |= fabsf(color.r - GREYS[i]) < 1e-3F;
    }
    return found && color.g == color.r && color.b == color.r;
}

json_int_t glb_material_of(glb *file, const struct aiMesh *shape) {
    if (!shape->mColors[0] || !has_default_grey(file->scene->mMaterials[shape->mMaterialIndex])) {
        return shape->mMaterialIndex;
    }
    json_int_t *known = &file->white_twins[shape->mMaterialIndex];
    if (*known == 0) {
        json_t *twin = json_deep_copy(glb_entry(file, "materials", shape->mMaterialIndex));
        json_t *color = json_object_get(json_object_get(twin, "pbrMetallicRoughness"), "baseColorFactor");
        for (size_t i = 0; i < 3; i++) {
            json_real_set(json_array_get(color, i), 1);
        }
        *known = glb_add(file, "materials", twin);
    }
    return *known;
}
