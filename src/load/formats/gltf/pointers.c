// The first channel that names a property gives it a place in the pose, and a driver for each field that
// depends on it. Properties that make one field together, such as a colour and its strength, are one group.
#include "load/formats/gltf/pointers.h"

#include "base/lookup.h"
#include "load/formats/gltf/material_extensions.h"
#include "load/formats/gltf/pointer_path.h"
#include "load/formats/gltf/textures.h"
#include "scene/material_maps.h"

#include <stdio.h>

#define LIGHTS "KHR_lights_punctual"
#define DEGREES (180 / PI_F)

// A property that is a field, or a field times a constant.
typedef struct plain_property {
    const char *path;
    size_t offset;
    uint32_t width;
    float scale, least, most;
} plain_property;

#define PBR "/pbrMetallicRoughness/"
#define KHR(name) "/extensions/KHR_materials_" name "/"
#define FIELD(type, member) offsetof(type, member), sizeof(((type *)NULL)->member) / sizeof(float)
#define SHARE(member) FIELD(material, member), 1, 0, 1
#define ANY(member) FIELD(material, member), 1, -FLT_MAX, FLT_MAX

// clang-format off
// NOLINTBEGIN(bugprone-sizeof-expression,bugprone-suspicious-missing-comma): the macros join and measure
static const plain_property MATERIAL_PROPERTIES[] = {
    {PBR "metallicFactor", SHARE(metallic)},
    {PBR "roughnessFactor", SHARE(roughness)},
    {"/alphaCutoff", ANY(alpha_cutoff)},
    {"/normalTexture/scale", ANY(normal_strength)},
    {"/occlusionTexture/strength", SHARE(occlusion_strength)},
    {KHR("clearcoat") "clearcoatNormalTexture/scale", ANY(clearcoat_normal_strength)},
    {0},
};

static const plain_property LIGHT_PROPERTIES[] = {
    {"/color", FIELD(light, color), 1, 0, FLT_MAX},
    {"/intensity", FIELD(light, intensity), 1, 0, FLT_MAX},
    {"/range", FIELD(light, range), 1, 0, FLT_MAX},
    {"/spot/innerConeAngle", FIELD(light, inner_angle), DEGREES, 0, 90},
    {"/spot/outerConeAngle", FIELD(light, outer_angle), DEGREES, 1e-4F * DEGREES, 90},
    {0},
};

static const plain_property CAMERA_PROPERTIES[] = {
    {"/perspective/yfov", FIELD(camera, fov), DEGREES, 0.01F, 179.99F},
    {"/orthographic/ymag", FIELD(camera, height), 2, FLT_MIN, FLT_MAX},
    {0},
};
// NOLINTEND(bugprone-sizeof-expression,bugprone-suspicious-missing-comma)
// clang-format on

// One channel's pointer, while it is bound.
typedef struct binder {
    pointer_reader *reader;
    const char *pointer;
    const char *path;       // what follows the index
    const void *loaded;     // the material, light or camera; NULL if the scene does not show it
    const driver **drivers; // its list
    track_binding *binding;
    bool known;
} binder;

typedef struct property_group {
    const char *name; // within its owner
    const float *rest;
    uint32_t count;
    uint32_t first; // among the rig's
    bool is_new;
} property_group;

// Finds or adds the group, and binds the channel to `width` of its properties from `member` on.
static bool bind_group(binder *bind, property_group *group, uint32_t member, uint32_t width) {
    pointer_reader *reader = bind->reader;
    const model_rig *rig = reader->rig->rig;
    tsr_error *error = reader->rig->file->draft->error;
    char key[256];
    snprintf(key, sizeof key, "%.*s%s", (int)(bind->path - bind->pointer), bind->pointer, group->name);
    const json_t *place = json_object_get(reader->places, key);
    group->is_new = !place;
    group->first = (uint32_t)(place ? (size_t)json_integer_value(place) : reader->rest.count);
    bool done = place || json_object_set_new(reader->places, key, json_integer(group->first)) == 0 ||
                FAIL(error, "out of memory");
    for (uint32_t i = 0; done && group->is_new && i < group->count; i++) {
        done = ARRAY_PUSH(reader->rest, group->rest[i], error);
    }
    *bind->binding = (track_binding){
        {.width = width}, rig_weight_offset(rig, (size_t)rig->weight_count + group->first + member)};
    bind->known = true;
    return done;
}

// Does nothing if an earlier channel has brought the group. The driver's properties count from the group's
// first.
static bool add_driver(const binder *bind, const property_group *group, driver added) {
    driver *kept = group->is_new ? gltf_rig_allocate(bind->reader->rig, 1, sizeof *kept) : NULL;
    if (kept) {
        *kept = added;
        kept->first_property += group->first;
        kept->next = *bind->drivers;
        *bind->drivers = kept;
    }
    return kept || !group->is_new;
}

static bool bind_plain(binder *bind, const plain_property *table) {
    while (table->path && strcmp(table->path, bind->path) != 0) {
        table++;
    }
    if (!table->path) {
        return true;
    }
    float rest[3];
    memcpy(rest, (const char *)bind->loaded + table->offset, table->width * sizeof *rest);
    for (uint32_t i = 0; i < table->width; i++) {
        rest[i] /= table->scale;
    }
    property_group group = {table->path, rest, .count = table->width};
    return bind_group(bind, &group, 0, table->width) &&
           add_driver(bind, &group,
                      (driver){DRIVE_NUMBERS, 0, table->width, table->scale, table->least, table->most,
                               .offset = table->offset});
}

static bool bind_extension_factor(binder *bind) {
    const gltf_factor *factor = NULL;
    for (size_t i = 0; (factor = gltf_extension_factor(i)); i++) {
        char path[128];
        snprintf(path, sizeof path, "/extensions/%s/%s", factor->extension, factor->key);
        if (strcmp(path, bind->path) == 0) {
            const float scale = factor->offset == offsetof(material, anisotropy_rotation) ? DEGREES : 1;
            const float least = factor->offset == offsetof(material, ior) ? 1 : factor->low * scale;
            const plain_property table[] = {
                {path, factor->offset, (uint32_t)factor->count, scale, least, factor->high * scale}, {0}};
            return bind_plain(bind, table);
        }
    }
    return true;
}

static bool bind_base_color(binder *bind) {
    const material *surface = bind->loaded;
    const float rest[] = {surface->color.x, surface->color.y, surface->color.z, surface->opacity};
    property_group group = {bind->path, rest, .count = COUNT_OF(rest)};
    return bind_group(bind, &group, 0, group.count) &&
           add_driver(bind, &group,
                      (driver){DRIVE_NUMBERS, 0, 3, 1, 0, 1, .offset = offsetof(material, color)}) &&
           (surface->alpha == ALPHA_OPAQUE ||
            add_driver(bind, &group,
                       (driver){DRIVE_NUMBERS, 3, 1, 1, 0, 1, .offset = offsetof(material, opacity)}));
}

static bool bind_emission(binder *bind, const gltf_object *given, bool is_strength) {
    const gltf_object extension = gltf_extension(given, "KHR_materials_emissive_strength");
    float rest[] = {0, 0, 0, gltf_number(&extension, "emissiveStrength", 1)};
    gltf_numbers(given, "emissiveFactor", rest, 3);
    property_group group = {"/emission", rest, .count = COUNT_OF(rest)};
    return bind_group(bind, &group, is_strength ? 3 : 0, is_strength ? 1 : 3) &&
           (((const material *)bind->loaded)->unlit ||
            add_driver(bind, &group,
                       (driver){DRIVE_EMISSION, .width = 3, .most = FLT_MAX,
                                .offset = offsetof(material, emissive)}));
}

static gltf_object texture_use(const gltf_object *given, const map_kind *kind, char *path, size_t room) {
    const bool in_extension = kind->gltf_holder && strncmp(kind->gltf_holder, "KHR_", 4) == 0;
    snprintf(path, room, "%s%s/%s/extensions/KHR_texture_transform/",
             in_extension        ? "/extensions/"
             : kind->gltf_holder ? "/"
                                 : "",
             kind->gltf_holder ? kind->gltf_holder : "", kind->gltf_key);
    const gltf_object holder = in_extension        ? gltf_extension(given, kind->gltf_holder)
                               : kind->gltf_holder ? gltf_member(given, kind->gltf_holder)
                                                   : *given;
    return gltf_member(&holder, kind->gltf_key);
}

// One texture may give several maps.
static bool bind_texture_transform(binder *bind, const gltf_object *given) {
    static const struct {
        const char *name;
        uint32_t first, width;
    } PARTS[] = {{"offset", 0, 2}, {"rotation", 2, 1}, {"scale", 3, 2}};
    property_group group = {.count = sizeof(uv_transform_parts) / sizeof(float)};
    bool done = true;
    for (map_slot slot = 0; done && slot < MAP_WRINKLES; slot++) {
        char path[160];
        const map_kind *kind = map_kind_of(slot);
        if (!kind->gltf_key) {
            continue;
        }
        const gltf_object use = texture_use(given, kind, path, sizeof path);
        for (size_t i = 0; done && i < COUNT_OF(PARTS) && strncmp(bind->path, path, strlen(path)) == 0; i++) {
            if (strcmp(bind->path + strlen(path), PARTS[i].name) == 0) {
                const uv_transform_parts parts = gltf_read_uv_transform(&use);
                const float rest[] = {parts.offset.x, parts.offset.y, parts.radians, parts.scale.x,
                                      parts.scale.y};
                const size_t offset = offsetof(material, maps) + slot * sizeof(material_map) +
                                      offsetof(material_map, transform);
                group.name = path;
                group.rest = rest;
                done = (bind->known || bind_group(bind, &group, PARTS[i].first, PARTS[i].width)) &&
                       add_driver(bind, &group, (driver){DRIVE_UV_TRANSFORM, .offset = offset});
            }
        }
    }
    return done;
}

static bool bind_material(binder *bind, const gltf_object *given) {
    const char *path = bind->path;
    if (strncmp(path, PBR, strlen(PBR)) == 0 &&
        gltf_extension(given, "KHR_materials_pbrSpecularGlossiness").json) {
        bind->known = true; // it is a part of the fallback, which is not drawn
        return true;
    }
    if (strcmp(path, PBR "baseColorFactor") == 0) {
        return bind_base_color(bind);
    }
    const bool is_strength = strcmp(path, KHR("emissive_strength") "emissiveStrength") == 0;
    if (is_strength || strcmp(path, "/emissiveFactor") == 0) {
        return bind_emission(bind, given, is_strength);
    }
    return bind_plain(bind, MATERIAL_PROPERTIES) && (bind->known || bind_extension_factor(bind)) &&
           (bind->known || bind_texture_transform(bind, given));
}

static bool bind_visibility(binder *bind, size_t index) {
    const rig_reader *rig = bind->reader->rig;
    const float rest = rig->file->nodes[index].visible ? 1 : 0;
    property_group group = {bind->path, &rest, .count = 1};
    const bool done = bind_group(bind, &group, 0, 1);
    bind->reader->nodes[rig->places[index].node].visibility = 1 + group.first;
    return done;
}

// Whether the pointer leads into this list. If its index is past the end, the document fails.
static bool enters(binder *bind, const gltf_object *link, const gltf_object *owner, const char *prefix,
                   const char *list, size_t *index) {
    bind->path = gltf_pointer_index(bind->pointer, prefix, index);
    return bind->path && (*index < gltf_count(owner, list) ||
                          GLTF_FAIL(link, "'pointer' leads to %s[%zu], but the file has %zu", list, *index,
                                    gltf_count(owner, list)));
}

bool gltf_bind_pointer(pointer_reader *reader, const gltf_object *link, track_binding *binding, bool *known) {
    const gltf_reader *file = reader->rig->file;
    const gltf_object *root = &file->document.root;
    const gltf_object lights = gltf_extension(root, LIGHTS);
    binder bind = {reader, gltf_text(link, "pointer"), .binding = binding};
    size_t index = 0;
    bool done = true;
    if (enters(&bind, link, root, "/materials/", "materials", &index)) {
        const gltf_object given = gltf_item(root, "materials", index);
        bind.loaded = file->materials[index];
        bind.drivers = &reader->materials[index];
        bind.known = !bind.loaded;
        done = !bind.loaded || bind_material(&bind, &given);
    } else if (enters(&bind, link, &lights, "/extensions/" LIGHTS "/lights/", "lights", &index)) {
        bind.loaded = reader->shown_lights[index];
        bind.drivers = &reader->lights[index];
        bind.known = !bind.loaded;
        done = !bind.loaded || bind_plain(&bind, LIGHT_PROPERTIES);
    } else if (enters(&bind, link, root, "/cameras/", "cameras", &index)) {
        bind.loaded = reader->shown_cameras[index];
        bind.drivers = &reader->cameras[index];
        bind.known = !bind.loaded;
        done = !bind.loaded || bind_plain(&bind, CAMERA_PROPERTIES);
    } else if (enters(&bind, link, root, "/nodes/", "nodes", &index) &&
               strcmp(bind.path, GLTF_VISIBLE_PATH) == 0) {
        done = bind_visibility(&bind, index);
    }
    *known = bind.known;
    return done && gltf_ok(link);
}

// Of a node that has placed them.
static size_t light_index(const gltf_reader *file, size_t node) {
    const gltf_object holder = gltf_item(&file->document.root, "nodes", node);
    const gltf_object link = gltf_extension(&holder, LIGHTS);
    return gltf_size(&link, "light", 0);
}

static size_t camera_index(const gltf_reader *file, size_t node) {
    const gltf_object holder = gltf_item(&file->document.root, "nodes", node);
    return gltf_size(&holder, "camera", 0);
}

bool gltf_pointers_begin(pointer_reader *reader, rig_reader *rig) {
    const gltf_reader *file = rig->file;
    const gltf_object *root = &file->document.root;
    const gltf_object lights = gltf_extension(root, LIGHTS);
    model_draft *draft = file->draft;
    array_maker maker = {&draft->scratch, draft->error, false};
    *reader = (pointer_reader){.rig = rig, .places = json_object()};
    reader->materials = MAKE_ARRAY(&maker, const driver *, gltf_count(root, "materials"));
    reader->lights = MAKE_ARRAY(&maker, const driver *, gltf_count(&lights, "lights"));
    reader->cameras = MAKE_ARRAY(&maker, const driver *, gltf_count(root, "cameras"));
    reader->shown_lights = MAKE_ARRAY(&maker, const light *, gltf_count(&lights, "lights"));
    reader->shown_cameras = MAKE_ARRAY(&maker, const camera *, gltf_count(root, "cameras"));
    reader->nodes = MAKE_ARRAY(&maker, rig_node_drivers, file->node_count);
    const bool done = !maker.failed && gltf_ok(root);
    for (size_t i = 0; done && i < file->node_count; i++) {
        if (file->nodes[i].light != GLTF_NONE) {
            reader->shown_lights[light_index(file, i)] = &draft->lights.items[file->nodes[i].light];
        }
        if (file->nodes[i].camera != GLTF_NONE) {
            reader->shown_cameras[camera_index(file, i)] = &draft->cameras.items[file->nodes[i].camera];
        }
    }
    return done;
}

void gltf_pointers_free(pointer_reader *reader) {
    json_decref(reader->places);
    ARRAY_FREE(reader->rest);
}

static bool list_materials(const pointer_reader *reader) {
    const gltf_reader *file = reader->rig->file;
    const model_draft *draft = file->draft;
    const size_t count = gltf_count(&file->document.root, "materials");
    model_rig *rig = reader->rig->rig;
    rig_material *driven = gltf_rig_allocate(reader->rig, count, sizeof *driven);
    lookup places = {0}; // from a loaded material to its entry
    bool done = driven != NULL;
    for (size_t i = 0; done && i < count; i++) {
        if (reader->materials[i]) {
            driven[rig->material_count] = (rig_material){file->materials[i], reader->materials[i]};
            done = lookup_put(&places, hash_mix((uintptr_t)file->materials[i]),
                              &driven[rig->material_count++], draft->error);
        }
    }
    for (size_t i = 0; done && i < draft->parts.count; i++) {
        const rig_material *found = lookup_find(&places, hash_mix((uintptr_t)draft->parts.items[i].material));
        reader->rig->parts[i].material = found ? 1 + (uint32_t)(found - driven) : 0;
    }
    lookup_free(&places);
    rig->materials = driven;
    return done;
}

bool gltf_pointers_finish(const pointer_reader *reader) {
    if (reader->rest.count == 0) {
        return true;
    }
    const gltf_reader *file = reader->rig->file;
    const model_draft *draft = file->draft;
    model_rig *rig = reader->rig->rig;
    for (size_t i = 0; i < file->node_count; i++) {
        rig_node_drivers *node = &reader->nodes[reader->rig->places[i].node];
        node->light = file->nodes[i].light == GLTF_NONE ? NULL : reader->lights[light_index(file, i)];
        node->camera = file->nodes[i].camera == GLTF_NONE ? NULL : reader->cameras[camera_index(file, i)];
        rig->can_hide |= node->visibility != 0;
    }
    rig->property_count = (uint32_t)reader->rest.count;
    rig->rest_properties =
        arena_copy(draft->memory, reader->rest.items, reader->rest.count, sizeof(float), draft->error);
    rig->node_drivers =
        arena_copy(draft->memory, reader->nodes, file->node_count, sizeof *reader->nodes, draft->error);
    return rig->rest_properties && rig->node_drivers && list_materials(reader);
}
