#include "trace/per_mesh.h"

#include "base/lookup.h"
#include "world/fingerprint.h"

typedef struct missing_entry {
    cache_entry *entry;
    uint32_t instance; // the first that has the mesh
} missing_entry;

typedef struct per_mesh_job {
    tsr_context *context;
    const world *posed;
    per_mesh_maker maker;
    lookup entries; // by the triangles' fingerprint
    ARRAY(missing_entry) missing;
} per_mesh_job;

static bool open_entry(per_mesh_job *job, arena *holder, uint32_t index, tsr_error *error) {
    const instance *placed = &job->posed->instances[index];
    const cache_key key = {job->maker.kind, world_triangles_fingerprint(job->posed, placed)};
    if (lookup_find(&job->entries, key.hash)) {
        return true;
    }
    const missing_entry opened = {cache_open(&job->context->cache, holder, key, error), index};
    if (!opened.entry) {
        return false;
    }
    opened.entry->transient = placed->deforms;
    return lookup_put(&job->entries, key.hash, opened.entry, error) &&
           (opened.entry->value || ARRAY_PUSH(job->missing, opened, error));
}

static bool make_one(void *argument, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const per_mesh_job *job = argument;
    const missing_entry *wanted = &job->missing.items[index];
    wanted->entry->value =
        job->maker.make(job->context, job->maker.user, wanted->instance, &wanted->entry->memory, error);
    return wanted->entry->value != NULL;
}

const void *const *per_mesh_prepare(tsr_context *context, arena *memory, const world *posed,
                                    per_mesh_maker maker, tsr_error *error) {
    per_mesh_job job = {.context = context, .posed = posed, .maker = maker};
    const void **results = ARENA_NEW(memory, const void *, posed->instance_count, error);
    bool done = results != NULL;
    for (uint32_t i = 0; done && i < posed->instance_count; i++) {
        done = mesh_triangle_count(posed->instances[i].mesh) == 0 || open_entry(&job, memory, i, error);
    }
    done = done && pool_try(context->workers, job.missing.count, make_one, &job, error);
    for (uint32_t i = 0; done && i < posed->instance_count; i++) {
        const cache_entry *entry =
            lookup_find(&job.entries, world_triangles_fingerprint(posed, &posed->instances[i]));
        results[i] = entry ? entry->value : NULL;
    }
    lookup_free(&job.entries);
    ARRAY_FREE(job.missing);
    return done ? results : NULL;
}
