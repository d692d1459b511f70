#include "ao/field.h"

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

// A line along one axis of object space, and the meeting with the surface that is nearest to `place`.
typedef struct line_search {
    const mesh *shape;
    const bvh *tree;
    int axes[3]; // two across the line, then the one along it
    double place[3];
    double facing; // the sign that a triangle's normal must have along the line
    float nearest;
    bool found;
    uint32_t triangle;
    double weights[2]; // of its second and third corners
} line_search;

static void meet_triangle(line_search *search, uint32_t triangle) {
    double offsets[3][3];
    for (int corner = 0; corner < 3; corner++) {
        const float *position =
            &search->shape->positions[search->shape->indices[3 * (size_t)triangle + corner]].x;
        for (int i = 0; i < 3; i++) {
            offsets[corner][i] = (double)position[search->axes[i]] - search->place[i];
        }
    }
    const double first = (offsets[1][0] * offsets[2][1] - offsets[1][1] * offsets[2][0]) * search->facing;
    const double second = (offsets[2][0] * offsets[0][1] - offsets[2][1] * offsets[0][0]) * search->facing;
    const double third = (offsets[0][0] * offsets[1][1] - offsets[0][1] * offsets[1][0]) * search->facing;
    const double sum = first + second + third;
    if ((first < 0) | (second < 0) | (third < 0) | !(sum > 0)) {
        return;
    }
    const float distance =
        (float)fabs((first * offsets[0][2] + second * offsets[1][2] + third * offsets[2][2]) / sum);
    if (distance < search->nearest) {
        search->nearest = distance;
        search->found = true;
        search->triangle = triangle;
        search->weights[0] = second / sum;
        search->weights[1] = third / sum;
    }
}

static void search_node(line_search *search, uint32_t index) {
    const bvh_node *node = &search->tree->nodes[index];
    const int *axes = search->axes;
    const float place[3] = {(float)search->place[0], (float)search->place[1], (float)search->place[2]};
    int32_t crossed[BVH_WIDTH];
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        crossed[slot] = (node->low[axes[0]][slot] <= place[0]) & (place[0] <= node->high[axes[0]][slot]) &
                        (node->low[axes[1]][slot] <= place[1]) & (place[1] <= node->high[axes[1]][slot]) &
                        (node->low[axes[2]][slot] - place[2] < search->nearest) &
                        (place[2] - node->high[axes[2]][slot] < search->nearest);
    }
    for (int slot = 0; slot < node->child_count; slot++) {
        if (crossed[slot] && node->child[slot] != 0) {
            search_node(search, node->child[slot]);
        } else if (crossed[slot]) {
            for (uint32_t i = 0; i < node->count[slot]; i++) {
                meet_triangle(search, search->tree->order[node->first[slot] + i]);
            }
        }
    }
}

// A point of a triangle, in world space. Its hit has no weights.
typedef struct receiver_site {
    surface_hit hit;
    vec3 position;
} receiver_site;

// Bit 0 of `corner` is the far side along the first axis, and bit 1 along the second.
static bool locate_corner(const field *receivers, const lattice *grid, const cell_address *address,
                          int corner, receiver_site *site) {
    const instance *placed = &receivers->occluders->world->instances[address->instance];
    line_search search = {
        .shape = placed->mesh,
        .tree = receivers->occluders->bvh->instances[address->instance].triangles,
        .axes = {(address->axis + 1) % 3, (address->axis + 2) % 3, address->axis},
        .facing = address->negative == address->back ? 1 : -1,
        .nearest = SEARCH_CELLS * lattice_width(address->level) / grid->length[address->axis],
    };
    for (int i = 0; i < 2; i++) {
        search.place[i] =
            lattice_line(grid, search.axes[i], address->level, address->index[i] + (corner >> i & 1));
    }
    search.place[2] = (lattice_line(grid, address->axis, address->level, address->index[2]) +
                       lattice_line(grid, address->axis, address->level, address->index[2] + 1)) /
                      2;
    search_node(&search, 0);
    if (search.found) {
        const placed_triangle met =
            triangle_placed(placed->mesh, &placed->world_from_object, search.triangle);
        const dvec3 along_first = dvec3_add_scaled(met.first, met.edges[0], search.weights[0]);
        *site = (receiver_site){
            {.instance = address->instance, .triangle = search.triangle, .back = address->back},
            dvec3_rounded(dvec3_add_scaled(along_first, met.edges[1], search.weights[1]))};
    }
    return search.found;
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
            (differs && !KERNEL_FOR(receivers->isa, field_sees_corners)(receivers, square, above, width)));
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
    for (int corner = 0; corner < 4; corner++) {
        receiver_site site;
        if (locate_corner(receivers, grid, address, corner, &site)) {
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
