#include "ao/field.h"

#include "ao/meetings.h"
#include "mesh/placed_triangle.h"

#define OVERLOOK 0.3F          // of a cell: from this height its receivers are in sight, however it curves
#define SLIT_CELLS (1.0F / 12) // a gap under this is too low to show what is in it
#define SEARCH_CELLS 2.5F      // how far along its line a receiver may be from the middle of its cell

typedef struct field_worker {
    _Alignas(ARENA_ALIGNMENT) double computing_ms;
} field_worker;

bool field_create(const tsr_context *context, arena *memory, field *receivers, const occluder_tree *occluders,
                  field_method method, tsr_error *error) {
    const int workers = pool_threads(context->workers);
    *receivers =
        (field){.occluders = occluders, .method = method, .isa = context->isa, .worker_count = workers};
    if (store_create(&receivers->known, memory, workers, error)) {
        receivers->workers = ARENA_NEW(memory, field_worker, (size_t)workers, error);
    }
    return receivers->workers != NULL;
}

double field_take_time_ms(field *receivers) {
    double total = 0;
    for (int i = 0; receivers->workers && i < receivers->worker_count; i++) {
        total += receivers->workers[i].computing_ms;
        receivers->workers[i].computing_ms = 0;
    }
    return total;
}

// A point of a triangle, in world space. Its hit has no weights.
typedef struct receiver_site {
    surface_hit hit;
    vec3 position;
} receiver_site;

static cell_lines lines_of(const lattice *grid, const cell_address *address) {
    cell_lines lines = {
        .axes = {(address->axis + 1) % 3, (address->axis + 2) % 3, address->axis},
        .middle = (lattice_line(grid, address->axis, address->level, address->index[2]) +
                   lattice_line(grid, address->axis, address->level, address->index[2] + 1)) /
                  2,
        .range = SEARCH_CELLS * lattice_width(address->level) / grid->length[address->axis],
        .facing = address->negative == address->back ? 1 : -1,
    };
    for (int i = 0; i < 2; i++) {
        for (int side = 0; side < 2; side++) {
            lines.across[i][side] =
                lattice_line(grid, lines.axes[i], address->level, address->index[i] + side);
        }
    }
    return lines;
}

static receiver_site site_of(const instance *placed, const cell_address *address, const meeting *found) {
    const placed_triangle met = triangle_placed(placed->mesh, &placed->world_from_object, found->triangle);
    const dvec3 along_first = dvec3_add_scaled(met.first, met.edges[0], found->weights[0]);
    return (receiver_site){
        {.instance = address->instance, .triangle = found->triangle, .back = address->back},
        dvec3_rounded(dvec3_add_scaled(along_first, met.edges[1], found->weights[1]))};
}

static store_key receiver_key(const receiver_site *site, bool is_rough) {
    const uint32_t kind = site->hit.instance << 3 | (uint32_t)is_rough << 2 | (uint32_t)site->hit.back << 1;
    store_key key = {{site->hit.triangle, 0, 0, 0, kind}};
    memcpy(&key.words[1], &site->position, sizeof site->position);
    return key;
}

surface_hit receiver_hit(const field *receivers, const receiver *known) {
    const uint32_t *words = known->entry.key.words;
    const surface_hit hit = {.instance = words[4] >> 3, .triangle = words[0], .back = words[4] & 2};
    return hit_near(receivers->occluders->world, hit, known->position);
}

static const receiver *find_receiver(field *receivers, int worker, const receiver_site *site, bool is_rough) {
    const store_key key = receiver_key(site, is_rough);
    const receiver *known = store_find(&receivers->known, &key);
    receiver *made = known ? NULL : store_allocate(&receivers->known, worker, receiver_size(receivers));
    if (!made) {
        return known;
    }
    const receiver_task task = {hit_point_near(receivers->occluders->world, site->hit, site->position),
                                store_hash(&key), is_rough, worker};
    made->entry.key = key;
    made->position = task.point.position;
    made->normal = task.point.normal;
    receivers->method.evaluate(receivers->method.user, &task, made);
    return store_add(&receivers->known, &made->entry);
}

const receiver *field_pixel_receiver(field *receivers, int worker, const ao_query *query, int lane) {
    const receiver_site site = {query_hit(query, lane), query_position(query, lane)};
    const bool is_rough = query->footprint[lane] > 0;
    const store_key key = receiver_key(&site, is_rough);
    const receiver *found = store_find(&receivers->known, &key);
    if (!found) {
        const double start = clock_ms();
        found = find_receiver(receivers, worker, &site, is_rough);
        receivers->workers[worker].computing_ms += clock_ms() - start;
    }
    return found;
}

static float least_clearance(const cell *square) {
    float least = FLT_MAX;
    for (int corner = 0; corner < 4; corner++) {
        least = square->corners[corner] ? min_float(least, square->corners[corner]->clearance) : least;
    }
    return least;
}

// Lines of sight end a little above a receiver, so that rounding cannot put them through its surface; but
// below a decal that lies on it.
void cell_aim_at(const cell *square, unsigned corners, float width, sight_lines *lines) {
    lines->target_count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const receiver *at = square->corners[corner];
        if (at && corners >> corner & 1) {
            lines->targets[lines->target_count++] =
                vec3_add_scaled(at->position, at->normal, min_float(width * 0.002F, at->clearance / 2));
        }
    }
}

static bool sees_corners(const field *receivers, const cell *square, vec3 point, float width) {
    sight_lines lines;
    lines.points_used = 1;
    lines.points[0] = point;
    cell_aim_at(square, ~0U, width, &lines);
    uint32_t hidden[SIGHT_TARGETS];
    KERNEL_FOR(receivers->isa, find_hidden)(receivers->occluders->bvh, &lines, hidden);
    return (hidden[0] | hidden[1] | hidden[2] | hidden[3]) == 0;
}

// Blending receivers on two sides of a wall, or one under an object with one beside it, would leak light or
// darkness. A line of sight passes over what is low, such as a rug, but under that it is far darker;
// and where all the receivers are buried, none differs.
static bool is_divided(const field *receivers, const cell *square, float width) {
    float darkest = 1;
    float lightest = 0;
    vec3 above = {0};
    float count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const receiver *at = square->corners[corner];
        if (at) {
            darkest = min_float(darkest, at->open);
            lightest = max_float(lightest, at->open);
            above =
                vec3_lerp(above, vec3_add_scaled(at->position, at->normal, OVERLOOK * width), 1 / ++count);
        }
    }
    // Where a field has channels, they may differ although the open shares do not.
    const bool differs = lightest - darkest > 0.015F || receivers->method.channel_count > 0;
    return square->clearance < CELL_DIAGONAL * width &&
           (darkest < 0.02F || lightest - darkest > 0.01F + 0.4F * lightest ||
            (differs && !sees_corners(receivers, square, above, width)));
}

static uint8_t buried_corners(const cell *square, float width) {
    float lightest = 0;
    for (int corner = 0; corner < 4; corner++) {
        lightest = square->corners[corner] ? max_float(lightest, square->corners[corner]->open) : lightest;
    }
    unsigned buried = 0;
    for (int corner = 0; corner < 4; corner++) {
        const receiver *at = square->corners[corner];
        buried |= (unsigned)(at && at->clearance < SLIT_CELLS * width && at->open < 0.45F * lightest)
                  << corner;
    }
    return (uint8_t)buried;
}

static const cell *make_cell(field *receivers, int worker, const lattice *grid, const cell_address *address,
                             store_key key) {
    cell *made = store_allocate(&receivers->known, worker, sizeof *made);
    if (!made) {
        return NULL;
    }
    const float width = lattice_width(address->level);
    made->entry.key = key;
    const instance *placed = &receivers->occluders->world->instances[address->instance];
    const cell_lines lines = lines_of(grid, address);
    meeting found[4];
    KERNEL_FOR(receivers->isa, find_meetings)
    (placed->mesh, receivers->occluders->bvh->instances[address->instance].triangles, &lines, found);
    for (int corner = 0; corner < 4; corner++) {
        if (found[corner].distance < lines.range) {
            const receiver_site site = site_of(placed, address, &found[corner]);
            made->corners[corner] = find_receiver(receivers, worker, &site, false);
        }
    }
    made->clearance = least_clearance(made);
    made->is_divided = is_divided(receivers, made, width);
    made->buried = buried_corners(made, width);
    return store_add(&receivers->known, &made->entry);
}

const cell *field_cell(field *receivers, int worker, const lattice *grid, const cell_address *address) {
    const uint32_t kind = (uint32_t)address->level << 5 | (uint32_t)address->axis << 3 |
                          (uint32_t)address->negative << 2 | (uint32_t)address->back << 1 | 1;
    const store_key key = {{address->instance, (uint32_t)address->index[0], (uint32_t)address->index[1],
                            (uint32_t)address->index[2], kind}};
    const cell *found = store_find(&receivers->known, &key);
    if (!found) {
        const double start = clock_ms();
        found = make_cell(receivers, worker, grid, address, key);
        receivers->workers[worker].computing_ms += clock_ms() - start;
    }
    return found;
}
