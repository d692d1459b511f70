// Receivers: the points at which a method is evaluated, made when a pixel first needs them and then kept.
//
// Each instance has a lattice (ao/lattice.h), in levels that halve its cells. Surface that faces
// along one of the axes has a receiver wherever a lattice line along that axis meets it, and a point is
// interpolated from the four around it. So receivers owe nothing to the tessellation: a two-triangle floor
// and a scan of millions get what their occluders call for, and a triangle's edge is no seam.
//
// A point starts at cells of many pixels, and goes down until the cells are small beside the distance to the
// nearest occluder. Where a wall divides a cell or buries a receiver, the point takes only those that it can
// see. Where even the finest cells give it none, or its instance is hardly larger than they are, it gets a
// receiver of its own.
#ifndef AO_FIELD_H
#define AO_FIELD_H

#include "ao/lattice.h"
#include "ao/occluders.h"
#include "ao/query.h"
#include "ao/sight_lines.h"
#include "ao/store.h"
#include "trace/hit.h"

enum { FIELD_MAX_CHANNELS = 256 };

// In world space.
typedef struct receiver {
    store_entry entry;
    vec3 position, normal;
    float open;
    float clearance;  // the distance to the nearest occluder
    vec3 gradient;    // of `open`, as the normal tilts
    float channels[]; // whatever else the method interpolates
} receiver;

#define CELL_DIAGONAL 1.5F // in widths, about

typedef struct cell {
    store_entry entry;
    const receiver *corners[4]; // NULL where the line misses the surface
    float clearance;            // the least of theirs
    bool is_divided;            // an occluder may stand between them
    uint8_t buried; // a bit for each that is in a slit, as under a rug, which a line of sight may still reach
} cell;

typedef struct receiver_task {
    surface_point point;
    uint64_t seed; // the receiver's own
    bool is_rough; // it stands for a pixel or less, where an error cannot show as a blotch
    int worker;
} receiver_task;

typedef struct field_method {
    // Fills in all after `normal`, from the scene and the task alone, whichever its worker.
    void (*evaluate)(void *user, const receiver_task *task, receiver *result);
    void *user;
    int channel_count;
    float spacing, spread; // as in ao_accuracy
} field_method;

typedef struct field {
    const occluder_tree *occluders;
    field_method method;
    isa isa;
    store known;
    struct field_worker *workers;
    int worker_count;
    size_t saved_count; // of entries, in the cache folder
} field;

typedef struct cell_address {
    uint32_t instance;
    int level, axis;
    bool negative; // the surface faces down the axis
    bool back;
    int32_t index[3]; // along the next axis, the one after it, and `axis` itself
} cell_address;

bool field_create(const tsr_context *context, arena *memory, field *receivers, const occluder_tree *occluders,
                  field_method method, tsr_error *error);

// A moving camera adds receivers with every frame; past this, or once memory has run out, start afresh.
static inline bool field_is_spent(const field *receivers) {
    return receivers->known.bytes > 1U << 28 || receivers->known.out_of_memory;
}

// These compute what is not yet known. They return NULL when memory runs out.
const cell *field_cell(field *receivers, int worker, const lattice *grid, const cell_address *address);
const receiver *field_pixel_receiver(field *receivers, int worker, const ao_query *query, int lane);

// Makes the targets of those of the cell's receivers that have a bit in `corners`, in order.
void cell_aim_at(const cell *square, unsigned corners, float width, sight_lines *lines);

// The time spent computing cells and receivers since the last call, summed over the workers.
double field_take_time_ms(field *receivers);

static inline size_t receiver_size(const field *receivers) {
    return sizeof(receiver) + (size_t)receivers->method.channel_count * sizeof(float);
}

surface_hit receiver_hit(const field *receivers, const receiver *known);

static inline bool entry_is_cell(const store_entry *entry) {
    return entry->key.words[4] & 1;
}

#endif
