#include "shade/shadow/atlas.h"

#include "base/hash.h"
#include "shade/shadow/cast.h"
#include "shade/shadow/fit.h"
#include "world/fingerprint.h"

#include <string.h>

#define LEAST_FINENESS 0.05F

typedef struct cached_atlas {
    shadow_atlas atlas;
    size_t texel_capacity;
    uint64_t (*drawn)[MAX_SECTIONS]; // for each light, a hash of each section that the texels now hold
} cached_atlas;

static cached_atlas *create_empty(arena *memory, size_t light_count, tsr_error *error) {
    const cached_atlas empty = {.atlas.lights = ARENA_NEW(memory, shadow_sections, light_count, error),
                                .drawn = arena_allocate(memory, light_count, sizeof *empty.drawn, error)};
    return empty.atlas.lights && empty.drawn ? arena_copy(memory, &empty, 1, sizeof empty, error) : NULL;
}

typedef struct fit_job {
    const world *posed;
    shadow_fitter fitter;
    float fineness;
    shadow_sections *lights;
} fit_job;

static void fit_light(void *job, size_t index, int worker) {
    (void)worker;
    const fit_job *fit = job;
    fit->lights[index] = shadow_fit(&fit->fitter, &fit->posed->lights[index], fit->fineness);
}

// Returns the texels used.
static size_t lay_out(const world *posed, shadow_sections *lights) {
    size_t used = 0;
    for (size_t i = 0; i < posed->light_count; i++) {
        for (int k = 0; k < lights[i].count; k++) {
            shadow_section *section = &lights[i].sections[k];
            section->offset = used;
            used += section_texel_count(section) + (1 + PENUMBRA_TILES) * view_tile_count(&section->view);
        }
    }
    return used;
}

// Sections are whole tiles, so past some point they cannot shrink, and the last lights go without.
static size_t drop_sections(const world *posed, shadow_sections *lights, size_t room) {
    size_t used = lay_out(posed, lights);
    for (size_t i = posed->light_count; used > room; used = lay_out(posed, lights)) {
        lights[--i].count = 0;
    }
    return used;
}

// Fits every light, lowering their resolution together until the atlas holds them.
static bool fit_all(const tsr_context *context, fit_job *fit, int side, size_t *used, tsr_error *error) {
    const world *posed = fit->posed;
    for (;;) {
        pool_run(context->workers, posed->light_count, fit_light, fit);
        *used = lay_out(posed, fit->lights);
        const float room = (float)side / sqrtf((float)*used);
        if (room >= 1) {
            break;
        }
        if (fit->fineness < LEAST_FINENESS) {
            *used = drop_sections(posed, fit->lights, (size_t)side * (size_t)side);
            break;
        }
        fit->fineness *= min_float(room, 0.8F);
    }
    return fit->fineness == 1 ||
           context_warn(
               context, error, WARNING_SHADOW_ATLAS,
               "%s: image.shadow_atlas of %d is too small for these lights, so their shadow maps have "
               "%.2g%% of the usual resolution; raise it, or set 'shadows: none' on some",
               posed->path, side, 100 * (double)fit->fineness);
}

static bool make_room(arena *memory, cached_atlas *cached, size_t light_count, size_t texels,
                      tsr_error *error) {
    if (texels <= cached->texel_capacity) {
        return true;
    }
    memset(cached->drawn, 0, light_count * sizeof *cached->drawn);
    arena_release(memory, cached->atlas.texels);

    // Spare room costs nothing until it is touched, and lets cascades grow as the camera moves.
    cached->atlas.texels = ARENA_NEW(memory, float, texels + texels / 2, error);
    cached->texel_capacity = cached->atlas.texels ? texels + texels / 2 : 0;
    return cached->atlas.texels != NULL;
}

// Gives each tile the greatest value of those around it.
static void dilate(const float *tiles, int columns, int rows, float *dilated) {
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            float greatest = -FLT_MAX;
            for (int row = max_int(y - 1, 0); row <= min_int(y + 1, rows - 1); row++) {
                for (int column = max_int(x - 1, 0); column <= min_int(x + 1, columns - 1); column++) {
                    greatest = max_float(greatest, tiles[row * columns + column]);
                }
            }
            *dilated++ = greatest;
        }
    }
}

static bool draw_section(const tsr_context *context, const shadow_request *request,
                         const shadow_section *section, float *texels, tsr_error *error) {
    const view *eye = &section->view;
    if (!cast_draw(context, request, eye, CAST_CASTERS, texels, error)) {
        return false;
    }
    float *plane = texels + section_texel_count(section);
    for (int i = 0; i < PENUMBRA_TILES; i++, plane += view_tile_count(eye)) {
        dilate(plane, tiles_across(eye->width), tiles_across(eye->height), plane + view_tile_count(eye));
    }
    return true;
}

// Of the casters as this frame draws them: a level of detail or a displaced mesh depends on the view.
static bool fingerprint_casters(tsr_context *context, const shadow_request *request, uint64_t *hash,
                                tsr_error *error) {
    const world *posed = request->world;
    const mesh **stand_ins = ARENA_NEW(posed->memory, const mesh *, posed->instance_count, error);
    for (size_t i = 0; stand_ins && i < posed->instance_count; i++) {
        const drawable *object = &request->drawables[i];
        stand_ins[i] = casts_into_maps(object) && object->mesh != object->source->mesh ? object->mesh : NULL;
    }
    uint64_t own = 0;
    const bool done =
        stand_ins && world_fingerprint(context, posed, FINGERPRINT_CASTERS, &own, error) &&
        world_stand_ins_fingerprint(context, posed, stand_ins, posed->instance_count, hash, error);
    *hash = hash_pair(*hash, own);
    return done;
}

static bool draw_changed(tsr_context *context, const shadow_request *request, cached_atlas *cached,
                         tsr_error *error) {
    const world *posed = request->world;
    uint64_t casters = 0;
    bool done = fingerprint_casters(context, request, &casters, error);
    for (size_t i = 0; done && i < posed->light_count; i++) {
        for (int k = 0; done && k < MAX_SECTIONS; k++) {
            const shadow_section *section = &cached->atlas.lights[i].sections[k];
            const uint64_t hash =
                k < cached->atlas.lights[i].count
                    ? hash_bytes(hash_pair(casters, section->offset), &section->view, sizeof section->view)
                    : 0;
            if (hash != 0 && hash != cached->drawn[i][k] && section->view.width > 0) {
                done = draw_section(context, request, section, cached->atlas.texels + section->offset, error);
            }
            cached->drawn[i][k] = hash;
        }
    }
    return done;
}

static bool has_maps(const world *posed) {
    bool found = false;
    for (size_t i = 0; i < posed->light_count; i++) {
        found |= posed->lights[i].shadows == SHADOWS_MAP && light_shines(&posed->lights[i]);
    }
    return found;
}

const shadow_atlas *shadow_atlas_prepare(tsr_context *context, const shadow_request *request,
                                         tsr_error *error) {
    const world *posed = request->world;
    const cache_key key = {"shadow atlas", posed->light_count};
    cache_entry *entry = cache_open(&context->cache, posed->memory, key, error);
    if (entry && !entry->value) {
        entry->value = create_empty(&entry->memory, posed->light_count, error);
        entry->transient = true;
    }
    cached_atlas *cached = entry ? entry->value : NULL;
    if (!cached) {
        return NULL;
    }
    fit_job fit = {posed, {.request = request, .isa = context->isa}, 1, cached->atlas.lights};
    if (has_maps(posed)) {
        fit.fitter.casters = world_bvh_prepare(context, posed, RAYS_SEEK_LIGHTS, error);
        if (!fit.fitter.casters || !survey_take(context, posed->memory, request, &fit.fitter.seen, error)) {
            return NULL;
        }
    }
    size_t texels = 0;
    if (!fit_all(context, &fit, request->settings->shadow_atlas, &texels, error) ||
        !make_room(&entry->memory, cached, posed->light_count, texels, error) ||
        (texels > 0 && !draw_changed(context, request, cached, error))) {
        cache_remove(&context->cache, key);
        return NULL;
    }
    return &cached->atlas;
}
