#include "ao/disc_cloud.h"

#include "base/lookup.h"
#include "trace/hit.h"

enum { DARTS_PER_DISC = 6 };

#define DART_CLEARANCE 0.66F // in sides of a square with a disc's area: about what that many darts can fill

static void fill_vertex_discs(const instance *placed, float opacity, surface_disc *discs) {
    const mesh *shape = placed->mesh;
    for (uint32_t triangle = 0; triangle < shape->primitive_count; triangle++) {
        const vec3 across = triangle_area_vector(shape, &placed->world_from_object, triangle);
        for (size_t corner = 0; corner < 3; corner++) {
            surface_disc *disc = &discs[shape->indices[3 * (size_t)triangle + corner]];
            disc->normal = vec3_add(disc->normal, across);
            disc->area += vec3_length(across) / 6 * opacity;
        }
    }
    for (uint32_t vertex = 0; vertex < shape->vertex_count; vertex++) {
        discs[vertex].center = affine_point(placed->world_from_object, shape->positions[vertex]);
        discs[vertex].normal = vec3_normalize(discs[vertex].normal);
    }
}

bool discs_at_vertices(const occluder_tree *occluders, arena *memory, disc_cloud *cloud, tsr_error *error) {
    const bvh *members = &occluders->bvh->top;
    size_t count = 0;
    for (uint32_t i = 0; i < members->item_count; i++) {
        count += occluders->world->instances[members->order[i]].mesh->vertex_count;
    }
    if (count > AO_MAX_DISCS) {
        return FAIL(error, "%s: 'ao.discs: vertex' would make %zu discs, and the limit is %d; use 'poisson'",
                    occluders->world->path, count, AO_MAX_DISCS);
    }
    surface_disc *discs = ARENA_NEW(memory, surface_disc, count, error);
    *cloud = (disc_cloud){discs, (uint32_t)count};
    for (uint32_t i = 0; discs && i < members->item_count; i++) {
        const instance *placed = &occluders->world->instances[members->order[i]];
        fill_vertex_discs(placed, occluder_share(occluders, members->order[i]), discs);
        discs += placed->mesh->vertex_count;
    }
    return cloud->discs != NULL;
}

// Darts fall on instances and then on triangles in proportion to area, by running sums of it. An instance's
// sums are its mesh's: under a scale that differs by axis, darts crowd a little where it shrinks.
typedef struct dartboard {
    const occluder_tree *occluders;
    double *instance_sums; // in the order of the tree
    lookup triangle_sums;  // by mesh

    surface_disc *discs;
    uint32_t count;
    float clearance;
    uint32_t *buckets, *next; // chains of the discs in each hashed grid cell: 1 + a disc's place, or 0
    size_t bucket_count;
} dartboard;

static size_t pick_by_sums(const double *sums, size_t count, uint64_t hash) {
    const double target = (double)(hash >> 11) * 0x1p-53 * sums[count - 1];
    size_t low = 0;
    for (size_t high = count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sums[middle] <= target) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// From up to so many triangles, evenly picked by area: exact for a scale that is the same on each axis.
static double placed_area(const instance *placed, const double *sums) {
    enum { SAMPLE_COUNT = 16 };
    const mesh *shape = placed->mesh;
    const affine identity = affine_identity();
    const double own_area = sums[shape->primitive_count - 1];
    double growth = 0;
    for (uint64_t i = 0; own_area > 0 && i < SAMPLE_COUNT; i++) {
        const uint32_t triangle = (uint32_t)pick_by_sums(sums, shape->primitive_count, (2 * i + 1) << 59);
        growth += (double)(vec3_length(triangle_area_vector(shape, &placed->world_from_object, triangle)) /
                           vec3_length(triangle_area_vector(shape, &identity, triangle)));
    }
    return own_area * growth / SAMPLE_COUNT;
}

static const double *triangle_sums_of(const dartboard *board, const mesh *shape) {
    return lookup_find(&board->triangle_sums, hash_mix((uintptr_t)shape));
}

static const double *sum_triangles(dartboard *board, arena *scratch, const mesh *shape, tsr_error *error) {
    const affine identity = affine_identity();
    double *sums = ARENA_NEW(scratch, double, shape->primitive_count, error);
    double sum = 0;
    for (uint32_t triangle = 0; sums && triangle < shape->primitive_count; triangle++) {
        sum += (double)vec3_length(triangle_area_vector(shape, &identity, triangle)) / 2;
        sums[triangle] = sum;
    }
    return sums && lookup_put(&board->triangle_sums, hash_mix((uintptr_t)shape), sums, error) ? sums : NULL;
}

static bool sum_areas(dartboard *board, arena *scratch, tsr_error *error) {
    const occluder_tree *occluders = board->occluders;
    board->instance_sums = ARENA_NEW(scratch, double, occluders->bvh->top.item_count, error);
    if (!board->instance_sums) {
        return false;
    }
    double total = 0;
    for (uint32_t i = 0; i < occluders->bvh->top.item_count; i++) {
        const instance *placed = &occluders->world->instances[occluders->bvh->top.order[i]];
        const double *sums = triangle_sums_of(board, placed->mesh);
        sums = sums ? sums : sum_triangles(board, scratch, placed->mesh, error);
        if (!sums) {
            return false;
        }
        total += placed_area(placed, sums);
        board->instance_sums[i] = total;
    }
    return true;
}

// Its area is its opacity for now.
static surface_disc throw_dart(const dartboard *board, uint64_t number) {
    const occluder_tree *occluders = board->occluders;
    const uint32_t index =
        occluders->bvh->top
            .order[pick_by_sums(board->instance_sums, occluders->bvh->top.item_count, hash_pair(number, 0))];
    const instance *placed = &occluders->world->instances[index];
    const double *sums = triangle_sums_of(board, placed->mesh);
    const float out = sqrtf(hash_to_unit(hash_pair(number, 2)));
    const float along = hash_to_unit(hash_pair(number, 3));
    const surface_hit hit = {
        index,
        (uint32_t)pick_by_sums(sums, placed->mesh->primitive_count, hash_pair(number, 1)),
        {out * along, out * (1 - along)},
        false};
    const surface_point point = hit_point(occluders->world, hit);
    return (surface_disc){point.position, point.face_normal,
                          (1 - occluders->bvh->instances[index].transmittance) *
                              hit_opacity(placed, hit.triangle, hit.weight[0], hit.weight[1])};
}

// Grid cells are two clearances wide, so a point's rivals are in the cells at the corners of a cube round it.
static uint32_t *bucket_at(const dartboard *board, vec3 point) {
    const vec3 place =
        vec3_scale(vec3_subtract(point, board->occluders->world->bounds.low), 0.5F / board->clearance);
    const uint64_t across = (uint64_t)(uint32_t)floor_to_int(place.x) << 32 | (uint32_t)floor_to_int(place.y);
    return &board->buckets[hash_pair(across, (uint32_t)floor_to_int(place.z)) % board->bucket_count];
}

static bool has_room(const dartboard *board, const surface_disc *dart) {
    const box around = {vec3_subtract(dart->center, vec3_splat(board->clearance)),
                        vec3_add(dart->center, vec3_splat(board->clearance))};
    for (int corner = 0; corner < 8; corner++) {
        for (uint32_t link = *bucket_at(board, box_corner(around, corner)); link != 0;
             link = board->next[link - 1]) {
            const surface_disc *rival = &board->discs[link - 1];
            if (vec3_dot(rival->normal, dart->normal) > 0.5F &&
                vec3_length(vec3_subtract(rival->center, dart->center)) < board->clearance) {
                return false;
            }
        }
    }
    return true;
}

static void throw_darts(dartboard *board, uint32_t wanted) {
    const uint32_t members = board->occluders->bvh->top.item_count;
    const double area = members > 0 ? board->instance_sums[members - 1] : 0;
    board->clearance = DART_CLEARANCE * (float)sqrt(area / wanted);
    for (uint64_t i = 0; area > 0 && i < (uint64_t)wanted * DARTS_PER_DISC && board->count < wanted; i++) {
        const surface_disc dart = throw_dart(board, i);
        if (has_room(board, &dart)) {
            uint32_t *bucket = bucket_at(board, dart.center);
            board->discs[board->count] = dart;
            board->next[board->count] = *bucket;
            *bucket = ++board->count;
        }
    }
    for (uint32_t i = 0; i < board->count; i++) {
        board->discs[i].area *= (float)(area / board->count);
    }
}

bool discs_by_darts(const occluder_tree *occluders, uint32_t count, arena *memory, disc_cloud *cloud,
                    tsr_error *error) {
    arena scratch = {0};
    dartboard board = {
        .occluders = occluders,
        .discs = ARENA_NEW(memory, surface_disc, count, error),
        .buckets = ARENA_NEW(&scratch, uint32_t, count, error),
        .next = ARENA_NEW(&scratch, uint32_t, count, error),
        .bucket_count = count,
    };
    const bool ok = board.discs && board.buckets && board.next && sum_areas(&board, &scratch, error);
    if (ok) {
        throw_darts(&board, count);
    }
    *cloud = (disc_cloud){board.discs, board.count};
    lookup_free(&board.triangle_sums);
    arena_free(&scratch);
    return ok;
}
