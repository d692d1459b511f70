#include "ao/field.h"

#define BORDER_INSET (1.0F / 32) // of a cell: lines on the bounds move in by this, to meet a box's faces
#define OVERLOOK 0.3F            // of a cell: from this height its receivers are in sight, however it curves
#define SEARCH_CELLS 2.5F        // how far along its line a receiver may be from the middle of its cell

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

lattice lattice_of(const occluder_tree *occluders, uint32_t instance_index) {
    const box bounds = occluders->world->instances[instance_index].mesh->bounds;
    const vec3 size = box_size(bounds);
    const vec3 world_size = vec3_multiply(size, occluders->instances[instance_index].axis_lengths);
    lattice grid = {.low = {bounds.low.x, bounds.low.y, bounds.low.z},
                    .extent = {size.x, size.y, size.z},
                    .world_size = vec3_largest(world_size)};
    for (int axis = 0; axis < 3; axis++) {
        // The exponent of this ratio: cells are then within a factor of the root of 2 of being cubes.
        const float ratio = min_float(1.41F * grid.world_size / vec3_component(world_size, axis), 0x1p30F);
        uint32_t bits;
        memcpy(&bits, &ratio, sizeof bits);
        grid.skipped[axis] = (int)(bits >> 23) - 127;
    }
    return grid;
}

// A line along one axis of object space, and the meeting with the surface that is nearest to `place`.
typedef struct line_search {
    const mesh *shape;
    const bvh *tree;
    int axes[3]; // two across the line, then the one along it
    float place[3];
    double facing; // the sign that a triangle's normal must have along the line
    float nearest;
    bool found;
    surface_hit hit;
} line_search;

static void meet_triangle(line_search *search, uint32_t triangle) {
    double offsets[3][3];
    for (int corner = 0; corner < 3; corner++) {
        const float *position =
            &search->shape->positions[search->shape->indices[3 * (size_t)triangle + corner]].x;
        for (int i = 0; i < 3; i++) {
            offsets[corner][i] = (double)position[search->axes[i]] - (double)search->place[i];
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
        search->hit.triangle = triangle;
        search->hit.weight[0] = (float)(second / sum);
        search->hit.weight[1] = (float)(third / sum);
    }
}

static void search_node(line_search *search, uint32_t index) {
    const bvh_node *node = &search->tree->nodes[index];
    const int *axes = search->axes;
    const float *place = search->place;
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

static float cell_width(const lattice *grid, int level) {
    return grid->world_size / (float)(1 << level);
}

// Bit 0 of `corner` is the far side along the first axis, and bit 1 along the second.
static bool locate_corner(const field *receivers, const lattice *grid, const cell_address *address,
                          int corner, surface_hit *hit) {
    const instance_bvh *place = &receivers->occluders->bvh->instances[address->instance];
    line_search search = {
        .shape = receivers->occluders->world->instances[address->instance].mesh,
        .tree = place->triangles,
        .axes = {(address->axis + 1) % 3, (address->axis + 2) % 3, address->axis},
        .facing = address->negative == address->back ? 1 : -1,
        .nearest =
            SEARCH_CELLS * cell_width(grid, address->level) /
            vec3_component(receivers->occluders->instances[address->instance].axis_lengths, address->axis),
        .hit = {.instance = address->instance, .back = address->back},
    };
    for (int i = 0; i < 3; i++) {
        const int axis = search.axes[i];
        const float count = (float)(1 << max_int(address->level - grid->skipped[axis], 0));
        const float step = (float)address->index[i] + (i == 2 ? 0.5F : (float)(corner >> i & 1));
        const float share = clamp_float(step, BORDER_INSET, count - BORDER_INSET) / count;
        search.place[i] = grid->low[axis] + grid->extent[axis] * BOUNDS_FROM_LATTICE(share);
    }
    search_node(&search, 0);
    *hit = search.hit;
    return search.found;
}

static store_key receiver_key(surface_hit hit, bool is_rough) {
    store_key key = {{hit.instance, hit.triangle, 0, 0, (uint32_t)is_rough << 2 | (uint32_t)hit.back << 1}};
    memcpy(&key.words[2], hit.weight, sizeof hit.weight);
    return key;
}

surface_hit receiver_hit(const receiver *known) {
    const uint32_t *words = known->entry.key.words;
    surface_hit hit = {.instance = words[0], .triangle = words[1], .back = words[4] & 2};
    memcpy(hit.weight, &words[2], sizeof hit.weight);
    return hit;
}

static const receiver *find_receiver(field *receivers, int worker, surface_hit hit, bool is_rough) {
    const store_key key = receiver_key(hit, is_rough);
    const receiver *known = store_find(&receivers->known, &key);
    receiver *made = known ? NULL : store_allocate(&receivers->known, worker, receiver_size(receivers));
    if (!made) {
        return known;
    }
    const receiver_task task = {hit_point(receivers->occluders->world, hit), store_hash(&key), is_rough,
                                worker};
    made->entry.key = key;
    made->position = task.point.position;
    made->normal = task.point.normal;
    receivers->method.evaluate(receivers->method.user, &task, made);
    return store_add(&receivers->known, &made->entry);
}

const receiver *field_pixel_receiver(field *receivers, int worker, surface_hit hit, bool is_rough) {
    const store_key key = receiver_key(hit, is_rough);
    const receiver *found = store_find(&receivers->known, &key);
    if (!found) {
        const double start = clock_ms();
        found = find_receiver(receivers, worker, hit, is_rough);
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

static const cell *make_cell(field *receivers, int worker, const lattice *grid, const cell_address *address,
                             store_key key) {
    cell *made = store_allocate(&receivers->known, worker, sizeof *made);
    if (!made) {
        return NULL;
    }
    const float width = cell_width(grid, address->level);
    made->entry.key = key;
    for (int corner = 0; corner < 4; corner++) {
        surface_hit hit;
        if (locate_corner(receivers, grid, address, corner, &hit)) {
            made->corners[corner] = find_receiver(receivers, worker, hit, false);
        }
    }
    made->clearance = least_clearance(made);
    made->is_divided = is_divided(receivers, made, width);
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
