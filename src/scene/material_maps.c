#include "scene/material_maps.h"

#define FACTOR(member) #member, offsetof(material, member)
#define NO_FACTOR NULL, 0

#define PBR "pbrMetallicRoughness"
#define KHR(name) "KHR_materials_" name

// clang-format off
static const map_kind KINDS[MAP_WRINKLES + 1] = {
    [MAP_COLOR] = {TEXTURE_COLOR, FACTOR(color), PBR, "baseColorTexture", CHANNEL_RED},
    [MAP_EMISSIVE] = {TEXTURE_COLOR, FACTOR(emissive), NULL, "emissiveTexture", CHANNEL_RED},
    [MAP_NORMAL] = {TEXTURE_VECTOR, NO_FACTOR, NULL, "normalTexture", CHANNEL_RED},
    [MAP_OPACITY] = {TEXTURE_SCALAR, NO_FACTOR, PBR, "baseColorTexture", CHANNEL_ALPHA},
    [MAP_METALLIC] = {TEXTURE_SCALAR, FACTOR(metallic), PBR, "metallicRoughnessTexture", CHANNEL_BLUE},
    [MAP_ROUGHNESS] = {TEXTURE_SCALAR, FACTOR(roughness), PBR, "metallicRoughnessTexture", CHANNEL_GREEN},
    [MAP_OCCLUSION] = {TEXTURE_SCALAR, NO_FACTOR, NULL, "occlusionTexture", CHANNEL_RED},
    [MAP_HEIGHT] = {TEXTURE_SCALAR, NO_FACTOR, NULL, NULL, CHANNEL_RED},
    [MAP_SPECULAR] = {TEXTURE_SCALAR, FACTOR(specular), KHR("specular"), "specularTexture", CHANNEL_ALPHA},
    [MAP_SPECULAR_COLOR] =
        {TEXTURE_COLOR, FACTOR(specular_color), KHR("specular"), "specularColorTexture", CHANNEL_RED},
    [MAP_TRANSMISSION] =
        {TEXTURE_SCALAR, FACTOR(transmission), KHR("transmission"), "transmissionTexture", CHANNEL_RED},
    [MAP_THICKNESS] = {TEXTURE_SCALAR, FACTOR(thickness), KHR("volume"), "thicknessTexture", CHANNEL_GREEN},
    [MAP_DIFFUSE_TRANSMISSION] =
        {TEXTURE_SCALAR, FACTOR(diffuse_transmission), KHR("diffuse_transmission"),
         "diffuseTransmissionTexture", CHANNEL_ALPHA},
    [MAP_DIFFUSE_TRANSMISSION_COLOR] =
        {TEXTURE_COLOR, FACTOR(diffuse_transmission_color), KHR("diffuse_transmission"),
         "diffuseTransmissionColorTexture", CHANNEL_RED},
    [MAP_CLEARCOAT] = {TEXTURE_SCALAR, FACTOR(clearcoat), KHR("clearcoat"), "clearcoatTexture", CHANNEL_RED},
    [MAP_CLEARCOAT_ROUGHNESS] =
        {TEXTURE_SCALAR, FACTOR(clearcoat_roughness), KHR("clearcoat"), "clearcoatRoughnessTexture",
         CHANNEL_GREEN},
    [MAP_CLEARCOAT_NORMAL] =
        {TEXTURE_VECTOR, NO_FACTOR, KHR("clearcoat"), "clearcoatNormalTexture", CHANNEL_RED},
    [MAP_SHEEN_COLOR] = {TEXTURE_COLOR, FACTOR(sheen_color), KHR("sheen"), "sheenColorTexture", CHANNEL_RED},
    [MAP_SHEEN_ROUGHNESS] =
        {TEXTURE_SCALAR, FACTOR(sheen_roughness), KHR("sheen"), "sheenRoughnessTexture", CHANNEL_ALPHA},
    [MAP_ANISOTROPY] =
        {TEXTURE_VECTOR, FACTOR(anisotropy), KHR("anisotropy"), "anisotropyTexture", CHANNEL_RED},
    [MAP_IRIDESCENCE] =
        {TEXTURE_SCALAR, FACTOR(iridescence), KHR("iridescence"), "iridescenceTexture", CHANNEL_RED},
    [MAP_IRIDESCENCE_THICKNESS] =
        {TEXTURE_SCALAR, NO_FACTOR, KHR("iridescence"), "iridescenceThicknessTexture", CHANNEL_GREEN},
    [MAP_WRINKLES] = {TEXTURE_VECTOR, NO_FACTOR, NULL, NULL, CHANNEL_RED},
};
// clang-format on

const map_kind *map_kind_of(map_slot slot) {
    return &KINDS[slot < MAP_WRINKLES ? slot : MAP_WRINKLES];
}
