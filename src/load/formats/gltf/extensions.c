#include "load/formats/gltf/extensions.h"

#include "load/formats/scan.h"

static const char *const MATERIAL_EXTENSIONS[] = {
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
};

static const char *const OTHER_EXTENSIONS[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",    "EXT_texture_webp",
    "KHR_animation_pointer",   "KHR_draco_mesh_compression", "KHR_lights_punctual",
    "KHR_mesh_quantization",   "KHR_meshopt_compression",    "KHR_node_visibility",
    "KHR_texture_basisu",      "KHR_texture_transform",
};

// Metadata, sound, picking and the rules of a host's simulation: the picture is the same without them.
static const char *const UNSEEN_EXTENSIONS[] = {
    "AGI_articulations",
    "AGI_stk_metadata",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "KHR_audio",
    "KHR_audio_emitter",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_rigid_bodies",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_audio_emitter",
    "OMI_physics_body",
    "OMI_physics_shape",
    "VRMC_springBone",
    "VRMC_vrm",
};

// Unless the file requires one of these, its core holds what the author means to be drawn in its place:
// another image, the finest level of detail, or a plainer material.
static const char *const FALLBACK_EXTENSIONS[] = {
    "EXT_texture_astc",
    "EXT_texture_avif",
    "MSFT_lod",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    "MSFT_texture_dds",
    "VRM",
    "VRMC_materials_mtoon",
};

static bool is_supported(const model_draft *draft, const char *extension) {
    const span name = span_of(extension);
    return span_is_among(name, MATERIAL_EXTENSIONS, COUNT_OF(MATERIAL_EXTENSIONS)) ||
           span_is_among(name, OTHER_EXTENSIONS, COUNT_OF(OTHER_EXTENSIONS)) ||
           span_is_among(name, UNSEEN_EXTENSIONS, COUNT_OF(UNSEEN_EXTENSIONS)) ||
           (draft->options.skip_materials &&
            (span_contains(name, "_materials_") || span_contains(name, "_texture_")));
}

static bool note_extension(model_draft *draft, const char *name) {
    return is_supported(draft, name) ||
           span_is_among(span_of(name), FALLBACK_EXTENSIONS, COUNT_OF(FALLBACK_EXTENSIONS)) ||
           draft_warn(draft, WARNING_UNSUPPORTED, "drawn without the extension %s, which is not supported",
                      span_excerpt(span_of(name)).text);
}

// Finds the extensions that a file uses without declaring them. Jansson bounds the depth.
static bool note_extensions_within(model_draft *draft, json_t *value, bool holds_extensions) {
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(value); i++) {
        done = note_extensions_within(draft, json_array_get(value, i), false);
    }
    for (void *at = json_object_iter(value); done && at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        done = (!holds_extensions || note_extension(draft, key)) &&
               (strcmp(key, "extras") == 0 ||
                note_extensions_within(draft, json_object_iter_value(at), strcmp(key, "extensions") == 0));
    }
    return done;
}

static bool check_declared(const gltf_object *root, const char *key, bool required) {
    model_draft *draft = root->document->draft;
    for (size_t i = 0; i < gltf_count(root, key); i++) {
        const char *name = json_string_value(json_array_get(json_object_get(root->json, key), i));
        if (!name) {
            return GLTF_FAIL(root, "'%s' should be a list of names", key);
        }
        if (required && !is_supported(draft, name)) {
            return GLTF_FAIL(root, "requires the extension %s, which is not supported",
                             span_excerpt(span_of(name)).text);
        }
        if (!note_extension(draft, name)) {
            return false;
        }
    }
    return gltf_ok(root);
}

bool gltf_check_extensions(const gltf_object *root) {
    return check_declared(root, "extensionsRequired", true) &&
           check_declared(root, "extensionsUsed", false) &&
           note_extensions_within(root->document->draft, root->json, false);
}
