#include "load/formats/mtl_materials.h"

#include "mesh/cluster.h"

static float term_or(const mtl_entry *entry, mtl_term term, float fallback) {
    return entry->has[term] ? entry->terms[term].x : fallback;
}

static vec3 clamp_color(vec3 color) {
    return vec3_min(vec3_max(color, vec3_splat(0)), vec3_splat(1));
}

static int illumination(const mtl_entry *entry) {
    return floor_to_int(term_or(entry, MTL_ILLUM, 2));
}

// Blender wrote Ns = 1000 (1 - roughness)^2. Elsewhere it is a Blinn-Phong exponent, whose lobe has the width
// of a microfacet one with roughness^4 = 2 / (Ns + 2) (Walter et al., 2007).
static float classic_roughness(const mtl_entry *entry, float fallback) {
    const float exponent = max_float(term_or(entry, MTL_NS, 0), 0);
    if (entry->from_blender && entry->has[MTL_NS]) {
        return 1 - sqrtf(exponent / 1000);
    }
    if (illumination(entry) < 2 || (entry->has[MTL_KS] && vec3_largest(entry->terms[MTL_KS]) <= 0)) {
        return 1;
    }
    return entry->has[MTL_NS] ? sqrtf(sqrtf(2 / (exponent + 2))) : fallback;
}

// A mirror is a reflecting model whose specular colour outweighs its diffuse one. Blender wrote metallic as
// Ka.
static void set_metal(material *surface, const mtl_entry *entry) {
    const int model_number = illumination(entry);
    const vec3 specular = clamp_color(entry->terms[MTL_KS]);
    if (entry->has[MTL_PM] || entry->maps[MAP_METALLIC].path) {
        surface->metallic = entry->maps[MAP_METALLIC].path ? 1 : entry->terms[MTL_PM].x;
    } else if (entry->from_blender) {
        surface->metallic = model_number == 3 || model_number == 6 ? entry->terms[MTL_KA].x : 0;
    } else if ((model_number == 3 || model_number == 5 || model_number == 8) &&
               vec3_largest(specular) > 2 * vec3_largest(surface->color)) {
        surface->metallic = 1;
        surface->color = clamp_color(vec3_add(specular, surface->color));
    }
    surface->metallic = clamp_float(surface->metallic, 0, 1);
}

// Exporters disagree on which way Tr runs, so d outranks it, and neither may hide a surface altogether.
static bool set_opacity(model_draft *draft, material *surface, const mtl_entry *entry) {
    const float opacity = clamp_float(term_or(entry, MTL_D, 1 - term_or(entry, MTL_TR, 0)), 0, 1);
    surface->opacity = opacity > 0 ? opacity : 1;
    surface->alpha = draft_alpha_mode(surface);
    if (opacity == 0 && entry->has[MTL_D] && !entry->maps[MAP_OPACITY].path) {
        return draft_warn(draft, WARNING_INVISIBLE_MATERIAL,
                          "material '%s' has 'd 0', which would hide it; it is drawn opaque", entry->name);
    }
    const int model_number = illumination(entry);
    return entry->from_blender || (model_number != 6 && model_number != 7) ||
           draft_warn(draft, WARNING_UNSUPPORTED, "refraction ('illum %d') is not drawn", model_number);
}

static bool want_maps(model_draft *draft, material *surface, const mtl_entry *entry) {
    const char *color_path = entry->maps[MAP_COLOR].path;
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        const mtl_map *map = &entry->maps[slot];
        if (!map->path) {
            continue;
        }
        wanted_map wanted = {surface, (map_slot)slot, .placement.transform = map->transform,
                             .request = {.source = map->path, .options = map->options}};
        if (map->guess == GUESS_NORMAL_OR_HEIGHT && !map->has_channel && !entry->maps[MAP_NORMAL].path) {
            wanted.slot = MAP_NORMAL;
            wanted.guess = map->guess;
        } else if (map->guess == GUESS_ALPHA_OR_GREY && !map->has_channel) {
            wanted.request.options.channel = CHANNEL_ALPHA;
            wanted.guess = color_path && strcmp(color_path, map->path) == 0 ? GUESS_NOTHING : map->guess;
        }
        if (!draft_want_map(draft, wanted)) {
            return false;
        }
    }
    return true;
}

// Some exporters set a colour to black when a map takes its place.
static vec3 tint_of(const mtl_entry *entry, mtl_term term, const material_map *map, vec3 fallback) {
    const vec3 given = vec3_max(entry->terms[term], vec3_splat(0));
    return map->texture && vec3_largest(given) == 0 ? vec3_splat(1) : entry->has[term] ? given : fallback;
}

// The maps are in place.
static bool convert(model_draft *draft, material *surface, const mtl_entry *entry) {
    const material_map *maps = surface->maps;
    surface->name = entry->name;
    surface->color = clamp_color(tint_of(entry, MTL_KD, &maps[MAP_COLOR], surface->color));
    surface->emissive = tint_of(entry, MTL_KE, &maps[MAP_EMISSIVE], surface->emissive);
    const float roughness = term_or(entry, MTL_PR, classic_roughness(entry, surface->roughness));
    surface->roughness = maps[MAP_ROUGHNESS].texture ? 1 : clamp_float(roughness, 0, 1);
    set_metal(surface, entry);
    surface->unlit = illumination(entry) == 0;
    if (maps[MAP_NORMAL].texture) {
        surface->normal_strength =
            entry->maps[entry->maps[MAP_NORMAL].path ? MAP_NORMAL : MAP_HEIGHT].strength;
    }
    return set_opacity(draft, surface, entry);
}

static void make_bumps(const mtl_library *library, material *materials, const raw_mesh *raw) {
    box bounds = box_empty();
    for (size_t i = 0; i < library->entries.count; i++) {
        if (materials[i].maps[MAP_HEIGHT].texture) {
            if (box_is_empty(bounds)) {
                bounds = bounds_of_points(library->draft->context, raw->positions, raw->position_count);
            }
            draft_make_bumps(&materials[i], bounds, library->entries.items[i].maps[MAP_HEIGHT].strength);
        }
    }
}

const material *mtl_materials(mtl_library *library, const raw_mesh *raw) {
    model_draft *draft = library->draft;
    const size_t count = library->entries.count;
    const material *plain = draft_plain_material(draft, raw->colors != NULL);
    material *materials = ARENA_NEW(draft->memory, material, count, draft->error);
    bool done = plain && materials && mtl_read_files(library);
    // A material that nothing asked for does not dim vertex colours.
    library->entries.items[0].has[MTL_KD] &= !raw->colors;
    for (size_t i = 0; done && i < count; i++) {
        materials[i] = *plain;
        done = want_maps(draft, &materials[i], &library->entries.items[i]);
    }
    done = done && draft_load_maps(draft);
    for (size_t i = 0; done && i < count; i++) {
        done = convert(draft, &materials[i], &library->entries.items[i]);
    }
    if (!done) {
        return NULL;
    }
    make_bumps(library, materials, raw);
    return materials;
}
