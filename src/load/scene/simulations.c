#include "load/scene/simulations.h"

#include "anim/simulation/simulate.h"
#include "base/hash.h"
#include "load/scene/simulation_keys.h"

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

static const char *describe_place(loader *load, const node *given) {
    tsr_error place = {""};
    node_locate(given, &place);
    return arena_format(&load->scene->memory, load->error, "%s", place.message);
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
    simulation *settings = ARENA_NEW(&load->scene->memory, simulation, 1, load->error);
    if (!settings) {
        return false;
    }
    while (settings->kind < SIMULATION_HAIR && !kinds[settings->kind].given) {
        settings->kind++;
    }
    const node *given = kinds[settings->kind].given;
    settings->place = describe_place(load, given);
    if (!settings->place || !keys_read(kinds[settings->kind].table, given, settings, load->error)) {
        return false;
    }
    load->objects.items[placed->object_id - 1].source = kinds[settings->kind].table->name;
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

// The numbers of the instances that are simulated, or else of those that are colliders.
static const uint32_t *list_instances(const loader *load, bool simulated, size_t *count) {
    const size_t most = simulated ? SIMULATION_MAX_COUNT : SIMULATION_MAX_COLLIDERS;
    uint32_t *numbers = ARENA_NEW(&load->scene->memory, uint32_t, most, load->error);
    for (uint32_t i = 0; numbers && i < load->scene->instance_count; i++) {
        const instance *placed = &load->scene->instances[i];
        if (simulated ? !placed->simulation : placed->collider == COLLIDER_NONE) {
            continue;
        }
        if (*count == most) {
            error_set(load->error, "%s: more than the limit of %zu %s, counting copies", load->scene->path,
                      most, simulated ? "simulations" : "colliders");
            return NULL;
        }
        numbers[(*count)++] = i;
    }
    return numbers;
}

bool simulations_finish(loader *load) {
    struct physics *world = load->physics;
    world->simulated = list_instances(load, true, &world->simulated_count);
    if (!world->simulated || world->simulated_count == 0) {
        return world->simulated != NULL;
    }
    for (size_t i = 0; i < world->simulated_count; i++) {
        if (!check_material(&load->scene->instances[world->simulated[i]], load->error)) {
            return false;
        }
    }
    world->colliders = list_instances(load, false, &world->collider_count);
    load->scene->physics = world;
    return world->colliders && simulations_check(load->scene, load->error);
}
