// Receivers: the points at which a method is evaluated, made when a pixel first needs them and then kept.
//
// Each instance has a lattice over its mesh's bounds, in levels that halve its cells. Surface that faces
// along one of the axes has a receiver wherever a lattice line along that axis meets it, and a point is
// interpolated from the four around it. So receivers owe nothing to the tessellation: a two-triangle floor
// and a scan of millions get what their occluders call for, and a triangle's edge is no seam.
//
// A point starts at cells of many pixels, and goes down until the cells are small beside the distance to the
// nearest occluder. Where even the finest will not do (a wall stands between the receivers, one is buried, or
// the surface is too narrow to hold any) it gets a receiver of its own.
#ifndef AO_FIELD_H
#define AO_FIELD_H

#include "ao/store.h"
#include "ao/surface.h"
#include "ao/trees.h"

enum { FIELD_MAX_CHANNELS = 256, LATTICE_MAX_LEVEL = 22 };

// How many directions a receiver is worth: its noise shows over the whole area that it stands for.
typedef enum receiver_effort { EFFORT_PIXEL, EFFORT_CELL, EFFORT_WIDE_CELL, EFFORT_COUNT } receiver_effort;

// In world space.
typedef struct receiver {
    store_entry entry;
    vec3 position, normal;
    float open;
    float clearance;  // the distance to the nearest occluder
    vec3 gradient;    // of `open`, as the normal tilts
    float channels[]; // whatever else the method interpolates
} receiver;

typedef struct cell {
    store_entry entry;
    const receiver *corners[4]; // NULL where the line misses the surface; all NULL if they cannot be blended
} cell;

typedef struct receiver_task {
    surface_point point;
    uint64_t seed; // the receiver's own
    receiver_effort effort;
    int worker;
} receiver_task;

typedef struct field_method {
    // Fills in all after `normal`, from the scene and the task alone, whichever its worker.
    void (*evaluate)(void *user, const receiver_task *task, receiver *result);
    void *user;
    int channel_count;
    bool has_wide_cells;   // EFFORT_WIDE_CELL gives a better answer
    float spacing, spread; // as in ao_accuracy
} field_method;

typedef struct field {
    const instance_tree *scene_tree;
    field_method method;
    store known;
    struct field_worker *workers;
    int worker_count;
    size_t saved_count; // of entries, in the cache folder
} field;

// An instance's lattice. At level L, an axis has 2^(L - skipped) cells, and at least one.
typedef struct lattice {
    float low[3], extent[3]; // in object space
    int skipped[3];
    float world_size; // along the longest axis
} lattice;

typedef struct cell_address {
    uint32_t instance;
    int level, axis;
    bool negative; // the surface faces down the axis
    bool back;
    int32_t index[3]; // along the next axis, the one after it, and `axis` itself
} cell_address;

bool field_create(field *receivers, const instance_tree *scene_tree, field_method method, int workers,
                  tsr_error *error);
void field_free(field *receivers);

// For an instance whose placement has a tree.
lattice lattice_of(const instance_tree *scene_tree, uint32_t instance_index);

// These compute what is not yet known. They return NULL when memory runs out.
const cell *field_cell(field *receivers, int worker, const lattice *grid, const cell_address *address);
const receiver *field_pixel_receiver(field *receivers, int worker, surface_site site);

// The time that those two have spent computing since the last call, summed over the workers.
double field_take_time_ms(field *receivers);

static inline size_t receiver_size(const field *receivers) {
    return sizeof(receiver) + (size_t)receivers->method.channel_count * sizeof(float);
}

static inline bool entry_is_cell(const store_entry *entry) {
    return entry->key.words[4] & 1;
}

#endif
