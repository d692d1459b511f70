#include "importer/maps.h"

#include "base/elementary.h"
#include "base/file.h"
#include "importer/report.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { GL_REPEAT = 10497, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648, TGA_HEADER_SIZE = 18 };

float number_or(const imported_material *source, const char *key, unsigned type, unsigned index,
                float fallback) {
    float value;
    return aiGetMaterialFloatArray(source, key, type, index, &value, NULL) == aiReturn_SUCCESS &&
                   isfinite(value)
               ? value
               : fallback;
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
static int uv_set_of(const imported_scene *scene, const imported_material *source, enum aiTextureType kind,
                     unsigned index) {
    const int set = clamp_int(floor_to_int(number_or(source, AI_MATKEY_UVWSRC(kind, index), 0)), 0,
                              AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
    for (unsigned i = 0; set > 0 && i < scene->mNumMeshes; i++) {
        if (scene->mMaterials[scene->mMeshes[i]->mMaterialIndex] == source &&
            scene->mMeshes[i]->mTextureCoords[set]) {
            return set;
        }
    }
    return 0;
}

// Blender writes its Mapping node with the scale inverted and the angle negated, for a v that points up. In
// other files assimp has applied the transform to the UVs.
static json_t *describe_blender_mapping(const imported_material *source, enum aiTextureType kind,
                                        unsigned index) {
    struct aiUVTransform given;
    unsigned count = sizeof given / sizeof(float);
    if (aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(kind, index), (float *)&given, &count) !=
            aiReturn_SUCCESS ||
        given.mScaling.x == 0 || given.mScaling.y == 0) {
        return NULL;
    }
    const float height = 1 / given.mScaling.y;
    const double angle = isfinite(given.mRotation) ? -(double)given.mRotation : 0;
    return json_pack("{s{sososf}}", "KHR_texture_transform", "scale",
                     GLB_NUMBERS(1 / given.mScaling.x, height), "offset",
                     GLB_NUMBERS(given.mTranslation.x - height * (float)portable_sin(angle),
                                 1 - given.mTranslation.y - height * (float)portable_cos(angle)),
                     "rotation", angle);
}

json_t *describe_map(glb *file, const imported_material *source, enum aiTextureType kind, unsigned index) {
    struct aiString path;
    if (kind == aiTextureType_NONE ||
        aiGetMaterialString(source, AI_MATKEY_TEXTURE(kind, index), &path) != aiReturn_SUCCESS ||
        path.length == 0) {
        return NULL;
    }
    const json_int_t sampler =
        glb_add(file, "samplers",
                json_pack("{sisi}", "wrapS", wrap_code(source, AI_MATKEY_MAPPINGMODE_U(kind, index)), "wrapT",
                          wrap_code(source, AI_MATKEY_MAPPINGMODE_V(kind, index))));
    const json_int_t texture =
        glb_add(file, "textures", json_pack("{sOsI}", "source", find_image(file, &path), "sampler", sampler));
    return json_pack("{sIsiso*}", "index", texture, "texCoord", uv_set_of(file->scene, source, kind, index),
                     "extensions",
                     is_blender_fbx(&file->traits) ? describe_blender_mapping(source, kind, index) : NULL);
}

json_t *find_map(glb *file, const imported_material *source, enum aiTextureType kind,
                 enum aiTextureType other) {
    kind = aiGetMaterialTextureCount(source, kind) > 0 ? kind : other;
    json_t *map = describe_map(file, source, kind, 0);
    if (map && aiGetMaterialTextureCount(source, kind) > 1) {
        struct aiString path = {0};
        aiGetMaterialString(source, AI_MATKEY_TEXTURE(kind, 0), &path);
        importer_warn(WARNING_UNSUPPORTED, "drawn without the textures that are layered over %s", path.data);
    }
    return map;
}
