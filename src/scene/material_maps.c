#include "scene/material_maps.h"

#define FACTOR(member) #member, offsetof(material, member)
#define NO_FACTOR NULL, 0

#define PBR "pbrMetallicRoughness"
#define KHR(name) "KHR_materials_" name

// clang-format off
static const map_kind KINDS[MAP_WRINKLES + 1] = {
    [MAP_COLOR] = {FACTOR(color), PBR, "baseColorTexture", CHANNEL_RED, TEXTURE_COLOR},
    [MAP_EMISSIVE] = {FACTOR(emissive), NULL, "emissiveTexture", CHANNEL_RED, TEXTURE_COLOR},
    [MAP_NORMAL] = {NO_FACTOR, NULL, "normalTexture", CHANNEL_RED, TEXTURE_VECTOR},
    [MAP_OPACITY] = {NO_FACTOR, PBR, "baseColorTexture", CHANNEL_ALPHA, TEXTURE_SCALAR},
    [MAP_METALLIC] = {FACTOR(metallic), PBR, "metallicRoughnessTexture", CHANNEL_BLUE, TEXTURE_SCALAR},
    [MAP_ROUGHNESS] = {FACTOR(roughness), PBR, "metallicRoughnessTexture", CHANNEL_GREEN, TEXTURE_SCALAR},
    [MAP_OCCLUSION] = {NO_FACTOR, NULL, "occlusionTexture", CHANNEL_RED, TEXTURE_SCALAR},
    [MAP_HEIGHT] = {NO_FACTOR, NULL, NULL, CHANNEL_RED, TEXTURE_SCALAR},
    [MAP_SPECULAR] = {FACTOR(specular), KHR("specular"), "specularTexture", CHANNEL_ALPHA, TEXTURE_SCALAR},
    [MAP_SPECULAR_COLOR] =
        {FACTOR(specular_color), KHR("specular"), "specularColorTexture", CHANNEL_RED, TEXTURE_COLOR},
    [MAP_TRANSMISSION] =
        {FACTOR(transmission), KHR("transmission"), "transmissionTexture", CHANNEL_RED, TEXTURE_SCALAR},
    [MAP_THICKNESS] = {FACTOR(thickness), KHR("volume"), "thicknessTexture", CHANNEL_GREEN, TEXTURE_SCALAR},
    [MAP_DIFFUSE_TRANSMISSION] =
        {FACTOR(diffuse_transmission), KHR("diffuse_transmission"),
         "diffuseTransmissionTexture", CHANNEL_ALPHA, TEXTURE_SCALAR},
    [MAP_DIFFUSE_TRANSMISSION_COLOR] =
        {FACTOR(diffuse_transmission_color), KHR("diffuse_transmission"),
         "diffuseTransmissionColorTexture", CHANNEL_RED, TEXTURE_COLOR},
    [MAP_CLEARCOAT] = {FACTOR(clearcoat), KHR("clearcoat"), "clearcoatTexture", CHANNEL_RED, TEXTURE_SCALAR},
    [MAP_CLEARCOAT_ROUGHNESS] =
        {FACTOR(clearcoat_roughness), KHR("clearcoat"), "clearcoatRoughnessTexture",
         CHANNEL_GREEN, TEXTURE_SCALAR},
    [MAP_CLEARCOAT_NORMAL] =
        {NO_FACTOR, KHR("clearcoat"), "clearcoatNormalTexture", CHANNEL_RED, TEXTURE_VECTOR},
    [MAP_SHEEN_COLOR] = {FACTOR(sheen_color), KHR("sheen"), "sheenColorTexture", CHANNEL_RED, TEXTURE_COLOR},
    [MAP_SHEEN_ROUGHNESS] =
        {FACTOR(sheen_roughness), KHR("sheen"), "sheenRoughnessTexture", CHANNEL_ALPHA, TEXTURE_SCALAR},
    [MAP_ANISOTROPY] =
        {FACTOR(anisotropy), KHR("anisotropy"), "anisotropyTexture", CHANNEL_RED, TEXTURE_VECTOR},
    [MAP_IRIDESCENCE] =
        {FACTOR(iridescence), KHR("iridescence"), "iridescenceTexture", CHANNEL_RED, TEXTURE_SCALAR},
    [MAP_IRIDESCENCE_THICKNESS] =
        {NO_FACTOR, KHR("iridescence"), "iridescenceThicknessTexture", CHANNEL_GREEN, TEXTURE_SCALAR},
    [MAP_WRINKLES] = {NO_FACTOR, NULL, NULL, CHANNEL_RED, TEXTURE_VECTOR},
};
// clang-format on

const map_kind *map_kind_of(map_slot slot) {
    return &KINDS[slot < MAP_WRINKLES ? slot : MAP_WRINKLES];
}
