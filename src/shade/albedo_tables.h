// The directional albedos of the lobes: how much of the light from all around each sends towards a viewer.
// They are integrated when a world first needs them.
#ifndef SHADE_ALBEDO_TABLES_H
#define SHADE_ALBEDO_TABLES_H

#include "world/world.h"

// A column's cosine is the square of its share of the way across, and a row's roughness its share.
enum { ALBEDO_COLUMNS = 32, ALBEDO_ROWS = 25, ALBEDO_CELLS = ALBEDO_COLUMNS * ALBEDO_ROWS };

// A layer's (eta - 1) / (eta + 1), which runs from -GLASS_REACH to GLASS_REACH, is the signed square of its
// share of the way from the middle.
enum { GLASS_LAYERS = 17 };
#define GLASS_REACH 0.5F

// Each is NULL if no material needs it.
typedef struct albedo_tables {
    const float *ggx;   // two layers: the albedo with a Fresnel term of 1, and with Schlick's weight
    const float *sheen; // one layer
    const float *glass; // the reflected and the refracted light together
} albedo_tables;

// Without `for_core`, a material that has none of the extensions needs no table. It adds to `tables`, which
// last as long as the world.
bool albedo_tables_prepare(tsr_context *context, const world *posed, bool for_core, albedo_tables *tables,
                           tsr_error *error);

// Pool tasks over the rows of all of a table's layers; the job is the table.
KERNEL_DECLARE(void, integrate_ggx, void *table, size_t row, int worker);
KERNEL_DECLARE(void, integrate_sheen, void *table, size_t row, int worker);
KERNEL_DECLARE(void, integrate_glass, void *table, size_t row, int worker);

#endif
