#include "importer/materials.h"

#include "base/elementary.h"
#include "base/file.h"
#include "importer/report.h"

#include <assimp/material.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { GL_REPEAT = 10497, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648, TGA_HEADER_SIZE = 18 };

typedef struct aiMaterial imported_material;

// The AI_MATKEY_ macros stand for three arguments.
static float number_or(const imported_material *source, const char *key, unsigned type, unsigned index,
                       float fallback) {
    float value;
    return aiGetMaterialFloatArray(source, key, type, index, &value, NULL) == aiReturn_SUCCESS &&
                   isfinite(value)
               ? value
               : fallback;
}

static struct aiColor4D color_or(const imported_material *source, const char *key, unsigned type,
                                 unsigned index, float grey) {
    struct aiColor4D color;
    const bool given = aiGetMaterialColor(source, key, type, index, &color) == aiReturn_SUCCESS &&
                       isfinite(color.r + color.g + color.b);
    return given ? color : (struct aiColor4D){grey, grey, grey, 1};
}

static const char *last_part(const char *path) {
    const char *name = path_file_name(path);
    const char *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

// It is named either "*INDEX" or by the file that it once was.
static const struct aiTexture *find_embedded(const imported_scene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *name = last_part(scene->mTextures[i]->mFilename.data);
        if (path[0] == '*' ? strtoul(path + 1, NULL, 10) == i : strcmp(name, last_part(path)) == 0) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

// With no height it is an image file; otherwise it is BGRA rows, which a header makes a TGA file.
static json_int_t add_embedded(glb *file, const struct aiTexture *image) {
    if (image->mHeight == 0) {
        return glb_add_view(file, image->pcData, image->mWidth);
    }
    const size_t size = (size_t)image->mWidth * image->mHeight * sizeof(struct aiTexel);
    const uint8_t header[TGA_HEADER_SIZE] = {[2] = 2,
                                             [12] = (uint8_t)image->mWidth,
                                             (uint8_t)(image->mWidth >> 8),
                                             (uint8_t)image->mHeight,
                                             (uint8_t)(image->mHeight >> 8),
                                             32,
                                             0x28};
    char *bytes = importer_allocate(sizeof header + size, 1);
    memcpy(bytes, header, sizeof header);
    memcpy(bytes + sizeof header, image->pcData, size);
    const json_int_t view = glb_add_view(file, bytes, sizeof header + size);
    free(bytes);
    return view;
}

static json_t *describe_image(glb *file, const struct aiString *path) {
    const struct aiTexture *embedded = find_embedded(file->scene, path->data);
    if (embedded) {
        return json_pack("{sI}", "bufferView", add_embedded(file, embedded));
    }
    char uri[3 * sizeof path->data] = "";
    char *end = uri;
    for (const char *letter = path->data; *letter; letter++) {
        end += isalnum((unsigned char)*letter) ? snprintf(end, 2, "%c", *letter)
                                               : snprintf(end, 4, "%%%02X", (unsigned char)*letter);
    }
    return json_pack("{ss}", "uri", uri);
}

static json_t *find_image(glb *file, const struct aiString *path) {
    if (!json_object_get(file->image_places, path->data)) {
        const json_int_t index = glb_add(file, "images", describe_image(file, path));
        json_object_set_new_nocheck(file->image_places, path->data, json_integer(index));
    }
    return json_object_get(file->image_places, path->data);
}

static int wrap_code(const imported_material *source, const char *key, unsigned type, unsigned index) {
    const float mode = number_or(source, key, type, index, aiTextureMapMode_Wrap);
    return mode == aiTextureMapMode_Wrap     ? GL_REPEAT
           : mode == aiTextureMapMode_Mirror ? GL_MIRRORED_REPEAT
                                             : GL_CLAMP_TO_EDGE;
}

// 3ds Max counts its sets from 1, so one that no mesh has stands for the first.
static int uv_set_of(const imported_scene *scene, const imported_material *source, enum aiTextureType kind) {
    const int set = clamp_int(floor_to_int(number_or(source, AI_MATKEY_UVWSRC(kind, 0), 0)), 0,
                              AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
    for (unsigned i = 0; set > 0 && i < scene->mNumMeshes; i++) {
        if (scene->mMaterials[scene->mMeshes[i]->mMaterialIndex] == source &&
            scene->mMeshes[i]->mTextureCoords[set]) {
            return set;
        }
    }
    return 0;
}

// The first map of one kind, or else of another; NULL if there is neither.
static json_t *find_map(glb *file, const imported_material *source, enum aiTextureType kind,
                        enum aiTextureType other) {
    kind = aiGetMaterialTextureCount(source, kind) > 0 ? kind : other;
    struct aiString path;
    if (kind == aiTextureType_NONE ||
        aiGetMaterialString(source, AI_MATKEY_TEXTURE(kind, 0), &path) != aiReturn_SUCCESS ||
        path.length == 0) {
        return NULL;
    }
    if (aiGetMaterialTextureCount(source, kind) > 1) {
        importer_warn("drawn without the textures that are layered over %s", path.data);
    }
    const json_int_t sampler =
        glb_add(file, "samplers",
                json_pack("{sisi}", "wrapS", wrap_code(source, AI_MATKEY_MAPPINGMODE_U(kind, 0)), "wrapT",
                          wrap_code(source, AI_MATKEY_MAPPINGMODE_V(kind, 0))));
    const json_int_t texture =
        glb_add(file, "textures", json_pack("{sOsI}", "source", find_image(file, &path), "sampler", sampler));
    return json_pack("{sIsi}", "index", texture, "texCoord", uv_set_of(file->scene, source, kind));
}

// As for MTL: a Blinn-Phong exponent gives the roughness whose lobe is as wide.
static float roughness_of(const imported_material *source) {
    const float exponent = number_or(source, AI_MATKEY_SHININESS, 0);
    const struct aiColor4D specular = color_or(source, AI_MATKEY_COLOR_SPECULAR, 1);
    const bool shines = exponent > 0 && specular.r + specular.g + specular.b > 0;
    return shines ? sqrtf(sqrtf(2 / (exponent + 2))) : number_or(source, AI_MATKEY_ROUGHNESS_FACTOR, 1);
}

// Formats disagree on which way transparency runs, so it may not hide a surface altogether.
static float opacity_of(const imported_material *source, const char *name, bool has_map) {
    const float opacity = number_or(source, AI_MATKEY_OPACITY, 1);
    if (opacity <= 0 && !has_map) {
        importer_warn("material '%s' has an opacity of 0, which would hide it; it is drawn opaque", name);
    }
    return opacity > 0 ? opacity : 1;
}

static void warn_of_undrawn_maps(const imported_material *source) {
    static const enum aiTextureType KINDS[] = {aiTextureType_SPECULAR, aiTextureType_SHININESS,
                                               aiTextureType_DISPLACEMENT, aiTextureType_LIGHTMAP,
                                               aiTextureType_REFLECTION};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        struct aiString path;
        if (aiGetMaterialString(source, AI_MATKEY_TEXTURE(KINDS[i], 0), &path) == aiReturn_SUCCESS &&
            path.length > 0) {
            importer_warn("drawn without %s: %s maps are not supported", path.data,
                          aiTextureTypeToString(KINDS[i]));
        }
    }
}

// In these formats a map takes the place of its value, and does not multiply it.
static json_t *describe_material(glb *file, const imported_material *source) {
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    warn_of_undrawn_maps(source);
    json_t *color_map = find_map(file, source, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    json_t *emissive_map = find_map(file, source, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    json_t *opacity_map = find_map(file, source, aiTextureType_OPACITY, aiTextureType_NONE);
    json_t *metallic_map = find_map(file, source, aiTextureType_METALNESS, aiTextureType_NONE);
    json_t *roughness_map = find_map(file, source, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_NONE);
    json_t *normal_map = find_map(file, source, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA);
    json_t *bump_map = normal_map ? NULL : find_map(file, source, aiTextureType_HEIGHT, aiTextureType_NONE);

    const struct aiColor4D white = {1, 1, 1, 1};
    struct aiColor4D color = color_or(source, AI_MATKEY_COLOR_DIFFUSE, 0.5F);
    aiGetMaterialColor(source, AI_MATKEY_BASE_COLOR, &color);
    color = color_map ? white : color;
    const struct aiColor4D emission = emissive_map ? white : color_or(source, AI_MATKEY_COLOR_EMISSIVE, 0);
    const float opacity = opacity_of(source, name.data, opacity_map != NULL);

    json_t *pbr = json_pack("{soso*sfsf}", "baseColorFactor", GLB_NUMBERS(color.r, color.g, color.b, opacity),
                            "baseColorTexture", color_map, "metallicFactor",
                            metallic_map ? 1 : (double)number_or(source, AI_MATKEY_METALLIC_FACTOR, 0),
                            "roughnessFactor", roughness_map ? 1 : (double)roughness_of(source));
    json_t *extras = json_pack("{so*so*so*so*}", "opacityTexture", opacity_map, "metallicTexture",
                               metallic_map, "roughnessTexture", roughness_map, "bumpTexture", bump_map);
    return json_pack("{so*sososo*so*so*sssbso}", "name", json_string(name.data), "pbrMetallicRoughness", pbr,
                     "emissiveFactor", GLB_NUMBERS(emission.r, emission.g, emission.b), "emissiveTexture",
                     emissive_map, "normalTexture", normal_map, "occlusionTexture",
                     find_map(file, source, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_NONE), "alphaMode",
                     opacity < 1 || opacity_map ? "BLEND" : "OPAQUE", "doubleSided", true, "extras", extras);
}

void glb_add_materials(glb *file) {
    for (unsigned i = 0; i < file->scene->mNumMaterials; i++) {
        glb_add(file, "materials", describe_material(file, file->scene->mMaterials[i]));
    }
}
