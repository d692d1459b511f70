// The images of a model's materials, loaded in one parallel batch.
#include "load/formats/draft.h"
#include "scene/material_maps.h"

// As a share of the model's diagonal.
#define BUMP_DEPTH 0.004F

bool draft_want_map(model_draft *draft, wanted_map wanted) {
    wanted.request.options.format = map_kind_of(wanted.slot)->format;
    return (wanted.request.bytes || draft_add_source(draft, wanted.request.source)) &&
           ARRAY_PUSH(draft->wanted_maps, wanted, draft->error);
}

// Tangent-space normals average out near (0, 0, 1), which is stored as (0.5, 0.5, 1).
static bool holds_normals(const texture_request *loaded) {
    const vec3 mean = texture_lookup(loaded->texture, (vec2){0.5F, 0.5F}, loaded->texture->level_count - 1);
    return !loaded->is_grey && mean.z > 0.7F &&
           vec3_length(vec3_add_scaled(vec3_splat(-1), mean, 2)) < 1.1F && fabsf(mean.x - 0.5F) < 0.36F &&
           fabsf(mean.y - 0.5F) < 0.36F;
}

// Hands a loaded map to its material, or wants it again as what it turned out to be.
static bool deliver(model_draft *draft, wanted_map wanted, const texture_request *loaded) {
    if (loaded->failed) {
        return draft_warn(draft, WARNING_MISSING_TEXTURE, "drawn without the texture %s",
                          loaded->cause.message);
    }
    const bool is_height = wanted.guess == GUESS_NORMAL_OR_HEIGHT && !holds_normals(loaded);
    const bool is_grey_mask = wanted.guess == GUESS_ALPHA_OR_GREY && !loaded->texture;
    if (is_height || is_grey_mask) {
        wanted.slot = is_height ? MAP_HEIGHT : wanted.slot;
        wanted.request.options.channel = CHANNEL_GREEN;
        wanted.guess = GUESS_NOTHING;
        return draft_want_map(draft, wanted);
    }
    wanted.placement.texture = loaded->texture;
    wanted.material->maps[wanted.slot] = wanted.placement;
    return true;
}

static bool load_batch(model_draft *draft, size_t first, size_t count) {
    texture_request *requests = ARENA_NEW(&draft->scratch, texture_request, count, draft->error);
    if (!requests) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        requests[i] = draft->wanted_maps.items[first + i].request;
    }
    bool done = textures_load(draft->context, draft->memory, requests, count, draft->error);
    for (size_t i = 0; done && i < count; i++) {
        done = deliver(draft, draft->wanted_maps.items[first + i], &requests[i]);
    }
    return done;
}

bool draft_load_maps(model_draft *draft) {
    for (size_t first = 0; first < draft->wanted_maps.count;) {
        const size_t count = draft->wanted_maps.count - first;
        if (!load_batch(draft, first, count)) {
            return false;
        }
        first += count;
    }
    draft->wanted_maps.count = 0;
    return true;
}

// Whether a map of opacity cuts shapes out, as of leaves, with hardly anything half clear.
static bool is_cutout(const texture *opacity) {
    enum { SIDE = 64 };
    int partial = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const vec2 uv = {(floorf((x + 0.5F) * opacity->width / SIDE) + 0.5F) / opacity->width,
                             (floorf((y + 0.5F) * opacity->height / SIDE) + 0.5F) / opacity->height};
            partial += fabsf(texture_lookup(opacity, uv, 0).x - 0.5F) < 0.45F;
        }
    }
    return partial < SIDE * SIDE / 16;
}

alpha_mode draft_alpha_mode(const material *surface) {
    const texture *map = surface->maps[MAP_OPACITY].texture;
    return surface->opacity < 1 ? ALPHA_BLEND
           : !map               ? ALPHA_OPAQUE
           : is_cutout(map)     ? ALPHA_MASK
                                : ALPHA_BLEND;
}

void draft_make_bumps(material *surface, box bounds, float strength) {
    surface->relief = RELIEF_NONE;
    surface->height_scale =
        clamp_float(BUMP_DEPTH * vec3_length(box_size(bounds)) * fabsf(strength), 0, FLT_MAX);
}
