// How the materials of two scenes differ, under the names of their scene keys.
#include "base/lookup.h"
#include "review/diff/changes.h"
#include "scene/scene.h"

#include <stdio.h>
#include <string.h>

typedef struct named_value {
    const char *name;
    size_t offset, size; // of one float or three
} named_value;

// clang-format off
#define VALUE(member) {#member, offsetof(material, member), sizeof((material){0}.member)}
// clang-format on

// What is not named here or in compare_values is still noticed, as "other settings".
static const named_value VALUES[] = {
    VALUE(color),
    VALUE(metallic),
    VALUE(roughness),
    VALUE(emissive),
    VALUE(opacity),
    VALUE(alpha_cutoff),
    VALUE(normal_strength),
    VALUE(occlusion_strength),
    VALUE(height_scale),
    VALUE(ior),
    VALUE(specular),
    VALUE(specular_color),
    VALUE(transmission),
    VALUE(thickness),
    VALUE(attenuation_color),
    VALUE(attenuation_distance),
    VALUE(dispersion),
    VALUE(diffuse_transmission),
    VALUE(clearcoat),
    VALUE(clearcoat_roughness),
    VALUE(sheen_color),
    VALUE(sheen_roughness),
    VALUE(anisotropy),
    VALUE(anisotropy_rotation),
    VALUE(iridescence),
};

static const char *const MAP_NAMES[MAP_COUNT] = {
    [MAP_COLOR] = "color_map",         [MAP_EMISSIVE] = "emissive_map", [MAP_NORMAL] = "normal_map",
    [MAP_OPACITY] = "opacity_map",     [MAP_METALLIC] = "metallic_map", [MAP_ROUGHNESS] = "roughness_map",
    [MAP_OCCLUSION] = "occlusion_map", [MAP_HEIGHT] = "height_map",
};

typedef struct listed_material {
    const material *surface;
    uint64_t key; // of its name, and its place among those with that name
    char label[96];
} listed_material;

typedef struct material_list {
    ARRAY(listed_material) listed;
    lookup by_key; // to the material
} material_list;

static bool list_materials(const tsr_scene *scene, material_list *list, tsr_error *error) {
    lookup seen = {0};
    lookup last_of_name = {0};
    arena scratch = {0};
    bool done = true;
    for (size_t index = 0; done && index < scene->instance_count; index++) {
        const material *surface = scene->instances[index].material;
        const uint64_t address = hash_pair(0, (uintptr_t)surface);
        if (lookup_find(&seen, address)) {
            continue;
        }
        const uint64_t name = hash_text(0, surface->name ? surface->name : "");
        const size_t *earlier = lookup_find(&last_of_name, name);
        const size_t *place =
            arena_copy(&scratch, &(size_t){earlier ? *earlier + 1 : 1}, 1, sizeof *place, error);
        listed_material entry = {surface, .key = hash_pair(name, place ? *place : 0)};
        if (surface->name && surface->name[0]) {
            snprintf(entry.label, sizeof entry.label, "material '%.80s'", surface->name);
        } else {
            snprintf(entry.label, sizeof entry.label, "unnamed material %zu", place ? *place : 0);
        }
        done = place && lookup_put(&seen, address, surface, error) &&
               lookup_put(&last_of_name, name, place, error) &&
               lookup_put(&list->by_key, entry.key, surface, error) && ARRAY_PUSH(list->listed, entry, error);
    }
    lookup_free(&seen);
    lookup_free(&last_of_name);
    arena_free(&scratch);
    return done;
}

static bool compare_words(note_list *list, const char *label, const char *name, const char *before,
                          const char *after) {
    return strcmp(before, after) == 0 ||
           notes_add(list, TSR_NOTE_CHANGE, "%s: %s %s -> %s", label, name, before, after);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

// Each value that is compared is then copied from `after`, so that what still differs is the rest.
static bool compare_values(note_list *list, const char *label, material *before, const material *after) {
    static const char *const alpha_modes[] = {"opaque", "mask", "blend"};
    bool done =
        compare_words(list, label, "alpha", alpha_modes[before->alpha], alpha_modes[after->alpha]) &&
        compare_words(list, label, "double_sided", truth(before->double_sided), truth(after->double_sided)) &&
        compare_words(list, label, "unlit", truth(before->unlit), truth(after->unlit));
    before->alpha = after->alpha;
    before->double_sided = after->double_sided;
    before->unlit = after->unlit;
    for (const named_value *value = VALUES; done && value < VALUES + COUNT_OF(VALUES); value++) {
        float floats[2][3] = {0};
        memcpy(floats[0], (const char *)before + value->offset, value->size);
        memcpy(floats[1], (const char *)after + value->offset, value->size);
        memcpy((char *)before + value->offset, floats[1], value->size);
        double numbers[2][3];
        bool differs = false;
        for (int index = 0; index < 3; index++) {
            numbers[0][index] = (double)floats[0][index];
            numbers[1][index] = (double)floats[1][index];
            differs |= floats[0][index] != floats[1][index];
        }
        done = !differs ||
               notes_add(list, TSR_NOTE_CHANGE, "%s: %s %s", label, value->name,
                         describe_change(numbers[0], numbers[1], (int)(value->size / sizeof(float))).text);
    }
    return done;
}

// The first level, with its border, decides the rest.
static bool textures_are_equal(const texture *a, const texture *b) {
    const size_t size = (size_t)(a->width + 2) * (size_t)(a->height + 2) * sizeof *a->texels;
    return hash_bytes(0, &a->options, sizeof a->options) == hash_bytes(0, &b->options, sizeof b->options) &&
           memcmp(a->texels, b->texels, size) == 0;
}

static bool compare_textures(note_list *list, const char *label, map_slot slot, const texture *before,
                             const texture *after) {
    const char *name = MAP_NAMES[slot] ? MAP_NAMES[slot] : "a further map";
    if (before == after) {
        return true;
    }
    if (!before || !after) {
        return notes_add(list, TSR_NOTE_CHANGE, "%s: %s %s", label, name, after ? "added" : "removed");
    }
    if (before->width != after->width || before->height != after->height) {
        return notes_add(list, TSR_NOTE_CHANGE, "%s: %s %dx%d -> %dx%d", label, name, before->width,
                         before->height, after->width, after->height);
    }
    return textures_are_equal(before, after) ||
           notes_add(list, TSR_NOTE_CHANGE, "%s: %s changed", label, name);
}

static bool compare_pair(note_list *list, const char *label, const material *before, const material *after) {
    material rest = *before;
    rest.name = after->name;
    rest.rig = after->rig;
    bool done = compare_values(list, label, &rest, after);
    for (map_slot slot = 0; done && slot < MAP_COUNT; slot++) {
        done = compare_textures(list, label, slot, before->maps[slot].texture, after->maps[slot].texture);
        rest.maps[slot].texture = after->maps[slot].texture;
        if (!before->maps[slot].texture || !after->maps[slot].texture) {
            rest.maps[slot] = after->maps[slot];
        }
    }
    return done && (hash_bytes(0, &rest, sizeof rest) == hash_bytes(0, after, sizeof *after) ||
                    notes_add(list, TSR_NOTE_CHANGE, "%s: other settings changed", label));
}

bool notes_compare_materials(note_list *list, const tsr_scene *before, const tsr_scene *after) {
    material_list earlier = {0};
    material_list later = {0};
    bool done = list_materials(before, &earlier, list->error) && list_materials(after, &later, list->error);
    for (size_t index = 0; done && index < earlier.listed.count; index++) {
        const listed_material *entry = &earlier.listed.items[index];
        const material *match = lookup_find(&later.by_key, entry->key);
        done = match ? compare_pair(list, entry->label, entry->surface, match)
                     : notes_add(list, TSR_NOTE_CHANGE, "%s removed", entry->label);
    }
    for (size_t index = 0; done && index < later.listed.count; index++) {
        const listed_material *entry = &later.listed.items[index];
        done = lookup_find(&earlier.by_key, entry->key) ||
               notes_add(list, TSR_NOTE_CHANGE, "%s added", entry->label);
    }
    ARRAY_FREE(earlier.listed);
    ARRAY_FREE(later.listed);
    lookup_free(&earlier.by_key);
    lookup_free(&later.by_key);
    return done;
}
