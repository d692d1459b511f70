#include "load/scene/simulations.h"

#include "anim/simulation/simulate.h"
#include "base/hash.h"
#include "load/scene/simulation_keys.h"
#include "scene/animation.h"

enum { DISC_SIDE = 64, BOX_CORNERS = 8 };

bool physics_section_read(loader *load, const node *section) {
    load->physics = ARENA_NEW(&load->scene->memory, struct physics, 1, load->error);
    return load->physics && keys_read(&physics_keys, section, &load->physics->settings, load->error);
}

// Opaque in the middle, and fading as (1 - r^2)^2.
static const texture *find_soft_disc(loader *load, texture_options options) {
    const uint64_t hash = hash_mix(SHARED_SOFT_DISC);
    const texture *disc = lookup_find(&load->shared, hash);
    if (disc) {
        return disc;
    }
    float opacities[DISC_SIDE][DISC_SIDE];
    for (int y = 0; y < DISC_SIDE; y++) {
        for (int x = 0; x < DISC_SIDE; x++) {
            const vec3 place = {(float)(2 * x + 1) / DISC_SIDE - 1, (float)(2 * y + 1) / DISC_SIDE - 1, 0};
            const float inside = max_float(1 - vec3_dot(place, place), 0);
            opacities[y][x] = inside * inside;
        }
    }
    const tsr_image image = {
        .width = DISC_SIDE, .height = DISC_SIDE, .channels = 1, .type = TSR_FLOAT, .pixels = opacities};
    disc = texture_create(load->context, &load->scene->memory, &image, options, load->error);
    return disc && lookup_put(&load->shared, hash, disc, load->error) ? disc : NULL;
}

static bool dress_billboards(loader *load, const node *image, material *surface) {
    const material_map whole = {.transform = {.u_axis = {1, 0}, .v_axis = {0, 1}}};
    surface->maps[MAP_COLOR] = surface->maps[MAP_OPACITY] = whole;
    const texture_options color = {.wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP};
    texture_options opacity = color;
    opacity.format = TEXTURE_SCALAR;
    if (!image) {
        surface->maps[MAP_OPACITY].texture = find_soft_disc(load, opacity);
        return surface->maps[MAP_OPACITY].texture != NULL;
    }
    opacity.channel = CHANNEL_ALPHA;
    return ARRAY_PUSH(load->maps, ((pending_map){&surface->maps[MAP_COLOR], image, color}), load->error) &&
           ARRAY_PUSH(load->maps, ((pending_map){&surface->maps[MAP_OPACITY], image, opacity}), load->error);
}

static bool choose_material(loader *load, const object_description *object, const node *given,
                            instance *placed) {
    const bool billboards = object->particles || object->gas;
    if (billboards && object->material) {
        return FAIL_AT(object->material, load->error,
                       "billboards take no 'material'; give their emitter a 'color', 'opacity' or 'image'");
    }
    if (!billboards && placed->material) {
        return true;
    }
    material *surface = ARENA_NEW(&load->scene->memory, material, 1, load->error);
    if (!surface) {
        return false;
    }
    placed->material = surface;
    *surface = material_default();
    if (object->liquid) {
        surface->color = (vec3){0.03F, 0.25F, 0.55F};
        surface->roughness = 0.12F;
    }
    return !billboards || dress_billboards(load, node_find(given, "image"), surface);
}

// The box's corners, with nothing drawn at them.
static const mesh *make_outline(loader *load, box bounds) {
    arena *memory = &load->scene->memory;
    const mesh outline = {.topology = MESH_POINTS,
                          .vertex_count = BOX_CORNERS,
                          .indices = ARENA_NEW(memory, uint32_t, 0, load->error),
                          .positions = ARENA_NEW(memory, vec3, BOX_CORNERS, load->error),
                          .bounds = bounds};
    if (!outline.indices || !outline.positions) {
        return NULL;
    }
    for (int corner = 0; corner < BOX_CORNERS; corner++) {
        outline.positions[corner] = box_corner(bounds, corner);
    }
    return arena_copy(memory, &outline, 1, sizeof outline, load->error);
}

simulation *simulation_create(loader *load, simulation_kind kind, const key_table *table, const node *given) {
    tsr_error place = {""};
    node_locate(given, &place);
    simulation made = {.kind = kind,
                       .place = arena_format(&load->scene->memory, load->error, "%s", place.message)};
    return made.place && keys_read(table, given, &made, load->error)
               ? arena_copy(&load->scene->memory, &made, 1, sizeof made, load->error)
               : NULL;
}

bool simulation_read(loader *load, const object_description *object, instance *placed) {
    const struct {
        const node *given;
        const key_table *table;
    } kinds[] = {[SIMULATION_PARTICLES] = {object->particles, &particles_keys},
                 [SIMULATION_GAS] = {object->gas, &gas_keys},
                 [SIMULATION_LIQUID] = {object->liquid, &liquid_keys},
                 [SIMULATION_CLOTH] = {object->cloth, &cloth_keys},
                 [SIMULATION_HAIR] = {object->hair, &hair_keys}};
    simulation_kind kind = SIMULATION_PARTICLES;
    while (kind < SIMULATION_HAIR && !kinds[kind].given) {
        kind++;
    }
    const node *given = kinds[kind].given;
    const simulation *settings = simulation_create(load, kind, kinds[kind].table, given);
    if (!settings) {
        return false;
    }
    load->objects.items[placed->object_id - 1].source = kinds[kind].table->name;
    placed->simulation = settings;
    placed->mesh = make_outline(load, simulation_outline(settings, &load->physics->settings));
    return placed->mesh && choose_material(load, object, given, placed);
}

static bool check_material(const instance *placed, tsr_error *error) {
    const material *surface = placed->material;
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        const int uv_sets = placed->simulation->kind == SIMULATION_LIQUID ? 0 : 1;
        if (surface->maps[slot].texture && surface->maps[slot].uv_set >= uv_sets) {
            return FAIL(error, "%sthis has no %stexture coordinates, so its material's maps cannot show",
                        placed->simulation->place, uv_sets ? "second set of " : "");
        }
    }
    return surface->relief != RELIEF_DISPLACE || !surface->maps[MAP_HEIGHT].texture ||
           FAIL(error, "%sa simulated surface cannot be displaced; choose another 'relief'",
                placed->simulation->place);
}

static const simulation *simulation_of(const tsr_scene *scene, const instance *placed) {
    const motion moving = placed->motion;
    return moving.actor && moving.index == 0 ? scene->animation->actors[moving.actor - 1].ragdoll
                                             : placed->simulation;
}

static bool check_room(const loader *load, size_t count, size_t most, const char *noun) {
    return count < most || FAIL(load->error, "%s: more than the limit of %zu %s, counting copies",
                                load->scene->path, most, noun);
}

static bool add_copy(const loader *load, simulated_copy copy, simulated_copy *list) {
    size_t *count = &load->physics->simulated_count;
    for (size_t i = 0; i < *count; i++) {
        copy.number += list[i].settings == copy.settings;
    }
    const bool is_ragdoll = copy.settings->kind == SIMULATION_RAGDOLL;
    if (is_ragdoll && copy.number > 0) {
        return FAIL(load->error,
                    "%sa 'ragdoll' cannot be copied by 'instances' or 'repeat'; list each as an object",
                    copy.settings->place);
    }
    if (!check_room(load, *count, SIMULATION_MAX_COUNT, "simulations")) {
        return false;
    }
    list[(*count)++] = copy;
    return is_ragdoll || check_material(&load->scene->instances[copy.instance], load->error);
}

bool simulations_finish(loader *load) {
    tsr_scene *scene = load->scene;
    struct physics *shared = load->physics;
    simulated_copy *copies = ARENA_NEW(&scene->memory, simulated_copy, SIMULATION_MAX_COUNT, load->error);
    uint32_t *colliders = ARENA_NEW(&scene->memory, uint32_t, SIMULATION_MAX_COLLIDERS, load->error);
    bool done = copies && colliders;
    for (uint32_t i = 0; done && i < scene->instance_count; i++) {
        const simulation *settings = simulation_of(scene, &scene->instances[i]);
        done = !settings || add_copy(load, (simulated_copy){settings, i, 0}, copies);
    }
    if (!done || shared->simulated_count == 0) {
        return done;
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        if (scene->instances[i].collider != COLLIDER_NONE) {
            if (!check_room(load, shared->collider_count, SIMULATION_MAX_COLLIDERS, "colliders")) {
                return false;
            }
            colliders[shared->collider_count++] = i;
        }
    }
    shared->simulated = copies;
    shared->colliders = colliders;
    scene->physics = shared;
    return simulations_check(scene, load->error);
}
