#include "shade/shadow/atlas.h"

#include "base/hash.h"
#include "shade/shadow/cast.h"
#include "shade/shadow/fit.h"

#include <string.h>

static const char SHELF_KEY[] = "shadow atlas";

typedef struct kept_atlas {
    arena memory;
    shadow_atlas atlas;
    size_t texel_capacity;
    uint64_t scene_serial;
    uint64_t (*drawn)[MAX_SECTIONS]; // for each light, a hash of each section that the texels now hold
} kept_atlas;

static void free_kept(void *value) {
    arena_free(&((kept_atlas *)value)->memory);
    free(value);
}

// The atlas that this scene's last frame left, or else an empty one.
static kept_atlas *kept_for(tsr_context *context, const tsr_scene *scene, tsr_error *error) {
    kept_atlas *kept = shelf_find(&context->kept, SHELF_KEY);
    if (kept && kept->scene_serial == scene->serial) {
        return kept;
    }
    kept = calloc(1, sizeof *kept);
    if (!(kept ? shelf_put(&context->kept, SHELF_KEY, kept, free_kept, error)
               : FAIL(error, "out of memory"))) {
        return NULL;
    }
    kept->atlas.lights = ARENA_NEW(&kept->memory, shadow_sections, scene->light_count, error);
    kept->drawn = arena_allocate(&kept->memory, scene->light_count, sizeof *kept->drawn, error);
    if (!kept->atlas.lights || !kept->drawn) {
        return NULL;
    }
    kept->scene_serial = scene->serial;
    return kept;
}

typedef struct fit_job {
    const tsr_scene *scene;
    shadow_fitter fitter;
    float fineness;
    shadow_sections *lights;
} fit_job;

static void fit_light(void *job, size_t index, int worker) {
    (void)worker;
    const fit_job *fit = job;
    fit->lights[index] = shadow_fit(&fit->fitter, &fit->scene->lights[index], fit->fineness);
}

// Returns the texels used. Cascades change with every move of the camera, so they come last, where they do
// not shift the others.
static size_t lay_out(const tsr_scene *scene, shadow_sections *lights) {
    size_t used = 0;
    for (int directional = 0; directional < 2; directional++) {
        for (size_t i = 0; i < scene->light_count; i++) {
            for (int k = 0;
                 k < lights[i].count && (scene->lights[i].type == LIGHT_DIRECTIONAL) == directional; k++) {
                shadow_section *section = &lights[i].sections[k];
                section->offset = used;
                used += (size_t)section->view.width * (size_t)section->view.height;
            }
        }
    }
    return used;
}

// Fits every light, lowering their resolution together until the atlas holds them.
static bool fit_all(const tsr_context *context, fit_job *fit, size_t *used, tsr_error *error) {
    const tsr_scene *scene = fit->scene;
    const int side = scene->image.shadow_atlas;
    for (;;) {
        pool_run(context->workers, scene->light_count, fit_light, fit);
        *used = lay_out(scene, fit->lights);
        const float room = (float)side / sqrtf((float)*used);
        if (room >= 1) {
            break;
        }
        if (fit->fineness < 1e-4F) {
            return FAIL(
                error,
                "%s: image.shadow_atlas of %d cannot hold this many lights' shadow maps at any resolution",
                scene->path, side);
        }
        fit->fineness *= 0.97F * room;
    }
    return fit->fineness == 1 ||
           context_warn(
               context, error,
               "%s: image.shadow_atlas of %d is too small for these lights, so their shadow maps have "
               "%.2g%% of the usual resolution; raise it, or set 'shadows: none' on some",
               scene->path, side, 100 * (double)fit->fineness);
}

static bool make_room(kept_atlas *kept, size_t light_count, size_t texels, tsr_error *error) {
    if (texels <= kept->texel_capacity) {
        return true;
    }
    memset(kept->drawn, 0, light_count * sizeof *kept->drawn);
    arena_release(&kept->memory, kept->atlas.texels);

    // Spare room costs nothing until it is touched, and lets cascades grow as the camera moves.
    kept->atlas.texels = ARENA_NEW(&kept->memory, float, texels + texels / 2, error);
    kept->texel_capacity = kept->atlas.texels ? texels + texels / 2 : 0;
    return kept->atlas.texels != NULL;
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
        if (object->source->casts_shadows && !object->is_sprite && !object->material->shadow_only) {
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

static bool draw_changed(const tsr_context *context, const tsr_scene *scene, kept_atlas *kept,
                         const drawable *drawables, size_t count, tsr_error *error) {
    arena memory = {0};
    const int threads = pool_threads(context->workers);
    cast_job cast = {.drawables = drawables,
                     .occlusion_culling = scene->image.culling,
                     .scratch = ARENA_NEW(&memory, cast_scratch, (size_t)threads, error)};
    bool done = cast.scratch != NULL;
    for (size_t i = 0; done && i < scene->light_count; i++) {
        for (int k = 0; done && k < MAX_SECTIONS; k++) {
            const shadow_section *section = &kept->atlas.lights[i].sections[k];
            const uint64_t hash = hash_bytes(hash_pair(scene->pose_hash, section->offset), &section->view,
                                             sizeof section->view);
            if (k < kept->atlas.lights[i].count && hash != kept->drawn[i][k]) {
                cast.texels = kept->atlas.texels + section->offset;
                done = draw_section(context, &cast, count, &section->view, error);
            }
            kept->drawn[i][k] = hash;
        }
    }
    for (int worker = 0; cast.scratch && worker < threads; worker++) {
        tile_list_free(&cast.scratch[worker].list);
    }
    arena_free(&memory);
    return done;
}

const shadow_atlas *shadow_atlas_prepare(tsr_context *context, const tsr_scene *scene,
                                         const view *camera_view, const drawable *drawables, size_t count,
                                         tsr_error *error) {
    kept_atlas *kept = kept_for(context, scene, error);
    if (!kept) {
        return NULL;
    }
    fit_job fit = {scene,
                   shadow_fitter_of(camera_view, scene->moving_bounds, drawables,
                                    scene_has_shadows(scene, SHADOWS_MAP) ? count : 0),
                   1, kept->atlas.lights};
    size_t texels = 0;
    if (!fit_all(context, &fit, &texels, error) || !make_room(kept, scene->light_count, texels, error) ||
        !draw_changed(context, scene, kept, drawables, count, error)) {
        shelf_remove(&context->kept, SHELF_KEY);
        return NULL;
    }
    return &kept->atlas;
}
