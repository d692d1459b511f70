#include "shade/albedo_tables.h"

typedef struct table_kind {
    const char *name;
    size_t layers, tasks;
    pool_task *integrate;
} table_kind;

static bool find_table(tsr_context *context, arena *holder, table_kind kind, const float **table,
                       tsr_error *error) {
    cache_entry *entry = cache_open(&context->cache, holder, (cache_key){kind.name, 0}, error);
    if (entry && !entry->value) {
        entry->value = ARENA_NEW(&entry->memory, float, ALBEDO_CELLS *kind.layers, error);
        pool_run(context->workers, entry->value ? kind.tasks : 0, kind.integrate, entry->value);
    }
    *table = entry ? entry->value : NULL;
    return *table != NULL;
}

bool albedo_tables_prepare(tsr_context *context, const world *posed, bool for_core, albedo_tables *tables,
                           tsr_error *error) {
    const table_kind ggx = {"ggx albedo", 2, ALBEDO_ROWS, KERNEL_FOR(context->isa, integrate_ggx)};
    const table_kind sheen = {"sheen albedo", 1, ALBEDO_ROWS, KERNEL_FOR(context->isa, integrate_sheen)};
    const table_kind glass = {"glass albedo", GLASS_LAYERS, (size_t)GLASS_LAYERS * ALBEDO_ROWS,
                              KERNEL_FOR(context->isa, integrate_glass)};
    const unsigned lobes = world_lobes(posed);
    return (!(lobes || for_core) || find_table(context, posed->memory, ggx, &tables->ggx, error)) &&
           (!(lobes & LOBE_SHEEN) || find_table(context, posed->memory, sheen, &tables->sheen, error)) &&
           (!(lobes & LOBE_ROUGH_REFRACTION) ||
            find_table(context, posed->memory, glass, &tables->glass, error));
}
