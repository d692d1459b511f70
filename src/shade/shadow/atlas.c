#include "shade/shadow/atlas.h"

#include "base/hash.h"
#include "shade/shadow/cast.h"
#include "shade/shadow/fit.h"
#include "world/fingerprint.h"

#include <string.h>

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

// Returns the texels used. Cascades change with every move of the camera, so they come last, where they do
// not shift the others.
static size_t lay_out(const world *posed, shadow_sections *lights) {
    size_t used = 0;
    for (int directional = 0; directional < 2; directional++) {
        for (size_t i = 0; i < posed->light_count; i++) {
            for (int k = 0;
                 k < lights[i].count && (posed->lights[i].type == LIGHT_DIRECTIONAL) == directional; k++) {
                shadow_section *section = &lights[i].sections[k];
                section->offset = used;
                used += (size_t)section->view.width * (size_t)section->view.height;
            }
        }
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
        if (fit->fineness < 1e-4F) {
            return FAIL(
                error,
                "%s: image.shadow_atlas of %d cannot hold this many lights' shadow maps at any resolution",
                posed->path, side);
        }
        fit->fineness *= 0.97F * room;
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

static bool casts_shadow(const drawable *object) {
    return object->source->casts_shadows && !object->is_sprite && !object->material->shadow_only &&
           !material_is_glass(object->material);
}

typedef struct caster_job {
    const drawable *drawables;
    const view *eye;
    raster_draw *draws;
} caster_job;

static void place_casters(void *job, size_t first, size_t end) {
    const caster_job *casters = job;
    for (size_t i = first; i < end; i++) {
        const drawable *object = &casters->drawables[i];
        if (casts_shadow(object)) {
            casters->draws[i] = raster_draw_of(casters->eye, object->mesh, object->world_from_object,
                                               !object->material->double_sided);
        }
    }
}

static bool draw_section(const tsr_context *context, cast_job *cast, size_t count, const view *eye,
                         tsr_error *error) {
    arena memory = {0};
    caster_job casters = {cast->drawables, eye, ARENA_NEW(&memory, raster_draw, count, error)};
    if (casters.draws) {
        pool_run_ranges(context->workers, count, 1024, place_casters, &casters);
    }
    const bool done = casters.draws &&
                      bins_fill(context, &memory, eye, casters.draws, count, &cast->bins, error) &&
                      context_run(context, "shadows", view_tile_count(eye),
                                  KERNEL_FOR(context->isa, cast_tile), cast, error);
    arena_free(&memory);
    return done;
}

// Of the casters as this frame draws them: a level of detail or a displaced mesh depends on the view.
static bool fingerprint_casters(tsr_context *context, const shadow_request *request, uint64_t *hash,
                                tsr_error *error) {
    const world *posed = request->world;
    const mesh **stand_ins = ARENA_NEW(posed->memory, const mesh *, posed->instance_count, error);
    for (size_t i = 0; stand_ins && i < posed->instance_count; i++) {
        const drawable *object = &request->drawables[i];
        stand_ins[i] = casts_shadow(object) && object->mesh != object->source->mesh ? object->mesh : NULL;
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
    arena memory = {0};
    const int threads = pool_threads(context->workers);
    cast_job cast = {.drawables = request->drawables,
                     .occlusion_culling = request->settings->culling,
                     .scratch = ARENA_NEW(&memory, cast_scratch, (size_t)threads, error)};
    uint64_t casters = 0;
    bool done = cast.scratch && fingerprint_casters(context, request, &casters, error);
    for (size_t i = 0; done && i < posed->light_count; i++) {
        for (int k = 0; done && k < MAX_SECTIONS; k++) {
            const shadow_section *section = &cached->atlas.lights[i].sections[k];
            const uint64_t hash =
                k < cached->atlas.lights[i].count
                    ? hash_bytes(hash_pair(casters, section->offset), &section->view, sizeof section->view)
                    : 0;
            if (hash != 0 && hash != cached->drawn[i][k]) {
                cast.texels = cached->atlas.texels + section->offset;
                done = draw_section(context, &cast, posed->instance_count, &section->view, error);
            }
            cached->drawn[i][k] = hash;
        }
    }
    for (int worker = 0; cast.scratch && worker < threads; worker++) {
        tile_list_free(&cast.scratch[worker].list);
    }
    arena_free(&memory);
    return done;
}

static bool has_maps(const world *posed) {
    bool found = false;
    for (size_t i = 0; i < posed->light_count; i++) {
        found |= posed->lights[i].shadows == SHADOWS_MAP;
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
    fit_job fit = {posed,
                   shadow_fitter_of(request->camera_view, posed->moving_bounds, request->drawables,
                                    has_maps(posed) ? posed->instance_count : 0),
                   1, cached->atlas.lights};
    size_t texels = 0;
    if (!fit_all(context, &fit, request->settings->shadow_atlas, &texels, error) ||
        !make_room(&entry->memory, cached, posed->light_count, texels, error) ||
        (texels > 0 && !draw_changed(context, request, cached, error))) {
        cache_remove(&context->cache, key);
        return NULL;
    }
    return &cached->atlas;
}
