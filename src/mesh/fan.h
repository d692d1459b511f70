// The corners that meet at one point, while conditioning decides which of them share a vertex. Normals,
// tangents and vertices are each made by dividing a fan into groups.
#ifndef MESH_FAN_H
#define MESH_FAN_H

#include "mesh/junctions.h"
#include "mesh/vertex.h"

typedef struct fan_corner {
    mesh_vertex vertex;
    uint32_t material;
    uint32_t group; // the place in the fan of its group's first corner
    vec4 share;     // what it adds to its group's normal or tangent
} fan_corner;

// Corners whose ties have equal keys may be grouped: the key stands for an edge, say.
typedef struct fan_tie {
    uint64_t key;
    uint32_t place;
} fan_tie;

typedef struct fan {
    uint32_t count;
    const uint32_t *members; // the corners' numbers in the mesh, rising
    fan_corner *corners;
    fan_tie *ties; // room for two a corner
    uint32_t tie_count;
} fan;

typedef bool fan_test(const fan_corner *a, const fan_corner *b, const void *user);

static inline void fan_add_tie(fan *around, uint32_t place, uint64_t key) {
    around->ties[around->tie_count++] = (fan_tie){key, place};
}

// Groups the corners that are connected by ties and pass the test, if there is one. Uses the ties up.
void fan_group(fan *around, fan_test *test, const void *user);

// Leaves the sum of each group's shares in its first corner.
void fan_sum_shares(const fan *around);

#endif
