#include "importer/lobes.h"

#include "base/elementary.h"

#include <float.h>

// assimp's own key comes first. It passes on the properties of Maya's Standard Surface and of 3ds Max's
// Physical Material by their names.
typedef struct lobe_value {
    const char *name;
    const char *keys[3];
    float least, most;
    bool is_color;
    const char *map_name;
    enum aiTextureType map_kind;
    unsigned map_index;
} lobe_value;

// A lobe is there if its first value is above 0.
typedef struct lobe {
    const char *extension;
    bool needs_transmission;
    lobe_value values[3];
} lobe;

#define MAYA(name) "$raw.Maya|" name
#define MAX(name) "$raw.3dsMax|Parameters|" name

// Exporters give every material an index of refraction, which means nothing to them unless it is clear.
static const lobe LOBES[] = {
    {"KHR_materials_transmission",
     .values = {{"transmissionFactor",
                 {"$mat.transmission.factor", MAYA("transmission"), MAX("transparency")},
                 0,
                 1,
                 false,
                 "transmissionTexture",
                 AI_MATKEY_TRANSMISSION_TEXTURE}}},
    {"KHR_materials_ior",
     true,
     {{"ior", {MAYA("specularIOR"), MAX("trans_ior"), "$mat.refracti"}, 1, .most = 10}}},
    {"KHR_materials_volume",
     true,
     {{"thicknessFactor",
       {"$mat.volume.thicknessFactor"},
       0,
       FLT_MAX,
       false,
       "thicknessTexture",
       AI_MATKEY_VOLUME_THICKNESS_TEXTURE},
      {"attenuationDistance", {"$mat.volume.attenuationDistance"}, FLT_MIN, .most = FLT_MAX},
      {"attenuationColor", {"$mat.volume.attenuationColor"}, 0, 1, .is_color = true}}},
    {"KHR_materials_clearcoat",
     .values = {{"clearcoatFactor",
                 {"$mat.clearcoat.factor", MAYA("coat"), MAX("coating")},
                 0,
                 1,
                 false,
                 "clearcoatTexture",
                 AI_MATKEY_CLEARCOAT_TEXTURE},
                {"clearcoatRoughnessFactor",
                 {"$mat.clearcoat.roughnessFactor", MAYA("coatRoughness"), MAX("coat_roughness")},
                 0,
                 1,
                 false,
                 "clearcoatRoughnessTexture",
                 AI_MATKEY_CLEARCOAT_ROUGHNESS_TEXTURE},
                {.map_name = "clearcoatNormalTexture", AI_MATKEY_CLEARCOAT_NORMAL_TEXTURE}}},
    {"KHR_materials_sheen", .values = {{"sheenColorFactor",
                                        {"$clr.sheen.factor", MAYA("sheen")},
                                        0,
                                        1,
                                        true,
                                        "sheenColorTexture",
                                        AI_MATKEY_SHEEN_COLOR_TEXTURE},
                                       {"sheenRoughnessFactor",
                                        {"$mat.sheen.roughnessFactor", MAYA("sheenRoughness")},
                                        0,
                                        1,
                                        false,
                                        "sheenRoughnessTexture",
                                        AI_MATKEY_SHEEN_ROUGHNESS_TEXTURE}}},
    {"KHR_materials_anisotropy",
     .values = {{"anisotropyStrength", {"$mat.anisotropyFactor", MAYA("specularAnisotropy")}, 0, .most = 1}}},
};

// One number stands for a grey. False if the material has none of the keys.
static bool read_value(const imported_material *source, const lobe_value *wanted, float numbers[3]) {
    for (size_t i = 0; i < COUNT_OF(wanted->keys) && wanted->keys[i]; i++) {
        unsigned count = 3;
        if (aiGetMaterialFloatArray(source, wanted->keys[i], 0, 0, numbers, &count) == aiReturn_SUCCESS &&
            count > 0) {
            for (unsigned j = 0; j < 3; j++) {
                numbers[j] = clamp_float(numbers[j < count ? j : 0], wanted->least, wanted->most);
            }
            return true;
        }
    }
    return false;
}

static bool has_lobe(const imported_material *source, const lobe *wanted) {
    float numbers[3];
    return read_value(source, &wanted->values[0], numbers) && numbers[0] + numbers[1] + numbers[2] > 0;
}

static json_t *describe_lobe(glb *file, const imported_material *source, const lobe *wanted) {
    json_t *made = json_object();
    for (const lobe_value *value = wanted->values; value < wanted->values + COUNT_OF(wanted->values);
         value++) {
        float numbers[3];
        if (read_value(source, value, numbers)) {
            json_object_set_new(made, value->name,
                                value->is_color ? glb_numbers(numbers, 3) : json_real((double)numbers[0]));
        }
        json_t *map = value->map_name ? describe_map(file, source, value->map_kind, value->map_index) : NULL;
        if (map) {
            json_object_set_new(made, value->map_name, map);
        }
    }
    return made;
}

json_t *describe_lobes(glb *file, const imported_material *source) {
    json_t *extensions = json_object();
    const bool transmits = has_lobe(source, &LOBES[0]);
    for (size_t i = 0; i < COUNT_OF(LOBES); i++) {
        if (has_lobe(source, &LOBES[i]) && (transmits || !LOBES[i].needs_transmission)) {
            json_object_set_new(extensions, LOBES[i].extension, describe_lobe(file, source, &LOBES[i]));
        }
    }
    // The modellers' glass is solid unless they say otherwise.
    if (transmits &&
        number_or(source, MAYA("thinWalled"), 0, 0, number_or(source, MAX("thin_walled"), 0, 0, 1)) == 0) {
        json_object_set_new(extensions, "KHR_materials_volume", json_pack("{sf}", "thicknessFactor", 1.0));
    }
    const float specular =
        number_or(source, AI_MATKEY_SPECULAR_FACTOR, number_or(source, MAYA("specular"), 0, 0, 1));
    if (specular < 1) {
        json_object_set_new(extensions, "KHR_materials_specular",
                            json_pack("{sf}", "specularFactor", (double)max_float(specular, 0)));
    }
    return json_object_size(extensions) > 0 ? extensions : NULL;
}
