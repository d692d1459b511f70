// Around a point, faces are grouped if they share an edge, a normal, UVs, and the sign of their UV area. Each
// adds its dP/du, made unit in the plane of the normal and weighted by its angle in that plane.
#include "mesh/tangents.h"

#include "base/hash.h"
#include "mesh/normals.h"
#include "mesh/triangulate.h"

#include <string.h>

// An edge from the fan's point. Normals that are being made are not yet known at its far end, so its key has
// only the file's.
typedef struct spoke {
    vec3 offset;
    vec2 uv_offset;
    uint64_t key;
} spoke;

static uint64_t bits_of(float first, float second) {
    const float no_negative_zero[2] = {first + 0, second + 0};
    uint64_t bits;
    memcpy(&bits, no_negative_zero, sizeof bits);
    return bits;
}

static uint64_t frame_key(vec3 normal, vec2 uv) {
    return hash_mix(bits_of(normal.x, normal.y) ^ (bits_of(normal.z, 0) + hash_mix(bits_of(uv.x, uv.y))));
}

static spoke spoke_to(const raw_mesh *raw, const junctions *joined, int uv_set, const mesh_vertex *from,
                      uint32_t corner) {
    const vec2 uv = raw_corner_uv(raw, uv_set, corner);
    const uint64_t end = frame_key(raw_corner_normal(raw, corner), uv);
    return (spoke){vec3_subtract(raw->positions[raw->corners[corner]], from->position),
                   {uv.x - from->uvs[uv_set].x, uv.y - from->uvs[uv_set].y},
                   end + junctions_point(joined, corner)};
}

static vec3 onto_plane(vec3 v, vec3 normal) {
    return vec3_add_scaled(v, normal, -vec3_dot(v, normal));
}

// The sign is in w, and is 0 for a face with no area in space or in the image. MikkTSpace's v runs up the
// image and ours down, which reverses the sign and leaves dP/du as it is.
static vec4 face_share(spoke next, spoke previous, vec3 normal) {
    const float scale = 1 / vec3_largest(vec3_max(vec3_abs(next.offset), vec3_abs(previous.offset)));
    const vec3 a = onto_plane(vec3_scale(next.offset, scale), normal);
    const vec3 b = onto_plane(vec3_scale(previous.offset, scale), normal);
    const float area = next.uv_offset.x * previous.uv_offset.y - next.uv_offset.y * previous.uv_offset.x;
    const vec3 along_u = vec3_add_scaled(vec3_scale(a, previous.uv_offset.y), b, -next.uv_offset.y);
    const float length = vec3_length(along_u);
    const float sine = vec3_length(vec3_cross(a, b));
    if (!(fabsf(area) >= FLT_MIN && length >= FLT_MIN && length <= FLT_MAX && sine > 0)) {
        return (vec4){0, 0, 0, 0};
    }
    const vec3 share = vec3_scale(along_u, copysignf(corner_angle(sine, vec3_dot(a, b)), area) / length);
    return (vec4){share.x, share.y, share.z, area < 0 ? 1.0F : -1.0F};
}

static bool same_sign(const fan_corner *a, const fan_corner *b, const void *user) {
    (void)user;
    return a->share.w == b->share.w;
}

// A face with no tangent takes that of a face with its normal and UV, or else any in the normal's plane.
static void lend_tangents(int uv_set, fan *around) {
    for (uint32_t place = 0; place < around->count; place++) {
        const mesh_vertex *vertex = &around->corners[place].vertex;
        fan_add_tie(around, place, frame_key(vertex->normal, vertex->uvs[uv_set]));
    }
    fan_group(around, NULL, NULL);
    fan_corner *corners = around->corners;
    for (uint32_t place = 0; place < around->count; place++) {
        vec4 *lent = &corners[corners[place].group].vertex.tangent;
        *lent = lent->w == 0 ? corners[place].vertex.tangent : *lent;
    }
    for (uint32_t place = 0; place < around->count; place++) {
        mesh_vertex *vertex = &corners[place].vertex;
        if (vertex->tangent.w == 0) {
            const vec4 lent = corners[corners[place].group].vertex.tangent;
            const vec3 any = vec3_perpendicular(vertex->normal);
            vertex->tangent = lent.w != 0 ? lent : (vec4){any.x, any.y, any.z, 1};
        }
    }
}

// Zero if the sum has no direction.
static vec4 unit_tangent(vec4 sum) {
    const vec3 direction = {sum.x, sum.y, sum.z};
    const float length = vec3_length(direction);
    return length > 1e-6F ? (vec4){sum.x / length, sum.y / length, sum.z / length, copysignf(1, sum.w)}
                          : (vec4){0, 0, 0, 0};
}

void fan_make_tangents(const raw_mesh *raw, const junctions *joined, int uv_set, fan *around) {
    fan_corner *corners = around->corners;
    for (uint32_t place = 0; place < around->count; place++) {
        const mesh_vertex *vertex = &corners[place].vertex;
        const spoke next = spoke_to(raw, joined, uv_set, vertex, next_corner(around->members[place]));
        const spoke previous = spoke_to(raw, joined, uv_set, vertex, previous_corner(around->members[place]));
        const uint64_t frame = frame_key(vertex->normal, vertex->uvs[uv_set]);
        corners[place].share = face_share(next, previous, vertex->normal);
        fan_add_tie(around, place, frame - next.key);
        fan_add_tie(around, place, frame - previous.key);
    }
    fan_group(around, same_sign, NULL);
    fan_sum_shares(around);
    bool complete = true;
    for (uint32_t place = 0; place < around->count; place++) {
        const uint32_t group = corners[place].group;
        corners[place].vertex.tangent =
            group == place ? unit_tangent(corners[place].share) : corners[group].vertex.tangent;
        complete &= corners[place].vertex.tangent.w != 0;
    }
    if (!complete) {
        lend_tangents(uv_set, around);
    }
}

static spoke edge_of(const mesh *shape, const vec2 *uvs, uint32_t from, uint32_t to) {
    return (spoke){.offset = vec3_subtract(shape->positions[to], shape->positions[from]),
                   .uv_offset = {uvs[to].x - uvs[from].x, uvs[to].y - uvs[from].y}};
}

void mesh_sum_tangents(const mesh *shape, int uv_set, vec3 *sums) {
    for (uint32_t corner = 0; corner < 3 * mesh_triangle_count(shape); corner++) {
        const uint32_t vertex = shape->indices[corner];
        const spoke next = edge_of(shape, shape->uvs[uv_set], vertex, shape->indices[next_corner(corner)]);
        const spoke previous =
            edge_of(shape, shape->uvs[uv_set], vertex, shape->indices[previous_corner(corner)]);
        const vec4 share =
            face_share(next, previous, shape->normals ? shape->normals[vertex] : vec3_splat(0));
        sums[vertex] = vec3_add(sums[vertex], (vec3){share.x, share.y, share.z});
    }
}
