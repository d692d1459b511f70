#include "probes.h"

#include "ao/presets.h"
#include "ao/traced.h"
#include "base/cache_folder.h"
#include "base/hash.h"
#include "raster/view.h"

#include <string.h>

enum { PROBES_PER_TASK = 64 };

static void try_pixel(const peer *tracer, const view *eye, const float *depths, int x, int y,
                      probe_set *probes) {
    const uint32_t pixel = (uint32_t)(y * eye->width + x);
    const vec3 ahead = view_unproject(eye, (vec2){(float)x + 0.5F, (float)y + 0.5F}, 1);
    surface_hit site;
    float depth;
    if (peer_find_site(tracer, eye->eye, vec3_subtract(ahead, eye->eye), &site, &depth) &&
        fabsf(depth - depths[pixel]) < 0.002F * depth) {
        probes->pixels[probes->count] = pixel;
        // Field by field, since the sites are hashed with their padding.
        surface_hit *kept = &probes->sites[probes->count++];
        kept->instance = site.instance;
        kept->triangle = site.triangle;
        memcpy(kept->weight, site.weight, sizeof site.weight);
        kept->back = site.back;
    }
}

bool probes_place(arena *memory, const peer *tracer, const tsr_image *depth, int stride, probe_set *probes,
                  tsr_error *error) {
    const int columns = depth->width / stride;
    const size_t most = (size_t)columns * (size_t)(depth->height / stride);
    *probes = (probe_set){.pixels = ARENA_NEW(memory, uint32_t, most, error),
                          .sites = ARENA_NEW(memory, surface_hit, most, error),
                          .reference = ARENA_NEW(memory, float, most, error),
                          .values = ARENA_NEW(memory, float, most, error)};
    if (!probes->pixels || !probes->sites || !probes->reference || !probes->values) {
        return false;
    }
    const float *depths = depth->pixels;
    for (int i = 0; i < depth->width * depth->height; i++) {
        probes->surface_pixels += depths[i] > 0;
    }
    const view eye =
        view_of_camera(&tracer->world->camera, depth->width, depth->height, tracer->world->bounds);
    for (int i = 0; i < (int)most; i++) {
        const int place = (int)(hash_pair((uint64_t)i, 0) % (uint64_t)(stride * stride));
        try_pixel(tracer, &eye, depths, i % columns * stride + place % stride,
                  i / columns * stride + place / stride, probes);
    }
    return probes->count > 0 || FAIL(error, "%s: the camera sees nothing", tracer->world->path);
}

typedef struct trace_job {
    const probe_set *probes;
    const direction_set *fan;
    const occluder_tree *occluders; // for the reference
    isa isa;
    const peer *tracer; // for Embree
    peer_mode mode;
} trace_job;

static void trace_reference(void *argument, size_t first, size_t end) {
    const trace_job *job = argument;
    for (size_t i = first; i < end; i++) {
        const surface_point point = hit_point(job->occluders->world, job->probes->sites[i]);
        vec3 bent_normal;
        job->probes->reference[i] = KERNEL_FOR(job->isa, traced_open)(job->occluders, job->fan, FLT_MAX,
                                                                      &point, (uint32_t)i, &bent_normal);
    }
}

bool probes_trace_reference(tsr_context *context, const tsr_scene *scene, const probe_set *probes,
                            tsr_error *error) {
    const ao_settings settings = ao_resolve_settings(ao_reference_settings(scene->settings.ao));
    arena scratch = {0};
    const world *still = world_at_rest(&scratch, scene, error);
    const occluder_tree *occluders = still ? occluder_tree_prepare(context, still, false, error) : NULL;
    if (!occluders) {
        arena_free(&scratch);
        return false;
    }
    const cache_key key = {"probes",
                           hash_bytes(hash_pair(occluders->bvh->fingerprint, ao_settings_hash(settings)),
                                      probes->sites, probes->count * sizeof *probes->sites)};
    const size_t size = probes->count * sizeof *probes->reference;
    file_contents entry;
    direction_set fan;
    bool ok = true;
    if (cache_folder_read(context, &scratch, key, &entry) && entry.size == size) {
        memcpy(probes->reference, entry.bytes, size);
    } else if (direction_set_create(&fan, &scratch, settings.accuracy.rays, false, error)) {
        trace_job job = {.probes = probes, .fan = &fan, .occluders = occluders, .isa = context->isa};
        pool_run_ranges(context->workers, probes->count, PROBES_PER_TASK, trace_reference, &job);
        ok = cache_folder_write(context, key, probes->reference, size, error);
    } else {
        ok = false;
    }
    arena_free(&scratch);
    return ok;
}

void probes_read(const probe_set *probes, const tsr_image *layer) {
    for (size_t i = 0; i < probes->count; i++) {
        probes->values[i] = ((const float *)layer->pixels)[probes->pixels[i]];
    }
}

static void trace_peer(void *argument, size_t first, size_t end) {
    const trace_job *job = argument;
    for (size_t i = first; i < end; i++) {
        job->probes->values[i] =
            peer_open(job->tracer, job->probes->sites[i], job->fan, job->mode, hash_pair(i, 1));
    }
}

double probes_trace_peer(pool *workers, const peer *tracer, const probe_set *probes, const direction_set *fan,
                         peer_mode mode) {
    trace_job job = {.probes = probes, .fan = fan, .tracer = tracer, .mode = mode};
    const double start = clock_ms();
    pool_run_ranges(workers, probes->count, PROBES_PER_TASK, trace_peer, &job);
    return clock_ms() - start;
}

static int by_size(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

ao_errors probes_score(const probe_set *probes) {
    ao_errors errors = {0};
    size_t on_object = 0;
    for (size_t i = 0; i < probes->count; i++) {
        probes->values[i] = fabsf(probes->values[i] - probes->reference[i]);
        errors.mean += (double)probes->values[i] / (double)probes->count;
        if (probes->sites[i].instance > 0) {
            errors.object_mean += (double)probes->values[i];
            on_object++;
        }
    }
    errors.object_mean /= (double)on_object;
    qsort(probes->values, probes->count, sizeof *probes->values, by_size);
    errors.p95 = probes->values[probes->count * 95 / 100];
    return errors;
}
