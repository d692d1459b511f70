#include "mesh/edges.h"

#include "base/affine.h"
#include "base/array.h"
#include "base/hash.h"
#include "mesh/grouping.h"
#include "mesh/triangulate.h"
#include "mesh/weld.h"

#include <string.h>

// A triangle's side is named by the corner that it starts from.
typedef struct side {
    uint32_t higher_end, corner;
} side;

typedef struct edge_walk {
    const mesh *shape;
    // Gets all the sides that lie on one edge.
    bool (*visit)(const struct edge_walk *walk, const side *sides, size_t count, tsr_error *error);
    void *user;
    uint32_t *leaders; // for each vertex, the first in its place
} edge_walk;

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static uint32_t point_at(const edge_walk *walk, uint32_t corner) {
    return walk->leaders[walk->shape->indices[corner]];
}

static int side_order(const void *first, const void *second) {
    const side *a = first;
    const side *b = second;
    return a->higher_end != b->higher_end ? (a->higher_end > b->higher_end ? 1 : -1)
                                          : (a->corner > b->corner) - (a->corner < b->corner);
}

static bool walk_from_point(const edge_walk *walk, const uint32_t *corners, size_t count, side *sides,
                            tsr_error *error) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t from = point_at(walk, corners[i]);
        const uint32_t to = point_at(walk, next_corner(corners[i]));
        sides[i] = (side){from > to ? from : to, corners[i]};
    }
    qsort(sides, count, sizeof *sides, side_order);
    bool done = true;
    for (size_t first = 0, end = 0; done && first < count; first = end) {
        while (end < count && sides[end].higher_end == sides[first].higher_end) {
            end++;
        }
        done = walk->visit(walk, &sides[first], end - first, error);
    }
    return done;
}

// Groups the sides by their lower ends. Those of triangles without area get a key past the last point.
static bool group_sides(const tsr_context *context, arena *scratch, edge_walk *walk, grouping *by_point,
                        tsr_error *error) {
    const mesh *shape = walk->shape;
    const uint32_t corner_count = 3 * shape->primitive_count;
    walk->leaders = ARENA_NEW(scratch, uint32_t, shape->vertex_count, error);
    uint32_t *keys = ARENA_NEW(scratch, uint32_t, corner_count, error);
    if (!walk->leaders || !keys ||
        !weld_equal(context, shape->positions, shape->vertex_count, walk->leaders, error)) {
        return false;
    }
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const uint32_t from = point_at(walk, corner);
        const uint32_t to = point_at(walk, next_corner(corner));
        const uint32_t opposite = point_at(walk, next_corner(next_corner(corner)));
        keys[corner] = from == to || from == opposite || to == opposite ? shape->vertex_count
                       : from < to                                      ? from
                                                                        : to;
    }
    return grouping_create(context, scratch, (keyed_items){keys, NULL, corner_count, shape->vertex_count + 1},
                           by_point, error);
}

static bool walk_edges(const tsr_context *context, edge_walk walk, tsr_error *error) {
    arena scratch = {0};
    ARRAY(side) sides = {0};
    grouping by_point;
    bool done = group_sides(context, &scratch, &walk, &by_point, error);
    for (uint32_t point = 0; done && point < walk.shape->vertex_count; point++) {
        const size_t count = by_point.starts[point + 1] - by_point.starts[point];
        done = count == 0 ||
               (ARRAY_RESERVE(sides, count, error) &&
                walk_from_point(&walk, &by_point.members[by_point.starts[point]], count, sides.items, error));
    }
    ARRAY_FREE(sides);
    arena_free(&scratch);
    return done;
}

static bool count_edge(const edge_walk *walk, const side *sides, size_t count, tsr_error *error) {
    (void)error;
    mesh_topology_counts *counts = walk->user;
    counts->edges++;
    counts->open += count == 1;
    counts->non_manifold += count > 2;
    counts->inconsistent += count == 2 && point_at(walk, sides[0].corner) == point_at(walk, sides[1].corner);
    return true;
}

static vec3 corner_position(const mesh *shape, uint32_t corner) {
    return shape->positions[shape->indices[corner]];
}

static double signed_volume(const mesh *shape) {
    double sum = 0;
    for (uint32_t corner = 0; corner < 3 * shape->primitive_count; corner += 3) {
        const vec3 apex = shape->positions[0];
        sum += affine_determinant((affine){.x = vec3_subtract(corner_position(shape, corner), apex),
                                           .y = vec3_subtract(corner_position(shape, corner + 1), apex),
                                           .z = vec3_subtract(corner_position(shape, corner + 2), apex)});
    }
    return sum / 6;
}

static bool join(arena *memory, const mesh *const *meshes, size_t count, mesh *whole, tsr_error *error) {
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += meshes[i]->vertex_count;
        triangles += meshes[i]->primitive_count;
    }
    if (vertices > MESH_MAX_TRIANGLES || triangles > MESH_MAX_TRIANGLES) {
        return FAIL(error,
                    "its parts together are past the limit of %d triangles or vertices for counting edges",
                    MESH_MAX_TRIANGLES);
    }
    *whole = (mesh){.positions = ARENA_NEW(memory, vec3, vertices, error),
                    .indices = ARENA_NEW(memory, uint32_t, 3 * triangles, error)};
    for (size_t i = 0; whole->positions && whole->indices && i < count; i++) {
        memcpy(whole->positions + whole->vertex_count, meshes[i]->positions,
               meshes[i]->vertex_count * sizeof(vec3));
        for (uint32_t corner = 0; corner < 3 * meshes[i]->primitive_count; corner++) {
            whole->indices[3 * whole->primitive_count + corner] =
                whole->vertex_count + meshes[i]->indices[corner];
        }
        whole->vertex_count += meshes[i]->vertex_count;
        whole->primitive_count += meshes[i]->primitive_count;
    }
    return whole->positions && whole->indices;
}

bool mesh_count_topology(const tsr_context *context, const mesh *const *meshes, size_t count,
                         mesh_topology_counts *counts, tsr_error *error) {
    arena scratch = {0};
    mesh whole = *meshes[0];
    *counts = (mesh_topology_counts){0};
    const bool done =
        (count == 1 || join(&scratch, meshes, count, &whole, error)) &&
        walk_edges(context, (edge_walk){.shape = &whole, .visit = count_edge, .user = counts}, error);
    counts->volume = done ? signed_volume(&whole) : 0;
    arena_free(&scratch);
    return done;
}

static uint64_t hash_ends(vec3 a, vec3 b) {
    const vec3 ends[2] = {vec3_add(a, vec3_splat(0)), vec3_add(b, vec3_splat(0))}; // -0 becomes 0
    return hash_bytes(0, &ends[0], sizeof a) + hash_bytes(0, &ends[1], sizeof b);
}

static uint64_t hash_side(const raw_mesh *raw, uint32_t from, uint32_t to) {
    return hash_ends(raw->positions[raw->corners[from]], raw->positions[raw->corners[to]]);
}

bool polygons_triangulate(const tsr_context *context, raw_mesh *raw, int uv_set, polygons *found,
                          tsr_error *error) {
    lookup sides = {0};
    bool done = true;
    for (uint32_t face = 0; raw->face_starts && face < raw->face_count; face++) {
        const uint32_t first = raw->face_starts[face];
        const uint32_t end = raw->face_starts[face + 1];
        for (uint32_t corner = first; done && corner < end; corner++) {
            done = lookup_put(&sides, hash_side(raw, corner, corner + 1 < end ? corner + 1 : first), found,
                              error);
        }
    }
    done = done && triangulate(context, raw, uv_set, error);
    for (uint32_t corner = 0; done && sides.count > 0 && corner < raw->corner_count; corner++) {
        const uint64_t hash = hash_side(raw, corner, next_corner(corner));
        if (!lookup_find(&sides, hash)) {
            found->kind = POLYGONS_LISTED;
            found->fingerprint += hash;
            done = lookup_put(&found->diagonals, hash, found, error);
        }
    }
    lookup_free(&sides);
    return done;
}

// A built-in shape's polygons follow its texture coordinates, but for the fans at its poles and on its caps.
static bool is_diagonal(const polygons *faces, const mesh *shape, const uint32_t ends[2]) {
    const vec3 a = shape->positions[ends[0]];
    const vec3 b = shape->positions[ends[1]];
    if (faces->kind == POLYGONS_ARE_TRIANGLES || faces->kind == POLYGONS_LISTED) {
        return faces->kind == POLYGONS_LISTED && lookup_find(&faces->diagonals, hash_ends(a, b));
    }
    const vec2 *uvs = shape->uvs[0];
    const float radii[2] = {vec3_length((vec3){a.x, 0, a.z}), vec3_length((vec3){b.x, 0, b.z})};
    const bool is_of_fan =
        radii[0] == 0 || radii[1] == 0 || (a.y == b.y && fabsf(radii[0] - radii[1]) <= 1e-6F * radii[0]);
    return uvs[ends[0]].x != uvs[ends[1]].x && uvs[ends[0]].y != uvs[ends[1]].y &&
           !(faces->kind == POLYGONS_OF_LATHE && is_of_fan);
}

static vec3 face_normal(const mesh *shape, uint32_t corner) {
    const vec3 from = corner_position(shape, corner);
    return vec3_normalize(vec3_cross(
        vec3_normalize(vec3_subtract(corner_position(shape, next_corner(corner)), from)),
        vec3_normalize(vec3_subtract(corner_position(shape, next_corner(next_corner(corner))), from))));
}

typedef struct edge_collector {
    const polygons *faces;
    float least_cosine;
    ARRAY(uint32_t) ends;
} edge_collector;

// Three corners in a line have no normal, and so make no crease.
static bool is_feature(const mesh *shape, const side *sides, size_t count, float least_cosine) {
    if (count != 2) {
        return true;
    }
    const vec3 first = face_normal(shape, sides[0].corner);
    const vec3 second = face_normal(shape, sides[1].corner);
    return vec3_dot(first, second) < least_cosine && vec3_length(first) > 0 && vec3_length(second) > 0;
}

static bool collect_edge(const edge_walk *walk, const side *sides, size_t count, tsr_error *error) {
    edge_collector *bag = walk->user;
    const mesh *shape = walk->shape;
    const uint32_t ends[2] = {shape->indices[sides->corner], shape->indices[next_corner(sides->corner)]};
    const bool is_wanted = bag->faces ? !is_diagonal(bag->faces, shape, ends)
                                      : is_feature(shape, sides, count, bag->least_cosine);
    return !is_wanted || (ARRAY_PUSH(bag->ends, ends[0], error) && ARRAY_PUSH(bag->ends, ends[1], error));
}

bool mesh_list_edges(const tsr_context *context, arena *memory, const mesh *shape, edge_choice choice,
                     edge_list *edges, tsr_error *error) {
    // The margin keeps rounding from picking some edges of a prism whose angles are just the limit.
    edge_collector bag = {choice.faces, (float)cos_degrees(choice.feature_angle) - 1e-5F, {0}};
    const bool done =
        walk_edges(context, (edge_walk){.shape = shape, .visit = collect_edge, .user = &bag}, error);
    *edges =
        (edge_list){done ? arena_copy(memory, bag.ends.items, bag.ends.count, sizeof(uint32_t), error) : NULL,
                    bag.ends.count / 2};
    ARRAY_FREE(bag.ends);
    return edges->ends != NULL;
}
