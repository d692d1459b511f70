#include "load/formats/gltf/material_extensions.h"

#define VARIANTS "KHR_materials_variants"

#define FACTOR(extension, key, member)                                                                       \
    "KHR_materials_" extension, key, offsetof(material, member), sizeof((material){0}.member) / sizeof(float)

// NOLINTBEGIN(bugprone-sizeof-expression): a vec3 is three floats
static const gltf_factor FACTORS[] = {
    {FACTOR("ior", "ior", ior), 0, 1000},
    {FACTOR("specular", "specularFactor", specular), 0, 1},
    {FACTOR("specular", "specularColorFactor", specular_color), 0, 1e15F},
    {FACTOR("transmission", "transmissionFactor", transmission), 0, 1},
    {FACTOR("volume", "thicknessFactor", thickness), 0, 1e15F},
    {FACTOR("volume", "attenuationColor", attenuation_color), 0, 1},
    {FACTOR("volume", "attenuationDistance", attenuation_distance), 0, FLT_MAX},
    {FACTOR("dispersion", "dispersion", dispersion), 0, 1000},
    {FACTOR("diffuse_transmission", "diffuseTransmissionFactor", diffuse_transmission), 0, 1},
    {FACTOR("diffuse_transmission", "diffuseTransmissionColorFactor", diffuse_transmission_color), 0, 1},
    {FACTOR("clearcoat", "clearcoatFactor", clearcoat), 0, 1},
    {FACTOR("clearcoat", "clearcoatRoughnessFactor", clearcoat_roughness), 0, 1},
    {FACTOR("sheen", "sheenColorFactor", sheen_color), 0, 1},
    {FACTOR("sheen", "sheenRoughnessFactor", sheen_roughness), 0, 1},
    {FACTOR("anisotropy", "anisotropyStrength", anisotropy), 0, 1},
    {FACTOR("anisotropy", "anisotropyRotation", anisotropy_rotation), -1e6F, 1e6F},
    {FACTOR("iridescence", "iridescenceFactor", iridescence), 0, 1},
    {FACTOR("iridescence", "iridescenceIor", iridescence_ior), 1, 1000},
    {FACTOR("iridescence", "iridescenceThicknessMinimum", iridescence_thickness_min), 0, 1e6F},
    {FACTOR("iridescence", "iridescenceThicknessMaximum", iridescence_thickness), 0, 1e6F},
};
// NOLINTEND(bugprone-sizeof-expression)

const gltf_factor *gltf_extension_factor(size_t index) {
    return index < COUNT_OF(FACTORS) ? &FACTORS[index] : NULL;
}

void gltf_read_material_extensions(const gltf_object *given, material *surface) {
    for (const gltf_factor *known = FACTORS;
         gltf_has(given, "extensions") && known < FACTORS + COUNT_OF(FACTORS); known++) {
        const gltf_object extension = gltf_extension(given, known->extension);
        float *values = (float *)((char *)surface + known->offset);
        if (known->count == 1) {
            *values = gltf_number(&extension, known->key, *values);
        } else {
            gltf_numbers(&extension, known->key, values, known->count);
        }
        for (size_t i = 0; i < known->count; i++) {
            values[i] = clamp_float(values[i], known->low, known->high);
        }
    }
    surface->ior = surface->ior > 0 ? max_float(surface->ior, 1) : 0;
    surface->anisotropy_rotation *= 180 / PI_F;
    const gltf_object coat = gltf_extension(given, "KHR_materials_clearcoat");
    const gltf_object coat_normals = gltf_member(&coat, "clearcoatNormalTexture");
    surface->clearcoat_normal_strength = gltf_number(&coat_normals, "scale", 1);
}

bool gltf_read_variants(const gltf_object *root) {
    model_draft *draft = root->document->draft;
    const gltf_object extension = gltf_extension(root, VARIANTS);
    draft->variant_count = gltf_count(&extension, "variants");
    draft->variants = ARENA_NEW(draft->memory, const char *, draft->variant_count, draft->error);
    for (size_t i = 0; draft->variants && i < draft->variant_count; i++) {
        const gltf_object variant = gltf_item(&extension, "variants", i);
        const char *name = gltf_keep_name(&variant);
        draft->variants[i] = name ? name : "";
    }
    return draft->variants && gltf_ok(root);
}

static bool maps_variant(const gltf_object *mapping, uint64_t variant) {
    const model_draft *draft = mapping->document->draft;
    for (size_t i = 0; i < gltf_count(mapping, "variants"); i++) {
        const json_t *entry = json_array_get(json_object_get(mapping->json, "variants"), i);
        const double index = json_is_number(entry) ? json_number_value(entry) : -1;
        if (!(index >= 0 && index < (double)draft->variant_count)) {
            return GLTF_FAIL(mapping, "'variants' should hold indices below %zu", draft->variant_count);
        }
        if (hash_text(0, draft->variants[(size_t)index]) == variant) {
            return true;
        }
    }
    return false;
}

size_t gltf_chosen_material(const gltf_object *primitive, uint64_t variant) {
    const gltf_object extension = gltf_extension(primitive, VARIANTS);
    for (size_t i = 0; variant != 0 && i < gltf_count(&extension, "mappings"); i++) {
        const gltf_object mapping = gltf_item(&extension, "mappings", i);
        if (maps_variant(&mapping, variant) && gltf_require(&mapping, "material")) {
            return gltf_index(&mapping, "material", "materials");
        }
    }
    return gltf_index(primitive, "material", "materials");
}
