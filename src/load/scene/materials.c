#include "load/scene/materials.h"

#include "base/hash.h"
#include "load/scene/keyframes.h"
#include "load/scene/material_keys.h"
#include "load/scene/suggest.h"
#include "load/textures.h"
#include "scene/material_maps.h"

#include <string.h>

static uint64_t definition_hash(const file_scope *file, const node *name) {
    return hash_text(hash_pair(SHARED_DEFINITION, (uintptr_t)file->sections.materials), name->text);
}

// Moves `scope` out to the file that defines the name.
static const node *find_definition(const loader *load, const file_scope **scope, const node *name) {
    for (const file_scope *file = *scope; file; file = file->outer) {
        const node *found = lookup_find(&load->shared, definition_hash(file, name));
        if (found) {
            *scope = file;
            return found;
        }
    }
    suggestion nearest = suggest_for(name->text);
    for (const file_scope *file = *scope; file; file = file->outer) {
        for (size_t i = 0; i < node_count(file->sections.materials); i++) {
            suggest_consider(&nearest, node_key(file->sections.materials, i)->text);
        }
    }
    (void)FAIL_AT(name, load->error, "no material is named '%.80s'%s", name->text, nearest.text);
    return NULL;
}

// One map with the keys of `given` and of all the materials that it is based on.
static bool flatten(loader *load, const file_scope *scope, const node *given, int depth, node *flat) {
    const node *base = node_find(given, "base");
    base = base ? base : keys_shorthand(given);
    *flat = *given;
    if (!base || !base->text[0]) {
        return true;
    }
    if (depth == SCENE_MAX_NESTING) {
        return FAIL_AT(base, load->error, "'%.80s' is its own base, or has more than the limit of %d bases",
                       base->text, SCENE_MAX_NESTING);
    }
    const node *definition = find_definition(load, &scope, base);
    return definition && flatten(load, scope, definition, depth + 1, flat) &&
           (given->kind != NODE_MAP || flat->kind != NODE_MAP ||
            node_merge(&load->store, flat, given, flat, load->error));
}

static bool add_pattern_maps(loader *load, const node *flat, material_description *described) {
    static const char *const parts[MAP_COUNT] = {
        [MAP_COLOR] = "color", [MAP_NORMAL] = "normal", [MAP_HEIGHT] = "height"};
    for (int slot = 0; described->pattern && slot < MAP_COUNT; slot++) {
        if (parts[slot] && !described->maps[slot]) {
            node *file = node_store_nodes(&load->store, 1, load->error);
            const char *source = arena_format(&load->store.memory, load->error, "builtin:%s/%s",
                                              pattern_names[described->pattern], parts[slot]);
            if (!file || !source) {
                return false;
            }
            *file = node_at(node_find(flat, "pattern"), NODE_SCALAR, source);
            described->maps[slot] = file;
        }
    }
    return true;
}

// A map left without a factor shows as it is.
static void settle_factors(const node *flat, const map_description *maps, material_description *described) {
    material *surface = &described->values.surface;
    for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
        const map_kind *kind = map_kind_of(slot);
        if (maps[slot].file && kind->factor_key && !node_find(flat, kind->factor_key)) {
            const vec3 white = vec3_splat(1);
            memcpy((char *)surface + kind->factor_offset, &white,
                   kind->format == TEXTURE_COLOR ? sizeof(vec3) : sizeof(float));
        }
    }
    if (node_find(flat, "relief_shadows")) {
        surface->relief_shadows = described->relief_shadows ? SELF_SHADOWS_ALWAYS : SELF_SHADOWS_NEVER;
    }
    if (!node_find(flat, "alpha")) {
        surface->alpha = node_find(flat, "alpha_cutoff") ? ALPHA_MASK
                         : surface->opacity < 1 || keyframes_under(flat, "opacity") || maps[MAP_OPACITY].file
                             ? ALPHA_BLEND
                             : ALPHA_OPAQUE;
    }
}

static bool add_wrinkle_maps(const node *flat, material_description *described, tsr_error *error) {
    material *surface = &described->values.surface;
    const node *list = described->wrinkles;
    if (node_count(list) == 0) {
        return true;
    }
    if (list->count > MAX_WRINKLES) {
        return FAIL_AT(list, error, "%u wrinkles is more than the limit of %d", list->count, MAX_WRINKLES);
    }
    if (surface->normal_space == NORMAL_SPACE_OBJECT) {
        return FAIL_AT(node_find(flat, "normal_space"), error,
                       "'wrinkles' need normal maps in tangent space");
    }
    if (described->maps[MAP_HEIGHT] && !described->maps[MAP_NORMAL]) {
        return FAIL_AT(list, error, "with a 'height_map', 'wrinkles' need a 'normal_map' to add to");
    }
    for (; surface->wrinkle_count < (int)list->count; surface->wrinkle_count++) {
        wrinkle_description wrinkle = {0};
        if (!keys_read(&wrinkle_keys, &list->items[surface->wrinkle_count], &wrinkle, error)) {
            return false;
        }
        surface->wrinkle_weights[surface->wrinkle_count] = wrinkle.weight;
        described->maps[MAP_WRINKLES + surface->wrinkle_count] = wrinkle.map;
    }
    return true;
}

// Fills in MAP_COUNT `maps`; one without a file is absent.
static bool describe(loader *load, const file_scope *scope, const node *given,
                     material_description *described, map_description *maps) {
    node flat;
    *described = (material_description){.values.surface = material_default()};
    if (!flatten(load, scope, given, 0, &flat) || !keys_read(&material_keys, &flat, described, load->error) ||
        !add_pattern_maps(load, &flat, described) || !add_wrinkle_maps(&flat, described, load->error)) {
        return false;
    }
    described->flat = flat;
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        maps[slot] = (map_description){0};
        if (described->maps[slot] && !keys_read(&map_keys, described->maps[slot], &maps[slot], load->error)) {
            return false;
        }
        if (maps[slot].file && strcmp(maps[slot].file->text, "none") == 0) {
            maps[slot].file = NULL;
        }
    }
    settle_factors(&flat, maps, described);
    if (described->values.surface.alpha != ALPHA_OPAQUE && !described->maps[MAP_OPACITY]) {
        maps[MAP_OPACITY] = maps[MAP_COLOR];
        maps[MAP_OPACITY].channel = CHANNEL_ALPHA;
    }
    return true;
}

static uv_transform transform_of(const material_description *described) {
    const float sine = (float)sin_degrees(described->uv_rotation);
    const float cosine = (float)cos_degrees(described->uv_rotation);
    const vec2 scale = described->uv_scale;
    return (uv_transform){.u_axis = {cosine * scale.x, 0 - sine * scale.x},
                          .v_axis = {sine * scale.y, cosine * scale.y},
                          .offset = described->values.uv_offset};
}

static texture_options options_of(map_slot slot, const map_description *map) {
    const texture_format format = map_kind_of(slot)->format;
    return (texture_options){.format = format,
                             .channel = format == TEXTURE_SCALAR ? map->channel : CHANNEL_RED,
                             .wrap_u = map->wrap,
                             .wrap_v = map->wrap,
                             .nearest = map->filter == 1,
                             .no_mipmaps = !map->mipmaps,
                             .has_ceilings = slot == MAP_HEIGHT};
}

static bool add_rig(loader *load, const material_description *described, material *surface) {
    track_set sets[1 + MAX_WRINKLES] = {0};
    bool done = keyframes_read(load, &material_keys, &described->flat, offsetof(material_description, values),
                               &sets[0]);
    size_t count = sets[0].count;
    for (int i = 0; done && i < surface->wrinkle_count; i++) {
        done = keyframes_read(load, &wrinkle_keys, &described->wrinkles->items[i], 0, &sets[1 + i]);
        count += sets[1 + i].count;
    }
    if (!done || count == 0) {
        return done;
    }
    track_binding *bindings = ARENA_NEW(&load->scene->memory, track_binding, count, load->error);
    const material_values *values = &described->values;
    material_rig rig = {
        surface, values->surface.emissive, values->emissive_strength, values->uv_offset, {bindings, 0}};
    for (size_t set = 0; bindings && set < COUNT_OF(sets); set++) {
        for (size_t i = 0; i < sets[set].count; i++) {
            track_binding *binding = &bindings[rig.tracks.count++];
            *binding = sets[set].bindings[i];
            if (set > 0) {
                binding->offset =
                    offsetof(material_values, surface.wrinkle_weights) + (set - 1) * sizeof(float);
            }
        }
    }
    surface->rig = (uint32_t)load->moves.materials.count + 1;
    return bindings && ARRAY_PUSH(load->moves.materials, rig, load->error);
}

static bool check_relief(const loader *load, const material_description *described) {
    const node *mode = node_find(&described->flat, "relief");
    if (!mode || described->values.surface.relief == RELIEF_NONE || described->maps[MAP_HEIGHT]) {
        return true;
    }
    tsr_error warning;
    error_set(&warning, "'relief: %s' needs a 'height_map', so the surface stays flat", mode->text);
    node_locate(mode, &warning);
    return context_warn(load->context, load->error, WARNING_MISSING_HEIGHT_MAP, "%s", warning.message);
}

static bool fill_surface(loader *load, const material_description *described, const map_description *maps,
                         material *surface) {
    *surface = described->values.surface;
    surface->emissive = vec3_scale(surface->emissive, described->values.emissive_strength);
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        if (maps[slot].file) {
            material_map *destination = &surface->maps[slot];
            *destination = (material_map){.uv_set = maps[slot].uv_set, .transform = transform_of(described)};
            const pending_map pending = {destination, maps[slot].file, options_of(slot, &maps[slot])};
            if (!ARRAY_PUSH(load->maps, pending, load->error)) {
                return false;
            }
        }
    }
    return add_rig(load, described, surface);
}

static const scene_material *create(loader *load, const file_scope *scope, const node *given) {
    material_description described;
    map_description maps[MAP_COUNT];
    scene_material *made = ARENA_NEW(&load->scene->memory, scene_material, 1, load->error);
    if (!made || !describe(load, scope, given, &described, maps) || !check_relief(load, &described) ||
        !loader_keep_text(load, keys_shorthand(given), &described.values.surface.name)) {
        return NULL;
    }
    made->needs_tangents = maps[MAP_NORMAL].file || maps[MAP_HEIGHT].file ||
                           maps[MAP_CLEARCOAT_NORMAL].file || described.values.surface.wrinkle_count > 0 ||
                           described.values.surface.anisotropy > 0 ||
                           keyframes_under(&described.flat, "anisotropy");
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        made->uv_sets |= maps[slot].file ? 1U << maps[slot].uv_set : 0;
    }
    made->over_vertex_colors = &made->surface;
    if (!maps[MAP_COLOR].file && !node_find(&described.flat, "color")) {
        material *white = ARENA_NEW(&load->scene->memory, material, 1, load->error);
        if (!white || !fill_surface(load, &described, maps, white)) {
            return NULL;
        }
        white->color = vec3_splat(1);
        made->over_vertex_colors = white;
    }
    return fill_surface(load, &described, maps, &made->surface) ? made : NULL;
}

const scene_material *materials_find(loader *load, const file_scope *scope, const node *given) {
    const uint64_t hash = hash_pair(hash_pair(SHARED_MATERIAL, scope->identity), node_hash(given));
    const scene_material *found = lookup_find(&load->shared, hash);
    if (!found) {
        found = create(load, scope, given);
    }
    return found && lookup_put(&load->shared, hash, found, load->error) ? found : NULL;
}

bool materials_check(loader *load, const file_scope *scope) {
    const node *named = scope->sections.materials;
    for (size_t i = 0; i < node_count(named); i++) {
        if (!lookup_put(&load->shared, definition_hash(scope, node_key(named, i)), node_value(named, i),
                        load->error)) {
            return false;
        }
    }
    for (size_t i = 0; i < node_count(named); i++) {
        material_description described;
        map_description maps[MAP_COUNT];
        if (!describe(load, scope, node_value(named, i), &described, maps)) {
            return false;
        }
    }
    return true;
}

static bool load_requests(loader *load, texture_request *requests) {
    const pending_map *pending = load->maps.items;
    for (size_t i = 0; i < load->maps.count; i++) {
        const node *file = pending[i].file;
        const bool built_in = strncmp(file->text, "builtin:", strlen("builtin:")) == 0;
        requests[i].source = built_in ? file->text : node_path(&load->store.memory, file, load->error);
        requests[i].options = pending[i].options;
        if (!requests[i].source) {
            return false;
        }
    }
    if (!textures_load(load->context, &load->scene->memory, requests, load->maps.count, load->error)) {
        return false;
    }
    for (size_t i = 0; i < load->maps.count; i++) {
        if (requests[i].failed) {
            *load->error = requests[i].cause;
            return FAIL_FROM(pending[i].file, load->error);
        }
        pending[i].destination->texture = requests[i].texture;
    }
    return true;
}

bool materials_load_maps(loader *load) {
    texture_request *requests =
        ARENA_NEW(&load->store.memory, texture_request, load->maps.count, load->error);
    return requests && load_requests(load, requests);
}
