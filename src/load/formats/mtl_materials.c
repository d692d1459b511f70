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

// Exporters disagree on which way Tr runs, so d outranks it.
static float dissolve_of(const mtl_entry *entry) {
    return clamp_float(term_or(entry, MTL_D, 1 - term_or(entry, MTL_TR, 0)), 0, 1);
}

// Ni and Tf alone mean nothing: 3ds Max writes them on every material, and Maya with illum 4 as well. Returns
// the share of the light that passes through.
static float classic_transmission(const mtl_entry *entry, vec3 filter) {
    const int model_number = illumination(entry);
    const bool refracts = model_number == 6 || model_number == 7;
    const bool is_glass = refracts || model_number == 4 || model_number == 9;
    if (!is_glass || entry->maps[MAP_OPACITY].path || vec3_largest(filter) == 0 ||
        (!refracts && entry->maps[MAP_COLOR].path)) {
        return 0;
    }
    const float dissolve = dissolve_of(entry);
    if (dissolve < 1 && (dissolve > 0 || refracts)) {
        return 1 - dissolve;
    }
    const bool bends = term_or(entry, MTL_NI, 1) > 1;
    const bool tints = vec3_largest(vec3_subtract(vec3_splat(1), filter)) > 0;
    return refracts ? bends || entry->has[MTL_TF] : bends && tints;
}

// Blender wrote its transmission as Tf, and means blending by its illum. Elsewhere glass is clear whatever
// its highlight, and has one colour for what it scatters and what it lets through.
static void set_glass(material *surface, const mtl_entry *entry) {
    const vec3 filter =
        clamp_color(entry->has[MTL_TF] ? entry->terms[MTL_TF] : vec3_splat(!entry->from_blender));
    surface->transmission = entry->from_blender ? vec3_largest(filter) : classic_transmission(entry, filter);
    if (surface->transmission == 0) {
        return;
    }
    const float index = term_or(entry, MTL_NI, 0);
    surface->ior = index >= 1 ? min_float(index, 10) : surface->ior;
    if (!entry->from_blender) {
        surface->thickness = illumination(entry) == 6 || illumination(entry) == 7;
        surface->color = vec3_lerp(surface->color, filter, surface->transmission);
        surface->roughness = entry->has[MTL_PR] || entry->maps[MAP_ROUGHNESS].path ? surface->roughness : 0;
    }
}

static float share_of(const mtl_entry *entry, mtl_term term) {
    return clamp_float(term_or(entry, term, 0), 0, 1);
}

// The PBR extension's other terms. Its rotation is in turns.
static void set_coats(material *surface, const mtl_entry *entry) {
    surface->clearcoat = share_of(entry, MTL_PC);
    surface->clearcoat_roughness = surface->clearcoat > 0 ? share_of(entry, MTL_PCR) : 0;
    surface->sheen_color = clamp_color(entry->terms[MTL_PS]);
    surface->sheen_roughness = vec3_largest(surface->sheen_color) > 0 ? 0.5F : 0;
    surface->anisotropy = share_of(entry, MTL_ANISO);
    surface->anisotropy_rotation = surface->anisotropy > 0 ? 360 * share_of(entry, MTL_ANISOR) : 0;
}

// It may not hide a surface altogether. Classic glass has spent it on transmission.
static bool set_opacity(model_draft *draft, material *surface, const mtl_entry *entry) {
    const float opacity = surface->transmission > 0 && !entry->from_blender ? 1 : dissolve_of(entry);
    surface->opacity = opacity > 0 ? opacity : 1;
    surface->alpha = draft_alpha_mode(surface);
    return opacity > 0 || !entry->has[MTL_D] || entry->maps[MAP_OPACITY].path ||
           draft_warn(draft, WARNING_INVISIBLE_MATERIAL,
                      "material '%s' has 'd 0', which would hide it; it is drawn opaque", entry->name);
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
    set_glass(surface, entry);
    set_coats(surface, entry);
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
